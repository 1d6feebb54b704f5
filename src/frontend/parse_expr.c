#include "frontend/calls.h"
#include "frontend/parse.h"
#include "frontend/unknown_name.h"

static hl_expr *parse_unary(hl_unit *u);

static hl_call parse_arguments(hl_unit *u, const hl_token *name)
{
    hl_exprs args = {0};
    hl_expect(u, "(");
    while (!hl_accept(u, ")")) {
        if (args.count && !hl_accept(u, ","))
            hl_fail_expected(u, "',' or ')'");
        hl_expr *arg = hl_parse_assignment(u);
        HL_PUSH(u, args, arg);
    }
    u->at = name;
    return (hl_call){.name = hl_string(u, name->text), .args = args.items, .count = args.count};
}

static hl_expr *parse_constructor(hl_unit *u)
{
    const hl_token *start = u->token;
    hl_type *type = hl_parse_type_name(u);
    if (!hl_is(u->token, "("))
        hl_fail(u, "expected a value, found the type '%s'", hl_type_name(u, type));
    hl_call call = parse_arguments(u, start);
    /* With one argument it is a cast. Real shaders write float3(aFloat4). */
    if (call.count == 1 && call.args[0]->type->components != type->components && type->components)
        return hl_cast(u, call.args[0], type);
    return hl_assemble(u, type, call.args, call.count, "constructor");
}

static hl_expr *field_of(hl_unit *u, hl_expr *object, const hl_symbol *symbol)
{
    if (!object || !hl_derives_from(object->type, symbol->owner))
        hl_fail(u, "'%.*s' is a member of '%s', so it needs an object", EFC_FMT(u->at->text),
                symbol->owner->name);
    return hl_part(u, hl_base_of(u, object, symbol->owner), symbol->field);
}

/* Where only a constant will do, a `const` uniform stands for its own default. */
static hl_expr *value_of(const hl_unit *u, hl_expr *e)
{
    if (!u->context.wants_constant || e->kind != HL_MEMBER || !e->in_buffer)
        return e;
    const hl_decl *decl = e->args[0]->type->fields.items[e->field].decl;
    return decl->modifiers & HL_CONST && decl->value ? decl->value : e;
}

static hl_expr *parse_use(hl_unit *u, const hl_symbol *symbol, hl_expr *object, bool may_be_intrinsic)
{
    const hl_token *name = u->at;
    if (symbol && !symbol->functions && !(may_be_intrinsic && hl_is(u->token, "(")))
        return symbol->value ? value_of(u, symbol->value) : field_of(u, object, symbol);
    if (!hl_is(u->token, "("))
        hl_fail(u, "'%.*s' is a function, so it needs arguments in parentheses", EFC_FMT(name->text));
    hl_call call = parse_arguments(u, name);
    call.object = object;
    return hl_call_function(u, symbol ? symbol->functions : NULL, &call, may_be_intrinsic);
}

/* A variable does not hide a function from a call: `float2 uv = uv(1, 0, base)` is in real shaders. */
static const hl_symbol *find_function(hl_unit *u, hl_path path)
{
    for (path.scope = u->scope; path.scope; path.scope = path.scope->parent) {
        const hl_symbol *symbol = hl_find(u, path, HL_VALUES);
        if (symbol && symbol->functions)
            return symbol;
    }
    return NULL;
}

static bool accept_strings(hl_unit *u)
{
    const hl_token *start = u->token;
    while (u->token->kind == HL_QUOTED)
        hl_next(u);
    return u->token != start;
}

/* Of printf, only the effects of its arguments are left. */
static hl_expr *parse_print(hl_unit *u)
{
    if (!u->context.dropped)
        hl_warn(u, "'%.*s' prints nothing; its arguments are still evaluated", EFC_FMT(u->at->text));
    hl_exprs steps = {0};
    HL_PUSH(u, steps, hl_number(u, HL_INT, 0));
    hl_expect(u, "(");
    if (!accept_strings(u))
        hl_expect_name(u, "a format string");
    while (hl_accept(u, ",")) {
        hl_expr *arg = accept_strings(u) ? NULL : hl_parse_assignment(u);
        if (arg)
            HL_PUSH(u, steps, arg);
    }
    hl_expect(u, ")");
    return hl_sequence(u, &steps, NULL);
}

static hl_expr *parse_name(hl_unit *u)
{
    hl_path path = hl_path_at(u, u->token);
    u->token = path.last;
    if (path.last->kind != HL_WORD)
        hl_fail_expected(u, "a value");
    hl_next(u);
    bool is_call = hl_is(u->token, "(");
    const hl_symbol *symbol = is_call && !path.scope ? find_function(u, path) : hl_find(u, path, HL_VALUES);
    if (is_call && !symbol && hl_is_listed(path.last->text, "printf errorf "))
        return parse_print(u);
    bool is_intrinsic = is_call && (!path.scope || path.scope == u->global_scope) &&
                        hl_is_intrinsic(hl_string(u, path.last->text));
    if (!symbol && !is_intrinsic)
        hl_fail_unknown(u, path.last, is_call ? HL_WANTS_FUNCTION : HL_WANTS_VALUE, path.scope);
    return parse_use(u, symbol, u->context.self, is_intrinsic);
}

static hl_expr *parse_sizeof(hl_unit *u)
{
    hl_expect(u, "(");
    hl_type *type = hl_starts_type(u, u->token) ? hl_parse_type_name(u) : hl_parse_expression(u)->type;
    hl_expect(u, ")");
    if (type->kind > HL_STRUCT || type->has_objects)
        hl_fail(u, "a '%s' has no size", hl_type_name(u, type));
    return hl_number(u, HL_UINT, type->components * (hl_is_wide(hl_innermost(type)->scalar) ? 8 : 4));
}

static hl_expr *parse_primary(hl_unit *u)
{
    if (u->token->kind == HL_NUMBER || u->token->kind == HL_QUOTED)
        return hl_literal(u, hl_next(u));
    if (hl_accept(u, "(")) {
        hl_expr *e = hl_parse_expression(u);
        hl_expect(u, ")");
        return e;
    }
    if (hl_accept(u, "true") || hl_accept(u, "false"))
        return hl_number(u, HL_BOOL, hl_is(u->at, "true"));
    if (u->context.self && hl_accept(u, "this"))
        return u->context.self;
    if (hl_accept(u, "sizeof"))
        return parse_sizeof(u);
    return hl_starts_type(u, u->token) ? parse_constructor(u) : parse_name(u);
}

static hl_expr *parse_subscript(hl_unit *u)
{
    hl_expect(u, "[");
    const hl_token *open = u->at;
    hl_expr *index = hl_parse_expression(u);
    hl_expect(u, "]");
    u->at = open;
    return index;
}

static hl_expr *parse_object_member(hl_unit *u, hl_expr *object, const hl_token *name)
{
    bool is_texture = object->type->kind == HL_TEXTURE;
    if (is_texture && hl_is(name, hl_has_flag(object->type, HL_MULTISAMPLED) ? "sample" : "mips")) {
        hl_expr *level = parse_subscript(u);
        return hl_texel(u, object, parse_subscript(u), level);
    }
    hl_type *type_argument = !is_texture && hl_is(u->token, "<") ? hl_parse_type_argument(u).type : NULL;
    if (object->type->kind == HL_SAMPLER || !hl_is(u->token, "("))
        hl_fail(u, "a '%s' has no member '%.*s'", hl_type_name(u, object->type), EFC_FMT(name->text));
    hl_call call = parse_arguments(u, name);
    call.object = object;
    call.type_argument = type_argument;
    return is_texture ? hl_call_texture_method(u, &call) : hl_call_buffer_method(u, &call);
}

static hl_expr *parse_member(hl_unit *u, hl_expr *e)
{
    const hl_type *type = e->type;
    hl_path path = hl_path_at(u, u->token);
    u->token = path.last;
    if (u->token->kind != HL_WORD)
        hl_fail_expected(u, "a member's name");
    const hl_token *name = hl_next(u);
    if (type->kind == HL_MATRIX)
        hl_note_matrix_rules(u);
    if (hl_is_numeric(type))
        return hl_swizzle(u, e, name->text);
    if (hl_is_object(type))
        return parse_object_member(u, e, name);
    if (type->kind == HL_ARRAY && hl_is(name, "Length"))
        return hl_number(u, HL_UINT, type->count);
    if (type->kind != HL_STRUCT)
        hl_fail(u, "a '%s' has no member '%.*s'", hl_type_name(u, type), EFC_FMT(name->text));
    const hl_symbol *symbol = hl_find_member(u, path.scope ? path.scope : type->scope, HL_VALUES, name->text);
    if (!symbol)
        hl_fail_unknown(u, name, HL_WANTS_MEMBER, type->scope);
    return parse_use(u, symbol, e, false);
}

static hl_expr *parse_index(hl_unit *u, hl_expr *e)
{
    hl_expr *index = parse_subscript(u);
    if (e->type->kind == HL_TEXTURE)
        return hl_texel(u, e, index, NULL);
    if (hl_has_flag(e->type, HL_RAW | HL_QUEUE))
        hl_fail(u, "a '%s' cannot be indexed; use its methods", hl_type_name(u, e->type));
    if (e->type->kind == HL_MATRIX)
        hl_note_matrix_rules(u);
    return hl_index(u, e, index);
}

static hl_expr *step_by_one(hl_unit *u, const hl_token *op, hl_expr *place, bool postfix)
{
    hl_expr *one = hl_number(u, HL_INT, 1);
    one->literal = true;
    u->at = op;
    return hl_assign_with(u, hl_is(op, "++") ? HL_ADD : HL_SUBTRACT, place, one, postfix);
}

static hl_expr *parse_postfix(hl_unit *u, hl_expr *e)
{
    for (;;) {
        if (hl_accept(u, "."))
            e = parse_member(u, e);
        else if (hl_is(u->token, "["))
            e = parse_index(u, e);
        else if (hl_accept(u, "++") || hl_accept(u, "--"))
            e = step_by_one(u, u->at, e, true);
        else
            return e;
    }
}

/* Reads "(type)" if it is next. */
static hl_type *accept_cast(hl_unit *u)
{
    const hl_token *start = u->token;
    if (!hl_is(start, "(") || !hl_starts_type(u, start + 1))
        return NULL;
    hl_next(u);
    hl_type *type = hl_parse_type_name(u);
    if (hl_accept(u, ")"))
        return type;
    u->token = start;
    return NULL;
}

static hl_expr *parse_prefixed(hl_unit *u)
{
    const hl_token *token = u->token;
    if (token->kind != HL_PUNCTUATOR)
        return parse_postfix(u, parse_primary(u));
    if (hl_accept(u, "++") || hl_accept(u, "--"))
        return step_by_one(u, token, parse_unary(u), false);
    hl_type *type = accept_cast(u);
    if (!type && !hl_is_listed(token->text, "+ - ! ~ "))
        return parse_postfix(u, parse_primary(u));
    if (!type)
        hl_next(u);
    hl_expr *e = parse_unary(u);
    u->at = token;
    if (type && type->kind == HL_MATRIX && e->type->kind != HL_MATRIX && e->type->components > 1)
        hl_note_matrix_rules(u);
    if (type)
        return hl_cast(u, e, type);
    if (hl_is(token, "+"))
        return hl_is_numeric(e->type) && e->type->scalar != HL_BOOL ? e : hl_convert_scalar(u, e, HL_INT);
    return hl_unary(u, hl_is(token, "-") ? HL_NEGATE : hl_is(token, "!") ? HL_NOT : HL_COMPLEMENT, e);
}

static hl_expr *parse_unary(hl_unit *u)
{
    hl_enter(u);
    hl_expr *e = parse_prefixed(u);
    hl_leave(u);
    return e;
}

/* HL_OPERATOR_COUNT if there is none. */
static hl_operator binary_operator(efc_str text)
{
    for (hl_operator op = HL_OR; text.size && op < HL_NEGATE; op++)
        if (*hl_operators[op].text == *text.data && efc_str_is(text, hl_operators[op].text))
            return op;
    return HL_OPERATOR_COUNT;
}

static bool is_constantly(const hl_expr *e, bool truth)
{
    return e->kind == HL_CONSTANT && e->type->components == 1 && (hl_value(e, 0) != 0) == truth;
}

static hl_expr *parse_binary(hl_unit *u, uint32_t lowest_precedence)
{
    hl_expr *left = parse_unary(u);
    for (hl_operator op; (op = binary_operator(u->token->text)) != HL_OPERATOR_COUNT;) {
        if (hl_operators[op].precedence < lowest_precedence)
            break;
        const hl_token *token = hl_next(u);
        hl_expr *right = parse_binary(u, hl_operators[op].precedence + 1);
        u->at = token;
        left = hl_binary(u, op, left, right);
    }
    return left;
}

static hl_expr *parse_choice(hl_unit *u, hl_expr *condition)
{
    const hl_token *token = u->at;
    bool was_dead = u->context.dead;
    u->context.dead = was_dead || is_constantly(condition, false);
    hl_expr *a = hl_parse_expression(u);
    hl_expect(u, ":");
    u->context.dead = was_dead || is_constantly(condition, true);
    hl_expr *b = hl_parse_assignment(u);
    u->context.dead = was_dead;
    u->at = token;
    return hl_select(u, condition, a, b);
}

static hl_expr *parse_after_binary(hl_unit *u, hl_expr *left)
{
    const hl_token *token = u->token;
    if (hl_accept(u, "?"))
        return parse_choice(u, left);
    if (token->kind != HL_PUNCTUATOR || token->text.data[token->text.size - 1] != '=')
        return left;
    hl_next(u);
    hl_expr *right = hl_parse_assignment(u);
    u->at = token;
    hl_operator op = binary_operator((efc_str){token->text.data, token->text.size - 1});
    if (op == HL_OPERATOR_COUNT && token->text.size > 1)
        hl_fail(u, "'%.*s' is no operator", EFC_FMT(token->text));
    return op == HL_OPERATOR_COUNT ? hl_assign(u, left, right) : hl_assign_with(u, op, left, right, false);
}

hl_expr *hl_parse_assignment(hl_unit *u)
{
    hl_expr *left = parse_binary(u, 0);
    hl_enter(u);
    hl_expr *e = parse_after_binary(u, left);
    hl_leave(u);
    return e;
}

hl_expr *hl_parse_expression(hl_unit *u)
{
    hl_exprs before = {0};
    hl_expr *e = hl_parse_assignment(u);
    for (; hl_accept(u, ","); e = hl_parse_assignment(u))
        HL_PUSH(u, before, e);
    return hl_sequence(u, &before, e);
}

static void parse_list(hl_unit *u, hl_exprs *items)
{
    hl_enter(u);
    hl_expect(u, "{");
    while (!hl_accept(u, "}")) {
        if (hl_is(u->token, "{")) {
            parse_list(u, items);
        } else {
            hl_expr *item = hl_parse_assignment(u);
            HL_PUSH(u, *items, item);
        }
        if (!hl_is(u->token, "}") && !hl_accept(u, ","))
            hl_fail_expected(u, "',' or '}'");
    }
    hl_leave(u);
}

hl_expr *hl_parse_initializer(hl_unit *u, hl_decl *decl)
{
    const hl_token *start = u->token;
    hl_exprs items = {0};
    hl_expr *e = NULL;
    if (hl_is(start, "{"))
        parse_list(u, &items);
    else
        e = hl_parse_assignment(u);
    u->at = start;
    bool is_unsized = decl->type->kind == HL_ARRAY && !decl->type->count;
    if (e && !is_unsized)
        return hl_convert(u, e, decl->type);
    if (!e && !items.count && !is_unsized)
        return hl_zero(u, decl->type);
    e = e ? hl_assemble(u, decl->type, &e, 1, "initializer")
          : hl_assemble(u, decl->type, items.items, items.count, "initializer");
    decl->type = e->type;
    return e;
}

double hl_constant_value(hl_unit *u, hl_expr *e, hl_scalar scalar, const char *what)
{
    if (e->kind != HL_CONSTANT)
        hl_fail(u, "%s must be a constant%s", what,
                e->reads_buffer ? "; a global is a uniform unless it is declared 'static const'" : "");
    return hl_value(hl_convert(u, e, hl_scalar_type(u, scalar)), 0);
}

static uint32_t count_of(hl_unit *u, hl_expr *e, const char *what)
{
    double value = hl_constant_value(u, e, HL_INT, what);
    if (value < 0)
        hl_fail(u, "%s cannot be %.0f", what, hl_value(e, 0));
    return (uint32_t)value;
}

uint32_t hl_parse_count(hl_unit *u, const char *what)
{
    bool wanted = u->context.wants_constant;
    u->context.wants_constant = true;
    hl_expr *e = hl_parse_assignment(u);
    u->context.wants_constant = wanted;
    return count_of(u, e, what);
}

uint32_t hl_parse_template_count(hl_unit *u, const char *what)
{
    return count_of(u, parse_binary(u, hl_operators[HL_ADD].precedence), what);
}

hl_expr *hl_formula(hl_unit *u, const char *text, hl_expr **args, size_t count)
{
    const hl_token *token = u->token, *at = u->at;
    hl_scope *scope = u->scope;
    hl_context context = u->context;
    hl_exprs setup = {0};
    hl_hold_all(u, &setup, args, count);

    u->token = hl_tokenise(u, efc_str_of(text), at ? at->at : SMAP_NONE);
    u->scope = hl_new_scope(u, NULL);
    u->context.generated = true;
    hl_declare(u, HL_TYPES, efc_str_of("T"), (hl_symbol){.type = args[0]->type});
    for (size_t i = 0; i < count; i++)
        hl_declare(u, HL_VALUES, (efc_str){&"abcdefgh"[i], 1}, (hl_symbol){.value = args[i]});
    hl_expr *e = hl_parse_expression(u);

    u->token = token;
    u->at = at;
    u->scope = scope;
    u->context = context;
    return hl_sequence(u, &setup, e);
}
