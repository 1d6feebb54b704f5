/* The clock, the terminal and the processors. */
#pragma once

#include "base/memory.h"

/* Monotonic, and the same in every process. */
uint64_t efc_now_us(void);
/* The processors that this process may run on. */
unsigned efc_cpu_count(void);
/* Whether standard error is a terminal that can redraw a line. */
bool efc_stderr_is_terminal(void);

/* Calls work(user, item, thread) for each item below `count`, on up to `threads` threads with the
 * caller's among them. `thread` is below `threads`. No thread outlives the call. */
void efc_parallel_for(size_t count, unsigned threads, void (*work)(void *user, size_t item, unsigned thread),
                      void *user);
