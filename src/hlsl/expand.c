/* Macro expansion, by the rules of C11 6.10.3. Two habits of Microsoft's preprocessor are allowed
 * too: a paste that forms no token leaves both, and a '#' before no parameter stays. */
#include "hlsl/state.h"

#include <stdlib.h>

enum { DEEPEST_ARGUMENT = 256, BYTES_PER_TOKEN = 8 };

static const efc_token end_token = {.kind = EFC_TOKEN_END};

static size_t length_of(efc_token_span tokens)
{
    return (size_t)(tokens.end - tokens.at);
}

static efc_token_span span_of(efc_tokens tokens)
{
    return tokens.count ? (efc_token_span){tokens.items, tokens.items + tokens.count}
                        : (efc_token_span){&end_token, &end_token};
}

/* ---- Reading ---- */

static void pop_context(efc_preprocessor *pp)
{
    efc_macro *macro = pp->contexts.items[--pp->contexts.count].macro;
    if (macro)
        macro->is_expanding = false;
}

/* The innermost context that has tokens left or that ends the input; NULL if the file is next. */
static efc_context *current_context(efc_preprocessor *pp)
{
    while (pp->contexts.count) {
        efc_context *context = &pp->contexts.items[pp->contexts.count - 1];
        if (context->tokens.at < context->tokens.end || !context->macro)
            return context;
        pop_context(pp);
    }
    return NULL;
}

static efc_token read_token(efc_preprocessor *pp, bool leave_file)
{
    if (pp->out.failed)
        return end_token;
    efc_context *context = current_context(pp);
    if (context)
        return context->tokens.at < context->tokens.end ? *context->tokens.at++ : end_token;
    if (!efc_pp_seek_text(pp, leave_file))
        return end_token;
    efc_frame *frame = &pp->frames.items[pp->frames.count - 1];
    efc_token token = *frame->text.at++;
    token.inclusion = frame->inclusion;
    return token;
}

efc_token efc_pp_next_raw(efc_preprocessor *pp)
{
    return read_token(pp, false);
}

/* A directive or the end of a file ends the search, as in GCC. */
static bool parenthesis_follows(efc_preprocessor *pp)
{
    const efc_context *context = current_context(pp);
    efc_token_span next = context ? context->tokens : pp->frames.items[pp->frames.count - 1].text;
    return next.at < next.end && next.at->atom == EFC_ATOM_LPAREN;
}

void efc_pp_open_list(efc_preprocessor *pp, efc_token_span tokens)
{
    EFC_PUSH(pp->contexts, (efc_context){.tokens = tokens});
}

void efc_pp_close_list(efc_preprocessor *pp)
{
    for (bool closed = false; !closed && pp->contexts.count; pop_context(pp))
        closed = !pp->contexts.items[pp->contexts.count - 1].macro;
}

efc_token_span efc_pp_expand_list(efc_preprocessor *pp, efc_token_span tokens)
{
    if (tokens.at == tokens.end)
        return tokens;
    if (pp->argument_depth >= DEEPEST_ARGUMENT)
        efc_pp_report(pp, EFC_ERROR, tokens.at, "macro calls are nested deeper than the limit of %d",
                      DEEPEST_ARGUMENT);
    efc_tokens expanded = {0};
    pp->argument_depth++;
    efc_pp_open_list(pp, tokens);
    for (efc_token token; (token = efc_pp_next(pp)).kind != EFC_TOKEN_END;)
        EFC_ARENA_PUSH(&pp->run_arena, expanded, token);
    efc_pp_close_list(pp);
    pp->argument_depth--;
    return span_of(expanded);
}

/* ---- Calls ---- */

typedef struct argument {
    efc_tokens written;
    efc_token_span expanded; /* NULL until it is needed */
} argument;

typedef struct call {
    efc_macro *macro;
    efc_token name;
    argument *arguments;
    efc_tokens result;
} call;

static bool check_argument_count(efc_preprocessor *pp, const call *c, uint32_t given)
{
    const efc_macro *macro = c->macro;
    uint32_t least = macro->parameter_count - macro->is_variadic;
    if (given == 1 && !macro->parameter_count && !c->arguments[0].written.count)
        given = 0;
    if (given < least || given > macro->parameter_count)
        efc_pp_report(pp, EFC_ERROR, &c->name, "macro '%s' takes %s%u argument%s, not %u",
                      efc_atom_text(pp->atoms, macro->name), macro->is_variadic ? "at least " : "", least,
                      least == 1 ? "" : "s", given);
    return !pp->out.failed;
}

static bool collect_arguments(efc_preprocessor *pp, call *c)
{
    uint32_t count = c->macro->parameter_count, index = 0;
    c->arguments = EFC_NEW(&pp->run_arena, argument, count + 1);
    efc_pp_next_raw(pp);
    for (size_t depth = 0; efc_pp_spend(pp, 1, &c->name);) {
        efc_token token = efc_pp_next_raw(pp);
        if (token.kind == EFC_TOKEN_END)
            efc_pp_report(pp, EFC_ERROR, &c->name, "the call of macro '%s' has no closing ')'",
                          efc_atom_text(pp->atoms, c->macro->name));
        if (!depth && token.atom == EFC_ATOM_RPAREN)
            break;
        if (!depth && token.atom == EFC_ATOM_COMMA && !(c->macro->is_variadic && index + 1 == count)) {
            index++;
            continue;
        }
        depth += (size_t)((token.atom == EFC_ATOM_LPAREN) - (token.atom == EFC_ATOM_RPAREN));
        pp->out.leaky |= token.atom == EFC_ATOM_LBRACE || token.atom == EFC_ATOM_RBRACE;
        /* The expansion that this token came from may have ended before the token is looked at again. */
        const efc_macro *named = pp->atoms->list.items[token.atom].binding.macro;
        token.painted |= named && named->is_expanding;
        EFC_ARENA_PUSH(&pp->run_arena, c->arguments[index < count ? index : count].written, token);
    }
    return check_argument_count(pp, c, index + 1);
}

/* ---- Replacement ---- */

static efc_token made_token(efc_preprocessor *pp, const call *c, efc_token_kind kind, efc_buf *text)
{
    efc_token token = {.atom = efc_atoms_intern(pp->atoms, efc_buf_str(text)),
                       .offset = c->name.offset,
                       .inclusion = c->name.inclusion,
                       .kind = kind};
    efc_pp_spend(pp, text->size / BYTES_PER_TOKEN, &c->name);
    efc_buf_free(text);
    return token;
}

static efc_token stringify(efc_preprocessor *pp, const call *c, efc_token_span tokens)
{
    efc_buf text = {0};
    efc_buf_putc(&text, '"');
    for (const efc_token *token = tokens.at;
         token < tokens.end && text.size / BYTES_PER_TOKEN < EFC_WORK_LIMIT; token++) {
        bool quoted = token->kind == EFC_TOKEN_STRING || token->kind == EFC_TOKEN_CHARACTER;
        if (token->after_space && token > tokens.at)
            efc_buf_putc(&text, ' ');
        for (const char *at = efc_atom_text(pp->atoms, token->atom); *at; at++) {
            if (*at == '"' || (quoted && *at == '\\'))
                efc_buf_putc(&text, '\\');
            efc_buf_putc(&text, *at);
        }
    }
    efc_buf_putc(&text, '"');
    return made_token(pp, c, EFC_TOKEN_STRING, &text);
}

/* Joins `right` to `left` if together they spell one token. */
static bool paste(efc_preprocessor *pp, efc_token *left, const efc_token *right)
{
    efc_buf text = {0};
    efc_tokens tokens = {0};
    efc_buf_puts(&text, efc_atom_text(pp->atoms, left->atom));
    efc_buf_puts(&text, efc_atom_text(pp->atoms, right->atom));
    efc_pp_spend(pp, text.size / BYTES_PER_TOKEN, left);
    efc_tokenise(pp->atoms, efc_buf_str(&text), &tokens);
    bool joined = tokens.count == 1 && pp->atoms->list.items[tokens.items->atom].text.size == text.size;
    if (joined) {
        left->atom = tokens.items->atom;
        left->kind = tokens.items->kind;
        left->painted = false;
    }
    free(tokens.items);
    efc_buf_free(&text);
    return joined;
}

static bool is_operator(const efc_token *token, const efc_macro *macro, uint32_t atom)
{
    return token < macro->body.end && token->kind == EFC_TOKEN_PUNCTUATOR && token->atom == atom;
}

/* What the body's next operand stands for. `single` is room for one token. */
static efc_token_span take_operand(efc_preprocessor *pp, call *c, const efc_token **body, bool pasted,
                                   efc_token *single)
{
    const efc_token *token = (*body)++;
    if (token->kind == EFC_TOKEN_PARAMETER && c->arguments) {
        argument *given = &c->arguments[token->atom];
        if (pasted || is_operator(*body, c->macro, EFC_ATOM_PASTE))
            return span_of(given->written);
        if (!given->expanded.at)
            given->expanded = efc_pp_expand_list(pp, span_of(given->written));
        return given->expanded;
    }
    if (token->atom == EFC_ATOM_HASH && c->arguments && *body < c->macro->body.end &&
        (*body)->kind == EFC_TOKEN_PARAMETER)
        *single = stringify(pp, c, span_of(c->arguments[(*body)++->atom].written));
    else
        *single = (efc_token){.atom = token->atom,
                              .offset = c->name.offset,
                              .inclusion = c->name.inclusion,
                              .kind = token->kind};
    return (efc_token_span){single, single + 1};
}

static void substitute(efc_preprocessor *pp, call *c)
{
    const efc_macro *macro = c->macro;
    size_t chain_start = 0; /* where the result of the current chain of pastes begins */
    for (const efc_token *body = macro->body.at; body < macro->body.end && !pp->out.failed;) {
        bool pasted = is_operator(body, macro, EFC_ATOM_PASTE) && body + 1 < macro->body.end;
        body += pasted;
        chain_start = pasted ? chain_start : c->result.count;
        bool after_space = body == macro->body.at ? c->name.after_space : body->after_space;
        bool is_rest = macro->is_variadic && body->kind == EFC_TOKEN_PARAMETER &&
                       body->atom + 1 == macro->parameter_count;
        efc_token single;
        efc_token_span operand = take_operand(pp, c, &body, pasted, &single);
        if (!efc_pp_spend(pp, length_of(operand) + 1, &c->name))
            return;

        if (c->result.count > chain_start) {
            efc_token *left = &c->result.items[c->result.count - 1];
            if (operand.at < operand.end)
                operand.at += paste(pp, left, operand.at);
            else if (is_rest && left->atom == EFC_ATOM_COMMA)
                c->result.count--; /* as in ", ## __VA_ARGS__" */
        }
        for (const efc_token *token = operand.at; token < operand.end; token++) {
            EFC_ARENA_PUSH(&pp->run_arena, c->result, *token);
            if (token == operand.at && !pasted)
                c->result.items[c->result.count - 1].after_space = after_space;
        }
    }
}

static efc_token compute(efc_preprocessor *pp, const call *c)
{
    efc_buf text = {0};
    efc_location at = efc_preprocessor_locate(pp, &c->name);
    if (c->macro->name == EFC_ATOM_FILE) {
        /* Without its folder, so that a program is the same wherever it is built. */
        efc_buf_printf(&text, "\"%s\"", at.file ? efc_path_name(at.file) : "");
        return made_token(pp, c, EFC_TOKEN_STRING, &text);
    }
    pp->out.counted |= c->macro->name == EFC_ATOM_COUNTER;
    pp->out.leaky |= pp->out.counted;
    efc_buf_printf(&text, "%u", c->macro->name == EFC_ATOM_LINE ? at.line : pp->counter++);
    return made_token(pp, c, EFC_TOKEN_NUMBER, &text);
}

efc_token efc_pp_next(efc_preprocessor *pp)
{
    for (;;) {
        call c = {.name = read_token(pp, true)};
        if (c.name.kind != EFC_TOKEN_IDENTIFIER || c.name.painted ||
            !(c.macro = efc_pp_macro(pp, c.name.atom)))
            return c.name;
        c.name.painted = c.macro->is_expanding;
        if (c.name.painted || (c.macro->is_function && !parenthesis_follows(pp)))
            return c.name;
        if (c.macro->is_computed)
            return compute(pp, &c);
        if (c.macro->is_function && !collect_arguments(pp, &c))
            return end_token;
        substitute(pp, &c);
        c.macro->is_expanding = true;
        EFC_PUSH(pp->contexts, (efc_context){span_of(c.result), c.macro});
    }
}
