/* The passes that each target takes, in order. Each function returns the code, in the job's arena;
 * it has no data after an error. */
#pragma once

#include "translate/job.h"

efc_str efc_write_spirv(efc_lowering *lowering);
efc_str efc_write_glsl(efc_lowering *lowering);
efc_str efc_write_metal(efc_lowering *lowering);
