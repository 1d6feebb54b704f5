#include "optimise/opcodes.h"

/* In order of opcode. */
static const opt_layout layouts[] = {
    {SpvOpUndef, SpvOpUndef, OPT_GLOBAL, OPT_TYPED, 0, 0},
    {SpvOpExtInst, SpvOpExtInst, OPT_PURE, OPT_TYPED, 0, 2},
    {SpvOpTypeVoid, SpvOpTypeFloat, OPT_GLOBAL, OPT_UNTYPED, 0, OPT_ALL},
    {SpvOpTypeVector, SpvOpTypeImage, OPT_GLOBAL, OPT_UNTYPED, 1, OPT_ALL},
    {SpvOpTypeSampler, SpvOpTypeStruct, OPT_GLOBAL, OPT_UNTYPED, 0, 0},
    {SpvOpTypePointer, SpvOpTypePointer, OPT_GLOBAL, OPT_UNTYPED, 0, 1},
    {SpvOpTypeFunction, SpvOpTypeFunction, OPT_GLOBAL, OPT_UNTYPED, 0, 0},
    {SpvOpConstantTrue, SpvOpConstant, OPT_GLOBAL, OPT_TYPED, 0, OPT_ALL},
    {SpvOpConstantComposite, SpvOpConstantComposite, OPT_GLOBAL, OPT_TYPED, 0, 0},
    {SpvOpConstantNull, SpvOpConstantNull, OPT_GLOBAL, OPT_TYPED, 0, 0},
    {SpvOpSpecConstantTrue, SpvOpSpecConstant, OPT_GLOBAL, OPT_TYPED, 0, OPT_ALL},
    {SpvOpSpecConstantComposite, SpvOpSpecConstantComposite, OPT_GLOBAL, OPT_TYPED, 0, 0},
    {SpvOpSpecConstantOp, SpvOpSpecConstantOp, OPT_GLOBAL, OPT_TYPED, 0, 1},
    {SpvOpVariable, SpvOpVariable, OPT_GLOBAL, OPT_TYPED, 0, 1},
    {SpvOpImageTexelPointer, SpvOpImageTexelPointer, OPT_PINNED, OPT_TYPED, 0, 0},
    {SpvOpLoad, SpvOpLoad, OPT_READ, OPT_TYPED, 1, OPT_ALL},
    {SpvOpStore, SpvOpStore, OPT_EFFECT, OPT_NO_RESULT, 2, OPT_ALL},
    {SpvOpAccessChain, SpvOpAccessChain, OPT_PURE, OPT_TYPED, 0, 0},
    {SpvOpArrayLength, SpvOpArrayLength, OPT_PINNED, OPT_TYPED, 1, 1},
    {SpvOpVectorExtractDynamic, SpvOpVectorInsertDynamic, OPT_PINNED, OPT_TYPED, 0, 0},
    {SpvOpVectorShuffle, SpvOpVectorShuffle, OPT_PURE, OPT_TYPED, 2, OPT_ALL},
    {SpvOpCompositeConstruct, SpvOpCompositeConstruct, OPT_PURE, OPT_TYPED, 0, 0},
    {SpvOpCompositeExtract, SpvOpCompositeExtract, OPT_PURE, OPT_TYPED, 1, OPT_ALL},
    {SpvOpCompositeInsert, SpvOpCompositeInsert, OPT_PURE, OPT_TYPED, 2, OPT_ALL},
    {SpvOpCopyObject, SpvOpTranspose, OPT_PURE, OPT_TYPED, 0, 0},
    {SpvOpSampledImage, SpvOpSampledImage, OPT_PINNED, OPT_TYPED, 0, 0},
    {SpvOpImageSampleImplicitLod, SpvOpImageSampleExplicitLod, OPT_PINNED, OPT_TYPED, 2, 1},
    {SpvOpImageSampleDrefImplicitLod, SpvOpImageSampleDrefExplicitLod, OPT_PINNED, OPT_TYPED, 3, 1},
    {SpvOpImageSampleProjImplicitLod, SpvOpImageSampleProjExplicitLod, OPT_PINNED, OPT_TYPED, 2, 1},
    {SpvOpImageSampleProjDrefImplicitLod, SpvOpImageSampleProjDrefExplicitLod, OPT_PINNED, OPT_TYPED, 3, 1},
    {SpvOpImageFetch, SpvOpImageFetch, OPT_PINNED, OPT_TYPED, 2, 1},
    {SpvOpImageGather, SpvOpImageDrefGather, OPT_PINNED, OPT_TYPED, 3, 1},
    {SpvOpImageRead, SpvOpImageRead, OPT_READ, OPT_TYPED, 2, 1},
    {SpvOpImageWrite, SpvOpImageWrite, OPT_EFFECT, OPT_NO_RESULT, 3, 1},
    {SpvOpImage, SpvOpImage, OPT_READ, OPT_TYPED, 0, 0},
    {SpvOpImageQuerySizeLod, SpvOpImageQuerySamples, OPT_PINNED, OPT_TYPED, 0, 0},
    {SpvOpConvertFToU, SpvOpQuantizeToF16, OPT_PURE, OPT_TYPED, 0, 0},
    {SpvOpBitcast, SpvOpBitcast, OPT_PURE, OPT_TYPED, 0, 0},
    {SpvOpSNegate, SpvOpFMul, OPT_PURE, OPT_TYPED, 0, 0},
    {SpvOpUDiv, SpvOpSDiv, OPT_PINNED, OPT_TYPED, 0, 0},
    {SpvOpFDiv, SpvOpFDiv, OPT_PURE, OPT_TYPED, 0, 0},
    {SpvOpUMod, SpvOpFMod, OPT_PINNED, OPT_TYPED, 0, 0},
    {SpvOpVectorTimesScalar, SpvOpSMulExtended, OPT_PURE, OPT_TYPED, 0, 0},
    {SpvOpAny, SpvOpFUnordGreaterThanEqual, OPT_PURE, OPT_TYPED, 0, 0},
    {SpvOpShiftRightLogical, SpvOpBitCount, OPT_PURE, OPT_TYPED, 0, 0},
    {SpvOpDPdx, SpvOpFwidthCoarse, OPT_PINNED, OPT_TYPED, 0, 0},
    {SpvOpControlBarrier, SpvOpMemoryBarrier, OPT_EFFECT, OPT_NO_RESULT, 0, 0},
    {SpvOpAtomicLoad, SpvOpAtomicLoad, OPT_EFFECT, OPT_TYPED, 0, 0},
    {SpvOpAtomicStore, SpvOpAtomicStore, OPT_EFFECT, OPT_NO_RESULT, 0, 0},
    {SpvOpAtomicExchange, SpvOpAtomicXor, OPT_EFFECT, OPT_TYPED, 0, 0},
    {SpvOpKill, SpvOpKill, OPT_EFFECT, OPT_NO_RESULT, 0, 0},
    {SpvOpReturn, SpvOpReturn, OPT_EFFECT, OPT_NO_RESULT, 0, 0},
    {SpvOpUnreachable, SpvOpUnreachable, OPT_EFFECT, OPT_NO_RESULT, 0, 0},
    {SpvOpGroupNonUniformElect, SpvOpGroupNonUniformBallotBitExtract, OPT_READ, OPT_TYPED, 0, 0},
    {SpvOpGroupNonUniformBallotBitCount, SpvOpGroupNonUniformBallotBitCount, OPT_READ, OPT_TYPED, 1, 1},
    {SpvOpGroupNonUniformBallotFindLSB, SpvOpGroupNonUniformShuffleDown, OPT_READ, OPT_TYPED, 0, 0},
    {SpvOpGroupNonUniformIAdd, SpvOpGroupNonUniformLogicalXor, OPT_READ, OPT_TYPED, 1, 1},
    {SpvOpGroupNonUniformQuadBroadcast, SpvOpGroupNonUniformQuadSwap, OPT_READ, OPT_TYPED, 0, 0},
    {SpvOpTerminateInvocation, SpvOpTerminateInvocation, OPT_EFFECT, OPT_NO_RESULT, 0, 0},
    {SpvOpDemoteToHelperInvocationEXT, SpvOpDemoteToHelperInvocationEXT, OPT_EFFECT, OPT_NO_RESULT, 0, 0},
};

const opt_layout *opt_layout_of(uint32_t op)
{
    size_t low = 0, high = EFC_COUNT(layouts);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (op < layouts[middle].first)
            high = middle;
        else if (op > layouts[middle].last)
            low = middle + 1;
        else
            return &layouts[middle];
    }
    return NULL;
}

opt_kind opt_glsl_kind(uint32_t number)
{
    if (number == GLSLstd450Modf || number == GLSLstd450Frexp)
        return OPT_EFFECT; /* they write through a pointer */
    bool interpolates = number >= GLSLstd450InterpolateAtCentroid && number <= GLSLstd450InterpolateAtOffset;
    return interpolates ? OPT_PINNED : OPT_PURE;
}

uint32_t opt_image_operands(const opt_node *node)
{
    bool takes_them = node->op >= SpvOpImageSampleImplicitLod && node->op <= SpvOpImageWrite;
    return takes_them && node->literal_count ? node->literals[0] : 0;
}
