/* Finds what look like whole function definitions in a file that is not yet preprocessed: some words, a
 * name, parameters and a body. The last two may hold conditionals that only add balanced text. */
#include "hlsl/outline.h"

typedef enum part { NOTHING, WORDS, PARAMETERS, BEFORE_BODY, BODY } part;

typedef struct finder {
    efc_outline *outline;
    part within;
    efc_function function;
    efc_balance balance;
} finder;

static bool separates(const efc_token *token)
{
    return token->atom == EFC_ATOM_SEMICOLON || token->atom == EFC_ATOM_LBRACE ||
           token->atom == EFC_ATOM_RBRACE;
}

/* The part that the token leads to. */
static part advance(finder *f, const efc_token *token, uint32_t piece)
{
    if (f->within == WORDS && token->kind == EFC_TOKEN_IDENTIFIER)
        return WORDS;
    if (f->within == WORDS && token->atom == EFC_ATOM_LPAREN && token - f->function.tokens.at >= 2) {
        f->function.name = token - 1;
        f->balance = (efc_balance){.parentheses = 1};
        return PARAMETERS;
    }
    if (f->within <= WORDS || (f->within == BEFORE_BODY && token->atom != EFC_ATOM_LBRACE))
        return NOTHING;
    efc_balance_follow(&f->balance, (efc_token_span){token, token + 1});
    if (f->balance.broken)
        return NOTHING;
    if (f->within == PARAMETERS)
        return f->balance.parentheses ? PARAMETERS : BEFORE_BODY;
    if (f->balance.braces)
        return BODY;
    f->function.tokens.end = token + 1;
    f->function.last_piece = piece;
    EFC_PUSH(f->outline->functions, f->function);
    return NOTHING;
}

static void read_text(finder *f, efc_token_span text, uint32_t piece)
{
    for (const efc_token *token = text.at; token != text.end; token++) {
        if (f->within == NOTHING && (token == text.at || separates(token - 1))) {
            f->within = WORDS;
            f->function = (efc_function){.tokens.at = token, .first_piece = piece};
        }
        f->within = advance(f, token, piece);
    }
}

void efc_outline_find_functions(efc_outline *outline)
{
    efc_piece *pieces = outline->pieces.items;
    finder f = {.outline = outline};
    for (uint32_t i = 0; i < outline->pieces.count; i++) {
        if (pieces[i].kind == EFC_PIECE_TEXT)
            read_text(&f, pieces[i].tokens, i);
        else if (pieces[i].contained && (f.within == PARAMETERS || f.within == BODY))
            while (pieces[i].kind != EFC_PIECE_ENDIF)
                i = pieces[i].next_branch;
        else
            f.within = NOTHING;
    }
    for (uint32_t i = 0, next = 0; i < outline->pieces.count; i++) {
        while (next < outline->functions.count && outline->functions.items[next].first_piece < i)
            next++;
        pieces[i].next_function = next;
    }
}
