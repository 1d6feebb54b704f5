/* Arithmetic on constants. */
#pragma once

#include "optimise/types.h"

/* The form's value if its operands are plain constants, or NULL. What SPIR-V leaves undefined, and
 * a result that is not finite, are left for the GPU. */
opt_node *opt_fold(opt_ir *ir, const opt_node *form);
