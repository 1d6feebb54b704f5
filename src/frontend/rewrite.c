#include "frontend/rewrite.h"

#include "frontend/calls.h"
#include "frontend/layout.h"
#include "frontend/parse.h"

/* The same path through the stored types, or through a written uniform's copy. */
static hl_expr *stored_path(hl_unit *u, hl_expr *e)
{
    if (e->kind == HL_VARIABLE) {
        hl_expr *block = hl_node(u, HL_VARIABLE, e->variable->stored, NULL, 0);
        block->variable = e->variable;
        return block;
    }
    hl_expr *base = e->args[0];
    if (base->type->kind == HL_BUFFER) {
        hl_expr *element = hl_node(u, HL_SUBSCRIPT, hl_root(base)->variable->stored, e->args, 2);
        bool is_wrapped = element->type->kind == HL_STRUCT && e->type->kind != HL_STRUCT;
        return is_wrapped ? hl_part(u, element, 0) : element;
    }
    if (e->kind == HL_MEMBER && base->type->fields.items[e->field].shadow && !e->unshadowed)
        return hl_use(u, base->type->fields.items[e->field].shadow);
    base = stored_path(u, base);
    if (e->kind != HL_MEMBER || !base->type->slots)
        return hl_rebase(u, e, base);
    hl_slot slot = base->type->slots[e->field];
    if (!slot.split)
        return hl_part(u, base, slot.field);
    hl_expr *parts[4];
    for (uint32_t i = 0; i < e->type->components; i++)
        parts[i] = hl_part(u, base, slot.field + i);
    return hl_join(u, hl_stored_type(u, e->type, HL_STD140), parts, e->type->components);
}

static bool is_matrix_swizzle(const hl_expr *e)
{
    return e->kind == HL_SWIZZLE && e->args[0]->type->kind == HL_MATRIX;
}

/* Whether it lies in a buffer in another form than it has in a variable, or in several places. */
static bool is_scattered(const hl_expr *e)
{
    const hl_type *single = hl_innermost(e->type);
    bool is_plain_array = e->type->kind == HL_ARRAY && single == e->type->element &&
                          !hl_is_aggregate(single) && single->scalar != HL_BOOL;
    return is_matrix_swizzle(e) || (e->in_buffer && hl_is_aggregate(e->type) && !is_plain_array);
}

static hl_expr *read_by_parts(hl_unit *u, hl_expr *e)
{
    hl_exprs setup = {0};
    hl_expr *whole = hl_pin(u, &setup, e);
    uint32_t count = hl_part_count(e->type);
    hl_expr **parts = EFC_NEW(&u->arena, hl_expr *, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = hl_part(u, whole, i);
    return hl_sequence(u, &setup, hl_node(u, HL_CONSTRUCT, e->type, parts, count));
}

static hl_expr *read_stored(hl_unit *u, hl_expr *e)
{
    hl_exprs setup = {0};
    hl_expr *stored = stored_path(u, e);
    /* Only in an assignment does glslang convert between an array with a stride and one without. */
    if (e->type->kind == HL_ARRAY)
        stored = hl_copy(u, &setup, stored);
    return hl_sequence(u, &setup, hl_convert(u, stored, e->type));
}

static hl_expr *native_texel(hl_unit *u, hl_expr *const *args)
{
    return hl_node(u, HL_SUBSCRIPT, hl_native_texel_type(u, args[0]->type), args, 2);
}

static hl_expr *widen_texel(hl_unit *u, hl_expr *value, hl_type *native)
{
    uint32_t count = value->type->components;
    hl_expr *parts[4] = {hl_cast(u, value, hl_vector_type(u, native->scalar, count))};
    for (uint32_t i = count; i < native->components; i++)
        parts[1 + i - count] = hl_number(u, native->scalar, i == 3);
    return hl_join(u, native, parts, 1 + native->components - count);
}

/* Whether a part of it can be changed only by storing all of it. */
static bool is_within_indivisible(const hl_expr *place)
{
    for (; hl_is_path(place); place = place->args[0])
        if (place->args[0]->kind == HL_TEXEL || place->args[0]->kind == HL_SWIZZLE)
            return true;
    return false;
}

static hl_expr *rewrite_assignment(hl_unit *u, hl_expr *e)
{
    hl_expr *place = e->args[0], *value = e->args[1];
    if (place->in_buffer && !is_scattered(place) && !is_within_indivisible(place)) {
        hl_expr *stored = stored_path(u, place);
        return hl_convert(u, hl_store(u, stored, hl_convert(u, value, stored->type)), e->type);
    }
    if (place->kind != HL_TEXEL && !is_scattered(place) && !is_within_indivisible(place))
        return e;
    hl_exprs steps = {0};
    value = hl_copy(u, &steps, value);
    place = hl_pin(u, &steps, place);
    if (is_within_indivisible(place)) {
        hl_expr *whole = hl_copy(u, &steps, place->args[0]);
        HL_PUSH(u, steps, hl_store(u, hl_rebase(u, place, whole), value));
        HL_PUSH(u, steps, hl_store(u, place->args[0], whole));
    } else if (place->kind == HL_TEXEL) {
        hl_expr *texel = native_texel(u, place->args);
        HL_PUSH(u, steps, hl_store(u, texel, widen_texel(u, value, texel->type)));
    } else {
        for (uint32_t i = 0; i < hl_part_count(place->type); i++)
            HL_PUSH(u, steps, hl_store(u, hl_part(u, place, i), hl_part(u, value, i)));
    }
    return hl_sequence(u, &steps, value);
}

/* An array or a struct from its parts. Objects in a constant have no value, and are left out. */
static hl_expr *fill_temporary(hl_unit *u, hl_expr *e)
{
    hl_exprs steps = {0};
    hl_expr *whole = hl_temporary(u, e->type);
    for (uint32_t i = 0; !hl_is_object(e->type) && i < hl_part_count(e->type); i++) {
        hl_expr *part = e->kind == HL_CONSTRUCT ? e->args[i] : hl_part(u, e, i);
        if (part->kind != HL_CONSTANT || !hl_is_object(hl_innermost(part->type)))
            HL_PUSH(u, steps, hl_store(u, hl_part(u, whole, i), part));
    }
    return hl_sequence(u, &steps, whole);
}

static hl_expr *rewrite_postfix(hl_unit *u, hl_expr *e)
{
    hl_exprs steps = {0};
    hl_expr *old = hl_copy(u, &steps, e->args[0]);
    HL_PUSH(u, steps, e->args[1]);
    return hl_sequence(u, &steps, old);
}

/* To glslang, a value with one part is that part. */
static hl_expr *drop_index(hl_unit *u, hl_expr *e)
{
    hl_expr *same = hl_node(u, HL_CONVERT, e->type, e->args, 1);
    return e->count == 2 && e->args[1]->effects ? hl_node(u, HL_SEQUENCE, e->type, HL_ARGS(e->args[1], same))
                                                : same;
}

/* glslang has no literal or constructor for uint64_t, but converts to it in an assignment. */
static hl_expr *widen(hl_unit *u, hl_expr *e)
{
    hl_expr *wide = hl_temporary(u, e->type);
    hl_expr *value = e->kind == HL_CONSTANT ? hl_number(u, HL_UINT, hl_value(e, 0)) : e->args[0];
    return hl_node(u, HL_SEQUENCE, e->type, HL_ARGS(hl_store(u, wide, value), wide));
}

hl_expr *hl_rewrite(hl_unit *u, hl_expr *e)
{
    if (is_scattered(e))
        return read_by_parts(u, e);
    if (e->in_buffer)
        return read_stored(u, e);
    if ((e->kind == HL_CONSTANT || e->kind == HL_CONVERT) && e->type->scalar == HL_UINT64)
        return widen(u, e);
    switch (e->kind) {
    case HL_ASSIGN:
        return rewrite_assignment(u, e);
    case HL_POSTFIX:
        return rewrite_postfix(u, e);
    case HL_TEXEL:
        return hl_from_native_texel(u, e->args[0]->type, native_texel(u, e->args));
    case HL_CONSTANT:
        return e->type->has_objects ? fill_temporary(u, e) : e;
    case HL_CONSTRUCT:
        return hl_is_aggregate(e->type) ? fill_temporary(u, e) : e;
    case HL_INDEX:
    case HL_SWIZZLE:
        return hl_is_numeric(e->args[0]->type) && hl_part_count(e->args[0]->type) == 1 ? drop_index(u, e) : e;
    default:
        return e;
    }
}

hl_stmt *hl_copy_written_uniforms(hl_unit *u)
{
    hl_stmts code = {0};
    for (size_t i = 0; i < u->resources.count; i++) {
        hl_variable *block = u->resources.items[i];
        for (uint32_t k = 0; block->storage == HL_BLOCK && k < block->type->fields.count; k++) {
            hl_variable *shadow = block->type->fields.items[k].shadow;
            hl_expr *original = shadow ? hl_part(u, hl_use(u, block), k) : NULL;
            if (!original)
                continue;
            original->unshadowed = true;
            hl_append_expr(u, &code, hl_store(u, hl_use(u, shadow), original));
        }
    }
    return code.first;
}
