#include "optimise/types.h"

/* A longer array is one value, since every branch copies the slots. */
enum { MAX_SPLIT_LEAVES = 512 };

uint32_t opt_element_count(const opt_node *type)
{
    switch (type->op) {
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        return type->literals[0];
    case SpvOpTypeStruct:
        return type->arg_count;
    case SpvOpTypeArray:
        return type->args[1]->op == SpvOpConstant ? type->args[1]->literals[0] : 0;
    default:
        return 0;
    }
}

opt_node *opt_element_type(const opt_node *type, uint32_t index)
{
    return type->args[type->op == SpvOpTypeStruct ? index : 0];
}

bool opt_is_split(const opt_node *type)
{
    if (type->op != SpvOpTypeArray)
        return type->op == SpvOpTypeStruct;
    uint64_t count = opt_element_count(type);
    return count && count <= MAX_SPLIT_LEAVES && count * type->args[0]->leaves <= MAX_SPLIT_LEAVES;
}

void opt_measure_type(opt_node *type)
{
    type->opaque = type->op >= SpvOpTypeImage && type->op <= SpvOpTypeSampledImage;
    uint64_t leaves = 0;
    for (uint32_t i = 0; i < type->arg_count; i++) {
        type->opaque |= type->args[i]->opaque;
        leaves += type->args[i]->leaves;
    }
    if (!opt_is_split(type))
        leaves = 1;
    else if (type->op == SpvOpTypeArray)
        leaves *= opt_element_count(type);
    type->leaves = leaves < UINT32_MAX ? (uint32_t)leaves : UINT32_MAX;
}

static opt_node *add_type(opt_ir *ir, opt_node *form)
{
    opt_measure_type(form);
    return opt_add(ir, form);
}

opt_node *opt_bool_type(opt_ir *ir)
{
    return add_type(ir, &(opt_node){.op = SpvOpTypeBool});
}

opt_node *opt_vector_type(opt_ir *ir, opt_node *scalar, uint32_t lanes)
{
    if (lanes == 1)
        return scalar;
    return add_type(ir, &(opt_node){.op = SpvOpTypeVector, OPT_ARGS(scalar), OPT_LITERAL(lanes)});
}

opt_node *opt_pointer_type(opt_ir *ir, SpvStorageClass storage, opt_node *pointee)
{
    return add_type(ir, &(opt_node){.op = SpvOpTypePointer, OPT_ARGS(pointee), OPT_LITERAL(storage)});
}

static bool is_number(const opt_node *type)
{
    return type->op == SpvOpTypeInt || type->op == SpvOpTypeFloat;
}

bool opt_is_plain(opt_node *type)
{
    type = opt_lane_type(type);
    return type->op == SpvOpTypeBool || (is_number(type) && type->literals[0] == 32);
}

uint32_t opt_bits(const opt_node *constant, uint32_t lane)
{
    if (constant->op == SpvOpConstantComposite)
        constant = constant->args[lane];
    return constant->op == SpvOpConstant ? constant->literals[0] : constant->op == SpvOpConstantTrue;
}

bool opt_is_all(const opt_node *node, uint32_t bits)
{
    if (!opt_is_constant(node) || !opt_is_plain(node->type))
        return false;
    for (uint32_t lane = 0; lane < opt_lane_count(node->type); lane++)
        if (opt_bits(node, lane) != bits)
            return false;
    return true;
}

static opt_node *scalar_constant(opt_ir *ir, opt_node *type, uint32_t bits)
{
    if (type->op == SpvOpTypeBool)
        return opt_add(ir, &(opt_node){.op = bits ? SpvOpConstantTrue : SpvOpConstantFalse, .type = type});
    return opt_add(ir, &(opt_node){.op = SpvOpConstant,
                                   .type = type,
                                   .literals = (uint32_t[]){bits, 0},
                                   .literal_count = type->literals[0] > 32 ? 2 : 1});
}

static opt_node *composite_constant(opt_ir *ir, opt_node *type, opt_node **elements)
{
    return opt_add(ir, &(opt_node){.op = SpvOpConstantComposite,
                                   .type = type,
                                   .args = elements,
                                   .arg_count = opt_element_count(type)});
}

opt_node *opt_constant(opt_ir *ir, opt_node *type, const uint32_t *bits)
{
    if (!opt_is_vector(type))
        return scalar_constant(ir, type, bits[0]);
    opt_node *lanes[OPT_MAX_LANES];
    for (uint32_t i = 0; i < opt_lane_count(type); i++)
        lanes[i] = scalar_constant(ir, type->args[0], bits[i]);
    return composite_constant(ir, type, lanes);
}

opt_node *opt_bool(opt_ir *ir, bool value)
{
    return scalar_constant(ir, opt_bool_type(ir), value);
}

opt_node *opt_int(opt_ir *ir, uint32_t value)
{
    opt_node form = {
        .op = SpvOpTypeInt, .literals = (uint32_t[]){32, value <= INT32_MAX}, .literal_count = 2};
    return scalar_constant(ir, add_type(ir, &form), value);
}

static opt_node *make_zero(opt_ir *ir, opt_node *type)
{
    if (type->op == SpvOpTypeBool || is_number(type))
        return scalar_constant(ir, type, 0);
    if (type->opaque)
        return opt_add(ir, &(opt_node){.op = SpvOpUndef, .type = type});
    /* An instruction has room for few enough words. */
    uint32_t count = opt_element_count(type);
    if (!count || count > UINT16_MAX - 3)
        return opt_add(ir, &(opt_node){.op = SpvOpConstantNull, .type = type});
    opt_node **elements = EFC_NEW(ir->arena, opt_node *, count);
    for (uint32_t i = 0; i < count; i++)
        if (!opt_is_constant(elements[i] = opt_zero(ir, opt_element_type(type, i))))
            return opt_add(ir, &(opt_node){.op = SpvOpConstantNull, .type = type});
    return composite_constant(ir, type, elements);
}

opt_node *opt_zero(opt_ir *ir, opt_node *type)
{
    if (!type->zero)
        type->zero = make_zero(ir, type);
    return type->zero;
}
