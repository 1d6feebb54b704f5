#include "cli/c_names.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "pack/unpack.h"

static void put_bytes(efc_buf *out, efc_str bytes)
{
    enum { PER_LINE = 24 };
    for (size_t i = 0; i < bytes.size; i++) {
        unsigned byte = (unsigned char)bytes.data[i];
        char text[] = {(char)('0' + byte / 100), (char)('0' + byte / 10 % 10), (char)('0' + byte % 10), ','};
        size_t skipped = (size_t)(byte < 100) + (byte < 10);
        if (i % PER_LINE == 0)
            efc_buf_puts(out, "\n    ");
        efc_buf_append(out, text + skipped, sizeof text - skipped);
    }
}

static void put_source(efc_buf *out, const char *name, efc_str bytes)
{
    efc_buf_printf(
        out,
        "/* A ShaderMap archive, written by 'effectc embed'. Declare these two where you need them, and\n"
        " * pass them to smap_open as `data` and `size`. */\n"
        "#include <stddef.h>\n\n"
        "#ifdef __cplusplus\nextern \"C\" {\n#endif\n"
        "extern const unsigned char %s[];\nextern const size_t %s_size;\n"
        "#ifdef __cplusplus\n}\n#endif\n\n"
        "const size_t %s_size = %zu;\nconst unsigned char %s[] = {",
        name, name, name, bytes.size, name);
    put_bytes(out, bytes);
    efc_buf_puts(out, "\n};\n");
}

static int run(efc_args *args)
{
    const char *path = args->operands.items[0], *name = efc_args_value(args, "--name");
    if (name && !efc_c_is_name(name))
        return efc_usage_error(args, "--name takes a C identifier, not '%s'", name);
    efc_archive archive;
    efc_buf source = {0};
    if (efc_archive_open(&archive, path, &args->diags) &&
        efc_archive_check(&archive, smap_verify(archive.map)))
        put_source(
            &source,
            name ? name
                 : efc_arena_printf(&args->arena, "%s_shadermap", efc_c_name_of_file(&args->arena, path)),
            efc_archive_bytes(&archive));
    bool done = efc_archive_close(&archive) && efc_output_write(args, efc_buf_str(&source));
    efc_buf_free(&source);
    return done ? EFC_EXIT_OK : EFC_EXIT_FAILED;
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
