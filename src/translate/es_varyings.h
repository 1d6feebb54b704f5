/* What OpenGL ES lacks between the stages, done in the shaders. */
#pragma once

#include "translate/job.h"

/* Clip distances become varyings on which the pixel stage discards, and noperspective varyings
 * undo the perspective correction themselves. */
void efc_emulate_es_varyings(efc_lowering *lowering);
