/* "Column" is SPIR-V's word here: what HLSL calls a row. */
#include "translate/essl100.h"

static bool is_oblong(const efc_ir *ir, uint32_t type)
{
    const efc_inst *def = efc_ir_def(ir, type);
    return def->op == SpvOpTypeMatrix && def->args[1] != efc_ir_part_count(ir, def->args[0]);
}

static uint32_t parts_of(const efc_ir *ir, uint32_t value)
{
    return efc_ir_part_count(ir, efc_ir_def(ir, value)->type);
}

static uint32_t times_scalar(efc_ir *ir, uint32_t vector, uint32_t scalar)
{
    return efc_ir_emit(ir, SpvOpVectorTimesScalar, efc_ir_def(ir, vector)->type, EFC_ARGS(vector, scalar));
}

static uint32_t matrix_times_vector(efc_ir *ir, uint32_t matrix, uint32_t vector)
{
    uint32_t sum = 0;
    for (uint32_t i = 0; i < parts_of(ir, matrix); i++) {
        uint32_t column = efc_ir_extract(ir, matrix, i);
        uint32_t term = times_scalar(ir, column, efc_ir_extract(ir, vector, i));
        sum = sum ? efc_ir_emit(ir, SpvOpFAdd, efc_ir_def(ir, term)->type, EFC_ARGS(sum, term)) : term;
    }
    return sum;
}

static uint32_t row_of(efc_ir *ir, uint32_t type, uint32_t matrix, uint32_t row)
{
    uint32_t elements[4] = {0}, count = parts_of(ir, matrix);
    for (uint32_t i = 0; i < count; i++)
        elements[i] =
            efc_ir_emit(ir, SpvOpCompositeExtract, efc_ir_scalar_of(ir, type), EFC_ARGS(matrix, i, row));
    return efc_ir_emit(ir, SpvOpCompositeConstruct, type, elements, count);
}

/* One column or component of an instruction's result. */
static uint32_t result_part(efc_ir *ir, const efc_inst *inst, uint32_t index)
{
    uint32_t type = efc_ir_part_type(ir, inst->type, index), left = inst->args[0];
    switch (inst->op) {
    case SpvOpTranspose:
        return row_of(ir, type, left, index);
    case SpvOpMatrixTimesScalar:
        return times_scalar(ir, efc_ir_extract(ir, left, index), inst->args[1]);
    case SpvOpOuterProduct:
        return times_scalar(ir, left, efc_ir_extract(ir, inst->args[1], index));
    case SpvOpVectorTimesMatrix:
        return efc_ir_emit(ir, SpvOpDot, type, EFC_ARGS(left, efc_ir_extract(ir, inst->args[1], index)));
    default:
        return matrix_times_vector(ir, left, efc_ir_extract(ir, inst->args[1], index));
    }
}

static bool expand(efc_ir *ir, efc_inst *inst, void *user)
{
    (void)user;
    bool product = inst->op >= SpvOpMatrixTimesScalar && inst->op <= SpvOpMatrixTimesMatrix;
    bool lacking = inst->op == SpvOpTranspose || inst->op == SpvOpOuterProduct ||
                   (product && (is_oblong(ir, efc_ir_def(ir, inst->args[0])->type) ||
                                is_oblong(ir, efc_ir_def(ir, inst->args[1])->type)));
    if (!lacking)
        return true;
    if (inst->op == SpvOpMatrixTimesVector)
        return efc_ir_replace(ir, inst, matrix_times_vector(ir, inst->args[0], inst->args[1]));
    uint32_t parts[4] = {0}, count = efc_ir_part_count(ir, inst->type);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = result_part(ir, inst, i);
    efc_ir_change(ir, inst, SpvOpCompositeConstruct, parts, count);
    return true;
}

void efc_essl100_matrices(efc_ir *ir)
{
    efc_ir_rewrite(ir, expand, NULL);
    for (size_t i = 0; i < ir->globals.count; i++) {
        efc_inst *type = ir->globals.items[i];
        if (type->op == SpvOpTypeMatrix && is_oblong(ir, type->id))
            efc_ir_change(ir, type, SpvOpTypeArray, EFC_ARGS(type->args[0], efc_ir_int(ir, type->args[1])));
    }
}
