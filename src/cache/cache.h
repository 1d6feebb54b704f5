/* A store of bytes by key: a local folder, and behind it a team's server. It can slow a build but
 * never fails one, and a damaged entry is a miss. A NULL cache holds nothing. */
#pragma once

#include "base/diag.h"

typedef struct efc_cache efc_cache;

typedef struct efc_cache_options {
    bool disabled;
    const char *folder;     /* NULL: $EFFECTC_CACHE_DIR, else the XDG cache folder */
    uint64_t size_limit;    /* in bytes; 0: $EFFECTC_CACHE_SIZE, else 2 GiB */
    const char *remote_url; /* NULL: $EFFECTC_REMOTE_CACHE, else none */
    bool remote_read_only;  /* $EFFECTC_REMOTE_READ_ONLY also sets it */
} efc_cache_options;

/* NULL if it is disabled. Warnings go to `diags` until it is closed; -Werror leaves them alone. */
efc_cache *efc_cache_open(const efc_cache_options *options, efc_diags *diags);
/* Finishes the uploads, and trims the folder if it has outgrown its limit. */
void efc_cache_close(efc_cache *cache);

/* These two are local, and any thread or forked worker may call them. `get` replaces the content
 * of `value`. `put` returns the bytes that it stored, 0 if it could not; pass that to `publish`. */
bool efc_cache_get(efc_cache *cache, efc_hash key, efc_buf *value);
size_t efc_cache_put(efc_cache *cache, efc_hash key, efc_str value);

/* The rest is for the thread that opened the cache, while no other thread uses it. */

/* Counts a stored entry towards the size limit and, if `share`, queues it for the server. */
void efc_cache_publish(efc_cache *cache, efc_hash key, size_t stored, bool share);
/* In place of `publish` after a `put` that returned 0: the value still reaches the server. */
void efc_cache_publish_unstored(efc_cache *cache, efc_hash key, efc_str value);
/* Asks the server, concurrently, for those keys that are not here, so that `get` finds them. Those
 * that are here but not there are queued for it. */
void efc_cache_prefetch(efc_cache *cache, const efc_hash *keys, size_t count);
/* Identifies the server that gets this cache's uploads; 0 if there is none. A build that skips its
 * work must have done it before with the same server, or that server would never get its entries. */
uint64_t efc_cache_upload_target(const efc_cache *cache);
