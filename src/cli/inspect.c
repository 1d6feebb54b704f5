#include "cli/commands.h"
#include "cli/output.h"
#include "inspect/archive_json.h"
#include "inspect/archive_text.h"

static int run(efc_args *args)
{
    if (efc_args_has(args, "--json") && efc_args_has(args, "--effect"))
        return efc_usage_error(args, "--json describes the whole archive, so it takes no --effect");
    efc_archive archive;
    efc_buf out = {0};
    if (efc_archive_open(&archive, args->operands.items[0], &args->diags)) {
        if (efc_args_has(args, "--json"))
            efc_archive_json(&out, &archive, UINT32_MAX, NULL, NULL);
        else
            efc_archive_text(&out, &archive, efc_args_value(args, "--effect"));
    }
    return efc_output_finish(args, &archive, &out);
}

static const efc_option options[] = {
    {"--effect", "NAME", "show only this effect"},
    {"--json", NULL, "write JSON, with each shader's own reflection and the variant index"},
    {0},
};

const efc_command efc_inspect_command = {
    .name = "inspect",
    .usage = "MAP [--effect NAME | --json]",
    .summary = "Show an archive's effects, passes, keywords, states, reflection and sizes.",
    .details =
        "Each stage lists all that any of its variants uses. A uniform's line starts with its offset,\n"
        "and says where Direct3D's packing would put it if that is elsewhere.",
    .options = {options},
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
