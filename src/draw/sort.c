/* Each round packs as many leading words as fit into 64 bits, above the key's position, and sorts
 * those numbers. Only runs that still tie go on to the later words. */
#include "draw/sort.h"

#include <stdbool.h>
#include <string.h>

enum { FEW = 24, MANY = 4096, NARROW_DIGIT = 8, WIDE_DIGIT = 11 };

typedef struct packing {
    struct field {
        uint32_t word, least, shift;
    } fields[SMD_SORT_WORDS];
    uint32_t field_count;
    uint32_t position_bits, bits; /* the latter includes the former */
    uint32_t next_word;
} packing;

static uint32_t bit_width(uint64_t value)
{
    uint32_t width = 0;
    while (value >> width)
        width++;
    return width;
}

static void insertion_sort(const smd_sort_key **keys, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const smd_sort_key *key = keys[i];
        size_t at = i;
        for (; at > 0 && smd_sort_compare(keys[at - 1], key) > 0; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

static packing plan(const smd_sort_key **keys, size_t count, uint32_t first_word)
{
    smd_sort_key least = *keys[0], most = least;
    for (size_t i = 1; i < count; i++)
        for (int w = 0; w < SMD_SORT_WORDS; w++) {
            uint32_t value = keys[i]->word[w];
            least.word[w] = value < least.word[w] ? value : least.word[w];
            most.word[w] = value > most.word[w] ? value : most.word[w];
        }
    packing p = {.position_bits = bit_width(count - 1), .next_word = first_word};
    for (p.bits = p.position_bits; p.next_word < SMD_SORT_WORDS; p.next_word++) {
        uint32_t width = bit_width(most.word[p.next_word] - least.word[p.next_word]);
        if (p.bits + width > 64)
            break;
        for (uint32_t i = 0; i < p.field_count; i++)
            p.fields[i].shift += width;
        if (width)
            p.fields[p.field_count++] = (struct field){p.next_word, least.word[p.next_word], p.position_bits};
        p.bits += width;
    }
    return p;
}

/* Sorts by the bits from `low` to below `high`, and returns the array that holds the result. */
static uint64_t *radix_sort(uint64_t *from, uint64_t *to, size_t count, uint32_t low, uint32_t high)
{
    uint32_t widest = count < MANY ? NARROW_DIGIT : WIDE_DIGIT;
    uint32_t passes = (high - low + widest - 1) / widest, digit = (high - low + passes - 1) / passes;
    uint32_t starts[1 << WIDE_DIGIT], mask = (1u << digit) - 1;
    for (; low < high; low += digit) {
        memset(starts, 0, sizeof *starts << digit);
        for (size_t i = 0; i < count; i++)
            starts[from[i] >> low & mask]++;
        for (uint32_t value = 0, sum = 0; value <= mask; value++) {
            sum += starts[value];
            starts[value] = sum - starts[value];
        }
        for (size_t i = 0; i < count; i++)
            to[starts[from[i] >> low & mask]++] = from[i];
        uint64_t *sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}

static void sort_from(const smd_sort_key **keys, size_t count, uint64_t *packed, uint64_t *spare,
                      uint32_t first_word)
{
    if (count <= FEW) {
        insertion_sort(keys, count);
        return;
    }
    packing p = plan(keys, count, first_word);
    if (!p.field_count)
        return;
    for (size_t i = 0; i < count; i++) {
        uint64_t number = i;
        for (const struct field *field = p.fields; field < p.fields + p.field_count; field++)
            number |= (uint64_t)(keys[i]->word[field->word] - field->least) << field->shift;
        packed[i] = number;
    }
    uint64_t *sorted = radix_sort(packed, spare, count, p.position_bits, p.bits);
    uint64_t *other = sorted == packed ? spare : packed, position_mask = ((uint64_t)1 << p.position_bits) - 1;
    char *moved = (char *)other;
    for (size_t i = 0; i < count; i++)
        memcpy(moved + i * sizeof *keys, &keys[sorted[i] & position_mask], sizeof *keys);
    memcpy(keys, moved, count * sizeof *keys);

    for (size_t start = 0, end = 1; p.next_word < SMD_SORT_WORDS && start < count; start = end++) {
        while (end < count && (sorted[end] ^ sorted[start]) <= position_mask)
            end++;
        if (end - start > 1)
            sort_from(keys + start, end - start, sorted + start, other + start, p.next_word);
    }
}

void smd_sort(const smd_sort_key **keys, size_t count, uint64_t *scratch)
{
    if (count > 1)
        sort_from(keys, count, scratch, scratch + count, 0);
}
