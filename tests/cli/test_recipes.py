"""The pipeline recipes. EFFECTC_TEST_SLURM=1, as root, runs the Slurm one on a cluster of this one machine."""
import contextlib
import getpass
import json
import os
import shlex
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
import yaml

from cached_project import ARGS, archive, uncached, wait_until, write_project
from conftest import EFFECTC, ROOT
from servers import MockServer, free_port, running, system_program

RECIPES = ROOT / "ci" / "recipes"

SLURM_CONF = """ClusterName=effectc
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
AuthInfo=socket={state}/munge.socket
StateSaveLocation={state}
SlurmdSpoolDir={state}/spool
SlurmctldPidFile={state}/slurmctld.pid
SlurmdPidFile={state}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
NodeName={host} NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES State=UP
"""


def commands(recipe, job):
    """The effectc commands of a job in a GitHub or GitLab recipe."""
    parsed = yaml.safe_load((RECIPES / recipe).read_text())
    steps = parsed.get("jobs", parsed)[job]
    lines = steps.get("script") or [step.get("run", "") for step in steps["steps"]]
    return [line for line in lines if line.startswith("effectc ")]


@pytest.mark.parametrize("recipe, compile_job, pack_job", [
    ("github-matrix.yml", "compile", "pack"), ("gitlab-parallel.yml", "compile-shaders", "pack-shaders")])
def test_a_recipes_shards_leave_its_last_job_nothing_to_compile(work, recipe, compile_job, pack_job):
    work.effect("shaders/flat", "float4 Main() : SV_Target { return N; }", multiCompile=[[f"N={n}" for n in range(9)]])

    def run(job, node, **env):
        [command] = commands(recipe, job)
        command = command.replace("effectc", shlex.quote(str(EFFECTC)), 1) + " --stats-json stats.json"
        subprocess.run(command, shell=True, check=True, cwd=work.folder,
                       env={**work.env, "EFFECTC_CACHE_DIR": node, "EFFECTC_REMOTE_CACHE": server.url, **env})
        return json.loads((work.folder / "stats.json").read_text())["compiled"]

    with MockServer() as server:
        shares = [run(compile_job, f"node{k}", SHARD=f"{k}/4", CI_NODE_INDEX=k, CI_NODE_TOTAL="4") for k in "1234"]
        assert sum(shares) == 10 and run(pack_job, "last") == 0
    assert archive(work, "game.shadermap") == uncached(work, "shaders")


@contextlib.contextmanager
def slurm_cluster(env):
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as daemons:
        state = Path(folder)
        state.chmod(0o755)
        (state / "munge.key").touch(0o600)
        (state / "munge.key").write_bytes(os.urandom(128))
        (state / "slurm.conf").write_text(SLURM_CONF.format(
            host=socket.gethostname().split(".")[0], ports=(free_port(), free_port()), user=getpass.getuser(),
            state=state))
        env = {**env, "SLURM_CONF": str(state / "slurm.conf")}

        def ask(*command):
            return subprocess.run(command, env=env, capture_output=True, text=True).stdout

        munge = [f"--{name}-file={state}/munge.{name}" for name in ("key", "pid", "seed")]
        munge.append(f"--socket={state}/munge.socket")
        for name, options, ready in [("munged", ["--foreground", *munge], (state / "munge.socket").exists),
                                     ("slurmctld", ["-D"], lambda: "UP" in ask("scontrol", "ping")),
                                     ("slurmd", ["-D"], lambda: "idle" in ask("sinfo"))]:
            daemons.enter_context(running([system_program(name), *options], ready, env=env, cwd=state))
        yield env
        wait_until(lambda: not ask("squeue", "--noheader"))


@pytest.mark.skipif(not os.environ.get("EFFECTC_TEST_SLURM"), reason="opt in with EFFECTC_TEST_SLURM=1")
def test_the_slurm_recipe_on_a_real_cluster(work):
    write_project(work)
    with slurm_cluster({**work.env, "EFFECTC": str(EFFECTC), "EFFECTC_SHARD_CPUS": "1"}) as env:
        subprocess.run([RECIPES / "slurm.sh", "3", *ARGS, "-o", "with space.shadermap", "--stats-json", "stats.json"],
                       cwd=work.folder, env=env, check=True, timeout=300)
    assert len(list(work.folder.glob("effectc-*_*.log"))) == 3
    assert json.loads((work.folder / "stats.json").read_text())["compiled"] == 0
    assert archive(work, "with space.shadermap") == uncached(work)
