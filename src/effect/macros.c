#include "effect/macros.h"

#include "effect/json.h"

#include <ctype.h>
#include <strings.h>

size_t efc_identifier_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return isdigit((unsigned char)text[0]) ? 0 : length;
}

bool efc_is_identifier(const char *text)
{
    return *text && !text[efc_identifier_length(text)];
}

efc_hash efc_macro_key(const char *name)
{
    return efc_hash_of((efc_str){name, efc_identifier_length(name)});
}

/* The length of a macro's name with its parameter list, if it has one. */
static size_t head_length(const char *text)
{
    size_t length = efc_identifier_length(text);
    const char *close = length && text[length] == '(' ? strchr(text, ')') : NULL;
    return close ? (size_t)(close + 1 - text) : length;
}

bool efc_define_parse(efc_arena *arena, const char *text, efc_define *out)
{
    text += strspn(text, " ");
    size_t length = head_length(text);
    const char *rest = text + length + strspn(text + length, " ");
    if (!length || (*rest && *rest != '=') || strpbrk(text, "\r\n"))
        return false;
    *out = (efc_define){efc_arena_copy(arena, text, length), "1"};
    if (*rest) {
        rest += 1 + strspn(rest + 1, " ");
        size_t size = strlen(rest);
        while (size && rest[size - 1] == ' ')
            size--;
        out->value = efc_arena_copy(arena, rest, size);
    }
    return true;
}

static bool read_listed_define(efc_document *doc, const cJSON *item, efc_define *out)
{
    const char *text = efc_json_text(doc, item);
    return text && (efc_define_parse(doc->reading->arena, text, out) ||
                    efc_document_error(doc, item, "\"%s\" is not a macro; write NAME or NAME=value", text));
}

static bool read_keyed_define(efc_document *doc, const cJSON *member, efc_define *out)
{
    *out = (efc_define){efc_json_key(doc, member), NULL};
    if (!out->name)
        return false;
    if (out->name[head_length(out->name)])
        return efc_document_error(doc, member, "\"%s\" is not a macro's name", out->name);
    if (cJSON_IsFalse(member) || cJSON_IsNull(member))
        return true;
    out->value = cJSON_IsString(member) && !*member->valuestring ? "" : efc_json_token(doc, member);
    return out->value != NULL;
}

void efc_json_defines(efc_document *doc, const cJSON *node, efc_defines *out)
{
    efc_define define;
    if (node && cJSON_IsObject(node)) {
        for (const cJSON *member = node->child; member; member = member->next)
            if (read_keyed_define(doc, member, &define))
                EFC_ARENA_PUSH(doc->reading->arena, *out, define);
        return;
    }
    for (const cJSON *item = efc_json_first(node); item; item = efc_json_next(node, item))
        if (read_listed_define(doc, item, &define))
            EFC_ARENA_PUSH(doc->reading->arena, *out, define);
}

/* The target with this name, or -1 after an error. */
static int find_target(efc_document *doc, const cJSON *node, const char *name)
{
    for (int target = 0; target < SMAP_TARGET_COUNT; target++)
        if (strcasecmp(name, smap_target_name((smap_target)target)) == 0)
            return target;
    efc_buf known = {0};
    for (int target = 0; target < SMAP_TARGET_COUNT; target++)
        efc_buf_printf(&known, "%s%s", target ? ", " : "", smap_target_name((smap_target)target));
    efc_document_error(doc, node, "unknown target \"%s\"; the targets are %s", name, known.data);
    efc_buf_free(&known);
    return -1;
}

void efc_json_target_defines(efc_document *doc, const cJSON *node, efc_defines out[SMAP_TARGET_COUNT])
{
    for (const cJSON *member = efc_json_members(doc, node); member; member = member->next) {
        int target = find_target(doc, member, member->string);
        if (target >= 0)
            efc_json_defines(doc, member, &out[target]);
    }
}

void efc_json_targets(efc_document *doc, const cJSON *node, uint32_t *mask)
{
    if (!node)
        return;
    *mask = 0;
    for (const cJSON *item = efc_json_first(node); item; item = efc_json_next(node, item)) {
        const char *text = efc_json_text(doc, item);
        for (char *rest = efc_arena_strdup(doc->reading->arena, text); rest;) {
            const char *name = strsep(&rest, ", ");
            int target = *name ? find_target(doc, item, name) : -1;
            *mask |= target >= 0 ? 1U << target : 0;
        }
    }
    if (!*mask && !doc->failed)
        efc_json_expected(doc, node, "a list of at least one target");
}

efc_defines efc_defines_merge(efc_arena *arena, efc_defines earlier, efc_defines later)
{
    if (!later.count)
        return earlier;
    efc_table last = {0};
    for (size_t i = 0; i < later.count; i++)
        efc_table_set(&last, efc_macro_key(later.items[i].name), (uint32_t)i);
    efc_defines merged = {0};
    for (size_t i = 0; i < earlier.count; i++)
        if (efc_table_get(&last, efc_macro_key(earlier.items[i].name)) == EFC_ABSENT)
            EFC_ARENA_PUSH(arena, merged, earlier.items[i]);
    for (size_t i = 0; i < later.count; i++)
        if (later.items[i].value && efc_table_get(&last, efc_macro_key(later.items[i].name)) == i)
            EFC_ARENA_PUSH(arena, merged, later.items[i]);
    efc_table_free(&last);
    merged.capacity = merged.count; /* so that pushing to one who shares it makes a copy */
    return merged;
}

const char *efc_defines_find(const efc_defines *defines, const char *name)
{
    for (size_t i = defines->count; i-- > 0;)
        if (strcmp(defines->items[i].name, name) == 0)
            return defines->items[i].value;
    return NULL;
}
