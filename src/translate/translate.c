#include "translate/translate.h"

#include "translate/feature.h"
#include "translate/linkage.h"
#include "translate/polish.h"
#include "translate/reflect.h"
#include "translate/samplers.h"
#include "translate/targets.h"

/* Only values may be mediump: both stages must declare a uniform with one precision. */
static void limit_relaxed_precision(const efc_translate_job *job, efc_ir *ir)
{
    for (size_t i = 0; i < ir->decorations.count; i++) {
        efc_inst *inst = ir->decorations.items[i];
        bool member = inst->op == SpvOpMemberDecorate;
        if ((member || inst->op == SpvOpDecorate) &&
            inst->args[1 + member] == SpvDecorationRelaxedPrecision &&
            (member || !job->options.half_is_mediump ||
             efc_job_resource(job, efc_ir_def(ir, inst->args[0])) != SMAP_NONE))
            inst->op = SpvOpNop;
    }
    efc_ir_sweep(&ir->decorations);
}

/* Does what all targets share. */
static void prepare(efc_translate_job *job, efc_module module)
{
    efc_ir *ir = efc_ir_read(job->scratch, module);
    efc_link_variables(job, ir);
    limit_relaxed_precision(job, ir);
    efc_ir_tidy(ir);
    efc_pairs_find(job, ir);
    efc_features_find(job, ir);
    job->linked = efc_ir_write(ir, job->scratch, NULL);
}

static bool translate_to(const efc_translate_job *job, smap_target target, efc_translation *out)
{
    if (!efc_features_check(job, target))
        return false;
    efc_arena arena = {0};
    efc_lowering lowering = {
        .job = job, .target = target, .ir = efc_ir_read(&arena, job->linked), .reflection = &out->reflection};
    efc_reflect(&lowering);
    out->code = target == SMAP_TARGET_SPIRV ? efc_write_spirv(&lowering)
                : target == SMAP_TARGET_MSL ? efc_write_metal(&lowering)
                                            : efc_write_glsl(&lowering);
    efc_arena_free(&arena);
    return out->code.data != NULL;
}

/* Most programs' GLSL 330 is their ESSL 300 under another heading. It is made that way even when
 * ESSL is not asked for, so that it does not depend on the other targets. */
static bool translate_to_both_gl(const efc_translate_job *job, efc_translation *out)
{
    efc_translation essl;
    if (!translate_to(job, SMAP_TARGET_ESSL, &essl))
        return false;
    if (job->options.target_mask & EFC_ESSL300)
        out[SMAP_TARGET_ESSL] = essl;
    out[SMAP_TARGET_GLSL] =
        (efc_translation){efc_str_of(efc_essl_to_glsl(job->arena, essl.code.data)), essl.reflection};
    return true;
}

bool efc_translate(efc_arena *arena, efc_module module, const efc_interface *interface,
                   const efc_slots *slots, efc_translate_options options,
                   efc_translation out[SMAP_TARGET_COUNT], efc_notes *notes)
{
    efc_arena scratch = {0};
    efc_translate_job job = {.arena = arena,
                             .scratch = &scratch,
                             .interface = interface,
                             .slots = slots,
                             .options = options,
                             .notes = notes};
    prepare(&job, module);
    bool ok = true;
    uint32_t left = options.target_mask;
    if (left & EFC_GLSL330 && efc_features_suit_both_gl(&job)) {
        ok = translate_to_both_gl(&job, out);
        left &= ~(uint32_t)(EFC_GLSL330 | EFC_ESSL300);
    }
    for (smap_target target = 0; target < SMAP_TARGET_COUNT; target++)
        if (left >> target & 1)
            ok = translate_to(&job, target, &out[target]) && ok;
    efc_arena_free(&scratch);
    return ok;
}

void efc_module_used_inputs(efc_module module, const efc_interface *interface, bool *used)
{
    efc_arena arena = {0};
    const efc_ir *ir = efc_ir_read(&arena, module);
    for (size_t i = 0; i < interface->inputs.count; i++)
        used[i] = false;
    for (size_t i = 0; i < ir->globals.count; i++) {
        const efc_inst *inst = ir->globals.items[i];
        if (inst->op != SpvOpVariable || inst->args[0] != SpvStorageClassInput)
            continue;
        uint32_t location = efc_ir_decoration(ir, inst->id, SpvDecorationLocation);
        if (location < interface->inputs.count)
            used[location] = true;
    }
    efc_arena_free(&arena);
}
