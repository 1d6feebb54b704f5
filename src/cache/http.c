#include "cache/http.h"

#include "base/library.h"
#include "base/system.h"

#include <curl/curl.h>
#include <stdlib.h>
#include <strings.h>

/* An answer earns about the time that compiling its program would take. So a server is dropped
 * once waiting for it is slower than doing without. */
enum { EARNED_BY_ANSWER_US = 10000 };
/* Over HTTP/2 all the transfers run at once. Otherwise they queue for the connections. */
enum { TRANSFERS = 64, CONNECTIONS = 16, MOST_REDIRECTS = 5, MOST_UNFINISHED_BYTES = 128 << 20 };
/* libcurl 7.88 wakes a queued transfer with a timer. If curl_multi_perform is already past that transfer
 * and then starts another, it drops the timer as handled, and nothing may be left to end the wait. */
enum { LONGEST_WAIT_MS = 5 };

// clang-format off
#define CURL_FUNCTIONS(X) \
    X(global_init) X(global_cleanup) X(free) X(slist_append) X(slist_free_all) \
    X(url) X(url_set) X(url_get) X(url_cleanup) \
    X(easy_init) X(easy_setopt) X(easy_getinfo) X(easy_strerror) X(easy_cleanup) \
    X(multi_init) X(multi_setopt) X(multi_add_handle) X(multi_remove_handle) X(multi_perform) \
    X(multi_poll) X(multi_info_read) X(multi_strerror) X(multi_cleanup)
// clang-format on
#define AS_MEMBER(name) __typeof__(curl_##name) *(name);
#define AS_SYMBOL(name) {"curl_" #name, offsetof(libcurl, name)},

typedef struct libcurl {
    CURL_FUNCTIONS(AS_MEMBER)
} libcurl;

typedef struct transfer {
    CURL *easy;
    bool busy;
    size_t item, sent;
    size_t *room; /* for the answers of all the transfers */
    efc_buf request, response;
} transfer;

struct efc_http {
    libcurl curl;
    const efc_cache_settings *settings;
    efc_arena arena;
    const char *base, *query, *host; /* a request goes to base + path + query */
    bool secure;
    CURLM *multi;
    struct curl_slist *headers;
    transfer transfers[TRANSFERS];
    size_t room;
    int64_t patience_us;
};

static size_t receive(char *data, size_t one, size_t size, void *user)
{
    transfer *t = user;
    if (one * size > *t->room)
        return 0;
    *t->room -= size;
    efc_buf_append(&t->response, data, size);
    return size;
}

static size_t supply(char *data, size_t one, size_t room, void *user)
{
    transfer *t = user;
    size_t left = t->request.size - t->sent, size = left < one * room ? left : room;
    memcpy(data, efc_buf_str(&t->request).data + t->sent, size);
    t->sent += size;
    return size;
}

/* libcurl sends a body again after a redirect, or when a kept-alive connection has closed. */
static int rewind_to(void *user, curl_off_t offset, int origin)
{
    transfer *t = user;
    if (origin != SEEK_SET || (uint64_t)offset > t->request.size)
        return CURL_SEEKFUNC_FAIL;
    t->sent = (size_t)offset;
    return CURL_SEEKFUNC_OK;
}

static const char *url_part(efc_http *http, CURLU *url, CURLUPart part)
{
    char *text = NULL;
    http->curl.url_get(url, part, &text, 0);
    const char *copy = efc_arena_strdup(&http->arena, text ? text : "");
    http->curl.free(text);
    return copy;
}

static bool parse_url(efc_http *http)
{
    const libcurl *curl = &http->curl;
    CURLU *url = curl->url();
    bool valid = url && curl->url_set(url, CURLUPART_URL, http->settings->url, 0) == CURLUE_OK;
    if (valid) {
        const char *scheme = url_part(http, url, CURLUPART_SCHEME);
        const char *query = url_part(http, url, CURLUPART_QUERY);
        http->secure = strcasecmp(scheme, "https") == 0;
        valid = http->secure || strcasecmp(scheme, "http") == 0;
        http->host = url_part(http, url, CURLUPART_HOST);
        http->query = efc_arena_printf(&http->arena, "%s%s", *query ? "?" : "", query);
        curl->url_set(url, CURLUPART_QUERY, NULL, 0);
        curl->url_set(url, CURLUPART_FRAGMENT, NULL, 0);
        const char *base = url_part(http, url, CURLUPART_URL);
        http->base =
            efc_arena_printf(&http->arena, "%s%s", base, efc_ends_with_any_case(base, "/") ? "" : "/");
    }
    curl->url_cleanup(url);
    return valid;
}

/* libcurl keeps these from any other host, port or scheme that a redirect names. */
static void set_credentials(const efc_http *http, CURL *easy)
{
    const efc_cache_settings *settings = http->settings;
    if (settings->token) {
        http->curl.easy_setopt(easy, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        http->curl.easy_setopt(easy, CURLOPT_XOAUTH2_BEARER, settings->token);
    } else if (settings->user && settings->password) {
        http->curl.easy_setopt(easy, CURLOPT_USERNAME, settings->user);
        http->curl.easy_setopt(easy, CURLOPT_PASSWORD, settings->password);
    }
}

static bool set_up(const efc_http *http, transfer *t)
{
    const libcurl *curl = &http->curl;
    CURL *easy = t->easy = curl->easy_init();
    if (!easy)
        return false;
    curl->easy_setopt(easy, CURLOPT_PRIVATE, t);
    curl->easy_setopt(easy, CURLOPT_WRITEFUNCTION, receive);
    curl->easy_setopt(easy, CURLOPT_WRITEDATA, t);
    curl->easy_setopt(easy, CURLOPT_READFUNCTION, supply);
    curl->easy_setopt(easy, CURLOPT_READDATA, t);
    curl->easy_setopt(easy, CURLOPT_SEEKFUNCTION, rewind_to);
    curl->easy_setopt(easy, CURLOPT_SEEKDATA, t);
    curl->easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    /* Giving up must not wait for a name lookup that hangs. */
    curl->easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
    curl->easy_setopt(easy, CURLOPT_USERAGENT, "effectc/" EFC_VERSION);
    curl->easy_setopt(easy, CURLOPT_HTTPHEADER, http->headers);
    /* Over HTTP/2, one handshake serves every request. */
    curl->easy_setopt(easy, CURLOPT_PIPEWAIT, (long)http->secure);
    curl->easy_setopt(easy, CURLOPT_MAXREDIRS, (long)MOST_REDIRECTS);
    bool restricted = curl->easy_setopt(easy, CURLOPT_REDIR_PROTOCOLS_STR,
                                        http->secure ? "https" : "http,https") == CURLE_OK;
    /* A libcurl too old for that option (7.85) may also pass credentials on to another port. */
    curl->easy_setopt(easy, CURLOPT_FOLLOWLOCATION, (long)restricted);
    if (http->settings->ca_file)
        curl->easy_setopt(easy, CURLOPT_CAINFO, http->settings->ca_file);
    set_credentials(http, easy);
    return true;
}

static const char *start_client(efc_http *http)
{
    const libcurl *curl = &http->curl;
    const char *token = http->settings->token;
    if (!parse_url(http))
        return "its address is not an http:// or https:// URL";
    if (token && strpbrk(token, "\r\n"))
        return "EFFECTC_REMOTE_TOKEN holds a line break";
    /* "Expect: 100-continue" would add a round trip to every upload. */
    http->headers = curl->slist_append(NULL, "Expect:");
    bool ready = (http->multi = curl->multi_init()) != NULL;
    for (transfer *t = http->transfers; ready && t < http->transfers + TRANSFERS; t++) {
        t->room = &http->room;
        ready = set_up(http, t);
    }
    if (!ready)
        return "libcurl did not start";
    http->room = MOST_UNFINISHED_BYTES;
    curl->multi_setopt(http->multi, CURLMOPT_MAX_HOST_CONNECTIONS, (long)CONNECTIONS);
    curl->multi_setopt(http->multi, CURLMOPT_MAXCONNECTS, 2L * CONNECTIONS);
    return NULL;
}

efc_http *efc_http_open(const efc_cache_settings *settings, const char **cause)
{
    static const char *const files[] = {"libcurl.so.4", "libcurl-gnutls.so.4"};
    static const efc_symbol symbols[] = {CURL_FUNCTIONS(AS_SYMBOL)};
    libcurl curl;
    if (!efc_library_load(files, EFC_COUNT(files), symbols, EFC_COUNT(symbols), &curl) ||
        curl.global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
        *cause = "libcurl 7.66 or later is not installed";
        return NULL;
    }
    efc_http *http = efc_alloc(1, sizeof *http);
    *http = (efc_http){.curl = curl, .settings = settings, .patience_us = (int64_t)settings->timeout_us};
    *cause = start_client(http);
    if (!*cause)
        return http;
    efc_http_close(http);
    return NULL;
}

void efc_http_close(efc_http *http)
{
    if (!http)
        return;
    for (transfer *t = http->transfers; t < http->transfers + TRANSFERS; t++) {
        http->curl.easy_cleanup(t->easy);
        efc_buf_free(&t->request);
        efc_buf_free(&t->response);
    }
    if (http->multi)
        http->curl.multi_cleanup(http->multi);
    http->curl.slist_free_all(http->headers);
    http->curl.global_cleanup();
    efc_arena_free(&http->arena);
    free(http);
}

const char *efc_http_host(const efc_http *http)
{
    return http->host;
}

typedef struct progress {
    efc_http *http;
    const efc_http_batch *batch;
    size_t next_item, in_flight;
    bool ended;
    const char *failure;
} progress;

static void fail(progress *run, const char *cause)
{
    run->failure = cause;
    run->ended = true;
}

static void start_item(progress *run, transfer *t, size_t item)
{
    const libcurl *curl = &run->http->curl;
    efc_buf url = {0};
    efc_buf_puts(&url, run->http->base);
    efc_buf_truncate(&t->request, 0);
    efc_buf_truncate(&t->response, 0);
    if (run->batch->prepare(run->batch->user, item, &url, &t->request)) {
        efc_buf_puts(&url, run->http->query);
        curl->easy_setopt(t->easy, CURLOPT_URL, url.data);
        curl->easy_setopt(t->easy, CURLOPT_HTTPGET, 1L);
        if (run->batch->method != EFC_HTTP_GET)
            curl->easy_setopt(t->easy, run->batch->method == EFC_HTTP_PUT ? CURLOPT_UPLOAD : CURLOPT_NOBODY,
                              1L);
        curl->easy_setopt(t->easy, CURLOPT_INFILESIZE_LARGE, (curl_off_t)t->request.size);
        t->item = item;
        t->sent = 0;
        CURLMcode code = curl->multi_add_handle(run->http->multi, t->easy);
        t->busy = code == CURLM_OK;
        run->in_flight += t->busy;
        if (!t->busy)
            fail(run, curl->multi_strerror(code));
    }
    efc_buf_free(&url);
}

static void retire(progress *run, transfer *t)
{
    run->http->curl.multi_remove_handle(run->http->multi, t->easy);
    *t->room += t->response.size;
    t->busy = false;
    run->in_flight--;
}

/* Hands over the answers that have come, and returns their count. */
static size_t collect(progress *run)
{
    const libcurl *curl = &run->http->curl;
    size_t count = 0;
    int queued;
    for (const CURLMsg *done; !run->ended && (done = curl->multi_info_read(run->http->multi, &queued));
         count++) {
        CURLcode code = done->data.result;
        char *private = NULL;
        long status = 0;
        curl->easy_getinfo(done->easy_handle, CURLINFO_PRIVATE, &private);
        curl->easy_getinfo(done->easy_handle, CURLINFO_RESPONSE_CODE, &status);
        transfer *t = (transfer *)private;
        retire(run, t);
        /* libcurl's longer messages can quote a URL, and so a secret. */
        if (code != CURLE_OK)
            fail(run, code == CURLE_WRITE_ERROR ? "its answer is too large" : curl->easy_strerror(code));
        else
            run->ended = !run->batch->answer(run->batch->user, t->item, status, efc_buf_str(&t->response));
    }
    return count;
}

static void exchange(progress *run)
{
    efc_http *http = run->http;
    uint64_t began = efc_now_us();
    int running;
    CURLMcode code = http->curl.multi_poll(http->multi, NULL, 0, LONGEST_WAIT_MS, NULL);
    if (code == CURLM_OK)
        code = http->curl.multi_perform(http->multi, &running);
    http->patience_us -= (int64_t)(efc_now_us() - began);
    if (code != CURLM_OK)
        fail(run, http->curl.multi_strerror(code));

    http->patience_us += (int64_t)collect(run) * EARNED_BY_ANSWER_US;
    if (http->patience_us > (int64_t)http->settings->timeout_us)
        http->patience_us = (int64_t)http->settings->timeout_us;
    if (http->patience_us <= 0 && !run->ended)
        fail(run, "it is too slow to answer");
}

const char *efc_http_run(efc_http *http, const efc_http_batch *batch)
{
    progress run = {.http = http, .batch = batch};
    transfer *const end = http->transfers + TRANSFERS;
    while (!run.ended && (run.next_item < batch->count || run.in_flight > 0)) {
        for (transfer *t = http->transfers; t < end; t++)
            while (!run.ended && !t->busy && run.next_item < batch->count)
                start_item(&run, t, run.next_item++);
        if (!run.ended && run.in_flight > 0)
            exchange(&run);
    }
    for (transfer *t = http->transfers; t < end; t++)
        if (t->busy)
            retire(&run, t);
    return run.failure;
}
