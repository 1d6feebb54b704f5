#include "frontend/resources.h"

#include "frontend/layout.h"
#include "frontend/parse.h"

enum { RESOURCE_LIMIT = 4096 };

static char class_of(const hl_variable *resource)
{
    const hl_type *type = hl_innermost(resource->type);
    if (resource->storage == HL_BLOCK)
        return resource->decl->modifiers & HL_TEXTURE_BUFFER ? 't' : 'b';
    return type->kind == HL_SAMPLER ? 's' : hl_has_flag(type, HL_WRITABLE) ? 'u' : 't';
}

static efc_hash name_key(hl_unit *u, const hl_variable *resource)
{
    return efc_hash_string(efc_arena_printf(&u->arena, "%c %s", class_of(resource), resource->name));
}

static hl_variable *add_resource(hl_unit *u, hl_storage storage, hl_type *type, const char *name,
                                 const hl_decl *decl)
{
    if (u->resources.count == RESOURCE_LIMIT)
        hl_fail(u, "the program has more than %d resources", RESOURCE_LIMIT);
    hl_variable *resource = hl_new_variable(u, storage, type, name);
    resource->decl = decl;
    resource->binding = (uint32_t)u->resources.count;
    /* Two cbuffers may have one name, which no code can use. */
    for (uint32_t number = 2; hl_recall(u, name_key(u, resource)); number++)
        resource->name = efc_arena_printf(&u->arena, "%s_%u", name, number);
    hl_remember(u, name_key(u, resource), resource);
    HL_PUSH(u, u->resources, resource);
    return resource;
}

static hl_decl *copy_of(hl_unit *u, const hl_decl *decl)
{
    hl_decl *copy = HL_NEW(u, hl_decl);
    *copy = *decl;
    return copy;
}

/* A declaration at the same place, with no register or binding. */
static hl_decl *bare(hl_unit *u, const hl_token *token, hl_type *type)
{
    hl_decl fresh = hl_new_decl(u);
    fresh.token = token;
    fresh.type = type;
    return copy_of(u, &fresh);
}

static hl_variable *block_for(hl_unit *u, hl_block *block, const char *member, const hl_decl *decl)
{
    hl_variable **known = block ? &block->variable : &u->loose_uniforms;
    if (!*known) {
        const char *name = !block                   ? "$Globals"
                           : block->decl->name.size ? hl_string(u, block->decl->name)
                                                    : member;
        hl_type *type = hl_new_type(u, HL_STRUCT, name);
        if (!block)
            u->loose_decl.token = decl->token;
        *known = add_resource(u, HL_BLOCK, type, name, block ? block->decl : &u->loose_decl);
    }
    return *known;
}

static hl_expr *add_member(hl_unit *u, hl_block *block, const char *name, const hl_decl *given)
{
    hl_decl *decl = copy_of(u, given);
    if (decl->type->kind >= HL_VOID)
        hl_temporary(u, decl->type);
    if (!block && decl->register_class == 'c' && decl->settings[HL_REGISTER] != SMAP_NONE)
        decl->settings[HL_OFFSET] = decl->settings[HL_REGISTER] * 16;
    if (block && !(decl->modifiers & (HL_ROW_MAJOR | HL_COLUMN_MAJOR)))
        decl->modifiers |= block->decl->modifiers & (HL_ROW_MAJOR | HL_COLUMN_MAJOR);
    hl_variable *variable = block_for(u, block, name, decl);
    hl_add_field(
        u, variable->type,
        (hl_field){.name = name, .type = decl->type, .decl = decl, .row_major = hl_is_row_major(u, decl)});
    return hl_part(u, hl_use(u, variable), (uint32_t)variable->type->fields.count - 1);
}

/* SPIR-V has no struct of resources and no array of arrays of them, and glslang no array of buffers, so
 * each part is declared alone. */
static hl_expr *add_parts(hl_unit *u, hl_block *block, const char *name, const hl_decl *decl)
{
    const hl_type *type = decl->type;
    uint32_t count = hl_part_count(type), first = (uint32_t)u->resources.count;
    hl_expr **parts = EFC_NEW(&u->arena, hl_expr *, count);
    for (uint32_t i = 0; i < count; i++) {
        const hl_field *field = type->kind == HL_STRUCT ? &type->fields.items[i] : NULL;
        hl_decl *part = bare(u, decl->token, hl_part_type(u, type, i));
        part->modifiers = decl->modifiers & HL_COHERENT;
        if (field && hl_innermost(field->type)->kind == HL_MATRIX)
            part->modifiers |= field->row_major != (u->program->matrix_rules == SMAP_MATRIX_COLUMN)
                                   ? HL_ROW_MAJOR
                                   : HL_COLUMN_MAJOR;
        parts[i] = hl_add_uniform(u, block,
                                  !field        ? efc_arena_printf(&u->arena, "%s[%u]", name, i)
                                  : field->name ? efc_arena_printf(&u->arena, "%s.%s", name, field->name)
                                                : name,
                                  part);
    }
    uint32_t next = decl->settings[HL_REGISTER];
    for (size_t i = first; next != SMAP_NONE && i < u->resources.count; i++) {
        hl_variable *resource = u->resources.items[i];
        if (resource->storage == HL_BLOCK || class_of(resource) != decl->register_class)
            continue;
        hl_decl *placed = copy_of(u, decl);
        placed->settings[HL_REGISTER] = next;
        next += resource->type->components;
        resource->decl = placed;
    }
    if (decl->settings[HL_BINDING] != SMAP_NONE)
        hl_fail(u, "'%s' is several resources, so it cannot have one binding; declare each alone", name);
    return hl_join(u, decl->type, parts, count);
}

static void set_dimension(hl_unit *u, hl_variable *texture, smap_dimension dimension,
                          const hl_variable *sampler)
{
    hl_type *type =
        hl_object_type(u, hl_plain_texture(dimension), hl_vector_type(u, HL_FLOAT, 4), NULL, false);
    if (texture->has_open_dimension)
        texture->type = sampler->type->kind == HL_ARRAY ? hl_array_type(u, type, sampler->type->count) : type;
    texture->has_open_dimension = false;
    if (hl_conversion_cost(hl_innermost(texture->type), type) == HL_IMPOSSIBLE)
        hl_fail(u, "the sampler '%s' reads a %s, so it cannot read a %s here", sampler->name,
                hl_innermost(texture->type)->name, type->name);
}

/* glslang has no buffer of arrays, so such an element is wrapped in a struct, which lies the same. */
static hl_type *stored_element(hl_unit *u, const hl_type *buffer, const hl_decl *decl)
{
    hl_type *stored = hl_stored_type(u, buffer->element, HL_STD430);
    if (stored->kind != HL_ARRAY)
        return stored;
    hl_type *wrapper = hl_new_type(u, HL_STRUCT, "efc_element");
    hl_add_field(u, wrapper,
                 (hl_field){.name = "items",
                            .type = stored,
                            .decl = bare(u, decl->token, stored),
                            .row_major = buffer->row_major});
    return hl_stored_struct(u, wrapper, HL_STD430);
}

hl_expr *hl_add_uniform(hl_unit *u, hl_block *block, const char *name, const hl_decl *decl)
{
    hl_type *type = decl->type, *single = type->kind == HL_ARRAY ? type->element : type;
    bool is_block = decl->modifiers & (HL_CONSTANT_BUFFER | HL_TEXTURE_BUFFER | HL_PUSH_CONSTANT);
    if (!is_block && !type->has_objects)
        return add_member(u, block, name, decl);
    if (type->kind == HL_ARRAY && !type->count)
        hl_fail(u, "the array '%s' needs a size; unbounded arrays of resources are not supported", name);
    if (is_block && single->kind == HL_ARRAY)
        hl_fail(u, "'%s' is an array of arrays of blocks; give it one dimension", name);
    if (is_block && (single->kind != HL_STRUCT || !single->is_complete || single->has_objects))
        hl_fail(u, "push constants must be a cbuffer, or a struct of numbers");
    if (!is_block && (!hl_is_object(single) || (single->kind == HL_BUFFER && single != type)))
        return add_parts(u, block, name, decl);
    hl_variable *resource = add_resource(u, is_block ? HL_BLOCK : HL_RESOURCE, type, name, decl);
    resource->read_only = true;
    resource->has_open_dimension =
        type == single && hl_is_object(type) && hl_equal_any_case(efc_str_of(type->name), "texture");
    if (single->kind == HL_BUFFER)
        resource->stored = stored_element(u, single, decl);
    if (hl_has_flag(single, HL_QUEUE))
        hl_counter(u, hl_use(u, resource));
    return hl_use(u, resource);
}

hl_expr *hl_add_specialisation_constant(hl_unit *u, const char *name, const hl_decl *decl)
{
    hl_scalar scalar = decl->type->scalar;
    if (decl->type->kind != HL_SCALAR || hl_is_wide(scalar) || !decl->value)
        hl_fail(u, "a specialization constant must be one bool, int, uint or float, with a default value");
    smap_constant constant = {efc_arena_strdup(u->result_arena, name), decl->settings[HL_CONSTANT_ID],
                              hl_reflected_scalar(scalar), hl_value_bits(hl_value(decl->value, 0), scalar)};
    for (size_t i = 0; i < u->interface->constants.count; i++)
        if (u->interface->constants.items[i].id == constant.id)
            hl_fail(u, "'%s' already has the constant_id %u", u->interface->constants.items[i].name,
                    constant.id);
    EFC_ARENA_PUSH(u->result_arena, u->interface->constants, constant);
    /* The program reads a copy, or glslang would make specialization constants of its expressions too. */
    hl_variable *given = hl_new_variable(u, HL_SPECIALISED, decl->type, name);
    hl_variable *copy = hl_new_variable(u, HL_PRIVATE, decl->type, NULL);
    given->decl = decl;
    copy->read_only = true;
    hl_append_expr(u, &u->start_up, hl_store(u, hl_use(u, copy), hl_use(u, given)));
    return hl_use(u, copy);
}

/* The global under a resource, or under an element of an array of them. */
static hl_variable *global_of(hl_unit *u, const hl_expr *e, const char *otherwise)
{
    e = e->kind == HL_INDEX ? e->args[0] : e;
    if (e->kind != HL_VARIABLE || e->variable->storage != HL_RESOURCE)
        hl_fail(u, "%s", otherwise);
    return e->variable;
}

static hl_expr *companion_of(hl_unit *u, const hl_expr *e, const hl_variable *global)
{
    hl_expr *companion = hl_use(u, global->companion);
    return e->kind == HL_INDEX && companion->type->kind == HL_ARRAY ? hl_index(u, companion, e->args[1])
                                                                    : companion;
}

void hl_set_legacy_texture(hl_unit *u, hl_expr *sampler, hl_expr *texture)
{
    static const char advice[] = "a sampler_state needs one sampler and one global texture";
    if (sampler->type->kind != HL_SAMPLER || texture->type->kind != HL_TEXTURE)
        hl_fail(u, "%s", advice);
    hl_variable *global = global_of(u, sampler, advice);
    global->companion = global_of(u, texture, advice);
    if (sampler->type->object->dimension)
        set_dimension(u, global->companion, sampler->type->object->dimension, global);
}

/* Unless it names one, a Direct3D 9 sampler has a texture with its own name and register number. */
static void give_texture(hl_unit *u, hl_variable *sampler, smap_dimension dimension)
{
    smap_dimension declared = hl_innermost(sampler->type)->object->dimension;
    if (!sampler->companion) {
        hl_decl *decl = copy_of(u, sampler->decl);
        decl->register_class = 't';
        if (decl->settings[HL_BINDING] != SMAP_NONE)
            hl_fail(u, "'%s' is a texture and a sampler, so it cannot have one binding; declare each alone",
                    sampler->name);
        hl_type *any =
            hl_object_type(u, hl_plain_texture(dimension), hl_vector_type(u, HL_FLOAT, 4), NULL, false);
        sampler->companion = add_resource(u, HL_RESOURCE, any, sampler->name, decl);
        sampler->companion->has_open_dimension = true;
    }
    set_dimension(u, sampler->companion, declared ? declared : dimension, sampler);
    set_dimension(u, sampler->companion, dimension, sampler);
}

hl_expr *hl_legacy_texture(hl_unit *u, hl_expr *sampler, smap_dimension dimension)
{
    hl_variable *global =
        global_of(u, sampler, "this sampler has no texture; pass a global 'sampler2D' straight to it");
    give_texture(u, global, dimension);
    return companion_of(u, sampler, global);
}

hl_expr *hl_counter(hl_unit *u, hl_expr *buffer)
{
    hl_variable *global = global_of(u, buffer, "this buffer has no counter; use the global itself");
    if (!global->companion) {
        hl_type *number = hl_scalar_type(u, HL_UINT);
        hl_type *type =
            hl_object_type(u, hl_object_named(efc_str_of("RWStructuredBuffer")), number, NULL, false);
        hl_decl *decl = bare(u, global->decl->token, NULL);
        decl->settings[HL_BINDING] = global->decl->settings[HL_COUNTER_BINDING];
        decl->settings[HL_SET] = global->decl->settings[HL_SET];
        decl->settings[HL_SPACE] = global->decl->settings[HL_SPACE];
        global->companion =
            add_resource(u, HL_RESOURCE, type, efc_arena_printf(&u->arena, "%s@count", global->name), decl);
        global->companion->stored = number;
    }
    return companion_of(u, buffer, global);
}

static smap_resource_kind kind_of(const hl_variable *resource, const hl_type *type)
{
    if (resource->storage == HL_BLOCK && resource->decl->modifiers & HL_PUSH_CONSTANT)
        return SMAP_RESOURCE_PUSH_CONSTANTS;
    if (resource->storage == HL_BLOCK)
        return class_of(resource) == 't' ? SMAP_RESOURCE_STORAGE_BUFFER : SMAP_RESOURCE_UNIFORM_BLOCK;
    if (type->kind == HL_TEXTURE)
        return hl_has_flag(type, HL_WRITABLE) ? SMAP_RESOURCE_STORAGE_TEXTURE : SMAP_RESOURCE_TEXTURE;
    return type->kind == HL_SAMPLER ? SMAP_RESOURCE_SAMPLER : SMAP_RESOURCE_STORAGE_BUFFER;
}

static efc_resource describe(hl_unit *u, hl_variable *resource)
{
    hl_type *type = hl_innermost(resource->type);
    const hl_decl *decl = resource->decl;
    const uint32_t *settings = decl->settings;
    efc_resource r = {.register_class = class_of(resource),
                      .register_index = settings[HL_REGISTER],
                      .register_space = settings[HL_SPACE] == SMAP_NONE ? 0 : settings[HL_SPACE],
                      .vk_set = settings[HL_SET] == SMAP_NONE ? 0 : settings[HL_SET],
                      .vk_binding = settings[HL_BINDING],
                      .token = decl->token->at};
    r.shape = (smap_resource){.name = efc_arena_strdup(u->result_arena, resource->name),
                              .kind = kind_of(resource, type),
                              .array_count = resource->type->count,
                              .writable = hl_has_flag(type, HL_WRITABLE),
                              .arrayed = hl_has_flag(type, HL_ARRAYED),
                              .multisampled = hl_has_flag(type, HL_MULTISAMPLED),
                              .comparison = hl_has_flag(type, HL_COMPARISON)};
    u->at = decl->token;
    if (r.register_index != SMAP_NONE && decl->register_class != r.register_class) {
        hl_warn(u, "'%s' needs a '%c' register, not '%c', so it gets a free slot", resource->name,
                r.register_class, decl->register_class);
        r.register_index = SMAP_NONE;
    }
    if (type->kind == HL_TEXTURE) {
        r.shape.dimension = type->object->dimension;
        r.shape.scalar = hl_reflected_scalar(hl_texel_scalar(type));
    }
    if (resource->storage == HL_BLOCK) {
        hl_type *stored = hl_stored_struct(u, type, HL_STD140);
        resource->stored = type == resource->type ? stored : hl_array_type(u, stored, resource->type->count);
    }
    if (resource->stored)
        hl_describe_members(u, resource, &r.shape);
    return r;
}

void hl_describe_resources(hl_unit *u)
{
    bool has_push_constants = false;
    for (size_t i = 0; i < u->resources.count; i++) {
        hl_variable *resource = u->resources.items[i];
        const hl_type *type = hl_innermost(resource->type);
        u->at = resource->decl->token;
        if (type->kind == HL_SAMPLER && type->object->dimension)
            give_texture(u, resource, type->object->dimension);
        efc_resource described = describe(u, resource);
        if (described.shape.kind == SMAP_RESOURCE_PUSH_CONSTANTS &&
            (has_push_constants || described.shape.array_count))
            hl_fail(u, "a program can have only one block of push constants; merge them");
        has_push_constants |= described.shape.kind == SMAP_RESOURCE_PUSH_CONSTANTS;
        EFC_ARENA_PUSH(u->result_arena, u->interface->resources, described);
    }
}
