#include "base/hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

struct efc_table_slot {
    efc_hash key;
    uint32_t value;
    bool filled;
};

efc_hash efc_hash_of(efc_str bytes)
{
    XXH128_hash_t hash = XXH3_128bits(bytes.data, bytes.size);
    return (efc_hash){hash.low64, hash.high64};
}

void efc_hash_format(efc_hash hash, char text[EFC_HASH_TEXT_SIZE])
{
    snprintf(text, EFC_HASH_TEXT_SIZE, "%016" PRIx64 "%016" PRIx64, hash.high, hash.low);
}

void efc_write_hash(efc_buf *out, efc_hash hash)
{
    efc_write_u64(out, hash.low);
    efc_write_u64(out, hash.high);
}

efc_hash efc_read_hash(efc_reader *in)
{
    uint64_t low = efc_read_u64(in);
    return (efc_hash){low, efc_read_u64(in)};
}

/* The slot that holds the key, or the empty one where it belongs. */
static struct efc_table_slot *probe(const efc_table *table, efc_hash key)
{
    const uint64_t golden = 0x9E3779B97F4A7C15U;
    uint64_t mixed = key.low * golden + key.high;
    mixed = (mixed ^ mixed >> 32) * golden;
    for (size_t at = mixed >> 32;; at++) {
        struct efc_table_slot *slot = &table->slots[at & (table->capacity - 1)];
        if (!slot->filled || efc_hash_equal(slot->key, key))
            return slot;
    }
}

static void grow(efc_table *table)
{
    efc_table old = *table;
    table->capacity = old.capacity ? old.capacity * 2 : 16;
    table->slots = efc_alloc(table->capacity, sizeof *table->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].filled)
            *probe(table, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

static struct efc_table_slot *claim(efc_table *table, efc_hash key, uint32_t value)
{
    if (table->count * 3 >= table->capacity * 2)
        grow(table);
    struct efc_table_slot *slot = probe(table, key);
    if (!slot->filled) {
        *slot = (struct efc_table_slot){key, value, true};
        table->count++;
    }
    return slot;
}

uint32_t efc_table_get(const efc_table *table, efc_hash key)
{
    if (!table->count)
        return EFC_ABSENT;
    const struct efc_table_slot *slot = probe(table, key);
    return slot->filled ? slot->value : EFC_ABSENT;
}

void efc_table_set(efc_table *table, efc_hash key, uint32_t value)
{
    claim(table, key, value)->value = value;
}

uint32_t efc_table_add(efc_table *table, efc_hash key, uint32_t value)
{
    return claim(table, key, value)->value;
}

void efc_table_free(efc_table *table)
{
    free(table->slots);
    *table = (efc_table){0};
}
