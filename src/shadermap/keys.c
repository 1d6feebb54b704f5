/* From keywords to keys, and back. */
#include "internal.h"

#include <string.h>

/* A keyword that is on is defined as 1, so "FOG" and "FOG=1" are the same one. */
static bool same_keyword(const char *a, const char *b)
{
    while (*a && *a == *b)
        a++, b++;
    return *a == *b || (!*a && strcmp(b, "=1") == 0) || (!*b && strcmp(a, "=1") == 0);
}

/* Whether the keyword gives a value to a macro that the axis sets to other values only. */
static bool is_unknown_value(const smap_axis *axis, const char *keyword)
{
    size_t length = strcspn(keyword, "=");
    for (uint32_t m = 0; keyword[length] && m < axis->keyword_count; m++)
        if (strncmp(axis->keywords[m], keyword, length + 1) == 0)
            return true;
    return false;
}

static smap_result select_keyword(const smap_pass *pass, const char *keyword, smap_key *key, uint64_t *named)
{
    smap_result result = SMAP_OK;
    for (uint32_t a = 0; a < pass->axis_count; a++) {
        const smap_axis *axis = &pass->axes[a];
        for (uint32_t m = 0; m < axis->keyword_count; m++) {
            if (!same_keyword(axis->keywords[m], keyword))
                continue;
            if (*named >> a & 1 && smap_key_member(axis, *key) != m)
                return SMAP_ERROR_CONFLICTING_KEYWORDS;
            *named |= (uint64_t)1 << a;
            *key = smap_key_with(axis, *key, m);
            return SMAP_OK;
        }
        if (is_unknown_value(axis, keyword))
            result = SMAP_ERROR_VARIANT_NOT_BUILT;
    }
    return result;
}

smap_result smap_key_resolve(const smap_pass *pass, const char *const *keywords, size_t count, smap_key *key)
{
    smap_key resolved = *key;
    uint64_t named = 0;
    for (size_t k = 0; k < count; k++) {
        smap_result result = *keywords[k] ? select_keyword(pass, keywords[k], &resolved, &named) : SMAP_OK;
        if (result != SMAP_OK)
            return result;
    }
    *key = resolved;
    return SMAP_OK;
}

/* Text that is cut off at its capacity, and counted whole. */
typedef struct writer {
    char *text;
    size_t capacity, length;
} writer;

static void put(writer *out, const char *text)
{
    for (; *text; text++, out->length++)
        if (out->length + 1 < out->capacity)
            out->text[out->length] = *text;
    if (out->capacity)
        out->text[out->length < out->capacity ? out->length : out->capacity - 1] = '\0';
}

static void put_keywords(writer *out, const smap_pass *pass, smap_key key)
{
    const char *separator = "";
    put(out, "");
    for (uint32_t a = 0; a < pass->axis_count; a++) {
        uint32_t member = smap_key_member(&pass->axes[a], key);
        const char *keyword = member < pass->axes[a].keyword_count ? pass->axes[a].keywords[member] : "?";
        if (*keyword) {
            put(out, separator);
            put(out, keyword);
            separator = ",";
        }
    }
}

size_t smap_key_describe(const smap_pass *pass, smap_key key, char *text, size_t capacity)
{
    writer out = {text, capacity, 0};
    put_keywords(&out, pass, key);
    return out.length;
}

size_t smap_usage_line(const smap_effect *effect, uint32_t pass, smap_key key, char *text, size_t capacity)
{
    char digits[sizeof "4294967295"] = {0}, *first = digits + sizeof digits - 1;
    for (uint32_t rest = pass; rest || !*first; rest /= 10)
        *--first = (char)('0' + rest % 10);
    writer out = {text, capacity, 0};
    put(&out, effect->name);
    put(&out, "\t");
    put(&out, first);
    put(&out, "\t");
    if (pass < effect->pass_count)
        put_keywords(&out, &effect->passes[pass], key);
    put(&out, "\n");
    return out.length;
}
