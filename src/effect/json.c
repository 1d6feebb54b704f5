#include "effect/json.h"

#include "base/text.h"

#include <ctype.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

bool efc_json_expected(efc_document *doc, const cJSON *node, const char *what)
{
    if (node->string)
        return efc_document_error(doc, node, "\"%s\" should be %s", node->string, what);
    return efc_document_error(doc, node, "this should be %s", what);
}

/* ---- Objects and arrays ---- */

const cJSON *efc_json_get(const cJSON *object, const char *key)
{
    const cJSON *value = cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
    return cJSON_IsNull(value) ? NULL : value;
}

const cJSON *efc_json_either(efc_document *doc, const cJSON *object, const char *key, const char *other)
{
    const cJSON *first = efc_json_get(object, key), *second = efc_json_get(object, other);
    if (first && second)
        efc_document_error(doc, second, "\"%s\" and \"%s\" mean the same; give only one", key, other);
    return first ? first : second;
}

const cJSON *efc_json_require(efc_document *doc, const cJSON *object, const char *key)
{
    const cJSON *value = efc_json_get(object, key);
    if (!value)
        efc_document_error(doc, object, "this object needs the key \"%s\"", key);
    return value;
}

const cJSON *efc_json_bounded(efc_document *doc, const cJSON *object, const char *key)
{
    enum { MOST_ENTRIES = 1024 };
    const cJSON *value = efc_json_get(object, key);
    if (cJSON_GetArraySize(value) <= MOST_ENTRIES)
        return value;
    efc_document_error(doc, value, "\"%s\" has more entries than the limit of %d", key, MOST_ENTRIES);
    return NULL;
}

void efc_json_warn_unknown(efc_document *doc, const cJSON *member, const char *const *keys, size_t count)
{
    if (strcmp(member->string, "comment") != 0 && !efc_starts_with(member->string, "//"))
        efc_document_warn(doc, member, "unknown key \"%s\" is ignored%s", member->string,
                          efc_key_hint(doc->reading->arena, member->string, keys, count));
}

static bool has_word(const char *words, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = words; length && (at = strstr(at, word)) != NULL; at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return !strchr(word, ' ');
    return false;
}

bool efc_json_object(efc_document *doc, const cJSON *node, const char *keys)
{
    efc_arena scratch = {0};
    efc_strings known = {0};
    for (const cJSON *member = efc_json_members(doc, node); member; member = member->next) {
        if (has_word(keys, member->string))
            continue;
        char *rest = known.count ? NULL : efc_arena_strdup(&scratch, keys);
        while (rest)
            EFC_ARENA_PUSH(&scratch, known, strsep(&rest, " "));
        efc_json_warn_unknown(doc, member, known.items, known.count);
    }
    efc_arena_free(&scratch);
    return node && cJSON_IsObject(node);
}

const cJSON *efc_json_members(efc_document *doc, const cJSON *object)
{
    if (!object)
        return NULL;
    /* Some writers cannot tell an empty object from an empty array. */
    if (cJSON_IsObject(object) || (object->string && cJSON_IsArray(object) && !object->child))
        return object->child;
    efc_json_expected(doc, object, "an object, in braces");
    return NULL;
}

const cJSON *efc_json_first(const cJSON *list)
{
    if (!list)
        return NULL;
    return cJSON_IsArray(list) || (cJSON_IsObject(list) && !list->child) ? list->child : list;
}

const cJSON *efc_json_next(const cJSON *list, const cJSON *item)
{
    return item == list ? NULL : item->next;
}

/* ---- Text ---- */

static const char *copy_plain(efc_document *doc, const cJSON *node, const char *text)
{
    const char *end = text;
    while ((unsigned char)*end >= ' ')
        end++;
    if (end > text && !*end)
        return efc_arena_copy(doc->reading->arena, text, (size_t)(end - text));
    efc_document_error(doc, node,
                       *end ? "this text holds a line break or another control character"
                            : "this text should not be empty");
    return NULL;
}

const char *efc_json_text(efc_document *doc, const cJSON *node)
{
    if (node && !cJSON_IsString(node))
        efc_json_expected(doc, node, "text, in quotes");
    return node && cJSON_IsString(node) ? copy_plain(doc, node, node->valuestring) : NULL;
}

const char *efc_json_key(efc_document *doc, const cJSON *member)
{
    return copy_plain(doc, member, member->string);
}

const char *efc_json_token(efc_document *doc, const cJSON *node)
{
    if (cJSON_IsBool(node))
        return cJSON_IsTrue(node) ? "1" : "0";
    if (!node || !cJSON_IsNumber(node))
        return efc_json_text(doc, node);
    /* As written: 2.0 must stay a float, and a long integer must keep its digits. */
    const char *written = doc->text.data + doc->marks.items[node->valueint].offset;
    return efc_arena_copy(doc->reading->arena, written, strspn(written, "0123456789+-.eE"));
}

const char *efc_json_axis_value(efc_document *doc, const cJSON *node)
{
    bool is_whole = node && cJSON_IsNumber(node) && fabs(node->valuedouble) <= INT32_MAX &&
                    node->valuedouble == floor(node->valuedouble);
    return is_whole ? efc_arena_printf(doc->reading->arena, "%d", (int)node->valuedouble)
                    : efc_json_token(doc, node);
}

void efc_json_phrases(efc_document *doc, const cJSON *list, efc_phrases *out)
{
    for (const cJSON *item = efc_json_first(list); item; item = efc_json_next(list, item)) {
        efc_phrase phrase = {efc_json_text(doc, item), efc_document_locate(doc, item)};
        if (phrase.text)
            EFC_ARENA_PUSH(doc->reading->arena, *out, phrase);
    }
}

/* ---- Numbers and names ---- */

/* NaN if it is no number. */
static double number_of(const cJSON *node)
{
    if (cJSON_IsNumber(node))
        return node->valuedouble;
    if (!cJSON_IsString(node))
        return NAN;
    char *end;
    double number = strtod(node->valuestring, &end);
    return end > node->valuestring && !*end ? number : NAN;
}

bool efc_json_bool(efc_document *doc, const cJSON *node, bool *out)
{
    if (!node)
        return false;
    const char *text = cJSON_IsString(node) ? node->valuestring : "";
    bool yes = cJSON_IsTrue(node) || number_of(node) == 1 || strcasecmp(text, "true") == 0;
    if (!yes && !cJSON_IsFalse(node) && number_of(node) != 0 && strcasecmp(text, "false") != 0)
        return efc_json_expected(doc, node, "true or false");
    *out = yes;
    return true;
}

bool efc_json_float(efc_document *doc, const cJSON *node, float *out)
{
    if (!node)
        return false;
    double number = cJSON_IsBool(node) ? cJSON_IsTrue(node) : number_of(node);
    /* FLT_MAX is usually written as 3.4028235e38, which is a little more. */
    if (!(fabs(number) < FLT_MAX * (1 + 0x1p-25)))
        return efc_json_expected(doc, node, "a number that fits a 32-bit float");
    *out = (float)fmax(fmin(number, FLT_MAX), -FLT_MAX);
    return true;
}

bool efc_json_integer(efc_document *doc, const cJSON *node, int64_t least, int64_t most, int64_t *out)
{
    if (!node)
        return false;
    double number = number_of(node);
    if (!(number >= (double)least && number <= (double)most) || number != floor(number))
        return efc_json_expected(doc, node,
                                 efc_arena_printf(doc->reading->arena,
                                                  "a whole number from %" PRId64 " to %" PRId64, least,
                                                  most));
    *out = (int64_t)number;
    return true;
}

static bool reject_name(efc_document *doc, const cJSON *node, const efc_name *names)
{
    efc_buf known = {0};
    for (const efc_name *name = names; name->name; name++) {
        const efc_name *first = names;
        while (first->value != name->value)
            first++;
        if (first == name)
            efc_buf_printf(&known, "%s%s", known.size ? ", " : "", name->name);
    }
    efc_arena *arena = doc->reading->arena;
    const char *given =
        cJSON_IsString(node) ? efc_arena_printf(arena, ", not \"%s\"", node->valuestring) : "";
    efc_json_expected(doc, node, efc_arena_printf(arena, "one of %s%s", efc_buf_str(&known).data, given));
    efc_buf_free(&known);
    return false;
}

/* Unity's OneMinusSrcAlpha is our ONE_MINUS_SRC_ALPHA. */
static bool is_spelling_of(const char *text, const char *name)
{
    for (;; text++, name++) {
        name += *name == '_' && *text != '_';
        if (tolower((unsigned char)*text) != tolower((unsigned char)*name))
            return false;
        if (!*text)
            return true;
    }
}

bool efc_json_enum(efc_document *doc, const cJSON *node, const efc_name *names, int *out)
{
    if (!node)
        return false;
    for (const efc_name *name = names; name->name && cJSON_IsString(node); name++) {
        if (is_spelling_of(node->valuestring, name->name)) {
            *out = name->value;
            return true;
        }
    }
    return reject_name(doc, node, names);
}
