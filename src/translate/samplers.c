#include "translate/samplers.h"

#include "translate/identifiers.h"

static bool only_measures(SpvOp op)
{
    return op >= SpvOpImageQueryFormat && op != SpvOpImageQueryLod;
}

/* The pair that an instruction reads. Its texture is SMAP_NONE if it reads none. */
static efc_pair pair_of(const efc_translate_job *job, const efc_ir *ir, const efc_inst *inst)
{
    efc_pair pair = {SMAP_NONE, SMAP_NONE, efc_op_compares_depth(inst->op)};
    if (!efc_op_uses_image(inst->op) || efc_ir_image_type(ir, inst->args[0])->args[EFC_IMAGE_SAMPLED] != 1)
        return pair;
    const efc_inst *image = efc_ir_def(ir, inst->args[0]);
    while (image->op == SpvOpCopyObject)
        image = efc_ir_def(ir, image->args[0]);
    pair.texture = efc_job_resource(job, efc_ir_root(ir, image->id));
    if (image->op == SpvOpSampledImage)
        pair.sampler = efc_job_resource(job, efc_ir_root(ir, image->args[1]));
    return pair;
}

/* Any pair of a texture can measure it. A Load has its own: in OpenGL, a sampler that ignores mip
 * levels leaves their texels undefined. */
static uint32_t pair_index(const efc_translate_job *job, efc_pair wanted, SpvOp op)
{
    for (uint32_t i = 0; i < job->pairs.count; i++) {
        efc_pair pair = job->pairs.items[i];
        if (pair.texture == wanted.texture &&
            (only_measures(op) || (pair.sampler == wanted.sampler && pair.compares == wanted.compares)))
            return i;
    }
    return SMAP_NONE;
}

static int compare_pairs(const void *a, const void *b)
{
    const efc_pair *x = a, *y = b;
    if (x->texture != y->texture)
        return x->texture < y->texture ? -1 : 1;
    if (x->sampler != y->sampler)
        return x->sampler < y->sampler ? -1 : 1;
    return x->compares - y->compares;
}

void efc_pairs_find(efc_translate_job *job, const efc_ir *ir)
{
    for (int measuring = 0; measuring < 2; measuring++)
        for (size_t i = 0; i < ir->code.count; i++) {
            const efc_inst *inst = ir->code.items[i];
            if (!efc_op_uses_image(inst->op) || only_measures(inst->op) != measuring)
                continue;
            efc_pair pair = pair_of(job, ir, inst);
            if (pair.texture != SMAP_NONE && pair_index(job, pair, inst->op) == SMAP_NONE)
                EFC_ARENA_PUSH(job->scratch, job->pairs, pair);
        }
    efc_sort(job->pairs.items, job->pairs.count, sizeof *job->pairs.items, compare_pairs);
}

typedef struct combiner {
    efc_lowering *lowering;
    uint32_t *variables; /* by pair */
} combiner;

static uint32_t declare_combined(efc_lowering *lowering, uint32_t pair, const efc_inst *texture)
{
    efc_ir *ir = lowering->ir;
    const efc_inst *declared = efc_ir_def(ir, efc_ir_pointee(ir, texture->id));
    const efc_inst *image = efc_ir_element_of(ir, declared->id);
    uint32_t args[EFC_IMAGE_FORMAT + 1];
    memcpy(args, image->args, sizeof args);
    args[EFC_IMAGE_DEPTH] = lowering->job->pairs.items[pair].compares;
    uint32_t type = efc_ir_global(ir, SpvOpTypeImage, 0, args, EFC_COUNT(args));
    type = efc_ir_global(ir, SpvOpTypeSampledImage, 0, &type, 1);
    if (declared != image)
        type = efc_ir_global(ir, SpvOpTypeArray, 0, EFC_ARGS(type, declared->args[1]));
    uint32_t variable = efc_ir_variable(ir, SpvStorageClassUniformConstant, type)->id;
    efc_promise_name(lowering, variable, lowering->reflection->pairs[pair].gl_name);
    return variable;
}

static bool read_combined(efc_ir *ir, efc_inst *inst, void *user)
{
    combiner *c = user;
    efc_pair pair = pair_of(c->lowering->job, ir, inst);
    if (pair.texture == SMAP_NONE)
        return true;
    uint32_t index = pair_index(c->lowering->job, pair, inst->op);
    const efc_inst *source = efc_ir_def(ir, inst->args[0]);
    bool wants_image = efc_ir_def(ir, source->type)->op == SpvOpTypeImage;
    if (!c->variables[index])
        c->variables[index] = declare_combined(c->lowering, index, efc_ir_root(ir, source->id));

    while (source->op != SpvOpVariable && !efc_inst_is_chain(source))
        source = efc_ir_def(ir, source->args[0]);
    uint32_t pointer = c->variables[index];
    if (efc_inst_is_chain(source))
        pointer = efc_ir_chain(ir, pointer, source->args + 1, source->count - 1);
    inst->args[0] = efc_ir_load(ir, pointer);
    if (wants_image)
        inst->args[0] = efc_ir_emit(ir, SpvOpImage, efc_ir_image_type(ir, inst->args[0])->id, inst->args, 1);
    return true;
}

void efc_pairs_combine(efc_lowering *lowering)
{
    size_t count = lowering->job->pairs.count;
    if (count > 0)
        efc_ir_rewrite(lowering->ir, read_combined,
                       &(combiner){lowering, EFC_NEW(lowering->job->scratch, uint32_t, count)});
}
