/* A matrix in a block can be declared as its transpose, in the other order, with the same bytes.
 * These passes do that where a target needs it, and transpose each access to match. */
#pragma once

#include "translate/job.h"

/* GLSL gives a whole struct one order, so every matrix in a struct becomes row-major. Doing that
 * to all structs, mixed or not, keeps the stages' declarations alike. */
void efc_unify_matrix_orders(efc_ir *ir);
/* A plain uniform of ESSL 100 takes HLSL's rows as its columns. The front end declares matrices
 * that way, except under the column rules. */
void efc_transpose_for_plain_uniforms(efc_lowering *lowering);
