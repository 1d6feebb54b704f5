#include "effect/skips.h"

#include "effect/keywords.h"
#include "effect/macros.h"

#include <ctype.h>

/* Far from any number that an axis with tokens might also have. */
enum { FIRST_TOKEN_NUMBER = 1 << 30 };

/* The next identifier of a condition; empty after the last. */
static efc_str next_identifier(const char **text)
{
    while (**text) {
        efc_str word = {*text, efc_identifier_length(*text)};
        *text += word.size;
        if (word.size)
            return word;
        bool is_number = isdigit((unsigned char)*(*text)++);
        while (is_number && isalnum((unsigned char)**text))
            ++*text;
    }
    return (efc_str){0};
}

bool efc_skip_concerns(const efc_pass *pass, const char *condition)
{
    for (efc_str word; (word = next_identifier(&condition)).size;)
        if (efc_macro_axis(pass, word.data) != EFC_ABSENT)
            return true;
    return false;
}

static bool has_meaning(const efc_pass *pass, const char *name)
{
    return strcmp(name, "defined") == 0 || strcmp(name, "true") == 0 || strcmp(name, "false") == 0 ||
           efc_macro_axis(pass, name) != EFC_ABSENT || efc_defines_find(&pass->defines, name);
}

typedef bool value_test(const char *value, const char *text);

static bool any_value(const efc_defines *defines, value_test *test, const char *text)
{
    for (size_t d = 0; d < defines->count; d++)
        if (test(defines->items[d].value, text))
            return true;
    return false;
}

static bool any_member_value(const efc_pass *pass, value_test *test, const char *text)
{
    for (size_t a = 0; a < pass->axes.count; a++)
        for (size_t m = 0; m < pass->axes.items[a].members.count; m++)
            if (any_value(&pass->axes.items[a].members.items[m].defines, test, text))
                return true;
    return false;
}

static bool equals(const char *value, const char *text)
{
    return strcmp(value, text) == 0;
}

static bool holds_one_of(const char *value, const char *characters)
{
    return strpbrk(value, characters) != NULL;
}

/* Whether a member gives a macro this value, as FILTER=Box does Box. */
static bool is_token(const efc_pass *pass, const char *name)
{
    return any_member_value(pass, equals, name);
}

/* To #if, Box and Tent are both 0, and "FILTER == Box" would always hold. So each token that the
 * condition names gets a number of its own. */
static efc_defines with_tokens(efc_arena *arena, const efc_pass *pass, const char *condition)
{
    efc_defines tokens = {0};
    for (efc_str word; (word = next_identifier(&condition)).size;) {
        const char *name = efc_arena_copy(arena, word.data, word.size);
        if (!has_meaning(pass, name) && is_token(pass, name))
            EFC_ARENA_PUSH(
                arena, tokens,
                (efc_define){name, efc_arena_printf(arena, "%zu", FIRST_TOKEN_NUMBER + tokens.count)});
    }
    return efc_defines_merge(arena, pass->defines, tokens);
}

static bool has_lone_equals(const char *condition)
{
    for (const char *c = condition; (c = strchr(c, '=')) != NULL; c++)
        if (c > condition && !strchr("=!<>", c[-1]) && c[1] != '=')
            return true;
    return false;
}

/* Whether || is the loosest operator, also once macros are expanded, and every || in the text is one. */
static bool can_split(const efc_pass *pass, const char *condition)
{
    return !strpbrk(condition, "?'\"/") && !any_value(&pass->defines, holds_one_of, "?") &&
           !any_member_value(pass, holds_one_of, "?");
}

/* The length of the text before the first || outside brackets, or of all of it. */
static size_t alternative_length(const char *condition)
{
    size_t length = 0;
    for (int depth = 0; condition[length] && (depth || !efc_starts_with(condition + length, "||")); length++)
        depth += (condition[length] == '(') - (condition[length] == ')');
    return length;
}

/* Taken whole, "(A && B) || (C && D) || ..." has twice the cases with each further alternative. */
bool efc_skip_solve(efc_loading *loading, efc_pass *pass, efc_phrase condition, efc_ref *left)
{
    efc_reading *reading = &loading->reading;
    efc_defines defines = with_tokens(reading->arena, pass, condition.text);
    bool split = can_split(pass, condition.text);
    *left = pass->built;
    for (const char *rest = condition.text; rest;) {
        size_t length = split ? alternative_length(rest) : strlen(rest);
        /* With no variant left only the syntax counts, and not a division by zero. */
        const char *text =
            efc_arena_printf(reading->arena, "%s%.*s", *left ? "" : "1 || ", (int)length, rest);
        efc_condition part = {text, condition.at, &defines, &pass->axes};
        efc_ref holds = 0;
        if (!efc_condition_solve(loading->sources, &part, &pass->diagram, *left, &holds, reading->diags)) {
            if (has_lone_equals(part.text))
                efc_report(reading->diags, EFC_NOTE, condition.at,
                           "a condition compares with ==, as #if does");
            return false;
        }
        *left = efc_diagram_select(&pass->diagram, holds, 0, *left);
        rest = rest[length] ? rest + length + strlen("||") : NULL;
    }
    return true;
}

/* ---- Slips ---- */

static bool effect_knows(const efc_effect *effect, const char *name)
{
    for (uint32_t p = 0; p < effect->description.pass_count; p++)
        if (has_meaning(&effect->passes[p], name) || is_token(&effect->passes[p], name))
            return true;
    return false;
}

static void warn_of_slip(efc_reading *reading, efc_phrase condition, const char *name, const char *ending)
{
    if (*ending)
        efc_report(reading->diags, EFC_WARNING, condition.at, "\"%s\" is not a keyword, so it counts as 0%s",
                   name, ending);
}

void efc_skip_check(efc_reading *reading, const efc_effect *effect, const efc_pass *pass,
                    efc_phrase condition, bool emptied)
{
    const char *rest = condition.text;
    bool may_be_absent = false;
    for (efc_str word; (word = next_identifier(&rest)).size; may_be_absent = efc_str_is(word, "defined")) {
        const char *name = efc_arena_copy(reading->arena, word.data, word.size);
        if (effect_knows(effect, name))
            continue;
        const char *ending = efc_keyword_suggestion(reading->arena, pass, 1, name);
        if (!*ending && emptied && !may_be_absent)
            ending = ", and the pass has no variant left; test a macro that may be absent with defined()";
        warn_of_slip(reading, condition, name, ending);
    }
}

void efc_skip_check_shared(efc_reading *reading, const efc_catalog *catalog, efc_phrase condition)
{
    const efc_effect *effects = catalog->effects.items;
    const char *rest = condition.text;
    for (efc_str word; (word = next_identifier(&rest)).size;) {
        const char *name = efc_arena_copy(reading->arena, word.data, word.size), *ending = "";
        bool known = false;
        for (size_t e = 0; e < catalog->effects.count && !known; e++)
            known = effect_knows(&effects[e], name);
        for (size_t e = 0; e < catalog->effects.count && !known && !*ending; e++)
            ending = efc_keyword_suggestion(reading->arena, effects[e].passes,
                                            effects[e].description.pass_count, name);
        warn_of_slip(reading, condition, name, ending);
    }
}
