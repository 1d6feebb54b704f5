/* A whole build: from a project to the bytes of its archive. */
#pragma once

#include "effect/catalog.h"
#include "pack/pack.h"

enum { EFC_DEFAULT_JOB_SECONDS = 20, EFC_DEFAULT_JOB_MEGABYTES = 2048 };

/* Zero gives the default for each. */
typedef struct efc_build_options {
    unsigned jobs; /* by default every processor, within make's jobserver if there is one */
    bool no_optimise, debug;
    bool no_shake; /* every declaration is kept */
    bool keep_going;
    bool warnings_are_errors;
    bool explain;                /* adds a note for each effect that is not reused whole */
    uint32_t shard, shard_count; /* from 1; a shard only fills the cache */
    uint32_t job_seconds, job_megabytes;
    bool trace;
    /* Called often while workers are busy. `share` is an estimate from 0 to 1. */
    void (*progress)(void *user, double share, uint64_t compiled);
    void *user;
} efc_build_options;

typedef struct efc_build_stats {
    uint64_t variants;
    uint64_t programs;             /* distinct stages */
    uint64_t preprocessed;         /* runs of the preprocessor */
    uint64_t compiled, translated; /* in this run, and not taken from the cache */
    uint64_t effects_reused;
} efc_build_stats;

typedef struct efc_build {
    efc_catalog catalog;
    efc_buf archive; /* empty for a shard */
    efc_build_stats stats;
    /* Files read, folders searched and paths looked for in vain; set after a failure too. */
    efc_strings dependencies;
    efc_buf trace; /* in the Trace Event Format, if it was asked for */
    /* Parallel to the catalog's effects. */
    efc_pack_effect *effects;
    /* For each effect, pass and shader: the processor microseconds it took when it was compiled and
     * translated. */
    const uint32_t ***shader_costs;
    efc_arena arena;
} efc_build;

/* Free the build whatever the result. It refers to the project. */
bool efc_build_run(efc_build *build, const efc_project *project, const efc_build_options *options,
                   efc_diags *diags);
void efc_build_free(efc_build *build);
