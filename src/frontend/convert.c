/* Conversions, casts, constructors and initializer lists. */
#include "frontend/expr.h"

/* From the best to the worst. One of a kind outweighs any number of those before it. */
#define SPLAT (UINT64_C(1) << 8)
#define WIDENING (UINT64_C(1) << 16)
#define NARROWING (UINT64_C(1) << 24)
#define TO_HIGHER_CLASS (UINT64_C(1) << 32)
#define TO_LOWER_CLASS (UINT64_C(1) << 40)
#define TRUNCATION (UINT64_C(1) << 48)

static int class_of(hl_scalar scalar)
{
    return hl_is_float(scalar) ? 2 : scalar != HL_BOOL;
}

static uint64_t scalar_cost(hl_scalar from, hl_scalar to)
{
    /* Among equals, int and float are the usual choices. */
    uint64_t unusual = to != HL_INT && to != HL_FLOAT;
    if (from == to)
        return 0;
    if (class_of(from) == class_of(to))
        return to > from ? WIDENING + (to - from) : NARROWING + (from - to);
    if (class_of(to) > class_of(from))
        return TO_HIGHER_CLASS + unusual + 2 * (uint64_t)(class_of(to) - class_of(from));
    return TO_LOWER_CLASS + unusual + 2 * (uint64_t)(to == HL_BOOL);
}

static uint64_t shape_cost(const hl_type *from, const hl_type *to)
{
    if (from->components == 1)
        return to->components == 1 ? from->kind != to->kind : SPLAT;
    if (to->components == 1)
        return TRUNCATION + from->components;
    if (from->kind == to->kind && (from->rows < to->rows || from->columns < to->columns))
        return HL_IMPOSSIBLE;
    if (from->components == to->components)
        return from->kind == to->kind ? 0 : SPLAT;
    bool can_shrink = from->kind == to->kind || (hl_is_linear(from) && hl_is_linear(to));
    return can_shrink && from->components > to->components ? TRUNCATION + from->components - to->components
                                                           : HL_IMPOSSIBLE;
}

/* `sampler` and SamplerState are one thing, and so are textures that differ only in what a read returns. */
static bool objects_agree(const hl_type *from, const hl_type *to)
{
    const hl_object *a = from->object, *b = to->object;
    if (a->kind == HL_SAMPLER && b->kind == HL_SAMPLER)
        return !((a->flags ^ b->flags) & HL_COMPARISON) && (!a->dimension || !b->dimension);
    if (a->kind != b->kind || a->dimension != b->dimension || ((a->flags ^ b->flags) & ~(uint32_t)HL_LEGACY))
        return false;
    if (a->kind == HL_BUFFER || (a->flags & HL_WRITABLE))
        return from->element == to->element;
    return hl_machine_scalar(hl_texel_scalar(from)) == hl_machine_scalar(hl_texel_scalar(to));
}

/* The type of one component of a struct or an array, as it is flattened. */
static hl_scalar scalar_at(const hl_type *type, uint32_t index)
{
    while (!hl_is_numeric(type)) {
        if (type->kind == HL_ARRAY) {
            type = type->element;
            index %= type->components;
            continue;
        }
        const hl_field *field = type->fields.items;
        while (index >= field->first + field->type->components)
            field++;
        index -= field->first;
        type = field->type;
    }
    return hl_machine_scalar(type->scalar);
}

/* Before HLSL 2021, structs and arrays that flatten to the same scalars need no cast. */
static bool flatten_alike(const hl_type *a, const hl_type *b)
{
    bool alike = a->components == b->components && !a->has_objects && !b->has_objects &&
                 (a->kind == HL_STRUCT || a->kind == HL_ARRAY) &&
                 (b->kind == HL_STRUCT || b->kind == HL_ARRAY);
    for (uint32_t i = 0; alike && i < a->components; i++)
        alike = scalar_at(a, i) == scalar_at(b, i);
    return alike && a->components;
}

uint64_t hl_conversion_cost(const hl_type *from, const hl_type *to)
{
    if (from == to)
        return from->kind < HL_VOID ? 0 : HL_IMPOSSIBLE;
    if (hl_is_numeric(from) && hl_is_numeric(to)) {
        uint64_t shape = shape_cost(from, to);
        return shape == HL_IMPOSSIBLE ? shape : shape + scalar_cost(from->scalar, to->scalar);
    }
    if (from->kind == HL_ARRAY && to->kind == HL_ARRAY && from->components == to->components &&
        from->count == to->count)
        return hl_conversion_cost(from->element, to->element);
    if (hl_is_object(from) && hl_is_object(to))
        return objects_agree(from, to) ? WIDENING : HL_IMPOSSIBLE;
    if (hl_derives_from(from, to))
        return NARROWING + from->depth - to->depth;
    return flatten_alike(from, to) ? TRUNCATION : HL_IMPOSSIBLE;
}

hl_expr *hl_join(hl_unit *u, hl_type *type, hl_expr *const *args, size_t count)
{
    if (count == 1 && args[0]->type == type)
        return args[0];
    if (!hl_all_constant(args, count))
        return hl_node(u, HL_CONSTRUCT, type, args, count);
    double *values = EFC_NEW(&u->arena, double, type->components), *next = values;
    for (size_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < args[i]->type->components; k++)
            *next++ = hl_value(args[i], k);
    return hl_constant(u, type, values);
}

/* Values that are being flattened. The next one is last. */
typedef struct supply {
    hl_exprs pieces, setup;
    hl_expr *endless; /* a scalar that fills everything */
} supply;

static void split_next(hl_unit *u, supply *s)
{
    hl_expr *whole = s->pieces.items[--s->pieces.count];
    if (hl_is_object(whole->type) || whole->type->kind >= HL_VOID)
        hl_fail(u, "a '%s' cannot be turned into numbers", hl_type_name(u, whole->type));
    whole = hl_hold(u, &s->setup, whole);
    for (uint32_t i = hl_part_count(whole->type); i--;) {
        hl_expr *part = hl_part(u, whole, i);
        HL_PUSH(u, s->pieces, part);
    }
}

static hl_expr *take_vector(hl_unit *u, supply *s, hl_type *type)
{
    hl_expr *taken[4];
    size_t count = 0;
    for (uint32_t left = type->components; left;) {
        hl_expr *next = s->pieces.items[s->pieces.count - 1];
        if (next->type->kind > HL_VECTOR || next->type->components > left) {
            split_next(u, s);
            continue;
        }
        s->pieces.count--;
        left -= next->type->components;
        taken[count++] = hl_convert_scalar(u, next, type->scalar);
    }
    return count == 1 ? hl_convert(u, taken[0], type) : hl_join(u, type, taken, count);
}

static hl_expr *take_object(hl_unit *u, supply *s, hl_type *type)
{
    for (hl_kind kind;
         (kind = s->pieces.items[s->pieces.count - 1]->type->kind) == HL_ARRAY || kind == HL_STRUCT;)
        split_next(u, s);
    return hl_convert(u, s->pieces.items[--s->pieces.count], type);
}

static hl_expr *take(hl_unit *u, supply *s, hl_type *type)
{
    if (!type->components || (s->endless && hl_is_object(type)))
        return hl_zero(u, type);
    if (s->endless && type->kind <= HL_VECTOR)
        return hl_convert(u, s->endless, type);
    if (!s->endless && s->pieces.items[s->pieces.count - 1]->type == type && !hl_is_numeric(type))
        return s->pieces.items[--s->pieces.count];
    if (type->kind <= HL_VECTOR)
        return take_vector(u, s, type);
    if (hl_is_object(type))
        return take_object(u, s, type);
    uint32_t count = hl_part_count(type);
    hl_expr **parts = EFC_NEW(&u->arena, hl_expr *, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = take(u, s, hl_part_type(u, type, i));
    return hl_join(u, type, parts, count);
}

/* The arguments have at least as many components as the type. */
static hl_expr *flatten_into(hl_unit *u, hl_type *type, hl_expr **args, size_t count)
{
    supply s = {0};
    bool keeps_order = type->kind <= HL_VECTOR;
    for (size_t i = 0; i < count; i++)
        keeps_order &= args[i]->type->kind <= HL_VECTOR;
    if (!keeps_order && hl_any_effects(args, count))
        hl_hold_all(u, &s.setup, args, count);
    s.pieces.items = EFC_NEW(&u->arena, hl_expr *, count);
    s.pieces.count = s.pieces.capacity = count;
    for (size_t i = 0; i < count; i++)
        s.pieces.items[i] = args[count - 1 - i];
    hl_expr *value = take(u, &s, type);
    return hl_sequence(u, &s.setup, value);
}

static hl_expr *fill(hl_unit *u, hl_type *type, hl_expr *scalar)
{
    if (scalar->kind == HL_CONSTANT && hl_value_bits(hl_value(scalar, 0), HL_FLOAT) == 0)
        return hl_zero(u, type);
    supply s = {0};
    s.endless = hl_hold(u, &s.setup, scalar);
    hl_expr *value = take(u, &s, type);
    return hl_sequence(u, &s.setup, value);
}

hl_expr *hl_assemble(hl_unit *u, hl_type *type, hl_expr **args, size_t count, const char *what)
{
    uint64_t given = 0;
    for (size_t i = 0; i < count; i++) {
        if (args[i]->type->kind >= HL_VOID)
            hl_fail(u, "this %s is given something that has no value", what);
        given += args[i]->type->components;
    }
    if (type->kind == HL_ARRAY && !type->count && type->element->components && given <= HL_COMPONENT_LIMIT) {
        uint32_t each = type->element->components;
        type = hl_array_type(u, type->element, given ? ((uint32_t)given + each - 1) / each : 1);
    }
    if (given != type->components || type->kind >= HL_VOID)
        hl_fail(u, "too %s values in the %s of '%s': it needs %u and has %llu",
                given < type->components ? "few" : "many", what, hl_type_name(u, type), type->components,
                (unsigned long long)given);
    if (hl_innermost(type)->kind == HL_MATRIX && count && args[0]->type->kind != HL_MATRIX)
        hl_note_matrix_rules(u);
    return flatten_into(u, type, args, count);
}

/* A negative integer wraps, and a float saturates. */
static uint64_t widened(const hl_expr *constant)
{
    double value = hl_value(constant, 0);
    if (!hl_is_float(constant->type->scalar))
        return (uint64_t)(int64_t)value;
    return value >= 0x1p64 ? UINT64_MAX : value > 0 ? (uint64_t)value : 0;
}

/* glslang converts a float only to 32 bits, so each half is made by itself. Every step is exact. */
static hl_expr *widen_float(hl_unit *u, hl_expr *e)
{
    return hl_formula(u, "(uint64_t)(uint)(a * b) << 32 | (uint)(a - (uint)(a * b) * 4294967296.0)",
                      HL_ARGS(e, hl_number(u, HL_FLOAT, 0x1p-32)));
}

static hl_expr *convert_vector(hl_unit *u, hl_expr *e, hl_type *to)
{
    if (e->type->components > to->components)
        e = hl_slice(u, e, 0, to->components);
    if (e->kind == HL_CONSTANT && to->scalar == HL_UINT64)
        return hl_wide_number(u, widened(e));
    if (e->kind == HL_CONSTANT) {
        double *values = EFC_NEW(&u->arena, double, to->components);
        for (uint32_t i = 0; i < to->components; i++)
            values[i] = hl_convert_value(hl_value(e, i), e->type->scalar, to->scalar);
        return hl_constant(u, to, values);
    }
    if (e->type->components < to->components)
        e = hl_convert_scalar(u, e, to->scalar);
    if (hl_is_float(e->type->scalar) && to->scalar == HL_UINT64)
        return widen_float(u, hl_convert(u, e, hl_scalar_type(u, hl_machine_scalar(e->type->scalar))));
    if (e->type->scalar == HL_BOOL && to->scalar == HL_UINT64)
        e = hl_convert_scalar(u, e, HL_UINT);
    /* Direct3D turns a negative float into 0. The targets leave that undefined. */
    if (hl_is_float(e->type->scalar) && hl_machine_scalar(to->scalar) == HL_UINT)
        e = hl_formula(u, "max(a, 0)", &e, 1);
    /* glslang would compare an int with an unsigned zero, and ESSL 100 has none. */
    if (to->scalar == HL_BOOL && e->type->scalar != HL_BOOL)
        e = hl_binary(u, HL_NOT_EQUAL, e, hl_zero(u, e->type));
    return e->type == to ? e : hl_node(u, HL_CONVERT, to, &e, 1);
}

static hl_expr *convert_numeric(hl_unit *u, hl_expr *e, hl_type *to)
{
    const hl_type *from = e->type;
    if (from->kind != HL_MATRIX && to->kind != HL_MATRIX)
        return convert_vector(u, e, to);
    if (from->components == 1)
        return fill(u, to, from->kind == HL_MATRIX ? hl_part(u, e, 0) : e);
    if (from->kind != to->kind || from->rows < to->rows || from->columns < to->columns)
        return flatten_into(u, to, &e, 1);
    if (e->kind != HL_CONSTANT && hl_with_scalar(u, from, to->scalar) == to &&
        hl_machine_scalar(from->scalar) == HL_FLOAT && hl_machine_scalar(to->scalar) == HL_FLOAT)
        return hl_node(u, HL_CONVERT, to, &e, 1);
    hl_exprs setup = {0};
    hl_expr *rows[4];
    e = hl_hold(u, &setup, e);
    for (uint32_t i = 0; i < to->rows; i++)
        rows[i] = convert_vector(u, hl_part(u, e, i), hl_part_type(u, to, i));
    return hl_sequence(u, &setup, hl_join(u, to, rows, to->rows));
}

/* The same object under another type, which glslang sees as the same. */
static hl_expr *retype_object(hl_unit *u, hl_expr *e, hl_type *to)
{
    if (to->needs_binding || e->type->needs_binding || hl_has_flag(to, HL_WRITABLE)) {
        if (e->type->format != to->format && !hl_is_fixed_object(e))
            hl_fail(u, "these textures differ in format");
        return e;
    }
    hl_expr *same = HL_NEW(u, hl_expr);
    *same = *e;
    same->type = to;
    return same;
}

hl_expr *hl_convert(hl_unit *u, hl_expr *e, hl_type *to)
{
    if (e->type == to && !e->literal)
        return e;
    if (hl_conversion_cost(e->type, to) == HL_IMPOSSIBLE)
        hl_fail(u, "cannot convert from '%s' to '%s'", hl_type_name(u, e->type), hl_type_name(u, to));
    if (hl_is_numeric(to))
        return convert_numeric(u, e, to);
    if (hl_is_object(to))
        return retype_object(u, e, to);
    return hl_derives_from(e->type, to) ? hl_base_of(u, e, to) : flatten_into(u, to, &e, 1);
}

hl_expr *hl_convert_scalar(hl_unit *u, hl_expr *e, hl_scalar scalar)
{
    if (!hl_is_numeric(e->type))
        hl_fail(u, "expected a number, found a '%s'", hl_type_name(u, e->type));
    return hl_convert(u, e, hl_with_scalar(u, e->type, scalar));
}

hl_expr *hl_cast(hl_unit *u, hl_expr *e, hl_type *to)
{
    const hl_type *from = e->type;
    if (hl_conversion_cost(from, to) != HL_IMPOSSIBLE)
        return hl_convert(u, e, to);
    if (to->kind == HL_VOID)
        return hl_node(u, HL_SEQUENCE, to, &e, 1);
    bool are_data = from->kind <= HL_STRUCT && to->kind <= HL_STRUCT && (to->kind != HL_ARRAY || to->count);
    if (are_data && hl_is_numeric(from) && from->components == 1)
        return fill(u, to, hl_convert(u, e, hl_scalar_type(u, from->scalar)));
    bool are_numeric = hl_is_numeric(from) && hl_is_numeric(to);
    if (!are_data || from->components < to->components || (are_numeric && from->components != to->components))
        hl_fail(u, "cannot convert from '%s' to '%s'", hl_type_name(u, from), hl_type_name(u, to));
    return flatten_into(u, to, &e, 1);
}

static const hl_type *common_shape(hl_unit *u, const hl_type *a, const hl_type *b)
{
    if (a->components == 1 || b->components == 1)
        return b->components > 1 || (a->components == 1 && b->kind > a->kind) ? b : a;
    if (a->kind == b->kind)
        return hl_numeric_type(u, a->scalar, a->kind, a->rows < b->rows ? a->rows : b->rows,
                               a->columns < b->columns ? a->columns : b->columns);
    return shape_cost(b, a) != HL_IMPOSSIBLE ? a : shape_cost(a, b) != HL_IMPOSSIBLE ? b : NULL;
}

hl_type *hl_common_type(hl_unit *u, hl_expr *const *args, size_t count)
{
    const hl_type *shape = args[0]->type;
    hl_scalar typed = HL_BOOL, literal = HL_BOOL;
    for (size_t i = 0; i < count; i++) {
        const hl_type *type = args[i]->type;
        if (!hl_is_numeric(type) || !(shape = common_shape(u, shape, type)))
            return NULL;
        hl_scalar *highest = args[i]->literal ? &literal : &typed;
        *highest = type->scalar > *highest ? type->scalar : *highest;
    }
    bool literal_decides = class_of(literal) > class_of(typed) || (literal == HL_UINT && typed < HL_UINT);
    return hl_with_scalar(u, shape, literal_decides ? literal : typed);
}
