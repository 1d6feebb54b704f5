#include "optimise/passes.h"
#include "optimise/tree.h"
#include "optimise/types.h"

/* Each early exit that is flattened nests the code after it one level deeper. */
enum { MAX_FLATTENED_JUMPS = 9 };

static void replace_last(opt_list *list, opt_node *node)
{
    list->items[list->count - 1] = node;
}

/* Makes the jumps to a construct's exit go straight on to where `onward`, which follows it, goes. */
static void bypass_exit(opt_ir *ir, opt_node *construct, const opt_node *onward)
{
    opt_join *exit = &construct->construct->exit;
    opt_lists lists = opt_find_jumps(ir, construct, exit);
    for (size_t i = 0; i < lists.count; i++) {
        const opt_node *jump = opt_last(lists.items[i]);
        opt_list args = {0};
        for (uint32_t arg = 0; arg < onward->arg_count; arg++) {
            opt_node *value = opt_resolve(onward->args[arg]);
            for (size_t phi = 0; phi < exit->phis.count; phi++)
                value = value == exit->phis.items[phi] ? jump->args[phi] : value;
            opt_push(ir, &args, value);
        }
        replace_last(lists.items[i], opt_new_jump(ir, onward->join, args));
    }
    exit->phis = (opt_list){0};
}

/* Moves what follows the construct at `index` into it, so that it ends the list. */
static bool absorb_rest(opt_ir *ir, opt_list *list, size_t index, const opt_join *target)
{
    opt_node *construct = list->items[index], **rest = list->items + index + 1;
    opt_join *exit = &construct->construct->exit;
    size_t rest_count = list->count - index - 1;
    if (rest_count == 1 && opt_jumps_to(rest[0], target)) {
        bypass_exit(ir, construct, rest[0]);
    } else if (rest_count) {
        opt_lists open = opt_find_jumps(ir, construct, exit);
        if (construct->op != OPT_IF || open.count != 1)
            return false;
        opt_dissolve(exit, opt_last(open.items[0]));
        open.items[0]->count--;
        opt_push_all(ir, open.items[0], rest, rest_count);
    }
    list->count = index + 1;
    return true;
}

/* For a construct that ends its list: sends its jumps to `target` through its own exit. */
static void gather_jumps(opt_ir *ir, opt_list *list, opt_join *target)
{
    opt_node *construct = opt_last(list);
    opt_join *exit = &construct->construct->exit;
    opt_lists lists = opt_find_jumps(ir, construct, target);
    bool any = false;
    for (size_t i = 0; i < lists.count; i++) {
        const opt_list *from = lists.items[i];
        if (construct->op != OPT_IF || from == opt_arm_body(construct, 0) ||
            from == opt_arm_body(construct, 1)) {
            opt_last(from)->join = exit;
            any = true;
        }
    }
    if (!any)
        return;
    for (size_t i = 0; i < target->phis.count; i++)
        opt_new_phi(ir, exit, target->phis.items[i]->type);
    opt_push(ir, list, opt_new_jump(ir, target, exit->phis));
}

/* Tries to leave the list with no jump to `target` but its last statement. */
static void sink_jumps(opt_ir *ir, opt_list *list, opt_join *target)
{
    for (size_t i = 0; i < list->count; i++) {
        opt_node *node = list->items[i];
        if (!opt_is_construct(node) || !opt_find_jumps(ir, node, target).count)
            continue;
        if (!absorb_rest(ir, list, i, target))
            return;
        for (size_t arm = 0; node->op == OPT_IF && arm < 2; arm++)
            sink_jumps(ir, opt_arm_body(node, arm), target);
        gather_jumps(ir, list, target);
        return;
    }
}

static void flatten_block(opt_ir *ir, opt_node *node, opt_list *out)
{
    opt_join *exit = node->op == OPT_BLOCK ? &node->construct->exit : NULL;
    if (exit && opt_find_jumps(ir, node, exit).count <= MAX_FLATTENED_JUMPS) {
        opt_list *body = opt_arm_body(node, 0);
        sink_jumps(ir, body, exit);
        if (opt_jumps_to(opt_last(body), exit) && opt_find_jumps(ir, node, exit).count == 1) {
            opt_dissolve(exit, opt_last(body));
            opt_push_all(ir, out, body->items, body->count - 1);
            return;
        }
    }
    opt_push(ir, out, node);
}

void opt_flatten_blocks(opt_ir *ir)
{
    opt_rewrite(ir, flatten_block);
}

/* A place beyond a construct that jumps inside it go to. The construct's exit gains phis from
 * `first_phi` on: whether to go there, and then the arguments for it. */
typedef struct relay {
    opt_join *target;
    size_t first_phi;
} relay;

typedef EFC_VEC(relay) relay_list;

static const relay *relay_to(const relay_list *relays, const opt_join *target)
{
    for (size_t i = 0; i < relays->count; i++)
        if (relays->items[i].target == target)
            return &relays->items[i];
    return NULL;
}

static void send_through_exit(opt_ir *ir, opt_node *jump, opt_join *exit, const relay *way)
{
    opt_node **args = EFC_NEW(ir->arena, opt_node *, exit->phis.count);
    for (size_t i = 0; i < exit->phis.count; i++)
        args[i] = opt_zero(ir, exit->phis.items[i]->type);
    if (way)
        args[way->first_phi] = opt_bool(ir, true);
    for (uint32_t i = 0; i < jump->arg_count; i++)
        args[way ? way->first_phi + 1 + i : i] = jump->args[i];
    jump->join = exit;
    jump->args = args;
    jump->arg_count = (uint32_t)exit->phis.count;
}

static opt_node *go_on(opt_ir *ir, const opt_join *exit, relay way, bool always)
{
    opt_node **flag = exit->phis.items + way.first_phi;
    opt_node *onward = opt_new_jump(ir, way.target, (opt_list){flag + 1, way.target->phis.count, 0});
    if (always)
        return onward;
    opt_node *test = opt_new_construct(ir, OPT_IF, *flag);
    opt_arm yes = {0}, no = {0};
    opt_push(ir, &yes.body, onward);
    opt_push(ir, &no.body, opt_new_jump(ir, &test->construct->exit, (opt_list){0}));
    EFC_ARENA_PUSH(ir->arena, test->construct->arms, yes);
    EFC_ARENA_PUSH(ir->arena, test->construct->arms, no);
    return test;
}

static void relay_jumps(opt_ir *ir, opt_node *node, opt_list *out)
{
    opt_push(ir, out, node);
    if (!opt_is_construct(node) || node->op == OPT_IF)
        return;
    opt_join *exit = &node->construct->exit;
    opt_lists lists = opt_find_jumps(ir, node, NULL);
    relay_list relays = {0};
    bool has_own_exit = false;
    for (size_t i = 0; i < lists.count; i++) {
        opt_join *target = opt_last(lists.items[i])->join;
        has_own_exit |= target == exit;
        if (!opt_is_outside(target->owner, node) || relay_to(&relays, target))
            continue;
        EFC_ARENA_PUSH(ir->arena, relays, (relay){target, exit->phis.count});
        opt_new_phi(ir, exit, opt_bool_type(ir));
        for (size_t phi = 0; phi < target->phis.count; phi++)
            opt_new_phi(ir, exit, target->phis.items[phi]->type);
    }
    for (size_t i = 0; i < lists.count && relays.count; i++) {
        opt_node *jump = opt_last(lists.items[i]);
        const relay *way = relay_to(&relays, jump->join);
        if (way || jump->join == exit)
            send_through_exit(ir, jump, exit, way);
    }
    for (size_t i = 0; i < relays.count; i++)
        opt_push(ir, out, go_on(ir, exit, relays.items[i], !has_own_exit && i + 1 == relays.count));
}

void opt_relay_jumps(opt_ir *ir)
{
    opt_rewrite(ir, relay_jumps);
}
