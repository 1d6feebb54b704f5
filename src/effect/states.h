/* Render states and textures, which effects and materials write alike. */
#pragma once

#include "effect/document.h"
#include "shadermap/shadermap.h"

/* What a number means where an enum is expected. The mini-game framework has had two numberings. */
typedef enum efc_numbering { EFC_NAMES_ONLY, EFC_OLD_NUMBERS, EFC_NEW_NUMBERS } efc_numbering;

#define EFC_SAMPLING_KEYS "filter wrap wrapU wrapV compare"

smap_render_states efc_default_render_states(void);
/* Sets the states that the object names. Returns a bit for each. */
uint32_t efc_json_render_states(efc_document *doc, const cJSON *object, efc_numbering numbering,
                                smap_render_states *states);

/* Sets those of EFC_SAMPLING_KEYS that the object has. */
void efc_json_sampling(efc_document *doc, const cJSON *object, smap_sampling *sampling);
/* A texture's image: a built-in name in lower case, other text with forward slashes, or NULL. */
const char *efc_json_image(efc_document *doc, const cJSON *node);
/* Reads a number or an array of at most `capacity`, and returns how many there were. */
uint32_t efc_json_floats(efc_document *doc, const cJSON *node, float *values, uint32_t capacity);

/* These add to an object what a file would write. The value must be in its state's range. */
void efc_state_to_json(cJSON *object, smap_state state, float value);
void efc_sampling_to_json(cJSON *object, const smap_sampling *sampling);
