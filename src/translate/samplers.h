/* Textures and the samplers that read them. */
#pragma once

#include "translate/job.h"

/* Lists the job's pairs, in order of texture and sampler. */
void efc_pairs_find(efc_translate_job *job, const efc_ir *ir);
/* For GLSL: one combined sampler for each pair replaces the textures and samplers. */
void efc_pairs_combine(efc_lowering *lowering);
