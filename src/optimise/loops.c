#include "optimise/loops.h"

#include "optimise/tree.h"
#include "optimise/types.h"

typedef struct shaper {
    opt_ir *ir;
    opt_node *loop, *counter;
    opt_node *repeat, *finish; /* the jump to the head, and the test's jump to the exit */
    opt_list *before;
    opt_list at_end, after;
} shaper;

size_t opt_find_loop_test(const opt_node *loop, size_t *leaving)
{
    const opt_list *body = opt_arm_body(loop, 0);
    size_t at = 0;
    while (body->items[at]->kind <= OPT_PINNED)
        at++;
    const opt_node *test = body->items[at];
    for (*leaving = 0; test->op == OPT_IF && *leaving < 2; ++*leaving)
        if (opt_jumps_to(opt_arm_body(test, *leaving)->items[0], &loop->construct->exit) &&
            opt_jumps_to(opt_arm_body(test, !*leaving)->items[0], &test->construct->exit) &&
            !test->construct->exit.phis.count)
            return at;
    return body->count;
}

static opt_node *operand(const opt_node *node, size_t index)
{
    return opt_resolve(node->args[index]);
}

static size_t head_index_of(const opt_node *loop, const opt_node *value)
{
    const opt_list *phis = &loop->construct->head.phis;
    size_t index = 0;
    while (index < phis->count && phis->items[index] != value)
        index++;
    return index;
}

static bool is_step_of(const opt_node *next, const opt_node *counter)
{
    return next->op >= SpvOpIAdd && next->op <= SpvOpFSub && operand(next, 0) == counter &&
           opt_is_constant(operand(next, 1));
}

static void store(opt_ir *ir, opt_list *list, opt_node *variable, opt_node *value)
{
    opt_push(ir, list,
             opt_new(ir, &(opt_node){.op = SpvOpStore, .kind = OPT_EFFECT, OPT_ARGS(variable, value)}));
}

static void load_in_place_of(opt_ir *ir, opt_list *list, opt_node *variable, opt_node *phi)
{
    phi->same =
        opt_new(ir, &(opt_node){.op = SpvOpLoad, .kind = OPT_READ, .type = phi->type, OPT_ARGS(variable)});
    opt_push(ir, list, phi->same);
}

/* A variable that holds the head's phi at the start of each iteration. */
static opt_node *carry(shaper *s, size_t index)
{
    opt_node *phi = s->loop->construct->head.phis.items[index];
    opt_node *variable = opt_new_variable(s->ir, phi->type, NULL);
    variable->source_id = phi->source_id;
    store(s->ir, s->before, variable, s->loop->args[index]);
    store(s->ir, &s->at_end, variable, s->repeat->args[index]);
    return variable;
}

/* `carriers` are the variables of the head's phis; an exit's phi takes one over where it can. */
static void demote_exit_phi(shaper *s, size_t index, const opt_lists *exits, opt_node **carriers)
{
    opt_node *phi = s->loop->construct->exit.phis.items[index], *variable;
    opt_node *last = operand(s->finish, index);
    size_t carried = head_index_of(s->loop, last);
    if (carried == s->loop->arg_count) {
        variable = opt_new_variable(s->ir, phi->type, NULL);
        store(s->ir, s->before, variable, last);
    } else {
        variable = carriers[carried] ? carriers[carried] : carry(s, carried);
        carriers[carried] = NULL;
    }
    for (size_t i = 0; i < exits->count; i++) {
        opt_list *list = exits->items[i];
        opt_node *jump = opt_last(list);
        if (operand(jump, index) == last)
            continue;
        list->count--;
        store(s->ir, list, variable, jump->args[index]);
        opt_push(s->ir, list, jump);
    }
    load_in_place_of(s->ir, &s->after, variable, phi);
}

/* Whether the test's jump passes on only what a variable can hold by then. */
static bool can_demote(const shaper *s)
{
    const opt_list *phis = &s->loop->construct->exit.phis;
    for (size_t i = 0; i < phis->count; i++) {
        const opt_node *last = operand(s->finish, i);
        if (!phis->items[i]->same && head_index_of(s->loop, last) == s->loop->arg_count &&
            !opt_is_outside(last, s->loop))
            return false;
    }
    return true;
}

static void demote_phis(shaper *s)
{
    opt_ir *ir = s->ir;
    opt_construct *loop = s->loop->construct;
    opt_list *heads = &loop->head.phis, *body = opt_arm_body(s->loop, 0);
    opt_node **variables = EFC_NEW(ir->arena, opt_node *, heads->count);
    opt_node **unclaimed = EFC_NEW(ir->arena, opt_node *, heads->count);
    for (size_t i = 0; i < heads->count; i++)
        if (heads->items[i] != s->counter && !heads->items[i]->same)
            variables[i] = unclaimed[i] = carry(s, i);
    opt_lists exits = opt_find_jumps(ir, s->loop, &loop->exit);
    for (size_t i = 0; i < loop->exit.phis.count; i++)
        if (!loop->exit.phis.items[i]->same)
            demote_exit_phi(s, i, &exits, unclaimed);

    opt_list old = *body;
    *body = (opt_list){0};
    opt_push_all(ir, body, old.items, 2);
    for (size_t i = 0; i < heads->count; i++)
        if (variables[i])
            load_in_place_of(ir, body, variables[i], heads->items[i]);
    opt_push_all(ir, body, old.items + 2, old.count - 3);
    opt_push_all(ir, body, s->at_end.items, s->at_end.count);
    opt_push(ir, body, s->repeat);
}

/* Lets the code after the loop use the head's phis where every exit passes them on unchanged. */
static void expose_head_phis(const shaper *s)
{
    opt_join *exit = &s->loop->construct->exit;
    opt_lists exits = opt_find_jumps(s->ir, s->loop, exit);
    for (size_t i = 0; i < exit->phis.count && exits.count; i++) {
        opt_node *value = operand(opt_last(exits.items[0]), i);
        bool unchanged = !exit->phis.items[i]->same && head_index_of(s->loop, value) < s->loop->arg_count;
        for (size_t other = 1; other < exits.count; other++)
            unchanged &= operand(opt_last(exits.items[other]), i) == value;
        if (unchanged)
            exit->phis.items[i]->same = value;
    }
}

static void shape(shaper *s)
{
    opt_list *body = opt_arm_body(s->loop, 0);
    size_t leaving, at = opt_find_loop_test(s->loop, &leaving);
    if (at == body->count)
        return;
    const opt_node *comparison = operand(body->items[at], 0);
    if (comparison->op < SpvOpIEqual || comparison->op > SpvOpFUnordGreaterThanEqual)
        return;
    s->counter = operand(comparison, 0);
    s->repeat = opt_last(body);
    s->finish = opt_last(opt_arm_body(body->items[at], leaving));
    size_t index = head_index_of(s->loop, s->counter);
    if (index == s->loop->arg_count || !is_step_of(operand(s->repeat, index), s->counter))
        return;
    const opt_node *next = operand(s->repeat, index);
    if (at == 1 && body->items[0] == comparison && opt_is_constant(operand(comparison, 1)) &&
        opt_is_constant(operand(s->loop, index)) && can_demote(s))
        demote_phis(s);

    /* A copy, since the body may use the same sum. */
    opt_node *step = opt_new(s->ir, &(opt_node){.op = next->op,
                                                .kind = OPT_PURE,
                                                .marks = next->marks,
                                                .type = next->type,
                                                OPT_ARGS(s->counter, operand(next, 1))});
    s->loop->construct->step = s->repeat->args[index] = step;
    body->items[body->count - 1] = step;
    opt_push(s->ir, body, s->repeat);
}

void opt_shape_loop(opt_ir *ir, opt_node *loop, opt_list *out)
{
    shaper s = {.ir = ir, .loop = loop, .before = out};
    shape(&s);
    expose_head_phis(&s);
    opt_push(ir, out, loop);
    opt_push_all(ir, out, s.after.items, s.after.count);
}
