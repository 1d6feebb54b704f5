#include "cli/output.h"

#include "base/file.h"

#include <stdio.h>

void efc_put_line(efc_buf *out, const char *format, ...)
{
    efc_arena arena = {0};
    va_list values;
    va_start(values, format);
    char *text = efc_arena_vprintf(&arena, format, values);
    va_end(values);
    for (char *c = text; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7F)
            *c = '?';
    efc_buf_puts(out, text);
    efc_buf_putc(out, '\n');
    efc_arena_free(&arena);
}

/* cJSON prints a number by trial and error, which is slow, and keeps only 53 bits of it. */
cJSON *efc_json_whole(uint64_t value)
{
    char text[24], *first = text + sizeof text - 1;
    *first = '\0';
    do
        *--first = (char)('0' + value % 10);
    while (value /= 10);
    return cJSON_CreateRaw(first);
}

void efc_json_add_whole(cJSON *object, const char *key, uint64_t value)
{
    cJSON_AddItemToObjectCS(object, key, efc_json_whole(value));
}

cJSON *efc_json_add_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

static void put_plain(efc_buf *out, const cJSON *value)
{
    if (cJSON_IsArray(value) || cJSON_IsObject(value)) {
        efc_buf_putc(out, cJSON_IsArray(value) ? '[' : '{');
        for (const cJSON *item = value->child; item; item = item->next) {
            if (cJSON_IsObject(value))
                efc_buf_printf(out, "%s: ", item->string);
            put_plain(out, item);
            efc_buf_puts(out, item->next ? ", " : "");
        }
        efc_buf_putc(out, cJSON_IsArray(value) ? ']' : '}');
    } else if (cJSON_IsNumber(value)) {
        efc_buf_printf(out, "%.10g", value->valuedouble);
    } else if (cJSON_IsBool(value)) {
        efc_buf_puts(out, cJSON_IsTrue(value) ? "true" : "false");
    } else {
        efc_buf_puts(out, value && value->valuestring && *value->valuestring ? value->valuestring : "_");
    }
}

const char *efc_json_plain(efc_arena *arena, const cJSON *value)
{
    efc_buf out = {0};
    put_plain(&out, value);
    const char *text = efc_arena_copy(arena, out.data, out.size);
    efc_buf_free(&out);
    return text;
}

bool efc_output_write(efc_args *args, efc_str content)
{
    const char *path = efc_args_value(args, "-o");
    if (!path) {
        fwrite(content.data, 1, content.size, stdout);
        return true;
    }
    efc_file_info target = efc_file_stat(path), archive = efc_file_stat(args->operands.items[0]);
    if (target.kind == EFC_FILE_REGULAR && target.device == archive.device && target.inode == archive.inode)
        return efc_fail(&args->diags, path, "the output would replace the archive itself");
    int error = efc_file_update(path, content);
    return !error || efc_fail(&args->diags, path, "cannot write: %s", strerror(error));
}
