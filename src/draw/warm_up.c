/* Making a usage log's pipelines ahead of play. */
#include "draw/material.h"
#include "draw/pipeline.h"
#include "draw/usage.h"

typedef struct use {
    const smap_effect *effect;
    uint32_t pass;
    smap_key key;
} use;

static bool find_variant(smd_library *library, smd_usage line, use *out)
{
    uint32_t index;
    if (smap_effect_find(library->archive, line.effect, &index) != SMAP_OK)
        return false;
    *out = (use){smd_library_effect(library, line.effect), line.pass, 0};
    if (!out->effect || line.pass >= out->effect->pass_count)
        return false;
    const smap_pass *pass = &out->effect->passes[line.pass];
    for (const char *keyword; (keyword = smd_usage_next_keyword(&line));)
        if (smap_key_resolve(pass, &keyword, 1, &out->key) != SMAP_OK)
            return false;
    smap_variant variant;
    return smap_variant_find(pass, out->key, &variant) == SMAP_OK;
}

static void warm(smd_library *library, use use, const smd_mesh *mesh, const smd_target *target)
{
    /* ShadowCaster passes draw into the library's own target. */
    static const smd_formats shadow_formats = {.color_count = 1, .depth = SMD_DEPTH_ONLY};
    smd_context *context = library->owned.context;
    const smap_pass *pass = &use.effect->passes[use.pass];
    const smd_program *program = smd_library_program(library, use.effect, use.pass, use.key);
    const smd_formats *formats = program && program->stage_mask >> SMAP_STAGE_VS & 1 ? target->formats : NULL;
    if (!program)
        return;
    if (formats && strcmp(pass->light_mode, "ShadowCaster") == 0) {
        formats = smd_table_intern(&context->host, &context->formats, &shadow_formats, sizeof shadow_formats);
        if (!formats)
            return;
    }
    smd_states states = smd_states_pack(&pass->states);
    smd_pipeline_get(context, program, &states, mesh->layout, formats);
    for (const smd_material *material = library->newest; material; material = material->older) {
        if (material->origin.effect != use.effect)
            continue;
        smap_render_states own = smd_material_states(material, pass);
        states = smd_states_pack(&own);
        smd_pipeline_get(context, program, &states, mesh->layout, formats);
    }
}

uint32_t smd_warm_up(smd_library *library, const char *log, const smd_mesh *mesh, const smd_target *target)
{
    smd_context *context = library->owned.context;
    smd_counters counters = context->counters;
    char *copy = smd_copy(&context->host, log, strlen(log) + 1);
    smd_usage line;
    use use;
    for (char *rest = copy; rest && smd_usage_next(&rest, &line);)
        if (find_variant(library, line, &use))
            warm(library, use, mesh, target);
    smd_free(&context->host, copy);
    uint32_t created = context->counters.pipelines_created - counters.pipelines_created;
    context->counters = counters;
    return created;
}
