#include "optimise/compose.h"
#include "optimise/loops.h"
#include "optimise/passes.h"
#include "optimise/tree.h"

#include <string.h>

/* The most that an `if` may compute for nothing once it is a select. */
enum { MAX_SPECULATED = 6 };

/* The one value, other than itself, that a phi gets from `entry` (if any) and the jumps; or NULL. */
static opt_node *only_value(const opt_node *phi, size_t index, opt_node *entry, const opt_lists *jumps)
{
    opt_node *only = entry ? opt_resolve(entry) : NULL;
    for (size_t i = 0; i < jumps->count; i++) {
        opt_node *value = opt_resolve(opt_last(jumps->items[i])->args[index]);
        if (value != phi && only && value != only)
            return NULL;
        only = value == phi ? only : value;
    }
    return only;
}

static void drop_constant_phis(opt_ir *ir, opt_node *construct, opt_join *join)
{
    if (!join->phis.count)
        return;
    bool is_head = join == &construct->construct->head;
    opt_lists jumps = opt_find_jumps(ir, construct, join);
    for (size_t i = 0; i < join->phis.count; i++) {
        opt_node *phi = join->phis.items[i];
        opt_node *only = phi->same ? NULL : only_value(phi, i, is_head ? construct->args[i] : NULL, &jumps);
        /* What is left inside keeps its phi: SPIRV-Cross copes best with values that stay in scope. */
        if (only && (is_head || opt_is_outside(only, construct)))
            phi->same = only;
    }
}

static opt_node *emit(opt_ir *ir, opt_list *out, opt_node *form)
{
    form->kind = OPT_PURE;
    opt_push(ir, out, opt_new(ir, form));
    return opt_last(out);
}

/* `conditions` holds the condition in one lane, and gains it in more as they are needed. */
static opt_node *select_between(opt_ir *ir, opt_list *out, opt_node **conditions, opt_node *yes, opt_node *no)
{
    opt_node *condition = conditions[0], *type = yes->type;
    if (type == condition->type && opt_is_all(yes, true) && opt_is_all(no, false))
        return condition;
    if (type == condition->type && opt_is_all(no, false))
        return emit(ir, out, &(opt_node){.op = SpvOpLogicalAnd, .type = type, OPT_ARGS(condition, yes)});
    if (type == condition->type && opt_is_all(yes, true))
        return emit(ir, out, &(opt_node){.op = SpvOpLogicalOr, .type = type, OPT_ARGS(condition, no)});
    uint32_t lanes = opt_lane_count(type);
    if (!conditions[lanes - 1])
        conditions[lanes - 1] =
            emit(ir, out,
                 &(opt_node){.op = SpvOpCompositeConstruct,
                             .type = opt_vector_type(ir, condition->type, lanes),
                             .args = (opt_node *[]){condition, condition, condition, condition},
                             .arg_count = lanes});
    return emit(ir, out,
                &(opt_node){.op = SpvOpSelect, .type = type, OPT_ARGS(conditions[lanes - 1], yes, no)});
}

static bool can_be_selects(const opt_node *node)
{
    const opt_construct *construct = node->construct;
    if (construct->control & SpvSelectionControlDontFlattenMask)
        return false;
    for (size_t i = 0; i < construct->exit.phis.count; i++)
        if (!opt_is_plain(construct->exit.phis.items[i]->type))
            return false;
    size_t speculated = 0;
    for (size_t arm = 0; arm < 2; arm++) {
        const opt_list *body = opt_arm_body(node, arm);
        speculated += body->count - 1;
        for (size_t i = 0; i + 1 < body->count; i++)
            if (body->items[i]->kind != OPT_PURE)
                return false;
    }
    return speculated <= MAX_SPECULATED;
}

static void make_selects(opt_ir *ir, const opt_node *node, opt_list *out)
{
    const opt_list *yes = opt_arm_body(node, 0), *no = opt_arm_body(node, 1);
    const opt_list *phis = &node->construct->exit.phis;
    opt_node *conditions[OPT_MAX_LANES] = {opt_resolve(node->args[0])};
    opt_push_all(ir, out, yes->items, yes->count - 1);
    opt_push_all(ir, out, no->items, no->count - 1);
    for (size_t i = 0; i < phis->count; i++)
        if (!phis->items[i]->same)
            phis->items[i]->same = select_between(ir, out, conditions, opt_resolve(opt_last(yes)->args[i]),
                                                  opt_resolve(opt_last(no)->args[i]));
}

static void tidy_if(opt_ir *ir, opt_node *node, opt_list *out)
{
    opt_join *exit = &node->construct->exit;
    opt_list *yes = opt_arm_body(node, 0), *no = opt_arm_body(node, 1);
    bool yes_goes_on = opt_jumps_to(opt_last(yes), exit), no_goes_on = opt_jumps_to(opt_last(no), exit);
    if (yes_goes_on && no_goes_on && !ir->minimal && can_be_selects(node)) {
        make_selects(ir, node, out);
        return;
    }
    opt_push(ir, out, node);
    if (yes_goes_on != no_goes_on) {
        /* The only arm that goes on need not be nested. */
        opt_list *open = yes_goes_on ? yes : no;
        opt_node *jump = opt_last(open);
        opt_push_all(ir, out, open->items, open->count - 1);
        opt_dissolve(exit, jump);
        jump->arg_count = 0;
        open->items[0] = jump;
        open->count = 1;
    }
}

static void tidy(opt_ir *ir, opt_node *node, opt_list *out)
{
    if (opt_is_construct(node)) {
        drop_constant_phis(ir, node, &node->construct->head);
        drop_constant_phis(ir, node, &node->construct->exit);
    }
    if (node->op == OPT_IF)
        tidy_if(ir, node, out);
    else if (node->op == OPT_LOOP)
        opt_shape_loop(ir, node, out);
    else
        opt_push(ir, out, node);
}

void opt_tidy(opt_ir *ir)
{
    opt_rewrite(ir, tidy);
}

static void narrow(opt_ir *ir, opt_node *node, opt_list *out)
{
    opt_node *whole = node->op == SpvOpCompositeExtract && node->args[0]->uses == 1 ? node->args[0] : NULL;
    if (whole && whole->op == SpvOpCompositeExtract) {
        uint32_t *path = EFC_NEW(ir->arena, uint32_t, whole->literal_count + 1);
        memcpy(path, whole->literals, whole->literal_count * sizeof *path);
        path[whole->literal_count] = node->literals[0];
        node->literals = path;
        node->literal_count = whole->literal_count + 1;
        node->args[0] = whole->args[0];
    } else if (whole && whole->op == SpvOpLoad && whole->kind != OPT_READ &&
               whole->args[0]->op == SpvOpAccessChain) {
        opt_node *index = opt_int(ir, node->literals[0]);
        opt_node chain = opt_chain_form(ir, whole->args[0], &index, 1);
        node->op = SpvOpLoad;
        node->literal_count = 0;
        node->args[0] = emit(ir, out, &chain);
    }
    opt_push(ir, out, node);
}

void opt_narrow(opt_ir *ir)
{
    opt_rewrite(ir, narrow);
}
