/* GLSL rejects a constant index that is out of bounds, even in code that never runs. Inlining and
 * unrolling make such indices out of correct HLSL. */
#pragma once

#include "translate/job.h"

void efc_guard_constant_indices(efc_lowering *lowering);
