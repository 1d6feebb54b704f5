#include "hlsl/shake.h"

#include "base/text.h"

#include <stdlib.h>

/* Bits of a declaration's mark. */
enum {
    KEPT = 1,
    EXAMINED = 2, /* its body was read to judge an initialiser, so that body matters too */
    IN_SEARCH = 4
};

typedef struct shake {
    efc_shaker *shaker;
    const efc_atom *atoms;
    const efc_token *tokens;
    const efc_declaration *list;
    const efc_declared_name *names;
    uint32_t count;
} shake;

static void reach(shake *s, uint32_t declaration, uint8_t mark)
{
    if (s->shaker->marks[declaration] & mark)
        return;
    s->shaker->marks[declaration] |= mark;
    EFC_PUSH(s->shaker->pending, declaration);
}

/* Reaches what the tokens name. A name after a dot is a member's, and a function's needs a call. */
static void reach_named(shake *s, uint32_t first, uint32_t end, uint8_t mark)
{
    for (uint32_t i = first; i < end; i++) {
        uint32_t link = s->atoms[s->tokens[i].atom].declarations;
        if (!link || (i > first && s->tokens[i - 1].atom == EFC_ATOM_DOT))
            continue;
        bool is_call = i + 1 < end && s->tokens[i + 1].atom == EFC_ATOM_LPAREN;
        for (; link; link = s->names[link - 1].next)
            if (is_call || !s->names[link - 1].is_function)
                reach(s, s->names[link - 1].declaration, mark);
    }
}

/* ---- Side effects ---- */

static bool has_word(const shake *s, uint32_t first, uint32_t end, uint32_t traits)
{
    while (first < end && !(s->atoms[s->tokens[first].atom].traits & traits))
        first++;
    return first < end;
}

static bool calls_user_code(const shake *s, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i + 1 < end; i++)
        if (s->tokens[i + 1].atom == EFC_ATOM_LPAREN &&
            (s->atoms[s->tokens[i].atom].declarations || s->tokens[i - 1].atom == EFC_ATOM_DOT))
            return true;
    return false;
}

/* Errs towards yes: the initialiser calls or assigns, and comes near something that can change. */
static bool has_side_effects(shake *s, const efc_declaration *variable)
{
    uint32_t first = variable->initialiser;
    bool found = has_word(s, first, variable->end, EFC_WORD_DISCARDS);
    if (!has_word(s, first, variable->end, EFC_WORD_WRITES) && !calls_user_code(s, first, variable->end))
        return found;
    efc_words *seen = &s->shaker->pending;
    size_t start = seen->count;
    reach_named(s, first, variable->end, IN_SEARCH);
    for (size_t i = start; i < seen->count && !found; i++) {
        const efc_declaration *other = &s->list[seen->items[i]];
        found = other->is_mutable || has_word(s, other->first, other->end, EFC_WORD_DISCARDS);
        reach_named(s, other->first, other->end, IN_SEARCH);
    }
    while (seen->count > start) {
        uint8_t *mark = &s->shaker->marks[seen->items[--seen->count]];
        /* What is known to be harmless stays marked, and is not searched again. */
        *mark = (uint8_t)((found ? *mark & ~IN_SEARCH : *mark) | EXAMINED);
    }
    return found;
}

/* ---- Reaching ---- */

static void report_missing_entry(shake *s, const char *entry)
{
    efc_arena *arena = &s->shaker->arena;
    efc_strings functions = {0};
    for (size_t i = 0; i < s->shaker->declarations.names.count; i++)
        if (s->names[i].is_function)
            EFC_ARENA_PUSH(arena, functions, s->atoms[s->names[i].atom].text.data);
    const char *nearest = efc_text_nearest(entry, functions.items, functions.count);
    s->shaker->fault =
        nearest ? efc_arena_printf(arena, "there is no entry point '%s'; did you mean '%s'?", entry, nearest)
                : efc_arena_printf(arena,
                                   "there is no entry point '%s'; define it, or name another with the pass's "
                                   "vsEntry, psEntry or csEntry",
                                   entry);
}

static void reach_roots(shake *s, uint32_t entry)
{
    for (uint32_t link = s->atoms[entry].declarations; link; link = s->names[link - 1].next)
        if (s->names[link - 1].is_function)
            reach(s, s->names[link - 1].declaration, KEPT);
    if (!s->shaker->pending.count)
        report_missing_entry(s, s->atoms[entry].text.data);
    for (uint32_t d = 0; d < s->count; d++)
        if (s->list[d].is_needed || (s->shaker->keeps_all && !s->list[d].is_technique) ||
            (s->list[d].initialiser && has_side_effects(s, &s->list[d])))
            reach(s, d, KEPT);
}

static void reach_all(shake *s)
{
    bool has_loose = false;
    for (efc_words *pending = &s->shaker->pending; pending->count;) {
        const efc_declaration *declaration = &s->list[pending->items[--pending->count]];
        reach_named(s, declaration->first, declaration->end, KEPT);
        if (declaration->scope != EFC_ABSENT)
            reach(s, declaration->scope, KEPT);
        for (uint32_t d = 0; declaration->is_loose && !has_loose && d < s->count; d++)
            if (s->list[d].is_loose)
                reach(s, d, KEPT);
        has_loose |= declaration->is_loose;
    }
}

/* A pragma holds from where it stands, so it stays even if the code around it goes. */
static void list_kept(shake *s, bool has_pragmas)
{
    efc_words kept = s->shaker->kept;
    for (uint32_t d = 0; d < s->count; d++) {
        const efc_declaration *declaration = &s->list[d];
        bool is_kept = s->shaker->marks[declaration->ends_scope ? declaration->scope : d] & KEPT;
        for (uint32_t i = declaration->first; (is_kept || has_pragmas) && i < declaration->end; i++)
            if (is_kept || s->tokens[i].kind == EFC_TOKEN_PRAGMA)
                EFC_PUSH(kept, i);
    }
    s->shaker->kept = kept;
}

/* ---- What mattered ---- */

static bool is_in_unread_body(const shake *s, uint32_t position)
{
    uint32_t low = 0, high = s->count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(s->list[middle].first < position ? &low : &high) = middle;
    }
    return s->count && !s->shaker->marks[low] && s->list[low].body_open < position &&
           position <= s->list[low].body_close;
}

static void narrow(const shake *s, const efc_preprocessed *source, efc_box *box)
{
    bool all_matter = source->failed || source->leaky || s->shaker->declarations.unclosed != EFC_ABSENT;
    for (size_t i = 0; i < source->consultations.count; i++) {
        const efc_consultation *look = &source->consultations.items[i];
        if (all_matter || !is_in_unread_body(s, look->position))
            box->members[look->axis] &= look->members;
    }
}

void efc_shake(efc_shaker *shaker, efc_atoms *atoms, const efc_preprocessed *source, const char *entry,
               efc_box *box)
{
    if (shaker->registered != atoms)
        efc_words_register(atoms);
    shaker->registered = atoms;
    efc_arena_free(&shaker->arena);
    shaker->kept.count = shaker->pending.count = 0;
    shaker->fault = NULL;

    uint32_t entry_atom = efc_atoms_intern(atoms, efc_str_of(entry));
    efc_declarations *found = &shaker->declarations;
    efc_declarations_find(found, atoms, &source->tokens);
    shake s = {shaker,
               atoms->list.items,
               source->tokens.items,
               found->list.items,
               found->names.items,
               (uint32_t)found->list.count};
    shaker->marks = EFC_NEW(&shaker->arena, uint8_t, s.count);
    shaker->fault_at = found->unclosed;
    if (!source->failed && found->unclosed != EFC_ABSENT) {
        shaker->fault = efc_arena_printf(&shaker->arena, "this '%s' is never closed",
                                         efc_atom_text(atoms, s.tokens[found->unclosed].atom));
    } else if (!source->failed) {
        reach_roots(&s, entry_atom);
        reach_all(&s);
        list_kept(&s, source->has_pragmas);
    }
    narrow(&s, source, box);
    efc_declarations_unlink(found, atoms);
}

void efc_shaker_free(efc_shaker *shaker)
{
    efc_arena_free(&shaker->arena);
    free(shaker->kept.items);
    free(shaker->pending.items);
    free(shaker->declarations.list.items);
    free(shaker->declarations.names.items);
    *shaker = (efc_shaker){0};
}
