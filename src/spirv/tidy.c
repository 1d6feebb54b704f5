#include "spirv/ir.h"

static bool has_no_effect(const efc_inst *inst)
{
    switch (inst->op) {
    case SpvOpLoad:
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpCopyObject:
    case SpvOpSampledImage:
    case SpvOpImage:
    case SpvOpCompositeExtract:
    case SpvOpCompositeConstruct:
    case SpvOpFConvert:
    case SpvOpSelect:
    case SpvOpTranspose:
    case SpvOpVariable:
        return true;
    default:
        return false;
    }
}

static void mark_operands(const efc_inst *inst, bool *used)
{
    used[inst->type] = true;
    for (uint32_t i = 0; i < inst->count; i++)
        if (efc_inst_arg_is_id(inst, i))
            used[inst->args[i]] = true;
}

void efc_ir_drop_unused(efc_ir *ir)
{
    bool *used = EFC_NEW(ir->arena, bool, ir->defs.count);
    for (size_t i = 0; i < ir->code.count; i++)
        if (ir->code.items[i]->op == SpvOpPhi)
            mark_operands(ir->code.items[i], used);
    for (size_t i = ir->code.count; i-- > 0;) {
        efc_inst *inst = ir->code.items[i];
        if (!used[inst->id] && has_no_effect(inst))
            inst->op = SpvOpNop;
        else
            mark_operands(inst, used);
    }
    efc_ir_sweep(&ir->code);
}

/* Appends a global that is still `waiting`, after those that it needs. */
static void place(efc_ir *ir, uint32_t id, bool *waiting)
{
    if (!waiting[id])
        return;
    waiting[id] = false;
    efc_inst *inst = efc_ir_def(ir, id);
    place(ir, inst->type, waiting);
    for (uint32_t i = 0; i < inst->count; i++)
        if (efc_inst_arg_is_id(inst, i))
            place(ir, inst->args[i], waiting);
    EFC_ARENA_PUSH(ir->arena, ir->globals, inst);
}

/* Keeps the wanted globals (all, if that is NULL) and those that they need, in their present order
 * as far as that is legal. */
static void order_globals(efc_ir *ir, const bool *wanted)
{
    efc_insts old = ir->globals;
    bool *waiting = EFC_NEW(ir->arena, bool, ir->defs.count);
    for (size_t i = 0; i < old.count; i++)
        waiting[old.items[i]->id] = old.items[i]->id != 0;
    ir->globals = (efc_insts){EFC_NEW(ir->arena, efc_inst *, old.count + 16), 0, old.count + 16};
    for (size_t i = 0; i < old.count; i++)
        if (!wanted || wanted[old.items[i]->id])
            place(ir, old.items[i]->id, waiting);
}

static void list_interface(efc_ir *ir)
{
    efc_words args = {0};
    for (uint32_t i = 0; i < ir->entry->count && (i < 2 || !efc_inst_arg_is_id(ir->entry, i)); i++)
        EFC_ARENA_PUSH(ir->arena, args, ir->entry->args[i]);
    for (size_t i = 0; i < ir->globals.count; i++) {
        const efc_inst *inst = ir->globals.items[i];
        if (inst->op == SpvOpVariable &&
            (inst->args[0] == SpvStorageClassInput || inst->args[0] == SpvStorageClassOutput))
            EFC_ARENA_PUSH(ir->arena, args, inst->id);
    }
    efc_ir_change(ir, ir->entry, SpvOpEntryPoint, args.items, args.count);
}

static void drop_dangling(efc_insts *section, const bool *defined)
{
    for (size_t i = 0; i < section->count; i++) {
        efc_inst *inst = section->items[i];
        if (efc_inst_arg_is_id(inst, 0) && !defined[inst->args[0]])
            inst->op = SpvOpNop;
    }
    efc_ir_sweep(section);
}

void efc_ir_tidy(efc_ir *ir)
{
    bool *live = EFC_NEW(ir->arena, bool, ir->defs.count);
    for (size_t i = 0; i < ir->code.count; i++) {
        live[ir->code.items[i]->id] = true;
        mark_operands(ir->code.items[i], live);
    }
    for (size_t i = 0; i < ir->globals.count; i++) {
        const efc_inst *inst = ir->globals.items[i];
        if (inst->op == SpvOpExtInst || (inst->op == SpvOpVariable && inst->args[0] == SpvStorageClassOutput))
            live[inst->id] = true;
    }
    const efc_inst *workgroup_size = efc_ir_builtin(ir, SpvBuiltInWorkgroupSize);
    if (workgroup_size)
        live[workgroup_size->id] = true;

    order_globals(ir, live);
    for (size_t i = 0; i < ir->globals.count; i++)
        live[ir->globals.items[i]->id] = true;
    drop_dangling(&ir->debug, live);
    drop_dangling(&ir->decorations, live);
    list_interface(ir);
}

typedef struct ranked {
    uint64_t rank;
    efc_inst *inst;
} ranked;

static int compare_ranks(const void *a, const void *b)
{
    uint64_t x = ((const ranked *)a)->rank, y = ((const ranked *)b)->rank;
    return (x > y) - (x < y);
}

/* Sorts by the id that an instruction defines or else decorates, and keeps the order of equals. */
static void sort_section(efc_ir *ir, efc_insts *section, const uint32_t *ids)
{
    ranked *list = EFC_NEW(ir->arena, ranked, section->count);
    for (size_t i = 0; i < section->count; i++) {
        efc_inst *inst = section->items[i];
        list[i] = (ranked){(uint64_t)ids[inst->id ? inst->id : inst->args[0]] << 32 | i, inst};
    }
    efc_sort(list, section->count, sizeof *list, compare_ranks);
    for (size_t i = 0; i < section->count; i++)
        section->items[i] = list[i].inst;
}

void efc_ir_sort(efc_ir *ir, const uint32_t *ids)
{
    sort_section(ir, &ir->decorations, ids);
    sort_section(ir, &ir->globals, ids);
    order_globals(ir, NULL);
    list_interface(ir);
}
