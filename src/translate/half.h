/* Metal's `half` for the arithmetic that the front end marked as relaxed. */
#pragma once

#include "spirv/ir.h"

/* Memory, varyings and phis stay 32 bits wide, so layouts do not change. */
void efc_narrow_relaxed(efc_ir *ir);
