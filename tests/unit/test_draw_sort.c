/* The radix sort gives what a stable comparison sort gives. */
#include "draw_scene.h"

#include <stdlib.h>

#include "draw/sort.h"

static int compare_stably(const void *a, const void *b)
{
    const smd_sort_key *left = *(const smd_sort_key *const *)a, *right = *(const smd_sort_key *const *)b;
    for (int i = 0; i < SMD_SORT_WORDS; i++)
        if (left->word[i] != right->word[i])
            return left->word[i] < right->word[i] ? -1 : 1;
    return left < right ? -1 : 1;
}

static uint32_t next_random(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(*seed >> 32);
}

static void random_keys_sort_as_with_qsort(void **state)
{
    enum { MOST = 6000 };
    static const uint32_t masks[] = {0, 0, 1, 0x80000001, 0xff, 0xc0000000, 0xffffffff};
    static const size_t counts[] = {0, 1, 2, 24, 25, 256, 257, 1000, MOST};
    static smd_sort_key keys[MOST];
    static const smd_sort_key *got[MOST], *want[MOST];
    static uint64_t scratch[2 * MOST];
    uint64_t seed = 1;
    (void)state;
    for (size_t round = 0; round < 40 * LENGTH(counts); round++) {
        size_t count = counts[round % LENGTH(counts)];
        for (int w = 0; w < SMD_SORT_WORDS; w++) {
            uint32_t mask = masks[next_random(&seed) % LENGTH(masks)], base = next_random(&seed);
            for (size_t i = 0; i < count; i++)
                keys[i].word[w] = base ^ (next_random(&seed) & mask);
        }
        for (size_t i = 0; i < count; i++)
            got[i] = want[i] = &keys[i];
        smd_sort(got, count, scratch);
        qsort(want, count, sizeof *want, compare_stably);
        assert_memory_equal(got, want, count * sizeof *got);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_keys_sort_as_with_qsort)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
