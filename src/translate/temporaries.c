#include "translate/temporaries.h"

/* Longer expressions are cut too: short lines are more often the same in other variants, and WebGL
 * limits an expression's depth. */
enum { LONGEST_EXPRESSION = 16 };

/* By id. */
typedef struct usage {
    uint32_t reads;
    uint32_t block;
    uint32_t size; /* operations in its expression */
    bool decorated;
} usage;

/* SPIRV-Cross repeats these wherever they are used, and so reads their operands as often. */
static bool is_repeated(const efc_inst *inst)
{
    return inst->op == SpvOpLoad || efc_inst_is_chain(inst) || inst->op == SpvOpSampledImage ||
           inst->op == SpvOpImage || inst->op == SpvOpCompositeExtract ||
           (inst->op == SpvOpVectorShuffle && inst->args[0] == inst->args[1]);
}

/* Whether an operand's text appears more than once in the instruction's. */
static bool is_taken_apart(const efc_ir *ir, const efc_inst *inst, uint32_t arg)
{
    if (inst->op == SpvOpVectorShuffle)
        return !is_repeated(inst);
    if (inst->op == SpvOpSelect)
        return efc_ir_def(ir, efc_ir_scalar_of(ir, inst->type))->op != SpvOpTypeFloat &&
               efc_ir_part_count(ir, inst->type) > 1;
    if (!efc_op_uses_image(inst->op) || arg != 1)
        return false;
    return efc_ir_image_type(ir, inst->args[0])->args[EFC_IMAGE_ARRAYED];
}

/* Returns each instruction's block, by its place in the code. */
static uint32_t *find_blocks(const efc_ir *ir, usage *values)
{
    uint32_t *blocks = EFC_NEW(ir->arena, uint32_t, ir->code.count), block = 0;
    for (size_t i = 0; i < ir->code.count; i++) {
        const efc_inst *inst = ir->code.items[i];
        block = inst->op == SpvOpLabel ? inst->id : block;
        blocks[i] = values[inst->id].block = block;
    }
    return blocks;
}

static void count_reads(const efc_ir *ir, usage *values)
{
    const uint32_t *blocks = find_blocks(ir, values);
    for (size_t i = 0; i < ir->code.count; i++) {
        const efc_inst *phi = ir->code.items[i];
        for (uint32_t arg = 0; phi->op == SpvOpPhi && arg < phi->count; arg += 2)
            values[phi->args[arg]].reads++;
    }
    for (size_t i = ir->code.count; i-- > 0;) {
        const efc_inst *inst = ir->code.items[i];
        bool repeated = is_repeated(inst);
        uint32_t first = repeated && inst->op == SpvOpVectorShuffle;
        for (uint32_t arg = first; inst->op != SpvOpPhi && arg < inst->count; arg++) {
            if (!efc_inst_arg_is_id(inst, arg))
                continue;
            usage *operand = &values[inst->args[arg]];
            /* An expression may not move into a loop, nor a derivative into a branch. */
            bool many = blocks[i] != operand->block || (repeated && values[inst->id].reads > 1) ||
                        is_taken_apart(ir, inst, arg);
            operand->reads += many ? 2 : 1;
        }
    }
}

static bool can_be_copied(const efc_ir *ir, const efc_inst *inst)
{
    SpvOp type = inst->type ? efc_ir_def(ir, inst->type)->op : SpvOpNop;
    return type >= SpvOpTypeBool && type <= SpvOpTypeMatrix && !is_repeated(inst) && inst->op != SpvOpPhi &&
           inst->op != SpvOpFunction && inst->op != SpvOpFunctionParameter && inst->op != SpvOpUndef &&
           inst->op != SpvOpCopyObject && inst->op != SpvOpCompositeInsert;
}

static bool declare(efc_ir *ir, efc_inst *inst, void *user)
{
    usage *values = user, *value = &values[inst->id];
    if (!inst->type || inst->op == SpvOpPhi)
        return true;
    value->size = !is_repeated(inst);
    for (uint32_t i = 0; i < inst->count; i++)
        if (efc_inst_arg_is_id(inst, i))
            value->size += values[inst->args[i]].size;
    if ((value->reads < 2 && value->size < LONGEST_EXPRESSION) || value->decorated ||
        !can_be_copied(ir, inst))
        return true;
    value->size = 0;
    uint32_t computed = efc_ir_emit(ir, inst->op, inst->type, inst->args, inst->count);
    efc_ir_change(ir, inst, SpvOpCopyObject, &computed, 1);
    return true;
}

void efc_declare_temporaries(efc_ir *ir)
{
    usage *values = EFC_NEW(ir->arena, usage, ir->defs.count);

    for (size_t i = 0; i < ir->decorations.count; i++)
        values[ir->decorations.items[i]->args[0]].decorated = true;
    count_reads(ir, values);
    efc_ir_rewrite(ir, declare, values);
}
