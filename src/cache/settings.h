/* What the environment says about the cache, where the command line is silent. */
#pragma once

#include "cache/cache.h"

typedef struct efc_cache_settings {
    const char *folder; /* NULL if nothing names one and there is no home folder */
    uint64_t size_limit;
    const char *url; /* NULL without a team cache */
    bool read_only;
    const char *token, *user, *password, *ca_file; /* or NULL */
    uint64_t timeout_us;
} efc_cache_settings;

/* A variable that makes no sense gets a warning and its default. Strings may be in `arena`. */
efc_cache_settings efc_cache_settings_read(const efc_cache_options *options, efc_arena *arena,
                                           efc_diags *diags);
/* Reads a size such as "500M", "1.5 GiB" or "4096". The units are powers of 1024. */
bool efc_size_parse(const char *text, uint64_t *bytes);
