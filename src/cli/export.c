#include "inspect/export.h"

#include "cli/commands.h"

static int run(efc_args *args)
{
    const char *folder = efc_args_value(args, "-o");
    uint32_t targets = 0;
    if (!efc_args_targets(args, &targets))
        return EFC_EXIT_USAGE;
    if (!folder)
        return efc_usage_error(args, "-o DIR is required");
    efc_archive archive;
    if (efc_archive_open(&archive, args->operands.items[0], &args->diags))
        efc_archive_export(&archive, folder, targets);
    return efc_archive_close(&archive) ? EFC_EXIT_OK : EFC_EXIT_FAILED;
}

static const efc_option options[] = {
    {"-o", "DIR", "the folder to write"},
    {"--target", "LIST", "export only these targets (default: all in the archive)"},
    {0},
};

const efc_command efc_export_command = {
    .name = "export",
    .usage = "MAP -o DIR [--target LIST]",
    .summary = "Write every distinct program as a file, with JSON reflection and a variant index.",
    .details =
        "DIR/index.json leads from keywords to the files in DIR/TARGET/, which are named by their hashes.\n"
        "Programs that an earlier export left there are removed; other files are not touched.",
    .options = {options},
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
