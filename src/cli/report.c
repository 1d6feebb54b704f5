#include "report/report.h"

#include "base/file.h"
#include "base/path.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/request.h"
#include "effect/inputs.h"

#include <stdio.h>
#include <strings.h>

static const char *output_of(const efc_args *args)
{
    return efc_args_has(args, "-o") ? efc_args_value(args, "-o") : "effectc-report.html";
}

/* Closes the archive. */
static bool write_page(efc_args *args, efc_archive *archive, const efc_report_options *options)
{
    efc_buf page = {0};
    bool made = !archive->failed && efc_report_page(archive, options, &page);
    made &= efc_archive_close(archive);
    int error = made ? efc_file_replace(output_of(args), efc_buf_str(&page)) : 0;
    if (error)
        made = efc_fail(&args->diags, output_of(args), "cannot write it: %s", strerror(error));
    if (made)
        printf("%s: %zu bytes\n", output_of(args), page.size);
    efc_buf_free(&page);
    return made;
}

static bool report_on_build(efc_args *args, const efc_request *request, efc_build_options build_options,
                            efc_report_options options)
{
    efc_project project;
    efc_build build = {0};
    bool done = efc_project_load(&project, request, &args->diags);
    if (done) {
        /* A project that is over its budget needs the report most of all. */
        project.max_variants = project.max_archive_bytes = 0;
        efc_progress progress = efc_progress_begin();
        build_options.progress = efc_progress_show;
        build_options.user = &progress;
        done = efc_build_run(&build, &project, &build_options, &args->diags);
        efc_progress_end(&progress);
    }
    if (done) {
        const char *subject = efc_path_name(
            efc_path_join(&args->arena, request->paths.count ? request->paths.items[0] : project.file, ""));
        options.subject =
            efc_arena_printf(&args->arena, "%s%s%s%s", subject, request->paths.count > 1 ? " and more" : "",
                             request->profile ? ", profile " : "", request->profile ? request->profile : "");
        options.build = &build;
        efc_archive archive;
        efc_archive_open_memory(&archive, subject, efc_buf_str(&build.archive), &args->diags);
        done = write_page(args, &archive, &options);
    }
    efc_build_free(&build);
    efc_project_free(&project);
    return done;
}

static bool read_code_mask(efc_args *args, uint32_t *mask)
{
    efc_strings names = efc_args_list(args, "--code");
    *mask = names.count ? 0 : UINT32_MAX;
    for (size_t i = 0; i < names.count; i++) {
        int target = 0;
        while (target < SMAP_TARGET_COUNT &&
               strcasecmp(names.items[i], smap_target_name((smap_target)target)) != 0)
            target++;
        if (target == SMAP_TARGET_COUNT && strcasecmp(names.items[i], "none") != 0) {
            efc_usage_error(args, "--code takes targets, as --target does, or none; not '%s'",
                            names.items[i]);
            return false;
        }
        *mask |= 1U << target;
    }
    return true;
}

static bool is_archive(const char *path)
{
    return efc_file_stat(path).kind != EFC_FILE_FOLDER && !efc_is_input_name(path) &&
           !efc_ends_with_any_case(path, ".json");
}

/* A slip after -o must not cost a source or an archive. */
static bool is_other_file(const char *path)
{
    efc_file_info info = efc_file_stat(path);
    return !efc_ends_with_any_case(path, ".html") && !efc_ends_with_any_case(path, ".htm") &&
           ((info.kind == EFC_FILE_REGULAR && info.size && !efc_starts_with(path, "/dev/")) ||
            efc_ends_with_any_case(path, ".shadermap") || efc_is_input_name(path));
}

static int run(efc_args *args)
{
    enum { MOST_JOBS = 1024 };
    efc_request request;
    efc_report_options options = {0};
    efc_build_options build_options = {0};
    if (!efc_request_from_args(args, &request) || !read_code_mask(args, &options.code_mask) ||
        !efc_args_number(args, "-j", 1, MOST_JOBS, &build_options.jobs))
        return EFC_EXIT_USAGE;
    if (is_other_file(output_of(args)))
        return efc_usage_error(args, "-o names the HTML page to write, and '%s' is not one", output_of(args));
    if (request.paths.count != 1 || !is_archive(request.paths.items[0]))
        return report_on_build(args, &request, build_options, options) ? EFC_EXIT_OK : EFC_EXIT_FAILED;

    for (const efc_option *option = efc_request_options; option->name; option++)
        if (efc_args_has(args, option->name))
            return efc_usage_error(args, "%s applies to a build, and an archive is built already",
                                   option->name);
    efc_archive archive;
    efc_archive_open(&archive, request.paths.items[0], &args->diags);
    options.subject = efc_path_name(archive.path);
    return write_page(args, &archive, &options) ? EFC_EXIT_OK : EFC_EXIT_FAILED;
}

static const efc_option options[] = {
    {"-o", "FILE", "the page to write (default effectc-report.html)"},
    {"--code", "LIST", "the targets whose code the page holds, or none (default: all)"},
    {"-j", "N", "workers; by default every processor"},
    {0},
};

const efc_command efc_report_command = {
    .name = "report",
    .usage = "[PATH... | MAP] [-o FILE.html] [OPTIONS]",
    .summary = "Write one HTML page on what each effect and keyword costs.",
    .details = "A project or PATHs are built first, through the cache and without writing the archive.\n"
               "A report on an existing archive has no compile times.",
    .options = {options, efc_request_options},
    .most_operands = SIZE_MAX,
    .run = run,
};
