#include "optimise/tree.h"

#include "optimise/types.h"

opt_node *opt_new_construct(opt_ir *ir, uint32_t op, opt_node *selector)
{
    opt_node *node = opt_new(ir, &(opt_node){.op = (uint16_t)op,
                                             .kind = OPT_CONTROL,
                                             .args = &selector,
                                             .arg_count = selector != NULL,
                                             .construct = EFC_NEW(ir->arena, opt_construct, 1)});
    node->construct->exit.owner = node->construct->head.owner = node;
    return node;
}

opt_node *opt_new_phi(opt_ir *ir, opt_join *join, opt_node *type)
{
    opt_push(ir, &join->phis,
             opt_new(ir, &(opt_node){.op = SpvOpPhi, .kind = OPT_CONTROL, .type = type, .join = join}));
    return opt_last(&join->phis);
}

opt_node *opt_new_jump(opt_ir *ir, opt_join *join, opt_list args)
{
    return opt_new(ir, &(opt_node){.op = OPT_JUMP,
                                   .kind = OPT_CONTROL,
                                   .join = join,
                                   .args = args.items,
                                   .arg_count = (uint32_t)args.count});
}

opt_node *opt_new_variable(opt_ir *ir, opt_node *type, opt_node *initial)
{
    return opt_new(ir, &(opt_node){.op = SpvOpVariable,
                                   .type = opt_pointer_type(ir, SpvStorageClassFunction, type),
                                   .args = &initial,
                                   .arg_count = initial != NULL,
                                   OPT_LITERAL(SpvStorageClassFunction)});
}

static void find_jumps(opt_ir *ir, const opt_node *construct, const opt_join *join, opt_lists *found)
{
    for (size_t arm = 0; arm < construct->construct->arms.count; arm++) {
        opt_list *body = opt_arm_body(construct, arm);
        for (size_t i = 0; i < body->count; i++) {
            const opt_node *node = body->items[i];
            if (opt_is_construct(node))
                find_jumps(ir, node, join, found);
            else if (node->op == OPT_JUMP && (!join || node->join == join))
                EFC_ARENA_PUSH(ir->arena, *found, body);
        }
    }
}

opt_lists opt_find_jumps(opt_ir *ir, const opt_node *construct, const opt_join *join)
{
    opt_lists found = {0};
    find_jumps(ir, construct, join, &found);
    return found;
}

void opt_dissolve(opt_join *join, const opt_node *jump)
{
    for (size_t i = 0; i < join->phis.count; i++)
        if (!join->phis.items[i]->same)
            join->phis.items[i]->same = jump->args[i];
    join->phis = (opt_list){0};
}

static void rewrite_list(opt_ir *ir, opt_list *list, opt_rewriter *rewriter)
{
    opt_list out = {EFC_NEW(ir->arena, opt_node *, list->count), 0, list->count};
    for (size_t i = 0; i < list->count; i++) {
        opt_node *node = list->items[i];
        for (size_t arm = 0; opt_is_construct(node) && arm < node->construct->arms.count; arm++)
            rewrite_list(ir, opt_arm_body(node, arm), rewriter);
        ir->line = node->line;
        rewriter(ir, node, &out);
    }
    *list = out;
}

void opt_rewrite(opt_ir *ir, opt_rewriter *rewriter)
{
    rewrite_list(ir, &ir->body, rewriter);
}
