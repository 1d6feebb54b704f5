/* Arrays and structs as values, which older GLSL cannot always construct, copy or choose between. */
#pragma once

#include "spirv/ir.h"

/* Afterwards they exist only in memory, and every load and store is of a scalar, vector or matrix
 * through one access chain from its variable. The module must be fully inlined. */
void efc_split_aggregates(efc_ir *ir);
