/* Materials: their values, textures and keywords, and who overrides whom. */
#include "draw_scene.h"

#include <string.h>

static void uniforms_of_each_type_are_set_by_name(void **state)
{
    scene *s = *state;
    smd_material *material = scene_material(s, "values");
    smd_params *params = smd_material_params(material);
    assert_true(smd_set_ints(params, "Whole", (int32_t[]){-6}, 1));
    SET_VALUES(params, "Flag", 0.5f);
    SET_VALUES(params, "PushedValue", 0.8f);
    SET_VALUES(params, "Short", 1);
    SET_VALUES(params, "Steps", 0.1f, 0.2f, 0.3f, 9, 9);
    SET_VALUES(params, "Steps[1]", 0.7f);
    SET_VALUES(params, "ByColumns", 0, 0, 0, 0.4f, 0.5f, 0.6f, 1, 1, 1);
    SET_VALUES(params, "ByRows", 1, 1, 1, 0.3f, 0.2f, 0.1f);
    SET_VALUES(params, "Lamps[1].power", 0.9f);
    SET_VALUES(params, "Lamps[1].place", 0.5f, 0.25f);
    scene_draw_one(s, material, s->triangle);
    EXPECT_PIXEL(s, 0, 0, 0.6f, 1, 0.8f, 1);
    EXPECT_PIXEL(s, 1, 0, 1, 0.4f, 0.6f, 1);
    EXPECT_PIXEL(s, 2, 0, 0.1f, 0.7f, 0.3f, 1);
    EXPECT_PIXEL(s, 3, 0, 0.4f, 0.5f, 0.6f, 1);
    EXPECT_PIXEL(s, 4, 0, 0.3f, 0.2f, 0.1f, 1);
    EXPECT_PIXEL(s, 5, 0, 0.9f, 0.5f, 0.25f, 1);
}

static void the_object_beats_the_material_the_camera_and_the_globals(void **state)
{
    scene *s = *state;
    smd_material *material = scene_material(s, "values");
    smd_params *layers[] = {smd_globals(s->context), smd_params_create(s->context),
                            smd_material_params(material), smd_params_create(s->context)};
    s->camera.params = layers[1];
    for (size_t i = 0; i < LENGTH(layers); i++)
        SET_VALUES(layers[i], "Short", 0.25f * (float)(i + 1));
    for (size_t left = LENGTH(layers); left > 0; left--) {
        scene_submit(s, (smd_object){.mesh = s->triangle, .material = material, .params = layers[3]});
        scene_draw(s);
        EXPECT_PIXEL(s, 1, 0, 0.25f * (float)left, 0.4f, 0.6f, 1);
        smd_unset(layers[left - 1], "Short");
    }
    scene_draw_one(s, material, s->triangle);
    EXPECT_PIXEL(s, 1, 0, 0.2f, 0.4f, 0.6f, 1);
}

static void an_objects_overrides_reach_no_other_object(void **state)
{
    scene *s = *state;
    smd_material *material = scene_paint(s, 1, 1, 0.4f, 1);
    smd_params *own = smd_params_create(s->context);
    SET_VALUES(own, "Color", 0.2f);
    smd_set_texture(own, "Tex", smd_texture_builtin(s->context, "yellow", SMAP_DIMENSION_2D));
    scene_submit(s, (smd_object){.material = material, .params = own, .world = AT(-1, 0, 0)});
    scene_submit(s, (smd_object){.material = material, .world = AT(1, 0, 0), .sort_order = 1});
    scene_draw(s);
    EXPECT_PIXEL(s, 1, 4, 0.2f, 1, 0, 1);
    EXPECT_PIXEL(s, 6, 4, 1, 1, 0.4f, 1);
}

static void a_material_starts_from_the_effects_defaults(void **state)
{
    scene *s = *state;
    smd_material *material = scene_material(s, "own_states");
    smd_params *params = smd_material_params(material);
    smd_name color = smd_name_resolve(s->context, "Color");
    float values[4] = {0};
    assert_ptr_equal(smd_get_texture(params, "Tex"),
                     smd_texture_builtin(s->context, "yellow", SMAP_DIMENSION_2D));
    assert_int_equal(smd_material_get_queue(material), 2000);
    assert_true(smd_set_floats_at(params, color, VALUES(0.5f, 0.25f), 2));
    assert_int_equal(smd_get_floats_at(params, color, values, 4), 4);
    assert_memory_equal(values, VALUES(0.5f, 0.25f, 1, 1), sizeof values);
    assert_int_equal(smd_get_floats(params, "Unheard of", values, 4), 0);
    scene_draw_one(s, material, NULL);
    EXPECT_COLOR(s, 0, 0.25f, 0, 1);
}

static void built_in_textures_have_their_colours(void **state)
{
    static const struct {
        const char *name;
        float r, g, b, a;
    } colors[] = {{"white", 1, 1, 1, 1},      {"black", 0, 0, 0, 1}, {"red", 1, 0, 0, 1},
                  {"yellow", 1, 1, 0, 1},     {"green", 0, 1, 0, 1}, {"blue", 0, 0, 1, 1},
                  {"transparent", 0, 0, 0, 0}};
    scene *s = *state;
    smd_material *material = scene_material(s, "shapes");
    s->camera.color[0] = 0.5f;
    for (size_t i = 0; i < LENGTH(colors); i++) {
        smd_set_texture(smd_material_params(material), "Tex",
                        smd_texture_builtin(s->context, colors[i].name, SMAP_DIMENSION_2D));
        smd_set_texture(smd_material_params(material), "Cube",
                        smd_texture_builtin(s->context, colors[i].name, SMAP_DIMENSION_CUBE));
        scene_draw_one(s, material, s->triangle);
        EXPECT_PIXEL(s, 2, 0, colors[i].r, colors[i].g, colors[i].b, colors[i].a);
        EXPECT_PIXEL(s, 7, 0, colors[i].r, colors[i].g, colors[i].b, colors[i].a);
    }
    assert_null(smd_texture_builtin(s->context, "mauve", SMAP_DIMENSION_2D));
}

static smd_texture *find_bricks(void *user, const char *image, smap_dimension dimension)
{
    assert_string_equal(image, "images/bricks.png");
    return scene_texture(
        user, (smd_texture_desc){.dimension = dimension, .pixels = (uint8_t[]){255, 128, 255, 255}});
}

static void a_material_loads_from_the_archive(void **state)
{
    scene *s = *state;
    smd_library *library = smd_library_open(
        s->context, &(smd_library_desc){.archive.path = s->archive, .find_texture = find_bricks, .user = s});
    smd_material *material = smd_material_load(library, "tinted");
    assert_int_equal(smd_material_get_queue(material), 2100);
    assert_true(smd_material_get_instancing(material));
    scene_draw_one(s, material, NULL);
    EXPECT_COLOR(s, 0.2f, 0.2f, 0, 1);
    smd_library_destroy(library);

    assert_null(smd_material_load(s->library, "tainted"));
    scene_expect_log(s, "material 'tainted'");
    assert_null(smd_material_create(s->library, "pain"));
    scene_expect_log(s, "effect 'pain'");
}

static void a_preset_sets_values_states_and_the_queue(void **state)
{
    scene *s = *state;
    smd_material *material = scene_material(s, "paint");
    assert_true(smd_material_apply_preset(material, "Half"));
    assert_int_equal(smd_material_get_sort_mode(material), SMAP_SORT_BY_DEPTH);
    s->camera.color[0] = 1;
    scene_draw_one(s, material, NULL);
    EXPECT_COLOR(s, 1, 0.5f, 0.5f, 0);
    assert_false(smd_material_apply_preset(material, "Whole"));
    scene_expect_log(s, "no preset 'Whole'");
}

/* ---- Keywords. Red is 0.2 for A and 0.4 for B, green is _CLIPPING, and blue is 0.2 * LEVEL. ---- */

static void draw_keywords(scene *s, smd_material *material, const smd_params *object)
{
    scene_submit(s, (smd_object){.mesh = s->triangle, .material = material, .params = object});
    scene_draw(s);
}

static void each_axis_takes_the_strongest_keyword(void **state)
{
    scene *s = *state;
    smd_material *material = scene_material(s, "keywords");
    smd_params *globals = smd_globals(s->context), *own = smd_material_params(material),
               *object = smd_params_create(s->context);
    smd_set_keyword(globals, "A", true);
    smd_set_keyword(globals, "LEVEL=2", true);
    smd_set_keyword(globals, "NOT_IN_THIS_PASS", true);
    draw_keywords(s, material, object);
    EXPECT_COLOR(s, 0.2f, 0, 0.4f, 1);
    smd_set_keyword(own, "B", true);
    draw_keywords(s, material, object);
    EXPECT_COLOR(s, 0.4f, 0, 0.4f, 1);
    smd_set_keyword(object, "A", true);
    smd_set_keyword(object, "LEVEL=1", true);
    draw_keywords(s, material, object);
    EXPECT_COLOR(s, 0.2f, 0, 0.2f, 1);

    smd_set_keyword(own, "B", false);
    draw_keywords(s, material, NULL);
    EXPECT_COLOR(s, 0.2f, 0, 0.4f, 1);
    smd_set_keyword(own, "A", false);
    draw_keywords(s, material, NULL);
    EXPECT_COLOR(s, 0, 0, 0.4f, 1);
    assert_true(smd_get_keyword(globals, "A"));
    assert_false(smd_get_keyword(own, "A"));
    smd_unset(globals, "A");
    smd_unset(globals, "LEVEL=2");
}

static void a_property_switches_a_keyword(void **state)
{
    scene *s = *state;
    smd_material *material = scene_material(s, "keywords");
    smd_params *own = smd_material_params(material), *object = smd_params_create(s->context);
    for (int on = 1; on >= 0; on--) {
        smd_set_float(own, "_Clipping", (float)on);
        smd_set_float(object, "_Clipping", (float)!on);
        draw_keywords(s, material, NULL);
        EXPECT_COLOR(s, 0, (float)on, 0.2f, 1);
        assert_int_equal(smd_get_keyword(own, "_CLIPPING"), on);
        draw_keywords(s, material, object);
        EXPECT_COLOR(s, 0, (float)!on, 0.2f, 1);
    }
}

static void a_variant_that_was_not_built_is_skipped_reported_once_and_logged(void **state)
{
    scene *s = *state;
    for (int frame = 0; frame < 3; frame++) {
        smd_material *material = scene_material(s, "keywords");
        smd_set_keyword(smd_material_params(material), "B", true);
        smd_set_float(smd_material_params(material), "_Clipping", 1);
        scene_submit(s, (smd_object){.material = scene_paint(s, 0, 0, 1, 1)});
        draw_keywords(s, material, NULL);
        EXPECT_COLOR(s, 0, 0, 1, 1);
        assert_int_equal(s->counters.skipped, 1);
        assert_int_equal(s->counters.draws, 1);
    }
    scene_expect_log(s, "effect 'keywords', pass 0, keywords [B,_CLIPPING,LEVEL=1]");
    const char *log = smd_usage_log(s->library),
               *lines[] = {"keywords\t0\tB,_CLIPPING,LEVEL=1\n", "paint\t0\t\n"};
    assert_true(strstr(log, lines[0]) && strstr(log, lines[1]));
    assert_int_equal(strlen(log), strlen(lines[0]) + strlen(lines[1]));

    smd_material *material = scene_material(s, "keywords");
    smd_set_keyword(smd_material_params(material), "LEVEL=7", true);
    draw_keywords(s, material, NULL);
    scene_expect_log(s, "LEVEL=7");
    EXPECT_COLOR(s, 0, 0, 0, 0);
}

static const struct CMUnitTest tests[] = {
    SCENE_TEST(uniforms_of_each_type_are_set_by_name),
    SCENE_TEST(an_objects_overrides_reach_no_other_object),
    SCENE_TEST(the_object_beats_the_material_the_camera_and_the_globals),
    SCENE_TEST(a_material_starts_from_the_effects_defaults),
    SCENE_TEST(built_in_textures_have_their_colours),
    SCENE_TEST(a_material_loads_from_the_archive),
    SCENE_TEST(a_preset_sets_values_states_and_the_queue),
    SCENE_TEST(each_axis_takes_the_strongest_keyword),
    SCENE_TEST(a_property_switches_a_keyword),
    SCENE_TEST(a_variant_that_was_not_built_is_skipped_reported_once_and_logged),
};

const scene_suite materials_suite = {tests, LENGTH(tests), 3};
