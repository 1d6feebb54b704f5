#include "spirv/ir.h"

efc_inst **efc_block_end(efc_inst **label)
{
    efc_inst **at = label + 1;
    while (at[1]->op != SpvOpLabel && at[1]->op != SpvOpFunctionEnd)
        at++;
    return at;
}

uint32_t efc_ir_pointee(const efc_ir *ir, uint32_t pointer)
{
    return efc_ir_type_of(ir, pointer)->args[1];
}

efc_inst *efc_ir_root(const efc_ir *ir, uint32_t id)
{
    efc_inst *inst = efc_ir_def(ir, id);
    while (efc_inst_is_chain(inst) || inst->op == SpvOpLoad || inst->op == SpvOpCopyObject ||
           inst->op == SpvOpImage || inst->op == SpvOpSampledImage)
        inst = efc_ir_def(ir, inst->args[0]);
    return inst->op == SpvOpVariable ? inst : NULL;
}

uint32_t efc_ir_part_count(const efc_ir *ir, uint32_t type)
{
    const efc_inst *def = efc_ir_def(ir, type);
    switch (def->op) {
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        return def->args[1];
    case SpvOpTypeArray:
        return efc_ir_def(ir, def->args[1])->args[0];
    case SpvOpTypeStruct:
        return def->count;
    default:
        return 1;
    }
}

uint32_t efc_ir_part_type(const efc_ir *ir, uint32_t type, uint32_t index)
{
    const efc_inst *def = efc_ir_def(ir, type);
    return def->args[def->op == SpvOpTypeStruct ? index : 0];
}

uint32_t efc_ir_scalar_of(const efc_ir *ir, uint32_t type)
{
    const efc_inst *def = efc_ir_def(ir, type);
    return def->op == SpvOpTypeVector ? def->args[0] : type;
}

efc_inst *efc_ir_element_of(const efc_ir *ir, uint32_t type)
{
    efc_inst *def = efc_ir_def(ir, type);
    while (def->op == SpvOpTypeArray || def->op == SpvOpTypeRuntimeArray)
        def = efc_ir_def(ir, def->args[0]);
    return def;
}

bool efc_ir_constant_value(const efc_ir *ir, uint32_t id, uint32_t *value)
{
    const efc_inst *def = efc_ir_def(ir, id);
    bool plain = def->op == SpvOpConstant && def->count == 1;
    *value = plain ? def->args[0] : 0;
    return plain || def->op == SpvOpConstantNull;
}

uint32_t efc_ir_decoration(const efc_ir *ir, uint32_t id, SpvDecoration decoration)
{
    for (size_t i = 0; i < ir->decorations.count; i++) {
        const efc_inst *inst = ir->decorations.items[i];
        if (inst->args[0] == id && inst->op == SpvOpDecorate && inst->args[1] == decoration)
            return inst->count > 2 ? inst->args[2] : 0;
    }
    return SMAP_NONE;
}

uint32_t efc_ir_member_decoration(const efc_ir *ir, uint32_t id, uint32_t member, SpvDecoration decoration)
{
    for (size_t i = 0; i < ir->decorations.count; i++) {
        const efc_inst *inst = ir->decorations.items[i];
        if (inst->args[0] == id && inst->op == SpvOpMemberDecorate && inst->args[1] == member &&
            inst->args[2] == decoration)
            return inst->count > 3 ? inst->args[3] : 0;
    }
    return SMAP_NONE;
}

bool efc_ir_declares(const efc_ir *ir, SpvCapability capability)
{
    for (size_t i = 0; i < ir->header.count; i++)
        if (ir->header.items[i]->op == SpvOpCapability && ir->header.items[i]->args[0] == capability)
            return true;
    return false;
}

efc_inst *efc_ir_builtin(const efc_ir *ir, SpvBuiltIn builtin)
{
    for (size_t i = 0; i < ir->decorations.count; i++) {
        const efc_inst *inst = ir->decorations.items[i];
        if (inst->op == SpvOpDecorate && inst->args[1] == SpvDecorationBuiltIn && inst->args[2] == builtin)
            return efc_ir_def(ir, inst->args[0]);
    }
    return NULL;
}

const char *efc_ir_member_name(const efc_ir *ir, uint32_t id, uint32_t member)
{
    for (size_t i = 0; i < ir->debug.count; i++) {
        const efc_inst *inst = ir->debug.items[i];
        if (inst->op == SpvOpMemberName && inst->args[0] == id && inst->args[1] == member)
            return (const char *)(inst->args + 2);
    }
    return NULL;
}

enum GLSLstd450 efc_ir_extended_op(const efc_ir *ir, const efc_inst *inst)
{
    bool standard = inst->op == SpvOpExtInst &&
                    strcmp((const char *)efc_ir_def(ir, inst->args[0])->args, "GLSL.std.450") == 0;
    return standard ? (enum GLSLstd450)inst->args[1] : GLSLstd450Bad;
}

efc_inst *efc_ir_image_type(const efc_ir *ir, uint32_t id)
{
    efc_inst *type = efc_ir_type_of(ir, id);
    return type->op == SpvOpTypeSampledImage ? efc_ir_def(ir, type->args[0]) : type;
}
