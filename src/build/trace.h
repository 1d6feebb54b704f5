/* A build's timeline, in the Trace Event Format that Perfetto opens. */
#pragma once

#include "base/bytes.h"

typedef struct efc_trace {
    struct cJSON *events; /* NULL if nothing is traced */
    uint64_t origin;
} efc_trace;

efc_trace efc_trace_begin(bool enabled);
/* Lane 0 is the main process; the workers follow. */
void efc_trace_span(efc_trace *trace, unsigned lane, const char *name, const char *subject, uint64_t start_us,
                    uint64_t end_us);
/* Appends the JSON, if anything was traced, and frees the trace. */
void efc_trace_end(efc_trace *trace, efc_buf *out);
