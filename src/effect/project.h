/* What to build and how: effectc.json with its profile applied, and the flags on top. */
#pragma once

#include "base/diag.h"
#include "cache/cache.h"
#include "effect/rules.h"

#define EFC_PROJECT_FILE "effectc.json"

typedef struct efc_resource_pin {
    const char *name;
    uint32_t set, binding;
    uint32_t msl_index; /* or SMAP_NONE */
} efc_resource_pin;

typedef struct efc_semantic_pin {
    const char *semantic; /* as written, index and all */
    uint32_t location;
} efc_semantic_pin;

/* An engine's own binding model. */
typedef struct efc_binding_model {
    EFC_VEC(efc_resource_pin) resources;
    EFC_VEC(efc_semantic_pin) vertex_inputs;
    bool has_shifts;
    uint32_t shifts[4];            /* added to b, t, s and u registers; SMAP_NONE for the default */
    uint64_t reserved_msl_buffers; /* a bit for each [[buffer]] index that holds vertex data */
} efc_binding_model;

/* What the command line says. Zero means "not given". */
typedef struct efc_request {
    efc_strings paths;
    const char *project_file; /* NULL: ./effectc.json, if there is one */
    const char *profile;
    const char *output;
    uint32_t target_mask;
    efc_strings include_folders;
    efc_defines defines;
    efc_strings variant_lists; /* lists and usage logs */
    bool has_clip_space;
    smap_clip_space clip_space;
    efc_cache_options cache;
} efc_request;

/* One of the project's own compileFlags. */
typedef struct efc_flag {
    const char *name;
    efc_rules rules;
} efc_flag;

/* Pins or limits the axes that define a macro. */
typedef struct efc_limit {
    efc_phrase macro;
    efc_strings values; /* that are kept */
    bool keeps_defined, keeps_undefined;
} efc_limit;

typedef struct efc_project {
    efc_arena arena;
    const char *file;   /* NULL if there is none */
    const char *folder; /* the file's, or "." */
    efc_strings inputs;
    const char *output; /* or NULL */
    uint32_t target_mask;
    efc_strings include_folders;
    efc_defines defines;
    efc_defines target_defines[SMAP_TARGET_COUNT];
    smap_clip_space clip_space;
    bool matrix_rules_chosen;
    smap_matrix_rules matrix_rules;
    bool half_is_mediump;
    efc_binding_model bindings;
    efc_cache_options cache;
    uint64_t max_variants, max_archive_bytes; /* budgets; 0 for none */

    /* For expanding and pruning. */
    bool is_whole; /* the inputs are the project's own, not some given in their place */
    efc_location max_variants_at;
    EFC_VEC(efc_flag) flags;
    efc_factories factories;
    EFC_VEC(efc_limit) limits;
    efc_phrases skips;
    efc_strings variant_lists;
} efc_project;

/* Free the project whatever the result. */
bool efc_project_load(efc_project *project, const efc_request *request, efc_diags *diags);
void efc_project_free(efc_project *project);
