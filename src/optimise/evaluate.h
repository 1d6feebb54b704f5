/* Runs the entry point symbolically. That one walk inlines calls, turns variables into SSA values,
 * folds and shares operations, skips dead branches and unrolls loops. */
#pragma once

#include "optimise/source.h"

typedef enum opt_outcome { OPT_DONE, OPT_UNSUPPORTED, OPT_TOO_LARGE } opt_outcome;

/* Fills the IR's body. A loop is unrolled if it asks for that or `unroll_all` is set, its count of
 * iterations is constant, and the result is not huge. */
opt_outcome opt_evaluate(opt_source *source, bool unroll_all);
