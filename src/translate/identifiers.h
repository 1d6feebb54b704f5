/* Names in generated text. Each depends only on what it names, so both stages and all variants
 * agree on it. Generated helpers start with "efc". */
#pragma once

#include "translate/job.h"

/* Whether GLSL, Metal, SPIRV-Cross or this folder has its own use for a name. */
bool efc_name_is_reserved(const char *name);

/* A user's name if every target allows it, or else "u_", what is usable of it, and a hash. */
const char *efc_safe_name(efc_arena *arena, const char *name);
/* The same for each name in a path such as "lights[2].color". */
const char *efc_safe_path(efc_arena *arena, const char *path);

/* These are in the job's arena. */
const char *efc_varying_name(const efc_translate_job *job, const efc_varying *varying, bool input);
const char *efc_resource_name(const efc_translate_job *job, uint32_t resource);
const char *efc_pair_name(const efc_translate_job *job, efc_pair pair);

/* Names a variable, or its block, as reflection says. */
void efc_promise_name(efc_lowering *lowering, uint32_t variable, const char *name);
/* Replaces the module's debug information by the names that its text should have. */
void efc_name_everything(efc_lowering *lowering);
