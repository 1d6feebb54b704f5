/* Programs: a variant's stages, joined through their reflection and cached by content. */
#pragma once

#include "draw/context.h"

/* The context owns it, and it refers to nothing in the archive. `label` starts any error. */
const smd_program *smd_program_get(smd_context *context, const smap_archive *archive, smap_variant variant,
                                   smap_target target, const char *label);
