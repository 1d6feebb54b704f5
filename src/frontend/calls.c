/* Overload resolution, and calls of the program's own functions. */
#include "frontend/calls.h"

#include "frontend/scope.h"

void hl_fail_arguments(hl_unit *u, const hl_call *call, const char *advice)
{
    enum { MOST_LISTED = 16 };
    const char *types = "";
    for (size_t i = 0; i < call->count && i < MOST_LISTED; i++)
        types =
            efc_arena_printf(&u->arena, "%s%s%s", types, i ? ", " : "", hl_type_name(u, call->args[i]->type));
    hl_fail(u, "'%s' cannot be called with (%s)%s%s", call->name, types, advice ? ": " : "",
            advice ? advice : "");
}

enum { INSTANCE_LIMIT = 1024 };

/* An array parameter with no size takes its argument's. */
static hl_type *type_taken(hl_unit *u, const hl_decl *parameter, const hl_expr *arg)
{
    hl_type *type = parameter->type;
    return type->kind == HL_ARRAY && !type->count && arg->type->kind == HL_ARRAY
               ? hl_array_type(u, type->element, arg->type->count)
               : type;
}

static uint64_t argument_cost(hl_unit *u, const hl_decl *parameter, const hl_expr *arg)
{
    const hl_type *type = type_taken(u, parameter, arg);
    uint32_t direction = parameter->modifiers & (HL_IN | HL_OUT);
    uint64_t in = direction == HL_OUT ? 0 : hl_conversion_cost(arg->type, type);
    uint64_t out = direction & HL_OUT ? hl_conversion_cost(type, arg->type) : 0;
    if (direction & HL_OUT && type->kind == HL_STRUCT && hl_derives_from(arg->type, type))
        return hl_conversion_cost(arg->type, type);
    return in == HL_IMPOSSIBLE || out == HL_IMPOSSIBLE ? HL_IMPOSSIBLE : in + out;
}

static uint64_t call_cost(hl_unit *u, const hl_function *function, const hl_call *call)
{
    if (call->count > function->parameters.count ||
        (!function->scope->owner && function->visible_from->at > u->at->at))
        return HL_IMPOSSIBLE;
    uint64_t total = 0;
    for (size_t i = 0; i < function->parameters.count; i++) {
        const hl_decl *parameter = &function->parameters.items[i];
        uint64_t cost = i < call->count    ? argument_cost(u, parameter, call->args[i])
                        : parameter->value ? 0
                                           : HL_IMPOSSIBLE;
        if (cost == HL_IMPOSSIBLE)
            return cost;
        total += cost;
    }
    return total;
}

static const char *signature(hl_unit *u, const hl_function *function)
{
    const char *text = "";
    for (size_t i = 0; i < function->parameters.count && strlen(text) < 200; i++) {
        const hl_decl *parameter = &function->parameters.items[i];
        text = efc_arena_printf(&u->arena, "%s%s%s%s", text, i ? ", " : "",
                                !(parameter->modifiers & HL_OUT) ? ""
                                : parameter->modifiers & HL_IN   ? "inout "
                                                                 : "out ",
                                hl_type_name(u, parameter->type));
    }
    return efc_arena_printf(&u->arena, "(%s)", text);
}

static bool takes_as_declared(hl_unit *u, const hl_function *function, const hl_function *form,
                              const hl_call *call)
{
    for (size_t i = 0; i < call->count; i++)
        if (form->parameters.items[i].type != type_taken(u, &function->parameters.items[i], call->args[i]))
            return false;
    return true;
}

/* The function, or a copy whose unsized array parameters have the sizes of these arguments. */
static hl_function *sized_for(hl_unit *u, hl_function *function, const hl_call *call)
{
    if (takes_as_declared(u, function, function, call))
        return function;
    for (size_t i = 0; i < function->sized.count; i++)
        if (takes_as_declared(u, function, function->sized.items[i], call))
            return function->sized.items[i];
    if (function->sized.count == INSTANCE_LIMIT)
        hl_fail(u, "this function is called with more than %d sizes of arrays", INSTANCE_LIMIT);
    hl_function *copy = HL_NEW(u, hl_function);
    *copy = (hl_function){.decl = function->decl,
                          .owner = function->owner,
                          .scope = function->scope,
                          .body = function->body,
                          .body_end = function->body_end};
    for (size_t i = 0; i < function->parameters.count; i++) {
        hl_decl parameter = function->parameters.items[i];
        parameter.type = i < call->count ? type_taken(u, &parameter, call->args[i]) : parameter.type;
        HL_PUSH(u, copy->parameters, parameter);
    }
    HL_PUSH(u, function->sized, copy);
    return copy;
}

/* A prototype within a function may have default arguments of its own. */
static hl_expr *call_definition(hl_unit *u, const hl_function *prototype, const hl_call *call)
{
    hl_call full = *call;
    full.count = prototype->parameters.count;
    full.args = EFC_NEW(&u->arena, hl_expr *, full.count);
    for (size_t i = 0; i < full.count; i++)
        full.args[i] = i < call->count ? call->args[i] : prototype->parameters.items[i].value;
    return hl_call_chosen(u, sized_for(u, prototype->definition, &full), &full);
}

hl_expr *hl_call_function(hl_unit *u, hl_function *overloads, const hl_call *call, bool may_be_intrinsic)
{
    hl_function *best = NULL, *rival = NULL;
    uint64_t lowest = HL_IMPOSSIBLE;
    for (hl_function *function = overloads; function; function = function->next_overload) {
        uint64_t cost = call_cost(u, function, call);
        rival = cost < lowest ? NULL : cost == lowest ? function : rival;
        best = cost < lowest ? function : best;
        lowest = cost < lowest ? cost : lowest;
    }
    if (may_be_intrinsic && (!best || hl_intrinsic_cost(u, call) < lowest))
        return hl_call_intrinsic(u, call);
    if (!best) {
        bool is_single = overloads && !overloads->next_overload;
        hl_fail_arguments(u, call,
                          is_single ? efc_arena_printf(&u->arena, "it takes %s", signature(u, overloads))
                                    : "no overload takes these");
    }
    if (rival)
        hl_fail_arguments(u, call,
                          efc_arena_printf(&u->arena, "the overloads %s and %s fit equally well; add a cast",
                                           signature(u, best), signature(u, rival)));
    return best->definition ? call_definition(u, best, call)
                            : hl_call_chosen(u, sized_for(u, best, call), call);
}

static bool are_same_object(const hl_expr *a, const hl_expr *b)
{
    if (a == b || !a || !b)
        return a == b;
    bool same = a->kind == b->kind && a->count == b->count && a->type == b->type;
    for (uint32_t i = 0; same && i < a->count; i++)
        same = are_same_object(a->args[i], b->args[i]);
    if (same && a->kind == HL_CONSTANT)
        return a->type->kind == HL_SCALAR && hl_value(a, 0) == hl_value(b, 0);
    return same && (a->kind == HL_VARIABLE ? a->variable == b->variable : a->field == b->field);
}

static hl_instance *instance_for(hl_unit *u, hl_function *function, hl_expr **bound)
{
    for (size_t i = 0; i < function->instances.count; i++) {
        size_t same = 0;
        while (same < function->parameters.count &&
               are_same_object(function->instances.items[i]->bound[same], bound[same]))
            same++;
        if (same == function->parameters.count)
            return function->instances.items[i];
    }
    if (function->instances.count == INSTANCE_LIMIT)
        hl_fail(u, "this function is called with more than %d sets of buffers and samplers", INSTANCE_LIMIT);
    hl_instance *instance = HL_NEW(u, hl_instance);
    *instance = (hl_instance){.function = function, .bound = bound, .first_call = u->at};
    HL_PUSH(u, function->instances, instance);
    return instance;
}

/* Buffers cannot be passed in SPIR-V, a writable texture's format is part of its type, and a Direct3D 9
 * sampler stands for a texture too. So a function is checked again for each such global that it gets. */
static bool should_bind(const hl_decl *parameter, const hl_expr *arg)
{
    hl_type *type = hl_innermost(parameter->type);
    return (type->needs_binding || arg->type->needs_binding || hl_has_flag(type, HL_WRITABLE | HL_LEGACY)) &&
           hl_is_fixed_object(arg);
}

/* Whether glslang can be trusted to copy in and out of it. */
static bool is_plain_place(const hl_expr *place)
{
    for (; hl_is_path(place); place = place->args[0])
        if (place->kind == HL_SWIZZLE || hl_is_linear(place->args[0]->type) ||
            (place->kind == HL_INDEX && place->args[1]->kind != HL_CONSTANT))
            return false;
    return place->kind == HL_VARIABLE && place->variable->storage <= HL_PRIVATE;
}

static hl_expr *pass_by_reference(hl_unit *u, hl_outputs *outputs, hl_expr *place, hl_type *type,
                                  bool is_input)
{
    if (hl_derives_from(place->type, type))
        place = hl_base_of(u, place, type);
    if (place->type != type || !is_plain_place(place))
        return hl_output(u, outputs, place, type, is_input);
    hl_mark_written(u, place);
    return place;
}

static hl_expr *pass_object(hl_unit *u, hl_outputs *outputs, const hl_function *function, const hl_call *call)
{
    if (!call->object || !hl_derives_from(call->object->type, function->owner))
        hl_fail(u, "'%s' is a method of '%s', so it needs an object", call->name, function->owner->name);
    if (hl_is_writable(call->object))
        return pass_by_reference(u, outputs, call->object, function->owner, true);
    hl_expr *copy = hl_temporary(u, function->owner);
    HL_PUSH(u, outputs->before, hl_store(u, copy, hl_base_of(u, call->object, function->owner)));
    return copy;
}

/* Copying an `inout` argument in must not overtake the effects of the arguments before it. And glslang
 * copies an argument that holds arrays or objects only after the effects of those that follow it. */
static bool needs_copies(const hl_function *function, const hl_call *call)
{
    for (size_t i = 0; i < call->count; i++) {
        const hl_decl *parameter = &function->parameters.items[i];
        bool is_copied_late = parameter->type->has_arrays || parameter->type->has_objects;
        if (parameter->modifiers & HL_OUT
                ? hl_any_effects(call->args, i + 1)
                : is_copied_late && hl_any_effects(call->args + i + 1, call->count - i - 1))
            return true;
    }
    return false;
}

hl_expr *hl_call_chosen(hl_unit *u, hl_function *function, const hl_call *call)
{
    hl_outputs outputs = {0};
    hl_exprs args = {0};
    hl_expr **bound = EFC_NEW(&u->arena, hl_expr *, function->parameters.count);
    if (function->owner)
        HL_PUSH(u, args, pass_object(u, &outputs, function, call));
    bool must_keep_order = needs_copies(function, call);
    for (size_t i = 0; i < function->parameters.count; i++) {
        const hl_decl *parameter = &function->parameters.items[i];
        hl_expr *arg = i < call->count ? call->args[i] : parameter->value;
        if (should_bind(parameter, arg)) {
            bound[i] = arg;
            continue;
        }
        if (parameter->modifiers & HL_OUT) {
            arg = pass_by_reference(u, &outputs, arg, parameter->type, parameter->modifiers & HL_IN);
        } else {
            arg = hl_convert(u, arg, parameter->type);
            arg = must_keep_order ? hl_copy(u, &outputs.before, arg) : arg;
        }
        if (arg->type->needs_binding)
            hl_temporary(u, arg->type);
        HL_PUSH(u, args, arg);
    }
    hl_expr *e = hl_node(u, HL_CALL, function->decl.type, args.items, args.count);
    e->effects = true;
    e->callee = instance_for(u, function, bound);
    if (!u->context.dropped) {
        HL_PUSH(u, u->context.instance->callees, e->callee);
        if (!e->callee->is_reached)
            HL_PUSH(u, u->instances, e->callee);
        e->callee->is_reached = true;
    }
    return hl_with_outputs(u, &outputs, e);
}

static void order(hl_unit *u, hl_instance *instance)
{
    if (instance->inlined_size)
        return;
    const hl_function *function = instance->function;
    u->at = function ? function->decl.token : NULL;
    if (instance->being_ordered && function)
        hl_fail(u, "'%.*s' calls itself, directly or through others; HLSL has no recursion, so write a loop",
                EFC_FMT(function->decl.name));
    hl_enter(u);
    instance->being_ordered = true;
    uint64_t size = function ? (uint64_t)(function->body_end - function->body) : 1;
    for (size_t i = 0; i < instance->callees.count; i++) {
        order(u, instance->callees.items[i]);
        size += instance->callees.items[i]->inlined_size;
    }
    u->at = function ? function->decl.token : NULL;
    if (size > HL_INLINED_TOKEN_LIMIT)
        hl_fail(u, "with its calls inlined, this is longer than %d tokens; use loops",
                HL_INLINED_TOKEN_LIMIT);
    instance->inlined_size = size;
    HL_PUSH(u, u->ordered, instance);
    hl_leave(u);
}

void hl_order_functions(hl_unit *u)
{
    order(u, &u->main);
}
