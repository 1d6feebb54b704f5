#include "inspect/diff.h"

#include "cli/commands.h"
#include "cli/output.h"

static bool print_diff(efc_args *args, const cJSON *diff)
{
    efc_buf out = {0};
    char *json = efc_args_has(args, "--json") ? cJSON_Print(diff) : NULL;
    if (json)
        efc_buf_printf(&out, "%s\n", json);
    else
        efc_diff_text(&out, diff);
    bool done = efc_output_write(args, efc_buf_str(&out));
    cJSON_free(json);
    efc_buf_free(&out);
    return done;
}

static int run(efc_args *args)
{
    uint32_t limit = 20;
    if (!efc_args_number(args, "--limit", 0, UINT32_MAX, &limit))
        return EFC_EXIT_USAGE;
    efc_archive before, after;
    bool done = efc_archive_open(&before, args->operands.items[0], &args->diags);
    done &= efc_archive_open(&after, args->operands.items[1], &args->diags);
    cJSON *diff = done ? efc_archives_diff(&before, &after, limit) : NULL;
    done &= efc_archive_close(&before);
    done &= efc_archive_close(&after);
    done = done && diff && print_diff(args, diff) && !(diff->child && efc_args_has(args, "--exit-code"));
    cJSON_Delete(diff);
    return done ? EFC_EXIT_OK : EFC_EXIT_FAILED;
}

static const efc_option options[] = {
    {"--limit", "N", "list at most N variants for each kind of change in a pass (default 20)"},
    {"--json", NULL, "write JSON"},
    {"--exit-code", NULL, "exit with 1 if the archives differ"},
    {0},
};

const efc_command efc_diff_command = {
    .name = "diff",
    .usage = "OLD NEW [--limit N] [--json] [--exit-code]",
    .summary = "Say which effects, variants and materials differ between two archives.",
    .details =
        "Variants are matched by their keywords. One has changed if its code or reflection differs on a\n"
        "target that both archives have.",
    .options = {options},
    .least_operands = 2,
    .most_operands = 2,
    .run = run,
};
