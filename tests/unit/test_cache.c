#include "base/file.h"
#include "cache/entry.h"
#include "cache/settings.h"
#include "cache/store.h"

#include <fcntl.h>
#include <setjmp.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

enum { VALUE_SIZE = 10000 - EFC_ENTRY_HEADER_SIZE };

typedef struct fixture {
    char folder[32];
    efc_arena arena;
    efc_diags diags;
    efc_buf value;
} fixture;

static int set_up(void **state)
{
    fixture *f = *state = efc_alloc(1, sizeof *f);
    *f = (fixture){.folder = "/tmp/effectc-cache-XXXXXX"};
    unsetenv("EFFECTC_REMOTE_CACHE");
    return mkdtemp(f->folder) ? 0 : -1;
}

/* The folder can be removed only if clearing left nothing in it. */
static int tear_down(void **state)
{
    fixture *f = *state;
    efc_store_clear(f->folder);
    int result = rmdir(f->folder);
    efc_arena_free(&f->arena);
    efc_diags_free(&f->diags);
    efc_buf_free(&f->value);
    free(f);
    return result;
}

static efc_cache *open_cache(fixture *f, uint64_t limit)
{
    return efc_cache_open(&(efc_cache_options){.folder = f->folder, .size_limit = limit}, &f->diags);
}

static efc_hash key(uint64_t number)
{
    return (efc_hash){number, 0};
}

static const char *path_of(fixture *f, unsigned number)
{
    return efc_arena_printf(&f->arena, "%s/efc1/0/%032x.efc", f->folder, number);
}

/* One build's worth of 10,000-byte entries, last used at the second of their number. */
static void store_range(fixture *f, uint64_t limit, unsigned first, unsigned count)
{
    static const char zeros[VALUE_SIZE];
    efc_cache *cache = open_cache(f, limit);
    for (unsigned i = first; i < first + count; i++) {
        efc_cache_publish(cache, key(i), efc_cache_put(cache, key(i), (efc_str){zeros, sizeof zeros}), true);
        assert_int_equal(utimensat(AT_FDCWD, path_of(f, i), (struct timespec[]){{i, 0}, {i, 0}}, 0), 0);
    }
    efc_cache_close(cache);
}

static bool exists(fixture *f, unsigned number)
{
    return efc_file_stat(path_of(f, number)).kind == EFC_FILE_REGULAR;
}

static void values_come_back_and_can_be_replaced(void **state)
{
    fixture *f = *state;
    efc_cache *cache = open_cache(f, 0);
    assert_false(efc_cache_get(cache, key(1), &f->value));
    const efc_str values[] = {{"a\0b", 3}, {"", 0}, {"longer", 6}, {"larger", 6}};
    for (size_t i = 0; i < EFC_COUNT(values); i++) {
        assert_int_equal(efc_cache_put(cache, key(1), values[i]), EFC_ENTRY_HEADER_SIZE + values[i].size);
        assert_true(efc_cache_get(cache, key(1), &f->value));
        assert_true(efc_str_equal(efc_buf_str(&f->value), values[i]));
    }
    efc_cache_close(cache);
    assert_false(efc_cache_get(NULL, key(1), &f->value));
}

static void every_cut_and_changed_byte_is_a_miss(void **state)
{
    enum { MARK_SIZE = 8 };
    fixture *f = *state;
    efc_cache *cache = open_cache(f, 0);
    efc_buf entry = {0};
    efc_cache_put(cache, key(1), efc_str_of("value"));
    assert_int_equal(efc_file_read(path_of(f, 1), 100, &entry), 0);
    for (size_t i = 0; i < entry.size; i++) {
        assert_int_equal(efc_file_replace(path_of(f, 1), (efc_str){entry.data, i}), 0);
        assert_false(efc_cache_get(cache, key(1), &f->value));
        entry.data[i] ^= 1;
        assert_int_equal(efc_file_replace(path_of(f, 1), efc_buf_str(&entry)), 0);
        assert_int_equal(efc_cache_get(cache, key(1), &f->value), i < MARK_SIZE);
        entry.data[i] ^= 1;
    }
    assert_int_equal(efc_file_replace(path_of(f, 2), efc_buf_str(&entry)), 0);
    assert_false(efc_cache_get(cache, key(2), &f->value));
    efc_buf_free(&entry);
    efc_cache_close(cache);
}

static void the_wire_form_is_an_action_result(void **state)
{
    fixture *f = *state;
    efc_buf message = {0};
    efc_entry_make(key(1), efc_str_of("value"), &f->value);
    assert_true(efc_entry_to_wire(efc_buf_str(&f->value), &message));
    assert_int_equal(message.data[0], 0x2A);
    assert_int_equal(message.data[1], message.size - 2);
    for (size_t size = 0; size < message.size; size++)
        assert_false(efc_entry_from_wire(key(1), (efc_str){message.data, size}, &f->value));
    assert_false(efc_entry_from_wire(key(2), efc_buf_str(&message), &f->value));

    efc_buf_puts(&message, "\x4A\x03\x0A\x01w"); /* execution_metadata { worker: "w" } */
    assert_true(efc_entry_from_wire(key(1), efc_buf_str(&message), &f->value));
    assert_true(efc_str_is(efc_entry_value(efc_buf_str(&f->value)), "value"));
    efc_buf_free(&message);
}

static void trimming_keeps_what_was_used_last(void **state)
{
    fixture *f = *state;
    store_range(f, 0, 1, 10);
    assert_true(efc_store_read(f->folder, key(2), &f->value));
    efc_trim_result result = efc_store_trim(f->folder, 35000);
    assert_int_equal(result.kept.bytes, 30000);
    assert_int_equal(result.removed.entries, 7);
    assert_true(exists(f, 2) && exists(f, 9) && exists(f, 10));
}

static void builds_keep_the_folder_within_its_limit(void **state)
{
    enum { LIMIT = 200000 };
    fixture *f = *state;
    for (unsigned first = 1; first < 90; first += 3) {
        store_range(f, LIMIT, first, 3);
        assert_in_range(efc_store_measure(f->folder).kept.bytes, first < 18 ? 1 : LIMIT * 7 / 10, LIMIT);
        assert_true(exists(f, first));
    }
    assert_false(exists(f, 1));
}

static void a_lost_tally_is_counted_again(void **state)
{
    fixture *f = *state;
    store_range(f, 0, 1, 30);
    assert_int_equal(efc_file_remove(efc_arena_printf(&f->arena, "%s/efc1/tally", f->folder)), 0);
    store_range(f, 100000, 31, 1);
    assert_int_equal(efc_store_measure(f->folder).kept.bytes, 80000);
}

/* Each writer's value is one letter throughout, so a mixture of two would show. */
static bool race(efc_cache *cache, char letter)
{
    char mine[5000];
    memset(mine, letter, sizeof mine);
    efc_buf seen = {0};
    bool sound = true;
    for (int round = 0; round < 300; round++) {
        sound &= efc_cache_put(cache, key(1), (efc_str){mine, sizeof mine}) > 0;
        if (efc_cache_get(cache, key(1), &seen))
            sound &= seen.size == sizeof mine && memcmp(seen.data, seen.data + 1, seen.size - 1) == 0;
    }
    efc_buf_free(&seen);
    return sound;
}

static void racing_writers_never_mix_their_values(void **state)
{
    enum { WRITERS = 4 };
    fixture *f = *state;
    efc_cache *cache = open_cache(f, 0);
    for (int i = 0; i < WRITERS; i++)
        if (fork() == 0)
            _exit(!race(cache, (char)('a' + i)));
    for (int i = 0, status = -1; i < WRITERS; i++) {
        assert_true(wait(&status) > 0);
        assert_int_equal(status, 0);
    }
    assert_true(efc_cache_get(cache, key(1), &f->value));
    efc_cache_close(cache);
}

static void sizes_are_read_as_people_write_them(void **state)
{
    (void)state;
    const struct {
        const char *text;
        uint64_t bytes;
    } good[] = {{"0", 0},     {"4096", 4096},          {"2k", 2048},       {"500M", 524288000},
                {"12 b", 12}, {"1.5 GiB", 1610612736}, {"1GB", 1073741824}};
    const char *const bad[] = {"", "G", "-1", "1e3", "0x10", "1.2.3", "5X", "1 GiBs", "nan", "9999999T"};
    uint64_t bytes = 1;
    for (size_t i = 0; i < EFC_COUNT(good); i++) {
        assert_true(efc_size_parse(good[i].text, &bytes));
        assert_int_equal(bytes, good[i].bytes);
    }
    for (size_t i = 0; i < EFC_COUNT(bad); i++)
        assert_false(efc_size_parse(bad[i], &bytes));
}

#define IN_A_FOLDER(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(values_come_back_and_can_be_replaced),
        IN_A_FOLDER(every_cut_and_changed_byte_is_a_miss),
        IN_A_FOLDER(the_wire_form_is_an_action_result),
        IN_A_FOLDER(trimming_keeps_what_was_used_last),
        IN_A_FOLDER(builds_keep_the_folder_within_its_limit),
        IN_A_FOLDER(a_lost_tally_is_counted_again),
        IN_A_FOLDER(racing_writers_never_mix_their_values),
        cmocka_unit_test(sizes_are_read_as_people_write_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
