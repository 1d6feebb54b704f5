/* A stable radix sort for the draw order's wide keys. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { SMD_SORT_WORDS = 9 };

/* Compared word by word. Only the bits in which keys differ cost time. */
typedef struct smd_sort_key {
    uint32_t word[SMD_SORT_WORDS];
} smd_sort_key;

static inline int smd_sort_compare(const smd_sort_key *a, const smd_sort_key *b)
{
    for (int i = 0; i < SMD_SORT_WORDS; i++)
        if (a->word[i] != b->word[i])
            return a->word[i] < b->word[i] ? -1 : 1;
    return 0;
}

/* Sorts fewer than 2^32 pointers by their keys. `scratch` has room for 2 * count. */
void smd_sort(const smd_sort_key **keys, size_t count, uint64_t *scratch);
