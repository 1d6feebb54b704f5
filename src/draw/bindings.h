/* Choosing the texture, sampler or buffer for each slot of a program. */
#pragma once

#include "draw/params.h"

enum { SMD_SOURCE_COUNT = 6 };

typedef struct smd_sources {
    const smd_params *layers[SMD_SOURCE_COUNT]; /* the strongest first; any may be NULL */
    smd_texture *light_map;
    const smd_target *target; /* being drawn, so not to be read */
} smd_sources;

/* Fills one binding for each slot. False, with the cause logged once, if one cannot be filled. */
bool smd_bindings_choose(smd_context *context, const smd_program *program, const smd_sources *sources,
                         smd_binding *bindings);
