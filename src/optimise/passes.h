/* The passes over an evaluated body, in the order in which they first run. */
#pragma once

#include "optimise/ir.h"

/* Removes all that no effect depends on, resolves replaced operands and counts uses. */
void opt_prune(opt_ir *ir);
/* Turns early exits from a block into `if` and `else` where no code has to be copied. */
void opt_flatten_blocks(opt_ir *ir);
/* Leaves only the jumps that SPIR-V and GLSL have: one that leaves several loops, switches or blocks
 * leaves each in turn, by a flag. */
void opt_relay_jumps(opt_ir *ir);
/* Removes needless phis and turns small `if`s into selects. From here on a value may be used
 * wherever it dominates. */
void opt_tidy(opt_ir *ir);
/* Reads no more of a composite than its only use needs. It takes the counts of opt_prune. */
void opt_narrow(opt_ir *ir);
