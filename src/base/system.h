/* The clock, the terminal, the processors and the program itself. */
#pragma once

#include "base/bytes.h"

/* Monotonic, and the same in every process. */
uint64_t efc_now_us(void);
/* The processor time that this process has used. */
uint64_t efc_cpu_us(void);
/* The processors that this process may run on, within its container's quota. */
unsigned efc_cpu_count(void);
/* Whether standard error is a terminal that can redraw a line. */
bool efc_stderr_is_terminal(void);

/* The linker's hash of this program, which changes with its code and its static libraries. */
efc_str efc_program_build_id(void);

/* Calls work(user, item, thread) for each item below `count`, on up to `threads` threads with the
 * caller's among them. `thread` is below `threads`. No thread outlives the call. */
void efc_parallel_for(size_t count, unsigned threads, void (*work)(void *user, size_t item, unsigned thread),
                      void *user);
