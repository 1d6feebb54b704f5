/* Making, searching and rewriting the tree of constructs. */
#pragma once

#include "optimise/ir.h"

typedef EFC_VEC(opt_list *) opt_lists;

/* It has no arms yet, and is in no list. `selector` may be NULL. */
opt_node *opt_new_construct(opt_ir *ir, uint32_t op, opt_node *selector);
opt_node *opt_new_phi(opt_ir *ir, opt_join *join, opt_node *type);
opt_node *opt_new_jump(opt_ir *ir, opt_join *join, opt_list args);
/* A variable of the function, in memory. `initial` is a constant, or NULL. */
opt_node *opt_new_variable(opt_ir *ir, opt_node *type, opt_node *initial);

static inline opt_list *opt_arm_body(const opt_node *construct, size_t arm)
{
    return &construct->construct->arms.items[arm].body;
}

static inline bool opt_jumps_to(const opt_node *node, const opt_join *join)
{
    return node->op == OPT_JUMP && node->join == join;
}

/* The lists inside a construct, at any depth, that end with a jump: to `join`, unless that is NULL. */
opt_lists opt_find_jumps(opt_ir *ir, const opt_node *construct, const opt_join *join);
/* Replaces the join's phis by the arguments of its only jump, and leaves it with none. */
void opt_dissolve(opt_join *join, const opt_node *jump);

/* Appends to `out` what replaces a statement: itself, others or nothing. */
typedef void opt_rewriter(opt_ir *ir, opt_node *statement, opt_list *out);
/* Rewrites each statement of the body, a construct's arms before the construct. */
void opt_rewrite(opt_ir *ir, opt_rewriter *rewriter);
