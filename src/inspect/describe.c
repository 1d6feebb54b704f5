#include "inspect/describe.h"

#include "base/json_write.h"
#include "effect/states.h"

#include <stdlib.h>

const char *efc_type_name(efc_arena *arena, smap_scalar scalar, uint32_t rows, uint32_t columns)
{
    static const char *const scalars[] = {"float", "int", "uint", "bool", "double", "int64_t", "uint64_t"};
    if (rows > 1)
        return efc_arena_printf(arena, "%s%ux%u", scalars[scalar], rows, columns);
    return columns > 1 ? efc_arena_printf(arena, "%s%u", scalars[scalar], columns) : scalars[scalar];
}

const char *efc_resource_kind_name(smap_resource_kind kind)
{
    static const char *const names[] = {"uniformBlock", "pushConstants",  "storageBuffer",
                                        "texture",      "storageTexture", "sampler"};
    return names[kind];
}

const char *efc_dimension_name(smap_dimension dimension)
{
    static const char *const names[] = {"none", "1D", "2D", "3D", "cube", "buffer", "subpass"};
    return names[dimension];
}

/* ---- Values ---- */

static void add_slot(cJSON *object, const char *key, uint32_t slot)
{
    cJSON_AddItemToObjectCS(object, key, slot == SMAP_NONE ? cJSON_CreateNull() : efc_json_whole(slot));
}

/* With the fewest digits that give the same float, so 0.1 is not 0.10000000149. */
static cJSON *short_float(float value)
{
    char text[32];
    for (int digits = 6; digits <= 9; digits++) {
        strfromd(text, sizeof text, (char[]){'%', '.', (char)('0' + digits), 'g', '\0'}, value);
        if (strtof(text, NULL) == value)
            break;
    }
    return cJSON_CreateNumber(strtod(text, NULL));
}

static void add_optional(cJSON *object, const char *key, const char *text)
{
    if (text && *text)
        cJSON_AddStringToObject(object, key, text);
}

static cJSON *strings(const char *const *items, uint32_t count)
{
    return count ? cJSON_CreateStringArray(items, (int)count) : cJSON_CreateArray();
}

static void add_names(cJSON *object, const char *key, uint32_t mask, bool stages)
{
    cJSON *list = cJSON_AddArrayToObject(object, key);
    for (int i = 0; i < SMAP_TARGET_COUNT; i++)
        if (mask >> i & 1)
            cJSON_AddItemToArray(list, cJSON_CreateString(stages ? smap_stage_name(i) : smap_target_name(i)));
}

/* ---- Effects and materials ---- */

cJSON *efc_describe_info(const smap_info *info)
{
    cJSON *object = cJSON_CreateObject();
    efc_json_add_whole(object, "formatVersion", info->format_version);
    add_names(object, "targets", info->target_mask, false);
    cJSON_AddStringToObject(object, "clipSpace",
                            info->clip_space == SMAP_CLIP_NATIVE ? "native" : "portable");
    cJSON_AddStringToObject(object, "matrixRules",
                            info->matrix_rules == SMAP_MATRIX_COLUMN ? "column" : "hlsl");
    return object;
}

static void add_properties(cJSON *object, const smap_property *properties, uint32_t count)
{
    cJSON *list = cJSON_AddArrayToObject(object, "properties");
    for (const smap_property *property = properties; property < properties + count; property++) {
        cJSON *item = efc_json_add_object(list);
        cJSON_AddStringToObject(item, "name", property->name);
        cJSON *values = cJSON_AddArrayToObject(item, "values");
        for (uint32_t i = 0; i < property->value_count; i++)
            cJSON_AddItemToArray(values, short_float(property->values[i]));
        add_optional(item, "keyword", property->keyword);
    }
}

static void add_textures(cJSON *object, const smap_texture *textures, uint32_t count)
{
    cJSON *list = cJSON_AddArrayToObject(object, "textures");
    for (const smap_texture *texture = textures; texture < textures + count; texture++) {
        cJSON *item = efc_json_add_object(list);
        cJSON_AddStringToObject(item, "name", texture->name);
        if (texture->dimension)
            cJSON_AddStringToObject(item, "dimension", efc_dimension_name(texture->dimension));
        add_optional(item, "image", texture->image);
        efc_sampling_to_json(item, &texture->sampling);
    }
}

static void add_states(cJSON *object, const smap_render_states *states, uint32_t mask)
{
    cJSON *item = cJSON_AddObjectToObject(object, "renderStates");
    for (int state = 0; state < SMAP_STATE_COUNT; state++)
        if (mask >> state & 1)
            efc_state_to_json(item, state, states->value[state]);
}

cJSON *efc_describe_material(const smap_material *material)
{
    static const char *const sort_modes[] = {"auto", "material", "depth"};
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "name", material->name);
    add_optional(object, "effect", material->effect);
    add_properties(object, material->properties, material->property_count);
    add_textures(object, material->textures, material->texture_count);
    cJSON *keywords = cJSON_AddObjectToObject(object, "keywords");
    for (uint32_t k = 0; k < material->keyword_count; k++)
        cJSON_AddBoolToObject(keywords, material->keywords[k].name, material->keywords[k].on);
    add_states(object, &material->states, material->state_mask);
    if (material->has_render_queue)
        cJSON_AddNumberToObject(object, "renderQueue", material->render_queue);
    cJSON_AddStringToObject(object, "sortMode", sort_modes[material->sort_mode]);
    cJSON_AddBoolToObject(object, "useInstance", material->use_instance);
    return object;
}

cJSON *efc_describe_effect(const smap_effect *effect)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "name", effect->name);
    cJSON_AddItemToObject(object, "aliases", strings(effect->aliases, effect->alias_count));
    cJSON_AddNumberToObject(object, "renderQueue", effect->render_queue);
    add_properties(object, effect->properties, effect->property_count);
    add_textures(object, effect->textures, effect->texture_count);
    cJSON *presets = cJSON_AddArrayToObject(object, "presets");
    for (uint32_t p = 0; p < effect->preset_count; p++)
        cJSON_AddItemToArray(presets, efc_describe_material(&effect->presets[p]));
    return object;
}

cJSON *efc_describe_pass(const smap_pass *pass)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "lightMode", pass->light_mode);
    add_names(object, "stages", pass->stage_mask, true);
    add_names(object, "targets", pass->target_mask, false);
    cJSON *axes = cJSON_AddArrayToObject(object, "axes");
    for (uint32_t a = 0; a < pass->axis_count; a++)
        cJSON_AddItemToArray(axes, strings(pass->axes[a].keywords, pass->axes[a].keyword_count));
    cJSON_AddBoolToObject(object, "useMaterialRenderStates", pass->use_material_render_states);
    add_states(object, &pass->states, UINT32_MAX);
    return object;
}

/* ---- Reflection ---- */

static cJSON *scalar_value(smap_scalar scalar, const uint8_t *bytes)
{
    union {
        float f32;
        int32_t i32;
        uint32_t u32;
        double f64;
        int64_t i64;
        uint64_t u64;
    } value;
    memcpy(&value, bytes, sizeof value);
    const double numbers[] = {0,         value.i32,         value.u32,        value.u32 != 0,
                              value.f64, (double)value.i64, (double)value.u64};
    return scalar == SMAP_SCALAR_FLOAT ? short_float(value.f32) : cJSON_CreateNumber(numbers[scalar]);
}

cJSON *efc_describe_default(const smap_resource *block, const smap_uniform *uniform)
{
    enum { MOST_ELEMENTS = 65536 };
    if (!uniform->has_default || uniform->array_count > MOST_ELEMENTS)
        return NULL;
    uint64_t size = uniform->scalar >= SMAP_SCALAR_DOUBLE ? 8 : 4, row_step = size, column_step = size;
    if (uniform->matrix_stride)
        *(uniform->row_major ? &row_step : &column_step) = uniform->matrix_stride;
    uint64_t each = (uint64_t)uniform->rows * uniform->columns;
    cJSON *values = cJSON_CreateArray();
    for (uint64_t i = 0; i < each * (uniform->array_count ? uniform->array_count : 1); i++) {
        uint64_t at = uniform->offset + i / each * uniform->array_stride +
                      i % each / uniform->columns * row_step + i % uniform->columns * column_step;
        uint8_t bytes[8] = {0};
        for (uint64_t b = 0; b < size && at + b < block->default_size; b++)
            bytes[b] = block->defaults[at + b];
        cJSON_AddItemToArray(values, scalar_value(uniform->scalar, bytes));
    }
    return values;
}

static void add_uniform(efc_arena *arena, cJSON *item, const smap_resource *block,
                        const smap_uniform *uniform)
{
    cJSON_AddStringToObject(item, "name", uniform->name);
    add_optional(item, "glName", uniform->gl_name);
    cJSON_AddStringToObject(item, "type",
                            efc_type_name(arena, uniform->scalar, uniform->rows, uniform->columns));
    efc_json_add_whole(item, "rows", uniform->rows);
    efc_json_add_whole(item, "columns", uniform->columns);
    efc_json_add_whole(item, "offset", uniform->offset);
    efc_json_add_whole(item, "d3dOffset", uniform->d3d_offset);
    if (uniform->array_count) {
        efc_json_add_whole(item, "arrayCount", uniform->array_count);
        efc_json_add_whole(item, "arrayStride", uniform->array_stride);
    }
    if (uniform->matrix_stride) {
        efc_json_add_whole(item, "matrixStride", uniform->matrix_stride);
        cJSON_AddBoolToObject(item, "rowMajor", uniform->row_major);
    }
    cJSON_AddItemToObject(item, "default", efc_describe_default(block, uniform));
}

static void add_resource(efc_arena *arena, cJSON *item, const smap_resource *resource)
{
    cJSON_AddStringToObject(item, "name", resource->name);
    add_optional(item, "glName", resource->gl_name);
    cJSON_AddStringToObject(item, "kind", efc_resource_kind_name(resource->kind));
    cJSON_AddBoolToObject(item, "used", resource->used);
    add_slot(item, "set", resource->set);
    add_slot(item, "binding", resource->binding);
    add_slot(item, "mslIndex", resource->msl_index);
    add_slot(item, "glIndex", resource->gl_index);
    if (resource->array_count)
        efc_json_add_whole(item, "arrayCount", resource->array_count);
    if (resource->writable)
        cJSON_AddTrueToObject(item, "writable");
    if (resource->kind <= SMAP_RESOURCE_STORAGE_BUFFER) {
        efc_json_add_whole(item, "size", resource->size);
        cJSON *members = cJSON_AddArrayToObject(item, "members");
        for (uint32_t m = 0; m < resource->member_count; m++)
            add_uniform(arena, efc_json_add_object(members), resource, &resource->members[m]);
        return;
    }
    if (resource->kind != SMAP_RESOURCE_SAMPLER) {
        cJSON_AddStringToObject(item, "dimension", efc_dimension_name(resource->dimension));
        cJSON_AddStringToObject(item, "scalar", efc_type_name(arena, resource->scalar, 1, 1));
        cJSON_AddBoolToObject(item, "arrayed", resource->arrayed);
        cJSON_AddBoolToObject(item, "multisampled", resource->multisampled);
    }
    cJSON_AddBoolToObject(item, "comparison", resource->comparison);
}

static void add_attributes(efc_arena *arena, cJSON *list, const smap_attribute *attributes, uint32_t count)
{
    for (const smap_attribute *attribute = attributes; attribute < attributes + count; attribute++) {
        cJSON *item = efc_json_add_object(list);
        cJSON_AddStringToObject(item, "semantic", attribute->semantic);
        efc_json_add_whole(item, "semanticIndex", attribute->semantic_index);
        add_optional(item, "glName", attribute->gl_name);
        add_slot(item, "location", attribute->location);
        cJSON_AddStringToObject(item, "type",
                                efc_type_name(arena, attribute->scalar, 1, attribute->components));
        efc_json_add_whole(item, "components", attribute->components);
        cJSON_AddBoolToObject(item, "used", attribute->used);
    }
}

cJSON *efc_describe_reflection(const smap_reflection *reflection)
{
    efc_arena arena = {0};
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "entryPoint", reflection->entry_point);
    cJSON *list = cJSON_AddArrayToObject(object, "resources");
    for (uint32_t i = 0; i < reflection->resource_count; i++)
        add_resource(&arena, efc_json_add_object(list), &reflection->resources[i]);
    list = cJSON_AddArrayToObject(object, "samplerPairs");
    for (const smap_sampler_pair *pair = reflection->pairs; pair < reflection->pairs + reflection->pair_count;
         pair++) {
        cJSON *item = efc_json_add_object(list);
        cJSON_AddStringToObject(item, "glName", pair->gl_name);
        cJSON_AddStringToObject(item, "texture", reflection->resources[pair->texture].name);
        add_optional(item, "sampler",
                     pair->sampler == SMAP_NONE ? NULL : reflection->resources[pair->sampler].name);
    }
    add_attributes(&arena, cJSON_AddArrayToObject(object, "inputs"), reflection->inputs,
                   reflection->input_count);
    add_attributes(&arena, cJSON_AddArrayToObject(object, "outputs"), reflection->outputs,
                   reflection->output_count);
    list = cJSON_AddArrayToObject(object, "constants");
    for (const smap_constant *constant = reflection->constants;
         constant < reflection->constants + reflection->constant_count; constant++) {
        cJSON *item = efc_json_add_object(list);
        cJSON_AddStringToObject(item, "name", constant->name);
        efc_json_add_whole(item, "id", constant->id);
        cJSON_AddStringToObject(item, "type", efc_type_name(&arena, constant->scalar, 1, 1));
        cJSON_AddItemToObject(
            item, "default",
            scalar_value(constant->scalar, (const uint8_t *)(const uint32_t[2]){constant->default_bits}));
    }
    cJSON_AddItemToObject(object, "extensions", strings(reflection->extensions, reflection->extension_count));
    list = reflection->workgroup_size[0] ? cJSON_AddArrayToObject(object, "workgroupSize") : NULL;
    for (size_t i = 0; list && i < EFC_COUNT(reflection->workgroup_size); i++)
        cJSON_AddItemToArray(list, efc_json_whole(reflection->workgroup_size[i]));
    efc_json_add_whole(object, "clipDistances", reflection->clip_distance_count);
    cJSON_AddBoolToObject(object, "hasFlatVaryings", reflection->has_flat_varyings);
    efc_arena_free(&arena);
    return object;
}
