#include "draw/bindings.h"

#include "draw/resources.h"

typedef struct chooser {
    smd_context *context;
    const smd_program *program;
    const smd_sources *sources;
    smd_binding *bindings;
} chooser;

/* Within a layer, an element's own name beats its array's. */
static const smd_value *find_in(const chooser *c, size_t layer, const smd_slot *slot, smd_value_kind kind)
{
    const smd_value *value = smd_params_find(c->sources->layers[layer], slot->name, kind);
    smd_name array = c->context->names.records.items[slot->name]->array;
    return value || array == slot->name ? value : smd_params_find(c->sources->layers[layer], array, kind);
}

static const char *name_of(const chooser *c, const smd_slot *slot)
{
    return smd_names_text(&c->context->names, slot->name);
}

/* ---- Textures and buffers ---- */

static const char *misfit(const chooser *c, const smd_slot *slot, const smd_texture *texture)
{
    const smd_texture_desc *desc = &texture->desc;
    if (desc->dimension != slot->dimension ||
        (desc->dimension == SMAP_DIMENSION_2D && (desc->layers != 0) != slot->arrayed))
        return "has other dimensions than the shader's";
    if ((desc->format == SMD_FORMAT_R32UI) != (slot->scalar == SMAP_SCALAR_UINT))
        return "and the shader's disagree on whether texels are integers";
    if (slot->comparison && !smd_format_is_depth(desc->format))
        return "has no depth to compare";
    if (texture->target && texture->target == c->sources->target)
        return "belongs to the target that is being drawn";
    if (slot->kind == SMAP_RESOURCE_STORAGE_TEXTURE && !desc->writable)
        return "is not writable";
    return NULL;
}

static const smd_texture *choose_texture(const chooser *c, const smd_slot *slot)
{
    smd_host *host = &c->context->host;
    const smd_texture *texture = slot->name == SMD_T_LIGHT_MAP ? c->sources->light_map : NULL;
    for (size_t layer = 0; !texture && layer < SMD_SOURCE_COUNT; layer++) {
        const smd_value *value = find_in(c, layer, slot, SMD_VALUE_TEXTURE);
        texture = value ? value->texture : NULL;
    }
    const char *fault = texture ? misfit(c, slot, texture) : NULL;
    if (!texture || (fault && texture->builtin)) {
        if (slot->kind == SMAP_RESOURCE_STORAGE_TEXTURE) {
            smd_report_once(host, SMD_ERROR, "no writable texture is set for '%s'", name_of(c, slot));
            return NULL;
        }
        bool is_light = slot->name == SMD_T_ENVIRONMENT || slot->name == SMD_T_ENVIRONMENT_CUBE;
        return smd_builtin_for_slot(c->context,
                                    texture    ? texture->builtin
                                    : is_light ? "black"
                                               : "white",
                                    slot);
    }
    if (fault)
        smd_report_once(host, SMD_ERROR, "the texture for '%s' %s", name_of(c, slot), fault);
    return fault ? NULL : texture;
}

static const smd_buffer *choose_buffer(const chooser *c, const smd_slot *slot)
{
    for (size_t layer = 0; layer < SMD_SOURCE_COUNT; layer++) {
        const smd_value *value = find_in(c, layer, slot, SMD_VALUE_BUFFER);
        if (value && value->buffer)
            return value->buffer;
    }
    smd_report_once(&c->context->host, SMD_ERROR, "no buffer is set for '%s'", name_of(c, slot));
    return NULL;
}

/* ---- Samplers ---- */

static void complete_from(const chooser *c, size_t layer, const smd_slot *slot, smap_sampling *sampling)
{
    const smd_value *value = find_in(c, layer, slot, SMD_VALUE_SAMPLING);
    if (value)
        smd_sampling_complete(sampling, value->sampling);
}

/* A sampler takes what is set for its own name or for the textures that it reads, the first first,
 * and then those textures' defaults. A texture's slot counts as a sampler that reads only it. */
static void *choose_sampler(const chooser *c, uint32_t index)
{
    const smd_program *program = c->program;
    const smd_slot *slot = &program->slots[index];
    uint8_t read[SMD_MAX_SLOTS] = {(uint8_t)index};
    uint32_t read_count = slot->kind == SMAP_RESOURCE_TEXTURE;
    for (uint32_t i = 0; i < program->pair_count; i++)
        if (program->pairs[i].sampler == index - slot->element)
            read[read_count++] = program->pairs[i].texture;

    smap_sampling sampling = {0};
    for (size_t layer = 0; layer < SMD_SOURCE_COUNT; layer++) {
        if (!smd_params_may_have(c->sources->layers[layer], SMD_VALUE_SAMPLING))
            continue;
        complete_from(c, layer, slot, &sampling);
        for (uint32_t i = 0; i < read_count; i++)
            complete_from(c, layer, &program->slots[read[i]], &sampling);
    }
    bool compares = slot->kind == SMAP_RESOURCE_SAMPLER && slot->comparison;
    for (uint32_t i = 0; i < read_count; i++) {
        const smd_texture *texture = c->bindings[read[i]].texture;
        if (!texture->builtin) /* one texel looks the same however it is sampled */
            smd_sampling_complete(&sampling, texture->desc.sampling);
        if (!compares && !(c->context->device->filterable_mask >> texture->desc.format & 1))
            sampling.filter = SMAP_FILTER_POINT;
    }
    smd_sampling_complete(&sampling, (smap_sampling){SMAP_FILTER_POINT, SMAP_WRAP_CLAMP, SMAP_WRAP_CLAMP,
                                                     true, SMAP_COMPARE_LEQUAL});
    sampling.has_compare = compares;
    return smd_sampler_get(c->context, sampling);
}

bool smd_bindings_choose(smd_context *context, const smd_program *program, const smd_sources *sources,
                         smd_binding *bindings)
{
    const chooser c = {context, program, sources, bindings};
    for (uint32_t i = 0; i < program->slot_count; i++) {
        const smd_slot *slot = &program->slots[i];
        bindings[i] = (smd_binding){0};
        if (slot->kind == SMAP_RESOURCE_SAMPLER)
            continue;
        if (slot->kind == SMAP_RESOURCE_STORAGE_BUFFER)
            bindings[i].buffer = choose_buffer(&c, slot);
        else
            bindings[i].texture = choose_texture(&c, slot);
        if (!bindings[i].buffer && !bindings[i].texture)
            return false;
    }
    for (uint32_t i = 0; i < program->slot_count; i++) {
        if (program->slots[i].kind != SMAP_RESOURCE_SAMPLER &&
            program->slots[i].kind != SMAP_RESOURCE_TEXTURE)
            continue;
        bindings[i].sampler = choose_sampler(&c, i);
        if (!bindings[i].sampler)
            return false;
    }
    return true;
}
