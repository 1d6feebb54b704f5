/* A client of GNU make's jobserver. A process may run one job for free, and one more for each token
 * that it holds. Tokens also go back when the process exits or gets SIGINT, SIGTERM or SIGHUP. */
#pragma once

#include <stdbool.h>

typedef struct efc_jobserver efc_jobserver;

/* The jobserver that MAKEFLAGS names, as a pipe or a fifo. NULL if there is none, or if make kept
 * it from this process. One may be open at a time, on one thread; forked children hold no tokens. */
efc_jobserver *efc_jobserver_open(void);
/* Whether the last open found that make names a pipe but has closed it, as it does for a recipe
 * without '+'. Make's manual asks that the user be told. */
bool efc_jobserver_was_withheld(void);
/* Gives back every token. Accepts NULL. */
void efc_jobserver_close(efc_jobserver *server);
/* Readable when a token may be free. */
int efc_jobserver_fd(const efc_jobserver *server);
/* Never blocks. */
bool efc_jobserver_try_acquire(efc_jobserver *server);
/* Gives back one token, if any is held. */
void efc_jobserver_release(efc_jobserver *server);
