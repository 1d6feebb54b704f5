/* The work that workers do, and the bytes that ask for it and come back. A result is also the value
 * of a cache entry, and a request, with the tool's identity, is all that its key depends on. */
#pragma once

#include "frontend/frontend.h"
#include "link/link.h"
#include "optimise/optimise.h"

typedef enum efc_job_kind {
    EFC_JOB_DESCRIBE, /* a program's interface alone: what a shard needs of another shard's program */
    EFC_JOB_COMPILE,
    EFC_JOB_TRANSLATE
} efc_job_kind;

/* The request for DESCRIBE and COMPILE. */
void efc_compile_request_write(efc_buf *out, const efc_program *program, efc_optimise_options options);
/* The request for TRANSLATE is these bytes, and then the result of compiling the program. */
void efc_translate_request_write(efc_buf *out, efc_translate_options options, const efc_slots *slots,
                                 const efc_interface *interface);

/* Appends the result, and returns whether the job succeeded. */
bool efc_job_run(efc_job_kind kind, efc_str request, efc_buf *result);
/* Appends the result of a job whose worker was lost. */
void efc_job_write_fault(efc_buf *result, efc_job_kind kind, const char *fault);

/* It points into the result's bytes. */
typedef struct efc_job_result {
    bool ok;
    uint32_t microseconds;
    efc_notes notes;
    /* After DESCRIBE and COMPILE. The first leaves the last two empty. */
    efc_str interface, used_inputs, module;
    /* After TRANSLATE. Both are empty for a target that was not asked for. */
    efc_str code[SMAP_TARGET_COUNT], reflection[SMAP_TARGET_COUNT];
} efc_job_result;

/* False if the bytes are no such result. */
bool efc_job_result_read(efc_str bytes, efc_arena *arena, efc_job_result *result);
