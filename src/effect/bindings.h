/* The "bindings" of a project file. */
#pragma once

#include "effect/project.h"

/* Adds to the model. A pin replaces one of the same name, and two pins on one slot are an error. */
void efc_json_bindings(efc_document *doc, const cJSON *object, efc_binding_model *model);
