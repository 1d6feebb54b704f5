#include "cache/remote.h"

#include "cache/entry.h"
#include "cache/http.h"

#include <stdio.h>
#include <stdlib.h>

/* The layout wants 64 digits and a key has 32. These fill up the rest: "effectc cache 1" in ASCII. */
static const char key_suffix[] = "65666665637463206361636865203100";

enum { MOST_DAMAGED = 64 };

struct efc_remote {
    const efc_cache_settings *settings;
    efc_remote_host host;
    efc_diags *diags;
    efc_http *http;
    bool reading, writing, warned;
    unsigned damaged;
};

typedef struct job {
    efc_remote *remote;
    const efc_hash *keys;
    efc_keys *absent;
    efc_buf entry;
} job;

efc_remote *efc_remote_open(const efc_cache_settings *settings, efc_remote_host host, efc_diags *diags)
{
    efc_remote *remote = efc_alloc(1, sizeof *remote);
    *remote = (efc_remote){
        .settings = settings, .host = host, .diags = diags, .reading = true, .writing = !settings->read_only};
    return remote;
}

void efc_remote_close(efc_remote *remote)
{
    if (remote)
        efc_http_close(remote->http);
    free(remote);
}

bool efc_remote_accepts_uploads(const efc_remote *remote)
{
    return remote && remote->writing;
}

static void warn(efc_remote *remote, const char *cause, const char *outcome)
{
    if (!remote->warned)
        efc_report(remote->diags, EFC_WARNING, (efc_location){0}, "remote cache%s%s: %s; %s",
                   remote->http ? " at " : "", remote->http ? efc_http_host(remote->http) : "", cause,
                   outcome);
    remote->warned = true;
}

static void give_up(efc_remote *remote, const char *cause)
{
    warn(remote, cause, "building without it");
    remote->reading = remote->writing = false;
}

/* Returns false, to end the batch. */
static bool refused(efc_remote *remote, long status, bool upload)
{
    char cause[128];
    snprintf(cause, sizeof cause, "it answers HTTP %ld%s", status,
             status == 401 || status == 403 ? " (check EFFECTC_REMOTE_TOKEN, or _USER and _PASSWORD)" : "");
    if (upload)
        warn(remote, cause, "uploading nothing more");
    else
        give_up(remote, cause);
    remote->writing = false;
    return false;
}

static bool is_success(long status)
{
    return status / 100 == 2;
}

static bool is_absent(long status)
{
    return status == 404 || status == 410;
}

static bool name_entry(void *user, size_t item, efc_buf *path, efc_buf *body)
{
    (void)body;
    char name[EFC_HASH_TEXT_SIZE];
    efc_hash_format(((job *)user)->keys[item], name);
    efc_buf_printf(path, "ac/%s%s", name, key_suffix);
    return true;
}

static bool prepare_upload(void *user, size_t item, efc_buf *path, efc_buf *body)
{
    job *work = user;
    const efc_remote_host *host = &work->remote->host;
    if (!host->load(host->user, work->keys[item], &work->entry))
        return false;
    efc_entry_set_mark(&work->entry, 0);
    return efc_entry_to_wire(efc_buf_str(&work->entry), body) && name_entry(user, item, path, body);
}

static bool take_download(void *user, size_t item, long status, efc_str body)
{
    job *work = user;
    efc_remote *remote = work->remote;
    if (!is_success(status))
        return is_absent(status) || refused(remote, status, false);
    if (efc_entry_from_wire(work->keys[item], body, &work->entry)) {
        remote->host.downloaded(remote->host.user, work->keys[item], &work->entry);
        return true;
    }
    /* Uploads go on, because they are what repairs the server. */
    warn(remote, "it sent an entry that does not match its key or checksum", "compiling that here");
    remote->reading = ++remote->damaged < MOST_DAMAGED;
    return remote->reading;
}

static bool take_receipt(void *user, size_t item, long status, efc_str body)
{
    (void)body;
    const job *work = user;
    if (!is_success(status))
        return refused(work->remote, status, true);
    work->remote->host.confirmed(work->remote->host.user, work->keys[item]);
    return true;
}

static bool take_presence(void *user, size_t item, long status, efc_str body)
{
    const job *work = user;
    if (!is_absent(status))
        return take_receipt(user, item, status, body);
    EFC_PUSH(*work->absent, work->keys[item]);
    return true;
}

static void run(job work, efc_http_batch batch)
{
    efc_remote *remote = work.remote;
    const char *cause = NULL;
    if (!remote->http)
        remote->http = efc_http_open(remote->settings, &cause);
    batch.user = &work;
    if (remote->http)
        cause = efc_http_run(remote->http, &batch);
    if (cause)
        give_up(remote, cause);
    efc_buf_free(&work.entry);
}

void efc_remote_download(efc_remote *remote, const efc_hash *keys, size_t count)
{
    if (count > 0 && remote->reading)
        run((job){.remote = remote, .keys = keys},
            (efc_http_batch){EFC_HTTP_GET, count, name_entry, take_download, NULL});
}

void efc_remote_upload(efc_remote *remote, const efc_hash *keys, size_t count)
{
    if (count > 0 && remote->writing)
        run((job){.remote = remote, .keys = keys},
            (efc_http_batch){EFC_HTTP_PUT, count, prepare_upload, take_receipt, NULL});
}

void efc_remote_find_absent(efc_remote *remote, const efc_hash *keys, size_t count, efc_keys *absent)
{
    if (count > 0 && remote->writing)
        run((job){.remote = remote, .keys = keys, .absent = absent},
            (efc_http_batch){EFC_HTTP_HEAD, count, name_entry, take_presence, NULL});
}
