/* Members, indices and swizzles. */
#include "frontend/expr.h"

bool hl_is_path(const hl_expr *e)
{
    return e->kind >= HL_MEMBER && e->kind <= HL_SWIZZLE;
}

const hl_expr *hl_root(const hl_expr *e)
{
    while (hl_is_path(e))
        e = e->args[0];
    return e;
}

static bool is_fixed(const hl_expr *e)
{
    if (e->kind == HL_VARIABLE)
        return e->variable->storage == HL_RESOURCE || e->variable->storage == HL_BLOCK;
    for (uint32_t i = 0; i < e->count; i++)
        if (!is_fixed(e->args[i]))
            return false;
    return e->kind == HL_CONSTANT || e->kind == HL_CONSTRUCT || e->kind == HL_MEMBER ||
           (e->kind == HL_INDEX && e->args[1]->kind == HL_CONSTANT && e->args[0]->type->kind == HL_ARRAY);
}

bool hl_is_fixed_object(const hl_expr *e)
{
    return e->type->has_objects && is_fixed(e);
}

static hl_expr *step(hl_unit *u, hl_expr_kind kind, hl_type *type, hl_expr *const *args, size_t count)
{
    hl_expr *e = hl_node(u, kind, type, args, count);
    e->in_buffer = args[0]->in_buffer || args[0]->type->kind == HL_BUFFER;
    e->reads_buffer |= e->in_buffer;
    return e;
}

hl_expr *hl_part(hl_unit *u, hl_expr *e, uint32_t index)
{
    const hl_type *whole = e->type;
    if (whole->kind <= HL_VECTOR)
        return hl_slice(u, e, index, 1);
    hl_type *type = hl_part_type(u, whole, index);
    if (e->kind == HL_CONSTANT) {
        uint32_t first =
            whole->kind == HL_STRUCT ? whole->fields.items[index].first : index * type->components;
        return hl_constant(u, type, e->values ? e->values + first : NULL);
    }
    if (e->kind == HL_CONSTRUCT && !e->effects)
        return e->args[index];
    if (whole->kind != HL_STRUCT)
        return step(u, HL_INDEX, type, HL_ARGS(e, hl_number(u, HL_INT, index)));
    hl_expr *member = step(u, HL_MEMBER, type, &e, 1);
    member->field = index;
    return member;
}

hl_expr *hl_index(hl_unit *u, hl_expr *e, hl_expr *index)
{
    const hl_type *type = e->type;
    if (type->kind != HL_VECTOR && type->kind != HL_MATRIX && type->kind != HL_ARRAY &&
        type->kind != HL_BUFFER)
        hl_fail(u, "a '%s' cannot be indexed", hl_type_name(u, type));
    bool is_unsigned =
        hl_is_numeric(index->type) && index->type->scalar == HL_UINT && index->kind != HL_CONSTANT;
    index = hl_convert(u, index, hl_scalar_type(u, is_unsigned ? HL_UINT : HL_INT));
    if (type->kind == HL_BUFFER)
        return step(u, HL_INDEX, type->element, HL_ARGS(e, index));
    if (index->kind != HL_CONSTANT && hl_innermost(e->type)->kind == HL_BUFFER)
        hl_fail(u,
                "an array of buffers needs a constant index; read from each and choose between the results");
    if (index->kind != HL_CONSTANT)
        return step(u, HL_INDEX, hl_part_type(u, type, 0), HL_ARGS(e, index));
    double value = hl_value(index, 0);
    bool is_inside = value >= 0 && value < hl_part_count(type);
    if (!is_inside && !u->context.dead)
        hl_fail(u, "index %.0f is out of bounds for '%s'", value, hl_type_name(u, type));
    return hl_part(u, e, is_inside ? (uint32_t)value : 0);
}

hl_expr *hl_pick(hl_unit *u, hl_expr *e, const uint8_t *picks, uint32_t count)
{
    hl_type *type = hl_vector_type(u, e->type->scalar, count);
    if (e->kind == HL_CONSTANT) {
        double *values = EFC_NEW(&u->arena, double, count);
        for (uint32_t i = 0; i < count; i++)
            values[i] = hl_convert_value(hl_value(e, picks[i]), type->scalar, type->scalar);
        return hl_constant(u, type, values);
    }
    uint8_t own[4] = {0};
    bool is_whole = e->type == type;
    for (uint32_t i = 0; i < count; i++) {
        own[i] = e->kind == HL_SWIZZLE ? e->picks[picks[i]] : picks[i];
        is_whole &= picks[i] == i;
    }
    if (is_whole)
        return e;
    if (e->kind == HL_SWIZZLE)
        return hl_pick(u, e->args[0], own, count);
    if (e->type->kind == HL_MATRIX && count == 1)
        return hl_part(u, hl_part(u, e, own[0] / e->type->columns), own[0] % e->type->columns);
    hl_expr *swizzle = step(u, HL_SWIZZLE, type, &e, 1);
    memcpy(swizzle->picks, own, sizeof own);
    return swizzle;
}

hl_expr *hl_slice(hl_unit *u, hl_expr *e, uint32_t first, uint32_t count)
{
    static const uint8_t in_order[] = {0, 1, 2, 3};
    return hl_pick(u, e, in_order + first, count);
}

/* Reads one of "xyzw" or "rgba". Returns the component, or more than the type has. */
static uint32_t read_vector_pick(const char **at, const char *first)
{
    const char *set = strchr("xyzw", *first) ? "xyzw" : "rgba";
    const char *found = strchr(set, *(*at)++);
    return found ? (uint32_t)(found - set) : UINT32_MAX;
}

/* The same for "_m01" or "_12". */
static uint32_t read_matrix_pick(const char **at, const char *end, const hl_type *type)
{
    const char *text = *at;
    bool from_zero = end - text > 1 && text[1] == 'm';
    if (end - text < 3 + from_zero || *text != '_')
        return UINT32_MAX;
    *at += 3 + from_zero;
    uint32_t row = (uint32_t)((*at)[-2] - '1' + from_zero), column = (uint32_t)((*at)[-1] - '1' + from_zero);
    return row < type->rows && column < type->columns ? row * type->columns + column : UINT32_MAX;
}

hl_expr *hl_swizzle(hl_unit *u, hl_expr *e, efc_str letters)
{
    uint8_t picks[4];
    uint32_t count = 0;
    for (const char *at = letters.data, *end = at + letters.size; at < end;) {
        uint32_t pick = e->type->kind == HL_MATRIX ? read_matrix_pick(&at, end, e->type)
                                                   : read_vector_pick(&at, letters.data);
        if (pick >= e->type->components || count == 4)
            hl_fail(u, "'%.*s' is not a swizzle of '%s'", EFC_FMT(letters), hl_type_name(u, e->type));
        picks[count++] = (uint8_t)pick;
    }
    return hl_pick(u, e, picks, count);
}

hl_expr *hl_base_of(hl_unit *u, hl_expr *e, const hl_type *base)
{
    while (e->type != base)
        e = hl_part(u, e, 0);
    return e;
}

hl_expr *hl_rebase(hl_unit *u, const hl_expr *path, hl_expr *base)
{
    if (path->kind == HL_MEMBER)
        return hl_part(u, base, path->field);
    if (path->kind == HL_INDEX)
        return hl_index(u, base, path->args[1]);
    return hl_pick(u, base, path->picks, path->type->components);
}
