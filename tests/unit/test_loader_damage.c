/* The loader on a stored archive: whole, shared between threads, and damaged, which must give an error
 * of the right kind and never wrong code. tests/cli/test_loader_builds.py runs this under sanitizers. */
#include "archive_fixture.h"
#include "base/file.h"
#include "base/system.h"
#include "shadermap/format.h"

#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

static const char path[] = "tests/data/version1.shadermap";

static int read_sample(void **state)
{
    efc_buf *bytes = *state = efc_alloc(1, sizeof *bytes);
    return efc_file_read(path, 1 << 20, bytes);
}

static int free_sample(void **state)
{
    efc_buf_free(*state);
    free(*state);
    return 0;
}

/* Every release must pass this with the file as it is. */
static void a_version_1_archive_opens_whole(void **state)
{
    (void)state;
    smap_archive *map;
    assert_int_equal(smap_open(&(smap_desc){.path = path}, &map), SMAP_OK);
    assert_int_equal(smap_get_info(map).format_version, 1);
    assert_int_equal(smap_verify(map), SMAP_OK);
    assert_int_equal(sample_compare(map, sample_small_effects(), SMALL_EFFECT_COUNT), SMAP_OK);
    smap_close(map);
}

typedef struct shared {
    smap_archive *map;
    const smap_effect *effect;
} shared;

static void read_everything(void *user, size_t item, unsigned thread)
{
    (void)thread;
    const shared *s = user;
    smap_key key;
    smap_variant variant;
    assert_int_equal(smap_variant_nearest(s->effect->passes, item, &key), SMAP_OK);
    assert_int_equal(smap_variant_find(s->effect->passes, key, &variant), SMAP_OK);
    assert_int_equal(sample_compare(s->map, sample_small_effects(), SMALL_EFFECT_COUNT), SMAP_OK);
    assert_int_equal(smap_verify(s->map), SMAP_OK);
    assert_false(smap_has_newer(s->map));
}

static void threads_share_an_archive(void **state)
{
    (void)state;
    shared s;
    assert_int_equal(smap_open(&(smap_desc){.path = path}, &s.map), SMAP_OK);
    assert_int_equal(smap_effect_load(s.map, 1, &s.effect), SMAP_OK);
    efc_parallel_for(64, 8, read_everything, &s);
    smap_free(s.map, s.effect);
    smap_close(s.map);
}

/* Works on a copy of exactly that size, at an odd address, so that a sanitizer sees any stray read.
 * Returns the error from opening, or else from verifying. */
static smap_result try_bytes(const char *data, size_t size)
{
    char *copy = efc_alloc(size + 1, 1);
    memcpy(copy + 1, data, size);
    smap_archive *map;
    smap_result result = smap_open(&(smap_desc){.data = copy + 1, .size = size}, &map);
    if (result == SMAP_OK) {
        smap_result use = sample_compare(map, sample_small_effects(), SMALL_EFFECT_COUNT);
        assert_true(use == SMAP_OK || use == SMAP_ERROR_CORRUPT);
        result = smap_verify(map);
    }
    smap_close(map);
    free(copy);
    return result;
}

static void every_truncation_is_called_one(void **state)
{
    efc_buf *bytes = *state;
    for (size_t size = 0; size < bytes->size; size++)
        assert_int_equal(try_bytes(bytes->data, size), SMAP_ERROR_TRUNCATED);
    assert_int_equal(try_bytes(bytes->data, bytes->size), SMAP_OK);
    assert_int_equal(try_bytes(bytes->data, bytes->size + 1), SMAP_ERROR_CORRUPT);
}

static void foreign_older_and_newer_files_are_told_apart(void **state)
{
    efc_buf *bytes = *state;
    assert_int_equal(try_bytes("PK\3\4", 4), SMAP_ERROR_NOT_AN_ARCHIVE);
    assert_int_equal(try_bytes(bytes->data + 1, bytes->size - 1), SMAP_ERROR_NOT_AN_ARCHIVE);
    bytes->data[SMAP_AT_VERSION] = 0;
    assert_int_equal(try_bytes(bytes->data, bytes->size), SMAP_ERROR_TOO_OLD);
    bytes->data[SMAP_AT_VERSION] = SMAP_FORMAT_VERSION + 1;
    assert_int_equal(try_bytes(bytes->data, bytes->size), SMAP_ERROR_TOO_NEW);
    bytes->data[SMAP_AT_VERSION] = SMAP_FORMAT_VERSION;
}

static void a_flip_in_any_byte_is_found(void **state)
{
    efc_buf *bytes = *state;
    uint64_t seed = 4;
    for (size_t at = 0; at < bytes->size; at++) {
        char kept = bytes->data[at];
        bytes->data[at] = (char)(kept ^ 1 << sample_random(&seed) % 8);
        smap_result result = try_bytes(bytes->data, bytes->size);
        assert_int_not_equal(result, SMAP_OK);
        if (at >= SMAP_AT_CHECK)
            assert_int_equal(result, SMAP_ERROR_CORRUPT);
        bytes->data[at] = kept;
    }
}

static void misplaced_runs_of_bytes_are_found(void **state)
{
    efc_buf *bytes = *state, damaged = {0};
    for (uint64_t round = 0, seed = 5; round < 500; round++) {
        size_t size = 4 * (1 + sample_random(&seed) % 12), words = (bytes->size - size) / 4;
        size_t from = 4 * (sample_random(&seed) % words),
               to = round % 2 ? 4 * (sample_random(&seed) % words) : from + SMAP_ENTRY_SIZE;
        efc_buf_truncate(&damaged, 0);
        efc_buf_append(&damaged, bytes->data, bytes->size);
        memcpy(damaged.data + to, bytes->data + from, to + size > bytes->size ? 0 : size);
        bool same = efc_str_equal(efc_buf_str(&damaged), efc_buf_str(bytes));
        assert_int_equal(try_bytes(damaged.data, damaged.size) == SMAP_OK, same);
    }
    efc_buf_free(&damaged);
}

int main(int argc, char **argv)
{
    cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_version_1_archive_opens_whole),
        cmocka_unit_test(threads_share_an_archive),
        cmocka_unit_test(every_truncation_is_called_one),
        cmocka_unit_test(foreign_older_and_newer_files_are_told_apart),
        cmocka_unit_test(a_flip_in_any_byte_is_found),
        cmocka_unit_test(misplaced_runs_of_bytes_are_found),
    };
    return cmocka_run_group_tests(tests, read_sample, free_sample);
}
