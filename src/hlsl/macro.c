#include "hlsl/macro.h"

#include "hlsl/outline.h"

enum { MOST_PARAMETERS = 256 };

static uint32_t find_parameter(const uint32_t *names, uint32_t count, uint32_t atom)
{
    uint32_t index = 0;
    while (index < count && names[index] != atom)
        index++;
    return index;
}

static bool take(efc_token_span *tokens, uint32_t atom)
{
    bool found = tokens->at < tokens->end && tokens->at->atom == atom;
    tokens->at += found;
    return found;
}

static const char *parse_parameters(efc_macro *macro, efc_token_span *tokens, uint32_t *names)
{
    if (take(tokens, EFC_ATOM_RPAREN))
        return NULL;
    do {
        bool named = tokens->at < tokens->end && tokens->at->kind == EFC_TOKEN_IDENTIFIER;
        uint32_t name = named ? tokens->at++->atom : EFC_ATOM_VA_ARGS;
        macro->is_variadic = take(tokens, EFC_ATOM_ELLIPSIS);
        if (!named && !macro->is_variadic)
            return "expected the name of a macro parameter";
        if (find_parameter(names, macro->parameter_count, name) < macro->parameter_count)
            return "two parameters of this macro have one name";
        if (macro->parameter_count == MOST_PARAMETERS)
            return "this macro is over the limit of 256 parameters";
        names[macro->parameter_count++] = name;
    } while (!macro->is_variadic && take(tokens, EFC_ATOM_COMMA));
    return take(tokens, EFC_ATOM_RPAREN) ? NULL : "expected ')' after the macro's parameters";
}

static const char *parse_body(efc_arena *arena, efc_macro *macro, efc_token_span tokens,
                              const uint32_t *names)
{
    size_t count = (size_t)(tokens.end - tokens.at);
    if (count && (tokens.at->atom == EFC_ATOM_PASTE || tokens.end[-1].atom == EFC_ATOM_PASTE))
        return "'##' cannot stand at either end of a macro";
    efc_token *body = efc_arena_copy(arena, tokens.at, count * sizeof *body);
    for (size_t i = 0; i < count; i++) {
        uint32_t parameter = find_parameter(names, macro->parameter_count, body[i].atom);
        if (parameter < macro->parameter_count) {
            body[i].kind = EFC_TOKEN_PARAMETER;
            body[i].atom = parameter;
        }
    }
    macro->body = (efc_token_span){body, body + count};
    efc_balance balance = {0};
    efc_balance_follow(&balance, tokens);
    macro->is_balanced = efc_is_balanced(balance);
    return NULL;
}

efc_macro *efc_macro_parse(efc_arena *arena, efc_token_span tokens, const char **fault)
{
    if (tokens.at == tokens.end || tokens.at->kind != EFC_TOKEN_IDENTIFIER ||
        tokens.at->atom == EFC_ATOM_DEFINED) {
        *fault = "expected the name of a macro";
        return NULL;
    }
    efc_macro *macro = EFC_NEW(arena, efc_macro, 1);
    uint32_t names[MOST_PARAMETERS] = {0};
    macro->name = tokens.at++->atom;
    macro->is_function = tokens.at < tokens.end && !tokens.at->after_space && take(&tokens, EFC_ATOM_LPAREN);
    *fault = macro->is_function ? parse_parameters(macro, &tokens, names) : NULL;
    if (!*fault)
        *fault = parse_body(arena, macro, tokens, names);
    return *fault ? NULL : macro;
}

bool efc_macro_same(const efc_macro *a, const efc_macro *b)
{
    if (a == b || !a || !b)
        return a == b;
    if (a->is_function != b->is_function || a->is_variadic != b->is_variadic ||
        a->is_computed != b->is_computed || a->parameter_count != b->parameter_count ||
        a->body.end - a->body.at != b->body.end - b->body.at)
        return false;
    for (const efc_token *x = a->body.at, *y = b->body.at; x < a->body.end; x++, y++)
        if (x->atom != y->atom || x->kind != y->kind)
            return false;
    return true;
}
