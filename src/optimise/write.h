/* From the tree back to a SPIR-V module. */
#pragma once

#include "optimise/source.h"

/* Makes *module, in `arena`. Returns NULL, or the reason why no GPU could run the program. */
const char *opt_write(const opt_source *source, efc_arena *arena, efc_module *module);
