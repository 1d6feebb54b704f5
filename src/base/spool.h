/* Bytes that are written once and read back later. The first few megabytes stay in memory and the
 * rest go to a file with no name, so that memory does not grow with a project. */
#pragma once

#include "base/bytes.h"

/* Empty when zeroed. */
typedef struct efc_spool {
    efc_arena memory;
    int fd; /* 0 until it is needed; negative if there is no file to be had */
    uint64_t file_size;
} efc_spool;

typedef struct efc_spooled {
    const char *memory; /* or NULL if it is in the file */
    uint64_t offset;
    size_t size;
} efc_spooled;

/* What the file cannot take stays in memory. */
efc_spooled efc_spool_add(efc_spool *spool, efc_str bytes);
efc_spooled efc_spooled_part(efc_spooled whole, size_t offset, size_t size);
/* Threads may read at once. An error in reading back ends the process. */
void efc_spool_copy(const efc_spool *spool, efc_spooled bytes, char *into);
/* The bytes where they are, or else a copy in the arena. */
efc_str efc_spool_view(const efc_spool *spool, efc_spooled bytes, efc_arena *arena);
void efc_spool_free(efc_spool *spool);
