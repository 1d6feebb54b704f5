#include "frontend/expr.h"

hl_expr *hl_node(hl_unit *u, hl_expr_kind kind, hl_type *type, hl_expr *const *args, size_t count)
{
    hl_check_memory(u);
    hl_expr *e = efc_arena_alloc(&u->arena, 1, sizeof *e + count * sizeof(hl_expr *));
    e->kind = kind;
    e->type = type;
    e->args = (hl_expr **)(e + 1);
    e->count = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        e->args[i] = args[i];
        e->effects |= args[i]->effects;
        e->reads_buffer |= args[i]->reads_buffer;
        e->height = args[i]->height >= e->height ? args[i]->height + 1 : e->height;
    }
    if (e->height > HL_HEIGHT_LIMIT)
        hl_fail(u, "this expression is more than %d operations deep; split it into statements",
                HL_HEIGHT_LIMIT);
    return e;
}

hl_expr *hl_native(hl_unit *u, hl_expr_kind kind, const char *name, hl_type *type, hl_expr *const *args,
                   size_t count)
{
    hl_expr *e = hl_node(u, kind, type, args, count);
    e->name = name;
    e->effects |= type->kind == HL_VOID;
    return e;
}

hl_variable *hl_new_variable(hl_unit *u, hl_storage storage, hl_type *type, const char *name)
{
    if (type->kind == HL_UNSUPPORTED)
        hl_fail(u, "the type '%s' is not supported", type->name);
    if (type->kind == HL_VOID)
        hl_fail(u, "there can be no value of type 'void' here");
    if (type->kind == HL_STRUCT && !type->is_complete && storage != HL_BLOCK)
        hl_fail(u, "'%s' is not completely defined here", type->name);
    if (type->kind == HL_ARRAY && !type->count)
        hl_fail(u, "the array '%s' needs a size", name ? name : "");
    if (type->needs_binding && storage != HL_RESOURCE)
        hl_fail(u,
                "a '%s' cannot be copied or chosen at run time; use the global itself, or pass it straight "
                "to a function",
                hl_type_name(u, type));
    hl_variable *variable = HL_NEW(u, hl_variable);
    *variable = (hl_variable){.name = name, .type = type, .storage = storage};
    return variable;
}

hl_expr *hl_use(hl_unit *u, hl_variable *variable)
{
    hl_expr *e = hl_node(u, HL_VARIABLE, variable->type, NULL, 0);
    e->variable = variable;
    e->in_buffer = e->reads_buffer = variable->storage == HL_BLOCK;
    return e;
}

hl_expr *hl_temporary(hl_unit *u, hl_type *type)
{
    return hl_use(u, hl_new_variable(u, HL_TEMPORARY, type, NULL));
}

hl_expr *hl_copy(hl_unit *u, hl_exprs *setup, hl_expr *e)
{
    if (e->kind == HL_CONSTANT || hl_is_fixed_object(e))
        return e;
    if (e->type->needs_binding && hl_is_path(e))
        return hl_pin(u, setup, e);
    hl_expr *temporary = hl_temporary(u, e->type);
    hl_expr *step = hl_store(u, temporary, e);
    HL_PUSH(u, *setup, step);
    return temporary;
}

hl_expr *hl_unfolded(hl_unit *u, hl_expr *e)
{
    hl_expr *temporary = hl_temporary(u, e->type);
    return hl_node(u, HL_SEQUENCE, e->type, HL_ARGS(hl_store(u, temporary, e), temporary));
}

static bool is_cheap(const hl_expr *e)
{
    if (e->in_buffer && hl_is_numeric(e->type))
        return false;
    for (; hl_is_path(e); e = e->args[0])
        if (e->kind == HL_INDEX && e->args[1]->kind > HL_VARIABLE)
            return false;
    return e->kind <= HL_VARIABLE;
}

hl_expr *hl_hold(hl_unit *u, hl_exprs *setup, hl_expr *e)
{
    return is_cheap(e) ? e : hl_copy(u, setup, e);
}

bool hl_any_effects(hl_expr *const *args, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (args[i]->effects)
            return true;
    return false;
}

void hl_hold_all(hl_unit *u, hl_exprs *setup, hl_expr **args, size_t count)
{
    size_t exposed = count;
    while (exposed && !args[exposed - 1]->effects)
        exposed--;
    for (size_t i = 0; i < count; i++)
        args[i] = i < exposed ? hl_copy(u, setup, args[i]) : hl_hold(u, setup, args[i]);
}

hl_expr *hl_sequence(hl_unit *u, hl_exprs *setup, hl_expr *value)
{
    if (value && !setup->count)
        return value;
    if (value)
        HL_PUSH(u, *setup, value);
    return hl_node(u, HL_SEQUENCE, value ? value->type : u->void_type, setup->items, setup->count);
}

hl_expr *hl_by_parts(hl_unit *u, hl_type *type, hl_expr **args, size_t count, hl_builder *build,
                     const void *context)
{
    hl_exprs setup = {0}, results = {0};
    hl_hold_all(u, &setup, args, count);
    uint32_t part_count = 1;
    for (size_t i = 0; i < count; i++)
        part_count = args[i]->type->kind == HL_SCALAR ? part_count : hl_part_count(args[i]->type);
    hl_expr **parts = EFC_NEW(&u->arena, hl_expr *, count);
    for (uint32_t part = 0; part < part_count; part++) {
        for (size_t i = 0; i < count; i++)
            parts[i] = args[i]->type->kind == HL_SCALAR ? args[i] : hl_part(u, args[i], part);
        hl_expr *result = build(u, parts, count, context);
        if (type->kind == HL_VOID)
            HL_PUSH(u, setup, result);
        else
            HL_PUSH(u, results, hl_convert(u, result, hl_part_type(u, type, part)));
    }
    return hl_sequence(u, &setup, results.count ? hl_join(u, type, results.items, results.count) : NULL);
}
