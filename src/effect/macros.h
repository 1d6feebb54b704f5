/* Macros and targets as files and flags state them. */
#pragma once

#include "effect/document.h"
#include "space/axis.h"

/* The length of the identifier that the text starts with; 0 if it starts with none. */
size_t efc_identifier_length(const char *text);
bool efc_is_identifier(const char *text);

/* Parses "NAME", "NAME=value" or "F(x)=value". False if it is none of them. */
bool efc_define_parse(efc_arena *arena, const char *text, efc_define *out);
/* Identifies the macro that a define's name, or a keyword such as "LEVEL=2", is about. */
efc_hash efc_macro_key(const char *name);

/* Appends an array of such texts, or an object of values. There `false` gives a NULL value. */
void efc_json_defines(efc_document *doc, const cJSON *node, efc_defines *out);
void efc_json_target_defines(efc_document *doc, const cJSON *node, efc_defines out[SMAP_TARGET_COUNT]);
/* Sets a bit for each target listed, unless the node is absent. */
void efc_json_targets(efc_document *doc, const cJSON *node, uint32_t *mask);

/* Each macro once, as `later` has it or else `earlier`, and none whose last value is NULL.
 * `earlier` must be such a result already, and may share its items with this one. */
efc_defines efc_defines_merge(efc_arena *arena, efc_defines earlier, efc_defines later);
/* The value of a macro, or NULL. */
const char *efc_defines_find(const efc_defines *defines, const char *name);
