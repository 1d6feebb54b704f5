/* Content hashes (XXH3-128), and a table keyed by them. */
#pragma once

#include "base/bytes.h"

typedef struct efc_hash {
    uint64_t low, high;
} efc_hash;

enum { EFC_HASH_TEXT_SIZE = 33 };

efc_hash efc_hash_of(efc_str bytes);
/* 32 hexadecimal digits and a NUL. */
void efc_hash_format(efc_hash hash, char text[EFC_HASH_TEXT_SIZE]);
void efc_write_hash(efc_buf *out, efc_hash hash);
efc_hash efc_read_hash(efc_reader *in);

static inline efc_hash efc_hash_string(const char *text)
{
    return efc_hash_of(efc_str_of(text));
}

static inline bool efc_hash_equal(efc_hash a, efc_hash b)
{
    return a.low == b.low && a.high == b.high;
}

/* Maps 128-bit keys to indices. A key is a content hash or any two numbers. Empty when zeroed. */
typedef struct efc_table {
    struct efc_table_slot *slots;
    size_t count, capacity;
} efc_table;

#define EFC_ABSENT UINT32_MAX

/* The key's value, or EFC_ABSENT. */
uint32_t efc_table_get(const efc_table *table, efc_hash key);
void efc_table_set(efc_table *table, efc_hash key, uint32_t value);
/* Adds the key unless it is there. Returns the value that it has afterwards. */
uint32_t efc_table_add(efc_table *table, efc_hash key, uint32_t value);
void efc_table_free(efc_table *table);
