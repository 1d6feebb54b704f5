/* What the files of a build share.
 *
 * A pass goes through three steps, and waits for its tasks after each of the first two:
 *   scan.c      variants to distinct programs, which are then compiled
 *   shaders.c   programs to slots, with which they are then translated
 *   shaders.c   translations to the shaders and the index that are packed
 * Several effects are under way at once, so the workers stay busy. manifest.c lets an unchanged
 * effect skip all three. */
#pragma once

#include "build/tasks.h"
#include "hlsl/extract.h"

/* Where a blob's bytes can be had: in the spool, or else in a translation's cache entry. */
typedef struct efc_blob_place {
    efc_spooled bytes;
    efc_hash entry;
} efc_blob_place;

/* The program whose tokens the shaker holds, if it was the last to be shaken. */
typedef struct efc_rescanned {
    const struct efc_pass_work *work;
    uint32_t program;
    const efc_preprocessed *result;
} efc_rescanned;

typedef struct efc_builder {
    efc_build *build;
    const efc_project *project;
    const efc_build_options *options;
    efc_diags *diags;
    efc_sources *sources;
    efc_cache *cache;
    efc_hash tool;
    bool reads_manifests;
    efc_trace trace;
    efc_tasks tasks;
    efc_shaker shaker;
    efc_rescanned rescanned;
    efc_table programs_by_atoms, program_keys, blobs_by_hash;
    EFC_VEC(efc_blob_place) blobs;
    size_t started; /* effects */
    bool stopped;   /* nothing more is worth waiting for */
    bool failed;
} efc_builder;

/* A distinct program of one pass. */
typedef struct efc_pass_program {
    uint32_t task;
    smap_stage stage;
    efc_choice example; /* with its target as one more axis */
    uint32_t recipe;    /* for efc_extract_again */
} efc_pass_program;

/* Targets whose programs are the same. Each function gives 1 + an index. */
typedef struct efc_target_group {
    uint32_t target_mask;
    efc_ref programs[SMAP_STAGE_COUNT];
    efc_ref units[SMAP_STAGE_COUNT];
} efc_target_group;

/* A program with its slots, for one group. */
typedef struct efc_unit {
    uint32_t task;
    uint32_t program, group;
} efc_unit;

/* The variants for which a function has a certain value. */
typedef struct efc_region {
    efc_ref function;
    uint32_t value;
} efc_region;

/* A diagnostic, and the variants that show it. */
typedef struct efc_finding {
    EFC_VEC(efc_region) regions;
} efc_finding;

typedef enum efc_pass_step { EFC_COMPILING, EFC_TRANSLATING, EFC_FINISHED } efc_pass_step;

typedef struct efc_pass_work {
    efc_builder *builder;
    struct efc_effect_work *effect;
    uint32_t number;
    const efc_pass *pass;
    const smap_pass *description;
    efc_arena arena;
    efc_pass_step step;
    size_t awaited; /* of the programs, or of the units: those before it are done */
    bool failed;

    efc_diagram diagram;
    efc_ref built;
    efc_preprocessor *preprocessors[SMAP_STAGE_COUNT];
    efc_callees callees[SMAP_STAGE_COUNT];
    EFC_VEC(efc_pass_program) programs;
    EFC_VEC(efc_target_group) groups;
    EFC_VEC(efc_unit) units;
    efc_hash (*entries)[SMAP_TARGET_COUNT]; /* for each shader: the cache entries that hold its blobs */

    efc_diags diags; /* without their variants, which the parallel findings hold */
    EFC_VEC(efc_finding) findings;
    efc_table findings_by_note;
} efc_pass_work;

typedef struct efc_effect_work {
    uint32_t number;
    const efc_effect *effect;
    efc_arena arena;
    efc_trail trail;
    size_t root_count; /* the trail starts with the files that the effect names */
    efc_hash manifest_key, definition;
    const char *reason; /* why it is not reused */
    efc_pass_work *passes;
    efc_pack_pass *packed; /* these two are the build's, and parallel to the passes */
    const uint32_t **costs;
    efc_diags diags;
} efc_effect_work;

/* effects.c */
void efc_builder_run_effects(efc_builder *builder);
/* Keeps the workers fed and reports progress. False once the build should stop at once. */
bool efc_builder_pump(efc_builder *builder, bool wait);

/* build.c */
void efc_builder_add_blob(efc_builder *builder, efc_blob blob, efc_blob_place place);

/* scan.c */
void efc_pass_scan(efc_pass_work *work);
/* Preprocesses and shakes a program again, to find out where its tokens came from. */
const efc_preprocessed *efc_pass_rescan(efc_pass_work *work, uint32_t program);

/* shaders.c */
void efc_pass_link(efc_pass_work *work);
void efc_pass_assemble(efc_pass_work *work);

/* findings.c */
uint32_t efc_finding_of(efc_pass_work *work, const efc_diag *diag);
void efc_finding_add_region(efc_pass_work *work, uint32_t finding, efc_region region);
/* The finding for a note about a program; EFC_ABSENT if the note is not for the user. */
uint32_t efc_finding_of_note(efc_pass_work *work, uint32_t program, const efc_note *note);
/* Reports a note in every variant that has the program. */
void efc_report_program_note(efc_pass_work *work, uint32_t program, const efc_note *note);
/* Warns of the effect's properties and textures that disagree with the program's declarations. */
void efc_check_properties(efc_pass_work *work, uint32_t program, const efc_interface *interface);
/* Counts each finding's variants, and passes it on to the effect's diagnostics. */
void efc_findings_publish(efc_pass_work *work);

/* manifest.c */
/* Opens the effect's files. Returns true, with its results in place, if it can be reused. */
bool efc_manifest_reuse(efc_builder *builder, efc_effect_work *work);
void efc_manifest_store(efc_builder *builder, efc_effect_work *work);
