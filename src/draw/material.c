#include "draw/material.h"

#include "draw/pipeline.h"

/* ---- From the archive ---- */

static smd_texture *find_image(smd_library *library, const smap_texture *texture)
{
    smd_context *context = library->owned.context;
    smd_texture *found = smd_texture_builtin(context, texture->image, texture->dimension);
    if (!found && library->desc.find_texture)
        return library->desc.find_texture(library->desc.user, texture->image, texture->dimension);
    if (!found)
        smd_report_once(&context->host, SMD_WARNING, "'%s' keeps its default: nothing loads the image '%s'",
                        texture->name, texture->image);
    return found;
}

static bool set_textures(smd_library *library, smd_params *params, const smap_texture *textures,
                         uint32_t count)
{
    for (const smap_texture *texture = textures; count--; texture++) {
        smd_texture *image = texture->image ? find_image(library, texture) : NULL;
        smd_name name = smd_name_resolve(library->owned.context, texture->name);
        const smd_value *earlier = smd_params_find(params, name, SMD_VALUE_SAMPLING);
        smap_sampling sampling = texture->sampling;
        if (earlier)
            smd_sampling_complete(&sampling, earlier->sampling);
        bool has_sampling = sampling.filter || sampling.wrap_u || sampling.wrap_v || sampling.has_compare;
        if ((image && !smd_set_texture_at(params, name, image)) ||
            (has_sampling && !smd_set_sampling(params, texture->name, sampling)))
            return false;
    }
    return true;
}

/* A value may be shorter than the one that it replaces, whose other numbers then stay. */
static bool set_property(smd_params *params, smd_name name, const smap_property *property)
{
    float values[16];
    uint32_t count = smd_get_floats_at(params, name, values, SMD_COUNT(values));
    if (property->value_count >= count || count > SMD_COUNT(values))
        return smd_set_floats_at(params, name, property->values, property->value_count);
    for (uint32_t i = 0; i < property->value_count; i++)
        values[i] = property->values[i];
    return smd_set_floats_at(params, name, values, count);
}

static bool apply(smd_library *library, const smap_material *from, smd_params *params, smd_settings *settings)
{
    for (uint32_t i = 0; i < from->property_count; i++)
        if (!set_property(params, smd_name_resolve(library->owned.context, from->properties[i].name),
                          &from->properties[i]))
            return false;
    for (uint32_t i = 0; i < from->keyword_count; i++)
        if (!smd_set_keyword(params, from->keywords[i].name, from->keywords[i].on))
            return false;
    for (smap_state state = 0; state < SMAP_STATE_COUNT; state++)
        if (from->state_mask >> state & 1)
            settings->states.value[state] = from->states.value[state];
    settings->state_mask |= from->state_mask;
    settings->has_queue |= from->has_render_queue;
    settings->queue = from->has_render_queue ? from->render_queue : settings->queue;
    settings->sort_mode = from->sort_mode ? from->sort_mode : settings->sort_mode;
    settings->has_instancing |= from->use_instance;
    settings->instancing |= from->use_instance;
    smd_params_touch(params);
    return set_textures(library, params, from->textures, from->texture_count);
}

static bool apply_effect(smd_library *library, smd_origin *origin)
{
    smd_context *context = library->owned.context;
    const smap_effect *effect = origin->effect;
    for (uint32_t i = 0; i < effect->property_count; i++) {
        const smap_property *property = &effect->properties[i];
        smd_name name = smd_name_resolve(context, property->name);
        if (!name || (property->keyword && !smd_name_resolve(context, property->keyword)))
            return false;
        context->names.records.items[name]->switches_keyword |= property->keyword != NULL;
        /* Real post-process effects list these, and expect the engine to set them all the same. */
        bool is_fed = name >= SMD_U_WIDTH && name <= SMD_U_FAR;
        if (!is_fed && !set_property(origin->defaults, name, property))
            return false;
    }
    origin->settings.queue = effect->render_queue;
    return set_textures(library, origin->defaults, effect->textures, effect->texture_count);
}

static bool load_archived(smd_library *library, const char *name, const smap_material **archived)
{
    uint32_t index;
    smap_result result = smap_material_find(library->archive, name, &index);
    if (result == SMAP_OK)
        result = smap_material_load(library->archive, index, archived);
    return result == SMAP_OK ||
           smd_fail(&library->owned.context->host, "material '%s': %s", name, smap_result_string(result));
}

static void forget_origin(smd_material *material)
{
    smd_table_free_all(&material->owned.context->host, &material->techniques);
    smd_params_destroy(material->origin.defaults);
    material->latest = NULL;
    material->origin = (smd_origin){0};
    if (material->params) {
        material->params->defaults = NULL;
        material->params->effect = NULL;
        smd_params_touch(material->params);
    }
}

static bool find_origin(smd_material *material)
{
    smd_library *library = material->library;
    smd_origin *origin = &material->origin;
    const smap_material *archived = NULL;
    if (material->archived && !load_archived(library, material->name, &archived))
        return false;
    material->params->effect = origin->effect =
        smd_library_effect(library, archived ? archived->effect : material->name);
    material->params->defaults = origin->defaults = smd_params_create(library->owned.context);
    if (origin->defaults)
        smd_adopt(&origin->defaults->owned);
    bool ok = origin->effect && origin->defaults && apply_effect(library, origin) &&
              (!archived || apply(library, archived, origin->defaults, &origin->settings));
    smap_free(library->archive, archived);
    if (!ok)
        forget_origin(material);
    return ok;
}

/* ---- Lifetime ---- */

static void destroy(void *material)
{
    smd_material_destroy(material);
}

static smd_material *create(smd_library *library, const char *name, bool archived)
{
    smd_context *context = library->owned.context;
    smd_material *material = smd_own(context, sizeof *material, destroy);
    if (!material)
        return NULL;
    material->library = library;
    material->older = library->newest;
    if (library->newest)
        library->newest->newer = material;
    library->newest = material;
    material->archived = archived;
    material->name = smd_copy(&context->host, name, strlen(name) + 1);
    material->params = smd_params_create(context);
    if (material->params)
        smd_adopt(&material->params->owned);
    if (material->name && material->params && find_origin(material))
        return material;
    smd_material_destroy(material);
    return NULL;
}

smd_material *smd_material_create(smd_library *library, const char *effect)
{
    return create(library, effect, false);
}

smd_material *smd_material_load(smd_library *library, const char *name)
{
    return create(library, name, true);
}

void smd_material_destroy(smd_material *material)
{
    if (!material)
        return;
    forget_origin(material);
    smd_params_destroy(material->params);
    smd_free(&material->owned.context->host, material->name);
    if (material->older)
        material->older->newer = material->newer;
    *(material->newer ? &material->newer->older : &material->library->newest) = material->older;
    smd_disown(&material->owned);
}

void smd_library_destroy(smd_library *library)
{
    if (!library)
        return;
    while (library->newest)
        smd_material_destroy(library->newest);
    smd_library_close(library);
}

bool smd_library_reload(smd_library *library)
{
    if (!smd_library_swap(library))
        return false;
    for (smd_material *material = library->newest; material; material = material->older) {
        forget_origin(material);
        find_origin(material);
    }
    return true;
}

/* ---- Settings ---- */

smd_params *smd_material_params(smd_material *material)
{
    return material->params;
}

const smap_effect *smd_material_effect(const smd_material *material)
{
    return material->origin.effect;
}

bool smd_material_apply_preset(smd_material *material, const char *preset)
{
    const smap_effect *effect = material->origin.effect;
    for (uint32_t i = 0; effect && i < effect->preset_count; i++)
        if (strcmp(effect->presets[i].name, preset) == 0)
            return apply(material->library, &effect->presets[i], material->params, &material->settings);
    return smd_fail(&material->owned.context->host, "effect '%s' has no preset '%s'",
                    effect ? effect->name : material->name, preset);
}

const smap_pass *smd_material_base_pass(const smd_material *material)
{
    const smap_effect *effect = material->origin.effect;
    const smap_pass *best = NULL;
    for (uint32_t i = 0; effect && i < effect->pass_count; i++) {
        const smap_pass *pass = &effect->passes[i];
        if (strcmp(pass->light_mode, "ForwardBase") == 0)
            return pass;
        if (!best || strcmp(best->light_mode, "ShadowCaster") == 0)
            best = pass;
    }
    return best;
}

smap_render_states smd_material_states(const smd_material *material, const smap_pass *pass)
{
    smap_render_states states = pass->states;
    const smd_settings *layers[] = {&material->origin.settings, &material->settings};
    for (size_t layer = 0; pass->use_material_render_states && layer < SMD_COUNT(layers); layer++)
        for (smap_state state = 0; state < SMAP_STATE_COUNT; state++)
            if (layers[layer]->state_mask >> state & 1)
                states.value[state] = layers[layer]->states.value[state];
    return states;
}

bool smd_material_set_state(smd_material *material, smap_state state, float value)
{
    if (!smd_state_is_valid(state, value))
        return smd_fail(&material->owned.context->host, "render state %d cannot be %g", (int)state, value);
    material->settings.state_mask |= 1u << state;
    material->settings.states.value[state] = value;
    smd_params_touch(material->params);
    return true;
}

float smd_material_get_state(const smd_material *material, smap_state state)
{
    const smap_pass *pass = smd_material_base_pass(material);
    return pass && (unsigned)state < SMAP_STATE_COUNT ? smd_material_states(material, pass).value[state] : 0;
}

void smd_material_set_queue(smd_material *material, int32_t queue)
{
    material->settings.has_queue = true;
    material->settings.queue = queue;
    smd_params_touch(material->params);
}

int32_t smd_material_get_queue(const smd_material *material)
{
    return material->settings.has_queue ? material->settings.queue : material->origin.settings.queue;
}

void smd_material_set_sort_mode(smd_material *material, smap_sort_mode mode)
{
    material->settings.sort_mode = mode;
    smd_params_touch(material->params);
}

smap_sort_mode smd_material_get_sort_mode(const smd_material *material)
{
    enum { FIRST_TRANSPARENT_QUEUE = 2500 };
    smap_sort_mode stated =
        material->settings.sort_mode ? material->settings.sort_mode : material->origin.settings.sort_mode;
    if (stated != SMAP_SORT_AUTO)
        return stated;
    bool by_depth = smd_material_get_queue(material) >= FIRST_TRANSPARENT_QUEUE ||
                    smd_material_get_state(material, SMAP_STATE_DEPTH_WRITE) == 0;
    return by_depth ? SMAP_SORT_BY_DEPTH : SMAP_SORT_BY_MATERIAL;
}

void smd_material_set_instancing(smd_material *material, bool use_instance)
{
    material->settings.has_instancing = true;
    material->settings.instancing = use_instance;
    smd_params_touch(material->params);
}

bool smd_material_get_instancing(const smd_material *material)
{
    return (material->settings.has_instancing ? &material->settings : &material->origin.settings)->instancing;
}
