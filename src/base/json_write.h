/* What cJSON lacks for writing JSON. */
#pragma once

#include "base/memory.h"

#include <cjson/cJSON.h>

/* Call it before any thread uses cJSON. Without it, cJSON silently drops what it has no memory for. */
void efc_json_init(void);
/* All 64 bits of it. */
cJSON *efc_json_whole(uint64_t value);
/* `key` must outlive the object. */
void efc_json_add_whole(cJSON *object, const char *key, uint64_t value);
/* Appends an empty object to the array, and returns it. */
cJSON *efc_json_add_object(cJSON *array);
/* A value on one line, without JSON's quotes: `[1, 2]`, `{a: true}`. */
const char *efc_json_plain(efc_arena *arena, const cJSON *value);
