/* Unary, binary and conditional operators. All of them work on each component. */
#include "frontend/expr.h"

const hl_operator_info hl_operators[HL_OPERATOR_COUNT] = {
    {"||", 1}, {"&&", 2}, {"|", 3},  {"^", 4},  {"&", 5},  {"==", 6}, {"!=", 6},
    {"<", 7},  {">", 7},  {"<=", 7}, {">=", 7}, {"<<", 8}, {">>", 8}, {"+", 9},
    {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}, {"-", 11}, {"!", 11}, {"~", 11},
};

static bool is_shift(hl_operator op)
{
    return op == HL_SHIFT_LEFT || op == HL_SHIFT_RIGHT;
}

static bool is_bitwise(hl_operator op)
{
    return (op >= HL_BIT_OR && op <= HL_BIT_AND) || is_shift(op) || op == HL_COMPLEMENT;
}

static bool is_comparison(hl_operator op)
{
    return op >= HL_EQUAL && op <= HL_GREATER_EQUAL;
}

/* The type in which the operator works. */
static hl_type *operand_type(hl_unit *u, hl_operator op, hl_expr **args, size_t count)
{
    hl_type *type = hl_common_type(u, args, count);
    if (!type || (is_bitwise(op) && hl_is_float(type->scalar))) {
        const char *text = hl_operators[op].text, *first = hl_type_name(u, args[0]->type);
        if (count == 1)
            hl_fail(u, "'%s' cannot be applied to '%s'", text, first);
        bool wants_mul =
            op == HL_MULTIPLY && (args[0]->type->kind == HL_MATRIX || args[1]->type->kind == HL_MATRIX);
        hl_fail(u, "'%s' cannot be applied to '%s' and '%s'%s", text, first, hl_type_name(u, args[1]->type),
                wants_mul ? "; it works on each component, so write mul() for a matrix product" : "");
    }
    hl_scalar scalar = is_shift(op) ? args[0]->type->scalar : type->scalar;
    if (op == HL_OR || op == HL_AND || op == HL_NOT)
        scalar = HL_BOOL;
    else if (scalar == HL_BOOL && op != HL_EQUAL && op != HL_NOT_EQUAL)
        scalar = HL_INT;
    return hl_with_scalar(u, type, scalar);
}

static hl_expr *fold(hl_unit *u, hl_operator op, hl_scalar scalar, hl_type *result, hl_expr **args,
                     size_t count)
{
    const hl_expr *a = args[0], *b = args[count - 1];
    bool literal = a->literal && b->literal && result->scalar != HL_BOOL;
    double *values = EFC_NEW(&u->arena, double, result->components);
    for (uint32_t i = 0; i < result->components; i++) {
        double value = hl_fold(u, op, scalar, hl_value(a, i), hl_value(b, i));
        values[i] = literal ? value : hl_convert_value(value, result->scalar, result->scalar);
    }
    hl_expr *e = hl_constant(u, result, values);
    e->literal = literal;
    return e;
}

static hl_expr *apply_to_row(hl_unit *u, hl_expr **args, size_t count, const void *op)
{
    return count == 1 ? hl_unary(u, *(const hl_operator *)op, args[0])
                      : hl_binary(u, *(const hl_operator *)op, args[0], args[1]);
}

static hl_expr *apply(hl_unit *u, hl_operator op, hl_expr **args, size_t count)
{
    hl_type *type = operand_type(u, op, args, count);
    hl_type *result = is_comparison(op) ? hl_with_scalar(u, type, HL_BOOL) : type;
    bool is_float = hl_is_float(type->scalar), scales = false;
    /* Literals keep their full precision until they meet a type. */
    if (is_float && args[0]->literal && args[count - 1]->literal)
        return fold(u, op, type->scalar, result, args, count);
    bool literal = args[0]->literal && args[count - 1]->literal && type->scalar != HL_BOOL;
    for (size_t i = 0; i < count; i++) {
        bool stays_scalar = args[i]->type->components == 1 && type->components > 1 &&
                            (type->kind == HL_MATRIX || (op == HL_MULTIPLY && is_float));
        args[i] = hl_convert(u, args[i], stays_scalar ? hl_scalar_type(u, type->scalar) : type);
        scales |= stays_scalar;
    }
    if (type->scalar == HL_UINT64 && hl_all_constant(args, count))
        args[0] = hl_unfolded(u, args[0]);
    if (hl_all_constant(args, count)) {
        hl_expr *e = fold(u, op, type->scalar, result, args, count);
        e->literal = literal && !is_comparison(op);
        return e;
    }
    bool is_native = scales ? op == HL_MULTIPLY : op == HL_ADD || op == HL_SUBTRACT;
    if (type->kind == HL_MATRIX && !(is_native && hl_is_native_matrix(type)))
        return hl_by_parts(u, result, args, count, apply_to_row, &op);
    /* The remainder has the sign of `a`. SPIR-V's and GLSL's do not promise that. */
    if (op == HL_REMAINDER && !hl_is_unsigned(type->scalar)) {
        bool is_double = type->scalar == HL_DOUBLE;
        if (is_double)
            hl_fail(u, "'%%' cannot be applied to doubles; convert them to float");
        return hl_formula(u, is_float ? "a - b * trunc(a / b)" : "a - b * (a / b)", args, 2);
    }
    double longest_shift = type->scalar == HL_UINT64 ? 63 : 31;
    if (count == 2 && is_shift(op))
        args[1] =
            hl_convert(u, hl_binary(u, HL_BIT_AND, args[1], hl_number(u, type->scalar, longest_shift)), type);
    hl_expr *e = hl_node(u, count == 1 ? HL_UNARY : HL_BINARY, result, args, count);
    e->op = op;
    return e;
}

hl_expr *hl_unary(hl_unit *u, hl_operator op, hl_expr *a)
{
    /* -2147483648 is an int, although 2147483648 is not. */
    if (op == HL_NEGATE && a->literal && a->type->scalar == HL_UINT && hl_value(a, 0) == -(double)INT32_MIN)
        return hl_number(u, HL_INT, INT32_MIN);
    return apply(u, op, &a, 1);
}

static bool is_boolean(const hl_expr *e)
{
    return hl_is_numeric(e->type) && e->type->scalar == HL_BOOL;
}

hl_expr *hl_binary(hl_unit *u, hl_operator op, hl_expr *a, hl_expr *b)
{
    if (op >= HL_BIT_OR && op <= HL_BIT_AND && is_boolean(a) && is_boolean(b))
        op = op == HL_BIT_OR ? HL_OR : op == HL_BIT_AND ? HL_AND : HL_NOT_EQUAL;
    return apply(u, op, HL_ARGS(a, b));
}

static hl_expr *select_row(hl_unit *u, hl_expr **args, size_t count, const void *context)
{
    (void)count, (void)context;
    return hl_select(u, args[0], args[1], args[2]);
}

static hl_type *select_type(hl_unit *u, hl_expr *condition, hl_expr *a, hl_expr *b)
{
    hl_type *type = hl_common_type(u, HL_ARGS(a, b));
    if (type && condition->type->components > 1) {
        const hl_type *shape = hl_common_type(u, HL_ARGS(a, b, condition));
        type = shape ? hl_with_scalar(u, shape, type->scalar) : NULL;
    } else if (!type && condition->type->components == 1 &&
               hl_conversion_cost(b->type, a->type) != HL_IMPOSSIBLE) {
        type = a->type;
    }
    if (!type)
        hl_fail(u, "'?:' cannot choose between '%s' and '%s' with a '%s'", hl_type_name(u, a->type),
                hl_type_name(u, b->type), hl_type_name(u, condition->type));
    return type;
}

/* glslang crashes on ?: of objects. An index does the same, once inlining has made it constant. */
static hl_expr *select_object(hl_unit *u, hl_expr *condition, hl_expr *a, hl_expr *b)
{
    if (condition->reads_buffer && !u->context.dead)
        hl_fail(u, "'?:' cannot choose a '%s' at run time; read from both and choose between the results",
                hl_type_name(u, a->type));
    hl_expr *both = hl_join(u, hl_array_type(u, a->type, 2), HL_ARGS(a, b));
    return hl_index(u, both, hl_unary(u, HL_NOT, condition));
}

hl_expr *hl_select(hl_unit *u, hl_expr *condition, hl_expr *a, hl_expr *b)
{
    condition = hl_convert_scalar(u, condition, HL_BOOL);
    hl_type *type = select_type(u, condition, a, b);
    bool is_single = condition->type->components == 1;
    hl_expr *args[] = {
        hl_convert(u, condition, is_single ? hl_scalar_type(u, HL_BOOL) : hl_with_scalar(u, type, HL_BOOL)),
        hl_convert(u, a, type), hl_convert(u, b, type)};
    if (is_single && args[0]->kind == HL_CONSTANT) {
        /* Both sides are evaluated, as before HLSL 2021. */
        hl_exprs setup = {0};
        size_t chosen = hl_value(args[0], 0) != 0 ? 1 : 2;
        if (args[3 - chosen]->effects)
            hl_hold_all(u, &setup, args, 3);
        return hl_sequence(u, &setup, args[chosen]);
    }
    if (type->has_objects)
        return select_object(u, args[0], args[1], args[2]);
    if (!is_single && (type->kind == HL_MATRIX || args[0]->kind == HL_CONSTANT))
        return hl_by_parts(u, type, args, 3, select_row, NULL);
    return hl_node(u, HL_SELECT, type, args, 3);
}
