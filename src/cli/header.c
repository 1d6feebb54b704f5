#include "codegen/header.h"

#include "cli/commands.h"
#include "cli/output.h"
#include "codegen/c_names.h"

static int run(efc_args *args)
{
    const char *path = args->operands.items[0], *prefix = efc_args_value(args, "--prefix");
    if (prefix && !efc_c_is_name(efc_arena_printf(&args->arena, "%s%sx", prefix,
                                                  efc_ends_with_any_case(prefix, "_") ? "" : "_")))
        return efc_usage_error(args, "--prefix takes a C identifier, not '%s'", prefix);
    efc_archive archive;
    efc_buf out = {0};
    if (efc_archive_open(&archive, path, &args->diags))
        efc_header_write(&out, &archive, prefix ? prefix : efc_c_name_of_file(&args->arena, path));
    return efc_output_finish(args, &archive, &out);
}

static const efc_option options[] = {
    {"-o", "FILE", "the file to write (default: standard output)"},
    {"--prefix", "NAME", "what every name starts with (default: the archive's name)"},
    {0},
};

const efc_command efc_header_command = {
    .name = "header",
    .usage = "MAP [-o FILE.h] [--prefix NAME]",
    .summary = "Write a C header with typed variant keys and a struct for each uniform layout.",
    .details =
        "The header changes only with effects' names, keywords and layouts, and an unchanged file is not\n"
        "rewritten, so editing a shader's code recompiles nothing.",
    .options = {options},
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
