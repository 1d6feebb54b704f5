#include "translate/reflect.h"

#include "translate/feature.h"
#include "translate/identifiers.h"

static smap_resource *reflect_resources(const efc_lowering *lowering)
{
    const efc_translate_job *job = lowering->job;
    size_t count = job->interface->resources.count;
    smap_resource *resources = EFC_NEW(job->arena, smap_resource, count);
    for (uint32_t i = 0; i < count; i++) {
        const efc_resource_slot *slot = &job->slots->resources[i];
        smap_resource *resource = &resources[i];
        *resource = job->interface->resources.items[i].shape;
        resource->used = job->resource_used[i];
        resource->set = slot->set;
        resource->binding = slot->binding;
        resource->msl_index = slot->msl_index;
        resource->gl_index = slot->gl_index;
        bool combined = resource->kind == SMAP_RESOURCE_TEXTURE || resource->kind == SMAP_RESOURCE_SAMPLER;
        resource->gl_name =
            efc_lowering_for(lowering, EFC_ANY_GL) && !combined ? efc_resource_name(job, i) : NULL;
    }
    for (size_t i = 0; i < job->pairs.count; i++)
        resources[job->pairs.items[i].texture].comparison |= job->pairs.items[i].compares;
    return resources;
}

static smap_sampler_pair *reflect_pairs(const efc_translate_job *job)
{
    smap_sampler_pair *pairs = EFC_NEW(job->arena, smap_sampler_pair, job->pairs.count);
    for (size_t i = 0; i < job->pairs.count; i++) {
        efc_pair pair = job->pairs.items[i];
        pairs[i] = (smap_sampler_pair){efc_pair_name(job, pair), pair.texture, pair.sampler};
    }
    return pairs;
}

static smap_attribute *reflect_attributes(const efc_translate_job *job, const efc_varying *varyings,
                                          size_t count, bool inputs)
{
    smap_attribute *attributes = EFC_NEW(job->arena, smap_attribute, count);
    for (size_t i = 0; i < count; i++)
        attributes[i] = (smap_attribute){
            .semantic = varyings[i].semantic,
            .gl_name = efc_varying_name(job, &varyings[i], inputs),
            .semantic_index = varyings[i].semantic_index,
            .location = inputs ? job->slots->inputs[i].location : varyings[i].semantic_index,
            .scalar = varyings[i].scalar,
            .components = varyings[i].components,
            .used = (inputs ? job->inputs : job->outputs)[i] != 0,
        };
    return attributes;
}

void efc_reflect(efc_lowering *lowering)
{
    const efc_translate_job *job = lowering->job;
    const efc_interface *interface = job->interface;
    uint32_t inputs = interface->stage == SMAP_STAGE_VS ? (uint32_t)interface->inputs.count : 0;
    uint32_t outputs = interface->stage == SMAP_STAGE_PS ? (uint32_t)interface->outputs.count : 0;
    lowering->resources = reflect_resources(lowering);
    *lowering->reflection = (smap_reflection){
        .entry_point = lowering->target == SMAP_TARGET_MSL ? "main0" : "main",
        .resources = lowering->resources,
        .resource_count = (uint32_t)interface->resources.count,
        .pairs = reflect_pairs(job),
        .pair_count = (uint32_t)job->pairs.count,
        .inputs = reflect_attributes(job, interface->inputs.items, inputs, true),
        .input_count = inputs,
        .outputs = reflect_attributes(job, interface->outputs.items, outputs, false),
        .output_count = outputs,
        .constants = interface->constants.items,
        .constant_count = (uint32_t)interface->constants.count,
        .clip_distance_count = interface->clip_distance_count,
        .has_flat_varyings = efc_job_needs(job, EFC_FEATURE_FLAT),
    };
    memcpy(lowering->reflection->workgroup_size, interface->workgroup_size, sizeof interface->workgroup_size);
}

void efc_reflect_extension(efc_lowering *lowering, const char *name)
{
    smap_reflection *reflection = lowering->reflection;
    const char **names = EFC_NEW(lowering->job->arena, const char *, reflection->extension_count + 1);
    for (uint32_t i = 0; i < reflection->extension_count; i++)
        names[i] = reflection->extensions[i];
    names[reflection->extension_count++] = name;
    reflection->extensions = names;
}
