#include "translate/textures_1d.h"

/* (x, y), and the layer if there is one. */
static uint32_t with_y(efc_ir *ir, uint32_t value, uint32_t y, bool layered)
{
    uint32_t type = efc_ir_def(ir, value)->type, parts[3] = {value, y, 0};
    if (efc_ir_part_count(ir, type) > 1)
        parts[0] = efc_ir_extract(ir, value, 0);
    if (layered)
        parts[2] = efc_ir_extract(ir, value, 1);
    type = efc_ir_vector_type(ir, efc_ir_scalar_of(ir, type), 2 + layered);
    return efc_ir_emit(ir, SpvOpCompositeConstruct, type, parts, 2 + layered);
}

static void widen_size(efc_ir *ir, efc_inst *inst, bool layered)
{
    uint32_t type = efc_ir_vector_type(ir, efc_ir_scalar_of(ir, inst->type), 2 + layered);
    uint32_t size = efc_ir_emit(ir, inst->op, type, inst->args, inst->count);
    if (layered)
        efc_ir_change(ir, inst, SpvOpVectorShuffle, EFC_ARGS(size, size, 0, 2));
    else
        efc_ir_change(ir, inst, SpvOpCompositeExtract, EFC_ARGS(size, 0));
}

/* The operands follow the mask in the order of its bits. */
static void widen_operands(efc_ir *ir, efc_inst *inst)
{
    uint32_t mask = efc_inst_image_mask(inst), at = efc_image_mask_index(inst->op) + 1;
    at += (mask & (SpvImageOperandsBiasMask | SpvImageOperandsLodMask)) != 0;
    for (int i = 0; mask & SpvImageOperandsGradMask && i < 2; i++, at++)
        inst->args[at] = with_y(ir, inst->args[at], efc_ir_float(ir, 0), false);
    if (mask & SpvImageOperandsConstOffsetMask) {
        uint32_t x, type = efc_ir_vector_type(ir, efc_ir_int_type(ir), 2);
        efc_ir_constant_value(ir, inst->args[at], &x);
        inst->args[at] =
            efc_ir_global(ir, SpvOpConstantComposite, type, EFC_ARGS(efc_ir_int(ir, x), efc_ir_int(ir, 0)));
    }
}

static bool widen_use(efc_ir *ir, efc_inst *inst, void *user)
{
    (void)user;
    const efc_inst *image = efc_op_uses_image(inst->op) ? efc_ir_image_type(ir, inst->args[0]) : NULL;
    if (!image || image->args[EFC_IMAGE_DIM] != SpvDim1D)
        return true;
    bool layered = image->args[EFC_IMAGE_ARRAYED];
    if (inst->op == SpvOpImageQuerySize || inst->op == SpvOpImageQuerySizeLod) {
        widen_size(ir, inst, layered);
    } else if (efc_image_mask_index(inst->op)) {
        uint32_t scalar = efc_ir_scalar_of(ir, efc_ir_def(ir, inst->args[1])->type);
        bool texels = efc_ir_def(ir, scalar)->op == SpvOpTypeInt;
        inst->args[1] =
            with_y(ir, inst->args[1], texels ? efc_ir_zero(ir, scalar) : efc_ir_float(ir, 0.5F), layered);
        widen_operands(ir, inst);
    }
    return true;
}

void efc_widen_1d_textures(efc_ir *ir)
{
    efc_ir_rewrite(ir, widen_use, NULL);
    for (size_t i = 0; i < ir->globals.count; i++) {
        efc_inst *type = ir->globals.items[i];
        if (type->op == SpvOpTypeImage && type->args[EFC_IMAGE_DIM] == SpvDim1D)
            type->args[EFC_IMAGE_DIM] = SpvDim2D;
    }
}
