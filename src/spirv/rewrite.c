#include "spirv/ir.h"

static void resolve_aliases(const efc_ir *ir, efc_inst *inst)
{
    for (uint32_t i = 0; i < inst->count; i++) {
        uint32_t *arg = &inst->args[i];
        while (*arg < ir->aliases.count && ir->aliases.items[*arg] && efc_inst_arg_is_id(inst, i))
            *arg = ir->aliases.items[*arg];
    }
}

void efc_ir_rewrite(efc_ir *ir, efc_ir_visitor *visit, void *user)
{
    efc_insts old = ir->code;
    size_t room = old.count + 32;
    ir->code = (efc_insts){EFC_NEW(ir->arena, efc_inst *, room), 0, room};
    for (size_t i = 0; i < old.count; i++) {
        if (ir->has_aliases)
            resolve_aliases(ir, old.items[i]);
        if (visit(ir, old.items[i], user))
            EFC_ARENA_PUSH(ir->arena, ir->code, old.items[i]);
    }
    /* Only a phi can use what comes after it. */
    for (size_t i = 0; ir->has_aliases && i < ir->code.count; i++)
        if (ir->code.items[i]->op == SpvOpPhi)
            resolve_aliases(ir, ir->code.items[i]);
    ir->has_aliases = false;
}

bool efc_ir_replace(efc_ir *ir, const efc_inst *inst, uint32_t value)
{
    ir->aliases.items[inst->id] = value;
    ir->has_aliases = true;
    return false;
}

typedef struct insertion {
    efc_ir_emitter *emit;
    void *user;
    bool at_exit, active;
} insertion;

static bool insert_code(efc_ir *ir, efc_inst *inst, void *user)
{
    insertion *at = user;
    if (inst->op == SpvOpFunction) {
        at->active = inst->id == ir->entry->args[1];
        return true;
    }
    bool declares = inst->op == SpvOpLabel || inst->op == SpvOpVariable || inst->op == SpvOpLine ||
                    inst->op == SpvOpNoLine;
    if (at->active && (at->at_exit ? inst->op == SpvOpReturn : !declares)) {
        at->emit(ir, at->user);
        at->active = at->at_exit;
    }
    return true;
}

void efc_ir_on_entry(efc_ir *ir, efc_ir_emitter *emit, void *user)
{
    efc_ir_rewrite(ir, insert_code, &(insertion){.emit = emit, .user = user});
}

void efc_ir_on_exit(efc_ir *ir, efc_ir_emitter *emit, void *user)
{
    efc_ir_rewrite(ir, insert_code, &(insertion){.emit = emit, .user = user, .at_exit = true});
}

void efc_ir_set_storage(efc_ir *ir, efc_inst *variable, SpvStorageClass storage)
{
    variable->args[0] = storage;
    variable->type = efc_ir_pointer_type(ir, storage, efc_ir_pointee(ir, variable->id));
    for (size_t i = 0; i < ir->code.count; i++) {
        efc_inst *inst = ir->code.items[i];
        bool derived = efc_inst_is_chain(inst) ||
                       (inst->op == SpvOpCopyObject && efc_ir_def(ir, inst->type)->op == SpvOpTypePointer);
        if (derived && efc_ir_root(ir, inst->id) == variable)
            inst->type = efc_ir_pointer_type(ir, storage, efc_ir_pointee(ir, inst->id));
    }
}

static void retarget(efc_insts *section, uint32_t from, uint32_t to)
{
    for (size_t i = 0; i < section->count; i++)
        if (section->items[i]->args[0] == from && efc_inst_arg_is_id(section->items[i], 0))
            section->items[i]->args[0] = to;
}

efc_inst *efc_ir_wrap_interface(efc_ir *ir, efc_inst *variable, uint32_t type)
{
    efc_inst *outer = efc_ir_variable(ir, (SpvStorageClass)variable->args[0], type);
    retarget(&ir->decorations, variable->id, outer->id);
    retarget(&ir->debug, variable->id, outer->id);
    efc_ir_set_storage(ir, variable, SpvStorageClassPrivate);
    return outer;
}
