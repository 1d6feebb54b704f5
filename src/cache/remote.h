/* The team's server, in bazel-remote's layout. Whatever goes wrong with it gives one warning in
 * all; after that, calls that cannot succeed return at once. */
#pragma once

#include "cache/settings.h"

typedef struct efc_remote efc_remote;
typedef EFC_VEC(efc_hash) efc_keys;

/* How the server's client reaches the entries on this machine. */
typedef struct efc_remote_host {
    bool (*load)(void *user, efc_hash key, efc_buf *entry);
    void (*downloaded)(void *user, efc_hash key, efc_buf *entry);
    /* The server is now known to hold the key. */
    void (*confirmed)(void *user, efc_hash key);
    void *user;
} efc_remote_host;

/* libcurl is loaded by the first request. `settings` and `diags` must outlive the result. */
efc_remote *efc_remote_open(const efc_cache_settings *settings, efc_remote_host host, efc_diags *diags);
void efc_remote_close(efc_remote *remote);
bool efc_remote_accepts_uploads(const efc_remote *remote);

void efc_remote_download(efc_remote *remote, const efc_hash *keys, size_t count);
void efc_remote_upload(efc_remote *remote, const efc_hash *keys, size_t count);
/* Appends the keys that the server lacks to `absent`. */
void efc_remote_find_absent(efc_remote *remote, const efc_hash *keys, size_t count, efc_keys *absent);
