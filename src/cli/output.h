/* What the commands that read an archive write. */
#pragma once

#include "cli/args.h"

#include <cjson/cJSON.h>

/* Appends a line. Control characters in it, which can only be a user's, become '?'. */
void efc_put_line(efc_buf *out, const char *format, ...) EFC_PRINTF(2, 3);
cJSON *efc_json_whole(uint64_t value);
/* `key` must outlive the object. */
void efc_json_add_whole(cJSON *object, const char *key, uint64_t value);
/* Appends an empty object to the array, and returns it. */
cJSON *efc_json_add_object(cJSON *array);
/* A value on one line, without JSON's quotes: `[1, 2]`, `{a: true}`. */
const char *efc_json_plain(efc_arena *arena, const cJSON *value);

/* Writes to the file that -o names, unless it has that content already, or else to standard output. */
bool efc_output_write(efc_args *args, efc_str content);
