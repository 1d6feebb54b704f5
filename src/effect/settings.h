/* What a material or a preset sets, checked against its effect. */
#pragma once

#include "effect/catalog.h"
#include "effect/states.h"

#define EFC_SETTING_KEYS                                                                                     \
    "shaderParams textures renderStates renderQueue shaderDefinations useInstance keywords sortMode "        \
    "shaderDefinitions"

/* Reads the object's EFC_SETTING_KEYS. The material's lists are in order of name. */
smap_material efc_json_settings(efc_document *doc, const cJSON *object, const efc_effect *effect,
                                efc_sources *sources, efc_numbering numbering);
/* Gives the material whatever the preset sets and it does not. */
void efc_settings_inherit(efc_arena *arena, const efc_effect *effect, smap_material *material,
                          const smap_material *preset);
/* The variant of a pass that the material selects, with the effect's defaults behind it. */
efc_choice efc_settings_choice(const efc_effect *effect, const efc_pass *pass, const smap_material *material);
