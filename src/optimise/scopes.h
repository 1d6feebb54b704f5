/* The constructs that the evaluator is inside, and the paths that wait to meet at their exits.
 * Statements are added to the end of the body, and move into a construct when its arm ends. */
#pragma once

#include "optimise/locals.h"

typedef struct opt_scope {
    struct opt_scope *outer;
    opt_node *node;
    uint32_t label;           /* the source block at its exit; 0 for a function */
    uint32_t undecided_exits; /* loop tests that were not constant */
    /* The lengths of the evaluator's stacks when it was opened. */
    size_t statement_count, shared_count, binding_count, edge_count, slot_count;
} opt_scope;

typedef struct opt_edge {
    const opt_scope *to;
    opt_node *jump;
    opt_list slots;
} opt_edge;

typedef struct opt_flow {
    opt_locals locals;
    opt_scope *scope;
    EFC_VEC(opt_edge) edges;
    efc_words bindings; /* the source ids that have been given values */
    uint64_t work;      /* instructions evaluated, and their equivalent in copying */
    uint64_t arm_count; /* arms made, whether or not they were kept */
} opt_flow;

void opt_bind(opt_flow *flow, uint32_t id, opt_node *value);
/* Starts a path on which the variables have these values. */
void opt_resume(opt_flow *flow, opt_list slots);

void opt_open(opt_flow *flow, opt_scope *scope, opt_node *construct, uint32_t label);
/* Ends the path with a jump to the scope's exit. */
void opt_leave(opt_flow *flow, const opt_scope *scope);
/* Makes an arm of the statements since the innermost scope opened. */
void opt_end_arm(opt_flow *flow, efc_words cases);
/* Closes the innermost scope and goes on from its exit. False if no path reaches that. A block's
 * arm is ended here; a block that is left only at its end leaves no trace. */
bool opt_close(opt_flow *flow);
/* Closes the innermost scope, and undoes all since it was opened but for the variables' values. */
void opt_abandon(opt_flow *flow);
