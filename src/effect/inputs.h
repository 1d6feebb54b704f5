/* Finds the effect and material files among a project's inputs. */
#pragma once

#include "effect/document.h"

#define EFC_EFFECT_EXTENSION ".effect"

typedef struct efc_input {
    const char *path;
    const char *name; /* its path under the folder given, or its file name, without the extension */
    uint32_t root;    /* which of the given paths led to it */
    bool was_named;   /* it was given itself, not met in a folder */
} efc_input;

/* All in the reading's arena. */
typedef struct efc_inputs {
    EFC_VEC(efc_input) effects, materials;
    efc_strings folders; /* all that were searched */
} efc_inputs;

bool efc_inputs_find(efc_inputs *inputs, efc_reading *reading, const efc_strings *paths);
/* Whether it has the extension of an effect or a material. */
bool efc_is_input_name(const char *name);
/* The input for a file that was given itself. */
efc_input efc_input_of(efc_arena *arena, const char *path);
/* Reports a file that is not what its extension says: a note in a folder, else an error. */
void efc_input_skip(efc_diags *diags, const efc_input *input, const char *what_it_is);
/* The same for every path to one file. */
efc_hash efc_file_identity(const char *path);
