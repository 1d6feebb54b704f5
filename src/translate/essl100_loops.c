/* WebGL 1 allows only loops that count between constants. Each loop keeps its own variables and
 * tests, and gets such a counter besides, whose limit lies past the loop's last turn. */
#include "translate/essl100.h"

/* The limit where the number of turns is not known, and how many are counted to find it. */
enum { MOST_TURNS = INT32_MAX, MOST_COUNTED = 1 << 16 };

typedef struct loop_pass {
    efc_counters *counters;
    size_t *starts; /* by label: its place in `code` */
    efc_insts code; /* as it was */
    uint32_t marker;
    uint32_t *bodies; /* by a loop header's label: the block that takes over its instructions */
    uint32_t header;  /* of the loop at hand */
    efc_inst *merge;  /* its OpLoopMerge, until the header is split */
} loop_pass;

/* The place of a block's last instruction. */
static efc_inst **terminator(const loop_pass *pass, uint32_t label)
{
    return efc_block_end(&pass->code.items[pass->starts[label]]);
}

static void mark_blocks(const efc_ir *ir, const loop_pass *pass, uint32_t label, uint32_t merge, bool *holds)
{
    if (label == merge || holds[label])
        return;
    holds[label] = true;
    const efc_inst *end = *terminator(pass, label);
    for (uint32_t i = 0; i < end->count; i++)
        if (efc_inst_arg_is_id(end, i) && efc_ir_def(ir, end->args[i])->op == SpvOpLabel)
            mark_blocks(ir, pass, end->args[i], merge, holds);
}

static bool find_induction(const efc_ir *ir, const efc_inst *phi, const bool *holds, efc_induction *found)
{
    if (phi->count != 4 || efc_ir_def(ir, phi->type)->op != SpvOpTypeInt)
        return false;
    uint32_t back = holds[phi->args[1]] ? 0 : 2, first, step;
    const efc_inst *next = efc_ir_def(ir, phi->args[back]);
    if ((next->op != SpvOpIAdd && next->op != SpvOpISub) || next->args[0] != phi->id ||
        !efc_ir_constant_value(ir, phi->args[2 - back], &first) ||
        !efc_ir_constant_value(ir, next->args[1], &step))
        return false;
    *found = (efc_induction){phi->id, 0, (int32_t)first, (int32_t)(next->op == SpvOpIAdd ? step : 0 - step)};
    return true;
}

static bool compare(SpvOp op, uint32_t a, uint32_t b)
{
    bool is_signed = (op - SpvOpUGreaterThan) % 2 == 1;
    int64_t x = is_signed ? (int32_t)a : (int64_t)a, y = is_signed ? (int32_t)b : (int64_t)b;
    if (op == SpvOpIEqual || op == SpvOpINotEqual)
        return (a == b) == (op == SpvOpIEqual);
    if (op <= SpvOpSGreaterThan)
        return x > y;
    if (op <= SpvOpSGreaterThanEqual)
        return x >= y;
    return op <= SpvOpSLessThan ? x < y : x <= y;
}

/* How often the loop is entered, if it starts by comparing this induction with a constant. */
static uint32_t count_turns(const efc_ir *ir, const loop_pass *pass, efc_induction induction)
{
    const efc_inst *branch = *terminator(pass, pass->header);
    if (branch->op == SpvOpBranch)
        branch = *terminator(pass, branch->args[0]);
    uint32_t merge = pass->merge->args[0], bound;
    if (branch->op != SpvOpBranchConditional || (branch->args[1] != merge && branch->args[2] != merge))
        return MOST_TURNS;
    const efc_inst *test = efc_ir_def(ir, branch->args[0]);
    if (test->op < SpvOpIEqual || test->op > SpvOpSLessThanEqual || test->args[0] != induction.phi ||
        !efc_ir_constant_value(ir, test->args[1], &bound))
        return MOST_TURNS;
    uint32_t value = (uint32_t)induction.first;
    for (uint32_t turns = 1; turns < MOST_COUNTED; turns++, value += (uint32_t)induction.step)
        if (compare(test->op, value, bound) == (branch->args[1] == merge))
            return turns;
    return MOST_TURNS;
}

static void analyse_loop(efc_ir *ir, loop_pass *pass)
{
    efc_counters *counters = pass->counters;
    efc_loop loop = {EFC_NEW(ir->arena, bool, ir->defs.count), MOST_TURNS};
    mark_blocks(ir, pass, pass->header, pass->merge->args[0], loop.holds);
    for (size_t at = pass->starts[pass->header] + 1; pass->code.items[at]->op == SpvOpPhi; at++) {
        efc_induction induction;
        if (!find_induction(ir, pass->code.items[at], loop.holds, &induction))
            continue;
        induction.loop = (uint32_t)counters->loops.count;
        EFC_ARENA_PUSH(ir->arena, counters->inductions, induction);
        uint32_t turns = count_turns(ir, pass, induction);
        loop.limit = turns < loop.limit ? turns : loop.limit;
    }
    EFC_ARENA_PUSH(ir->arena, counters->loops, loop);
}

/* SPIRV-Cross writes "do ... while" for a loop that tests at its end, unless it has a phi. */
static void emit_idle_phi(efc_ir *ir, const loop_pass *pass)
{
    efc_words incoming = {0};
    for (size_t i = 0; i < pass->code.count; i++) {
        const efc_inst *label = pass->code.items[i];
        const efc_inst *end = label->op == SpvOpLabel ? *terminator(pass, label->id) : label;
        for (uint32_t arg = 0; end != label && arg < end->count; arg++)
            if (end->args[arg] == pass->header && efc_inst_arg_is_id(end, arg)) {
                EFC_ARENA_PUSH(ir->arena, incoming, efc_ir_int(ir, 0));
                EFC_ARENA_PUSH(ir->arena, incoming, label->id);
                break;
            }
    }
    efc_ir_emit(ir, SpvOpPhi, efc_ir_int_type(ir), incoming.items, incoming.count);
}

/* A header that only sets the mark fits none of SPIRV-Cross's patterns for "for" and "while". */
static void split_header(efc_ir *ir, loop_pass *pass)
{
    const uint32_t *targets = pass->merge->args;
    efc_inst *body = efc_ir_add(ir, NULL, SpvOpLabel, 0, NULL, 0);
    pass->bodies[pass->header] = body->id;
    if (ir->code.items[ir->code.count - 1]->op != SpvOpPhi)
        emit_idle_phi(ir, pass);
    efc_ir_store(ir, pass->marker, efc_ir_int(ir, (uint32_t)pass->counters->loops.count - 1));
    efc_ir_emit(
        ir, SpvOpLoopMerge, 0,
        EFC_ARGS(targets[0], targets[1] == pass->header ? body->id : targets[1], SpvLoopControlMaskNone));
    efc_ir_emit(ir, SpvOpBranch, 0, &body->id, 1);
    EFC_ARENA_PUSH(ir->arena, ir->code, body);
    pass->merge = NULL;
}

static bool mark_loop(efc_ir *ir, efc_inst *inst, void *user)
{
    loop_pass *pass = user;
    if (inst->op == SpvOpLabel && terminator(pass, inst->id)[-1]->op == SpvOpLoopMerge) {
        pass->header = inst->id;
        pass->merge = terminator(pass, inst->id)[-1];
        analyse_loop(ir, pass);
    } else if (pass->merge && inst->op != SpvOpPhi) {
        split_header(ir, pass);
    }
    return inst->op != SpvOpLoopMerge;
}

void efc_essl100_loops(efc_ir *ir, efc_counters *counters)
{
    loop_pass pass = {.counters = counters,
                      .starts = EFC_NEW(ir->arena, size_t, ir->defs.count),
                      .code = ir->code,
                      .bodies = EFC_NEW(ir->arena, uint32_t, ir->defs.count)};
    counters->label_limit = ir->defs.count;
    pass.marker = efc_ir_variable(ir, SpvStorageClassPrivate, efc_ir_int_type(ir))->id;
    efc_ir_name(ir, pass.marker, SMAP_NONE, "efcMark");
    for (size_t i = 0; i < ir->code.count; i++)
        if (ir->code.items[i]->op == SpvOpLabel)
            pass.starts[ir->code.items[i]->id] = i;
    efc_ir_rewrite(ir, mark_loop, &pass);
    for (size_t i = 0; i < ir->code.count; i++) {
        efc_inst *phi = ir->code.items[i];
        for (uint32_t arg = 1; phi->op == SpvOpPhi && arg < phi->count; arg += 2)
            if (pass.bodies[phi->args[arg]])
                phi->args[arg] = pass.bodies[phi->args[arg]];
    }
}
