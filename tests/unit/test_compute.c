/* Buffers, atomics, waves and writable textures mean what HLSL says, with Vulkan and OpenGL. */
#include "draw_scene.h"

#include <stdlib.h>

enum { WORDS = 16 };

/* The bits of some floats. */
enum {
    F1 = 0x3F800000,
    F2 = 0x40000000,
    F3 = 0x40400000,
    F4 = 0x40800000,
    F5 = 0x40A00000,
    F6 = 0x40C00000,
    F7 = 0x40E00000,
};

static const struct buffer {
    const char *name;
    uint32_t before[WORDS], after[WORDS];
} buffers[] = {
    /* In std430 an Item is: on, a gap, pair, and the two rows of turn. */
    {"Items", {0, 0, F1, F2, F3, F4, F5, F6}, {0, 0, F1, F2, F3, F4, F7, F7, 1, 0, F2, F4, F3, F1, F2, F6}},
    {"Raw", {10, 20, F2, 3}, {11, 20, F2, 3, 20, 10, F6}},
    {"Matrices", {1, 2, 3, 4}, {1, 2, 3, 4, 1, 3, 2, 4}},
    {"Queue", {0}, {0, 0, 0, 7, 7}},
    {"Queue@count", {3}, {5}},
    {"Results", {0}, {2, 32, 64, 10, 1, 1 + 20 + 3 + 40, 1 + 2 + 3 + 4}},
};

static void a_dispatch_leaves_the_right_words(void **state)
{
    scene *s = *state;
    smd_material *job = scene_material(s, "buffers");
    smd_params *params = smd_material_params(job);
    smd_buffer *made[LENGTH(buffers)];
    for (size_t i = 0; i < LENGTH(buffers); i++) {
        made[i] = smd_buffer_create(s->context, buffers[i].before, sizeof buffers[i].before);
        assert_true(smd_set_buffer(params, buffers[i].name, made[i]));
    }
    smd_texture_desc picture = {
        .format = SMD_FORMAT_RGBA32F, .width = 2, .writable = true, .sampling.filter = SMAP_FILTER_POINT};
    smd_set_texture(params, "Picture", scene_texture(s, picture));
    s->frame.dispatches = &(smd_dispatch){.material = job, .groups = {1}};
    s->frame.dispatch_count = 1;
    scene_draw(s);
    for (size_t i = 0; i < LENGTH(buffers); i++) {
        uint32_t words[WORDS];
        assert_true(smd_buffer_read(made[i], 0, words, sizeof words));
        for (size_t k = 0; k < WORDS; k++)
            if (words[k] != buffers[i].after[k])
                fail_msg("word %zu of %s is %#x, not %#x", k, buffers[i].name, words[k], buffers[i].after[k]);
    }
}

/* Runs one group of 64 threads of a shader that includes check.hlsl. */
static void expect_checks_to_hold(scene *s, smd_material *job)
{
    uint32_t verdict[2] = {0};
    smd_buffer *buffer = smd_buffer_create(s->context, verdict, sizeof verdict);
    assert_true(smd_set_buffer(smd_material_params(job), "Verdict", buffer));
    s->frame.dispatches = &(smd_dispatch){.material = job, .groups = {1}};
    s->frame.dispatch_count = 1;
    scene_draw(s);
    assert_true(smd_buffer_read(buffer, 0, verdict, sizeof verdict));
    assert_int_equal(verdict[0], 64);
    if (verdict[1])
        fail_msg("the check on line %u of the shader failed", verdict[1]);
}

static void interlocked_functions_and_counters_give_their_values(void **state)
{
    static const char *const names[] = {"Signed", "Raw", "Stack", "Stack@count", "Source"};
    static const uint32_t words[] = {0, 1, 2, 3, 4};
    scene *s = *state;
    smd_material *job = scene_material(s, "atomics");
    smd_params *params = smd_material_params(job);
    for (size_t i = 0; i < LENGTH(names); i++)
        assert_true(smd_set_buffer(params, names[i], smd_buffer_create(s->context, words, sizeof words)));
    assert_true(smd_set_buffer(params, "Source@count", smd_buffer_create(s->context, &words[3], 4)));
    expect_checks_to_hold(s, job);
}

static void wave_functions_give_their_values(void **state)
{
    expect_checks_to_hold(*state, scene_material(*state, "waves"));
}

int main(void)
{
    static const smd_backend backends[] = {SMD_BACKEND_VULKAN, SMD_BACKEND_GL};
    static const struct CMUnitTest tests[] = {
        SCENE_TEST(a_dispatch_leaves_the_right_words),
        SCENE_TEST(interlocked_functions_and_counters_give_their_values)};
    static const struct CMUnitTest vulkan_tests[] = {SCENE_TEST(wave_functions_give_their_values)};
    const char *archive = scene_file("compute");
    int failures = !scene_build(archive, "tests/compute", "--target", "spirv,glsl430", NULL);
    for (size_t i = 0; i < LENGTH(backends) && !failures; i++) {
        static scene s;
        s = (scene){.desc = {.backend = backends[i], .headless = true, .debug = true}, .archive = archive};
        failures += !scene_open(&s) || cmocka_run_group_tests(tests, NULL, NULL);
        if (!failures && backends[i] == SMD_BACKEND_VULKAN)
            failures += cmocka_run_group_tests(vulkan_tests, NULL, NULL);
        failures += !scene_close(&s);
    }
    scene_remove_files();
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
