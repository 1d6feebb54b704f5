/* Whether a function's definition can be left out without being preprocessed. It can if, whatever its
 * macros expand to, it is still one function of that name. */
#include "hlsl/state.h"

enum { DEEPEST_MACRO = 32 };

typedef enum demand { ONLY_WORDS, BALANCE } demand;

static bool macros_meet(efc_preprocessor *pp, efc_token_span tokens, demand wanted, uint32_t depth);

static bool macro_meets(efc_preprocessor *pp, efc_binding binding, demand wanted, uint32_t depth)
{
    if (binding.keyword)
        return wanted == BALANCE && binding.keyword->is_plain_number;
    const efc_macro *macro = binding.macro;
    if (depth == DEEPEST_MACRO || (!macro->is_balanced && !macro->is_computed))
        return false;
    /* A paste may spell the name of any macro. */
    for (const efc_token *token = macro->body.at; token != macro->body.end; token++)
        if (wanted == ONLY_WORDS ? token->kind != EFC_TOKEN_IDENTIFIER
                                 : token->kind == EFC_TOKEN_PUNCTUATOR && token->atom == EFC_ATOM_PASTE)
            return false;
    return macros_meet(pp, macro->body, wanted, depth + 1);
}

static bool macros_meet(efc_preprocessor *pp, efc_token_span tokens, demand wanted, uint32_t depth)
{
    const efc_atom *atoms = pp->atoms->list.items;
    for (const efc_token *token = tokens.at; token != tokens.end; token++) {
        if (token->kind != EFC_TOKEN_IDENTIFIER || !efc_is_bound(&atoms[token->atom]))
            continue;
        if (!efc_pp_spend(pp, 1, &(efc_token){0}) ||
            !macro_meets(pp, atoms[token->atom].binding, wanted, depth))
            return false;
    }
    return true;
}

bool efc_pp_may_skip(efc_preprocessor *pp, const efc_function *function)
{
    const efc_atom *name = &pp->atoms->list.items[function->name->atom];
    if (name->is_wanted || efc_is_bound(name) ||
        !macros_meet(pp, (efc_token_span){function->tokens.at, function->name}, ONLY_WORDS, 0))
        return false;
    /* Until something is leaky, no macro is unbalanced. */
    efc_token_span rest = {function->name + 1, function->tokens.end};
    return !pp->out.leaky || (efc_pp_spend(pp, (size_t)(rest.end - rest.at), &(efc_token){0}) &&
                              macros_meet(pp, rest, BALANCE, 0));
}
