#include "effect/keywords.h"

#include "effect/macros.h"

#include <stdlib.h>

/* The table holds both macros and keywords, and "FOG" is usually each. As in the loader,
 * "FOG=1" is the same keyword. */
static efc_hash keyword_key(efc_str keyword)
{
    if (keyword.size > 2 && efc_starts_with(keyword.data + keyword.size - 2, "=1"))
        keyword.size -= 2;
    efc_hash key = efc_hash_of(keyword);
    key.high++;
    return key;
}

const char *efc_keywords_add_axis(efc_pass *pass)
{
    uint32_t axis = (uint32_t)pass->axes.count - 1;
    const char *shared = NULL;
    for (uint32_t m = 0; m < pass->axes.items[axis].members.count; m++) {
        const efc_member *member = &pass->axes.items[axis].members.items[m];
        uint32_t place = axis * EFC_MAX_MEMBERS + m;
        if (*member->keyword &&
            efc_table_add(&pass->keywords, keyword_key(efc_str_of(member->keyword)), place) != place)
            shared = member->keyword;
        for (size_t d = 0; d < member->defines.count; d++)
            if (efc_table_add(&pass->keywords, efc_macro_key(member->defines.items[d].name), axis) != axis)
                shared = member->defines.items[d].name;
    }
    return shared;
}

bool efc_keyword_find(const efc_pass *pass, efc_str keyword, efc_place *place)
{
    uint32_t found = efc_table_get(&pass->keywords, keyword_key(keyword));
    *place = (efc_place){found / EFC_MAX_MEMBERS, found % EFC_MAX_MEMBERS};
    return found != EFC_ABSENT;
}

uint32_t efc_macro_axis(const efc_pass *pass, const char *name)
{
    return efc_table_get(&pass->keywords, efc_macro_key(name));
}

const char *efc_effect_keyword(const efc_effect *effect, efc_str keyword)
{
    efc_place place;
    for (uint32_t p = 0; p < effect->description.pass_count; p++)
        if (efc_keyword_find(&effect->passes[p], keyword, &place))
            return effect->passes[p].axes.items[place.axis].members.items[place.member].keyword;
    return NULL;
}

const char *efc_keyword_suggestion(efc_arena *arena, const efc_pass *passes, size_t count, const char *word)
{
    efc_strings known = {0};
    for (const efc_pass *pass = passes; pass < passes + count; pass++)
        for (size_t a = 0; a < pass->axes.count; a++)
            for (size_t m = 0; m < pass->axes.items[a].members.count; m++)
                if (*pass->axes.items[a].members.items[m].keyword)
                    EFC_PUSH(known, pass->axes.items[a].members.items[m].keyword);
    const char *suggestion = efc_suggestion(arena, word, known.items, known.count);
    free((void *)known.items);
    return suggestion;
}

efc_str efc_keywords_next(const char **text)
{
    static const char separators[] = ", \t";
    *text += strspn(*text, separators);
    efc_str keyword = {*text, strcspn(*text, separators)};
    *text += keyword.size;
    return keyword;
}

bool efc_keyword_is_placeholder(efc_str keyword)
{
    return efc_str_is(keyword, "*") || efc_str_is(keyword, "__") || efc_str_is(keyword, "_");
}

efc_selection efc_keywords_select(const efc_pass *pass, const char *keywords)
{
    efc_selection selection = {0};
    uint8_t *members = selection.pattern.member;
    memset(members, EFC_ANY_MEMBER, pass->axes.count);
    for (efc_str keyword; (keyword = efc_keywords_next(&keywords)).size;) {
        efc_place place;
        if (efc_str_is(keyword, "*")) {
            selection.is_open = true;
        } else if (!efc_keyword_find(pass, keyword, &place)) {
            if (!selection.unknown.size && !efc_keyword_is_placeholder(keyword))
                selection.unknown = keyword;
        } else if (members[place.axis] != EFC_ANY_MEMBER && members[place.axis] != place.member) {
            selection.rivals[0] =
                efc_str_of(pass->axes.items[place.axis].members.items[members[place.axis]].keyword);
            selection.rivals[1] = keyword;
        } else {
            members[place.axis] = (uint8_t)place.member;
        }
    }
    for (size_t a = 0; a < pass->axes.count && !selection.is_open; a++)
        members[a] = members[a] == EFC_ANY_MEMBER ? 0 : members[a];
    return selection;
}

static int compare_patterns(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(efc_choice));
}

/* Sorted patterns that agree before `axis` form a trie, so each is visited once for each axis. */
static efc_ref set_from(efc_diagram *diagram, const efc_choice *patterns, size_t count, uint32_t axis)
{
    if (axis == diagram->axis_count)
        return 1;
    efc_ref children[EFC_MAX_MEMBERS] = {0}, open = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        uint8_t member = patterns[first].member[axis];
        while (end < count && patterns[end].member[axis] == member)
            end++;
        *(member == EFC_ANY_MEMBER ? &open : &children[member]) =
            set_from(diagram, patterns + first, end - first, axis + 1);
    }
    efc_ref named = efc_diagram_node(diagram, axis, children);
    return open ? efc_diagram_select(diagram, named, 1, open) : named;
}

efc_ref efc_patterns_set(efc_diagram *diagram, efc_choice *patterns, size_t count)
{
    efc_sort(patterns, count, sizeof *patterns, compare_patterns);
    return count ? set_from(diagram, patterns, count, 0) : 0;
}
