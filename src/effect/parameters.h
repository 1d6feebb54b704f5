/* An effect's shaderProperties and textures, by name. */
#pragma once

#include "effect/json.h"
#include "shadermap/shadermap.h"

/* Empty when zeroed. The lists are in the reading's arena. */
typedef struct efc_parameters {
    EFC_VEC(smap_property) properties;
    EFC_VEC(smap_texture) textures;
    efc_phrases switches; /* the keywords that properties name */
    efc_table by_name;
} efc_parameters;

/* Adds an effect file's own. Each replaces an inherited one of its name. */
void efc_json_parameters(efc_document *doc, const cJSON *root, efc_parameters *parameters);
/* NULL if there is none. */
const smap_property *efc_parameters_property(const efc_parameters *parameters, const char *name);
const smap_texture *efc_parameters_texture(const efc_parameters *parameters, const char *name);
void efc_parameters_free(efc_parameters *parameters);
