/* A build's progress: a bar with an estimate on a terminal, and a plain line now and then elsewhere. */
#pragma once

#include "base/memory.h"

typedef struct efc_progress {
    bool on_terminal, has_bar;
    uint64_t start_us, due_us;
    double share;
} efc_progress;

efc_progress efc_progress_begin(void);
/* A build's progress callback. */
void efc_progress_show(void *progress, double share, uint64_t compiled);
/* Takes the bar away. */
void efc_progress_end(efc_progress *progress);
