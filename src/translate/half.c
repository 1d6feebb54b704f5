#include "translate/half.h"

static bool is_float(const efc_ir *ir, uint32_t type)
{
    const efc_inst *scalar = efc_ir_def(ir, efc_ir_scalar_of(ir, type));
    return scalar->op == SpvOpTypeFloat && scalar->args[0] == 32;
}

static uint32_t half_type(efc_ir *ir, uint32_t type)
{
    return efc_ir_vector_type(ir, efc_ir_global(ir, SpvOpTypeFloat, 0, EFC_ARGS(16)),
                              efc_ir_part_count(ir, type));
}

/* Functions that SPIRV-Cross maps to Metal's "fast" and "precise" ones exist only for float. */
static bool has_half_form(const efc_ir *ir, const efc_inst *inst)
{
    enum GLSLstd450 op = efc_ir_extended_op(ir, inst);
    switch (inst->op) {
    case SpvOpFNegate:
    case SpvOpFAdd:
    case SpvOpFSub:
    case SpvOpFMul:
    case SpvOpFDiv:
    case SpvOpVectorTimesScalar:
    case SpvOpDot:
    case SpvOpCompositeConstruct:
    case SpvOpCompositeExtract:
    case SpvOpCompositeInsert:
    case SpvOpVectorShuffle:
        return true;
    default:
        return (op >= GLSLstd450Round && op <= GLSLstd450Fract) || op == GLSLstd450Sin ||
               op == GLSLstd450Cos || (op >= GLSLstd450Pow && op <= GLSLstd450InverseSqrt) ||
               op == GLSLstd450FMin || op == GLSLstd450FMax || op == GLSLstd450FClamp ||
               op == GLSLstd450FMix || op == GLSLstd450Step || op == GLSLstd450SmoothStep ||
               op == GLSLstd450Fma || op == GLSLstd450Cross;
    }
}

static bool is_operand(const efc_inst *inst, uint32_t index)
{
    return efc_inst_arg_is_id(inst, index) && (inst->op != SpvOpExtInst || index > 0);
}

static uint32_t narrowed(efc_ir *ir, uint32_t value)
{
    const efc_inst *def = efc_ir_def(ir, value);
    uint32_t type = half_type(ir, def->type);
    if (def->op == SpvOpFConvert && efc_ir_def(ir, def->args[0])->type == type)
        return def->args[0];
    return efc_ir_emit(ir, SpvOpFConvert, type, &value, 1);
}

/* The instruction becomes a widening of its half form, which the next one looks through. */
static bool narrow(efc_ir *ir, efc_inst *inst, void *user)
{
    const bool *relaxed = user;
    if (!relaxed[inst->id] || !has_half_form(ir, inst) || !is_float(ir, inst->type))
        return true;
    for (uint32_t i = 0; i < inst->count; i++)
        if (is_operand(inst, i) && !is_float(ir, efc_ir_def(ir, inst->args[i])->type))
            return true;
    for (uint32_t i = 0; i < inst->count; i++)
        if (is_operand(inst, i))
            inst->args[i] = narrowed(ir, inst->args[i]);
    uint32_t half = efc_ir_emit(ir, inst->op, half_type(ir, inst->type), inst->args, inst->count);
    efc_ir_change(ir, inst, SpvOpFConvert, &half, 1);
    return true;
}

void efc_narrow_relaxed(efc_ir *ir)
{
    bool *relaxed = EFC_NEW(ir->arena, bool, ir->defs.count);
    for (size_t i = 0; i < ir->decorations.count; i++) {
        const efc_inst *inst = ir->decorations.items[i];
        if (inst->op == SpvOpDecorate && inst->args[1] == SpvDecorationRelaxedPrecision)
            relaxed[inst->args[0]] = true;
    }
    efc_ir_rewrite(ir, narrow, relaxed);
}
