#include "optimise/algebra.h"

#include "optimise/compose.h"
#include "optimise/fold.h"
#include "optimise/opcodes.h"

enum { FLOAT_ONE = 0x3f800000 };
enum { RIGHT = 1, LEFT = 2, EITHER = LEFT | RIGHT };
enum { OTHER, ZERO, ITSELF };

/* An operation with this constant on this side gives that result. */
static const struct identity {
    uint16_t op;
    uint8_t sides, result;
    uint32_t bits;
} identities[] = {
    {SpvOpFAdd, EITHER, OTHER, 0},
    {SpvOpFSub, RIGHT, OTHER, 0},
    {SpvOpFMul, EITHER, OTHER, FLOAT_ONE},
    {SpvOpFMul, EITHER, ZERO, 0},
    {SpvOpFDiv, RIGHT, OTHER, FLOAT_ONE},
    {SpvOpVectorTimesScalar, RIGHT, OTHER, FLOAT_ONE},
    {SpvOpVectorTimesScalar, EITHER, ZERO, 0},
    {SpvOpMatrixTimesScalar, RIGHT, OTHER, FLOAT_ONE},
    {SpvOpDot, EITHER, ZERO, 0},
    {SpvOpIAdd, EITHER, OTHER, 0},
    {SpvOpISub, RIGHT, OTHER, 0},
    {SpvOpIMul, EITHER, OTHER, 1},
    {SpvOpIMul, EITHER, ZERO, 0},
    {SpvOpSDiv, RIGHT, OTHER, 1},
    {SpvOpUDiv, RIGHT, OTHER, 1},
    {SpvOpShiftLeftLogical, RIGHT, OTHER, 0},
    {SpvOpShiftRightLogical, RIGHT, OTHER, 0},
    {SpvOpShiftRightArithmetic, RIGHT, OTHER, 0},
    {SpvOpBitwiseOr, EITHER, OTHER, 0},
    {SpvOpBitwiseXor, EITHER, OTHER, 0},
    {SpvOpBitwiseAnd, EITHER, OTHER, UINT32_MAX},
    {SpvOpBitwiseAnd, EITHER, ZERO, 0},
    {SpvOpLogicalAnd, EITHER, OTHER, true},
    {SpvOpLogicalAnd, EITHER, ITSELF, false},
    {SpvOpLogicalOr, EITHER, OTHER, false},
    {SpvOpLogicalOr, EITHER, ITSELF, true},
};

static opt_node *apply_identity(opt_ir *ir, const opt_node *form, uint32_t side)
{
    opt_node *constant = form->args[side == RIGHT], *other = form->args[side != RIGHT];
    if (!opt_is_constant(constant))
        return NULL;
    for (const struct identity *rule = identities; rule < identities + EFC_COUNT(identities); rule++) {
        if (rule->op != form->op || !(rule->sides & side) || !opt_is_all(constant, rule->bits))
            continue;
        opt_node *results[] = {[OTHER] = other, [ZERO] = opt_zero(ir, form->type), [ITSELF] = constant};
        return results[rule->result]->type == form->type ? results[rule->result] : NULL;
    }
    return NULL;
}

static opt_node *binary(opt_ir *ir, const opt_node *like, SpvOp op, opt_node *a, opt_node *b)
{
    return opt_compute(
        ir,
        &(opt_node){.op = op, .kind = OPT_PURE, .marks = like->marks, .type = like->type, OPT_ARGS(a, b)});
}

/* glslang selects between arrays of vectors, which SPIR-V 1.0 does not allow. */
static opt_node *select_elements(opt_ir *ir, const opt_node *form)
{
    uint32_t count = opt_element_count(form->type);
    opt_node *condition = form->args[0], **elements = EFC_NEW(ir->arena, opt_node *, count);
    for (uint32_t i = 0; i < count; i++) {
        opt_node *yes = opt_extract(ir, form->args[1], i), *no = opt_extract(ir, form->args[2], i);
        uint32_t lanes = opt_lane_count(yes->type);
        opt_node *spread = opt_compose(ir, opt_vector_type(ir, condition->type, lanes),
                                       (opt_node *[]){condition, condition, condition, condition}, lanes);
        elements[i] = opt_compute(
            ir,
            &(opt_node){.op = SpvOpSelect, .kind = OPT_PURE, .type = yes->type, OPT_ARGS(spread, yes, no)});
    }
    return opt_compose(ir, form->type, elements, count);
}

static opt_node *simplify_select(opt_ir *ir, const opt_node *form)
{
    opt_node *condition = form->args[0], *yes = form->args[1], *no = form->args[2];
    if (yes == no || opt_is_all(condition, true))
        return yes;
    if (opt_is_all(condition, false))
        return no;
    if (!opt_is_vector(form->type) && opt_element_count(form->type) && !opt_is_vector(condition->type))
        return select_elements(ir, form);
    if (condition->type == form->type && opt_is_all(no, false))
        return binary(ir, form, SpvOpLogicalAnd, condition, yes);
    if (condition->type == form->type && opt_is_all(yes, true))
        return binary(ir, form, SpvOpLogicalOr, condition, no);
    if (!opt_is_constant(condition))
        return NULL;
    uint32_t count = opt_lane_count(form->type), indices[OPT_MAX_LANES];
    for (uint32_t i = 0; i < count; i++)
        indices[i] = opt_bits(condition, i) ? i : count + i;
    return opt_shuffle(ir, &(opt_node){.type = form->type, OPT_ARGS(yes, no), .literals = indices});
}

/* A bool that was made a number and is now compared with zero. */
static opt_node *simplify_not_equal(const opt_node *form)
{
    const opt_node *number = form->args[0];
    if (number->op != SpvOpSelect || !opt_is_all(form->args[1], 0) || !opt_is_all(number->args[2], 0))
        return NULL;
    bool one = opt_is_all(number->args[1], form->op == SpvOpINotEqual ? 1 : FLOAT_ONE);
    return one && number->args[0]->type == form->type ? number->args[0] : NULL;
}

/* Rules for a commutative operation, tried with its operands in each order. */
static opt_node *simplify_ordered(opt_ir *ir, const opt_node *form, opt_node *a, opt_node *b)
{
    if (form->op == SpvOpFAdd && b->op == SpvOpFNegate)
        return binary(ir, form, SpvOpFSub, a, b->args[0]);
    if (form->op == SpvOpFMul && opt_splat_of(b))
        return binary(ir, form, SpvOpVectorTimesScalar, a, opt_splat_of(b));
    return NULL;
}

static opt_node *simplify_arithmetic(opt_ir *ir, const opt_node *form)
{
    opt_node *a = form->args[0], *b = form->args[form->arg_count > 1], *simpler;
    switch (form->op) {
    case SpvOpFNegate:
    case SpvOpSNegate:
    case SpvOpNot:
    case SpvOpLogicalNot:
    case SpvOpTranspose:
    case SpvOpBitcast:
        return a->op == form->op && a->args[0]->type == form->type ? a->args[0] : NULL;
    case SpvOpFAdd:
    case SpvOpFMul:
        simpler = simplify_ordered(ir, form, a, b);
        return simpler ? simpler : simplify_ordered(ir, form, b, a);
    case SpvOpFSub:
        return b->op == SpvOpFNegate ? binary(ir, form, SpvOpFAdd, a, b->args[0]) : NULL;
    case SpvOpVectorTimesMatrix:
        return b->op == SpvOpTranspose ? binary(ir, form, SpvOpMatrixTimesVector, b->args[0], a) : NULL;
    case SpvOpMatrixTimesVector:
        return a->op == SpvOpTranspose ? binary(ir, form, SpvOpVectorTimesMatrix, b, a->args[0]) : NULL;
    case SpvOpINotEqual:
    case SpvOpFOrdNotEqual:
    case SpvOpFUnordNotEqual:
        return simplify_not_equal(form);
    case OPT_GLSL + GLSLstd450FMix:
        return opt_is_all(form->args[2], 0) || a == b ? a : opt_is_all(form->args[2], FLOAT_ONE) ? b : NULL;
    default:
        return NULL;
    }
}

static opt_node *simplify(opt_ir *ir, const opt_node *form)
{
    if (form->op == SpvOpSelect)
        return simplify_select(ir, form);
    opt_node *simpler = opt_fold(ir, form);
    bool is_float = opt_lane_type(form->type)->op == SpvOpTypeFloat || form->type->op == SpvOpTypeMatrix;
    if (simpler || !form->arg_count || (form->marks & OPT_PRECISE) || (ir->minimal && is_float))
        return simpler;
    for (uint32_t side = RIGHT; side <= LEFT && form->arg_count == 2 && !simpler; side++)
        simpler = apply_identity(ir, form, side);
    return simpler ? simpler : simplify_arithmetic(ir, form);
}

static opt_node *insert_at(opt_ir *ir, opt_node *composite, const uint32_t *path, uint32_t depth,
                           opt_node *element)
{
    if (!depth)
        return element;
    element = insert_at(ir, opt_extract(ir, composite, path[0]), path + 1, depth - 1, element);
    return opt_insert(ir, composite, path[0], element);
}

/* Vulkan takes a texel offset that is not constant only in a gather. */
static opt_node *add_image_operation(opt_ir *ir, const opt_node *form)
{
    uint32_t mask = opt_image_operands(form);
    uint32_t earlier = mask & (SpvImageOperandsOffsetMask - 1);
    uint32_t at =
        opt_layout_of(form->op)->ids + __builtin_popcount(earlier) + !!(mask & SpvImageOperandsGradMask);
    if (opt_is_constant(form->args[at]))
        mask ^= SpvImageOperandsOffsetMask | SpvImageOperandsConstOffsetMask;
    opt_node changed = *form;
    changed.literals = &mask;
    return opt_add(ir, &changed);
}

/* Indexes the vector behind a swizzle, by a table. Mesa's GL drivers drop the swizzle from `v.zw[i]`
 * where `v` is in a uniform block. */
static opt_node *index_swizzle(opt_ir *ir, const opt_node *form)
{
    const opt_node *swizzle = form->args[0];
    if (swizzle->op != SpvOpVectorShuffle || swizzle->args[0] != swizzle->args[1])
        return NULL;
    opt_node *integer = opt_int(ir, 0)->type;
    opt_node *table =
        opt_constant(ir, opt_vector_type(ir, integer, swizzle->literal_count), swizzle->literals);
    opt_node *lane = opt_add(
        ir, &(opt_node){.op = form->op, .kind = form->kind, .type = integer, OPT_ARGS(table, form->args[1])});
    return opt_add(
        ir, &(opt_node){
                .op = form->op, .kind = form->kind, .type = form->type, OPT_ARGS(swizzle->args[0], lane)});
}

/* Operations that only move values about. NULL for any other. */
static opt_node *rearrange(opt_ir *ir, opt_node *form)
{
    opt_node **args = form->args, *value = form->arg_count ? args[0] : NULL;
    switch (form->op) {
    case SpvOpCopyObject:
        return value;
    case SpvOpVectorShuffle:
        return opt_shuffle(ir, form);
    case SpvOpCompositeConstruct:
        return opt_compose(ir, form->type, args, form->arg_count);
    case SpvOpCompositeExtract:
        for (uint32_t i = 0; i < form->literal_count; i++)
            value = opt_extract(ir, value, form->literals[i]);
        return value;
    case SpvOpCompositeInsert:
        return insert_at(ir, args[1], form->literals, form->literal_count, value);
    case SpvOpVectorExtractDynamic:
        return opt_is_constant(args[1]) ? opt_extract(ir, value, opt_index_into(value->type, args[1]))
                                        : index_swizzle(ir, form);
    case SpvOpVectorInsertDynamic:
        return opt_is_constant(args[2]) ? opt_insert(ir, value, opt_index_into(value->type, args[2]), args[1])
                                        : NULL;
    case SpvOpSampledImage:
        return opt_add_handle(ir, form);
    default:
        return NULL;
    }
}

opt_node *opt_compute(opt_ir *ir, opt_node *form)
{
    if (opt_image_operands(form) & SpvImageOperandsOffsetMask)
        return add_image_operation(ir, form);
    if (form->kind > OPT_PINNED)
        return opt_add(ir, form);
    opt_node *value = rearrange(ir, form);
    if (!value)
        value = simplify(ir, form);
    return value ? value : opt_add(ir, form);
}
