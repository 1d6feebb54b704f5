#include "frontend/flow.h"
#include "frontend/parse.h"

static void parse_statement(hl_unit *u, hl_stmts *list);

hl_stmt *hl_new_stmt(hl_unit *u, hl_stmt_kind kind, hl_expr *value)
{
    hl_stmt *stmt = HL_NEW(u, hl_stmt);
    *stmt = (hl_stmt){.kind = kind, .token = u->at, .value = value};
    return stmt;
}

void hl_append(hl_stmts *list, hl_stmt *stmt)
{
    *(list->last ? &list->last->next : &list->first) = stmt;
    list->last = stmt;
}

void hl_append_expr(hl_unit *u, hl_stmts *list, hl_expr *e)
{
    hl_append(list, hl_new_stmt(u, HL_EVALUATE, e));
}

/* One statement, or a block, in a scope of its own. */
static hl_stmt *parse_nested(hl_unit *u, bool is_dead)
{
    bool was_dead = u->context.dead;
    u->context.dead = u->context.dropped = was_dead || is_dead;
    u->scope = hl_new_scope(u, u->scope);
    hl_stmts list = {0};
    if (hl_accept(u, "{"))
        while (!hl_accept(u, "}"))
            parse_statement(u, &list);
    else
        parse_statement(u, &list);
    u->scope = u->scope->parent;
    u->context.dead = u->context.dropped = was_dead;
    return list.first;
}

static bool starts_declaration(hl_unit *u)
{
    if (u->token->kind == HL_WORD && u->token[1].kind == HL_WORD)
        return true;
    return !hl_is(hl_path_at(u, u->token).last + 1, "(") && hl_starts_type(u, u->token);
}

/* An expression, or a variable with its value, as in `if (bool b = ...)`. */
static hl_expr *parse_controlling_value(hl_unit *u)
{
    if (!starts_declaration(u))
        return hl_parse_expression(u);
    hl_decl specifiers = hl_new_decl(u);
    hl_parse_specifiers(u, &specifiers);
    hl_decl *decl = hl_parse_declarator(u, &specifiers, true);
    hl_expect(u, "=");
    hl_expr *value = hl_parse_initializer(u, decl);
    hl_expr *place = hl_use(u, hl_new_variable(u, HL_LOCAL, decl->type, hl_string(u, decl->name)));
    hl_declare(u, HL_VALUES, decl->name,
               (hl_symbol){.token = decl->token, .value = place, .is_loop_counter = true});
    return hl_store(u, place, value);
}

static hl_expr *parse_condition(hl_unit *u)
{
    const hl_token *start = u->token;
    hl_expr *e = parse_controlling_value(u);
    u->at = start;
    if (!hl_is_numeric(e->type) || e->type->components != 1)
        hl_fail(u, "a condition must be a scalar, not a '%s'%s", hl_type_name(u, e->type),
                hl_is_numeric(e->type) ? "; use any() or all()" : "");
    return hl_convert(u, e, hl_scalar_type(u, HL_BOOL));
}

static hl_expr *parse_parenthesised_condition(hl_unit *u)
{
    hl_expect(u, "(");
    hl_expr *condition = parse_condition(u);
    hl_expect(u, ")");
    return condition;
}

static void parse_if(hl_unit *u, hl_stmt *stmt)
{
    u->scope = hl_new_scope(u, u->scope);
    hl_expr *condition = stmt->value = parse_parenthesised_condition(u);
    bool is_known = condition->kind == HL_CONSTANT, is_true = is_known && hl_value(condition, 0) != 0;
    stmt->body = parse_nested(u, is_known && !is_true);
    if (hl_accept(u, "else"))
        stmt->otherwise = parse_nested(u, is_true);
    u->scope = u->scope->parent;
    if (is_known)
        *stmt = (hl_stmt){
            .kind = HL_COMPOUND, .token = stmt->token, .body = is_true ? stmt->body : stmt->otherwise};
}

static hl_stmt *parse_loop_body(hl_unit *u)
{
    u->context.loops++;
    hl_stmt *body = parse_nested(u, false);
    u->context.loops--;
    return body;
}

static void parse_simple(hl_unit *u, hl_decl *attributes, hl_stmts *list)
{
    const hl_token *start = u->token;
    if (hl_accept(u, ";"))
        return;
    if (starts_declaration(u)) {
        hl_parse_declaration(u, attributes, list);
        return;
    }
    hl_expr *e = hl_parse_expression(u);
    hl_expect(u, ";");
    u->at = start;
    hl_append_expr(u, list, e);
}

/* Before HLSL 2021, what a for statement declares stays in sight after it. */
static void parse_for_start(hl_unit *u, hl_stmts *list)
{
    const hl_token *token = u->token;
    hl_scope *own = u->scope = hl_new_scope(u, u->scope);
    hl_decl decl = hl_new_decl(u);
    parse_simple(u, &decl, list);
    u->scope = own->parent;
    for (; token < u->token; token++) {
        const hl_symbol *symbol = hl_find_own(u, own, HL_VALUES, token->text);
        if (symbol && symbol->token == token && symbol->value)
            hl_declare(u, HL_VALUES, token->text,
                       (hl_symbol){.token = token, .value = symbol->value, .is_loop_counter = true});
    }
}

static void parse_for(hl_unit *u, hl_stmt *stmt, hl_stmts *list)
{
    hl_expect(u, "(");
    parse_for_start(u, list);
    stmt->value = hl_is(u->token, ";") ? NULL : parse_condition(u);
    hl_expect(u, ";");
    stmt->step = hl_is(u->token, ")") ? NULL : hl_parse_expression(u);
    hl_expect(u, ")");
    stmt->body = parse_loop_body(u);
}

static void parse_while(hl_unit *u, hl_stmt *stmt)
{
    u->scope = hl_new_scope(u, u->scope);
    stmt->value = parse_parenthesised_condition(u);
    stmt->body = parse_loop_body(u);
    u->scope = u->scope->parent;
}

static void parse_do(hl_unit *u, hl_stmt *stmt)
{
    stmt->body = parse_loop_body(u);
    hl_expect(u, "while");
    stmt->value = parse_parenthesised_condition(u);
    hl_expect(u, ";");
}

static void parse_label(hl_unit *u, hl_stmts *body)
{
    hl_stmt *label = hl_new_stmt(u, HL_CASE, NULL);
    if (hl_is(u->at, "case"))
        label->value =
            hl_number(u, HL_INT, hl_constant_value(u, hl_parse_assignment(u), HL_INT, "a case label"));
    /* No type's key has a bit this high. */
    uint64_t value = label->value ? hl_value_bits(hl_value(label->value, 0), HL_INT) : UINT64_MAX;
    efc_hash key = {u->scope->serial | UINT64_C(1) << 63, value};
    u->at = label->token;
    if (hl_recall(u, key))
        hl_fail(u, "this switch already has this label");
    hl_remember(u, key, label);
    hl_expect(u, ":");
    hl_append(body, label);
}

static void parse_switch(hl_unit *u, hl_stmt *stmt)
{
    u->scope = hl_new_scope(u, u->scope);
    hl_expect(u, "(");
    hl_expr *value = parse_controlling_value(u);
    if (value->type->scalar == HL_UINT64)
        hl_fail(u, "a switch cannot choose by a uint64_t; convert it to uint");
    stmt->value = hl_convert(u, value, hl_scalar_type(u, HL_INT));
    hl_expect(u, ")");
    hl_expect(u, "{");
    u->context.switches++;
    hl_stmts body = {0}, unreachable = {0};
    while (!hl_accept(u, "}")) {
        if (hl_accept(u, "case") || hl_accept(u, "default"))
            parse_label(u, &body);
        else
            parse_statement(u, body.first ? &body : &unreachable);
    }
    u->context.switches--;
    u->scope = u->scope->parent;
    if (body.first && body.last->kind != HL_BREAK && body.last->kind != HL_RETURN)
        hl_append(&body, hl_new_stmt(u, HL_BREAK, NULL));
    stmt->body = body.first;
    stmt->kind = body.first ? HL_SWITCH : HL_EVALUATE;
}

static void parse_return(hl_unit *u, hl_stmt *stmt, hl_stmts *list)
{
    const hl_decl *function = &u->context.instance->function->decl;
    hl_expr *value = hl_is(u->token, ";") ? NULL : hl_parse_expression(u);
    hl_expect(u, ";");
    u->at = stmt->token;
    u->context.has_returned |= !u->context.dropped;
    bool has_value = value && value->type->kind != HL_VOID;
    if (has_value != (function->type->kind != HL_VOID))
        hl_fail(u, "'%.*s' must return %s", EFC_FMT(function->name), has_value ? "no value" : "a value");
    if (has_value)
        stmt->value = hl_convert(u, value, function->type);
    else if (value)
        hl_append_expr(u, list, value);
}

static void parse_jump(hl_unit *u, hl_stmt_kind kind)
{
    if (kind == HL_DISCARD)
        hl_require_stage(u, HL_PS, "discard", NULL);
    else if (!u->context.loops && (kind == HL_CONTINUE || !u->context.switches))
        hl_fail(u, "'%.*s' is not inside a loop%s", EFC_FMT(u->at->text),
                kind == HL_BREAK ? " or a switch" : "");
    hl_expect(u, ";");
}

static void parse_keyword_statement(hl_unit *u, hl_stmt_kind kind, const hl_decl *attributes, hl_stmts *list)
{
    const hl_token *keyword = hl_next(u);
    hl_stmt *stmt = hl_new_stmt(u, kind, NULL);
    const hl_stmt *before = list->last;
    stmt->control = attributes->control;
    if (kind == HL_IF)
        parse_if(u, stmt);
    else if (hl_is(keyword, "for"))
        parse_for(u, stmt, list);
    else if (kind == HL_LOOP)
        parse_while(u, stmt);
    else if (kind == HL_DO)
        parse_do(u, stmt);
    else if (kind == HL_SWITCH)
        parse_switch(u, stmt);
    else if (kind == HL_RETURN)
        parse_return(u, stmt, list);
    else if (kind == HL_CASE)
        hl_fail(u, "'%.*s' must be directly inside a switch", EFC_FMT(keyword->text));
    else
        parse_jump(u, kind);
    uint32_t limit = attributes->settings[HL_UNROLL_LIMIT];
    if ((kind == HL_LOOP || kind == HL_DO) && limit && limit != SMAP_NONE)
        stmt = hl_limit_loop(u, stmt, list->last == before ? NULL : list->last, limit);
    hl_append(list, stmt);
}

static void parse_statement(hl_unit *u, hl_stmts *list)
{
    static const struct keyword {
        const char *text;
        hl_stmt_kind kind;
    } keywords[] = {
        {"if", HL_IF},         {"for", HL_LOOP},          {"while", HL_LOOP},     {"do", HL_DO},
        {"switch", HL_SWITCH}, {"case", HL_CASE},         {"default", HL_CASE},   {"return", HL_RETURN},
        {"break", HL_BREAK},   {"continue", HL_CONTINUE}, {"discard", HL_DISCARD}};
    hl_enter(u);
    hl_decl attributes = hl_new_decl(u);
    hl_parse_attributes(u, &attributes);
    size_t i = 0;
    while (i < EFC_COUNT(keywords) &&
           (*keywords[i].text != *u->token->text.data || !hl_is(u->token, keywords[i].text)))
        i++;
    if (i < EFC_COUNT(keywords)) {
        parse_keyword_statement(u, keywords[i].kind, &attributes, list);
    } else if (hl_is(u->token, "{")) {
        hl_stmt *block = hl_new_stmt(u, HL_COMPOUND, NULL);
        block->body = parse_nested(u, false);
        hl_append(list, block);
    } else if (hl_accept(u, "else")) {
        hl_fail(u, "this 'else' has no 'if' before it");
    } else {
        parse_simple(u, &attributes, list);
    }
    hl_leave(u);
}

static hl_expr *add_parameter(hl_unit *u, hl_instance *instance, const hl_decl *decl)
{
    hl_variable *variable = hl_new_variable(u, HL_PARAMETER, decl->type, hl_string(u, decl->name));
    variable->decl = decl;
    variable->read_only = decl->modifiers & HL_CONST;
    HL_PUSH(u, instance->parameters, variable);
    hl_expr *place = hl_use(u, variable);
    if ((decl->modifiers & (HL_IN | HL_OUT)) == HL_OUT)
        hl_append_expr(u, &instance->body, hl_store(u, place, hl_zero(u, decl->type)));
    return place;
}

static void declare_parameters(hl_unit *u, hl_instance *instance)
{
    const hl_function *function = instance->function;
    if (function->owner) {
        hl_decl *self = HL_NEW(u, hl_decl);
        *self = (hl_decl){.name = efc_str_of("self"), .type = function->owner, .modifiers = HL_IN | HL_OUT};
        u->context.self = add_parameter(u, instance, self);
    }
    for (size_t i = 0; i < function->parameters.count; i++) {
        const hl_decl *decl = &function->parameters.items[i];
        u->at = decl->token;
        hl_expr *value = instance->bound[i] ? instance->bound[i] : add_parameter(u, instance, decl);
        if (decl->name.size)
            hl_declare(u, HL_VALUES, decl->name, (hl_symbol){.token = decl->token, .value = value});
    }
}

void hl_parse_body(hl_unit *u, hl_instance *instance)
{
    const hl_function *function = instance->function;
    const hl_decl *decl = &function->decl;
    u->at = instance->first_call;
    if (!function->body)
        hl_fail(u, "'%.*s' is declared but never defined", EFC_FMT(decl->name));
    u->at = decl->token;
    u->context = (hl_context){.instance = instance, .generated = hl_is_built_in_name(decl->name)};
    u->scope = hl_new_scope(u, function->scope);
    u->half_of_shift = false;
    if (decl->type->kind != HL_VOID)
        hl_new_variable(u, HL_TEMPORARY, decl->type, hl_string(u, decl->name));
    declare_parameters(u, instance);
    u->token = function->body;
    parse_statement(u, &instance->body);
    if (decl->type->kind == HL_VOID)
        return;
    if (hl_falls_through(instance->body.first))
        hl_fail(u, "'%.*s' can reach its end without a return", EFC_FMT(decl->name));
    /* glslang wants one even in a function that can only discard. */
    if (!u->context.has_returned)
        hl_append(&instance->body, hl_new_stmt(u, HL_RETURN, hl_zero(u, decl->type)));
}
