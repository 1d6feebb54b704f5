/* Finds the features behind each type, built-in and instruction. What is not known to be basic
 * counts as a feature, so that nothing new slips through to a version that rejects it. */
#include "translate/feature.h"

typedef struct scan {
    efc_translate_job *job;
    const efc_ir *ir;
    uint32_t token;  /* of the declaration at hand */
    uint8_t *access; /* by resource */
} scan;

enum { READ = 1, WRITTEN = 2 };

static void need_if(scan *s, bool condition, efc_feature feature)
{
    if (!condition || efc_job_needs(s->job, feature))
        return;
    s->job->features |= (uint64_t)1 << feature;
    s->job->feature_tokens[feature] = s->token;
}

static void need(scan *s, efc_feature feature)
{
    need_if(s, true, feature);
}

/* Makes the resource behind an id the declaration at hand, and returns its index. */
static uint32_t focus_on(scan *s, uint32_t id)
{
    uint32_t resource = efc_job_resource(s->job, efc_ir_root(s->ir, id));
    s->token = resource == SMAP_NONE ? SMAP_NONE : s->job->interface->resources.items[resource].token;
    return resource;
}

static efc_feature builtin_feature(SpvBuiltIn builtin, bool output)
{
    switch (builtin) {
    case SpvBuiltInPosition:
    case SpvBuiltInPointSize:
    case SpvBuiltInVertexIndex:
    case SpvBuiltInInstanceIndex:
    case SpvBuiltInBaseInstance:
    case SpvBuiltInFragCoord:
    case SpvBuiltInPointCoord:
    case SpvBuiltInFrontFacing:
    case SpvBuiltInFragDepth:
    case SpvBuiltInNumWorkgroups:
    case SpvBuiltInWorkgroupId:
    case SpvBuiltInLocalInvocationId:
    case SpvBuiltInGlobalInvocationId:
    case SpvBuiltInLocalInvocationIndex:
        return EFC_FEATURE_BASIC;
    case SpvBuiltInClipDistance:
        return EFC_FEATURE_CLIP_DISTANCE;
    case SpvBuiltInCullDistance:
        return EFC_FEATURE_CULL_DISTANCE;
    case SpvBuiltInPrimitiveId:
        return EFC_FEATURE_PRIMITIVE_ID;
    case SpvBuiltInSampleId:
    case SpvBuiltInSamplePosition:
    case SpvBuiltInSampleMask:
        return EFC_FEATURE_PER_SAMPLE;
    case SpvBuiltInLayer:
    case SpvBuiltInViewportIndex:
        return output ? EFC_FEATURE_RARE_BUILTIN : EFC_FEATURE_LAYER_INPUT;
    case SpvBuiltInSubgroupSize:
    case SpvBuiltInSubgroupLocalInvocationId:
        return EFC_FEATURE_WAVE;
    default:
        return EFC_FEATURE_RARE_BUILTIN;
    }
}

static bool is_single_format(SpvImageFormat format)
{
    return format == SpvImageFormatR32f || format == SpvImageFormatR32i || format == SpvImageFormatR32ui;
}

static bool is_es_format(SpvImageFormat format)
{
    return is_single_format(format) ||
           (format >= SpvImageFormatRgba32f && format <= SpvImageFormatRgba8Snorm) ||
           (format >= SpvImageFormatRgba32i && format <= SpvImageFormatRgba8i) ||
           (format >= SpvImageFormatRgba32ui && format <= SpvImageFormatRgba8ui);
}

static void scan_image_type(scan *s, const efc_inst *image)
{
    SpvDim dim = (SpvDim)image->args[EFC_IMAGE_DIM];
    bool arrayed = image->args[EFC_IMAGE_ARRAYED], multisampled = image->args[EFC_IMAGE_MULTISAMPLED];
    bool storage = image->args[EFC_IMAGE_SAMPLED] == 2 && dim != SpvDimSubpassData;
    need_if(s, dim == SpvDim1D, EFC_FEATURE_TEXTURE_1D);
    need_if(s, dim == SpvDim3D || arrayed, EFC_FEATURE_TEXTURE_LAYERS);
    need_if(s, dim == SpvDimBuffer, EFC_FEATURE_TEXTURE_BUFFER);
    need_if(s, dim == SpvDimCube && arrayed, EFC_FEATURE_CUBE_ARRAY);
    need_if(s, dim == SpvDimSubpassData, EFC_FEATURE_SUBPASS);
    need_if(s, multisampled, arrayed ? EFC_FEATURE_MULTISAMPLE_ARRAY : EFC_FEATURE_MULTISAMPLE);
    need_if(s, efc_ir_def(s->ir, image->args[0])->op == SpvOpTypeInt, EFC_FEATURE_TEXTURE_INTEGER);
    need_if(s, storage, EFC_FEATURE_STORAGE_TEXTURE);
    need_if(s, storage && !is_es_format((SpvImageFormat)image->args[EFC_IMAGE_FORMAT]),
            EFC_FEATURE_STORAGE_FORMAT);
}

static bool holds_int64(const efc_ir *ir, uint32_t type)
{
    const efc_inst *element = efc_ir_element_of(ir, type);
    for (uint32_t i = 0; element->op == SpvOpTypeStruct && i < element->count; i++)
        if (holds_int64(ir, element->args[i]))
            return true;
    return element->op == SpvOpTypeInt && element->args[0] == 64;
}

static void scan_variable(scan *s, const efc_inst *variable)
{
    uint32_t resource = focus_on(s, variable->id);
    if (resource == SMAP_NONE) {
        uint32_t builtin = efc_ir_decoration(s->ir, variable->id, SpvDecorationBuiltIn);
        if (builtin != SMAP_NONE)
            need(s, builtin_feature((SpvBuiltIn)builtin, variable->args[0] == SpvStorageClassOutput));
        return;
    }
    const efc_inst *type = efc_ir_def(s->ir, efc_ir_pointee(s->ir, variable->id));
    const efc_inst *element = efc_ir_element_of(s->ir, type->id);
    bool is_array = type != element;
    need_if(s, is_array && (type->op == SpvOpTypeRuntimeArray || type->args[0] != element->id),
            EFC_FEATURE_UNSIZED_RESOURCES);
    need_if(s, is_array && element->op == SpvOpTypeSampler, EFC_FEATURE_SAMPLER_ARRAY);
    need_if(s, is_array && element->op == SpvOpTypeStruct, EFC_FEATURE_BLOCK_ARRAY);
    need_if(s, s->job->interface->resources.items[resource].shape.kind == SMAP_RESOURCE_STORAGE_BUFFER,
            EFC_FEATURE_STORAGE_BUFFER);
    need_if(s, holds_int64(s->ir, element->id), EFC_FEATURE_STORED_INT64);
    if (element->op == SpvOpTypeImage)
        scan_image_type(s, element);
}

static void scan_global(scan *s, const efc_inst *inst)
{
    s->token = SMAP_NONE;
    if (inst->op == SpvOpVariable) {
        scan_variable(s, inst);
    } else if (inst->op == SpvOpTypeInt || inst->op == SpvOpTypeFloat) {
        need_if(s, inst->args[0] < 32, EFC_FEATURE_SMALL_NUMBER);
        need_if(s, inst->args[0] == 64, inst->op == SpvOpTypeInt ? EFC_FEATURE_INT64 : EFC_FEATURE_DOUBLE);
    } else if (inst->op == SpvOpTypeArray || inst->op == SpvOpTypeRuntimeArray) {
        need_if(s, efc_ir_def(s->ir, inst->args[0])->op == SpvOpTypeArray, EFC_FEATURE_NESTED_ARRAY);
    }
}

static void scan_image_use(scan *s, const efc_inst *inst)
{
    uint32_t resource = focus_on(s, inst->args[0]), mask = efc_inst_image_mask(inst);
    const efc_inst *image = efc_ir_image_type(s->ir, inst->args[0]);
    bool cube = image->args[EFC_IMAGE_DIM] == SpvDimCube, arrayed = image->args[EFC_IMAGE_ARRAYED];
    bool gathers = inst->op == SpvOpImageGather || inst->op == SpvOpImageDrefGather;
    bool samples = inst->op >= SpvOpImageSampleImplicitLod && inst->op <= SpvOpImageSampleProjDrefExplicitLod;
    bool offset = mask & SpvImageOperandsConstOffsetMask;
    need_if(s, !samples || offset, EFC_FEATURE_TEXEL_ACCESS);
    bool line = image->args[EFC_IMAGE_DIM] == SpvDim1D;
    need_if(s, line && offset, EFC_FEATURE_OFFSET_1D);
    need_if(s, line && efc_op_compares_depth(inst->op), EFC_FEATURE_COMPARISON_1D);
    need_if(s, mask & SpvImageOperandsConstOffsetsMask, EFC_FEATURE_VULKAN_ONLY);
    need_if(s, gathers && cube, EFC_FEATURE_CUBE_GATHER);
    need_if(s, efc_op_compares_depth(inst->op), EFC_FEATURE_COMPARISON);
    need_if(s, inst->op == SpvOpImageSampleDrefImplicitLod && arrayed && offset,
            EFC_FEATURE_COMPARISON_OFFSET);
    need_if(s, inst->op == SpvOpImageSampleDrefExplicitLod && arrayed && cube, EFC_FEATURE_COMPARISON_LEVEL);
    need_if(s, mask & SpvImageOperandsGradMask && s->job->interface->stage == SMAP_STAGE_VS,
            EFC_FEATURE_VERTEX_GRADIENT);
    need_if(s, mask & SpvImageOperandsMinLodMask, EFC_FEATURE_LOD_CLAMP);
    need_if(s, inst->op == SpvOpImageQueryLod || inst->op == SpvOpImageQueryLevels, EFC_FEATURE_LEVEL_QUERY);
    need_if(s, inst->op == SpvOpImageQuerySamples, EFC_FEATURE_SAMPLE_COUNT);
    if (resource == SMAP_NONE || (inst->op != SpvOpImageRead && inst->op != SpvOpImageWrite))
        return;
    s->access[resource] |= inst->op == SpvOpImageRead ? READ : WRITTEN;
    need_if(s,
            s->access[resource] == (READ | WRITTEN) &&
                !is_single_format((SpvImageFormat)image->args[EFC_IMAGE_FORMAT]),
            EFC_FEATURE_STORAGE_READ_WRITE);
}

static efc_feature extended_feature(enum GLSLstd450 op)
{
    if (op == GLSLstd450Bad)
        return EFC_FEATURE_VULKAN_ONLY;
    if (op == GLSLstd450PackHalf2x16 || op == GLSLstd450UnpackHalf2x16)
        return EFC_FEATURE_HALF_PACKING;

    if ((op >= GLSLstd450Frexp && op <= GLSLstd450UnpackDouble2x32) ||
        (op >= GLSLstd450MatrixInverse && op <= GLSLstd450ModfStruct) ||
        (op >= GLSLstd450Asinh && op <= GLSLstd450Atanh))
        return EFC_FEATURE_NEWER_FUNCTION;
    if (op >= GLSLstd450FindILsb && op <= GLSLstd450FindUMsb)
        return EFC_FEATURE_BIT_SCAN;
    if (op >= GLSLstd450InterpolateAtCentroid && op <= GLSLstd450InterpolateAtOffset)
        return EFC_FEATURE_PER_SAMPLE;
    return EFC_FEATURE_BASIC;
}

static efc_feature opcode_feature(SpvOp op)
{
    if (op == SpvOpBitCount || op == SpvOpBitReverse)
        return EFC_FEATURE_BIT_SCAN;
    if ((op >= SpvOpBitFieldInsert && op <= SpvOpBitFieldUExtract) ||
        (op >= SpvOpIAddCarry && op <= SpvOpSMulExtended))
        return EFC_FEATURE_NEWER_FUNCTION;
    if (op >= SpvOpGroupNonUniformElect && op <= SpvOpGroupNonUniformQuadSwap)
        return EFC_FEATURE_WAVE;
    if (op == SpvOpArrayLength)
        return EFC_FEATURE_BUFFER_LENGTH;
    if (op == SpvOpImageTexelPointer)
        return EFC_FEATURE_TEXTURE_ATOMIC;
    if (op == SpvOpQuantizeToF16)
        return EFC_FEATURE_VULKAN_ONLY;
    return op <= SpvOpUnreachable || op == SpvOpNoLine ? EFC_FEATURE_BASIC : EFC_FEATURE_VULKAN_ONLY;
}

static void scan_instruction(scan *s, const efc_inst *inst)
{
    const efc_ir *ir = s->ir;
    uint32_t index;
    s->token = SMAP_NONE;
    if (efc_op_uses_image(inst->op)) {
        scan_image_use(s, inst);
    } else if (inst->op == SpvOpExtInst) {
        need(s, extended_feature(efc_ir_extended_op(ir, inst)));
    } else if (inst->op == SpvOpBitcast) {
        const efc_inst *from = efc_ir_def(ir, efc_ir_scalar_of(ir, efc_ir_def(ir, inst->args[0])->type));
        need_if(s, from->op != efc_ir_def(ir, efc_ir_scalar_of(ir, inst->type))->op, EFC_FEATURE_FLOAT_BITS);
    } else if (inst->op == SpvOpLoad) {
        need_if(s,
                efc_job_resource(s->job, efc_ir_def(ir, inst->args[0])) != SMAP_NONE &&
                    efc_ir_def(ir, inst->type)->op == SpvOpTypeStruct,
                EFC_FEATURE_WHOLE_BLOCK);
    } else if (efc_inst_is_chain(inst) &&
               efc_ir_def(ir, inst->type)->args[0] == SpvStorageClassUniformConstant) {
        focus_on(s, inst->id);
        need_if(s, inst->count > 1 && !efc_ir_constant_value(ir, inst->args[1], &index),
                EFC_FEATURE_RESOURCE_INDEX);
    } else {
        need(s, opcode_feature(inst->op));
    }
}

static void scan_varyings(scan *s, const efc_varying *varyings, const uint32_t *variables, size_t count)
{
    static const struct {
        SpvDecoration decoration;
        efc_feature feature;
    } modifiers[] = {{SpvDecorationFlat, EFC_FEATURE_FLAT},
                     {SpvDecorationCentroid, EFC_FEATURE_CENTROID},
                     {SpvDecorationNoPerspective, EFC_FEATURE_NO_PERSPECTIVE},
                     {SpvDecorationSample, EFC_FEATURE_PER_SAMPLE}};
    for (size_t i = 0; i < count; i++) {
        s->token = varyings[i].token;
        for (size_t m = 0; variables[i] && m < EFC_COUNT(modifiers); m++)
            need_if(s, efc_ir_decoration(s->ir, variables[i], modifiers[m].decoration) != SMAP_NONE,
                    modifiers[m].feature);
    }
}

static void scan_interface(scan *s)
{
    const efc_interface *interface = s->job->interface;
    need_if(s, interface->stage == SMAP_STAGE_CS, EFC_FEATURE_COMPUTE);
    need_if(s, interface->stage == SMAP_STAGE_PS && s->job->slots->clip_distance_count > 0,
            EFC_FEATURE_CLIP_DISTANCE);
    for (size_t i = 0; i < s->ir->header.count; i++) {
        const efc_inst *inst = s->ir->header.items[i];
        need_if(s, inst->op == SpvOpExecutionMode && inst->args[1] == SpvExecutionModeEarlyFragmentTests,
                EFC_FEATURE_EARLY_TESTS);
    }
    if (interface->stage == SMAP_STAGE_VS) {
        scan_varyings(s, interface->outputs.items, s->job->outputs, interface->outputs.count);
        return;
    }
    scan_varyings(s, interface->inputs.items, s->job->inputs, interface->inputs.count);
    for (size_t i = 0; i < interface->outputs.count; i++) {
        s->token = interface->outputs.items[i].token;
        need_if(s, interface->outputs.items[i].scalar != SMAP_SCALAR_FLOAT, EFC_FEATURE_INTEGER_TARGET);
    }
}

void efc_features_find(efc_translate_job *job, const efc_ir *ir)
{
    scan s = {job, ir, SMAP_NONE, EFC_NEW(job->scratch, uint8_t, job->interface->resources.count)};
    job->feature_tokens = EFC_NEW(job->scratch, uint32_t, EFC_FEATURE_COUNT);
    scan_interface(&s);
    for (size_t i = 0; i < ir->globals.count; i++)
        scan_global(&s, ir->globals.items[i]);
    for (size_t i = 0; i < ir->code.count; i++)
        scan_instruction(&s, ir->code.items[i]);
}
