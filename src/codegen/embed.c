#include "codegen/embed.h"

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

void efc_embed_write(efc_buf *out, const char *name, efc_str bytes)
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
