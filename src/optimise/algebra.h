/* The simplest value that an operation equals. */
#pragma once

#include "optimise/ir.h"

/* Folds or rewrites the form, which it may change, and adds what is left of it. Float identities
 * that differ for NaN, infinity or the sign of zero are used, as HLSL allows, except under `precise`. */
opt_node *opt_compute(opt_ir *ir, opt_node *form);
