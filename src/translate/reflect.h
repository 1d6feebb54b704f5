/* Reflection, from a program's interface, its slots and what its module uses. */
#pragma once

#include "translate/job.h"

/* Fills the lowering's reflection, in the job's arena. */
void efc_reflect(efc_lowering *lowering);
/* Adds an extension that the code requires. The name must outlive the reflection. */
void efc_reflect_extension(efc_lowering *lowering, const char *name);
