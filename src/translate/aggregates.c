/* While the pass runs, an aggregate value is an OpCompositeConstruct that is not in the code, or a
 * constant. Its uses reach through it to the parts. */
#include "translate/aggregates.h"

/* A phi of an aggregate, and the tree of phis that replaces it. */
typedef struct split_phi {
    const efc_inst *phi;
    uint32_t tree;
} split_phi;

typedef EFC_VEC(split_phi) split_phis;

static bool is_aggregate(const efc_ir *ir, uint32_t type)
{
    SpvOp op = efc_ir_def(ir, type)->op;
    return op == SpvOpTypeArray || op == SpvOpTypeStruct;
}

static efc_inst *new_tree(efc_ir *ir, uint32_t type)
{
    return efc_ir_add(ir, NULL, SpvOpCompositeConstruct, type, NULL, efc_ir_part_count(ir, type));
}

static uint32_t part_of(efc_ir *ir, uint32_t value, uint32_t index)
{
    while (ir->aliases.items[value])
        value = ir->aliases.items[value];
    const efc_inst *def = efc_ir_def(ir, value);
    switch (def->op) {
    case SpvOpCompositeConstruct:
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        return def->args[index];
    case SpvOpConstantNull:
    case SpvOpUndef:
        return efc_ir_zero(ir, efc_ir_part_type(ir, def->type, index));
    default: /* an instruction with two results */
        return efc_ir_extract(ir, value, index);
    }
}

static uint32_t load_tree(efc_ir *ir, uint32_t pointer)
{
    uint32_t type = efc_ir_pointee(ir, pointer);
    if (!is_aggregate(ir, type))
        return efc_ir_load(ir, pointer);
    efc_inst *tree = new_tree(ir, type);
    for (uint32_t i = 0; i < tree->count; i++)
        tree->args[i] = load_tree(ir, efc_ir_chain(ir, pointer, EFC_ARGS(efc_ir_int(ir, i))));
    return tree->id;
}

static void store_tree(efc_ir *ir, uint32_t pointer, uint32_t value)
{
    uint32_t type = efc_ir_pointee(ir, pointer);
    if (!is_aggregate(ir, type)) {
        efc_ir_store(ir, pointer, value);
        return;
    }
    for (uint32_t i = 0; i < efc_ir_part_count(ir, type); i++)
        store_tree(ir, efc_ir_chain(ir, pointer, EFC_ARGS(efc_ir_int(ir, i))), part_of(ir, value, i));
}

/* Emits an instruction whose ids are followed by a path of indices. */
static uint32_t emit_with_path(efc_ir *ir, SpvOp op, uint32_t type, const uint32_t *ids, uint32_t id_count,
                               const uint32_t *path, uint32_t length)
{
    efc_inst *inst = efc_ir_add(ir, &ir->code, op, type, NULL, id_count + length);
    memcpy(inst->args, ids, id_count * sizeof *ids);
    memcpy(inst->args + id_count, path, length * sizeof *path);
    return inst->id;
}

static uint32_t extract(efc_ir *ir, uint32_t type, uint32_t value, const uint32_t *path, uint32_t length)
{
    if (length == 0)
        return value;
    if (!is_aggregate(ir, efc_ir_def(ir, value)->type))
        return emit_with_path(ir, SpvOpCompositeExtract, type, &value, 1, path, length);
    return extract(ir, type, part_of(ir, value, path[0]), path + 1, length - 1);
}

static uint32_t insert(efc_ir *ir, uint32_t part, uint32_t value, const uint32_t *path, uint32_t length)
{
    uint32_t type = efc_ir_def(ir, value)->type;
    if (length == 0)
        return part;
    if (!is_aggregate(ir, type))
        return emit_with_path(ir, SpvOpCompositeInsert, type, (const uint32_t[]){part, value}, 2, path,
                              length);
    efc_inst *tree = new_tree(ir, type);
    for (uint32_t i = 0; i < tree->count; i++)
        tree->args[i] = part_of(ir, value, i);
    tree->args[path[0]] = insert(ir, part, tree->args[path[0]], path + 1, length - 1);
    return tree->id;
}

static uint32_t phi_tree(efc_ir *ir, const efc_inst *phi, uint32_t type)
{
    if (!is_aggregate(ir, type))
        return efc_ir_emit(ir, SpvOpPhi, type, phi->args, phi->count);
    efc_inst *tree = new_tree(ir, type);
    for (uint32_t i = 0; i < tree->count; i++)
        tree->args[i] = phi_tree(ir, phi, efc_ir_part_type(ir, type, i));
    return tree->id;
}

/* Sets one incoming value of each phi in a tree. */
static void fill_phis(efc_ir *ir, uint32_t tree, uint32_t arg, uint32_t value)
{
    efc_inst *def = efc_ir_def(ir, tree);
    if (def->op == SpvOpPhi) {
        def->args[arg] = value;
        return;
    }
    for (uint32_t i = 0; i < def->count; i++)
        fill_phis(ir, def->args[i], arg, part_of(ir, value, i));
}

/* SPIRV-Cross flattens an array of arrays by adding its indices up, so they need one type. */
static void sign_indices(efc_ir *ir, efc_inst *chain)
{
    for (uint32_t i = 1; i < chain->count; i++)
        if (!efc_ir_type_of(ir, chain->args[i])->args[1] &&
            efc_ir_def(ir, chain->args[i])->op != SpvOpConstant)
            chain->args[i] = efc_ir_emit(ir, SpvOpBitcast, efc_ir_int_type(ir), &chain->args[i], 1);
}

static bool split_instruction(efc_ir *ir, efc_inst *inst, void *user)
{
    split_phis *phis = user;
    const uint32_t *args = inst->args;
    bool aggregate = inst->type && is_aggregate(ir, inst->type);
    switch (inst->op) {
    case SpvOpAccessChain:
        sign_indices(ir, inst);
        return true;
    case SpvOpLoad:
        if (!aggregate)
            inst->args[0] = efc_ir_chain(ir, args[0], NULL, 0);
        return !aggregate || efc_ir_replace(ir, inst, load_tree(ir, args[0]));
    case SpvOpStore:
        store_tree(ir, efc_ir_chain(ir, args[0], NULL, 0), args[1]);
        return false;
    case SpvOpCompositeExtract:
        return !is_aggregate(ir, efc_ir_def(ir, args[0])->type) ||
               efc_ir_replace(ir, inst, extract(ir, inst->type, args[0], args + 1, inst->count - 1));
    case SpvOpCompositeInsert:
        return !aggregate ||
               efc_ir_replace(ir, inst, insert(ir, args[0], args[1], args + 2, inst->count - 2));
    case SpvOpCopyObject:
        return !aggregate || efc_ir_replace(ir, inst, args[0]);
    case SpvOpCompositeConstruct:
    case SpvOpUndef:
        return !aggregate;
    case SpvOpPhi:
        if (!aggregate)
            return true;
        EFC_ARENA_PUSH(ir->arena, *phis, (split_phi){inst, phi_tree(ir, inst, inst->type)});
        return efc_ir_replace(ir, inst, phis->items[phis->count - 1].tree);
    case SpvOpFunctionEnd: /* by now each incoming value is known */
        for (size_t i = 0; i < phis->count; i++)
            for (uint32_t arg = 0; arg < phis->items[i].phi->count; arg += 2)
                fill_phis(ir, phis->items[i].tree, arg, phis->items[i].phi->args[arg]);
        phis->count = 0;
        return true;
    default:
        return true;
    }
}

static void store_initialisers(efc_ir *ir, const efc_insts *section)
{
    for (size_t i = 0, count = section->count; i < count; i++) {
        efc_inst *variable = section->items[i];
        if (variable->op == SpvOpVariable && variable->count > 1 &&
            is_aggregate(ir, efc_ir_pointee(ir, variable->id))) {
            efc_ir_store(ir, variable->id, variable->args[1]);
            variable->count = 1;
        }
    }
}

static void store_all_initialisers(efc_ir *ir, void *user)
{
    (void)user;
    store_initialisers(ir, &ir->globals);
    store_initialisers(ir, &ir->code);
}

void efc_split_aggregates(efc_ir *ir)
{
    split_phis phis = {0};
    efc_ir_on_entry(ir, store_all_initialisers, NULL);
    efc_ir_rewrite(ir, split_instruction, &phis);
    efc_ir_drop_unused(ir);
}
