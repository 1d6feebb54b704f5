/* Textures, samplers, targets and compute. */
#include "draw_scene.h"

#include <math.h>
#include <string.h>

static const uint8_t black_and_white[] = {0, 0, 0, 255, 255, 255, 255, 255};

/* A quad whose u runs from 0 to 2, so that pixel x samples at (x + 0.5) / 4. */
static smd_mesh *twice_across(scene *s)
{
    static const float vertices[3][4] = {{-1, 1, 0, 0}, {-1, -3, 0, 0}, {3, 1, 4, 0}};
    const smd_attribute attributes[] = {
        {"POSITION", 2, vertices, sizeof *vertices, SMD_COMPONENT_FLOAT, false},
        {"TEXCOORD", 2, &vertices[0][2], sizeof *vertices, SMD_COMPONENT_FLOAT, false}};
    return smd_mesh_create(
        s->context, &(smd_mesh_desc){.attributes = attributes, .attribute_count = 2, .vertex_count = 3});
}

static void filters_and_wraps_work(void **state)
{
    static const struct {
        smap_filter filter;
        smap_wrap wrap;
        float row[SCENE_SIZE];
    } cases[] = {
        {SMAP_FILTER_POINT, SMAP_WRAP_CLAMP, {0, 0, 1, 1, 1, 1, 1, 1}},
        {SMAP_FILTER_POINT, SMAP_WRAP_REPEAT, {0, 0, 1, 1, 0, 0, 1, 1}},
        {SMAP_FILTER_POINT, SMAP_WRAP_MIRROR, {0, 0, 1, 1, 1, 1, 0, 0}},
        {SMAP_FILTER_BILINEAR, SMAP_WRAP_CLAMP, {0, 0.25f, 0.75f, 1, 1, 1, 1, 1}},
        {SMAP_FILTER_UNSET, SMAP_WRAP_UNSET, {0.25f, 0.25f, 0.75f, 0.75f, 0.25f, 0.25f, 0.75f, 0.75f}},
    };
    scene *s = *state;
    smd_material *material = scene_material(s, "paint");
    smd_mesh *mesh = twice_across(s);
    smd_set_texture(smd_material_params(material), "Tex",
                    scene_texture(s, (smd_texture_desc){.width = 2, .pixels = black_and_white}));
    for (size_t i = 0; i < LENGTH(cases); i++) {
        smd_set_sampling(smd_material_params(material), "Tex",
                         (smap_sampling){.filter = cases[i].filter, .wrap_u = cases[i].wrap});
        scene_draw_one(s, material, mesh);
        for (int x = 0; x < SCENE_SIZE; x++)
            EXPECT_PIXEL(s, x, 4, cases[i].row[x], cases[i].row[x], cases[i].row[x], 1);
    }
}

static void the_material_beats_the_effect_which_beats_the_texture_in_sampling(void **state)
{
    scene *s = *state;
    smd_material *material = scene_material(s, "own_states"); /* point and clamp */
    smd_mesh *mesh = twice_across(s);
    smd_set_texture(smd_material_params(material), "Tex",
                    scene_texture(s, (smd_texture_desc){.width = 2, .pixels = black_and_white}));
    scene_draw_one(s, material, mesh);
    EXPECT_PIXEL(s, 4, 4, 0, 1, 0, 1);
    smd_set_sampling(smd_material_params(material), "Smp", (smap_sampling){.wrap_u = SMAP_WRAP_REPEAT});
    scene_draw_one(s, material, mesh);
    EXPECT_PIXEL(s, 4, 4, 0, 0, 0, 1);
}

static void a_depth_texture_is_compared_and_read(void **state)
{
    scene *s = *state;
    smd_material *material = scene_material(s, "tex_shadow_and_plain");
    smd_params *params = smd_material_params(material);
    scene_draw_one(s, material, s->triangle);
    EXPECT_COLOR(s, 0.2f, 0.4f, 1, 1);
    smd_set_texture(params, "Shadow",
                    scene_texture(s, (smd_texture_desc){.format = SMD_FORMAT_DEPTH, .pixels = VALUES(0.6f)}));
    scene_draw_one(s, material, s->triangle);
    EXPECT_COLOR(s, 0.2f, 0.4f, 0.6f, 1);
    smd_set_sampling(params, "Shadow", (smap_sampling){.has_compare = true, .compare = SMAP_COMPARE_GREATER});
    scene_draw_one(s, material, s->triangle);
    EXPECT_COLOR(s, 0.2f, 0.4f, 0.6f, 0);
}

static void a_depth_only_target_can_be_sampled(void **state)
{
    scene *s = *state;
    for (smd_depth_buffer depth = SMD_DEPTH_AND_STENCIL; depth <= SMD_DEPTH_ONLY; depth++) {
        smd_target *target = smd_target_create(
            s->context, &(smd_target_desc){.width = 4, .height = 4, .no_color = true, .depth = depth});
        smd_material *reader = scene_material(s, "tex_shadow_and_plain");
        smd_set_texture(smd_material_params(reader), "Shadow", smd_target_depth(target));
        smd_camera cameras[] = {s->camera, s->camera};
        cameras[0].layer_mask = 1;
        cameras[1].layer_mask = 2;
        s->frame.views = (smd_view[]){{target, 0, {0}, &cameras[0], 1}, {NULL, 0, {0}, &cameras[1], 1}};
        s->frame.view_count = 2;
        /* 3 from the camera, where depth runs from 1 to 9. */
        scene_submit(s, (smd_object){.material = scene_material(s, "depth_only"), .world = AT(0, 0, 2)});
        scene_submit(s, (smd_object){.mesh = s->triangle, .material = reader, .layer = 1});
        scene_draw(s);
        EXPECT_COLOR(s, 0.2f, 0.4f, 0.25f, 0);
        smd_target_destroy(target);
    }
}

static void textures_of_each_shape_are_read(void **state)
{
    static const uint8_t reds[6][4] = {{10}, {20}, {30}, {40}, {50}, {60}},
                         quarters[4][4] = {{0}, {40}, {80}, {200}};
    const struct {
        const char *name;
        smd_texture_desc desc;
        float red;
    } cases[SCENE_SIZE] = {
        {"Line", {.dimension = SMAP_DIMENSION_1D, .width = 2, .pixels = reds}, 20},
        {"Volume", {.dimension = SMAP_DIMENSION_3D, .layers = 2, .pixels = reds + 1}, 30},
        {"Cube", {.dimension = SMAP_DIMENSION_CUBE, .pixels = reds}, 40},
        {"Layers", {.layers = 2, .pixels = reds + 3}, 50},
        {"Pair[0]", {.pixels = reds + 5}, 60},
        {"Pair[1]", {.pixels = reds}, 10},
        {"Integers", {.format = SMD_FORMAT_R32UI, .pixels = (uint32_t[]){77}}, 77},
        {"Tex", {.width = 2, .height = 2, .pixels = quarters, .mipmaps = true}, (0 + 40 + 80 + 200) / 4.0f},
    };
    scene *s = *state;
    smd_material *material = scene_material(s, "shapes");
    for (size_t i = 0; i < LENGTH(cases); i++)
        smd_set_texture(smd_material_params(material), cases[i].name, scene_texture(s, cases[i].desc));
    scene_draw_one(s, material, s->triangle);
    for (int x = 0; x < SCENE_SIZE; x++)
        EXPECT_PIXEL(s, x, 0, cases[x].red / 255, 0, 0, cases[x].desc.format == SMD_FORMAT_R32UI);
}

/* The textures that tests/draw/methods.hlsl describes. */
static void set_numbered_textures(scene *s, smd_params *params)
{
    static const struct {
        const char *name, *old_name;
        smd_texture_desc desc;
    } shapes[] = {
        {"Line", "OldLine", {.dimension = SMAP_DIMENSION_1D, .mipmaps = true}},
        {"Image", "OldImage", {.mipmaps = true}},
        {"Layers", NULL, {.layers = 4, .mipmaps = true}},
        {"Volume", "OldVolume", {.dimension = SMAP_DIMENSION_3D, .layers = 4}},
        {"Cube", "OldCube", {.dimension = SMAP_DIMENSION_CUBE, .mipmaps = true}},
        {"Depth", NULL, {.format = SMD_FORMAT_DEPTH}},
        {"DepthLayers", NULL, {.format = SMD_FORMAT_DEPTH, .layers = 4}},
        {"DepthCube", NULL, {.dimension = SMAP_DIMENSION_CUBE, .format = SMD_FORMAT_DEPTH}},
    };
    uint8_t colors[6 * 16][4];
    float depths[LENGTH(colors)];
    for (size_t i = 0; i < LENGTH(colors); i++) {
        memcpy(colors[i], (uint8_t[]){i % 4 * 40, i / 4 % 4 * 40, i / 16 * 40, i % 16 * 10}, 4);
        depths[i] = (float)i / 128;
    }
    for (size_t i = 0; i < LENGTH(shapes); i++) {
        smd_texture_desc desc = shapes[i].desc;
        desc.width = 4;
        desc.height = desc.dimension == SMAP_DIMENSION_1D ? 1 : 4;
        desc.pixels = desc.format == SMD_FORMAT_DEPTH ? (const void *)depths : colors;
        desc.sampling.filter = SMAP_FILTER_POINT;
        smd_texture *texture = scene_texture(s, desc);
        smd_set_texture(params, shapes[i].name, texture);
        if (shapes[i].old_name)
            smd_set_texture(params, shapes[i].old_name, texture);
    }
}

static void every_texture_method_reads_the_right_texels(void **state)
{
    static const char *const effects[] = {"methods", "queries"};
    scene *s = *state;
    for (size_t i = 0; i < (s->desc.backend == SMD_BACKEND_GLES ? 1 : 2); i++) {
        smd_material *material = scene_material(s, effects[i]);
        set_numbered_textures(s, smd_material_params(material));
        scene_draw_one(s, material, s->triangle);
        EXPECT_COLOR(s, 0.2f, 0.4f, 0.6f, 1);
    }
}

static float to_srgb(float linear)
{
    return 1.055f * powf(linear, 1 / 2.4f) - 0.055f;
}

static void srgb_textures_decode_and_srgb_targets_blend_in_linear(void **state)
{
    scene *s = *state;
    smd_material *material = scene_paint(s, 1, 1, 1, 1);
    float linear = powf((128 / 255.0f + 0.055f) / 1.055f, 2.4f);
    smd_set_texture(smd_material_params(material), "Tex",
                    scene_texture(s, (smd_texture_desc){.format = SMD_FORMAT_SRGBA8,
                                                        .pixels = (uint8_t[]){128, 128, 128, 128}}));
    scene_draw_one(s, material, NULL);
    EXPECT_COLOR(s, linear, linear, linear, 128 / 255.0f);

    s->frame.back_buffer = smd_target_create(
        s->context,
        &(smd_target_desc){.width = SCENE_SIZE, .height = SCENE_SIZE, .colors = {SMD_FORMAT_SRGBA8}});
    s->camera.color[0] = 0.3f;
    scene_state(material, SMAP_STATE_BLEND_ON, 1);
    scene_state(material, SMAP_STATE_BLEND_DST, SMAP_BLEND_ONE);
    scene_draw_one(s, material, NULL);
    scene_read(s, smd_target_color(s->frame.back_buffer, 0));
    EXPECT_COLOR(s, to_srgb(linear + 0.3f), 128 / 255.0f, 128 / 255.0f, 0);
}

static void several_targets_are_drawn_at_once(void **state)
{
    scene *s = *state;
    smd_target *target = s->frame.back_buffer =
        smd_target_create(s->context, &(smd_target_desc){.width = SCENE_SIZE,
                                                         .height = SCENE_SIZE,
                                                         .color_count = 3,
                                                         .colors[2] = SMD_FORMAT_RGBA32F,
                                                         .depth = SMD_DEPTH_NONE});
    smd_material *material = scene_material(s, "two_targets");
    SET_VALUES(smd_material_params(material), "Color", 0.25f, 0.5f, 0.75f, 8);
    s->camera.color[1] = 1;
    scene_draw_one(s, material, s->triangle);
    scene_read(s, smd_target_color(target, 0));
    EXPECT_COLOR(s, 0.25f, 0.5f, 0.75f, 1);
    scene_read(s, smd_target_color(target, 1)); /* the shader does not write this one */
    EXPECT_COLOR(s, 0, 1, 0, 0);
    float floats[SCENE_SIZE * SCENE_SIZE * 4];
    assert_true(smd_texture_read(smd_target_color(target, 2), floats, sizeof floats));
    assert_memory_equal(floats, VALUES(8, 0.75f, 0.5f, 0.25f), 4 * sizeof *floats);
}

static void compute_writes_buffers_and_textures_before_the_frame_is_drawn(void **state)
{
    static const uint32_t numbers[SCENE_SIZE] = {3, 1, 4, 15, 9, 2, 6, 5}, offset = 1u << 30 | 1;
    scene *s = *state;
    smd_material *job = scene_material(s, "compute"), *viewer = scene_material(s, "paint");
    smd_params *params = smd_material_params(job);
    smd_buffer *input = smd_buffer_create(s->context, NULL, sizeof numbers),
               *output = smd_buffer_create(s->context, NULL, sizeof numbers);
    smd_texture *picture = scene_texture(s, (smd_texture_desc){.format = SMD_FORMAT_RGBA32F,
                                                               .width = SCENE_SIZE,
                                                               .writable = true,
                                                               .sampling.filter = SMAP_FILTER_POINT});
    assert_true(smd_buffer_write(input, 0, numbers, sizeof numbers));
    smd_set_ints(params, "Offset", (const int32_t *)&offset, 1);
    smd_set_buffer(params, "Numbers", input);
    smd_set_buffer(params, "Squares", output);
    s->frame.dispatches = &(smd_dispatch){.material = job, .groups = {2}};
    s->frame.dispatch_count = 1;
    scene_draw(s);
    scene_expect_log(s, "no writable texture is set for 'Picture'");

    smd_set_texture(params, "Picture", picture);
    smd_set_texture(smd_material_params(viewer), "Tex", picture);
    scene_draw_one(s, viewer, NULL);
    assert_int_equal(s->counters.dispatches, 2);
    uint32_t squares[SCENE_SIZE];
    assert_true(smd_buffer_read(output, 0, squares, sizeof squares));
    for (int x = 0; x < SCENE_SIZE; x++) {
        assert_int_equal(squares[x], numbers[x] * numbers[x] + offset);
        EXPECT_PIXEL(s, x, 4, (float)x / 10, (float)(numbers[x] * numbers[x]) / 255, 0, 1);
    }
    assert_false(smd_buffer_read(output, 1, squares, sizeof squares));
    scene_expect_log(s, "outside a buffer of 32");
}

static void a_texture_that_cannot_be_read_skips_the_draw(void **state)
{
    scene *s = *state;
    smd_material *material = scene_material(s, "paint");
    smd_set_texture(smd_material_params(material), "Tex", smd_target_color(s->target, 0));
    scene_draw_one(s, material, NULL);
    scene_expect_log(s, "'Tex' belongs to the target that is being drawn");
    smd_set_texture(smd_material_params(material), "Tex",
                    scene_texture(s, (smd_texture_desc){.dimension = SMAP_DIMENSION_CUBE}));
    scene_draw_one(s, material, NULL);
    scene_expect_log(s, "'Tex' has other dimensions");
    assert_int_equal(s->counters.skipped, 1);
    assert_null(smd_target_create(s->context, &(smd_target_desc){.width = 1u << 20, .height = 1}));
    scene_expect_log(s, "too large");
}

static const struct CMUnitTest tests[] = {
    SCENE_TEST(filters_and_wraps_work),
    SCENE_TEST(the_material_beats_the_effect_which_beats_the_texture_in_sampling),
    SCENE_TEST(a_depth_texture_is_compared_and_read),
    SCENE_TEST(a_depth_only_target_can_be_sampled),
    SCENE_TEST(textures_of_each_shape_are_read),
    SCENE_TEST(every_texture_method_reads_the_right_texels),
    SCENE_TEST(srgb_textures_decode_and_srgb_targets_blend_in_linear),
    SCENE_TEST(several_targets_are_drawn_at_once),
    SCENE_TEST(compute_writes_buffers_and_textures_before_the_frame_is_drawn),
    SCENE_TEST(a_texture_that_cannot_be_read_skips_the_draw),
};

const scene_suite resources_suite = {tests, LENGTH(tests), 1};
