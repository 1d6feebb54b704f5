#include "codegen/embed.h"

#include "cli/commands.h"
#include "cli/output.h"
#include "codegen/c_names.h"

static int run(efc_args *args)
{
    const char *path = args->operands.items[0], *name = efc_args_value(args, "--name");
    if (name && !efc_c_is_name(name))
        return efc_usage_error(args, "--name takes a C identifier, not '%s'", name);
    efc_archive archive;
    efc_buf source = {0};
    if (efc_archive_open(&archive, path, &args->diags) &&
        efc_archive_check(&archive, smap_verify(archive.map)))
        efc_embed_write(
            &source,
            name ? name
                 : efc_arena_printf(&args->arena, "%s_shadermap", efc_c_name_of_file(&args->arena, path)),
            efc_archive_bytes(&archive));
    return efc_output_finish(args, &archive, &source);
}

static const efc_option options[] = {
    {"-o", "FILE", "the file to write (default: standard output)"},
    {"--name", "NAME", "the array's name (default: the archive's, then _shadermap); NAME_size is its size"},
    {0},
};

const efc_command efc_embed_command = {
    .name = "embed",
    .usage = "MAP [-o FILE.c] [--name NAME]",
    .summary = "Write an archive as a C array, to link into a program.",
    .options = {options},
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
