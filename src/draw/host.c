#include "draw/host.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

enum { MESSAGE_SIZE = 2048 };

static void *allocate(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

static void release(void *user, void *memory)
{
    (void)user;
    free(memory);
}

smd_host smd_host_of(const smd_context_desc *desc)
{
    smap_allocator standard = {allocate, release, NULL};
    return (smd_host){.allocator = desc->allocator.allocate ? desc->allocator : standard,
                      .log = desc->log,
                      .log_user = desc->log_user};
}

void *smd_alloc(smd_host *host, size_t count, size_t size)
{
    void *memory = NULL;
    size_t bytes = count && size ? count * size : 1;
    if (size == 0 || count <= SIZE_MAX / size)
        memory = host->allocator.allocate(host->allocator.user, bytes);
    if (memory)
        return memset(memory, 0, bytes);
    host->out_of_memory = true;
    smd_fail(host, "out of memory");
    return NULL;
}

void *smd_copy(smd_host *host, const void *data, size_t size)
{
    void *copy = smd_alloc(host, size, 1);
    return copy && size ? memcpy(copy, data, size) : copy;
}

void smd_free(smd_host *host, const void *memory)
{
    if (memory && host->allocator.release)
        host->allocator.release(host->allocator.user, (void *)memory);
}

void *smd_grow(smd_host *host, void *items, size_t *capacity, size_t needed, size_t item_size)
{
    size_t wanted = needed > *capacity * 2 ? needed : *capacity * 2;
    void *grown = smd_alloc(host, wanted, item_size);
    if (!grown)
        return items;
    if (items)
        memcpy(grown, items, *capacity * item_size);
    smd_free(host, items);
    *capacity = wanted;
    return grown;
}

/* ---- The log ---- */

void smd_log_to_stderr(void *user, smd_severity severity, const char *message)
{
    (void)user;
    fprintf(stderr, "shadermap: %s: %s\n", severity == SMD_ERROR ? "error" : "warning", message);
}

bool smd_fail(smd_host *host, const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    if (host->log)
        host->log(host->log_user, SMD_ERROR, message);
    return false;
}

bool smd_report_once(smd_host *host, smd_severity severity, const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    for (size_t length = strlen(message); length && message[length - 1] == '\n';)
        message[--length] = '\0'; /* drivers end their logs with one */
    smap_hash key = smd_hash(message, strlen(message));
    if (host->log && !smd_table_find(&host->reported, key)) {
        smd_table_add(host, &host->reported, key, host);
        host->log(host->log_user, severity, message);
    }
    return false;
}

/* ---- Tables ---- */

smap_hash smd_hash(const void *data, size_t size)
{
    XXH128_hash_t hash = XXH3_128bits(data, size);
    return (smap_hash){hash.low64, hash.high64};
}

smap_hash smd_hash_more(smap_hash earlier, const void *data, size_t size)
{
    smap_hash both[2] = {earlier, smd_hash(data, size)};
    return smd_hash(both, sizeof both);
}

/* The key's slot, or the empty one where it belongs. */
static struct smd_table_slot *probe(const smd_table *table, smap_hash key)
{
    for (size_t at = key.low;; at++) {
        struct smd_table_slot *slot = &table->slots[at & (table->capacity - 1)];
        if (!slot->value || (slot->key.low == key.low && slot->key.high == key.high))
            return slot;
    }
}

void *smd_table_find(const smd_table *table, smap_hash key)
{
    return table->count ? probe(table, key)->value : NULL;
}

bool smd_table_add(smd_host *host, smd_table *table, smap_hash key, void *value)
{
    if (table->count * 2 >= table->capacity) {
        smd_table grown = {.count = table->count, .capacity = table->capacity ? table->capacity * 2 : 16};
        grown.slots = smd_alloc(host, grown.capacity, sizeof *grown.slots);
        if (!grown.slots)
            return false;
        for (size_t i = 0; i < table->capacity; i++)
            if (table->slots[i].value)
                *probe(&grown, table->slots[i].key) = table->slots[i];
        smd_free(host, table->slots);
        *table = grown;
    }
    *probe(table, key) = (struct smd_table_slot){key, value};
    table->count++;
    return true;
}

void *smd_table_next(const smd_table *table, size_t *at)
{
    while (*at < table->capacity) {
        void *value = table->slots[(*at)++].value;
        if (value)
            return value;
    }
    return NULL;
}

void smd_table_free(smd_host *host, smd_table *table)
{
    smd_free(host, table->slots);
    *table = (smd_table){0};
}

void smd_table_free_all(smd_host *host, smd_table *table)
{
    for (size_t i = 0; i < table->capacity; i++)
        smd_free(host, table->slots[i].value);
    smd_table_free(host, table);
}

void *smd_table_intern(smd_host *host, smd_table *table, const void *data, size_t size)
{
    smap_hash key = smd_hash(data, size);
    void *copy = smd_table_find(table, key);
    if (copy)
        return copy;
    copy = smd_copy(host, data, size);
    if (copy && smd_table_add(host, table, key, copy))
        return copy;
    smd_free(host, copy);
    return NULL;
}
