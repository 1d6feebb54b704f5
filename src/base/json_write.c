#include "base/json_write.h"

#include "base/bytes.h"

#include <stdlib.h>

static void *allocate(size_t size)
{
    return efc_realloc(NULL, size, 1);
}

void efc_json_init(void)
{
    cJSON_InitHooks(&(cJSON_Hooks){allocate, free});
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
