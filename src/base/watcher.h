/* Noticing that files change. */
#pragma once

#include "base/hash.h"

/* A file's identity, size and times. Unlike the time of modification alone, no edit can keep it. */
typedef struct efc_file_stamp {
    efc_hash identity; /* zero if the file is missing */
    int64_t changed_ns;
} efc_file_stamp;

efc_file_stamp efc_file_stamp_of(const char *path);
/* A change from now on has a `changed_ns` of at least this. */
int64_t efc_file_clock_ns(void);
/* The path, or else the nearest folder above it that exists. */
const char *efc_path_nearest_existing(efc_arena *arena, const char *path);

/* Cuts waits short. It is only a hint: network disks send no events, and the kernel limits how many
 * folders are watched. */
typedef struct efc_watcher efc_watcher;

efc_watcher *efc_watcher_open(void);
void efc_watcher_close(efc_watcher *watcher);
void efc_watcher_add(efc_watcher *watcher, const char *folder);
/* Waits until something happens in a folder, or for the time given. */
void efc_watcher_wait(efc_watcher *watcher, int milliseconds);
void efc_sleep_ms(int milliseconds);
