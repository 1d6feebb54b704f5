/* What a pass, an effect or a project's flag says about variants: macros, axes and conditions. */
#pragma once

#include "effect/json.h"
#include "space/axis.h"

#define EFC_FLAG_KEYS "defines targetDefines multiCompile shaderFeatures skipVariants"
#define EFC_RULE_KEYS EFC_FLAG_KEYS " compileFlags vertexFactories"

typedef struct efc_group {
    efc_axis axis;
    efc_location at;
    bool is_feature; /* from shaderFeatures */
} efc_group;

/* A way of fetching vertices: a member of the geometry axis. */
typedef struct efc_factory {
    efc_phrase name;
    efc_member member; /* its keyword is NULL if the factory is only referred to by name */
    const char *file;  /* or NULL */
} efc_factory;

typedef EFC_VEC(efc_factory) efc_factories;

typedef struct efc_rules {
    efc_defines defines; /* here a NULL value takes back an earlier define */
    efc_defines target_defines[SMAP_TARGET_COUNT];
    EFC_VEC(efc_group) groups;
    efc_phrases flags, skips;
    efc_factories factories;
} efc_rules;

/* Adds the object's EFC_RULE_KEYS to the rules. Its factories, if it has any, replace theirs. */
void efc_json_rules(efc_document *doc, const cJSON *object, efc_rules *rules);
/* Adds a list of axes. */
void efc_json_groups(efc_document *doc, const cJSON *list, bool is_feature, efc_rules *rules);
/* Reads a factory's object, whose keyword defaults to `name` unless that is NULL. */
bool efc_json_factory(efc_document *doc, const cJSON *object, const char *name, efc_factory *out);
/* An entry point's name, or NULL. */
const char *efc_json_entry(efc_document *doc, const cJSON *node);

/* The member that defines just this macro, as 1; "none" for "". */
efc_member efc_member_of(efc_arena *arena, const char *macro);
/* Adds it at the end or, if it is "none", at the start. */
void efc_axis_add_member(efc_arena *arena, efc_axis *axis, efc_member member);

/* "vsEntry" and so on, by stage. */
extern const char *const efc_entry_keys[SMAP_STAGE_COUNT];
