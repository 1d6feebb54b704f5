#include "base/json_write.h"
#include "base/wording.h"
#include "inspect/diff.h"

static const char *value_text(efc_arena *arena, const cJSON *value)
{
    return cJSON_IsNull(value) ? "(none)" : efc_json_plain(arena, value);
}

static const cJSON *first_in(const cJSON *object, const char *key)
{
    const cJSON *list = cJSON_GetObjectItem(object, key);
    return list ? list->child : NULL;
}

static void put_change(efc_buf *out, efc_arena *arena, const cJSON *change, int indent)
{
    for (const cJSON *item = first_in(change, "fields"); item; item = item->next)
        efc_put_line(out, "%*s%s: %s -> %s", indent, "", item->string, value_text(arena, item->child),
                     value_text(arena, item->child->next));
    for (const cJSON *item = first_in(change, "variants"); item; item = item->next) {
        double count = item->child->valuedouble;
        bool is_stage = strlen(item->string) == 2;
        efc_put_line(out, "%*s%.0f variant%s %s%s", indent, "", count, count > 1 ? "s" : "",
                     is_stage ? "with a changed " : "", item->string);
        for (const cJSON *keywords = first_in(item, "keywords"); keywords; keywords = keywords->next) {
            efc_put_line(out, "%*s  [%s]", indent, "", keywords->valuestring);
            count--;
        }
        if (count > 0 && item->child->next->child)
            efc_put_line(out, "%*s  and %.0f more", indent, "", count);
    }
    static const char *const kinds[][2] = {
        {"effects", "effect"}, {"passes", "pass"}, {"materials", "material"}};
    for (size_t k = 0; k < EFC_COUNT(kinds); k++) {
        for (const cJSON *item = first_in(change, kinds[k][0]); item; item = item->next) {
            efc_put_line(out, "%*s%s %s: %s", indent, "", kinds[k][1], item->string,
                         cJSON_GetStringValue(cJSON_GetObjectItem(item, "change")));
            put_change(out, arena, item, indent + 2);
        }
    }
}

void efc_diff_text(efc_buf *out, const cJSON *diff)
{
    efc_arena arena = {0};
    if (diff->child)
        put_change(out, &arena, diff, 0);
    else
        efc_buf_puts(out, "no differences\n");
    efc_arena_free(&arena);
}
