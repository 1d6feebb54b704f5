/* A task is a job that is wanted. Each distinct one is done once in a build: taken from the cache,
 * or else run by a worker. */
#pragma once

#include "base/pool.h"
#include "base/spool.h"
#include "build/build.h"
#include "build/jobs.h"
#include "build/trace.h"

typedef struct efc_task {
    efc_hash key;
    efc_job_kind kind;
    bool done;
    bool was_run;      /* in this build */
    uint32_t program;  /* the task that a translation is of */
    const char *label; /* for the trace */
    efc_spooled bytes; /* its request, and once it is done its result */
} efc_task;

typedef struct efc_tasks {
    EFC_VEC(efc_task) list;
    efc_spool spool;
    size_t unfinished;
    size_t wanted[EFC_JOB_TRANSLATE + 1], run[EFC_JOB_TRANSLATE + 1]; /* by kind */
    bool lost_worker;

    /* Private. */
    efc_hash tool;
    efc_cache *cache;
    efc_trace *trace;
    uint32_t shard, shard_count;
    efc_jobserver *jobserver;
    efc_pool *pool;
    efc_table by_key;
    size_t dispatched, batch, program_count;
} efc_tasks;

/* The tasks must not move afterwards. */
void efc_tasks_init(efc_tasks *tasks, const efc_build_options *options, efc_hash tool, efc_cache *cache,
                    efc_trace *trace);
/* Stops the workers. Results stay readable. */
void efc_tasks_stop(efc_tasks *tasks);
/* How many threads may run from now until the tasks are freed. */
unsigned efc_tasks_take_threads(efc_tasks *tasks, unsigned most);
void efc_tasks_free(efc_tasks *tasks);

/* These return the task's index. A program of another shard is only described. */
uint32_t efc_tasks_want_program(efc_tasks *tasks, efc_str request, const char *label);
uint32_t efc_tasks_want_translation(efc_tasks *tasks, uint32_t program, efc_str request);

/* Keeps the workers fed; call it often. With `wait`, it starts all that is wanted and may sleep. */
void efc_tasks_pump(efc_tasks *tasks, bool wait);
/* A finished task's result, which points into the spool or the arena. `bytes`, unless it is NULL,
 * receives the start of that memory. */
efc_job_result efc_tasks_result(const efc_tasks *tasks, uint32_t task, efc_arena *arena, const char **bytes);
