#include "translate/constant_indices.h"

/* Whether a GLSL compiler may work the value out. Each instruction looked at uses up some `effort`. */
static bool is_constant_expression(const efc_ir *ir, uint32_t id, uint32_t *effort)
{
    const efc_inst *inst = efc_ir_def(ir, id);
    SpvOp op = inst->op;
    if (op == SpvOpExtInstImport || (op >= SpvOpConstantTrue && op <= SpvOpSpecConstantOp))
        return true;
    bool is = *effort && (op == SpvOpExtInst || (op >= SpvOpVectorExtractDynamic && op <= SpvOpTranspose) ||
                          (op >= SpvOpConvertFToU && op <= SpvOpBitCount));
    *effort -= is;
    for (uint32_t i = 0; is && i < inst->count; i++)
        is = !efc_inst_arg_is_id(inst, i) || is_constant_expression(ir, inst->args[i], effort);
    return is;
}

static uint32_t through_variable(efc_ir *ir, uint32_t value)
{
    uint32_t variable = efc_ir_variable(ir, SpvStorageClassPrivate, efc_ir_def(ir, value)->type)->id;
    efc_ir_store(ir, variable, value);
    return efc_ir_load(ir, variable);
}

/* A buffer keeps its index, so that a stray write cannot land on a real element. Anywhere else the
 * result is undefined, and the first part will do. */
static uint32_t guarded_index(const efc_lowering *lowering, uint32_t type, uint32_t index)
{
    efc_ir *ir = lowering->ir;
    uint32_t value, effort = 64;
    if (efc_ir_constant_value(ir, index, &value)) {
        if (efc_ir_def(ir, type)->op == SpvOpTypeRuntimeArray)
            return value > INT32_MAX ? through_variable(ir, index) : index;
        return value < efc_ir_part_count(ir, type) ? index : efc_ir_int(ir, 0);
    }
    SpvOp element = efc_ir_element_of(ir, type)->op;
    bool may_vary = lowering->target != SMAP_TARGET_ESSL100 &&
                    (element < SpvOpTypeImage || element > SpvOpTypeSampledImage);
    return may_vary && is_constant_expression(ir, index, &effort) ? through_variable(ir, index) : index;
}

static bool guard_indices(efc_ir *ir, efc_inst *inst, void *user)
{
    if (inst->op == SpvOpVectorExtractDynamic || inst->op == SpvOpVectorInsertDynamic) {
        uint32_t *index = &inst->args[inst->count - 1];
        *index = guarded_index(user, efc_ir_def(ir, inst->args[0])->type, *index);
    } else if (efc_inst_is_chain(inst)) {
        uint32_t type = efc_ir_pointee(ir, inst->args[0]);
        for (uint32_t i = 1; i < inst->count; i++) {
            uint32_t member = 0;
            if (efc_ir_def(ir, type)->op == SpvOpTypeStruct)
                efc_ir_constant_value(ir, inst->args[i], &member);
            else
                inst->args[i] = guarded_index(user, type, inst->args[i]);
            type = efc_ir_part_type(ir, type, member);
        }
    }
    return true;
}

void efc_guard_constant_indices(efc_lowering *lowering)
{
    efc_ir_rewrite(lowering->ir, guard_indices, lowering);
}
