#include "spirv/ir.h"

static efc_inst *find(const efc_insts *section, SpvOp op, uint32_t type, const uint32_t *args, size_t count)
{
    for (size_t i = 0; i < section->count; i++) {
        efc_inst *inst = section->items[i];
        if (inst->op == op && inst->type == type && inst->count == count &&
            (count == 0 || memcmp(inst->args, args, count * sizeof *args) == 0))
            return inst;
    }
    return NULL;
}

uint32_t efc_ir_global(efc_ir *ir, SpvOp op, uint32_t type, const uint32_t *args, size_t count)
{
    const efc_inst *found = find(&ir->globals, op, type, args, count);
    return found ? found->id : efc_ir_add(ir, &ir->globals, op, type, args, count)->id;
}

uint32_t efc_ir_int_type(efc_ir *ir)
{
    return efc_ir_global(ir, SpvOpTypeInt, 0, EFC_ARGS(32, 1));
}

uint32_t efc_ir_float_type(efc_ir *ir)
{
    return efc_ir_global(ir, SpvOpTypeFloat, 0, EFC_ARGS(32));
}

uint32_t efc_ir_bool_type(efc_ir *ir)
{
    return efc_ir_global(ir, SpvOpTypeBool, 0, NULL, 0);
}

uint32_t efc_ir_vector_type(efc_ir *ir, uint32_t scalar, uint32_t components)
{
    return components == 1 ? scalar : efc_ir_global(ir, SpvOpTypeVector, 0, EFC_ARGS(scalar, components));
}

uint32_t efc_ir_pointer_type(efc_ir *ir, SpvStorageClass storage, uint32_t pointee)
{
    return efc_ir_global(ir, SpvOpTypePointer, 0, EFC_ARGS(storage, pointee));
}

uint32_t efc_ir_int(efc_ir *ir, uint32_t value)
{
    return efc_ir_global(ir, SpvOpConstant, efc_ir_int_type(ir), &value, 1);
}

uint32_t efc_ir_float(efc_ir *ir, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return efc_ir_global(ir, SpvOpConstant, efc_ir_float_type(ir), &bits, 1);
}

uint32_t efc_ir_zero(efc_ir *ir, uint32_t type)
{
    return efc_ir_global(ir, SpvOpConstantNull, type, NULL, 0);
}

efc_inst *efc_ir_variable(efc_ir *ir, SpvStorageClass storage, uint32_t pointee)
{
    uint32_t type = efc_ir_pointer_type(ir, storage, pointee);
    return efc_ir_add(ir, &ir->globals, SpvOpVariable, type, EFC_ARGS(storage));
}

void efc_ir_decorate(efc_ir *ir, uint32_t id, SpvDecoration decoration, uint32_t value)
{
    const uint32_t args[] = {id, decoration, value};
    efc_ir_undecorate(ir, id, decoration);
    efc_ir_add(ir, &ir->decorations, SpvOpDecorate, 0, args, value == SMAP_NONE ? 2 : 3);
}

void efc_ir_undecorate(efc_ir *ir, uint32_t id, SpvDecoration decoration)
{
    bool found = false;
    for (size_t i = 0; i < ir->decorations.count; i++) {
        efc_inst *inst = ir->decorations.items[i];
        bool member = inst->op == SpvOpMemberDecorate || inst->op == SpvOpMemberDecorateString;
        if ((id == 0 || (inst->args[0] == id && !member)) && inst->args[member ? 2 : 1] == decoration) {
            inst->op = SpvOpNop;
            found = true;
        }
    }
    if (found)
        efc_ir_sweep(&ir->decorations);
}

void efc_ir_name(efc_ir *ir, uint32_t id, uint32_t member, const char *name)
{
    size_t size = strlen(name) + 1, before = member == SMAP_NONE ? 1 : 2;
    efc_inst *inst = efc_ir_add(ir, &ir->debug, member == SMAP_NONE ? SpvOpName : SpvOpMemberName, 0, NULL,
                                before + (size + 3) / sizeof(uint32_t));
    memcpy(inst->args, (const uint32_t[]){id, member}, before * sizeof(uint32_t));
    memcpy(inst->args + before, name, size);
}

void efc_ir_require(efc_ir *ir, SpvCapability capability)
{
    if (efc_ir_declares(ir, capability))
        return;
    efc_inst *inst = efc_ir_add(ir, &ir->header, SpvOpCapability, 0, EFC_ARGS(capability));
    memmove((void *)(ir->header.items + 1), (void *)ir->header.items, (ir->header.count - 1) * sizeof inst);
    ir->header.items[0] = inst;
}

uint32_t efc_ir_emit(efc_ir *ir, SpvOp op, uint32_t type, const uint32_t *args, size_t count)
{
    return efc_ir_add(ir, &ir->code, op, type, args, count)->id;
}

uint32_t efc_ir_load(efc_ir *ir, uint32_t pointer)
{
    return efc_ir_emit(ir, SpvOpLoad, efc_ir_pointee(ir, pointer), &pointer, 1);
}

void efc_ir_store(efc_ir *ir, uint32_t pointer, uint32_t value)
{
    efc_ir_emit(ir, SpvOpStore, 0, EFC_ARGS(pointer, value));
}

uint32_t efc_ir_extract(efc_ir *ir, uint32_t composite, uint32_t index)
{
    uint32_t type = efc_ir_part_type(ir, efc_ir_def(ir, composite)->type, index);
    return efc_ir_emit(ir, SpvOpCompositeExtract, type, EFC_ARGS(composite, index));
}

static void append_path(efc_ir *ir, uint32_t pointer, efc_words *path)
{
    const efc_inst *def = efc_ir_def(ir, pointer);
    if (!efc_inst_is_chain(def) && def->op != SpvOpCopyObject) {
        EFC_ARENA_PUSH(ir->arena, *path, pointer);
        return;
    }
    append_path(ir, def->args[0], path);
    for (uint32_t i = 1; i < def->count; i++)
        EFC_ARENA_PUSH(ir->arena, *path, def->args[i]);
}

uint32_t efc_ir_chain(efc_ir *ir, uint32_t pointer, const uint32_t *indices, size_t count)
{
    efc_words path = {0};
    append_path(ir, pointer, &path);
    uint32_t type = efc_ir_pointee(ir, pointer);
    for (size_t i = 0; i < count; i++) {
        uint32_t member;
        efc_ir_constant_value(ir, indices[i], &member);
        type = efc_ir_part_type(ir, type, member);
        EFC_ARENA_PUSH(ir->arena, path, indices[i]);
    }
    if (path.count == 1)
        return path.items[0];
    type = efc_ir_pointer_type(ir, (SpvStorageClass)efc_ir_type_of(ir, pointer)->args[0], type);
    return efc_ir_emit(ir, SpvOpAccessChain, type, path.items, path.count);
}
