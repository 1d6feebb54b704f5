#include "optimise/evaluate.h"

#include "optimise/algebra.h"
#include "optimise/scopes.h"
#include "optimise/tree.h"
#include "optimise/types.h"

enum {
    MAX_WORK = 4000000,
    MAX_NODES = 800000,
    MAX_DEPTH = 1000,
    MAX_UNROLLED_WORK = 250000,
    MAX_UNROLLED_ITERATIONS = 4096,
    /* The validator's time grows with the square of the branches, and SPIRV-Cross's stack with their number.
     */
    MAX_UNROLLED_ARMS = 2048,
    /* A loop whose test is not constant may still end for certain, as with `i < 4 && x < y`. */
    MAX_UNDECIDED_ITERATIONS = 32,
};

/* What earlier attempts have shown about a loop, as reached by one chain of calls. */
typedef struct loop_memo {
    bool rolled;
    bool *varies; /* by slot */
} loop_memo;

typedef struct frame {
    const opt_scope *scope;
    opt_node *result;
    uint32_t context; /* a number for the chain of calls that led here */
} frame;

typedef struct evaluator {
    opt_flow flow;
    opt_source *source;
    opt_ir *ir;
    bool unroll_all;
    frame frame;
    uint32_t depth;
    efc_table contexts, memo_by_key;
    EFC_VEC(loop_memo *) memos;
} evaluator;

static void run_path(evaluator *e, uint32_t label);
static uint32_t run_block(evaluator *e, uint32_t label);

static bool is_too_large(const evaluator *e)
{
    return e->flow.work > MAX_WORK || e->ir->node_count > MAX_NODES;
}

static bool has_failed(const evaluator *e)
{
    return e->source->unsupported || is_too_large(e);
}

static const uint32_t *next_of(const uint32_t *words)
{
    return words + opt_length(words);
}

static opt_node *value_of(evaluator *e, uint32_t id)
{
    opt_node *value = e->source->ids[id].value;
    e->source->unsupported |= !value;
    return value ? value : opt_bool(e->ir, false);
}

static opt_scope *scope_ending_at(const evaluator *e, uint32_t label)
{
    opt_scope *scope = e->flow.scope;
    while (scope->label && scope->label != label)
        scope = scope->outer;
    return scope->label ? scope : NULL;
}

static void open_block(evaluator *e, opt_scope *scope, uint32_t label)
{
    opt_open(&e->flow, scope, opt_new_construct(e->ir, OPT_BLOCK, NULL), label);
}

/* Takes an edge of the source, which sets the variables that stand for its OpPhis. Returns `to`. */
static uint32_t cross(evaluator *e, uint32_t from, uint32_t to)
{
    const uint32_t *words = next_of(e->source->ids[to].words);
    for (; opt_opcode(words) == SpvOpPhi || opt_opcode(words) == SpvOpLine; words = next_of(words))
        for (uint32_t i = 3; opt_opcode(words) == SpvOpPhi && i < opt_length(words); i += 2)
            if (words[i + 1] == from)
                opt_write_through(&e->flow.locals, e->source->ids[words[2]].phi_local, value_of(e, words[i]));
    return to;
}

/* Returns whether the function returns on any path. */
static bool run_function(evaluator *e, const uint32_t *call, uint32_t function_id, uint32_t call_id)
{
    const opt_source_id *function = &e->source->ids[function_id];
    opt_locals *locals = &e->flow.locals;
    size_t slot_count = locals->slots.count, binding_count = e->flow.bindings.count;
    const uint32_t *words = next_of(function->words), *line = e->ir->line;
    for (uint32_t argument = 4; opt_opcode(words) != SpvOpLabel; words = next_of(words))
        if (opt_opcode(words) == SpvOpFunctionParameter && call)
            opt_bind(&e->flow, words[2], value_of(e, call[argument++]));

    opt_scope scope;
    frame caller = e->frame;
    efc_hash site = {caller.context, call_id};
    e->frame = (frame){&scope, opt_declare(locals, value_of(e, function->words[1]), function_id),
                       efc_table_add(&e->contexts, site, (uint32_t)e->contexts.count + 1)};
    open_block(e, &scope, 0);
    for (size_t i = 0; i < function->notes.count; i++) {
        const uint32_t *phi = function->notes.items[i];
        e->source->ids[phi[2]].phi_local = opt_declare(locals, value_of(e, phi[1]), phi[2]);
    }
    run_path(e, words[1]);
    bool returns = opt_close(&e->flow);
    e->flow.bindings.count = binding_count;
    e->ir->line = line;
    if (returns && call)
        opt_bind(&e->flow, call_id, opt_read_through(locals, e->frame.result));
    locals->slots.count = slot_count;
    e->frame = caller;
    return returns;
}

static opt_node *run_variable(evaluator *e, const opt_node *form, uint32_t id)
{
    opt_node *type = form->type->args[0];
    e->flow.work += type->leaves;
    if (is_too_large(e))
        return NULL;
    opt_node *pointer = opt_declare(&e->flow.locals, type, id);
    if (form->arg_count)
        opt_write_through(&e->flow.locals, pointer, form->args[0]);
    return pointer;
}

static opt_node *run_form(evaluator *e, opt_node *form, uint32_t id)
{
    opt_locals *locals = &e->flow.locals;
    switch (form->op) {
    case SpvOpUndef:
        return opt_zero(e->ir, form->type);
    case SpvOpVariable:
        return run_variable(e, form, id);
    case SpvOpAccessChain:
        return opt_point_into(locals, form->args[0], form->args + 1, form->arg_count - 1);
    case SpvOpLoad:
        return opt_read_through(locals, form->args[0]);
    case SpvOpStore:
        opt_write_through(locals, form->args[0], form->args[1]);
        return NULL;
    case SpvOpCopyObject:
        return form->args[0];
    case SpvOpExtInst:
        form->op = (uint16_t)(OPT_GLSL + form->literals[1]);
        form->kind = opt_glsl_kind(form->literals[1]);
        form->literal_count = 0;
        break;
    default:
        break;
    }
    for (uint32_t i = 0; i < form->arg_count; i++)
        if (form->args[i]->op == OPT_LOCAL)
            form->args[i] = opt_address_of(locals, form->args[i]);
    return has_failed(e) ? NULL : opt_compute(e->ir, form);
}

static void run_instruction(evaluator *e, const uint32_t *words)
{
    const opt_layout *layout = opt_layout_of(opt_opcode(words));
    opt_node form;
    if (!layout || !opt_decode(e->source, words, layout, &form)) {
        e->source->unsupported = true;
        return;
    }
    uint32_t id = layout->result ? words[layout->result] : 0;
    opt_node *value = run_form(e, &form, id);
    if (!id || !value)
        return;
    /* Only invalid SPIR-V claims another type, and folding it would hide that from the validator. */
    bool is_pointer = form.type->op == SpvOpTypePointer;
    e->source->unsupported |= value->type != form.type && !is_pointer && !form.type->opaque;
    opt_bind(&e->flow, id, value);
}

static void run_arm(evaluator *e, opt_list slots, uint32_t from, uint32_t to, efc_words cases)
{
    opt_resume(&e->flow, slots);
    run_path(e, cross(e, from, to));
    opt_end_arm(&e->flow, cases);
}

/* These three return the block at which the path goes on, or 0 if it has ended. */

static uint32_t run_condition(evaluator *e, uint32_t from, const uint32_t *branch, const uint32_t *merge)
{
    opt_node *condition = value_of(e, branch[1]);
    uint32_t yes = branch[2], no = branch[3];
    if (opt_is_constant(condition) || yes == no)
        return cross(e, from, opt_is_all(condition, true) ? yes : no);
    uint32_t exit = merge ? merge[1] : yes;
    if (!merge) {
        /* A loop's test: the side that leaves the most constructs is the one to branch off. */
        opt_scope *by_yes = scope_ending_at(e, yes), *left = scope_ending_at(e, no);
        if (!left || (by_yes && by_yes->node->serial < left->node->serial)) {
            left = by_yes;
            exit = no;
        }
        e->source->unsupported |= !left;
        if (left)
            left->undecided_exits++;
    }
    bool negated = condition->op == SpvOpLogicalNot;
    opt_scope scope;
    opt_list slots = e->flow.locals.slots;
    opt_open(&e->flow, &scope, opt_new_construct(e->ir, OPT_IF, negated ? condition->args[0] : condition),
             exit);
    scope.node->construct->control = merge ? merge[2] : 0;
    run_arm(e, slots, from, negated ? no : yes, (efc_words){0});
    run_arm(e, slots, from, negated ? yes : no, (efc_words){0});
    return opt_close(&e->flow) ? exit : 0;
}

/* A case that falls through into the next gets its own copy of that one. */
static uint32_t run_switch(evaluator *e, uint32_t from, const uint32_t *words, const uint32_t *merge)
{
    opt_node *selector = value_of(e, words[1]);
    uint32_t length = opt_length(words), chosen = words[2];
    opt_scope scope;
    if (!merge || !opt_is_plain(selector->type)) {
        e->source->unsupported = true;
        return 0;
    }
    if (opt_is_constant(selector) || length == 3) {
        for (uint32_t i = 3; i < length; i += 2)
            chosen = opt_is_all(selector, words[i]) ? words[i + 1] : chosen;
        open_block(e, &scope, merge[1]);
        run_path(e, cross(e, from, chosen));
        return opt_close(&e->flow) ? merge[1] : 0;
    }
    opt_list slots = e->flow.locals.slots;
    opt_open(&e->flow, &scope, opt_new_construct(e->ir, OPT_SWITCH, selector), merge[1]);
    scope.node->construct->control = merge[2];
    run_arm(e, slots, from, words[2], (efc_words){0});
    /* Cases that share a block are next to each other. */
    efc_words cases = {0};
    for (uint32_t i = 3; i < length; i += 2) {
        if (words[i + 1] == words[2])
            continue;
        EFC_ARENA_PUSH(e->ir->arena, cases, words[i]);
        if (i + 2 == length || words[i + 3] != words[i + 1]) {
            run_arm(e, slots, from, words[i + 1], cases);
            cases = (efc_words){0};
        }
    }
    return opt_close(&e->flow) ? merge[1] : 0;
}

static uint32_t run_block(evaluator *e, uint32_t label)
{
    const uint32_t *merge = NULL;
    for (const uint32_t *words = next_of(e->source->ids[label].words); !has_failed(e);
         words = next_of(words)) {
        e->flow.work++;
        switch (opt_opcode(words)) {
        case SpvOpLine:
            e->ir->line = e->source->debug ? words : NULL;
            break;
        case SpvOpNoLine:
        case SpvOpLoopMerge:
            break;
        case SpvOpSelectionMerge:
            merge = words;
            break;
        case SpvOpPhi:
            opt_bind(&e->flow, words[2],
                     opt_read_through(&e->flow.locals, e->source->ids[words[2]].phi_local));
            break;
        case SpvOpFunctionCall:
            if (!run_function(e, words, words[3], words[2]))
                return 0;
            break;
        case SpvOpBranch:
            return cross(e, label, words[1]);
        case SpvOpBranchConditional:
            return run_condition(e, label, words, merge);
        case SpvOpSwitch:
            return run_switch(e, label, words, merge);
        case SpvOpReturnValue:
            opt_write_through(&e->flow.locals, e->frame.result, value_of(e, words[1]));
            /* fall through */
        case SpvOpReturn:
            opt_leave(&e->flow, e->frame.scope);
            return 0;
        case SpvOpKill:
        case SpvOpTerminateInvocation:
        case SpvOpUnreachable:
            run_instruction(e, words);
            return 0;
        default:
            run_instruction(e, words);
        }
    }
    return 0;
}

/* Runs a loop's body and its continue block once. Returns whether any path then repeats. */
static bool run_iteration(evaluator *e, uint32_t header)
{
    uint32_t continue_label = e->source->ids[header].loop_merge[2];
    opt_scope whole, body;
    open_block(e, &whole, header);
    open_block(e, &body, continue_label);
    run_path(e, run_block(e, header));
    if (opt_close(&e->flow))
        run_path(e, continue_label);
    return opt_close(&e->flow) && !has_failed(e);
}

/* Leaves a block open that holds every iteration, or else changes nothing and returns false. */
static bool unroll(evaluator *e, opt_scope *scope, uint32_t header, opt_list entry)
{
    uint64_t work = e->flow.work, arms = e->flow.arm_count;
    open_block(e, scope, e->source->ids[header].loop_merge[1]);
    opt_resume(&e->flow, entry);
    for (uint32_t i = 0; run_iteration(e, header); i++)
        if (i == MAX_UNROLLED_ITERATIONS || scope->undecided_exits > MAX_UNDECIDED_ITERATIONS ||
            e->flow.work - work > MAX_UNROLLED_WORK || e->flow.arm_count - arms > MAX_UNROLLED_ARMS) {
            opt_abandon(&e->flow);
            return false;
        }
    return true;
}

/* Evaluates a loop as if only the slots that are known to vary did. If another turns out to, this
 * notes it, undoes the attempt and returns false. Otherwise it leaves the loop open. */
static bool roll(evaluator *e, opt_scope *scope, uint32_t header, opt_list entry, bool *varies)
{
    const uint32_t *merge = e->source->ids[header].loop_merge;
    opt_node *loop = opt_new_construct(e->ir, OPT_LOOP, NULL);
    opt_join *head = &loop->construct->head;
    opt_list first = {0}, next = {0}, *slots = &e->flow.locals.slots;
    opt_open(&e->flow, scope, loop, merge[1]);
    opt_resume(&e->flow, entry);
    for (size_t i = 0; i < entry.count; i++)
        if (varies[i]) {
            opt_push(e->ir, &first, entry.items[i]);
            slots->items[i] = opt_new_phi(e->ir, head, entry.items[i]->type);
        }
    loop->args = first.items;
    if (!run_iteration(e, header)) {
        opt_dissolve(head, loop);
        loop->op = OPT_BLOCK;
        return true;
    }
    bool settled = true;
    for (size_t i = 0; i < entry.count; i++) {
        if (varies[i]) {
            opt_push(e->ir, &next, slots->items[i]);
        } else if (slots->items[i] != entry.items[i]) {
            varies[i] = true;
            settled = false;
        }
    }
    if (!settled) {
        opt_abandon(&e->flow);
        return false;
    }
    loop->arg_count = (uint32_t)first.count;
    loop->construct->control = merge[3] & (SpvLoopControlUnrollMask | SpvLoopControlDontUnrollMask);
    opt_push(e->ir, &e->ir->body, opt_new_jump(e->ir, head, next));
    opt_end_arm(&e->flow, (efc_words){0});
    return true;
}

/* Without these, each level of nesting would multiply the attempts at the levels within. */
static loop_memo *memo_of(evaluator *e, uint32_t header)
{
    uint32_t index =
        efc_table_add(&e->memo_by_key, (efc_hash){e->frame.context, header}, (uint32_t)e->memos.count);
    if (index == e->memos.count) {
        loop_memo *memo = EFC_NEW(e->ir->arena, loop_memo, 1);
        memo->varies = EFC_NEW(e->ir->arena, bool, e->flow.locals.slots.count);
        EFC_ARENA_PUSH(e->ir->arena, e->memos, memo);
    }
    return e->memos.items[index];
}

static uint32_t run_loop(evaluator *e, uint32_t header)
{
    const uint32_t *merge = e->source->ids[header].loop_merge;
    loop_memo *memo = memo_of(e, header);
    opt_list entry = e->flow.locals.slots;
    opt_scope scope;
    bool wanted = e->unroll_all || (merge[3] & SpvLoopControlUnrollMask);
    memo->rolled = memo->rolled || !wanted || !unroll(e, &scope, header, entry);
    for (bool settled = !memo->rolled; !settled;)
        settled = roll(e, &scope, header, entry, memo->varies);
    return opt_close(&e->flow) ? merge[1] : 0;
}

/* Follows blocks until the path leaves a scope or ends. */
static void run_path(evaluator *e, uint32_t label)
{
    if (++e->depth > MAX_DEPTH)
        e->flow.work += MAX_WORK;
    while (label && !has_failed(e)) {
        const opt_scope *scope = scope_ending_at(e, label);
        if (scope) {
            e->source->unsupported |= scope->node->op == OPT_IF && scope != e->flow.scope;
            opt_leave(&e->flow, scope);
            break;
        }
        label = e->source->ids[label].loop_merge ? run_loop(e, label) : run_block(e, label);
    }
    e->depth--;
}

static void run_entry_point(evaluator *e, const opt_list *statics)
{
    e->ir->body.count = 0;
    opt_forget(e->ir, 0);
    e->flow.locals.slots = (opt_list){0};
    e->flow.locals.stale = false;
    for (size_t i = 0; i < statics->count; i++) {
        uint32_t id = statics->items[i]->source_id;
        e->source->ids[id].value = run_variable(e, statics->items[i], id);
    }
    if (run_function(e, NULL, e->source->entry_point[2], 0))
        opt_add(e->ir, &(opt_node){.op = SpvOpReturn, .kind = OPT_EFFECT});
}

opt_outcome opt_evaluate(opt_source *source, bool unroll_all)
{
    evaluator e = {
        .flow.locals.source = source, .source = source, .ir = source->ir, .unroll_all = unroll_all};
    do {
        run_entry_point(&e, &source->statics);
        efc_table_free(&e.memo_by_key);
    } while (e.flow.locals.stale && !has_failed(&e));
    efc_table_free(&e.contexts);
    efc_table_free(&e.flow.locals.home_by_key);
    return is_too_large(&e) ? OPT_TOO_LARGE : source->unsupported ? OPT_UNSUPPORTED : OPT_DONE;
}
