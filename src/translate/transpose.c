#include "translate/transpose.h"

#include "translate/aggregates.h"

/* The RowMajor or ColMajor decoration of each member that is to be transposed. */
typedef efc_insts member_orders;

static uint32_t transposed_type(efc_ir *ir, uint32_t type)
{
    const efc_inst *def = efc_ir_def(ir, type);
    if (def->op == SpvOpTypeMatrix) {
        uint32_t column = efc_ir_vector_type(ir, efc_ir_scalar_of(ir, def->args[0]), def->args[1]);
        return efc_ir_global(ir, def->op, 0, EFC_ARGS(column, efc_ir_part_count(ir, def->args[0])));
    }
    efc_inst *array = efc_ir_add(ir, &ir->globals, def->op, 0, def->args, def->count);
    array->args[0] = transposed_type(ir, def->args[0]);
    efc_ir_decorate(ir, array->id, SpvDecorationArrayStride,
                    efc_ir_decoration(ir, type, SpvDecorationArrayStride));
    return array->id;
}

/* How many of a pointer's indices lead to a transposed matrix; 0 if it meets none. */
static uint32_t indices_to_matrix(const efc_ir *ir, const member_orders *members, const efc_inst *pointer)
{
    uint32_t type = efc_inst_is_chain(pointer) ? efc_ir_pointee(ir, pointer->args[0]) : 0;
    bool transposed = false;
    for (uint32_t i = 1; type && i < pointer->count; i++) {
        uint32_t member;
        efc_ir_constant_value(ir, pointer->args[i], &member);
        for (size_t m = 0; m < members->count; m++)
            transposed |= members->items[m]->args[0] == type && members->items[m]->args[1] == member;
        type = efc_ir_part_type(ir, type, member);
        if (efc_ir_def(ir, type)->op == SpvOpTypeMatrix)
            return transposed ? i : 0;
    }
    return 0;
}

/* What was a column is now one element of each column. */
static bool access_column(efc_ir *ir, efc_inst *inst, uint32_t matrix, uint32_t column)
{
    uint32_t elements[4] = {0}, count = efc_ir_part_count(ir, efc_ir_pointee(ir, matrix));
    for (uint32_t row = 0; row < count; row++) {
        uint32_t element = efc_ir_chain(ir, matrix, EFC_ARGS(efc_ir_int(ir, row), column));
        if (inst->op == SpvOpLoad)
            elements[row] = efc_ir_load(ir, element);
        else
            efc_ir_store(ir, element, efc_ir_extract(ir, inst->args[1], row));
    }
    if (inst->op == SpvOpStore)
        return false;
    efc_ir_change(ir, inst, SpvOpCompositeConstruct, elements, count);
    return true;
}

/* A product with a vector needs no transpose if its operands change places. */
static void absorb_transpose(const efc_ir *ir, efc_inst *product)
{
    bool first = product->op == SpvOpMatrixTimesVector;
    const efc_inst *matrix = efc_ir_def(ir, product->args[!first]);
    if (matrix->op != SpvOpTranspose)
        return;
    product->op = first ? SpvOpVectorTimesMatrix : SpvOpMatrixTimesVector;
    product->args[!first] = product->args[first];
    product->args[first] = matrix->args[0];
}

static bool transpose_access(efc_ir *ir, efc_inst *inst, void *members)
{
    if (inst->op == SpvOpMatrixTimesVector || inst->op == SpvOpVectorTimesMatrix)
        absorb_transpose(ir, inst);
    if (inst->op != SpvOpLoad && inst->op != SpvOpStore)
        return true;
    const efc_inst *chain = efc_ir_def(ir, inst->args[0]);
    uint32_t depth = indices_to_matrix(ir, members, chain);
    if (depth == 0)
        return true;
    uint32_t matrix = efc_ir_chain(ir, chain->args[0], chain->args + 1, depth),
             rest = chain->count - 1 - depth;
    const uint32_t *within = chain->args + 1 + depth;
    if (rest == 1)
        return access_column(ir, inst, matrix, within[0]);
    inst->args[0] = rest == 2 ? efc_ir_chain(ir, matrix, EFC_ARGS(within[1], within[0])) : matrix;
    if (rest == 0 && inst->op == SpvOpLoad)
        efc_ir_change(ir, inst, SpvOpTranspose, EFC_ARGS(efc_ir_load(ir, matrix)));
    else if (rest == 0)
        inst->args[1] = efc_ir_emit(ir, SpvOpTranspose, efc_ir_pointee(ir, matrix), &inst->args[1], 1);
    return true;
}

static void transpose_members(efc_ir *ir, member_orders *members)
{
    if (members->count == 0)
        return;
    efc_split_aggregates(ir);
    for (size_t i = 0; i < members->count; i++) {
        uint32_t *args = members->items[i]->args, *type = &efc_ir_def(ir, args[0])->args[args[1]];
        *type = transposed_type(ir, *type);
        args[2] = args[2] == SpvDecorationRowMajor ? SpvDecorationColMajor : SpvDecorationRowMajor;
    }
    efc_ir_rewrite(ir, transpose_access, members);
    efc_ir_drop_unused(ir);
}

static bool is_order(const efc_ir *ir, const efc_inst *inst, SpvDecoration order)
{
    return inst->op == SpvOpMemberDecorate && inst->args[2] == order &&
           efc_ir_element_of(ir, efc_ir_part_type(ir, inst->args[0], inst->args[1]))->op == SpvOpTypeMatrix;
}

void efc_unify_matrix_orders(efc_ir *ir)
{
    member_orders members = {0};
    for (size_t i = 0; i < ir->decorations.count; i++) {
        efc_inst *inst = ir->decorations.items[i];
        if (is_order(ir, inst, SpvDecorationColMajor) &&
            efc_ir_decoration(ir, inst->args[0], SpvDecorationBlock) == SMAP_NONE &&
            efc_ir_decoration(ir, inst->args[0], SpvDecorationBufferBlock) == SMAP_NONE)
            EFC_ARENA_PUSH(ir->arena, members, inst);
    }
    transpose_members(ir, &members);
}

/* Whether a struct's matrices are declared by the column rules. By HLSL's, a matrix has the
 * opposite order in SPIR-V to that in reflection. */
static bool follows_column_rules(const efc_ir *ir, const smap_resource *block, const efc_inst *type,
                                 uint32_t start)
{
    for (uint32_t m = 0; type->op == SpvOpTypeStruct && m < type->count; m++) {
        const efc_inst *member = efc_ir_element_of(ir, type->args[m]);
        uint32_t offset = start + efc_ir_member_decoration(ir, type->id, m, SpvDecorationOffset);
        if (follows_column_rules(ir, block, member, offset))
            return true;
        for (uint32_t i = 0; member->op == SpvOpTypeMatrix && i < block->member_count; i++)
            if (block->members[i].offset == offset)
                return block->members[i].row_major ==
                       (efc_ir_member_decoration(ir, type->id, m, SpvDecorationRowMajor) != SMAP_NONE);
    }
    return false;
}

void efc_transpose_for_plain_uniforms(efc_lowering *lowering)
{
    efc_ir *ir = lowering->ir;
    bool needed = false;
    for (size_t i = 0; i < ir->globals.count && !needed; i++) {
        const efc_inst *variable = ir->globals.items[i];
        uint32_t resource = efc_job_resource(lowering->job, variable);
        needed = resource != SMAP_NONE &&
                 follows_column_rules(ir, &lowering->resources[resource],
                                      efc_ir_def(ir, efc_ir_pointee(ir, variable->id)), 0);
    }
    member_orders members = {0};
    for (size_t i = 0; needed && i < ir->decorations.count; i++) {
        efc_inst *inst = ir->decorations.items[i];
        if (is_order(ir, inst, SpvDecorationRowMajor) || is_order(ir, inst, SpvDecorationColMajor))
            EFC_ARENA_PUSH(ir->arena, members, inst);
    }
    transpose_members(ir, &members);
}
