#include "frontend/unit.h"

#include <strings.h>

enum { MATRIX_NOTE_LIMIT = 16 };

static void add_note(hl_unit *u, efc_severity severity, const char *text)
{
    uint32_t token = u->at ? u->at->at : SMAP_NONE;
    /* A function is checked once for each set of bound objects. */
    for (size_t i = 0; i < u->notes->count; i++)
        if (u->notes->items[i].token == token && strcmp(u->notes->items[i].text, text) == 0)
            return;
    efc_note_add(u->result_arena, u->notes, severity, token, "%s", text);
}

void hl_fail(hl_unit *u, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    add_note(u, EFC_ERROR, efc_arena_vprintf(&u->arena, format, args));
    va_end(args);
    longjmp(*u->escape, 1);
}

void hl_warn(hl_unit *u, const char *format, ...)
{
    enum { WARNING_LIMIT = 200 };
    if (u->context.dead || u->notes->count >= WARNING_LIMIT)
        return;
    va_list args;
    va_start(args, format);
    add_note(u, EFC_WARNING, efc_arena_vprintf(&u->arena, format, args));
    va_end(args);
}

void hl_note_matrix_rules(hl_unit *u)
{
    if (u->context.generated || u->context.dead || u->matrix_notes == MATRIX_NOTE_LIMIT)
        return;
    u->matrix_notes++;
    add_note(u, EFC_NOTE, EFC_NOTE_MATRIX_RULES);
}

void hl_require_stage(hl_unit *u, uint32_t stages, const char *what, const char *advice)
{
    static const char *const names[SMAP_STAGE_COUNT] = {"vertex", "pixel", "compute"};
    if (!(stages & 1U << u->program->stage) && !u->context.dead)
        hl_fail(u, "'%s' cannot be used in a %s shader%s%s", what, names[u->program->stage],
                advice ? "; " : "", advice ? advice : "");
}

void hl_enter(hl_unit *u)
{
    if (++u->context.nesting > HL_NESTING_LIMIT)
        hl_fail(u, "this is nested more than %d deep; split it up", HL_NESTING_LIMIT);
}

void hl_leave(hl_unit *u)
{
    u->context.nesting--;
}

void hl_check_memory(hl_unit *u)
{
    if (u->arena.total > HL_MEMORY_LIMIT)
        hl_fail(u, "the program is too large: checking it takes more than %d MiB", HL_MEMORY_LIMIT >> 20);
}

void *hl_recall(const hl_unit *u, efc_hash key)
{
    uint32_t index = efc_table_get(&u->table, key);
    return index == EFC_ABSENT ? NULL : u->entries.items[index];
}

void hl_remember(hl_unit *u, efc_hash key, void *entry)
{
    efc_table_set(&u->table, key, (uint32_t)u->entries.count);
    HL_PUSH(u, u->entries, entry);
}

const char *hl_string(hl_unit *u, efc_str text)
{
    return efc_arena_copy(&u->arena, text.data, text.size);
}

const hl_token *hl_next(hl_unit *u)
{
    if (u->token->kind == HL_END)
        hl_fail(u, "the source ends in the middle of a declaration");
    u->at = u->token++;
    return u->at;
}

void hl_fail_expected(hl_unit *u, const char *what)
{
    if (u->token->kind == HL_END)
        hl_fail(u, "expected %s, but the source ends here", what);
    u->at = u->token;
    hl_fail(u, "expected %s, found '%.*s'", what, EFC_FMT(u->token->text));
}

void hl_expect(hl_unit *u, const char *text)
{
    if (hl_accept(u, text))
        return;
    /* A missing semicolon belongs to the line before the token that shows it. */
    if (strcmp(text, ";") == 0 && u->token->kind != HL_END) {
        u->at = u->token - 1;
        hl_fail(u, "expected ';' after '%.*s', found '%.*s'", EFC_FMT(u->at->text), EFC_FMT(u->token->text));
    }
    hl_fail_expected(u, efc_arena_printf(&u->arena, "'%s'", text));
}

const hl_token *hl_expect_name(hl_unit *u, const char *what)
{
    static const char reserved[] = "if else for while do switch case default break continue return discard "
                                   "struct typedef true false static const void cbuffer namespace ";
    if (u->token->kind != HL_WORD || hl_is_listed(u->token->text, reserved))
        hl_fail_expected(u, what);
    return hl_next(u);
}

void hl_skip_brackets(hl_unit *u, const char *open, const char *close)
{
    hl_expect(u, open);
    const hl_token *token = u->token;
    for (size_t depth = 1; depth; token++) {
        if (token->kind == HL_END)
            hl_fail(u, "this '%s' has no matching '%s'", open, close);
        if (token->text.size == 1)
            depth += (size_t)(*token->text.data == *open) - (size_t)(*token->text.data == *close);
    }
    u->token = token;
    u->at = token - 1;
}

bool hl_is_listed(efc_str word, const char *list)
{
    if (!word.size)
        return false;
    for (const char *at = strchr(list, *word.data); at && *at; at = strchr(at + 1, *word.data))
        if ((at == list || at[-1] == ' ') && strncmp(at, word.data, word.size) == 0 && at[word.size] == ' ')
            return true;
    return false;
}

bool hl_equal_any_case(efc_str a, const char *b)
{
    return a.size == strlen(b) && (!a.size || strncasecmp(a.data, b, a.size) == 0);
}
