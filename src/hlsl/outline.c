#include "hlsl/outline.h"

#include <stdlib.h>

typedef struct open_conditional {
    uint32_t head, branch;
    efc_balance balance; /* of the current branch */
    bool contained;
} open_conditional;

typedef EFC_VEC(open_conditional) conditional_stack;

void efc_balance_follow(efc_balance *balance, efc_token_span tokens)
{
    for (const efc_token *token = tokens.at; token < tokens.end; token++) {
        if (token->kind != EFC_TOKEN_PUNCTUATOR)
            continue;
        int brace = (token->atom == EFC_ATOM_LBRACE) - (token->atom == EFC_ATOM_RBRACE);
        balance->braces += brace;
        balance->parentheses += (token->atom == EFC_ATOM_LPAREN) - (token->atom == EFC_ATOM_RPAREN);
        balance->broken |= balance->braces < 0 || balance->parentheses < 0 || (brace && balance->parentheses);
    }
}

static efc_piece_kind directive_kind(const char *name)
{
    static const char *const names[EFC_PIECE_UNKNOWN] = {
        [EFC_PIECE_IF] = "if",         [EFC_PIECE_IFDEF] = "ifdef",     [EFC_PIECE_IFNDEF] = "ifndef",
        [EFC_PIECE_ELIF] = "elif",     [EFC_PIECE_ELIFDEF] = "elifdef", [EFC_PIECE_ELIFNDEF] = "elifndef",
        [EFC_PIECE_ELSE] = "else",     [EFC_PIECE_ENDIF] = "endif",     [EFC_PIECE_DEFINE] = "define",
        [EFC_PIECE_UNDEF] = "undef",   [EFC_PIECE_INCLUDE] = "include", [EFC_PIECE_LINE] = "line",
        [EFC_PIECE_PRAGMA] = "pragma", [EFC_PIECE_ERROR] = "error",     [EFC_PIECE_WARNING] = "warning",
    };
    efc_piece_kind kind = EFC_PIECE_IF;
    while (kind < EFC_PIECE_UNKNOWN && strcmp(names[kind], name) != 0)
        kind++;
    return kind;
}

static bool starts_directive(const efc_token *token)
{
    return token->starts_line && token->atom == EFC_ATOM_HASH;
}

static efc_piece cut_piece(const efc_atoms *atoms, const efc_token *at, const efc_token *end)
{
    efc_piece piece = {.offset = at->offset, .tokens = {at, at + 1}};
    bool directive = starts_directive(at);
    while (piece.tokens.end < end &&
           !(directive ? piece.tokens.end->starts_line : starts_directive(piece.tokens.end)))
        piece.tokens.end++;
    /* A lone '#' is left as empty text. */
    if (!directive || ++piece.tokens.at == piece.tokens.end)
        return piece;
    if (piece.tokens.at->kind == EFC_TOKEN_NUMBER) {
        piece.kind = EFC_PIECE_LINE;
        return piece;
    }
    piece.kind = directive_kind(efc_atom_text(atoms, piece.tokens.at->atom));
    piece.tokens.at += piece.kind != EFC_PIECE_UNKNOWN;
    return piece;
}

static const char *end_branch(efc_outline *outline, conditional_stack *open, uint32_t index)
{
    efc_piece *pieces = outline->pieces.items;
    if (!open->count)
        return "this directive has no #if before it";
    open_conditional *top = &open->items[open->count - 1];
    if (pieces[top->branch].kind == EFC_PIECE_ELSE && pieces[index].kind != EFC_PIECE_ENDIF)
        return "only #endif may follow #else";
    pieces[top->branch].next_branch = index;
    top->branch = index;
    top->contained &= efc_is_balanced(top->balance);
    if (pieces[index].kind == EFC_PIECE_ENDIF) {
        pieces[top->head].contained = top->contained;
        if (--open->count)
            top[-1].contained &= top->contained;
    }
    return NULL;
}

/* Fits the newest piece into the conditionals around it. Returns a fault, or NULL. */
static const char *nest(efc_outline *outline, conditional_stack *open)
{
    uint32_t index = (uint32_t)outline->pieces.count - 1;
    const efc_piece *piece = &outline->pieces.items[index];
    if (piece->kind >= EFC_PIECE_ELIF && piece->kind <= EFC_PIECE_ENDIF)
        return end_branch(outline, open, index);
    if (piece->kind >= EFC_PIECE_IF && piece->kind <= EFC_PIECE_IFNDEF)
        EFC_PUSH(*open, (open_conditional){.head = index, .branch = index, .contained = true});
    else if (open->count && piece->kind == EFC_PIECE_TEXT)
        efc_balance_follow(&open->items[open->count - 1].balance, piece->tokens);
    else if (open->count)
        open->items[open->count - 1].contained = false;
    return NULL;
}

efc_outline efc_outline_make(efc_atoms *atoms, efc_str text)
{
    efc_outline outline = {0};
    outline.fault_offset = efc_tokenise(atoms, text, &outline.tokens);
    if (outline.fault_offset != EFC_ABSENT)
        outline.fault = "this comment is never closed";

    conditional_stack open = {0};
    const efc_token *tokens = outline.tokens.items;
    for (size_t at = 0; at < outline.tokens.count && !outline.fault;) {
        efc_piece piece = cut_piece(atoms, tokens + at, tokens + outline.tokens.count);
        at = (size_t)(piece.tokens.end - tokens);
        EFC_PUSH(outline.pieces, piece);
        outline.fault = nest(&outline, &open);
        outline.fault_offset = piece.offset;
    }
    if (open.count && !outline.fault) {
        outline.fault = "this conditional has no #endif";
        outline.fault_offset = outline.pieces.items[open.items[open.count - 1].head].offset;
    }
    free(open.items);
    if (!outline.fault)
        efc_outline_find_functions(&outline);
    return outline;
}

void efc_outline_free(efc_outline *outline)
{
    free(outline->tokens.items);
    free(outline->pieces.items);
    free(outline->functions.items);
}
