/* The shape of a loop that SPIRV-Cross prints as a plain `for`. */
#pragma once

#include "optimise/ir.h"

/* The position in the loop's body of an `if` that does nothing but leave the loop, and before which
 * there are only values; or the body's length. `leaving` is set to the arm that leaves. */
size_t opt_find_loop_test(const opt_node *loop, size_t *leaving);
/* Appends the loop to `out`, with its counter's step set apart. WebGL 1 takes only loops whose head
 * names nothing but a counter and constants, and SPIRV-Cross puts every phi in the head; so where
 * the bounds are constant, all other values that the loop carries go through variables. */
void opt_shape_loop(opt_ir *ir, opt_node *loop, opt_list *out);
