/* The intrinsics that each have rules of their own. */
#include "frontend/calls.h"

static void require_numbers(hl_unit *u, const hl_call *call, size_t count)
{
    bool fits = call->count == count;
    for (size_t i = 0; fits && i < count; i++)
        fits = hl_is_numeric(call->args[i]->type);
    if (!fits)
        hl_fail_arguments(u, call, NULL);
}

static hl_expr *intrinsic(hl_unit *u, const char *name, hl_expr **args, size_t count)
{
    return hl_call_intrinsic(u, &(hl_call){.name = name, .args = args, .count = count});
}

/* Joins all the components of a vector or a matrix with `op`. */
static hl_expr *reduce(hl_unit *u, hl_operator op, hl_expr *e)
{
    if (e->type->kind == HL_SCALAR)
        return e;
    if (op != HL_ADD && e->type->kind == HL_VECTOR && e->type->columns > 1 && e->kind != HL_CONSTANT)
        return hl_native(u, HL_NATIVE, op == HL_OR ? "any" : "all", hl_scalar_type(u, HL_BOOL), &e, 1);
    hl_exprs setup = {0};
    e = hl_hold(u, &setup, e);
    hl_expr *result = reduce(u, op, hl_part(u, e, 0));
    for (uint32_t i = 1; i < hl_part_count(e->type); i++)
        result = hl_binary(u, op, result, reduce(u, op, hl_part(u, e, i)));
    return hl_sequence(u, &setup, result);
}

static hl_expr *call_sum(hl_unit *u, const hl_call *call)
{
    require_numbers(u, call, 1);
    return reduce(u, HL_ADD, call->args[0]);
}

static hl_expr *call_any_or_all(hl_unit *u, const hl_call *call)
{
    require_numbers(u, call, 1);
    return reduce(u, strcmp(call->name, "any") == 0 ? HL_OR : HL_AND,
                  hl_convert_scalar(u, call->args[0], HL_BOOL));
}

static hl_expr *call_clip(hl_unit *u, const hl_call *call)
{
    require_numbers(u, call, 1);
    hl_require_stage(u, HL_PS, "clip", NULL);
    hl_expr *is_negative = reduce(u, HL_OR, hl_binary(u, HL_LESS, call->args[0], hl_number(u, HL_INT, 0)));
    return hl_native(u, HL_DISCARD_IF, NULL, u->void_type, &is_negative, 1);
}

static hl_expr *call_select(hl_unit *u, const hl_call *call)
{
    require_numbers(u, call, 3);
    return hl_select(u, call->args[0], call->args[1], call->args[2]);
}

/* ---- Bits ---- */

static hl_expr *reinterpret(hl_unit *u, hl_expr **args, size_t count, const void *context)
{
    const char *name = context;
    hl_scalar from = args[0]->type->scalar, to = name[2] == 'f'   ? HL_FLOAT
                                                 : name[2] == 'i' ? HL_INT
                                                                  : HL_UINT;
    hl_type *result = hl_with_scalar(u, args[0]->type, to);
    if (hl_is_float(from) == hl_is_float(to))
        return hl_convert(u, args[0], result);
    if (args[0]->kind == HL_CONSTANT && result->kind == HL_SCALAR) {
        /* A NaN's bits would not survive in a double. */
        double value = hl_value_of_bits(hl_value_bits(hl_value(args[0], 0), from), to);
        if (value == value)
            return hl_number(u, to, value);
    } else if (result->kind == HL_MATRIX || args[0]->kind == HL_CONSTANT) {
        return hl_by_parts(u, result, args, count, reinterpret, name);
    }
    return hl_native(u, HL_NATIVE, name, result, args, 1);
}

static hl_expr *split_double(hl_unit *u, hl_expr **args, size_t count, const void *context)
{
    if (args[0]->type->kind != HL_SCALAR)
        return hl_by_parts(u, u->void_type, args, count, split_double, context);
    hl_exprs steps = {0};
    hl_expr *words =
        hl_copy(u, &steps, hl_native(u, HL_NATIVE, HL_SPLIT_DOUBLE, hl_vector_type(u, HL_UINT, 2), args, 1));
    for (uint32_t i = 0; i < 2; i++)
        HL_PUSH(u, steps, hl_store(u, args[i + 1], hl_part(u, words, i)));
    return hl_sequence(u, &steps, NULL);
}

/* asuint(aDouble, out low, out high) */
static hl_expr *call_split_double(hl_unit *u, const hl_call *call)
{
    require_numbers(u, call, 3);
    const hl_type *shape = call->args[0]->type;
    hl_type *words = hl_with_scalar(u, shape, HL_UINT);
    hl_outputs outputs = {0};
    hl_expr *args[3] = {hl_copy(u, &outputs.before, hl_convert_scalar(u, call->args[0], HL_DOUBLE))};
    for (size_t i = 1; i < 3; i++)
        args[i] = hl_output(u, &outputs, call->args[i], words, false);
    return hl_with_outputs(u, &outputs, split_double(u, args, 3, NULL));
}

static hl_expr *call_reinterpret(hl_unit *u, const hl_call *call)
{
    if (call->count == 3 && strcmp(call->name, "asuint") == 0)
        return call_split_double(u, call);
    require_numbers(u, call, 1);
    hl_scalar from = call->args[0]->type->scalar;
    if (hl_is_wide(from))
        hl_fail_arguments(u, call, "convert the value to a 32-bit type first");
    hl_expr *e = hl_convert_scalar(u, call->args[0], from == HL_BOOL ? HL_INT : hl_machine_scalar(from));
    return reinterpret(u, &e, 1, call->name);
}

static hl_expr *join_double(hl_unit *u, hl_expr **args, size_t count, const void *context)
{
    hl_type *result = hl_with_scalar(u, args[0]->type, HL_DOUBLE);
    if (result->kind != HL_SCALAR)
        return hl_by_parts(u, result, args, count, join_double, context);
    hl_expr *words = hl_join(u, hl_vector_type(u, HL_UINT, 2), args, count);
    return hl_native(u, HL_NATIVE, HL_JOIN_DOUBLE, result, &words, 1);
}

static hl_expr *call_asdouble(hl_unit *u, const hl_call *call)
{
    require_numbers(u, call, 2);
    const hl_type *shape = hl_common_type(u, call->args, 2);
    if (!shape)
        hl_fail_arguments(u, call, NULL);
    hl_type *type = hl_with_scalar(u, shape, HL_UINT);
    return join_double(u, HL_ARGS(hl_convert(u, call->args[0], type), hl_convert(u, call->args[1], type)),
                       NULL);
}

/* ---- Matrices ---- */

static hl_expr *transposed(hl_unit *u, hl_expr *m)
{
    uint32_t rows = m->type->rows, columns = m->type->columns;
    hl_type *result = hl_numeric_type(u, m->type->scalar, HL_MATRIX, columns, rows);
    if (hl_is_native_matrix(result) && result->scalar != HL_DOUBLE && m->kind != HL_CONSTANT)
        return hl_native(u, HL_NATIVE, "transpose", result, &m, 1);
    hl_exprs setup = {0};
    hl_expr *items[16];
    m = hl_hold(u, &setup, m);
    for (uint32_t i = 0; i < rows * columns; i++)
        items[i] = hl_part(u, hl_part(u, m, i % rows), i / rows);
    bool was_generated = u->context.generated;
    u->context.generated = true;
    hl_expr *e = hl_assemble(u, result, items, rows * columns, "constructor");
    u->context.generated = was_generated;
    return hl_sequence(u, &setup, e);
}

static hl_expr *call_transpose(hl_unit *u, const hl_call *call)
{
    require_numbers(u, call, 1);
    if (call->args[0]->type->kind != HL_MATRIX)
        hl_fail_arguments(u, call, "it takes a matrix");
    return transposed(u, call->args[0]);
}

/* Of the constant matrix's rows from `row` on, and the columns in the mask. */
static double minor_of(const hl_expr *m, uint32_t row, uint32_t columns)
{
    double sum = !columns, sign = 1;
    for (uint32_t column = 0; column < m->type->columns; column++) {
        if (!(columns & 1U << column))
            continue;
        sum += sign * hl_value(m, row * m->type->columns + column) *
               minor_of(m, row + 1, columns & ~(1U << column));
        sign = -sign;
    }
    return sum;
}

static hl_expr *call_determinant(hl_unit *u, const hl_call *call)
{
    require_numbers(u, call, 1);
    hl_expr *m = hl_convert_scalar(u, call->args[0], HL_FLOAT);
    hl_type *result = hl_scalar_type(u, HL_FLOAT);
    if (m->type->rows != m->type->columns)
        hl_fail_arguments(u, call, "it takes a square matrix");
    if (m->kind == HL_CONSTANT)
        return hl_number(u, HL_FLOAT, (float)minor_of(m, 0, (1U << m->type->rows) - 1));
    return m->type->rows == 1 ? hl_convert(u, m, result)
                              : hl_native(u, HL_NATIVE, "determinant", result, &m, 1);
}

static hl_expr *multiply(hl_unit *u, hl_expr *a, hl_expr *b);

/* A product in terms of dot products. */
static hl_expr *multiply_by_rows(hl_unit *u, hl_type *result, hl_expr *a, hl_expr *b)
{
    if (a->type->kind == HL_VECTOR)
        return multiply(u, transposed(u, b), a);
    hl_exprs setup = {0};
    hl_expr *args[] = {a, b}, *rows[4];
    hl_hold_all(u, &setup, args, 2);
    for (uint32_t i = 0; i < a->type->rows; i++) {
        hl_expr *row = multiply(u, hl_part(u, args[0], i), args[1]);
        rows[i] = result->kind == HL_MATRIX ? row : hl_convert(u, row, hl_part_type(u, result, i));
    }
    hl_expr *e = a->type->rows == 1 && result->kind != HL_MATRIX ? hl_convert(u, rows[0], result)
                                                                 : hl_join(u, result, rows, a->type->rows);
    return hl_sequence(u, &setup, e);
}

/* The operands are vectors or matrices of one scalar type, and their inner sizes agree. */
static hl_expr *multiply(hl_unit *u, hl_expr *a, hl_expr *b)
{
    const hl_type *left = a->type, *right = b->type;
    if (left->kind == HL_VECTOR && right->kind == HL_VECTOR)
        return intrinsic(u, "dot", HL_ARGS(a, b));
    hl_type *result = left->kind == right->kind
                          ? hl_numeric_type(u, left->scalar, HL_MATRIX, left->rows, right->columns)
                          : hl_numeric_type(u, left->scalar, HL_VECTOR, 1,
                                            left->kind == HL_VECTOR ? right->columns : left->rows);
    bool is_native = hl_machine_scalar(left->scalar) == HL_FLOAT && !hl_all_constant(HL_ARGS(a, b)) &&
                     (left->kind == HL_VECTOR || hl_is_native_matrix(left)) &&
                     (right->kind == HL_VECTOR || hl_is_native_matrix(right));
    return is_native ? hl_native(u, HL_NATIVE, "mul", result, HL_ARGS(a, b))
                     : multiply_by_rows(u, result, a, b);
}

static bool is_factor(const hl_type *type, const hl_type *other)
{
    return type->kind == HL_SCALAR ||
           (type->components == 1 && type->kind == HL_VECTOR && other->kind == HL_VECTOR);
}

static hl_expr *call_mul(hl_unit *u, const hl_call *call)
{
    require_numbers(u, call, 2);
    hl_expr *args[] = {call->args[0], call->args[1]};
    if (is_factor(args[0]->type, args[1]->type) || is_factor(args[1]->type, args[0]->type))
        return hl_binary(u, HL_MULTIPLY, args[0], args[1]);
    /* glslang evaluates the second one first. */
    hl_exprs setup = {0};
    if (hl_any_effects(args, 2))
        hl_hold_all(u, &setup, args, 2);
    bool is_swapped = u->program->matrix_rules == SMAP_MATRIX_COLUMN;
    hl_expr *a = args[is_swapped], *b = args[!is_swapped];
    const hl_type *left = a->type, *right = b->type;
    hl_scalar scalar = left->scalar > right->scalar ? left->scalar : right->scalar;
    scalar = scalar == HL_BOOL ? HL_INT : scalar;
    /* As in any other call, the larger operand is truncated. */
    uint32_t inner = right->kind == HL_VECTOR ? right->columns : right->rows;
    inner = left->columns < inner ? left->columns : inner;
    a = hl_convert(u, a, hl_numeric_type(u, scalar, left->kind, left->rows, inner));
    b = hl_convert(u, b,
                   right->kind == HL_VECTOR ? hl_numeric_type(u, scalar, HL_VECTOR, 1, inner)
                                            : hl_numeric_type(u, scalar, HL_MATRIX, inner, right->columns));
    return hl_sequence(u, &setup, multiply(u, a, b));
}

/* ---- Atomics ---- */

static bool is_shared(const hl_expr *place)
{
    const hl_expr *root = hl_root(place);
    return root->kind == HL_TEXEL ? root == place && hl_texel_width(root->args[0]->type) == 1
                                  : root->kind == HL_VARIABLE && (root->variable->storage == HL_WORKGROUP ||
                                                                  root->variable->storage == HL_RESOURCE);
}

hl_expr *hl_atomic(hl_unit *u, const hl_call *call, hl_expr *place, hl_expr **rest, size_t count)
{
    bool compares = efc_starts_with(call->name, "InterlockedCompare");
    size_t inputs = compares ? 2 : 1;
    hl_type *type = place->type;
    hl_require_stage(u, HL_PS | HL_CS, call->name, NULL);
    if (count < inputs || count > inputs + 1 || type->components != 1 ||
        (type->scalar != HL_INT && type->scalar != HL_UINT) || !is_shared(place))
        hl_fail_arguments(u, call,
                          "it works on one int or uint that is groupshared, or in a RW buffer or texture");
    hl_mark_written(u, place);
    hl_outputs outputs = {0};
    hl_expr *args[4] = {hl_pin(u, &outputs.before, place)};
    for (size_t i = 0; i < inputs; i++)
        args[i + 1] = hl_convert(u, rest[i], type);
    args[inputs + 1] =
        count > inputs ? hl_output(u, &outputs, rest[inputs], type, false) : hl_temporary(u, type);
    const char *name = compares ? "InterlockedCompareExchange" : call->name;
    return hl_with_outputs(u, &outputs, hl_native(u, HL_NATIVE, name, u->void_type, args, inputs + 2));
}

static hl_expr *call_interlocked(hl_unit *u, const hl_call *call)
{
    if (!call->count)
        hl_fail_arguments(u, call, NULL);
    return hl_atomic(u, call, call->args[0], call->args + 1, call->count - 1);
}

/* ---- Refusals ---- */

static const struct refusal {
    const char *names, *advice;
} refusals[] = {
    {"noise ", "read noise from a texture, or compute it"},
    {"abort ", "remove it"},
    {"msad4 ", "compute it with shifts and abs()"},
    {"CheckAccessFullyMapped ", "tiled resources are not supported"},
    {"GetRenderTargetSampleCount GetRenderTargetSamplePosition ", "pass the value in a uniform"},
    {"NonUniformResourceIndex ", "use a Texture2DArray, or an index that is the same for the whole draw"},
    {"EvaluateAttributeAtCentroid EvaluateAttributeCentroid EvaluateAttributeAtSample "
     "EvaluateAttributeSnapped ",
     "declare the input 'centroid' or 'sample', or move it with ddx() and ddy()"},
};

static const char *advice_for(const char *name)
{
    for (size_t i = 0; i < EFC_COUNT(refusals); i++)
        if (hl_is_listed(efc_str_of(name), refusals[i].names))
            return refusals[i].advice;
    return NULL;
}

static hl_expr *refuse(hl_unit *u, const hl_call *call)
{
    hl_fail(u, "'%s' is not supported; %s", call->name, advice_for(call->name));
}

static const struct special {
    const char *names;
    hl_special *call;
    size_t least, most; /* arguments */
} specials[] = {
    {"mul ", call_mul, 2, 2},
    {"any all ", call_any_or_all, 1, 1},
    {"clip ", call_clip, 1, 1},
    {"transpose ", call_transpose, 1, 1},
    {"determinant ", call_determinant, 1, 1},
    {"asfloat asint ", call_reinterpret, 1, 1},
    {"asuint ", call_reinterpret, 1, 3},
    {"asdouble ", call_asdouble, 2, 2},
    {"select ", call_select, 3, 3},
    {"__sum ", call_sum, 1, 1},
    {"InterlockedAdd InterlockedAnd InterlockedOr InterlockedXor InterlockedMin InterlockedMax "
     "InterlockedExchange InterlockedCompareExchange InterlockedCompareStore ",
     call_interlocked, 2, 4},
};

static const struct special *row_named(const char *name)
{
    for (size_t i = 0; i < EFC_COUNT(specials); i++)
        if (hl_is_listed(efc_str_of(name), specials[i].names))
            return &specials[i];
    return NULL;
}

hl_special *hl_special_named(const char *name)
{
    const struct special *row = row_named(name);
    return row ? row->call : advice_for(name) ? refuse : NULL;
}

bool hl_special_takes(const char *name, size_t count)
{
    const struct special *row = row_named(name);
    return row && count >= row->least && count <= row->most;
}
