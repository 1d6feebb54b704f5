#include "translate/targets.h"

#include "translate/aggregates.h"
#include "translate/constant_indices.h"
#include "translate/cross.h"
#include "translate/es_varyings.h"
#include "translate/essl100.h"
#include "translate/feature.h"
#include "translate/half.h"
#include "translate/identifiers.h"
#include "translate/linkage.h"
#include "translate/polyfill.h"
#include "translate/reflect.h"
#include "translate/samplers.h"
#include "translate/textures_1d.h"
#include "translate/transpose.h"

efc_str efc_write_spirv(efc_lowering *lowering)
{
    const efc_translate_job *job = lowering->job;
    efc_ir *ir = lowering->ir;
    efc_link_bindings(lowering);
    if (job->interface->stage == SMAP_STAGE_VS && job->options.clip_space == SMAP_CLIP_PORTABLE)
        efc_flip_position(ir);
    efc_default_point_size(ir);
    if (efc_ir_declares(ir, SpvCapabilityDrawParameters))
        efc_reflect_extension(lowering, "VK_KHR_shader_draw_parameters");
    if (!job->options.debug)
        ir->debug.count = 0;
    efc_ir_tidy(ir);
    const uint32_t *ids = efc_ir_stable_ids(ir);
    efc_ir_sort(ir, ids);
    efc_module module = efc_ir_write(ir, job->arena, ids);
    return (efc_str){(const char *)module.words, module.count * sizeof *module.words};
}

/* [unroll], [branch] and promises about the depth change no result, and need extensions. */
static void drop_hints(efc_ir *ir)
{
    for (size_t i = 0; i < ir->code.count; i++) {
        efc_inst *inst = ir->code.items[i];
        if (inst->op == SpvOpSelectionMerge || inst->op == SpvOpLoopMerge)
            inst->args[inst->op == SpvOpLoopMerge ? 2 : 1] = 0;
    }
    for (size_t i = 0; i < ir->header.count; i++) {
        efc_inst *inst = ir->header.items[i];
        if (inst->op == SpvOpExecutionMode && inst->args[1] >= SpvExecutionModeDepthGreater &&
            inst->args[1] <= SpvExecutionModeDepthUnchanged)
            inst->op = SpvOpNop;
    }
    efc_ir_sweep(&ir->header);
}

static void lower_to_essl100(efc_lowering *lowering, efc_counters *counters)
{
    efc_ir *ir = lowering->ir;
    efc_essl100_attributes(lowering);
    efc_essl100_matrices(ir);
    efc_split_aggregates(ir);
    efc_essl100_uniforms(lowering);
    efc_essl100_loops(ir, counters);
    efc_essl100_indices(lowering, counters);
    /* There is no uint. The instructions for which that matters get polyfills. */
    for (size_t i = 0; i < ir->globals.count; i++)
        if (ir->globals.items[i]->op == SpvOpTypeInt)
            ir->globals.items[i]->args[1] = 1;
    if (efc_ir_builtin(ir, SpvBuiltInFragDepth))
        EFC_ARENA_PUSH(ir->arena, lowering->extensions, "GL_EXT_frag_depth");
}

static void reflect_required_extensions(efc_lowering *lowering, const char *text)
{
    static const char directive[] = "\n#extension ";
    for (const char *at = strstr(text, directive); at; at = strstr(at, directive)) {
        at += strlen(directive);
        efc_reflect_extension(lowering, efc_arena_copy(lowering->job->arena, at, strcspn(at, " :")));
    }
}

efc_str efc_write_glsl(efc_lowering *lowering)
{
    const efc_translate_job *job = lowering->job;
    efc_counters counters = {0};
    efc_guard_constant_indices(lowering);
    efc_link_bindings(lowering);
    if (lowering->target == SMAP_TARGET_ESSL100)
        efc_transpose_for_plain_uniforms(lowering);
    else
        efc_unify_matrix_orders(lowering->ir);
    efc_name_everything(lowering);
    if (efc_lowering_for(lowering, EFC_ANY_ES) && efc_job_needs(job, EFC_FEATURE_TEXTURE_1D))
        efc_widen_1d_textures(lowering->ir);
    efc_pairs_combine(lowering);
    drop_hints(lowering->ir);
    efc_default_point_size(lowering->ir);
    efc_zero_base_instance(lowering->ir);
    if (efc_lowering_for(lowering, EFC_ANY_ES))
        efc_emulate_es_varyings(lowering);
    if (lowering->target == SMAP_TARGET_ESSL100)
        lower_to_essl100(lowering, &counters);
    else if (efc_job_needs(job, EFC_FEATURE_WHOLE_BLOCK) ||
             (efc_job_needs(job, EFC_FEATURE_NESTED_ARRAY) && efc_lowering_for(lowering, EFC_BEFORE_COMPUTE)))
        efc_split_aggregates(lowering->ir);
    efc_polyfill_instructions(lowering);

    char *text = efc_cross_compile(lowering);
    if (!text)
        return (efc_str){0};
    if (lowering->target == SMAP_TARGET_ESSL100)
        text = efc_essl100_text(lowering->ir->arena, &counters, text);
    text = efc_polyfill_text(lowering, text);
    reflect_required_extensions(lowering, text);
    return efc_str_of(efc_arena_strdup(job->arena, text));
}

efc_str efc_write_metal(efc_lowering *lowering)
{
    const efc_translate_job *job = lowering->job;
    efc_link_bindings(lowering);
    efc_name_everything(lowering);
    /* A built-in array is a C array in Metal, which SPIRV-Cross would assign to. */
    if (efc_job_needs(job, EFC_FEATURE_WHOLE_BLOCK) || efc_ir_builtin(lowering->ir, SpvBuiltInClipDistance) ||
        efc_ir_builtin(lowering->ir, SpvBuiltInSampleMask))
        efc_split_aggregates(lowering->ir);
    if (job->options.half_is_mediump)
        efc_narrow_relaxed(lowering->ir);
    const char *text = efc_cross_compile(lowering);
    if (!text)
        return (efc_str){0};
    return efc_str_of(efc_arena_printf(job->arena, "// Metal Shading Language %d.%d\n%s", EFC_MSL_MAJOR,
                                       EFC_MSL_MINOR, text));
}
