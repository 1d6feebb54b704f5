/* Batches of concurrent requests to one server, on kept-alive connections, through libcurl. */
#pragma once

#include "cache/settings.h"

typedef struct efc_http efc_http;

typedef enum efc_http_method { EFC_HTTP_GET, EFC_HTTP_HEAD, EFC_HTTP_PUT } efc_http_method;

typedef struct efc_http_batch {
    efc_http_method method;
    size_t count;
    /* Writes an item's path below the server's URL and, for a PUT, its body. False skips the item. */
    bool (*prepare)(void *user, size_t item, efc_buf *path, efc_buf *body);
    /* Takes an item's answer. False ends the batch. */
    bool (*answer)(void *user, size_t item, long status, efc_str body);
    void *user;
} efc_http_batch;

/* Loads libcurl, but does not connect yet. `settings` must outlive the client. On failure it
 * returns NULL and sets `cause`. */
efc_http *efc_http_open(const efc_cache_settings *settings, const char **cause);
void efc_http_close(efc_http *http);
/* The server's host. Unlike the URL it holds no secret. */
const char *efc_http_host(const efc_http *http);

/* Returns NULL, or why a request got no answer, which ends the batch. Over all batches the wait is
 * at most the settings' timeout plus 10 ms an answer, and no silence lasts longer than the timeout. */
const char *efc_http_run(efc_http *http, const efc_http_batch *batch);
