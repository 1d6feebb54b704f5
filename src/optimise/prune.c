#include "optimise/passes.h"
#include "optimise/tree.h"

typedef struct marker {
    opt_ir *ir;
    opt_list pending;
    opt_list local_stores; /* needed only if their variable is read */
} marker;

static bool is_live(const opt_ir *ir, const opt_node *node)
{
    return node->live_in == ir->prune_count;
}

static void mark(marker *m, opt_node *node)
{
    if (is_live(m->ir, node))
        return;
    node->live_in = m->ir->prune_count;
    node->uses = 0;
    opt_push(m->ir, &m->pending, node);
}

static void use(marker *m, opt_node **operand)
{
    *operand = opt_resolve(*operand);
    mark(m, *operand);
    (*operand)->uses++;
}

static void survey_join(opt_join *join)
{
    join->jumps.count = 0;
    for (uint32_t i = 0; i < join->phis.count; i++) {
        join->phis.items[i]->parent = join->owner;
        join->phis.items[i]->phi_index = i;
    }
}

/* Links statements to their constructs and jumps to their joins, and marks the effects. */
static void survey(marker *m, const opt_list *list, opt_node *parent)
{
    for (size_t i = 0; i < list->count; i++) {
        opt_node *node = list->items[i];
        node->parent = parent;
        if (opt_is_construct(node)) {
            survey_join(&node->construct->exit);
            survey_join(&node->construct->head);
            for (size_t arm = 0; arm < node->construct->arms.count; arm++)
                survey(m, opt_arm_body(node, arm), node);
        } else if (node->op == OPT_JUMP) {
            opt_push(m->ir, &node->join->jumps, node);
        } else if (node->op == SpvOpStore && node->args[0]->type->literals[0] == SpvStorageClassFunction) {
            opt_push(m->ir, &m->local_stores, node);
        } else if (node->kind == OPT_EFFECT) {
            mark(m, node);
        }
    }
}

static void follow_construct(marker *m, opt_node *node)
{
    opt_construct *construct = node->construct;
    if (node->op == OPT_IF || node->op == OPT_SWITCH)
        use(m, &node->args[0]);
    for (size_t i = 0; i < construct->exit.jumps.count; i++)
        mark(m, construct->exit.jumps.items[i]);
    for (size_t arm = 0; arm < construct->arms.count; arm++)
        mark(m, opt_last(opt_arm_body(node, arm)));
}

static void follow(marker *m, opt_node *node)
{
    if (node->parent)
        mark(m, node->parent);
    if (opt_is_construct(node)) {
        follow_construct(m, node);
    } else if (node->op == SpvOpPhi) {
        opt_join *join = node->join;
        if (join == &join->owner->construct->head)
            use(m, &join->owner->args[node->phi_index]);
        for (size_t i = 0; i < join->jumps.count; i++)
            use(m, &join->jumps.items[i]->args[node->phi_index]);
    } else if (node->op != OPT_JUMP && node->kind != OPT_GLOBAL) {
        for (uint32_t i = 0; i < node->arg_count; i++)
            use(m, &node->args[i]);
    }
}

/* Keeps the values that go with the live phis, and returns their number. */
static uint32_t keep_for_phis(const opt_ir *ir, const opt_join *join, opt_node **values)
{
    uint32_t kept = 0;
    for (size_t i = 0; i < join->phis.count; i++)
        if (is_live(ir, join->phis.items[i]))
            values[kept++] = values[i];
    return kept;
}

static void sweep(opt_ir *ir, opt_node *node, opt_list *out)
{
    if (!is_live(ir, node))
        return;
    if (node->op == OPT_JUMP)
        node->arg_count = keep_for_phis(ir, node->join, node->args);
    if (opt_is_construct(node)) {
        opt_join *head = &node->construct->head, *exit = &node->construct->exit;
        if (node->op == OPT_LOOP)
            node->arg_count = keep_for_phis(ir, head, node->args);
        head->phis.count = keep_for_phis(ir, head, head->phis.items);
        exit->phis.count = keep_for_phis(ir, exit, exit->phis.items);
    }
    opt_push(ir, out, node);
}

void opt_prune(opt_ir *ir)
{
    marker m = {.ir = ir};
    ir->prune_count++;
    survey(&m, &ir->body, NULL);
    mark(&m, opt_last(&ir->body));
    while (m.pending.count) {
        while (m.pending.count)
            follow(&m, m.pending.items[--m.pending.count]);
        for (size_t i = 0; i < m.local_stores.count; i++)
            if (is_live(ir, opt_root(m.local_stores.items[i]->args[0])))
                mark(&m, m.local_stores.items[i]);
    }
    opt_rewrite(ir, sweep);
}
