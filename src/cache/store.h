/* The cache's folder on disk: a file for each entry, whose time is that of its last use. Any number
 * of threads and processes may use one folder at once. */
#pragma once

#include "base/hash.h"

typedef struct efc_store_usage {
    uint64_t entries, bytes;
} efc_store_usage;

typedef struct efc_trim_result {
    efc_store_usage kept, removed;
    int error; /* errno for the first file that could not be listed or removed, or 0 */
} efc_trim_result;

/* False unless an intact entry is there. It counts as a use. */
bool efc_store_read(const char *folder, efc_hash key, efc_buf *entry);
bool efc_store_write(const char *folder, efc_hash key, efc_str entry);
void efc_store_mark(const char *folder, efc_hash key, uint64_t mark);

/* Counts newly written bytes, and trims the folder if they take it over `limit`. Otherwise its cost
 * does not depend on the number of entries. */
void efc_store_account(const char *folder, uint64_t written, uint64_t limit);

/* These visit every entry. They see and remove only files that the store itself would name so. */

/* Removes nothing. */
efc_trim_result efc_store_measure(const char *folder);
/* Removes the least recently used entries until at most `limit` bytes are left. */
efc_trim_result efc_store_trim(const char *folder, uint64_t limit);
efc_trim_result efc_store_clear(const char *folder);
