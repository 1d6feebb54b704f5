/* Assignments and `out` arguments. */
#include "frontend/expr.h"

static bool repeats_a_component(const hl_expr *swizzle)
{
    uint32_t seen = 0;
    for (uint32_t i = 0; i < swizzle->type->components; i++) {
        if (seen & 1U << swizzle->picks[i])
            return true;
        seen |= 1U << swizzle->picks[i];
    }
    return false;
}

/* Why the program may not write there, or NULL. */
static const char *obstacle(const hl_expr *place)
{
    for (; hl_is_path(place); place = place->args[0]) {
        const hl_type *base = place->args[0]->type;
        if (place->kind == HL_SWIZZLE && repeats_a_component(place))
            return "its swizzle repeats a component";
        if (base->kind == HL_BUFFER)
            return hl_has_flag(base, HL_WRITABLE) ? NULL : "the buffer is read-only; declare it with RW";
    }
    if (place->kind == HL_TEXEL)
        return NULL;
    if (place->kind == HL_CONSTANT)
        return "it is constant";
    if (place->kind != HL_VARIABLE)
        return "it is not a variable";
    if (place->variable->storage == HL_RESOURCE)
        return "it names a global resource";
    return place->variable->read_only ? "it is const" : NULL;
}

bool hl_is_writable(const hl_expr *place)
{
    const hl_expr *root = hl_root(place);
    return !obstacle(place) && !(root->kind == HL_VARIABLE && root->variable->storage == HL_BLOCK);
}

/* Direct3D 9 lets a shader write to a uniform, which changes only this invocation's copy. */
static void shadow_uniform(hl_unit *u, const hl_expr *place)
{
    while (place->args[0]->kind != HL_VARIABLE)
        place = place->args[0];
    hl_field *field = &place->args[0]->type->fields.items[place->field];
    if (field->decl->modifiers & HL_CONST)
        hl_fail(u, "cannot assign to this: it is const");
    if (!field->shadow)
        field->shadow = hl_new_variable(u, HL_PRIVATE, field->type, field->name);
}

void hl_mark_written(hl_unit *u, const hl_expr *place)
{
    const char *why = obstacle(place);
    if (why)
        hl_fail(u, "cannot assign to this: %s", why);
    const hl_expr *root = hl_root(place);
    if (root->kind != HL_VARIABLE)
        return;
    root->variable->writes++;
    if (root->variable->storage == HL_BLOCK)
        shadow_uniform(u, place);
}

hl_expr *hl_pin(hl_unit *u, hl_exprs *setup, hl_expr *place)
{
    if (place->kind == HL_VARIABLE)
        return place;
    if (!hl_is_path(place) && place->kind != HL_TEXEL) {
        if (place->type->needs_binding && !hl_is_fixed_object(place))
            return hl_temporary(u, place->type);
        return hl_copy(u, setup, place);
    }
    hl_expr *args[] = {hl_pin(u, setup, place->args[0]), NULL};
    if (place->count == 2)
        args[1] = hl_copy(u, setup, place->args[1]);
    hl_expr *pinned = hl_node(u, place->kind, place->type, args, place->count);
    memcpy(pinned->picks, place->picks, sizeof place->picks);
    pinned->in_buffer = place->in_buffer;
    pinned->unshadowed = place->unshadowed;
    return pinned;
}

hl_expr *hl_store(hl_unit *u, hl_expr *place, hl_expr *value)
{
    hl_expr *e = hl_node(u, HL_ASSIGN, place->type, HL_ARGS(place, value));
    const hl_expr *root = hl_root(place);
    e->effects |= root->kind != HL_VARIABLE || root->variable->storage != HL_TEMPORARY;
    return e;
}

/* Whether it is the result of an assignment, as in `(a += b) = c`, or a part of one. */
static bool is_assigned_place(const hl_expr *e)
{
    e = hl_root(e);
    return e->kind == HL_SEQUENCE ? e->type->kind != HL_VOID && is_assigned_place(e->args[e->count - 1])
                                  : e->kind == HL_ASSIGN;
}

/* The place that such a result stands for. The assignment moves to the setup. */
static hl_expr *assigned_place(hl_unit *u, hl_exprs *setup, hl_expr *e)
{
    if (hl_is_path(e))
        return hl_rebase(u, e, assigned_place(u, setup, e->args[0]));
    if (e->kind == HL_SEQUENCE) {
        for (uint32_t i = 0; i + 1 < e->count; i++)
            HL_PUSH(u, *setup, e->args[i]);
        return assigned_place(u, setup, e->args[e->count - 1]);
    }
    hl_expr *place = hl_pin(u, setup, e->args[0]);
    HL_PUSH(u, *setup, hl_store(u, place, e->args[1]));
    return place;
}

hl_expr *hl_assign(hl_unit *u, hl_expr *place, hl_expr *value)
{
    hl_exprs setup = {0};
    if (is_assigned_place(place)) {
        value = hl_copy(u, &setup, value);
        place = assigned_place(u, &setup, place);
    }
    hl_mark_written(u, place);
    value = hl_convert(u, value, place->type);
    if (value->type != place->type)
        hl_fail(u, "a '%s' cannot be copied into a '%s'; use the global itself", hl_type_name(u, value->type),
                hl_type_name(u, place->type));
    return hl_sequence(u, &setup, hl_store(u, place, value));
}

hl_expr *hl_assign_with(hl_unit *u, hl_operator op, hl_expr *place, hl_expr *value, bool postfix)
{
    hl_exprs setup = {0};
    if (value->effects || is_assigned_place(place))
        value = hl_copy(u, &setup, value);
    if (is_assigned_place(place))
        place = assigned_place(u, &setup, place);
    hl_mark_written(u, place);
    place = hl_pin(u, &setup, place);
    hl_expr *e = hl_store(u, place, hl_convert(u, hl_binary(u, op, place, value), place->type));
    return hl_sequence(u, &setup, postfix ? hl_node(u, HL_POSTFIX, place->type, HL_ARGS(place, e)) : e);
}

hl_expr *hl_output(hl_unit *u, hl_outputs *outputs, hl_expr *place, hl_type *type, bool is_input_too)
{
    if (is_assigned_place(place))
        place = assigned_place(u, &outputs->before, place);
    hl_mark_written(u, place);
    place = hl_pin(u, &outputs->before, place);
    hl_expr *temporary = hl_temporary(u, type);
    if (is_input_too)
        HL_PUSH(u, outputs->before, hl_store(u, temporary, hl_convert(u, place, type)));
    HL_PUSH(u, outputs->after, hl_store(u, place, hl_convert(u, temporary, place->type)));
    return temporary;
}

hl_expr *hl_with_outputs(hl_unit *u, hl_outputs *outputs, hl_expr *call)
{
    hl_exprs *steps = &outputs->before;
    if (!outputs->after.count)
        return hl_sequence(u, steps, call);
    hl_expr *result = call->type->kind == HL_VOID ? NULL : hl_copy(u, steps, call);
    if (!result)
        HL_PUSH(u, *steps, call);
    for (size_t i = 0; i < outputs->after.count; i++)
        HL_PUSH(u, *steps, outputs->after.items[i]);
    return hl_sequence(u, steps, result);
}
