/* A project's effects and materials: found, parsed, checked and expanded. Later steps only read it. */
#pragma once

#include "effect/parameters.h"
#include "effect/project.h"
#include "hlsl/query.h"

typedef struct efc_stage {
    const char *path;    /* as found on disk, or "<name>" for a built-in header; NULL if the pass lacks it */
    efc_location at;     /* where the effect names it */
    const char *entry;   /* unless a member chooses another */
    efc_defines defines; /* the project's, then the pass's, then the stage's; a later one wins */
} efc_stage;

/* A define that stands for a file: its value is a header name that `#include NAME` resolves to
 * `path`, wherever the including file is. A template finds its surface function by one. */
typedef struct efc_file_define {
    const char *name;
    const char *path; /* as in efc_stage */
} efc_file_define;

/* A pruning rule, and what is left after it and those before it. */
typedef struct efc_pruning_step {
    const char *rule;   /* the key that states it, such as "skipVariants" */
    const char *detail; /* its macro or condition; or "" */
    efc_location at;
    efc_ref left;
} efc_pruning_step;

typedef struct efc_pass {
    efc_stage stages[SMAP_STAGE_COUNT];
    efc_defines target_defines[SMAP_TARGET_COUNT]; /* the project's, then the pass's */
    EFC_VEC(efc_file_define) file_defines;
    efc_axes axes; /* fewer than EFC_MAX_AXES, with at most 64 key bits in all */
    efc_diagram diagram;
    efc_ref built; /* the variants left after pruning; may be empty */
    EFC_VEC(efc_pruning_step) steps;

    /* For pruning. */
    efc_location at;
    efc_table keywords;    /* see effect/keywords.h */
    uint64_t feature_axes; /* a bit for each axis from shaderFeatures */
    efc_defines defines;   /* those that all stages share */
    efc_phrases skips, listed;
    bool has_list; /* only the keyword sets in `listed` are built */
} efc_pass;

typedef struct efc_effect {
    const char *file;
    smap_effect description; /* complete, as it is packed */
    efc_pass *passes;        /* parallel to the description's */
    efc_parameters parameters;
} efc_effect;

typedef struct efc_catalog {
    efc_arena arena;
    EFC_VEC(efc_effect) effects; /* in order of name, as are the materials */
    EFC_VEC(smap_material) materials;
    efc_strings dependencies; /* every file read and every folder searched, the project file too */
    efc_strings missing;      /* files whose absence was an error */
    uint64_t variant_count;
} efc_catalog;

/* After an error the catalog still holds the effects that were sound, and all dependencies. Free it
 * whatever the result. The project must outlive it. */
bool efc_catalog_load(efc_catalog *catalog, const efc_project *project, efc_sources *sources,
                      efc_diags *diags);
void efc_catalog_free(efc_catalog *catalog);
