/* The packer: what goes in comes out, the same bytes every time, small, and little changed by an edit. */
#include "archive_fixture.h"
#include "base/file.h"
#include "pack/unpack.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

enum {
    DRAW = 1 << SMAP_STAGE_VS | 1 << SMAP_STAGE_PS,
    TWO_TARGETS = 1 << SMAP_TARGET_SPIRV | 1 << SMAP_TARGET_ESSL
};

static void assert_round_trip(const sample_effect *effects, uint32_t count)
{
    efc_buf bytes = sample_pack(effects, count, (sample_options){0});
    smap_archive *map;
    assert_int_equal(smap_open(&(smap_desc){.data = bytes.data, .size = bytes.size}, &map), SMAP_OK);
    assert_int_equal(sample_compare(map, effects, count), SMAP_OK);
    assert_int_equal(smap_verify(map), SMAP_OK);
    smap_close(map);
    efc_buf_free(&bytes);
}

static size_t packed_size(const sample_effect *effects, uint32_t count)
{
    efc_buf bytes = sample_pack(effects, count, (sample_options){0});
    size_t size = bytes.size;
    efc_buf_free(&bytes);
    return size;
}

static void every_feature_round_trips(void **state)
{
    (void)state;
    assert_round_trip(sample_small_effects(), SMALL_EFFECT_COUNT);
    assert_round_trip(NULL, 0);
}

static void many_shaders_fill_several_groups_and_parts(void **state)
{
    (void)state;
    sample_pass pass = {"big", 3, {60, 5, 3}, {4, 7}, DRAW, TWO_TARGETS, 1, NULL, NULL, 0};
    assert_round_trip(&(sample_effect){"big", NULL, &pass, 1}, 1);
}

static void random_spaces_round_trip(void **state)
{
    (void)state;
    for (uint64_t round = 0, seed = 1; round < 60; round++) {
        efc_box boxes[4];
        sample_pass pass = {.source = "random",
                            .stage_mask = DRAW,
                            .target_mask = 1 << round % SMAP_TARGET_COUNT,
                            .boxes = boxes};
        pass.axis_count = sample_random(&seed) % 6;
        pass.box_count = sample_random(&seed) % 5;
        pass.filler_lines = sample_random(&seed) % 80;
        pass.stage_axes[SMAP_STAGE_VS] = sample_random(&seed);
        pass.stage_axes[SMAP_STAGE_PS] = sample_random(&seed);
        for (uint32_t a = 0; a < pass.axis_count; a++) {
            pass.member_counts[a] = 1 + sample_random(&seed) % 4;
            for (uint32_t b = 0; b < pass.box_count; b++)
                boxes[b].members[a] =
                    sample_random(&seed) | 1U << sample_random(&seed) % pass.member_counts[a];
        }
        assert_round_trip(&(sample_effect){"random", NULL, &pass, 1}, 1);
    }
}

static void the_index_follows_programs_and_not_variants(void **state)
{
    (void)state;
    sample_pass narrow = {"lit", 3, {2, 3, 2}, {1, 6}, DRAW, TWO_TARGETS, 10, NULL, NULL, 0}, wide = narrow;
    for (; wide.axis_count < 40; wide.axis_count++)
        wide.member_counts[wide.axis_count] = 2;
    size_t keyword_bytes = 37 * sizeof "A39_1";
    assert_in_range(packed_size(&(sample_effect){"e", NULL, &wide, 1}, 1), 0,
                    packed_size(&(sample_effect){"e", NULL, &narrow, 1}, 1) + keyword_bytes);

    /* A plain list of these variants would take 5 bytes for each key, and more for its shaders. */
    enum { LISTED = 200 };
    static efc_box boxes[LISTED];
    uint64_t seed = 2;
    for (uint32_t b = 0; b < LISTED; b++)
        for (uint32_t a = 0; a < wide.axis_count; a++)
            boxes[b].members[a] = 1U << sample_random(&seed) % wide.member_counts[a];
    sample_pass sparse = wide;
    sparse.boxes = boxes;
    sparse.box_count = LISTED;
    assert_round_trip(&(sample_effect){"e", NULL, &sparse, 1}, 1);
    assert_in_range(packed_size(&(sample_effect){"e", NULL, &sparse, 1}, 1), 0,
                    packed_size(&(sample_effect){"e", NULL, &wide, 1}, 1) + 20 * LISTED);
}

static void code_is_stored_once_across_effects_and_targets(void **state)
{
    (void)state;
    sample_pass both = {"lit", 2, {3, 3}, {1, 3}, DRAW, TWO_TARGETS, 400, NULL, NULL, 0}, one = both;
    one.target_mask = 1 << SMAP_TARGET_ESSL;
    sample_effect effects[] = {{"a", NULL, &both, 1}, {"b", NULL, &both, 1}, {"c", NULL, &one, 1}};
    size_t fetches[2];
    for (uint32_t i = 0; i < 2; i++) {
        efc_buf bytes = sample_pack(effects, 1 + i, (sample_options){.fetch_count = &fetches[i]});
        efc_buf_free(&bytes);
    }
    assert_int_equal(fetches[1], fetches[0]);
    size_t alone = packed_size(effects, 1);
    assert_in_range(packed_size(effects, 3), alone, alone + alone / 8);
    assert_round_trip(effects, 3);
}

static bool fetch_pattern(void *user, efc_blob blob, char *into)
{
    const efc_str *pattern = user;
    for (size_t i = 0; i < blob.size; i++)
        into[i] = pattern->data[i % pattern->size];
    return true;
}

/* Packs one compute shader whose reflection is these bytes, and whose code repeats them. */
static efc_buf pack_bytes(efc_str bytes, uint32_t code_size, efc_diags *diags)
{
    efc_pack_shader shader = {.code = {{{1, 0}, code_size}}, .reflection = {{{2, 0}, (uint32_t)bytes.size}}};
    efc_pack_pass pass = {&(efc_diagram){0}, 1, {[SMAP_STAGE_CS] = 1}, &shader, 1};
    smap_pass described = {.stage_mask = 1 << SMAP_STAGE_CS, .target_mask = 1 << SMAP_TARGET_SPIRV};
    efc_pack_effect effect = {&(smap_effect){.name = "e", .passes = &described, .pass_count = 1}, &pass};
    efc_buf archive = {0};
    efc_pack(&(efc_pack_input){.effects = &effect, .effect_count = 1, .fetch = fetch_pattern, .user = &bytes},
             &archive, diags);
    return archive;
}

static void records_may_have_more_or_fewer_fields(void **state)
{
    (void)state;
    static const struct {
        efc_str bytes;
        smap_result result;
        uint32_t clip_distance_count;
    } cases[] = {
        {{"\2m\0", 3}, SMAP_OK, 0},
        {{"\21m\0\0\0\0\0\0\0\4\1\1\1\7\5\0\xFF\xFF", 18}, SMAP_OK, 5},
        {{"\3m\0\x7F", 4}, SMAP_ERROR_CORRUPT, 0},          /* more resources than bytes */
        {{"\10m\0\0\1\3\0\0\0", 9}, SMAP_ERROR_CORRUPT, 0}, /* a pair without its texture */
    };
    for (size_t i = 0; i < EFC_COUNT(cases); i++) {
        efc_buf bytes = pack_bytes(cases[i].bytes, 4, &(efc_diags){0});
        smap_archive *map;
        const smap_reflection *reflection;
        assert_int_equal(smap_open(&(smap_desc){.data = bytes.data, .size = bytes.size}, &map), SMAP_OK);
        assert_int_equal(smap_verify(map), cases[i].result);
        assert_int_equal(smap_reflection_load(map, 0, SMAP_TARGET_SPIRV, &reflection), cases[i].result);
        if (reflection) {
            assert_string_equal(reflection->entry_point, "m");
            assert_int_equal(reflection->clip_distance_count, cases[i].clip_distance_count);
        }
        smap_free(map, reflection);
        smap_close(map);
        efc_buf_free(&bytes);
    }
}

static void the_largest_shader_packs_and_a_larger_is_refused(void **state)
{
    (void)state;
    enum { LARGEST = 16 << 20 };
    efc_diags diags = {0};
    efc_str pattern = {"\3mm\0", 4};
    efc_buf bytes = pack_bytes(pattern, LARGEST, &diags);
    smap_archive *map;
    assert_int_equal(smap_open(&(smap_desc){.data = bytes.data, .size = bytes.size}, &map), SMAP_OK);
    assert_int_equal(smap_verify(map), SMAP_OK);
    smap_close(map);
    efc_buf_free(&bytes);
    assert_int_equal(pack_bytes(pattern, LARGEST + 1, &diags).size, 0);
    assert_int_equal(diags.error_count, 1);
    assert_non_null(strstr(diags.list.items[0].text, "effect 'e' is larger than the 16 MiB"));
    efc_diags_free(&diags);
}

enum { PROJECT_SIZE = 60 };

typedef struct project {
    char names[PROJECT_SIZE][8];
    sample_pass passes[PROJECT_SIZE];
    sample_effect effects[PROJECT_SIZE];
} project;

/* Effects that differ in one line of their pixel shaders. */
static project *project_new(void)
{
    project *p = efc_alloc(1, sizeof *p);
    for (uint32_t e = 0; e < PROJECT_SIZE; e++) {
        snprintf(p->names[e], sizeof p->names[e], "m%02u", e);
        p->passes[e] = (sample_pass){"lit", 2, {3, 3}, {1, 3}, DRAW, TWO_TARGETS, 200, p->names[e], NULL, 0};
        p->effects[e] = (sample_effect){p->names[e], NULL, &p->passes[e], 1};
    }
    return p;
}

static void similar_effects_compress_against_each_other(void **state)
{
    (void)state;
    project *p = project_new();
    assert_round_trip(p->effects, 12);
    assert_in_range(packed_size(p->effects, PROJECT_SIZE), 0, packed_size(p->effects, 1) * PROJECT_SIZE / 8);
    free(p);
}

/* The bytes of `after` in 32-byte pieces that are nowhere in `before`, as rsync would send them. */
static size_t patch_size(efc_buf before, efc_buf after)
{
    enum { PIECE = 32 };
    size_t size = 0;
    for (size_t at = 0; at + PIECE <= after.size; at += PIECE)
        size += memmem(before.data, before.size, after.data + at, PIECE) ? 0 : PIECE;
    return size;
}

static void an_edit_changes_and_fetches_little(void **state)
{
    (void)state;
    char folder[] = "/tmp/effectc-pack-XXXXXX";
    assert_non_null(mkdtemp(folder));
    efc_diags diags = {0};
    efc_cache *cache = efc_cache_open(&(efc_cache_options){.folder = folder}, &diags);
    project *p = project_new();
    size_t cold, warm;
    efc_buf plain = sample_pack(p->effects, PROJECT_SIZE, (sample_options){0});
    efc_buf failed = sample_pack(p->effects, PROJECT_SIZE, (sample_options){cache, 2, true, NULL});
    assert_int_equal(failed.size, 0);
    efc_buf first = sample_pack(p->effects, PROJECT_SIZE, (sample_options){cache, 4, false, &cold});
    efc_buf second = sample_pack(p->effects, PROJECT_SIZE, (sample_options){cache, 3, false, &warm});
    assert_true(efc_str_equal(efc_buf_str(&plain), efc_buf_str(&first)));
    assert_true(efc_str_equal(efc_buf_str(&plain), efc_buf_str(&second)));
    assert_int_equal(warm, 0);

    for (uint32_t e = 0; e < PROJECT_SIZE; e += 10) {
        p->passes[e].edit = p->names[e] + 1;
        efc_buf edited = sample_pack(p->effects, PROJECT_SIZE, (sample_options){cache, 2, false, &warm});
        efc_buf uncached = sample_pack(p->effects, PROJECT_SIZE, (sample_options){0});
        assert_true(efc_str_equal(efc_buf_str(&edited), efc_buf_str(&uncached)));
        assert_in_range(warm, 1, cold / 8);
        assert_in_range(patch_size(plain, edited), 1, plain.size / 8);
        p->passes[e].edit = p->names[e];
        efc_buf_free(&edited);
        efc_buf_free(&uncached);
    }
    efc_cache_close(cache);
    efc_buf_truncate(&first, 0);
    efc_buf_printf(&first, "rm -r %s", folder);
    assert_int_equal(system(first.data), 0);
    efc_diags_free(&diags);
    efc_buf_free(&plain);
    efc_buf_free(&first);
    efc_buf_free(&second);
    free(p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_feature_round_trips),
        cmocka_unit_test(many_shaders_fill_several_groups_and_parts),
        cmocka_unit_test(random_spaces_round_trip),
        cmocka_unit_test(the_index_follows_programs_and_not_variants),
        cmocka_unit_test(code_is_stored_once_across_effects_and_targets),
        cmocka_unit_test(records_may_have_more_or_fewer_fields),
        cmocka_unit_test(the_largest_shader_packs_and_a_larger_is_refused),
        cmocka_unit_test(similar_effects_compress_against_each_other),
        cmocka_unit_test(an_edit_changes_and_fetches_little),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
