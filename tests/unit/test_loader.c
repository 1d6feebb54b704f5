/* The loader's interface, on sound archives. */
#include "archive_fixture.h"
#include "base/file.h"
#include "pack/unpack.h"

#include <setjmp.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

enum { DRAW = 1 << SMAP_STAGE_VS | 1 << SMAP_STAGE_PS };

typedef struct opened {
    efc_buf bytes;
    smap_archive *map;
    const smap_effect *effect;
} opened;

static opened open_effect(const sample_effect *effects, uint32_t count, const char *name)
{
    opened o = {.bytes = sample_pack(effects, count, (sample_options){0})};
    uint32_t index = 0;
    assert_int_equal(smap_open(&(smap_desc){.data = o.bytes.data, .size = o.bytes.size}, &o.map), SMAP_OK);
    assert_int_equal(smap_effect_find(o.map, name, &index), SMAP_OK);
    assert_int_equal(smap_effect_load(o.map, index, &o.effect), SMAP_OK);
    return o;
}

static opened open_lit(void)
{
    return open_effect(sample_small_effects(), SMALL_EFFECT_COUNT, "System::Lit");
}

static opened open_pass(const sample_pass *pass)
{
    return open_effect(&(sample_effect){"e", NULL, pass, 1}, 1, "e");
}

static void close_opened(opened o)
{
    smap_free(o.map, o.effect);
    smap_close(o.map);
    efc_buf_free(&o.bytes);
}

/* The other tests compare records through their layouts, which would hide a field that a layout lacks. */
static void every_field_arrives(void **state)
{
    (void)state;
    opened o = open_lit();
    smap_info info = smap_get_info(o.map);
    assert_true(info.size == o.bytes.size && info.format_version == 1 && info.effect_count == 4 &&
                info.material_count == 2);
    assert_true(info.clip_space == SMAP_CLIP_NATIVE && info.matrix_rules == SMAP_MATRIX_COLUMN);
    assert_int_equal(info.target_mask, 1 << SMAP_TARGET_SPIRV | 1 << SMAP_TARGET_MSL);

    const smap_effect *e = o.effect;
    assert_string_equal(e->name, "lit");
    assert_true(e->render_queue == 2450 && e->properties[0].values[3] == 1e-20F && !e->properties[0].keyword);
    assert_string_equal(e->properties[1].keyword, "A0_1");
    assert_string_equal(e->textures[0].image, "white");
    smap_sampling s = e->textures[0].sampling;
    assert_true(s.filter == SMAP_FILTER_TRILINEAR && s.wrap_u == SMAP_WRAP_CLAMP &&
                s.wrap_v == SMAP_WRAP_MIRROR);
    s = e->textures[1].sampling;
    assert_true(e->textures[1].dimension == SMAP_DIMENSION_CUBE && s.has_compare &&
                s.compare == SMAP_COMPARE_GEQUAL);
    const smap_material *m = e->presets;
    assert_string_equal(m->effect, "lit");
    assert_true(m->keywords[0].on && !m->keywords[1].on && m->state_mask == 1 && m->has_render_queue);
    assert_true(m->render_queue == -3000 && m->sort_mode == SMAP_SORT_BY_DEPTH && m->use_instance);
    assert_true(m->states.value[SMAP_STATE_DEPTH_BIAS] == -1.5F && m->property_count == 2 &&
                m->texture_count == 2);
    assert_string_equal(e->passes[0].light_mode, "Forward");
    assert_true(e->passes[0].use_material_render_states && !e->passes[1].use_material_render_states);
    assert_memory_equal(&e->passes[0].states, &sample_states, sizeof sample_states);

    smap_variant variant;
    const smap_reflection *r;
    assert_int_equal(smap_variant_find(&e->passes[0], 1, &variant), SMAP_OK);
    assert_int_equal(smap_reflection_load(o.map, variant.shaders[SMAP_STAGE_PS], SMAP_TARGET_MSL, &r),
                     SMAP_OK);
    assert_string_equal(r->entry_point, "main0");
    const smap_resource *t = &r->resources[0], *b = &r->resources[1];
    assert_true(t->kind == SMAP_RESOURCE_TEXTURE && t->used && t->set == 1 && t->binding == 300 &&
                t->msl_index == 2);
    assert_true(t->gl_index == SMAP_NONE && t->array_count == 4 && t->dimension == SMAP_DIMENSION_2D &&
                !t->gl_name);
    assert_true(t->scalar == SMAP_SCALAR_INT && t->arrayed && t->multisampled && t->comparison);
    assert_true(b->writable && b->size == 160 && b->default_size == 3 && b->defaults[2] == 2 &&
                b->gl_name[0] == 'G');
    const smap_uniform *u = b->members;
    assert_true(u->rows == 3 && u->columns == 4 && u->offset == 16 && u->d3d_offset == 12 &&
                u->array_count == 2);
    assert_true(u->array_stride == 64 && u->matrix_stride == 16 && u->row_major && u->has_default);
    assert_true(u->gl_name[0] == 'u' && u[1].scalar == SMAP_SCALAR_UINT && r->pairs->sampler == SMAP_NONE);
    const smap_attribute *a = r->outputs;
    assert_true(a->semantic[0] == 'T' && a->gl_name[0] == 'a' && a->semantic_index == 1 && a->location == 5);
    assert_true(a->components == 2 && a->used && r->constants->id == 7 &&
                r->constants->default_bits == 0xFFFFFFF0U);
    assert_true(r->extension_count == 1 && r->workgroup_size[1] == 4 && r->clip_distance_count == 2 &&
                r->has_flat_varyings);
    smap_free(o.map, r);
    close_opened(o);
}

static void names_and_aliases_are_found(void **state)
{
    (void)state;
    const sample_pass *pass = sample_small_effects()->passes;
    sample_effect effects[] = {
        {"a", "ab", pass, 1}, {"ab", "twice", pass, 1}, {"b", "twice", pass, 1}, {"\xC3\xA9", "A", pass, 1}};
    opened o = open_effect(effects, 4, "a");
    static const struct {
        const char *name;
        uint32_t index;
    } cases[] = {{"a", 0},        {"ab", 1},         {"b", 2},
                 {"A", 3},        {"\xC3\xA9", 3},   {"twice", SMAP_NONE},
                 {"", SMAP_NONE}, {"abc", SMAP_NONE}};
    for (size_t i = 0; i < EFC_COUNT(cases); i++) {
        uint32_t index = SMAP_NONE;
        assert_int_equal(smap_effect_find(o.map, cases[i].name, &index),
                         cases[i].index == SMAP_NONE ? SMAP_ERROR_NOT_FOUND : SMAP_OK);
        assert_int_equal(index, cases[i].index);
    }
    const smap_effect *effect;
    assert_int_equal(smap_effect_load(o.map, 4, &effect), SMAP_ERROR_NOT_FOUND);
    close_opened(o);
}

static void keywords_resolve_in_layers(void **state)
{
    (void)state;
    const smap_axis axes[] = {
        {(const char *[]){"", "FOG", "HAZE"}, 3, 0, 2},
        {(const char *[]){"LEVEL=0", "LEVEL=1", "LEVEL=2"}, 3, 2, 2},
    };
    const smap_pass pass = {.axes = axes, .axis_count = 2};
    smap_key key = 0;
    assert_int_equal(
        smap_key_resolve(&pass, (const char *[]){"HAZE", "LEVEL=2", "OTHER=3", "", "HAZE"}, 5, &key),
        SMAP_OK);
    assert_int_equal(key, 2 | 2 << 2);
    assert_int_equal(smap_key_resolve(&pass, (const char *[]){"FOG=1"}, 1, &key), SMAP_OK);
    assert_int_equal(key, 1 | 2 << 2);
    assert_int_equal(smap_key_resolve(&pass, (const char *[]){"HAZE", "FOG"}, 2, &key),
                     SMAP_ERROR_CONFLICTING_KEYWORDS);
    assert_int_equal(smap_key_resolve(&pass, (const char *[]){"HAZE", "LEVEL=7"}, 2, &key),
                     SMAP_ERROR_VARIANT_NOT_BUILT);
    assert_int_equal(key, 1 | 2 << 2);

    char text[32];
    assert_int_equal(smap_key_describe(&pass, key, NULL, 0), 11);
    assert_int_equal(smap_key_describe(&pass, key, text, 6), 11);
    assert_string_equal(text, "FOG,L");
    smap_pass passes[11] = {[10] = pass};
    smap_effect effect = {.name = "sky", .passes = passes, .pass_count = 11};
    assert_int_equal(smap_usage_line(&effect, 10, key, text, sizeof text), 19);
    assert_string_equal(text, "sky\t10\tFOG,LEVEL=2\n");
    smap_usage_line(&effect, 0, 0, text, sizeof text);
    assert_string_equal(text, "sky\t0\t\n");
}

static uint32_t distance(const smap_pass *pass, smap_key a, smap_key b)
{
    efc_choice left = efc_choice_of_key(pass, a), right = efc_choice_of_key(pass, b);
    uint32_t count = 0;
    for (uint32_t axis = 0; axis < pass->axis_count; axis++)
        count += left.member[axis] != right.member[axis];
    return count;
}

static bool is_valid(const smap_pass *pass, smap_key key)
{
    efc_choice choice = efc_choice_of_key(pass, key);
    bool valid = efc_key_of_choice(pass, &choice) == key;
    for (uint32_t a = 0; a < pass->axis_count; a++)
        valid &= choice.member[a] < pass->axes[a].keyword_count;
    return valid;
}

static bool is_built(const smap_pass *pass, const sample_pass *from, smap_key key)
{
    efc_choice choice = efc_choice_of_key(pass, key);
    return is_valid(pass, key) && sample_is_built(from, &choice);
}

static void check_key(const smap_pass *pass, const sample_pass *from, smap_key key, uint64_t *built_count)
{
    bool valid = is_valid(pass, key), built = is_built(pass, from, key);
    *built_count += built;
    smap_variant variant;
    assert_int_equal(smap_variant_find(pass, key, &variant), built ? SMAP_OK : SMAP_ERROR_VARIANT_NOT_BUILT);

    smap_key nearest, other;
    assert_int_equal(smap_variant_nearest(pass, key, &nearest), SMAP_OK);
    assert_int_equal(smap_variant_find(pass, nearest, &variant), SMAP_OK);
    for (uint64_t n = 0; valid && smap_variant_key(pass, n, &other) == SMAP_OK; n++)
        assert_true(distance(pass, key, nearest) <= distance(pass, key, other));
}

static void lookups_are_strict_and_nearest_is_nearest(void **state)
{
    (void)state;
    for (uint64_t round = 0, seed = 3; round < 20; round++) {
        efc_box boxes[3];
        sample_pass from = {"s", 6, {3, 2, 1, 5, 2, 3}, {9, 48}, DRAW, 1, 0, NULL, boxes, 3};
        for (uint32_t b = 0; b < 3; b++)
            for (uint32_t a = 0; a < from.axis_count; a++)
                boxes[b].members[a] =
                    sample_random(&seed) | 1U << sample_random(&seed) % from.member_counts[a];
        opened o = open_pass(&from);
        const smap_pass *pass = o.effect->passes;
        uint64_t built_count = 0;
        for (smap_key key = 0; key < 1024; key++)
            check_key(pass, &from, key, &built_count);
        assert_int_equal(pass->variant_count, built_count);
        efc_table keys = {0};
        smap_key key;
        for (uint64_t n = 0; smap_variant_key(pass, n, &key) == SMAP_OK; n++)
            efc_table_add(&keys, (efc_hash){key, 0}, 0);
        assert_int_equal(keys.count, built_count);
        efc_table_free(&keys);
        close_opened(o);
    }
}

/* Boxes that leave none, few or many of 30 axes free are found by hashing, walking and jumping. */
static void long_keys_are_found_in_any_kind_of_space(void **state)
{
    (void)state;
    static const uint32_t free_axes[] = {0, 2, 12, 25};
    uint64_t seed = 6;
    for (size_t kind = 0; kind < EFC_COUNT(free_axes); kind++) {
        efc_box boxes[40];
        sample_pass from = {"s", 30, {0}, {1U << 29, 1U << 28 | 1U << 13 | 3}, DRAW, 2, 0, NULL, boxes, 40};
        for (uint32_t a = 0; a < from.axis_count; a++) {
            from.member_counts[a] = a % 2 ? 2 : 3;
            for (uint32_t b = 0; b < from.box_count; b++)
                boxes[b].members[a] =
                    a < free_axes[kind] ? UINT64_MAX : 1U << sample_random(&seed) % from.member_counts[a];
        }
        opened o = open_pass(&from);
        const smap_pass *pass = o.effect->passes;
        efc_buf expected = {0};
        for (int i = 0; i < 2000; i++) {
            smap_key key;
            smap_variant variant;
            assert_int_equal(smap_variant_key(pass, sample_random(&seed) % pass->variant_count, &key),
                             SMAP_OK);
            key ^= (smap_key)(i % 2) << sample_random(&seed) % 48;
            efc_choice choice = efc_choice_of_key(pass, key);
            bool built = is_built(pass, &from, key);
            assert_true(built || i % 2);
            assert_int_equal(smap_variant_find(pass, key, &variant),
                             built ? SMAP_OK : SMAP_ERROR_VARIANT_NOT_BUILT);
            for (int stage = 0; built && stage <= SMAP_STAGE_PS; stage++) {
                char code[1024];
                assert_int_equal(
                    smap_code_fetch(o.map, variant.shaders[stage], SMAP_TARGET_GLSL, code, sizeof code, NULL),
                    SMAP_OK);
                sample_code(&expected, &from, &choice, stage, SMAP_TARGET_GLSL);
                assert_string_equal(code, expected.data);
            }
        }
        efc_buf_free(&expected);
        close_opened(o);
    }
}

static void keys_may_fill_all_their_bits(void **state)
{
    (void)state;
    sample_pass from = {"s", 64, {0}, {1, (uint64_t)1 << 63}, DRAW, 1, 0, NULL, NULL, 0};
    memset(from.member_counts, 2, sizeof from.member_counts);
    opened o = open_pass(&from);
    const smap_pass *pass = o.effect->passes;
    smap_variant none, all;
    smap_key key;
    assert_true(pass->variant_count == UINT64_MAX);
    assert_int_equal(smap_variant_find(pass, 0, &none), SMAP_OK);
    assert_int_equal(smap_variant_find(pass, UINT64_MAX - 1, &all), SMAP_OK);
    assert_int_equal(all.shaders[SMAP_STAGE_VS], none.shaders[SMAP_STAGE_VS]);
    assert_int_not_equal(all.shaders[SMAP_STAGE_PS], none.shaders[SMAP_STAGE_PS]);
    assert_int_equal(smap_variant_key(pass, 1, &key), SMAP_OK);
    assert_true(key == (uint64_t)1 << 63);
    close_opened(o);
}

static void what_is_absent_has_its_own_error(void **state)
{
    (void)state;
    opened o = open_lit();
    smap_key key;
    smap_variant variant;
    const smap_pass *empty = &o.effect->passes[2];
    assert_int_equal(empty->variant_count, 0);
    assert_int_equal(smap_variant_find(empty, 0, &variant), SMAP_ERROR_VARIANT_NOT_BUILT);
    assert_int_equal(smap_variant_nearest(empty, 0, &key), SMAP_ERROR_VARIANT_NOT_BUILT);
    assert_int_equal(smap_variant_key(empty, 0, &key), SMAP_ERROR_NOT_FOUND);

    assert_int_equal(smap_variant_find(&o.effect->passes[1], 0, &variant), SMAP_OK);
    smap_shader shader = variant.shaders[SMAP_STAGE_PS];
    const struct {
        smap_shader shader;
        smap_target target;
        smap_result result;
    } cases[] = {
        {shader, SMAP_TARGET_SPIRV, SMAP_ERROR_TARGET_NOT_BUILT},
        {shader, SMAP_TARGET_GLSL, SMAP_ERROR_TARGET_NOT_BUILT},
        {shader, SMAP_TARGET_COUNT, SMAP_ERROR_TARGET_NOT_BUILT},
        {shader + 100, SMAP_TARGET_MSL, SMAP_ERROR_NOT_FOUND},
        {variant.shaders[SMAP_STAGE_CS], SMAP_TARGET_MSL, SMAP_ERROR_NOT_FOUND},
    };
    size_t size;
    for (size_t i = 0; i < EFC_COUNT(cases); i++) {
        const smap_reflection *reflection;
        assert_int_equal(smap_code_size(o.map, cases[i].shader, cases[i].target, &size), cases[i].result);
        assert_int_equal(smap_reflection_load(o.map, cases[i].shader, cases[i].target, &reflection),
                         cases[i].result);
    }
    char code[1024];
    assert_int_equal(smap_code_size(o.map, shader, SMAP_TARGET_MSL, &size), SMAP_OK);
    assert_int_equal(smap_code_fetch(o.map, shader, SMAP_TARGET_MSL, code, size - 1, NULL),
                     SMAP_ERROR_BUFFER_TOO_SMALL);
    close_opened(o);
}

typedef struct ledger {
    size_t allowed, made, live, bytes;
} ledger;

static void *counted_allocate(void *user, size_t size)
{
    ledger *l = user;
    if (l->made == l->allowed)
        return NULL;
    l->made++, l->live++, l->bytes += size;
    return malloc(size);
}

static void counted_release(void *user, void *memory)
{
    ((ledger *)user)->live--;
    free(memory);
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    const sample_effect *effects = sample_small_effects();
    efc_buf bytes = sample_pack(effects, SMALL_EFFECT_COUNT, (sample_options){0});
    smap_result result = SMAP_ERROR_OUT_OF_MEMORY;
    for (size_t allowed = 0; result == SMAP_ERROR_OUT_OF_MEMORY; allowed++) {
        ledger l = {.allowed = allowed};
        smap_archive *map;
        result = smap_open(
            &(smap_desc){NULL, bytes.data, bytes.size, {counted_allocate, counted_release, &l}}, &map);
        assert_in_range(l.bytes, 0, 512);
        if (result == SMAP_OK && (result = smap_verify(map)) == SMAP_OK)
            result = sample_compare(map, effects, SMALL_EFFECT_COUNT);
        smap_close(map);
        assert_int_equal(l.live, 0);
    }
    assert_int_equal(result, SMAP_OK);
    efc_buf_free(&bytes);
}

static void an_open_archive_outlives_its_file(void **state)
{
    (void)state;
    char path[] = "/tmp/effectc-loader-XXXXXX";
    close(mkstemp(path));
    smap_archive *map;
    assert_int_equal(smap_open(&(smap_desc){.path = path}, &map), SMAP_ERROR_TRUNCATED);
    assert_int_equal(smap_open(&(smap_desc){.path = "/tmp"}, &map), SMAP_ERROR_IO);
    const sample_effect *effects = sample_small_effects();
    efc_buf old = sample_pack(effects, SMALL_EFFECT_COUNT, (sample_options){0}),
            newer = sample_pack(effects, 1, (sample_options){0});
    assert_int_equal(efc_file_replace(path, efc_buf_str(&old)), 0);
    assert_int_equal(smap_open(&(smap_desc){.path = path}, &map), SMAP_OK);
    assert_int_equal(efc_file_replace(path, efc_buf_str(&old)), 0);
    assert_false(smap_has_newer(map));
    assert_int_equal(efc_file_replace(path, (efc_str){newer.data, newer.size - 1}), 0);
    assert_false(smap_has_newer(map));
    assert_int_equal(efc_file_replace(path, efc_buf_str(&newer)), 0);
    assert_true(smap_has_newer(map));
    assert_int_equal(efc_file_remove(path), 0);
    assert_false(smap_has_newer(map));
    assert_int_equal(sample_compare(map, effects, SMALL_EFFECT_COUNT), SMAP_OK);
    smap_close(map);
    assert_int_equal(smap_open(&(smap_desc){.path = path}, &map), SMAP_ERROR_IO);
    efc_buf_free(&old);
    efc_buf_free(&newer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_arrives),
        cmocka_unit_test(names_and_aliases_are_found),
        cmocka_unit_test(keywords_resolve_in_layers),
        cmocka_unit_test(lookups_are_strict_and_nearest_is_nearest),
        cmocka_unit_test(long_keys_are_found_in_any_kind_of_space),
        cmocka_unit_test(keys_may_fill_all_their_bits),
        cmocka_unit_test(what_is_absent_has_its_own_error),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(an_open_archive_outlives_its_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
