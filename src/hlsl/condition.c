/* The expressions of #if. Tokens are expanded only as they are reached, so a keyword behind a
 * decided && or || is not consulted. */
#include "hlsl/state.h"

#include <errno.h>
#include <stdlib.h>

enum { DEEPEST_NESTING = 256 };

typedef struct value {
    uint64_t bits;
    bool is_unsigned;
} value;

typedef struct parser {
    efc_preprocessor *pp;
    efc_token token;
    const efc_token *directive;
    unsigned depth;
} parser;

static void advance(parser *p)
{
    p->token = efc_pp_next(p->pp);
}

static value fail(parser *p, const char *problem)
{
    if (p->token.kind == EFC_TOKEN_END)
        efc_pp_report(p->pp, EFC_ERROR, p->directive, "%s at the end of the condition", problem);
    else
        efc_pp_report(p->pp, EFC_ERROR, &p->token, "%s at '%s' in the condition", problem,
                      efc_atom_text(p->pp->atoms, p->token.atom));
    p->token = (efc_token){0};
    return (value){0};
}

static value parse_number(parser *p)
{
    const char *text = efc_atom_text(p->pp->atoms, p->token.atom);
    char *suffix;
    errno = 0;
    uint64_t bits = strtoull(text, &suffix, 0);
    if (errno || suffix[strspn(suffix, "uUlL")])
        return fail(p, "expected a whole number of at most 64 bits");
    return (value){bits, strpbrk(suffix, "uU") || bits > INT64_MAX};
}

static value parse_character(parser *p)
{
    static const char escapes[] = "n\nt\tr\r0\0\\\\''\"\"";
    const char *text = efc_atom_text(p->pp->atoms, p->token.atom);
    if (strlen(text) == 3)
        return (value){.bits = (uint8_t)text[1]};
    for (size_t i = 0; strlen(text) == 4 && text[1] == '\\' && i + 1 < sizeof escapes; i += 2)
        if (text[2] == escapes[i])
            return (value){.bits = (uint8_t)escapes[i + 1]};
    return fail(p, "expected one plain character");
}

static value parse_defined(parser *p)
{
    p->token = efc_pp_next_raw(p->pp);
    bool parenthesised = p->token.atom == EFC_ATOM_LPAREN;
    if (parenthesised)
        p->token = efc_pp_next_raw(p->pp);
    if (p->token.kind != EFC_TOKEN_IDENTIFIER)
        return fail(p, "expected a name after 'defined'");
    value result = {.bits = efc_pp_is_defined(p->pp, p->token.atom)};
    if (parenthesised && (p->token = efc_pp_next_raw(p->pp)).atom != EFC_ATOM_RPAREN)
        return fail(p, "expected ')'");
    return result;
}

static value parse_conditional(parser *p);

/* Leaves the operand's last token as the current one. */
static value parse_primary(parser *p)
{
    switch (p->token.kind) {
    case EFC_TOKEN_NUMBER:
        return parse_number(p);
    case EFC_TOKEN_CHARACTER:
        return parse_character(p);
    case EFC_TOKEN_IDENTIFIER:
        if (!p->pp->skipping && strcmp(efc_atom_text(p->pp->atoms, p->token.atom), "true") == 0)
            efc_pp_report(p->pp, EFC_WARNING, &p->token, "'true' is 0 in a condition, as in C; write 1");
        return p->token.atom == EFC_ATOM_DEFINED ? parse_defined(p) : (value){0};
    default:
        break;
    }
    if (p->token.atom != EFC_ATOM_LPAREN)
        return fail(p, "expected a value");
    advance(p);
    value inner = parse_conditional(p);
    return p->token.atom == EFC_ATOM_RPAREN ? inner : fail(p, "expected ')'");
}

static value parse_unary(parser *p)
{
    uint32_t op = p->token.atom;
    bool is_prefix =
        op == EFC_ATOM_NOT || op == EFC_ATOM_TILDE || op == EFC_ATOM_PLUS || op == EFC_ATOM_MINUS;
    if (p->depth >= DEEPEST_NESTING)
        return fail(p, "nesting passes the limit of 256");
    p->depth++;
    if (is_prefix)
        advance(p);
    value operand = is_prefix ? parse_unary(p) : parse_primary(p);
    if (!is_prefix)
        advance(p);
    p->depth--;
    if (op == EFC_ATOM_NOT)
        return (value){.bits = !operand.bits};
    if (op == EFC_ATOM_TILDE || op == EFC_ATOM_MINUS)
        operand.bits = ~operand.bits + (op == EFC_ATOM_MINUS);
    return operand;
}

/* 0 for what is no binary operator. */
static int precedence(uint32_t atom)
{
    static const uint8_t levels[EFC_KNOWN_ATOM_COUNT] = {
        [EFC_ATOM_OR] = 1,      [EFC_ATOM_AND] = 2,      [EFC_ATOM_BIT_OR] = 3,  [EFC_ATOM_BIT_XOR] = 4,
        [EFC_ATOM_BIT_AND] = 5, [EFC_ATOM_EQUAL] = 6,    [EFC_ATOM_UNEQUAL] = 6, [EFC_ATOM_LESS] = 7,
        [EFC_ATOM_GREATER] = 7, [EFC_ATOM_LEQUAL] = 7,   [EFC_ATOM_GEQUAL] = 7,  [EFC_ATOM_SHL] = 8,
        [EFC_ATOM_SHR] = 8,     [EFC_ATOM_PLUS] = 9,     [EFC_ATOM_MINUS] = 9,   [EFC_ATOM_STAR] = 10,
        [EFC_ATOM_SLASH] = 10,  [EFC_ATOM_PERCENT] = 10,
    };
    return atom < EFC_KNOWN_ATOM_COUNT ? levels[atom] : 0;
}

static bool is_negative(value v)
{
    return !v.is_unsigned && v.bits > INT64_MAX;
}

static value shift(value a, value b, bool left)
{
    uint64_t count = is_negative(b) ? -b.bits : b.bits, fill = is_negative(a) ? UINT64_MAX : 0;
    if (left != is_negative(b))
        a.bits = count < 64 ? a.bits << count : 0;
    else
        a.bits = count < 64 ? ((a.bits ^ fill) >> count) ^ fill : fill;
    return a;
}

/* Both are of one signedness, and `b` is not 0. */
static uint64_t quotient(value a, value b)
{
    uint64_t magnitude = (is_negative(a) ? -a.bits : a.bits) / (is_negative(b) ? -b.bits : b.bits);
    return is_negative(a) != is_negative(b) ? -magnitude : magnitude;
}

static value apply(parser *p, const efc_token *op, value a, value b)
{
    if (op->atom == EFC_ATOM_SHL || op->atom == EFC_ATOM_SHR)
        return shift(a, b, op->atom == EFC_ATOM_SHL);
    bool is_unsigned = a.is_unsigned = b.is_unsigned = a.is_unsigned || b.is_unsigned;
    bool less = is_negative(a) != is_negative(b) ? is_negative(a) : a.bits < b.bits, equal = a.bits == b.bits;
    if (!b.bits && !p->pp->skipping && (op->atom == EFC_ATOM_SLASH || op->atom == EFC_ATOM_PERCENT))
        efc_pp_report(p->pp, EFC_ERROR, op, "division by zero in the condition");
    uint64_t divided = b.bits ? quotient(a, b) : 0;
    const value results[EFC_KNOWN_ATOM_COUNT] = {
        [EFC_ATOM_OR] = {a.bits || b.bits, false},
        [EFC_ATOM_AND] = {a.bits && b.bits, false},
        [EFC_ATOM_EQUAL] = {equal, false},
        [EFC_ATOM_UNEQUAL] = {!equal, false},
        [EFC_ATOM_LESS] = {less, false},
        [EFC_ATOM_GEQUAL] = {!less, false},
        [EFC_ATOM_LEQUAL] = {less || equal, false},
        [EFC_ATOM_GREATER] = {!less && !equal, false},
        [EFC_ATOM_BIT_OR] = {a.bits | b.bits, is_unsigned},
        [EFC_ATOM_BIT_XOR] = {a.bits ^ b.bits, is_unsigned},
        [EFC_ATOM_BIT_AND] = {a.bits & b.bits, is_unsigned},
        [EFC_ATOM_PLUS] = {a.bits + b.bits, is_unsigned},
        [EFC_ATOM_MINUS] = {a.bits - b.bits, is_unsigned},
        [EFC_ATOM_STAR] = {a.bits * b.bits, is_unsigned},
        [EFC_ATOM_SLASH] = {divided, is_unsigned},
        [EFC_ATOM_PERCENT] = {a.bits - divided * b.bits, is_unsigned},
    };
    return results[op->atom];
}

static value parse_binary(parser *p, int lowest)
{
    value left = parse_unary(p);
    for (int level; (level = precedence(p->token.atom)) >= lowest;) {
        efc_token op = p->token;
        bool was_skipping = p->pp->skipping;
        p->pp->skipping |= op.atom == (left.bits ? EFC_ATOM_OR : EFC_ATOM_AND);
        advance(p);
        value right = parse_binary(p, level + 1);
        p->pp->skipping = was_skipping;
        left = apply(p, &op, left, right);
    }
    return left;
}

/* Parses what follows the current '?' or ':'. */
static value parse_arm(parser *p, bool taken)
{
    bool was_skipping = p->pp->skipping;
    p->pp->skipping |= !taken;
    p->depth++;
    advance(p);
    value arm = parse_conditional(p);
    p->depth--;
    p->pp->skipping = was_skipping;
    return arm;
}

static value parse_conditional(parser *p)
{
    value test = parse_binary(p, 1);
    if (p->token.atom != EFC_ATOM_QUESTION)
        return test;
    value first = parse_arm(p, test.bits != 0);
    if (p->token.atom != EFC_ATOM_COLON)
        return fail(p, "expected ':'");
    value second = parse_arm(p, !test.bits);
    return (value){test.bits ? first.bits : second.bits, first.is_unsigned || second.is_unsigned};
}

bool efc_pp_evaluate(efc_preprocessor *pp, efc_token_span tokens, const efc_token *at)
{
    parser p = {.pp = pp, .directive = at};
    efc_pp_open_list(pp, tokens);
    advance(&p);
    value result = parse_conditional(&p);
    if (p.token.kind != EFC_TOKEN_END)
        fail(&p, "expected an operator");
    efc_pp_close_list(pp);
    return result.bits && !pp->out.failed;
}

const efc_preprocessed *efc_preprocess_condition(efc_preprocessor *pp, efc_token_span tokens,
                                                 const efc_choice *choice, bool *holds)
{
    efc_pp_begin(pp, choice);
    *holds = efc_pp_evaluate(pp, tokens, &(efc_token){0});
    return efc_pp_end(pp);
}
