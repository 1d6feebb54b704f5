/* Every render state, against the formulas that define it. */
#include "draw_scene.h"

#include <math.h>
#include <string.h>

static const float source[4] = {0.8f, 0.4f, 0.2f, 0.6f}, backdrop[4] = {0.2f, 0.6f, 0.4f, 0.8f},
                   constant[4] = {0.1f, 0.3f, 0.9f, 0.7f};

/* ---- Blending ---- */

static float factor(smap_blend_factor kind, int channel)
{
    const float saturate = channel == 3 ? 1 : fminf(source[3], 1 - backdrop[3]);
    const float values[] = {0,
                            1,
                            source[channel],
                            1 - source[channel],
                            source[3],
                            1 - source[3],
                            backdrop[3],
                            1 - backdrop[3],
                            backdrop[channel],
                            1 - backdrop[channel],
                            saturate,
                            constant[channel],
                            1 - constant[channel],
                            constant[3],
                            1 - constant[3]};
    return values[kind];
}

static smd_material *blending_material(scene *s)
{
    smd_material *material = scene_paint(s, source[0], source[1], source[2], source[3]);
    memcpy(s->camera.color, backdrop, sizeof backdrop);
    memcpy(s->camera.blend_color, constant, sizeof constant);
    scene_state(material, SMAP_STATE_BLEND_ON, 1);
    return material;
}

static void each_blend_factor_works_for_colour_and_alpha_apart(void **state)
{
    enum { FACTORS = SMAP_BLEND_ONE_MINUS_CONSTANT_ALPHA + 1 };
    scene *s = *state;
    smd_material *material = blending_material(s);
    scene_state(material, SMAP_STATE_BLEND_FUNC, SMAP_BLEND_OP_ADD);
    for (int i = 0; i < FACTORS; i++) {
        const int kinds[] = {i, (i + 4) % FACTORS, (i + 7) % FACTORS, (i + 12) % FACTORS};
        for (int k = 0; k < 4; k++)
            scene_state(material, SMAP_STATE_BLEND_SRC + k, (float)kinds[k]);
        scene_draw_one(s, material, NULL);
        float want[4];
        for (int c = 0; c < 4; c++)
            want[c] =
                source[c] * factor(kinds[c == 3 ? 2 : 0], c) + backdrop[c] * factor(kinds[c == 3 ? 3 : 1], c);
        EXPECT_COLOR(s, want[0], want[1], want[2], want[3]);
    }
}

static void each_blend_function_works(void **state)
{
    scene *s = *state;
    smd_material *material = blending_material(s);
    for (int k = 0; k < 4; k++)
        scene_state(material, SMAP_STATE_BLEND_SRC + k, SMAP_BLEND_ONE);
    for (int op = SMAP_BLEND_OP_ADD; op <= SMAP_BLEND_OP_MAX; op++) {
        scene_state(material, SMAP_STATE_BLEND_FUNC, (float)op);
        scene_draw_one(s, material, NULL);
        float want[4];
        for (int c = 0; c < 4; c++)
            want[c] = VALUES(source[c] + backdrop[c], source[c] - backdrop[c], backdrop[c] - source[c],
                             fminf(source[c], backdrop[c]), fmaxf(source[c], backdrop[c]))[op];
        EXPECT_COLOR(s, want[0], want[1], want[2], want[3]);
    }
}

static void the_colour_mask_keeps_channels(void **state)
{
    scene *s = *state;
    smd_material *material = scene_paint(s, 1, 1, 1, 1);
    scene_state(material, SMAP_STATE_COLOR_WRITE, 1 | 4);
    scene_draw_one(s, material, NULL);
    EXPECT_COLOR(s, 1, 0, 1, 0);
    scene_state(material, SMAP_STATE_COLOR_WRITE, 2 | 8);
    scene_draw_one(s, material, NULL);
    EXPECT_COLOR(s, 0, 1, 0, 1);
}

static void a_pass_may_ignore_the_materials_states(void **state)
{
    scene *s = *state;
    smd_material *material = scene_material(s, "own_states");
    scene_state(material, SMAP_STATE_COLOR_WRITE, 15);
    scene_state(material, SMAP_STATE_CULL_FACE, SMAP_CULL_FRONT);
    scene_draw_one(s, material, NULL);
    EXPECT_COLOR(s, 0, 1, 0, 1);
    assert_true(smd_material_get_state(material, SMAP_STATE_COLOR_WRITE) == (2 | 8));
}

/* ---- Faces ---- */

static void culling_follows_the_front_face(void **state)
{
    static const struct {
        float on, face, front;
        bool drawn; /* the quad is counter-clockwise */
    } cases[] = {
        {1, SMAP_CULL_BACK, SMAP_WINDING_CCW, true},  {1, SMAP_CULL_FRONT, SMAP_WINDING_CCW, false},
        {1, SMAP_CULL_BACK, SMAP_WINDING_CW, false},  {1, SMAP_CULL_FRONT, SMAP_WINDING_CW, true},
        {0, SMAP_CULL_FRONT, SMAP_WINDING_CCW, true}, {1, SMAP_CULL_NONE, SMAP_WINDING_CW, true},
    };
    scene *s = *state;
    smd_material *material = scene_paint(s, 1, 1, 1, 1);
    for (size_t i = 0; i < LENGTH(cases); i++) {
        scene_state(material, SMAP_STATE_CULL_ON, cases[i].on);
        scene_state(material, SMAP_STATE_CULL_FACE, cases[i].face);
        scene_state(material, SMAP_STATE_FRONT_FACE, cases[i].front);
        scene_draw_one(s, material, NULL);
        EXPECT_COLOR(s, cases[i].drawn, cases[i].drawn, cases[i].drawn, cases[i].drawn);
    }
}

/* ---- Depth ---- */

static bool compares(smap_compare compare, int new_value, int old_value)
{
    return (const bool[]){false,
                          (new_value < old_value),
                          new_value == old_value,
                          new_value <= old_value,
                          (new_value > old_value),
                          new_value != old_value,
                          new_value >= old_value,
                          true}[compare];
}

/* A strip two pixels wide, starting at pixel 2 * column. */
static void submit_strip(scene *s, smd_material *material, int column, float z, int order)
{
    scene_submit(s, (smd_object){.material = material,
                                 .sort_order = order,
                                 .world = {0.25f, 0, 0, 0.5f * (float)column - 0.75f, 0, 1, 0, 0, 0, 0, 1, z,
                                           0, 0, 0, 1}});
}

static void each_depth_comparison_works(void **state)
{
    scene *s = *state;
    smd_material *wall = scene_paint(s, 0, 0, 0, 1), *probe = scene_paint(s, 1, 0, 0, 1);
    for (smap_compare compare = SMAP_COMPARE_NEVER; compare <= SMAP_COMPARE_ALWAYS; compare++) {
        scene_state(probe, SMAP_STATE_DEPTH_TEST_COMP, (float)compare);
        for (int column = 0; column < 3; column++) {
            submit_strip(s, wall, column, 0, 0);
            submit_strip(s, probe, column, (float)(1 - column), 1);
        }
        scene_draw(s);
        for (int column = 0; column < 3; column++)
            EXPECT_PIXEL(s, 2 * column, 4, compares(compare, column, 1), 0, 0, 1);
    }
}

/* Draws a red quad at z = 1, and then a green one at z. Returns whether the green one shows. */
static bool second_shows(scene *s, smd_material *first, smd_material *second, float z, float slope)
{
    smd_material_set_queue(second, 2001);
    scene_submit(
        s, (smd_object){.material = first, .world = {1, 0, 0, 0, 0, 1, 0, 0, slope, 0, 1, 1, 0, 0, 0, 1}});
    scene_submit(
        s, (smd_object){.material = second, .world = {1, 0, 0, 0, 0, 1, 0, 0, slope, 0, 1, z, 0, 0, 0, 1}});
    scene_draw(s);
    return s->pixels[4][4][1] == 255;
}

static void depth_writes_and_tests_switch_off(void **state)
{
    scene *s = *state;
    smd_material *red = scene_paint(s, 1, 0, 0, 1), *green = scene_paint(s, 0, 1, 0, 1);
    assert_false(second_shows(s, red, green, 0, 0));
    scene_state(green, SMAP_STATE_DEPTH_TEST_ON, 0);
    assert_true(second_shows(s, red, green, 0, 0));
    scene_state(green, SMAP_STATE_DEPTH_TEST_ON, 1);
    scene_state(red, SMAP_STATE_DEPTH_WRITE, 0);
    assert_true(second_shows(s, red, green, 0, 0));
}

static void depth_bias_moves_by_steps_and_by_slope(void **state)
{
    /* The depth range is 8 units in 2^24 steps, so 0.001 units are 2097 steps. */
    scene *s = *state;
    smd_material *red = scene_paint(s, 1, 0, 0, 1), *green = scene_paint(s, 0, 1, 0, 1);
    scene_state(green, SMAP_STATE_DEPTH_BIAS, -500);
    assert_false(second_shows(s, red, green, 0.999f, 0));
    scene_state(green, SMAP_STATE_DEPTH_BIAS, -8000);
    assert_true(second_shows(s, red, green, 0.999f, 0));

    /* With a slope of 1, depth changes by 0.25 units from pixel to pixel. */
    scene_state(green, SMAP_STATE_DEPTH_BIAS, 0);
    scene_state(green, SMAP_STATE_DEPTH_BIAS_SLOPE, -1);
    assert_true(second_shows(s, red, green, 0.8f, 1));
    assert_false(second_shows(s, red, green, 0.7f, 1));
    assert_false(second_shows(s, red, green, 0.8f, 0));
}

static void a_pass_with_no_pixel_shader_writes_only_depth(void **state)
{
    scene *s = *state;
    s->camera.color[2] = 1;
    assert_false(second_shows(s, scene_material(s, "depth_only"), scene_paint(s, 0, 1, 0, 1), 0, 0));
    EXPECT_COLOR(s, 0, 0, 1, 0);
}

/* ---- Stencil ---- */

static smd_material *stencil_material(scene *s, float red, smap_compare compare, int reference)
{
    smd_material *material = scene_paint(s, red, 0, 0, 1);
    scene_state(material, SMAP_STATE_STENCIL_TEST_ON, 1);
    scene_state(material, SMAP_STATE_STENCIL_COMP, (float)compare);
    scene_state(material, SMAP_STATE_STENCIL_REF, (float)reference);
    return material;
}

static void submit_stencil_value(scene *s, int column, int value)
{
    smd_material *material = stencil_material(s, 0, SMAP_COMPARE_ALWAYS, value);
    scene_state(material, SMAP_STATE_STENCIL_PASS, SMAP_STENCIL_REPLACE);
    submit_strip(s, material, column, 0, 0);
}

static void each_stencil_comparison_works_under_the_read_mask(void **state)
{
    scene *s = *state;
    for (smap_compare compare = SMAP_COMPARE_NEVER; compare <= SMAP_COMPARE_ALWAYS; compare++) {
        smd_material *probe = stencil_material(s, 1, compare, 0x45);
        scene_state(probe, SMAP_STATE_STENCIL_READ_MASK, 0x0f);
        for (int column = 0; column < 3; column++) {
            submit_stencil_value(s, column, 0x84 + column);
            submit_strip(s, probe, column, 0, 1);
        }
        scene_draw(s);
        for (int column = 0; column < 3; column++)
            EXPECT_PIXEL(s, 2 * column, 4, compares(compare, 5, 4 + column), 0, 0, 1);
    }
}

static void expect_stencil_results(scene *s, smd_material *operation, float z, const int before[3],
                                   const int after[3])
{
    for (int column = 0; column < 3; column++) {
        submit_stencil_value(s, column, before[column]);
        submit_strip(s, operation, column, z, 1);
        submit_strip(s, stencil_material(s, 1, SMAP_COMPARE_EQUAL, after[column]), column, 0, 2);
    }
    scene_draw(s);
    for (int column = 0; column < 3; column++)
        EXPECT_PIXEL(s, 2 * column, 4, 1, 0, 0, 1);
}

static void each_stencil_operation_works(void **state)
{
    static const int before[3] = {0, 9, 255};
    static const int after[][3] = {
        [SMAP_STENCIL_KEEP] = {0, 9, 255},     [SMAP_STENCIL_ZERO] = {0, 0, 0},
        [SMAP_STENCIL_REPLACE] = {9, 9, 9},    [SMAP_STENCIL_INCR] = {1, 10, 255},
        [SMAP_STENCIL_DECR] = {0, 8, 254},     [SMAP_STENCIL_INVERT] = {255, 246, 0},
        [SMAP_STENCIL_INCR_WRAP] = {1, 10, 0}, [SMAP_STENCIL_DECR_WRAP] = {255, 8, 254},
    };
    scene *s = *state;
    smd_material *operation = stencil_material(s, 0, SMAP_COMPARE_ALWAYS, 9);
    for (size_t op = 0; op < LENGTH(after); op++) {
        scene_state(operation, SMAP_STATE_STENCIL_PASS, (float)op);
        expect_stencil_results(s, operation, 0, before, after[op]);
    }
    /* Only the middle column passes the stencil test. Behind the strips it then fails the depth test. */
    scene_state(operation, SMAP_STATE_STENCIL_COMP, SMAP_COMPARE_EQUAL);
    scene_state(operation, SMAP_STATE_STENCIL_FAIL, SMAP_STENCIL_INVERT);
    scene_state(operation, SMAP_STATE_STENCIL_Z_FAIL, SMAP_STENCIL_INCR);
    expect_stencil_results(s, operation, -1, before, (int[]){255, 10, 0});
    scene_state(operation, SMAP_STATE_STENCIL_WRITE_MASK, 0xf0);
    expect_stencil_results(s, operation, -1, before, (int[]){0xf0, 9, 0x0f});
}

/* ---- Primitives ---- */

static void each_primitive_type_works(void **state)
{
    /* The middles of the pixels (1, 1), (1, 6), (6, 1) and (6, 6). */
    static const float corners[4][2] = {
        {-0.625f, 0.625f}, {-0.625f, -0.625f}, {0.625f, 0.625f}, {0.625f, -0.625f}};
    /* Inside each triangle, and on the diagonal. */
    static const int probes[][2] = {{2, 2}, {5, 5}, {3, 4}};
    static const bool covered[][LENGTH(probes)] = {
        [SMAP_PRIMITIVE_TRIANGLES] = {true, false},      [SMAP_PRIMITIVE_TRIANGLE_STRIP] = {true, true, true},
        [SMAP_PRIMITIVE_LINES] = {false, false, false},  [SMAP_PRIMITIVE_LINE_STRIP] = {false, false, true},
        [SMAP_PRIMITIVE_POINTS] = {false, false, false},
    };
    scene *s = *state;
    smd_material *material = scene_paint(s, 1, 1, 1, 1);
    smd_mesh *mesh = smd_mesh_create(
        s->context,
        &(smd_mesh_desc){.attributes =
                             &(smd_attribute){.semantic = "POSITION", .components = 2, .data = corners},
                         .attribute_count = 1,
                         .vertex_count = 4});
    for (smap_primitive primitive = 0; primitive <= SMAP_PRIMITIVE_POINTS; primitive++) {
        scene_state(material, SMAP_STATE_PRIMITIVE_TYPE, (float)primitive);
        scene_draw_one(s, material, mesh);
        /* The diagonal is a single triangle's edge, where fill rules differ. */
        for (size_t i = 0; i < LENGTH(probes) - (primitive == SMAP_PRIMITIVE_TRIANGLES); i++)
            assert_int_equal(s->pixels[probes[i][1]][probes[i][0]][0], 255 * covered[primitive][i]);
        if (primitive >= SMAP_PRIMITIVE_LINES)
            assert_int_equal(s->pixels[3][6][0], primitive == SMAP_PRIMITIVE_POINTS ? 0 : 255);
    }
    EXPECT_PIXEL(s, 1, 1, 1, 1, 1, 1);
    EXPECT_PIXEL(s, 6, 6, 1, 1, 1, 1);
    smd_mesh_destroy(mesh);
}

static void a_state_out_of_range_is_refused(void **state)
{
    scene *s = *state;
    smd_material *material = scene_material(s, "paint");
    assert_false(smd_material_set_state(material, SMAP_STATE_BLEND_SRC, 15));
    scene_expect_log(s, "cannot be 15");
    assert_true(smd_material_get_state(material, SMAP_STATE_BLEND_SRC) == SMAP_BLEND_ONE);
}

static const struct CMUnitTest tests[] = {
    SCENE_TEST(a_pass_with_no_pixel_shader_writes_only_depth),
    SCENE_TEST(each_primitive_type_works),
    SCENE_TEST(culling_follows_the_front_face),
    SCENE_TEST(each_blend_factor_works_for_colour_and_alpha_apart),
    SCENE_TEST(each_blend_function_works),
    SCENE_TEST(the_colour_mask_keeps_channels),
    SCENE_TEST(a_pass_may_ignore_the_materials_states),
    SCENE_TEST(each_depth_comparison_works),
    SCENE_TEST(depth_writes_and_tests_switch_off),
    SCENE_TEST(depth_bias_moves_by_steps_and_by_slope),
    SCENE_TEST(each_stencil_comparison_works_under_the_read_mask),
    SCENE_TEST(each_stencil_operation_works),
    SCENE_TEST(a_state_out_of_range_is_refused),
};

const scene_suite states_suite = {tests, LENGTH(tests), 3};
