#include "frontend/entry.h"

#include "frontend/calls.h"
#include "frontend/parse.h"
#include "frontend/resources.h"

enum { VARYING_LIMIT = 128, TARGET_LIMIT = 8, DISTANCE_LIMIT = 8, THREAD_LIMIT = 1024 };
enum { VS_IN = 1, VS_OUT = 2, PS_IN = 4, PS_OUT = 8, CS_IN = 16 };

static const struct system_value {
    const char *name;
    uint32_t where;
    hl_scalar scalar;
    uint32_t components;
    const char *emitted; /* the semantic by which glslang knows it, if that differs */
    const char *formula; /* from glslang's value to Direct3D's */
} system_values[] = {
    {"SV_Position", VS_OUT, HL_FLOAT, 4, NULL, NULL},
    {"SV_Position", PS_IN, HL_FLOAT, 4, NULL, "T(a.xyz, 1 / a.w)"},
    {"VPOS", PS_IN, HL_FLOAT, 4, "SV_Position", "T(a.xy - 0.5, a.z, 1 / a.w)"},
    {"SV_VertexID", VS_IN, HL_INT, 1, NULL, NULL},
    {"SV_InstanceID", VS_IN, HL_INT, 1, NULL, NULL},
    {"SV_IsFrontFace", PS_IN, HL_BOOL, 1, NULL, NULL},
    {"VFACE", PS_IN, HL_BOOL, 1, "SV_IsFrontFace", "a ? 1 : -1"},
    {"SV_SampleIndex", PS_IN, HL_INT, 1, NULL, NULL},
    {"SV_PrimitiveID", PS_IN, HL_INT, 1, NULL, NULL},
    {"SV_Coverage", PS_IN | PS_OUT, HL_INT, 1, NULL, NULL},
    {"SV_RenderTargetArrayIndex", VS_OUT | PS_IN, HL_INT, 1, NULL, NULL},
    {"SV_ViewportArrayIndex", VS_OUT | PS_IN, HL_INT, 1, NULL, NULL},

    {"PSIZE", VS_OUT, HL_FLOAT, 1, NULL, NULL},
    {"SV_Depth", PS_OUT, HL_FLOAT, 1, NULL, NULL},
    {"DEPTH", PS_OUT, HL_FLOAT, 1, "SV_Depth", NULL},
    {"SV_DepthGreaterEqual", PS_OUT, HL_FLOAT, 1, NULL, NULL},
    {"SV_DepthLessEqual", PS_OUT, HL_FLOAT, 1, NULL, NULL},

    {"SV_DispatchThreadID", CS_IN, HL_UINT, 3, NULL, NULL},
    {"SV_GroupID", CS_IN, HL_UINT, 3, NULL, NULL},
    {"SV_GroupThreadID", CS_IN, HL_UINT, 3, NULL, NULL},
    {"SV_GroupIndex", CS_IN, HL_UINT, 1, NULL, NULL},
};

/* A scalar or a vector among the user's inputs or outputs. */
typedef struct leaf {
    hl_expr *place;
    const hl_token *token;
    efc_str semantic;
    uint32_t index, interpolation, location;
    bool is_named_only; /* it has no semantic, so its name stands in */
} leaf;

typedef struct side {
    uint32_t where;
    EFC_VEC(leaf) leaves;
    hl_exprs varyings; /* parallel to the interface's */
    hl_stmts code;
} side;

static bool is_output(const side *s)
{
    return s->where & (VS_OUT | PS_OUT);
}

static void set_semantic(leaf *next, efc_str text)
{
    size_t size = text.size;
    while (size > 1 && text.data[size - 1] >= '0' && text.data[size - 1] <= '9' && text.size - size < 6)
        size--;
    next->semantic = (efc_str){text.data, size};
    next->index = 0;
    for (size_t i = size; i < text.size; i++)
        next->index = next->index * 10 + (uint32_t)(text.data[i] - '0');
}

static void collect_declared(hl_unit *u, side *s, hl_expr *place, const hl_decl *decl, leaf *outer);

/* Each register of a matrix is a column, unless it is row_major. */
static void collect(hl_unit *u, side *s, hl_expr *place, bool row_major, leaf *next)
{
    const hl_type *type = place->type;
    if (type->kind > HL_STRUCT || type->scalar == HL_UINT64)
        hl_fail(u, "a '%s' cannot be a stage's input or output", hl_type_name(u, type));
    if (type->scalar == HL_DOUBLE && !(s->where & (VS_OUT | PS_IN)))
        hl_fail(u, "a '%s' can only pass from a vertex shader to a pixel shader; use float here",
                hl_type_name(u, type));
    if (type->kind == HL_VECTOR && type->scalar == HL_DOUBLE && type->components > 2) {
        /* A register holds two doubles. */
        collect(u, s, hl_slice(u, place, 0, 2), row_major, next);
        collect(u, s, hl_slice(u, place, 2, type->components - 2), row_major, next);
    } else if (type->kind <= HL_VECTOR) {
        if (s->leaves.count == VARYING_LIMIT)
            hl_fail(u, "a stage can have at most %d inputs and as many outputs", VARYING_LIMIT);
        next->place = place;
        HL_PUSH(u, s->leaves, *next);
        next->index++;
        next->location += next->location != SMAP_NONE;
    } else if (type->kind == HL_MATRIX && !row_major) {
        for (uint8_t c = 0, n = (uint8_t)type->columns; c < n; c++)
            collect(u, s, hl_pick(u, place, (uint8_t[]){c, c + n, c + 2 * n, c + 3 * n}, type->rows), true,
                    next);
    } else {
        for (uint32_t i = 0; i < hl_part_count(type); i++)
            if (type->kind == HL_STRUCT)
                collect_declared(u, s, hl_part(u, place, i), type->fields.items[i].decl, next);
            else
                collect(u, s, hl_part(u, place, i), row_major, next);
    }
}

/* An outer semantic or location numbers all that is within it. */
static void collect_declared(hl_unit *u, side *s, hl_expr *place, const hl_decl *decl, leaf *outer)
{
    leaf next = *outer;
    bool inherits = outer->semantic.size && !outer->is_named_only;
    u->at = next.token = decl->token;
    next.interpolation |= decl->modifiers & HL_INTERPOLATION;
    if (decl->built_in.size && !efc_str_is(decl->built_in, "PointSize"))
        hl_fail(u, "the built-in '%.*s' is not supported; pass the value in a uniform",
                EFC_FMT(decl->built_in));
    if (!inherits) {
        next.is_named_only = !decl->semantic.size && !decl->built_in.size;
        set_semantic(&next, decl->built_in.size ? efc_str_of("PSIZE") : decl->semantic);
    }
    if (next.is_named_only)
        next.semantic = decl->name.size ? decl->name : efc_str_of("unnamed");
    if (decl->settings[HL_LOCATION] != SMAP_NONE)
        next.location = decl->settings[HL_LOCATION];
    collect(u, s, place, hl_is_row_major(u, decl), &next);
    outer->index = inherits ? next.index : outer->index;
    outer->location = outer->location == SMAP_NONE ? SMAP_NONE : next.location;
}

static hl_expr *add_parameter(hl_unit *u, const side *s, hl_type *type, const char *name,
                              const char *semantic)
{
    hl_variable *variable = hl_new_variable(u, is_output(s) ? HL_OUTPUT : HL_INPUT, type, name);
    variable->semantic = semantic;
    variable->prefix = semantic && strcmp(semantic, "PSIZE") == 0 ? "[[vk::builtin(\"PointSize\")]]" : "";
    HL_PUSH(u, u->main.parameters, variable);
    return hl_use(u, variable);
}

static void connect(hl_unit *u, side *s, hl_expr *outside, hl_expr *place)
{
    hl_expr *to = is_output(s) ? outside : place, *from = is_output(s) ? place : outside;
    hl_append_expr(u, &s->code, hl_store(u, to, hl_convert(u, from, to->type)));
}

static const struct system_value *system_value_of(const side *s, const leaf *l)
{
    for (size_t i = 0; i < EFC_COUNT(system_values) && !l->is_named_only; i++)
        if (system_values[i].where & s->where && hl_equal_any_case(l->semantic, system_values[i].name))
            return &system_values[i];
    return NULL;
}

/* Direct3D counts instances from 0, and Vulkan from the draw's first instance. */
static hl_expr *count_from_zero(hl_unit *u, const side *s, hl_expr *instance)
{
    if (!u->base_instance) {
        u->base_instance = add_parameter(u, s, instance->type, "BaseInstance", NULL)->variable;
        u->base_instance->prefix = efc_arena_printf(&u->arena, "[[vk::location(%d)]]", VARYING_LIMIT);
    }
    return hl_binary(u, HL_SUBTRACT, instance, hl_use(u, u->base_instance));
}

static void add_system_value(hl_unit *u, side *s, const leaf *l, const struct system_value *row)
{
    const char *semantic = row->emitted ? row->emitted : row->name;
    hl_type *type = hl_vector_type(u, row->scalar, row->components);
    uint32_t size = l->place->type->components;
    if (l->place->type->scalar == HL_DOUBLE)
        hl_fail(u, "%s is a '%s', and cannot hold doubles", row->name, hl_type_name(u, type));
    if (is_output(s) ? size != row->components : size > row->components && row->components > 1)
        hl_fail(u, "%s is a '%s', not a '%s'", row->name, hl_type_name(u, type),
                hl_type_name(u, l->place->type));
    hl_expr *outside = NULL;
    for (size_t i = 0; i < u->main.parameters.count; i++) {
        hl_variable *other = u->main.parameters.items[i];
        if (other->semantic && strcmp(other->semantic, semantic) == 0 &&
            (other->storage == HL_OUTPUT) == is_output(s))
            outside = hl_use(u, other);
    }
    if (outside && is_output(s))
        hl_fail(u, "two outputs are %s", semantic);
    /* The mask is an array in SPIR-V. Declared as anything else, glslang's input is never read. */
    bool is_mask = strcmp(semantic, "SV_Coverage") == 0;
    if (!outside)
        outside = add_parameter(u, s, is_mask ? hl_array_type(u, type, 1) : type, semantic, semantic);
    if (is_mask)
        outside = hl_part(u, outside, 0);
    if (strcmp(semantic, "SV_InstanceID") == 0)
        outside = count_from_zero(u, s, outside);
    connect(u, s, row->formula ? hl_formula(u, row->formula, &outside, 1) : outside, l->place);
}

static int compare_indices(const void *a, const void *b)
{
    const leaf *x = *(const leaf *const *)a, *y = *(const leaf *const *)b;
    return x->index != y->index ? (x->index > y->index) - (x->index < y->index) : (x > y) - (x < y);
}

static bool is_distance(const side *s, const leaf *l, const char *semantic)
{
    return s->where & (VS_OUT | PS_IN) && hl_equal_any_case(l->semantic, semantic);
}

/* All clip distances, or all cull distances, are one array. Returns its size. */
static uint32_t add_distances(hl_unit *u, side *s, const char *semantic)
{
    EFC_VEC(const leaf *) found = {0};
    uint32_t count = 0;
    for (size_t i = 0; i < s->leaves.count; i++) {
        if (is_distance(s, &s->leaves.items[i], semantic)) {
            HL_PUSH(u, found, &s->leaves.items[i]);
            count += s->leaves.items[i].place->type->components;
            u->at = s->leaves.items[i].token;
        }
    }
    if (count > DISTANCE_LIMIT)
        hl_fail(u, "there can be at most %d values of %s", DISTANCE_LIMIT, semantic);
    if (!count)
        return 0;
    efc_sort(found.items, found.count, sizeof(leaf *), compare_indices);
    /* The stages match them by their places in the array. */
    for (uint32_t i = 0; s->where == PS_IN && i < found.count; i++) {
        u->at = found.items[i]->token;
        if (found.items[i]->index > i)
            hl_fail(u, "%s%u is missing; a pixel shader must declare all those before the ones that it reads",
                    semantic, i);
    }
    hl_expr *all =
        add_parameter(u, s, hl_array_type(u, hl_scalar_type(u, HL_FLOAT), count), semantic, semantic);
    for (uint32_t i = 0, next = 0; i < found.count; i++)
        for (uint32_t k = 0; k < found.items[i]->place->type->components; k++)
            connect(u, s, hl_part(u, all, next++), hl_part(u, found.items[i]->place, k));
    return count;
}

static bool is_target(const leaf *l)
{
    return hl_equal_any_case(l->semantic, "SV_Target") || hl_equal_any_case(l->semantic, "COLOR");
}

/* A pixel output that names no target takes the first one that is free. */
static void assign_target(hl_unit *u, side *s, leaf *l)
{
    if (!is_target(l)) {
        uint32_t taken = 0;
        for (size_t i = 0; i < s->leaves.count; i++)
            taken |= is_target(&s->leaves.items[i]) && s->leaves.items[i].index < TARGET_LIMIT
                         ? 1U << s->leaves.items[i].index
                         : 0;
        l->index = (uint32_t)__builtin_ctz(~taken);
        if (l->location == SMAP_NONE)
            hl_warn(u, "this output names no target, so it is SV_Target%u", l->index);
    }
    l->semantic = efc_str_of("SV_Target");
    l->index = l->location == SMAP_NONE ? l->index : l->location;
    if (l->index >= TARGET_LIMIT)
        hl_fail(u, "there are only %d colour targets", TARGET_LIMIT);
}

static void check_ordinary(hl_unit *u, const side *s, const leaf *l)
{
    bool is_known = hl_equal_any_case(l->semantic, "SV_Target") ||
                    hl_equal_any_case(l->semantic, "SV_ClipDistance") ||
                    hl_equal_any_case(l->semantic, "SV_CullDistance");
    for (size_t i = 0; i < EFC_COUNT(system_values); i++)
        is_known |= hl_equal_any_case(l->semantic, system_values[i].name);
    if (s->where == CS_IN)
        hl_fail(u, "a compute shader's inputs are SV_DispatchThreadID, SV_GroupID, SV_GroupThreadID and "
                   "SV_GroupIndex");
    if (!is_known && l->semantic.size > 3 && hl_equal_any_case((efc_str){l->semantic.data, 3}, "SV_"))
        hl_fail(u, "the system value '%.*s' is not supported here", EFC_FMT(l->semantic));
}

static const char *qualifiers_of(hl_unit *u, const side *s, const efc_varying *v, uint32_t location)
{
    uint32_t bits = s->where & (VS_OUT | PS_IN) ? v->interpolation : 0;
    return efc_arena_printf(&u->arena, "[[vk::location(%u)]]%s%s%s%s", location,
                            bits & EFC_FLAT ? "nointerpolation " : "",
                            bits & EFC_NO_PERSPECTIVE ? "noperspective " : "",
                            bits & EFC_CENTROID ? "centroid " : "", bits & EFC_PER_SAMPLE ? "sample " : "");
}

static void add_varying(hl_unit *u, side *s, leaf *l)
{
    check_ordinary(u, s, l);
    if (s->where == PS_OUT)
        assign_target(u, s, l);
    hl_scalar scalar = l->place->type->scalar == HL_BOOL ? HL_UINT : l->place->type->scalar;
    efc_varying v = {.semantic = efc_arena_copy(u->result_arena, l->semantic.data, l->semantic.size),
                     .semantic_index = l->index,
                     .scalar = hl_reflected_scalar(scalar),
                     .components = l->place->type->components,
                     .location = l->location,
                     .token = l->token->at};
    if (s->where & (VS_OUT | PS_IN))
        v.interpolation = hl_machine_scalar(scalar) != HL_FLOAT || l->interpolation & EFC_FLAT
                              ? EFC_FLAT
                              : l->interpolation;
    const efc_varying *others = is_output(s) ? u->interface->outputs.items : u->interface->inputs.items;
    uint32_t count = (uint32_t)(is_output(s) ? u->interface->outputs.count : u->interface->inputs.count);
    for (uint32_t i = 0; i < count; i++) {
        if (others[i].semantic_index != v.semantic_index ||
            !hl_equal_any_case(l->semantic, others[i].semantic))
            continue;
        if (!l->is_named_only && !is_output(s) && others[i].scalar == v.scalar &&
            others[i].components >= v.components && others[i].interpolation == v.interpolation) {
            connect(u, s, s->varyings.items[i], l->place);
            return;
        }
        if (!l->is_named_only)
            hl_fail(u, "two %s have the semantic %s%u", is_output(s) ? "outputs" : "inputs", v.semantic,
                    l->index);
        v.semantic_index++;
    }
    if (is_output(s))
        EFC_ARENA_PUSH(u->result_arena, u->interface->outputs, v);
    else
        EFC_ARENA_PUSH(u->result_arena, u->interface->inputs, v);
    const char *name =
        efc_arena_printf(&u->arena, "%s_%s%u", is_output(s) ? "out" : "in", v.semantic, v.semantic_index);
    hl_expr *outside = add_parameter(u, s, hl_vector_type(u, scalar, v.components), name, NULL);
    outside->variable->prefix = qualifiers_of(u, s, &v, s->where == PS_OUT ? l->index : count);
    HL_PUSH(u, s->varyings, outside);
    connect(u, s, outside, l->place);
}

/* POSITION is Direct3D 9's name for it, and is an ordinary semantic beside SV_Position. */
static void require_position(hl_unit *u, side *s)
{
    leaf *legacy = NULL;
    for (size_t i = 0; i < s->leaves.count; i++) {
        leaf *l = &s->leaves.items[i];
        if (hl_equal_any_case(l->semantic, "SV_Position"))
            return;
        legacy = hl_equal_any_case(l->semantic, "POSITION") && !l->index && !l->is_named_only ? l : legacy;
    }
    u->at = u->entry->decl.token;
    if (!legacy)
        hl_fail(u, "a vertex shader must output SV_Position");
    legacy->semantic = efc_str_of("SV_Position");
}

static void connect_all(hl_unit *u, side *s)
{
    if (s->where == VS_OUT)
        require_position(u, s);
    for (size_t i = 0; i < s->leaves.count; i++) {
        leaf *l = &s->leaves.items[i];
        const struct system_value *row = system_value_of(s, l);
        u->at = l->token;
        if (row)
            add_system_value(u, s, l, row);
        else if (!is_distance(s, l, "SV_ClipDistance") && !is_distance(s, l, "SV_CullDistance"))
            add_varying(u, s, l);
    }
    u->interface->clip_distance_count += add_distances(u, s, "SV_ClipDistance");
    add_distances(u, s, "SV_CullDistance");
}

static hl_function *find_entry(hl_unit *u)
{
    const char *name = u->program->entry;
    const hl_token *tokens = hl_tokenise(u, efc_str_of(name), SMAP_NONE);
    const hl_symbol *symbol = hl_find(u, hl_path_at(u, tokens), HL_VALUES);
    hl_function *found = NULL;
    for (hl_function *function = symbol ? symbol->functions : NULL; function;
         function = function->next_overload) {
        u->at = function->decl.token;
        if (found && function->body)
            hl_fail(u, "the entry point '%s' is overloaded; rename the others", name);
        found = function->body ? function : found;
    }
    u->at = found ? found->decl.token : NULL;
    if (!found || found->owner)
        hl_fail(u, "the entry point '%s' is not defined", name);
    return found;
}

static void read_workgroup_size(hl_unit *u, const hl_decl *entry)
{
    const uint32_t *size = &entry->settings[HL_THREADS_X];
    if (size[0] == SMAP_NONE)
        hl_fail(u, "a compute shader needs [numthreads(x, y, z)]");
    double threads = (double)size[0] * size[1] * size[2];
    if (threads < 1 || threads > THREAD_LIMIT)
        hl_fail(u, "[numthreads] must give from 1 to %d threads", THREAD_LIMIT);
    memcpy(u->interface->workgroup_size, size, sizeof u->interface->workgroup_size);
}

static hl_expr *entry_argument(hl_unit *u, const hl_decl *decl, side *in, side *out)
{
    u->at = decl->token;
    if (decl->modifiers & HL_UNIFORM || decl->type->has_objects)
        return hl_add_uniform(u, NULL, hl_string(u, decl->name), decl);
    hl_expr *place = hl_use(u, hl_new_variable(u, HL_LOCAL, decl->type, NULL));
    if (!(decl->modifiers & HL_OUT) || decl->modifiers & HL_IN)
        collect_declared(u, in, place, decl, &(leaf){.location = SMAP_NONE});
    if (decl->modifiers & HL_OUT)
        collect_declared(u, out, place, decl, &(leaf){.location = SMAP_NONE});
    return place;
}

static void append_list(hl_unit *u, hl_stmt *list)
{
    hl_stmt *block = hl_new_stmt(u, HL_COMPOUND, NULL);
    block->body = list;
    hl_append(&u->main.body, block);
}

void hl_build_entry(hl_unit *u)
{
    hl_function *entry = find_entry(u);
    smap_stage stage = u->program->stage;
    u->entry = entry;
    u->context.generated = true;
    if (stage == SMAP_STAGE_CS)
        read_workgroup_size(u, &entry->decl);
    side in = {.where = 1U << 2 * stage}, out = {.where = 2U << 2 * stage};
    hl_exprs args = {0};
    for (size_t i = 0; i < entry->parameters.count; i++)
        HL_PUSH(u, args, entry_argument(u, &entry->parameters.items[i], &in, &out));
    u->at = entry->decl.token;
    hl_expr *call = hl_call_chosen(
        u, entry, &(hl_call){.name = u->program->entry, .args = args.items, .count = args.count});
    if (call->type->kind != HL_VOID) {
        hl_expr *result = hl_temporary(u, call->type);
        call = hl_store(u, result, call);
        collect_declared(u, &out, result, &entry->decl, &(leaf){.location = SMAP_NONE});
    }
    if (stage == SMAP_STAGE_CS && out.leaves.count)
        hl_fail(u, "a compute shader has no outputs; write to a buffer or a texture");
    connect_all(u, &in);
    connect_all(u, &out);
    u->at = entry->decl.token;
    append_list(u, in.code.first);
    hl_append_expr(u, &u->main.body, call);
    append_list(u, out.code.first);
}
