#include "draw/technique.h"

#include "draw/material.h"
#include "draw/pipeline.h"

enum { FRAME_FEATURES = SMD_FEATURE_FOG | SMD_FEATURE_SHADOW };

/* Ranks are short hashes: fewer bits sort faster, and a clash only costs a change of state. */
enum { RANK_SHIFT = 10 };

/* ---- Keywords ---- */

typedef struct selection {
    const smd_names *names;
    const smap_effect *effect;
    const smap_pass *pass;
    smap_key key;
    const char *unbuilt;
} selection;

/* Turning off the member that is selected returns its axis to the first member. */
static void switch_keyword(selection *s, const char *keyword, bool on)
{
    smap_key selected = s->key, alone = 0;
    if (smap_key_resolve(s->pass, &keyword, 1, &selected) != SMAP_OK)
        s->unbuilt = on ? keyword : s->unbuilt;
    else if (on)
        s->key = selected;
    else if (selected == s->key && smap_key_resolve(s->pass, &keyword, 1, &alone) == SMAP_OK)
        s->key &= ~alone;
}

static void select_features(selection *s, uint32_t features)
{
    for (smd_name keyword = SMD_K_FOG; features; features >>= 1, keyword++)
        if (features & 1)
            switch_keyword(s, smd_names_text(s->names, keyword), true);
}

/* Within one set, a keyword beats a property that switches it. */
static void select_from(selection *s, const smd_params *params)
{
    for (uint32_t i = 0; params && i < s->effect->property_count; i++) {
        const smap_property *property = &s->effect->properties[i];
        const smd_value *value =
            property->keyword
                ? smd_params_find(params, smd_names_find(s->names, property->name), SMD_VALUE_NUMBERS)
                : NULL;
        if (value)
            switch_keyword(s, property->keyword, smd_numbers_are_on(&value->numbers));
    }
    for (size_t i = 0; params && i < params->values.count; i++) {
        const smd_value *value = &params->values.items[i];
        if (value->kind == SMD_VALUE_KEYWORD)
            switch_keyword(s, smd_names_text(s->names, value->name), value->on);
    }
}

static selection select_variant(const smd_technique *technique, const smap_pass *pass,
                                const smd_params *object)
{
    const smd_material *material = technique->material;
    const smd_context *context = material->owned.context;
    selection s = {&context->names, material->origin.effect, pass, 0, NULL};
    select_features(&s, technique->features & FRAME_FEATURES);
    select_from(&s, context->globals);
    select_from(&s, material->origin.defaults);
    select_from(&s, material->params);
    select_features(&s, technique->features & ~(uint32_t)FRAME_FEATURES);
    select_from(&s, object);
    return s;
}

/* Equal for sets that select equal variants. 0 for one that has no say in them. */
static uint64_t hash_keywords(const smd_params *params)
{
    uint64_t keywords = 0, switches = 0;
    for (size_t i = 0; params && i < params->values.count; i++) {
        const smd_value *value = &params->values.items[i];
        bool is_switch = value->kind == SMD_VALUE_NUMBERS &&
                         params->owned.context->names.records.items[value->name]->switches_keyword;
        if (is_switch)
            switches +=
                smd_hash((uint32_t[]){value->name, smd_numbers_are_on(&value->numbers)}, 2 * sizeof(uint32_t))
                    .low;
        else if (value->kind == SMD_VALUE_KEYWORD)
            keywords = smd_hash((uint64_t[]){keywords, value->name, value->on}, 3 * sizeof(uint64_t)).low;
    }
    return keywords + switches;
}

/* ---- Techniques ---- */

uint32_t smd_texture_rank(const smd_params *params)
{
    uint64_t sum = 0;
    for (const smd_params *layer = params; layer; layer = layer->defaults)
        for (size_t i = 0; i < layer->values.count; i++) {
            const smd_value *value = &layer->values.items[i];
            if (value->kind != SMD_VALUE_TEXTURE || !value->texture)
                continue;
            const smd_value *over =
                layer == params ? NULL : smd_params_find(params, value->name, SMD_VALUE_TEXTURE);
            if (!over || !over->texture)
                sum += smd_hash((uint32_t[]){value->name, value->texture->owned.serial}, 2 * sizeof(uint32_t))
                           .low;
        }
    return (uint32_t)sum >> RANK_SHIFT;
}

static void refresh(smd_technique *technique, const smd_params *object)
{
    smd_material *material = technique->material;
    const smap_effect *effect = material->origin.effect;
    for (uint32_t i = 0; i < technique->step_count; i++) {
        smd_step *step = &technique->steps[i];
        selection chosen = select_variant(technique, &effect->passes[i], object);
        smap_render_states states = smd_material_states(material, &effect->passes[i]);
        step->resolved &= chosen.key == step->key && chosen.unbuilt == step->unbuilt;
        step->key = chosen.key;
        step->unbuilt = chosen.unbuilt;
        step->states = smd_states_pack(&states);
        step->pipeline = NULL;
        step->own_blocks = SMAP_NONE;
    }
    technique->queue = smd_material_get_queue(material);
    technique->by_depth = smd_material_get_sort_mode(material) == SMAP_SORT_BY_DEPTH;
    technique->texture_rank = smd_texture_rank(material->params);

    smap_variant variant;
    technique->program_rank = 0;
    if (smap_variant_find(&effect->passes[technique->base_step], technique->steps[technique->base_step].key,
                          &variant) == SMAP_OK)
        technique->program_rank =
            (uint32_t)smd_hash((uint32_t[]){variant.shaders[SMAP_STAGE_VS], variant.shaders[SMAP_STAGE_PS],
                                            material->library->owned.serial},
                               3 * sizeof(uint32_t))
                .low >>
            RANK_SHIFT;
}

static smd_technique *create(smd_material *material, uint32_t features, uint64_t object_keywords,
                             smap_hash key)
{
    smd_context *context = material->owned.context;
    const smap_effect *effect = material->origin.effect;
    if (!effect || !effect->pass_count)
        return NULL;
    smd_technique *technique =
        smd_alloc(&context->host, 1, sizeof *technique + effect->pass_count * sizeof(smd_step));
    if (!technique || !smd_table_add(&context->host, &material->techniques, key, technique)) {
        smd_free(&context->host, technique);
        return NULL;
    }
    technique->material = material;
    technique->features = features;
    technique->object_keywords = object_keywords;
    technique->base_step = (uint32_t)(smd_material_base_pass(material) - effect->passes);
    technique->step_count = effect->pass_count;
    for (uint32_t i = 0; i < effect->pass_count; i++)
        if (effect->passes[i].stage_mask >> SMAP_STAGE_VS & 1)
            technique->steps[i].light_mode = smd_name_resolve(context, effect->passes[i].light_mode);
    return technique;
}

smd_technique *smd_technique_get(smd_material *material, uint32_t features, const smd_params *object)
{
    uint64_t object_keywords = hash_keywords(object);
    smd_technique *technique = material->latest;
    if (!technique || technique->features != features || technique->object_keywords != object_keywords) {
        smap_hash key = smd_hash((uint64_t[]){features, object_keywords}, 2 * sizeof(uint64_t));
        technique = smd_table_find(&material->techniques, key);
        technique = material->latest =
            technique ? technique : create(material, features, object_keywords, key);
    }
    uint64_t version = 1 + material->params->version + material->owned.context->globals->version;
    if (technique && technique->version != version) {
        technique->version = version;
        refresh(technique, object);
    }
    return technique;
}

const smd_program *smd_step_program(smd_technique *technique, smd_step *step)
{
    smd_material *material = technique->material;
    if (!step->resolved && step->unbuilt) {
        smd_report_once(&material->owned.context->host, SMD_ERROR, "effect '%s', keyword %s: %s",
                        material->origin.effect->name, step->unbuilt,
                        smap_result_string(SMAP_ERROR_VARIANT_NOT_BUILT));
        step->program = NULL;
        step->resolved = true;
    } else if (!step->resolved) {
        step->program = smd_library_program(material->library, material->origin.effect,
                                            (uint32_t)(step - technique->steps), step->key);
        step->resolved = step->program || !material->owned.context->host.out_of_memory;
    }
    return step->program;
}
