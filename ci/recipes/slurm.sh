#!/bin/sh
# Compiles on a Slurm job array, then packs the archive in one more job, and waits for that.
#
#     slurm.sh SHARDS BUILD-ARGUMENTS...
#     slurm.sh 32 shaders -o game.shadermap
#
# Every node must see this folder, and one cache: EFFECTC_CACHE_DIR on a shared disk, or
# EFFECTC_REMOTE_CACHE. sbatch takes the partition, account and time limit from SBATCH_PARTITION,
# SBATCH_ACCOUNT and SBATCH_TIMELIMIT. Each job's messages are in effectc-JOB.log.
set -eu

case ${1:-} in
'' | 0* | *[!0-9]*)
    echo "usage: $0 SHARDS BUILD-ARGUMENTS..." >&2
    exit 2
    ;;
esac
shards=$1
shift

submit() {
    sbatch --parsable --cpus-per-task="${EFFECTC_SHARD_CPUS:-4}" "$@" <<'JOB'
#!/bin/sh
if [ -n "${SLURM_ARRAY_TASK_ID:-}" ]; then
    set -- --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" "$@"
fi
exec "${EFFECTC:-effectc}" build -j "$SLURM_CPUS_PER_TASK" "$@"
JOB
}

array=$(submit --job-name=effectc-shard --array="1-$shards" --output=effectc-%A_%a.log /dev/stdin "$@")
# After any end, not only success: this job compiles what a lost shard left, and reports every error.
submit --job-name=effectc-pack --dependency="afterany:${array%%;*}" --output=effectc-%j.log --wait /dev/stdin "$@"
