#include "optimise/scopes.h"

#include "optimise/tree.h"

enum { SLOTS_PER_UNIT_OF_WORK = 16 };

static opt_ir *ir_of(const opt_flow *flow)
{
    return flow->locals.source->ir;
}

void opt_bind(opt_flow *flow, uint32_t id, opt_node *value)
{
    flow->locals.source->ids[id].value = value;
    EFC_ARENA_PUSH(ir_of(flow)->arena, flow->bindings, id);
}

void opt_resume(opt_flow *flow, opt_list slots)
{
    flow->locals.slots = (opt_list){0};
    opt_push_all(ir_of(flow), &flow->locals.slots, slots.items, slots.count);
    flow->work += slots.count / SLOTS_PER_UNIT_OF_WORK;
}

void opt_open(opt_flow *flow, opt_scope *scope, opt_node *construct, uint32_t label)
{
    *scope = (opt_scope){.outer = flow->scope,
                         .node = construct,
                         .label = label,
                         .statement_count = ir_of(flow)->body.count,
                         .shared_count = ir_of(flow)->shared.count,
                         .binding_count = flow->bindings.count,
                         .edge_count = flow->edges.count,
                         .slot_count = flow->locals.slots.count};
    flow->scope = scope;
}

void opt_leave(opt_flow *flow, const opt_scope *scope)
{
    opt_ir *ir = ir_of(flow);
    opt_edge edge = {scope, opt_new_jump(ir, &scope->node->construct->exit, (opt_list){0}),
                     flow->locals.slots};
    edge.slots.count = scope->slot_count;
    opt_push(ir, &ir->body, edge.jump);
    EFC_ARENA_PUSH(ir->arena, flow->edges, edge);
}

/* Drops the statements of the innermost scope from the body, and takes its values out of scope. */
static void rewind_scope(opt_flow *flow)
{
    ir_of(flow)->body.count = flow->scope->statement_count;
    opt_forget(ir_of(flow), flow->scope->shared_count);
    while (flow->bindings.count > flow->scope->binding_count)
        flow->locals.source->ids[flow->bindings.items[--flow->bindings.count]].value = NULL;
}

void opt_end_arm(opt_flow *flow, efc_words cases)
{
    opt_ir *ir = ir_of(flow);
    size_t first = flow->scope->statement_count;
    opt_arm arm = {.cases = cases};
    if (ir->body.count > first)
        opt_push_all(ir, &arm.body, ir->body.items + first, ir->body.count - first);
    EFC_ARENA_PUSH(ir->arena, flow->scope->node->construct->arms, arm);
    flow->arm_count++;
    rewind_scope(flow);
}

void opt_abandon(opt_flow *flow)
{
    rewind_scope(flow);
    flow->edges.count = flow->scope->edge_count;
    flow->scope = flow->scope->outer;
}

/* Takes the edges to the innermost scope off the stack. */
static opt_edge *take_edges(opt_flow *flow, size_t *count)
{
    size_t kept = flow->scope->edge_count;
    opt_edge *taken = EFC_NEW(ir_of(flow)->arena, opt_edge, flow->edges.count - kept);
    *count = 0;
    for (size_t i = kept; i < flow->edges.count; i++) {
        opt_edge edge = flow->edges.items[i];
        *(edge.to == flow->scope ? &taken[(*count)++] : &flow->edges.items[kept++]) = edge;
    }
    flow->edges.count = kept;
    return taken;
}

static bool needs_phi(const opt_node *construct, const opt_edge *edges, size_t count, size_t slot)
{
    const opt_node *value = edges[0].slots.items[slot];
    for (size_t i = 1; i < count; i++)
        if (edges[i].slots.items[slot] != value)
            return true;
    return !opt_is_outside(value, construct);
}

/* Leaves the values after the construct in the first edge's slots. */
static void merge(opt_flow *flow, opt_node *construct, opt_edge *edges, size_t count)
{
    opt_ir *ir = ir_of(flow);
    opt_list *slots = &edges[0].slots;
    efc_words merged = {0};
    for (uint32_t slot = 0; slot < slots->count; slot++)
        if (needs_phi(construct, edges, count, slot))
            EFC_ARENA_PUSH(ir->arena, merged, slot);
    for (size_t i = 0; i < count; i++) {
        opt_node *jump = edges[i].jump;
        jump->args = EFC_NEW(ir->arena, opt_node *, merged.count);
        for (; jump->arg_count < merged.count; jump->arg_count++)
            jump->args[jump->arg_count] = edges[i].slots.items[merged.items[jump->arg_count]];
    }
    for (size_t i = 0; i < merged.count; i++) {
        opt_node **slot = &slots->items[merged.items[i]];
        *slot = opt_new_phi(ir, &construct->construct->exit, (*slot)->type);
    }
}

bool opt_close(opt_flow *flow)
{
    opt_ir *ir = ir_of(flow);
    opt_node *construct = flow->scope->node;
    size_t count;
    opt_edge *edges = take_edges(flow, &count);
    bool is_block = construct->op == OPT_BLOCK;
    if (is_block && (!count || (count == 1 && opt_last(&ir->body) == edges[0].jump))) {
        ir->body.count -= count;
    } else {
        if (is_block)
            opt_end_arm(flow, (efc_words){0});
        opt_push(ir, &ir->body, construct);
        if (count)
            merge(flow, construct, edges, count);
    }
    if (count)
        flow->locals.slots = edges[0].slots;
    flow->scope = flow->scope->outer;
    return count != 0;
}
