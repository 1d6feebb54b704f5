/* Jobs that run in supervised worker processes. A job that crashes, hangs or eats memory costs only
 * its worker, and no worker outlives this process, however that ends. */
#pragma once

#include "base/bytes.h"
#include "base/jobserver.h"

typedef struct efc_pool efc_pool;

typedef struct efc_outcome {
    const char *fault; /* what happened to the worker, as in "crashed (Segmentation fault)"; or NULL */
    efc_str reply;
    unsigned worker;
} efc_outcome;

typedef struct efc_pool_options {
    unsigned size;
    efc_jobserver *jobserver;    /* or NULL */
    uint32_t seconds, megabytes; /* that one job may take */
    /* Appends a job's request, just before it is sent. */
    void (*write_request)(void *user, uint32_t job, efc_buf *request);
    /* Runs in a worker, which is a fork made when it was first needed. It appends the reply. */
    void (*work)(void *user, efc_str request, efc_buf *reply);
    void (*finish)(void *user, uint32_t job, const efc_outcome *outcome);
    void *user;
} efc_pool_options;

/* One pool may exist at a time, and while it is pumped the process must have one thread. */
efc_pool *efc_pool_create(const efc_pool_options *options);
/* Stops the workers and drops unfinished jobs. Accepts NULL. */
void efc_pool_destroy(efc_pool *pool);
void efc_pool_submit(efc_pool *pool, uint32_t job);
/* Hands out jobs and finishes those that are done. With `wait`, it may sleep for a moment. */
void efc_pool_pump(efc_pool *pool, bool wait);

/* From now on SIGINT and SIGTERM stop the workers and say so before they end the process, and a
 * closed pipe or a file-size limit is a failed write like any other. */
void efc_handle_signals(void);
