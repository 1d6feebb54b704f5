/* What the draw library takes from the application, memory and a log, and containers built on them. */
#pragma once

#include <string.h>

#include "shadermap/draw.h"

#define SMD_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define SMD_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Maps content hashes to pointers. Empty when zeroed. */
typedef struct smd_table {
    struct smd_table_slot {
        smap_hash key;
        void *value;
    } * slots;
    size_t count, capacity;
} smd_table;

typedef struct smd_host {
    smap_allocator allocator;
    smd_log_fn *log;
    void *log_user;
    smd_table reported;
    bool out_of_memory; /* stays set until the next frame starts */
} smd_host;

smd_host smd_host_of(const smd_context_desc *desc);
/* Zeroed. A failure is logged here. */
void *smd_alloc(smd_host *host, size_t count, size_t size);
void *smd_copy(smd_host *host, const void *data, size_t size);
void smd_free(smd_host *host, const void *memory);

/* Logs an error and returns false. */
bool smd_fail(smd_host *host, const char *format, ...) SMD_PRINTF(2);
/* Logs a message unless the same one was logged before. Returns false. */
bool smd_report_once(smd_host *host, smd_severity severity, const char *format, ...) SMD_PRINTF(3);

/* A growing array, empty when zeroed. It never shrinks, so a steady frame allocates nothing. */
#define SMD_VEC(type)                                                                                        \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

/* Makes room for `more` items after the last. False if there is no memory for them. */
#define SMD_RESERVE(host, vec, more)                                                                         \
    ((vec).count + (more) <= (vec).capacity ||                                                               \
     ((vec).items =                                                                                          \
          smd_grow((host), (vec).items, &(vec).capacity, (vec).count + (more), sizeof *(vec).items),         \
      (vec).count + (more) <= (vec).capacity))
#define SMD_PUSH(host, vec, ...)                                                                             \
    (SMD_RESERVE(host, vec, 1) && ((vec).items[(vec).count++] = (__VA_ARGS__), true))

/* Returns the old items, with the old capacity, if it fails. */
void *smd_grow(smd_host *host, void *items, size_t *capacity, size_t needed, size_t item_size);

smap_hash smd_hash(const void *data, size_t size);
/* The hash of `data`, chained to an earlier one. */
smap_hash smd_hash_more(smap_hash earlier, const void *data, size_t size);

void *smd_table_find(const smd_table *table, smap_hash key);
/* The key must be new and the value not NULL. */
bool smd_table_add(smd_host *host, smd_table *table, smap_hash key, void *value);
/* Steps through the values, from *at = 0 until it returns NULL. */
void *smd_table_next(const smd_table *table, size_t *at);
void smd_table_free(smd_host *host, smd_table *table);
/* Also frees each value. */
void smd_table_free_all(smd_host *host, smd_table *table);
/* The table's one copy of these bytes, so that equal content has equal pointers. */
void *smd_table_intern(smd_host *host, smd_table *table, const void *data, size_t size);

static inline uint32_t smd_min(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static inline uint32_t smd_max(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}
