#include "cli/describe.h"

#include "effect/states.h"

#include <stdlib.h>

/* A pass with more variants has only its index. */
enum { LISTED_VARIANTS = 4096 };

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

/* ---- Values. cJSON prints a number by trial and error, which is slow, so these are given as text. ---- */

static cJSON *integer(uint64_t value)
{
    char text[24], *first = text + sizeof text - 1;
    *first = '\0';
    do
        *--first = (char)('0' + value % 10);
    while (value /= 10);
    return cJSON_CreateRaw(first);
}

static void add_integer(cJSON *object, const char *key, uint64_t value)
{
    cJSON_AddItemToObjectCS(object, key, integer(value));
}

static void add_slot(cJSON *object, const char *key, uint32_t slot)
{
    cJSON_AddItemToObjectCS(object, key, slot == SMAP_NONE ? cJSON_CreateNull() : integer(slot));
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

static cJSON *add_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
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
    add_integer(object, "formatVersion", info->format_version);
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
        cJSON *item = add_object(list);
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
        cJSON *item = add_object(list);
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
    add_integer(item, "rows", uniform->rows);
    add_integer(item, "columns", uniform->columns);
    add_integer(item, "offset", uniform->offset);
    add_integer(item, "d3dOffset", uniform->d3d_offset);
    if (uniform->array_count) {
        add_integer(item, "arrayCount", uniform->array_count);
        add_integer(item, "arrayStride", uniform->array_stride);
    }
    if (uniform->matrix_stride) {
        add_integer(item, "matrixStride", uniform->matrix_stride);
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
        add_integer(item, "arrayCount", resource->array_count);
    if (resource->writable)
        cJSON_AddTrueToObject(item, "writable");
    if (resource->kind <= SMAP_RESOURCE_STORAGE_BUFFER) {
        add_integer(item, "size", resource->size);
        cJSON *members = cJSON_AddArrayToObject(item, "members");
        for (uint32_t m = 0; m < resource->member_count; m++)
            add_uniform(arena, add_object(members), resource, &resource->members[m]);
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
        cJSON *item = add_object(list);
        cJSON_AddStringToObject(item, "semantic", attribute->semantic);
        add_integer(item, "semanticIndex", attribute->semantic_index);
        add_optional(item, "glName", attribute->gl_name);
        add_slot(item, "location", attribute->location);
        cJSON_AddStringToObject(item, "type",
                                efc_type_name(arena, attribute->scalar, 1, attribute->components));
        add_integer(item, "components", attribute->components);
        cJSON_AddBoolToObject(item, "used", attribute->used);
    }
}

static cJSON *describe_reflection(const smap_reflection *r)
{
    efc_arena arena = {0};
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "entryPoint", r->entry_point);
    cJSON *list = cJSON_AddArrayToObject(object, "resources");
    for (uint32_t i = 0; i < r->resource_count; i++)
        add_resource(&arena, add_object(list), &r->resources[i]);
    list = cJSON_AddArrayToObject(object, "samplerPairs");
    for (const smap_sampler_pair *pair = r->pairs; pair < r->pairs + r->pair_count; pair++) {
        cJSON *item = add_object(list);
        cJSON_AddStringToObject(item, "glName", pair->gl_name);
        cJSON_AddStringToObject(item, "texture", r->resources[pair->texture].name);
        add_optional(item, "sampler", pair->sampler == SMAP_NONE ? NULL : r->resources[pair->sampler].name);
    }
    add_attributes(&arena, cJSON_AddArrayToObject(object, "inputs"), r->inputs, r->input_count);
    add_attributes(&arena, cJSON_AddArrayToObject(object, "outputs"), r->outputs, r->output_count);
    list = cJSON_AddArrayToObject(object, "constants");
    for (const smap_constant *constant = r->constants; constant < r->constants + r->constant_count;
         constant++) {
        cJSON *item = add_object(list);
        cJSON_AddStringToObject(item, "name", constant->name);
        add_integer(item, "id", constant->id);
        cJSON_AddStringToObject(item, "type", efc_type_name(&arena, constant->scalar, 1, 1));
        cJSON_AddItemToObject(
            item, "default",
            scalar_value(constant->scalar, (const uint8_t *)(const uint32_t[2]){constant->default_bits}));
    }
    cJSON_AddItemToObject(object, "extensions", strings(r->extensions, r->extension_count));
    list = r->workgroup_size[0] ? cJSON_AddArrayToObject(object, "workgroupSize") : NULL;
    for (size_t i = 0; list && i < EFC_COUNT(r->workgroup_size); i++)
        cJSON_AddItemToArray(list, integer(r->workgroup_size[i]));
    add_integer(object, "clipDistances", r->clip_distance_count);
    cJSON_AddBoolToObject(object, "hasFlatVaryings", r->has_flat_varyings);
    efc_arena_free(&arena);
    return object;
}

/* ---- The whole document. Each effect, material, shader and reflection is a line of its own. ---- */

typedef struct document {
    efc_archive *archive;
    uint32_t target_mask;
    efc_code_hook *hook;
    void *user;
    efc_table shader_places;
    efc_buf shaders;
} document;

/* Takes the item over. */
static void put_item(efc_buf *out, size_t place, cJSON *item)
{
    char *text = cJSON_PrintUnformatted(item);
    efc_buf_puts(out, place ? ",\n" : "\n");
    efc_buf_puts(out, text ? text : "null");
    cJSON_free(text);
    cJSON_Delete(item);
}

/* Lists those of the pass's shaders that are new. It takes a target at a time, as they are stored. */
static void list_shaders(document *d, const smap_pass *pass, const efc_pass_space *space)
{
    size_t first = d->shader_places.count;
    cJSON **objects = efc_alloc(space->shaders.count, sizeof(cJSON *));
    for (size_t s = 0; s < space->shaders.count; s++) {
        uint32_t fresh = (uint32_t)d->shader_places.count;
        if (efc_table_add(&d->shader_places, (efc_hash){space->shaders.items[s].shader, 0}, fresh) == fresh) {
            objects[s] = cJSON_CreateObject();
            cJSON_AddStringToObject(objects[s], "stage", smap_stage_name(space->shaders.items[s].stage));
            for (int t = 0; t < SMAP_TARGET_COUNT; t++) {
                if (!((pass->target_mask & d->target_mask) >> t & 1))
                    continue;
                cJSON *code = cJSON_AddObjectToObject(objects[s], smap_target_name(t));
                add_integer(code, "size",
                            efc_archive_code_size(d->archive, space->shaders.items[s].shader, t));
                add_integer(code, "reflection",
                            efc_archive_form(d->archive, space->shaders.items[s].shader, t));
            }
        }
    }
    for (int t = 0; d->hook && t < SMAP_TARGET_COUNT; t++)
        for (size_t s = 0; s < space->shaders.count; s++)
            if (objects[s] && cJSON_HasObjectItem(objects[s], smap_target_name(t)))
                d->hook(d->user, cJSON_GetObjectItem(objects[s], smap_target_name(t)),
                        space->shaders.items[s], t);
    for (size_t s = 0; s < space->shaders.count; s++)
        if (objects[s])
            put_item(&d->shaders, first++, objects[s]);
    free((void *)objects);
}

static cJSON *shader_place(const document *d, smap_shader shader)
{
    return integer(efc_table_get(&d->shader_places, (efc_hash){shader, 0}));
}

static cJSON *index_step(const document *d, const efc_pass_space *space, cJSON *nodes, efc_table *places,
                         efc_ref ref)
{
    if (efc_ref_is_constant(ref))
        return ref ? shader_place(d, space->shaders.items[ref - 1].shader) : cJSON_CreateNull();
    uint32_t fresh = (uint32_t)places->count, place = efc_table_add(places, (efc_hash){ref, 0}, fresh);
    if (place == fresh) {
        uint32_t axis = efc_diagram_axis(&space->diagram, ref);
        cJSON *node = add_object(nodes);
        add_integer(node, "axis", axis);
        cJSON *next = cJSON_AddArrayToObject(node, "next");
        for (uint32_t m = 0; m < space->diagram.member_counts[axis]; m++)
            cJSON_AddItemToArray(
                next, index_step(d, space, nodes, places, efc_diagram_child(&space->diagram, ref, axis, m)));
    }
    return cJSON_CreateNumber(-1.0 - place);
}

static void add_variants(const document *d, cJSON *list, const smap_pass *pass)
{
    smap_key key;
    smap_variant variant;
    for (uint64_t n = 0;
         smap_variant_key(pass, n, &key) == SMAP_OK && smap_variant_find(pass, key, &variant) == SMAP_OK;
         n++) {
        cJSON *item = add_object(list), *keywords = cJSON_AddArrayToObject(item, "keywords");
        efc_choice choice = efc_choice_of_key(pass, key);
        for (uint32_t a = 0; a < pass->axis_count; a++)
            if (*pass->axes[a].keywords[choice.member[a]])
                cJSON_AddItemToArray(keywords,
                                     cJSON_CreateStringReference(pass->axes[a].keywords[choice.member[a]]));
        for (int stage = 0; stage < SMAP_STAGE_COUNT; stage++)
            if (variant.shaders[stage] != SMAP_NONE)
                cJSON_AddItemToObjectCS(item, smap_stage_name(stage),
                                        shader_place(d, variant.shaders[stage]));
    }
}

static cJSON *describe_whole_pass(document *d, const smap_pass *pass)
{
    cJSON *object = efc_describe_pass(pass);
    efc_pass_space space = efc_archive_space(d->archive, pass);
    list_shaders(d, pass, &space);
    add_integer(object, "variantCount", pass->variant_count);
    add_integer(object, "shaderCount", space.shaders.count);
    if (pass->variant_count <= LISTED_VARIANTS)
        add_variants(d, cJSON_AddArrayToObject(object, "variants"), pass);
    cJSON *index = cJSON_AddObjectToObject(object, "index"), *nodes = cJSON_AddArrayToObject(index, "nodes");
    efc_table places = {0};
    for (int stage = 0; stage < SMAP_STAGE_COUNT; stage++)
        if (pass->stage_mask >> stage & 1)
            cJSON_AddItemToObject(index, smap_stage_name(stage),
                                  index_step(d, &space, nodes, &places, space.stages[stage]));
    efc_table_free(&places);
    efc_pass_space_free(&space);
    return object;
}

/* Leaves the document's object open. */
static void put_summary(efc_buf *out, const efc_archive *archive)
{
    char hash[EFC_HASH_TEXT_SIZE];
    efc_hash_format((efc_hash){archive->info.hash.low, archive->info.hash.high}, hash);
    cJSON *object = efc_describe_info(&archive->info);
    cJSON_AddStringToObject(object, "hash", hash);
    efc_archive_sizes sizes = efc_archive_measure(archive);
    cJSON *bytes = cJSON_AddObjectToObject(object, "sizes");
    add_integer(bytes, "total", archive->info.size);
    add_integer(bytes, "effects", sizes.effects);
    add_integer(bytes, "materials", sizes.materials);
    add_integer(bytes, "reflection", sizes.reflection);
    for (int t = 0; t < SMAP_TARGET_COUNT; t++)
        if (archive->info.target_mask >> t & 1)
            add_integer(bytes, smap_target_name(t), sizes.code[t]);
    char *text = cJSON_PrintUnformatted(object);
    efc_buf_append(out, text, text ? strlen(text) - 1 : 0);
    cJSON_free(text);
    cJSON_Delete(object);
}

void efc_describe_archive(efc_buf *out, efc_archive *archive, uint32_t target_mask, efc_code_hook *hook,
                          void *user)
{
    document d = {.archive = archive, .target_mask = target_mask, .hook = hook, .user = user};
    put_summary(out, archive);
    efc_buf_puts(out, ",\n\"effects\":[");
    const smap_effect *effect;
    for (uint32_t e = 0; e < archive->info.effect_count && (effect = efc_archive_effect(archive, e)); e++) {
        cJSON *object = efc_describe_effect(effect), *passes = cJSON_AddArrayToObject(object, "passes");
        for (uint32_t p = 0; p < effect->pass_count; p++)
            cJSON_AddItemToArray(passes, describe_whole_pass(&d, &effect->passes[p]));
        put_item(out, e, object);
        smap_free(archive->map, effect);
    }
    efc_buf_puts(out, "],\n\"materials\":[");
    const smap_material *material;
    for (uint32_t m = 0; m < archive->info.material_count && (material = efc_archive_material(archive, m));
         m++) {
        put_item(out, m, efc_describe_material(material));
        smap_free(archive->map, material);
    }
    efc_buf_puts(out, "],\n\"shaders\":[");
    efc_buf_append(out, d.shaders.data, d.shaders.size);
    efc_buf_puts(out, "],\n\"reflections\":[");
    for (size_t f = 0; f < archive->forms.count; f++)
        put_item(out, f, describe_reflection(archive->forms.items[f]));
    efc_buf_puts(out, "]}\n");
    efc_buf_free(&d.shaders);
    efc_table_free(&d.shader_places);
}
