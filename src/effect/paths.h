/* Paths that a document names. They start from its folder, and are in the reading's arena. */
#pragma once

#include "effect/document.h"

/* The path as it is written. NULL if it is absent or not text. */
const char *efc_json_written_path(efc_document *doc, const cJSON *node);
/* Where the path leads, whether or not anything is there. */
const char *efc_json_path(efc_document *doc, const cJSON *node);
/* The same, as it is spelled on disk. NULL, after an error, also if nothing is there. */
const char *efc_json_existing_path(efc_document *doc, const cJSON *node);
/* An existing shader file, or "<name>" for the built-in effects/include/name. */
const char *efc_json_shader_path(efc_document *doc, const cJSON *node);
/* An existing effect file, or "<name>" for the built-in effects/name. */
const char *efc_json_effect_path(efc_document *doc, const cJSON *node);
