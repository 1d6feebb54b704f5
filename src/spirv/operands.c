/* Which of an instruction's words are ids. Most opcodes have nothing else. */
#include "spirv/ir.h"

uint32_t efc_image_mask_index(SpvOp op)
{
    switch (op) {
    case SpvOpImageSampleImplicitLod:
    case SpvOpImageSampleExplicitLod:
    case SpvOpImageSampleProjImplicitLod:
    case SpvOpImageSampleProjExplicitLod:
    case SpvOpImageFetch:
    case SpvOpImageRead:
    case SpvOpImageSparseSampleImplicitLod:
    case SpvOpImageSparseSampleExplicitLod:
    case SpvOpImageSparseFetch:
    case SpvOpImageSparseRead:
        return 2;
    case SpvOpImageGather:
    case SpvOpImageSparseGather:
    case SpvOpImageWrite:
        return 3;
    default:
        return efc_op_compares_depth(op) ? 3 : 0;
    }
}

bool efc_op_compares_depth(SpvOp op)
{
    switch (op) {
    case SpvOpImageSampleDrefImplicitLod:
    case SpvOpImageSampleDrefExplicitLod:
    case SpvOpImageSampleProjDrefImplicitLod:
    case SpvOpImageSampleProjDrefExplicitLod:
    case SpvOpImageDrefGather:
    case SpvOpImageSparseSampleDrefImplicitLod:
    case SpvOpImageSparseSampleDrefExplicitLod:
    case SpvOpImageSparseDrefGather:
        return true;
    default:
        return false;
    }
}

uint32_t efc_inst_image_mask(const efc_inst *inst)
{
    uint32_t index = efc_image_mask_index(inst->op);
    return index && index < inst->count ? inst->args[index] : 0;
}

static bool is_id(SpvOp op, uint32_t index)
{
    switch (op) {
    case SpvOpCapability:
    case SpvOpExtension:
    case SpvOpExtInstImport:
    case SpvOpMemoryModel:
    case SpvOpString:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
    case SpvOpModuleProcessed:
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
    case SpvOpConstant:
    case SpvOpSpecConstant:
        return false;
    case SpvOpExecutionMode:
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpLine:
    case SpvOpDecorate:
    case SpvOpDecorateString:
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
    case SpvOpTypeImage:
    case SpvOpLoad:
    case SpvOpArrayLength:
    case SpvOpCompositeExtract:
    case SpvOpSelectionMerge:
        return index < 1;
    case SpvOpStore:
    case SpvOpCopyMemory:
    case SpvOpVectorShuffle:
    case SpvOpCompositeInsert:
    case SpvOpLoopMerge:
        return index < 2;
    case SpvOpBranchConditional:
        return index < 3;
    case SpvOpTypePointer:
    case SpvOpVariable:
    case SpvOpFunction:
        return index != 0;
    case SpvOpExtInst:
    case SpvOpDecorateId:
    case SpvOpGroupNonUniformBallotBitCount:
        return index != 1;
    case SpvOpSource:
        return index == 2;
    case SpvOpSwitch: /* HLSL's selectors, and so its labels, have 32 bits */
        return index == 0 || index % 2 == 1;
    default:
        if (op >= SpvOpGroupNonUniformIAdd && op <= SpvOpGroupNonUniformLogicalXor)
            return index != 1;
        return index < 2 || index != efc_image_mask_index(op);
    }
}

bool efc_inst_arg_is_id(const efc_inst *inst, uint32_t index)
{
    if (inst->op == SpvOpEntryPoint)
        return index == 1 || index > 2 + strlen((const char *)(inst->args + 2)) / sizeof(uint32_t);
    if (inst->op == SpvOpSpecConstantOp)
        return index > 0 && is_id((SpvOp)inst->args[0], index - 1);
    return is_id(inst->op, index);
}

bool efc_op_uses_image(SpvOp op)
{
    return (op >= SpvOpImageSampleImplicitLod && op <= SpvOpImageQuerySamples && op != SpvOpImage);
}
