#include "cache/cache.h"

#include "cache/entry.h"
#include "cache/remote.h"
#include "cache/store.h"

#include <stdlib.h>

/* A long build settles up as it goes, so that killing it loses little. */
enum { UPLOAD_BATCH = 1024, ACCOUNT_AFTER_BYTES = 16 << 20 };
/* How many of the entries that the server once held are checked, to notice that it was emptied. */
enum { SAMPLE_SIZE = 4 };

struct efc_cache {
    efc_arena arena;
    efc_cache_settings settings;
    efc_diags *diags;
    uint64_t unaccounted;
    bool has_grown, warned_of_disk;

    efc_remote *remote; /* or NULL */
    uint64_t mark;      /* of entries that this server holds */
    efc_keys uploads;
    efc_keys unconfirmed, confirmed; /* entries found here, by whether they bear the mark */

    /* Entries that the disk would not take. */
    efc_table held_by_key;
    EFC_VEC(efc_str) held;
};

static bool load_entry(void *user, efc_hash key, efc_buf *entry)
{
    const efc_cache *cache = user;
    uint32_t index = efc_table_get(&cache->held_by_key, key);
    if (index == EFC_ABSENT)
        return cache->settings.folder && efc_store_read(cache->settings.folder, key, entry);
    efc_buf_truncate(entry, 0);
    efc_buf_append(entry, cache->held.items[index].data, cache->held.items[index].size);
    return true;
}

static size_t write_entry(const efc_cache *cache, efc_hash key, efc_str entry)
{
    return cache->settings.folder && efc_store_write(cache->settings.folder, key, entry) ? entry.size : 0;
}

static void hold_entry(efc_cache *cache, efc_hash key, efc_str entry)
{
    efc_table_set(&cache->held_by_key, key, (uint32_t)cache->held.count);
    efc_str copy = {efc_arena_copy(&cache->arena, entry.data, entry.size), entry.size};
    EFC_ARENA_PUSH(&cache->arena, cache->held, copy);
}

static void settle_account(efc_cache *cache, uint64_t limit)
{
    efc_store_account(cache->settings.folder, cache->unaccounted, limit);
    cache->unaccounted = 0;
}

static void count_write(efc_cache *cache, size_t stored)
{
    cache->unaccounted += stored;
    cache->has_grown |= stored > 0;
    if (stored > 0 || cache->warned_of_disk)
        return;
    cache->warned_of_disk = true;
    const char *folder = cache->settings.folder;
    efc_report(cache->diags, EFC_WARNING, (efc_location){.file = folder}, "%s",
               folder ? "cannot write to the cache (is it full or read-only?); later builds will be slower"
                      : "no folder for the cache: set EFFECTC_CACHE_DIR, XDG_CACHE_HOME or HOME");
}

static void keep_download(void *user, efc_hash key, efc_buf *entry)
{
    efc_cache *cache = user;
    efc_entry_set_mark(entry, cache->mark);
    size_t stored = write_entry(cache, key, efc_buf_str(entry));
    count_write(cache, stored);
    if (!stored)
        hold_entry(cache, key, efc_buf_str(entry));
}

static void mark_entry(void *user, efc_hash key)
{
    const efc_cache *cache = user;
    if (cache->settings.folder)
        efc_store_mark(cache->settings.folder, key, cache->mark);
}

efc_cache *efc_cache_open(const efc_cache_options *options, efc_diags *diags)
{
    if (options->disabled)
        return NULL;
    efc_cache *cache = efc_alloc(1, sizeof *cache);
    cache->diags = diags;
    cache->settings = efc_cache_settings_read(options, &cache->arena, diags);
    if (cache->settings.url) {
        cache->mark = efc_hash_string(cache->settings.url).low | 1;
        efc_remote_host host = {load_entry, keep_download, mark_entry, cache};
        cache->remote = efc_remote_open(&cache->settings, host, diags);
    }
    return cache;
}

static void send_uploads(efc_cache *cache)
{
    efc_remote_upload(cache->remote, cache->uploads.items, cache->uploads.count);
    cache->uploads.count = 0;
}

/* Queues the entries that this build found here and that the server lacks. */
static void queue_absent(efc_cache *cache)
{
    const efc_keys *confirmed = &cache->confirmed;
    size_t sample = confirmed->count < SAMPLE_SIZE ? confirmed->count : SAMPLE_SIZE;
    size_t queued = cache->uploads.count;
    efc_remote_find_absent(cache->remote, confirmed->items, sample, &cache->uploads);
    if (cache->uploads.count > queued)
        efc_remote_find_absent(cache->remote, confirmed->items + sample, confirmed->count - sample,
                               &cache->uploads);
    efc_remote_find_absent(cache->remote, cache->unconfirmed.items, cache->unconfirmed.count,
                           &cache->uploads);
}

void efc_cache_close(efc_cache *cache)
{
    if (!cache)
        return;
    if (cache->remote) {
        queue_absent(cache);
        send_uploads(cache);
        efc_remote_close(cache->remote);
    }
    if (cache->has_grown)
        settle_account(cache, cache->settings.size_limit);
    free(cache->uploads.items);
    efc_table_free(&cache->held_by_key);
    efc_arena_free(&cache->arena);
    free(cache);
}

bool efc_cache_get(efc_cache *cache, efc_hash key, efc_buf *value)
{
    bool found = cache && load_entry(cache, key, value);
    efc_str content = found ? efc_entry_value(efc_buf_str(value)) : (efc_str){0};
    if (content.size > 0)
        memmove(value->data, content.data, content.size);
    efc_buf_truncate(value, content.size);
    return found;
}

size_t efc_cache_put(efc_cache *cache, efc_hash key, efc_str value)
{
    if (!cache)
        return 0;
    efc_buf entry = {0};
    efc_entry_make(key, value, &entry);
    size_t stored = write_entry(cache, key, efc_buf_str(&entry));
    efc_buf_free(&entry);
    return stored;
}

static void queue_upload(efc_cache *cache, efc_hash key)
{
    EFC_PUSH(cache->uploads, key);
    if (cache->uploads.count >= UPLOAD_BATCH)
        send_uploads(cache);
}

void efc_cache_publish(efc_cache *cache, efc_hash key, size_t stored, bool share)
{
    if (!cache)
        return;
    count_write(cache, stored);
    if (stored > 0 && share && efc_remote_accepts_uploads(cache->remote))
        queue_upload(cache, key);
    /* With no limit: a trim now could take entries that this build has yet to read or upload. */
    if (cache->unaccounted >= ACCOUNT_AFTER_BYTES)
        settle_account(cache, UINT64_MAX);
}

void efc_cache_publish_unstored(efc_cache *cache, efc_hash key, efc_str value)
{
    if (!cache)
        return;
    count_write(cache, 0);
    if (!efc_remote_accepts_uploads(cache->remote))
        return;
    efc_buf entry = {0};
    efc_entry_make(key, value, &entry);
    hold_entry(cache, key, efc_buf_str(&entry));
    efc_buf_free(&entry);
    queue_upload(cache, key);
}

void efc_cache_prefetch(efc_cache *cache, const efc_hash *keys, size_t count)
{
    if (!cache || !cache->remote)
        return;
    efc_keys wanted = {0};
    efc_buf entry = {0};
    for (size_t i = 0; i < count; i++) {
        if (!load_entry(cache, keys[i], &entry))
            EFC_PUSH(wanted, keys[i]);
        else if (efc_entry_mark(efc_buf_str(&entry)) == cache->mark)
            EFC_ARENA_PUSH(&cache->arena, cache->confirmed, keys[i]);
        else
            EFC_ARENA_PUSH(&cache->arena, cache->unconfirmed, keys[i]);
    }
    efc_buf_free(&entry);
    efc_remote_download(cache->remote, wanted.items, wanted.count);
    free(wanted.items);
}

uint64_t efc_cache_upload_target(const efc_cache *cache)
{
    return cache && efc_remote_accepts_uploads(cache->remote) ? cache->mark : 0;
}
