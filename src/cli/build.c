#include "build/build.h"

#include "base/file.h"
#include "base/shared_file.h"
#include "base/system.h"
#include "base/wording.h"
#include "build/depfile.h"
#include "cli/commands.h"
#include "cli/print.h"
#include "cli/progress.h"
#include "cli/request.h"
#include "cli/watch.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct invocation {
    efc_args *args;
    efc_request request;
    efc_build_options options;
    uint32_t format; /* an efc_diag_format */
    bool quiet;
} invocation;

/* ---- Output ---- */

static bool check_written(efc_diags *diags, const char *path, int error)
{
    return !error || efc_fail(diags, path, "cannot write it: %s", strerror(error));
}

static bool write_if_asked(efc_args *args, const char *option, efc_str content)
{
    const char *path = efc_args_value(args, option);
    return !path || check_written(&args->diags, path, efc_file_replace(path, content));
}

static bool write_stats(efc_args *args, const efc_build *build, double seconds)
{
    const struct {
        const char *name;
        uint64_t value;
    } counts[] = {
        {"effects", build->catalog.effects.count},   {"materials", build->catalog.materials.count},
        {"variants", build->stats.variants},         {"programs", build->stats.programs},
        {"preprocessed", build->stats.preprocessed}, {"compiled", build->stats.compiled},
        {"translated", build->stats.translated},     {"effectsReused", build->stats.effects_reused},
        {"archiveBytes", build->archive.size},
    };
    efc_buf json = {0};
    efc_buf_puts(&json, "{\n");
    for (size_t i = 0; i < EFC_COUNT(counts); i++)
        efc_buf_printf(&json, "  \"%s\": %" PRIu64 ",\n", counts[i].name, counts[i].value);
    efc_buf_printf(&json, "  \"seconds\": %.4f\n}\n", seconds);
    bool written = write_if_asked(args, "--stats-json", efc_buf_str(&json));
    efc_buf_free(&json);
    return written;
}

static bool write_archive(efc_args *args, const char *path, efc_str archive)
{
    efc_file_info before = efc_file_stat(path);
    if (!check_written(&args->diags, path, efc_file_update(path, archive)))
        return false;
    /* Renaming made the folder newer than the archive, and a depfile may list that folder. */
    if (efc_file_stat(path).inode != before.inode)
        efc_shared_touch(path);
    return true;
}

static bool write_stamp(efc_args *args)
{
    const char *stamp = efc_args_value(args, "--stamp");
    bool written = write_if_asked(args, "--stamp", efc_str_of(""));
    if (stamp && written)
        efc_shared_touch(stamp);
    return written;
}

static bool is_same_file(const char *path, efc_file_info file, const char *other)
{
    efc_file_info info = efc_file_stat(other);
    return strcmp(path, other) == 0 ||
           (file.kind == EFC_FILE_REGULAR && info.device == file.device && info.inode == file.inode);
}

/* A slip on the command line must not replace a source, nor one output another. */
static bool check_outputs(efc_args *args, const efc_build *build, const char *archive)
{
    const char *outputs[] = {archive, efc_args_value(args, "--depfile"), efc_args_value(args, "--stamp"),
                             efc_args_value(args, "--stats-json"), efc_args_value(args, "--trace")};
    for (size_t i = 0; i < EFC_COUNT(outputs); i++) {
        efc_file_info file = outputs[i] ? efc_file_stat(outputs[i]) : (efc_file_info){.kind = EFC_FILE_OTHER};
        for (size_t other = 0; file.kind != EFC_FILE_OTHER && other < i; other++)
            if (outputs[other] && is_same_file(outputs[i], file, outputs[other]))
                return efc_fail(&args->diags, outputs[i], "it is named for two outputs");
        for (size_t d = 0; file.kind == EFC_FILE_REGULAR && d < build->dependencies.count; d++)
            if (is_same_file(outputs[i], file, build->dependencies.items[d]))
                return efc_fail(&args->diags, outputs[i],
                                "it is an input of this build, so it cannot be an output");
    }
    return true;
}

/* The files that a build system compares with the others come last. */
static bool write_outputs(const invocation *call, const efc_build *build, const char *output, double seconds)
{
    efc_args *args = call->args;
    const char *depfile = efc_args_value(args, "--depfile"), *stamp = efc_args_value(args, "--stamp");
    return (!depfile ||
            efc_depfile_write(depfile, stamp ? stamp : output, &build->dependencies, &args->diags)) &&
           write_stats(args, build, seconds) &&
           (call->options.shard_count || write_archive(args, output, efc_buf_str(&build->archive))) &&
           write_stamp(args);
}

static void print_summary(const invocation *call, const efc_build *build, const char *output, double seconds)
{
    const efc_build_stats *stats = &build->stats;
    if (call->options.shard_count)
        printf("shard %u/%u: ", call->options.shard, call->options.shard_count);
    else
        printf("%s: %zu bytes, ", output, build->archive.size);
    printf("%" PRIu64 " variant%s, %" PRIu64 " program%s, %" PRIu64 " compiled, %.2f s\n", stats->variants,
           efc_plural(stats->variants), stats->programs, efc_plural(stats->programs), stats->compiled,
           seconds);
    fflush(stdout);
}

/* ---- Building ---- */

static int check_project(const invocation *call, const efc_project *project)
{
    bool sharded = call->options.shard_count;
    if (sharded && project->cache.disabled)
        return efc_usage_error(call->args, "--shard fills a cache, so the cache cannot be off");
    if (!project->output &&
        (!sharded || (efc_args_has(call->args, "--depfile") && !efc_args_has(call->args, "--stamp"))))
        return efc_usage_error(call->args,
                               "name the archive with -o FILE, or with \"output\" in effectc.json");
    return EFC_EXIT_OK;
}

static bool build_project(invocation *call, const efc_project *project, efc_build *build)
{
    efc_args *args = call->args;
    efc_progress progress = efc_progress_begin();
    efc_build_options options = call->options;
    call->quiet |= project->output && strcmp(project->output, "/dev/stdout") == 0;
    options.progress = call->quiet ? NULL : efc_progress_show;
    options.user = &progress;
    bool ok = efc_build_run(build, project, &options, &args->diags);
    efc_progress_end(&progress);

    double seconds = (double)(efc_now_us() - progress.start_us) / 1e6;
    ok = check_outputs(args, build, project->output) &&
         write_if_asked(args, "--trace", efc_buf_str(&build->trace)) && ok &&
         write_outputs(call, build, project->output, seconds);
    efc_diags_print(&args->diags, call->format);
    if (ok && !call->quiet)
        print_summary(call, build, project->output, seconds);
    return ok;
}

static int build_once(void *user, efc_arena *arena, efc_strings *dependencies)
{
    invocation *call = user;
    efc_project project;
    efc_build build = {0};
    int status = efc_project_load(&project, &call->request, &call->args->diags)
                     ? check_project(call, &project)
                     : EFC_EXIT_FAILED;
    if (status == EFC_EXIT_OK && !build_project(call, &project, &build))
        status = EFC_EXIT_FAILED;
    efc_diags_print(&call->args->diags, call->format);

    if (dependencies && project.file)
        EFC_ARENA_PUSH(arena, *dependencies, efc_arena_strdup(arena, project.file));
    for (size_t i = 0; dependencies && i < build.dependencies.count; i++)
        EFC_ARENA_PUSH(arena, *dependencies, efc_arena_strdup(arena, build.dependencies.items[i]));
    efc_build_free(&build);
    efc_project_free(&project);
    return status;
}

/* ---- Arguments ---- */

static bool read_shard(const efc_args *args, efc_build_options *options)
{
    enum { MOST_SHARDS = 65536 };
    const char *text = efc_args_value(args, "--shard");
    if (!text)
        return true;
    char *slash, *end = NULL;
    long shard = strtol(text, &slash, 10), count = *slash == '/' ? strtol(slash + 1, &end, 10) : 0;
    if (shard < 1 || shard > count || count > MOST_SHARDS || !end || *end) {
        efc_usage_error(args, "--shard takes K/N with K from 1 to N, such as 2/8; not '%s'", text);
        return false;
    }
    options->shard = (uint32_t)shard;
    options->shard_count = (uint32_t)count;
    return true;
}

static int run(efc_args *args)
{
    static const char *const formats[] = {
        [EFC_FORMAT_GCC] = "gcc", [EFC_FORMAT_MSVC] = "msvc", [EFC_FORMAT_JSON] = "json"};
    enum { MOST_JOBS = 1024, MOST_SECONDS = 24 * 3600, MOST_MEGABYTES = 1 << 20 };
    invocation call = {
        .args = args,
        .quiet = efc_args_has(args, "--quiet"),
        .options =
            {
                .no_optimise = efc_args_has(args, "-O0"),
                .debug = efc_args_has(args, "-g"),
                .no_shake = efc_args_has(args, "--no-shake"),
                .keep_going = efc_args_has(args, "--keep-going"),
                .warnings_are_errors = efc_args_has(args, "-Werror"),
                .explain = efc_args_has(args, "--explain"),
                .trace = efc_args_has(args, "--trace"),
            },
    };
    if (!efc_request_from_args(args, &call.request) ||
        !efc_args_number(args, "-j", 1, MOST_JOBS, &call.options.jobs) ||
        !efc_args_number(args, "--time-limit", 1, MOST_SECONDS, &call.options.job_seconds) ||
        !efc_args_number(args, "--memory-limit", 1, MOST_MEGABYTES, &call.options.job_megabytes) ||
        !efc_args_choice(args, "--diagnostics", formats, EFC_COUNT(formats), &call.format) ||
        !read_shard(args, &call.options))
        return EFC_EXIT_USAGE;
    return efc_args_has(args, "--watch") ? efc_watch(build_once, &call) : build_once(&call, NULL, NULL);
}

static const efc_option options[] = {
    {"-o", "FILE", "the archive to write"},
    {"-j", "N", "workers; by default every processor, or what make's jobserver allows"},
    {"-O0", NULL, "do not optimise"},
    {"-g", NULL, "keep names, lines and source for a debugger"},
    {"--no-shake", NULL, "keep unused declarations, so that reflection lists every resource"},
    {"-Werror", NULL, "treat warnings as errors"},
    {"--keep-going", NULL, "after an error, go on to find the others"},
    {"--watch", NULL, "build again whenever an input changes"},
    {"--shard", "K/N", "compile share K of N into the cache, and write no archive"},
    {"--depfile", "FILE", "write the inputs as a rule for Make or Ninja"},
    {"--stamp", "FILE", "touch this file after every successful build"},
    {"--stats-json", "FILE", "write counts and sizes"},
    {"--trace", "FILE", "write a timeline for Perfetto"},
    {"--explain", NULL, "say why each effect was rebuilt"},
    {"--diagnostics", "gcc|msvc|json", "the form of messages (default gcc)"},
    {"--time-limit", "SECONDS", "for compiling one program (default 20)"},
    {"--memory-limit", "MIB", "for one worker (default 2048)"},
    {"--quiet", NULL, "print diagnostics only"},
    {0},
};

const efc_command efc_build_command = {
    .name = "build",
    .usage = "[PATH...] [-o FILE.shadermap] [OPTIONS]",
    .summary = "Compile effects and materials into an archive.",
    .details = "A PATH is an .effect, a .mat or a folder; by default they come from effectc.json.\n"
               "A failed build leaves the old archive as it was, and an unchanged one is not rewritten.",
    .options = {options, efc_request_options},
    .most_operands = SIZE_MAX,
    .run = run,
};
