/* Each level of the draw order. Every draw of a "digit" effect appends the object's height to a
 * number in the target, so that number spells the order. */
#include "draw_scene.h"

static smd_target *digit_target(scene *s)
{
    smd_target *target = smd_target_create(
        s->context, &(smd_target_desc){.width = 1, .height = 1, .colors = {SMD_FORMAT_RGBA32F}});
    assert_non_null(target);
    return target;
}

static long drawn_order(scene *s)
{
    float rgba[4];
    smd_target *target = s->frame.back_buffer = digit_target(s);
    assert_true(smd_draw(s->context, &s->frame));
    s->counters = smd_get_counters(s->context);
    assert_true(smd_texture_read(smd_target_color(target, 0), rgba, sizeof rgba));
    smd_target_destroy(target);
    return (long)(rgba[0] + 0.5f);
}

static smd_material *in_queue(scene *s, const char *effect, int32_t queue)
{
    smd_material *material = scene_material(s, effect);
    smd_material_set_queue(material, queue);
    return material;
}

/* Object n + 1 is alone on layer n, for a camera of its own. */
static void submit_layers(scene *s, smd_camera *cameras, uint32_t count)
{
    smd_material *material = scene_material(s, "digit");
    for (uint32_t i = 0; i < count; i++) {
        scene_submit(s, (smd_object){.material = material, .layer = i, .world = AT(0, (float)i + 1, 0)});
        cameras[i] = (smd_camera){.layer_mask = 1u << i};
    }
}

/* ---- Targets, views and cameras ---- */

static void targets_go_in_order_of_creation_and_the_back_buffer_last(void **state)
{
    /* Each shows the one before it, tinted. The scene's back buffer is the oldest of the three. */
    scene *s = *state;
    smd_target *first = digit_target(s), *second = digit_target(s);
    smd_material *steps[] = {scene_paint(s, 0.8f, 1, 1, 1), scene_paint(s, 1, 0.6f, 1, 1),
                             scene_paint(s, 1, 1, 0.4f, 1)};
    smd_set_texture(smd_material_params(steps[1]), "Tex", smd_target_color(first, 0));
    smd_set_texture(smd_material_params(steps[2]), "Tex", smd_target_color(second, 0));
    smd_camera cameras[3];
    for (uint32_t i = 0; i < 3; i++) {
        scene_submit(s, (smd_object){.material = steps[i], .layer = i});
        cameras[i] = s->camera;
        cameras[i].layer_mask = 1u << i;
    }
    smd_view views[] = {
        {NULL, -2, {0}, &cameras[2], 1}, {second, -1, {0}, &cameras[1], 1}, {first, 0, {0}, &cameras[0], 1}};
    s->frame.views = views;
    s->frame.view_count = LENGTH(views);
    scene_draw(s);
    EXPECT_COLOR(s, 0.8f, 0.6f, 0.4f, 1);
}

static void views_go_by_depth_order_and_then_cameras(void **state)
{
    scene *s = *state;
    smd_camera cameras[6];
    submit_layers(s, cameras, LENGTH(cameras));
    cameras[0].depth_order = 3;
    cameras[3].depth_order = 100;
    cameras[4].depth_order = -100;
    smd_view views[] = {
        {NULL, 1, {0}, cameras, 3}, {NULL, -1, {0}, cameras + 3, 1}, {NULL, 1, {0}, cameras + 4, 2}};
    s->frame.views = views;
    s->frame.view_count = LENGTH(views);
    assert_int_equal(drawn_order(s), 423156);
}

static void a_camera_clears_only_what_it_chooses(void **state)
{
    scene *s = *state;
    smd_material *red = scene_paint(s, 1, 0, 0, 1), *green = scene_paint(s, 0, 1, 0, 1);
    smd_camera cameras[2] = {s->camera, s->camera};
    cameras[0].layer_mask = 1;
    cameras[1].layer_mask = 2;
    cameras[1].color[2] = 1;
    s->view = (smd_view){.cameras = cameras, .camera_count = 2};
    for (int clears = 0; clears < 3; clears++) {
        cameras[1].clear_color = clears == 1;
        cameras[1].clear_depth = clears == 2;
        scene_submit(s, (smd_object){.material = red, .world = AT(0, 0, 1)});
        scene_submit(s, (smd_object){.material = green, .layer = 1});
        scene_draw(s);
        EXPECT_COLOR(s, clears == 0, clears == 2, clears == 1, clears != 1);
    }
}

/* ---- Objects ---- */

static void layers_come_before_queues_and_queues_before_sort_modes(void **state)
{
    scene *s = *state;
    smd_material *by_depth = in_queue(s, "digit", 2000);
    smd_material_set_sort_mode(by_depth, SMAP_SORT_BY_DEPTH);
    scene_submit(s, (smd_object){.material = in_queue(s, "digit", -5), .layer = 31, .world = AT(0, 1, 0)});
    scene_submit(s, (smd_object){.material = in_queue(s, "digit", 100000), .world = AT(0, 2, 0)});
    scene_submit(s, (smd_object){.material = by_depth, .sort_order = -9, .world = AT(0, 3, 0)});
    scene_submit(s,
                 (smd_object){.material = in_queue(s, "digit", 2000), .sort_order = 9, .world = AT(0, 4, 0)});
    scene_submit(s,
                 (smd_object){.material = in_queue(s, "digit", -5), .sort_order = 99, .world = AT(0, 5, 0)});
    scene_submit(
        s, (smd_object){.material = in_queue(s, "digit", 2000), .sort_order = -1, .world = AT(0, 6, 0)});
    assert_int_equal(drawn_order(s), 564321);
}

static void the_sort_mode_follows_the_queue_and_depth_writes_unless_stated(void **state)
{
    static const struct {
        int32_t queue;
        float depth_write;
        smap_sort_mode stated;
        long order;
    } cases[] = {{2499, 1, SMAP_SORT_AUTO, 12},
                 {2500, 1, SMAP_SORT_AUTO, 21},
                 {2000, 0, SMAP_SORT_AUTO, 21},
                 {3000, 0, SMAP_SORT_BY_MATERIAL, 12},
                 {2000, 1, SMAP_SORT_BY_DEPTH, 21}};
    scene *s = *state;
    for (size_t i = 0; i < LENGTH(cases); i++) {
        smd_material *material = in_queue(s, "digit", cases[i].queue);
        scene_state(material, SMAP_STATE_DEPTH_WRITE, cases[i].depth_write);
        smd_material_set_sort_mode(material, cases[i].stated);
        scene_submit(s, (smd_object){.material = material, .world = AT(0, 1, 1)});
        scene_submit(s, (smd_object){.material = material, .world = AT(0, 2, -1)});
        assert_int_equal(drawn_order(s), cases[i].order);
    }
}

static void objects_are_grouped_by_program_then_texture_then_lighting(void **state)
{
    scene *s = *state;
    smd_material *materials[4];
    for (int i = 0; i < 4; i++) {
        materials[i] = scene_material(s, "digit");
        smd_set_keyword(smd_material_params(materials[i]), "OTHER_PROGRAM", i % 2);
        smd_set_texture(smd_material_params(materials[i]), "Tex",
                        smd_texture_builtin(s->context, i / 2 ? "red" : "blue", SMAP_DIMENSION_2D));
    }
    for (int i = 0; i < 40; i++)
        scene_submit(s, (smd_object){.material = materials[i % 4]});
    drawn_order(s);
    assert_int_equal(s->counters.draws, 40);
    assert_int_equal(s->counters.program_changes, 2);
    assert_int_equal(s->counters.pipeline_changes, 2);
    assert_int_equal(s->counters.texture_changes, 4);
    assert_int_equal(s->counters.mesh_changes, 1);

    smd_texture *light_maps[] = {scene_texture(s, (smd_texture_desc){0}),
                                 scene_texture(s, (smd_texture_desc){0})};
    for (int i = 0; i < 4; i++)
        scene_submit(s, (smd_object){.material = materials[0],
                                     .light_map = light_maps[i % 2],
                                     .world = AT(0, (float)i + 1, 0)});
    assert_int_equal(drawn_order(s), 1324);
}

static void ties_keep_the_order_of_submission(void **state)
{
    scene *s = *state;
    for (int32_t queue = 2000; queue <= 3000; queue += 1000) {
        smd_material *materials[] = {in_queue(s, "digit", queue), in_queue(s, "digit", queue)};
        const float digits[] = {3, 1, 4, 2, 6, 5};
        for (size_t i = 0; i < LENGTH(digits); i++)
            scene_submit(s, (smd_object){.material = materials[1 - i % 2], .world = AT(0, digits[i], 0)});
        assert_int_equal(drawn_order(s), 314265);
    }
}

static void depth_goes_by_z_by_distance_or_not_at_all(void **state)
{
    static const long orders[] = {
        [SMD_SORT_BY_Z] = 4312, [SMD_SORT_BY_DISTANCE] = 4231, [SMD_SORT_NONE] = 4123};
    scene *s = *state;
    smd_material *glass = in_queue(s, "digit", 3000);
    for (smd_depth_sort sort = SMD_SORT_BY_Z; sort <= SMD_SORT_NONE; sort++) {
        s->camera.depth_sort = sort;
        scene_submit(s, (smd_object){.material = glass, .world = AT(0, 1, -10)});
        scene_submit(s, (smd_object){.material = glass, .world = AT(100, 2, 7)});
        scene_submit(s, (smd_object){.material = glass, .world = AT(0, 3, -20)});
        scene_submit(s, (smd_object){.material = glass, .world = AT(0, 4, 4), .sort_order = -1});
        assert_int_equal(drawn_order(s), orders[sort]);
    }
}

static void equal_depths_go_by_depth_order_with_the_parents(void **state)
{
    scene *s = *state;
    smd_material *glass = in_queue(s, "digit", 3000);
    smd_object grandparent = {.depth_order = 10}, parent = {.depth_order = -3, .parent = &grandparent};
    scene_submit(s, (smd_object){.material = glass, .world = AT(0, 1, 0), .depth_order = 9});
    scene_submit(s,
                 (smd_object){.material = glass, .world = AT(0, 2, 0), .depth_order = 1, .parent = &parent});
    scene_submit(s, (smd_object){.material = glass, .world = AT(0, 3, 0), .depth_order = 7});
    scene_submit(s, (smd_object){.material = glass, .world = AT(0, 4, -1), .depth_order = 99});
    assert_int_equal(drawn_order(s), 4321);
}

/* ---- Light modes. In "digit_modes" ForwardAdd adds 5, and the CustomLit passes 1 and 2. ---- */

static void forward_add_comes_before_later_queues_and_nearer_objects(void **state)
{
    scene *s = *state;
    smd_material *opaque = in_queue(s, "digit_modes", 2000), *glass = in_queue(s, "digit_modes", 3000);
    scene_submit(s, (smd_object){.material = in_queue(s, "digit_modes", 2001), .world = AT(0, 3, 0)});
    scene_submit(s, (smd_object){.material = opaque, .world = AT(0, 1, 0)});
    scene_submit(s, (smd_object){.material = opaque, .world = AT(0, 2, 0)});
    assert_int_equal(drawn_order(s), 126738);

    for (int instancing = 0; instancing < 2; instancing++) {
        smd_material_set_instancing(glass, instancing);
        scene_submit(s, (smd_object){.material = glass, .world = AT(0, 1, 1)});
        scene_submit(s, (smd_object){.material = glass, .world = AT(0, 2, 0)});
        assert_int_equal(drawn_order(s), 2716);
    }
}

static void a_camera_draws_every_pass_of_the_modes_that_it_lists(void **state)
{
    scene *s = *state;
    s->camera.light_modes = (const char *[]){"CustomLit", "Unheard of", "ForwardBase"};
    s->camera.light_mode_count = 3;
    scene_submit(s, (smd_object){.material = scene_material(s, "digit_modes"), .world = AT(0, 1, 0)});
    assert_int_equal(drawn_order(s), 231);

    smd_material *shared = scene_material(s, "digit_modes");
    scene_submit(s, (smd_object){.material = shared, .world = AT(0, 1, 0)});
    scene_submit(s, (smd_object){.material = shared, .world = AT(0, 4, 0)});
    assert_int_equal(drawn_order(s), 235614);
}

static void forward_add_runs_for_each_four_lights_that_reach(void **state)
{
    scene *s = *state;
    smd_material *material = scene_material(s, "lights");
    smd_light lights[9] = {{.color = {0, 1, 0}},
                           {.kind = SMD_LIGHT_POINT, .color = {0, 0, 1}, .position = {50, 0, 0}, .range = 2}};
    for (size_t i = 2; i < LENGTH(lights); i++)
        lights[i] = (smd_light){.kind = i % 3,
                                .color = {0.1f, 0, 0},
                                .direction = {0, 0, -1},
                                .position = {2, 0, 0},
                                .range = 1.5f};
    s->frame.lights = lights;
    s->frame.light_count = LENGTH(lights);
    scene_draw_one(s, material, NULL);
    assert_int_equal(s->counters.draws, 2);
    EXPECT_COLOR(s, 0.7f, 0, 0, 0);
    s->frame.light_count = 2;
    scene_draw_one(s, material, NULL);
    assert_int_equal(s->counters.draws, 0);
}

static void shadow_casters_come_first_into_a_target_of_their_own(void **state)
{
    /* The caster paints its colour into the shadow map, which an offscreen view then shows. */
    scene *s = *state;
    smd_material *caster = in_queue(s, "caster", 4000), *viewer = scene_material(s, "shadow_viewer");
    SET_VALUES(smd_material_params(caster), "Color", 0.2f, 0.4f, 0.6f, 1);
    s->frame.lights = &(smd_light){.direction = {0, 0, -1}};
    s->frame.light_count = 1;
    s->frame.shadows = (smd_shadows){.strength = 1, .radius = 2};
    s->frame.back_buffer = NULL;
    s->view.target = s->target;
    scene_submit(s, (smd_object){.material = viewer});
    scene_submit(s, (smd_object){.material = caster, .world = AT(1, 1, 0)});
    scene_submit(s, (smd_object){.material = caster, .world = AT(-1, 1, 0), .casts_no_shadow = true});
    scene_draw(s);
    EXPECT_PIXEL(s, 6, 1, 0.2f, 0.4f, 0.6f, 1);
    EXPECT_PIXEL(s, 1, 1, 1, 1, 1, 1);
    EXPECT_PIXEL(s, 6, 6, 1, 1, 1, 1);

    s->frame.shadows.fallback = caster;
    scene_draw_one(s, viewer, NULL);
    EXPECT_COLOR(s, 0.2f, 0.4f, 0.6f, 1);
}

/* ---- Retained lists and instancing ---- */

static void a_retained_list_is_sorted_once_and_merged_with_the_rest(void **state)
{
    scene *s = *state;
    smd_material *early = in_queue(s, "digit", 1000), *late = in_queue(s, "digit", 2000),
                 *glass = in_queue(s, "digit", 3000);
    smd_list *list = smd_list_create(s->context);
    smd_list_add(list, &(smd_object){.mesh = s->quad, .material = glass, .world = AT(0, 1, 1)});
    smd_list_add(list, &(smd_object){.mesh = s->quad, .material = late, .world = AT(0, 2, 0)});
    smd_list_add(list, &(smd_object){.mesh = s->quad, .material = early, .world = AT(0, 3, 0)});
    smd_list_add(list, &(smd_object){.mesh = s->quad, .material = glass, .world = AT(0, 4, -1)});
    s->frame.lists = &list;
    s->frame.list_count = 1;
    assert_int_equal(drawn_order(s), 3241);
    assert_int_equal(s->counters.lists_sorted, 1);

    scene_submit(s, (smd_object){.material = glass, .world = AT(0, 5, 0)});
    scene_submit(s, (smd_object){.material = early, .world = AT(0, 6, 0)});
    assert_int_equal(drawn_order(s), 362451);
    s->camera.eye[2] = -5;
    SET_VALUES(smd_material_params(late), "Digit", 5);
    assert_int_equal(drawn_order(s), 3714);
    assert_int_equal(s->counters.lists_sorted, 0);

    smd_material_set_queue(early, 4000);
    assert_int_equal(drawn_order(s), 7143);
    assert_int_equal(s->counters.lists_sorted, 1);
    smd_list_clear(list);
    assert_int_equal(drawn_order(s), 0);
    smd_list_destroy(list);
}

static void equal_meshes_and_materials_become_one_instanced_draw(void **state)
{
    scene *s = *state;
    smd_material *material = scene_material(s, "digit");
    smd_mesh *meshes[] = {s->quad, smd_mesh_create_shape(s->context, SMD_SHAPE_QUAD)};
    smd_list *list = smd_list_create(s->context);
    smd_list_add(list, &(smd_object){.mesh = s->quad, .material = material, .world = AT(0, 6, 0)});
    s->frame.lists = &list;
    s->frame.list_count = 1;
    for (int instancing = 0; instancing < 2; instancing++) {
        smd_material_set_instancing(material, instancing);
        for (int i = 0; i < 5; i++)
            scene_submit(
                s,
                (smd_object){.mesh = meshes[i % 2], .material = material, .world = AT(0, (float)i + 1, 0)});
        assert_int_equal(drawn_order(s), instancing ? 613524 : 612345);
        assert_int_equal(s->counters.draws, instancing ? 2 : 6);
        assert_int_equal(s->counters.instances, 6);
    }
    smd_list_destroy(list);
}

static void instancing_keeps_overrides_and_needs_the_effects_help(void **state)
{
    scene *s = *state;
    smd_material *material = scene_material(s, "digit"), *plain = scene_material(s, "own_states");
    smd_params *plus_five = smd_params_create(s->context);
    SET_VALUES(plus_five, "Digit", 5);
    smd_material_set_instancing(material, true);
    for (int i = 0; i < 4; i++)
        scene_submit(s, (smd_object){.material = material,
                                     .params = i % 2 ? plus_five : NULL,
                                     .world = AT(0, (float)i + 1, 0)});
    assert_int_equal(drawn_order(s), 1379);
    assert_int_equal(s->counters.draws, 2);

    s->frame.back_buffer = s->target;
    smd_material_set_instancing(plain, true);
    scene_submit(s, (smd_object){.material = plain, .world = AT(-1.5f, 0, 0)});
    scene_submit(s, (smd_object){.material = plain, .world = AT(1.5f, 0, 0)});
    scene_draw(s);
    EXPECT_PIXEL(s, 0, 4, 0, 1, 0, 1);
    EXPECT_PIXEL(s, 4, 4, 0, 0, 0, 0);
    EXPECT_PIXEL(s, 7, 4, 0, 1, 0, 1);
}

static const struct CMUnitTest tests[] = {
    SCENE_TEST(equal_meshes_and_materials_become_one_instanced_draw),
    SCENE_TEST(forward_add_runs_for_each_four_lights_that_reach),
    SCENE_TEST(targets_go_in_order_of_creation_and_the_back_buffer_last),
    SCENE_TEST(views_go_by_depth_order_and_then_cameras),
    SCENE_TEST(a_camera_clears_only_what_it_chooses),
    SCENE_TEST(layers_come_before_queues_and_queues_before_sort_modes),
    SCENE_TEST(the_sort_mode_follows_the_queue_and_depth_writes_unless_stated),
    SCENE_TEST(objects_are_grouped_by_program_then_texture_then_lighting),
    SCENE_TEST(ties_keep_the_order_of_submission),
    SCENE_TEST(depth_goes_by_z_by_distance_or_not_at_all),
    SCENE_TEST(equal_depths_go_by_depth_order_with_the_parents),
    SCENE_TEST(forward_add_comes_before_later_queues_and_nearer_objects),
    SCENE_TEST(a_camera_draws_every_pass_of_the_modes_that_it_lists),
    SCENE_TEST(shadow_casters_come_first_into_a_target_of_their_own),
    SCENE_TEST(a_retained_list_is_sorted_once_and_merged_with_the_rest),
    SCENE_TEST(instancing_keeps_overrides_and_needs_the_effects_help),
};

const scene_suite order_suite = {tests, LENGTH(tests), 2};
