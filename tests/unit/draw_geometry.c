/* Cameras, viewports and vertex data. These hold in both clip spaces. */
#include "draw_scene.h"

static smd_mesh *mesh_of(scene *s, const smd_attribute *attributes, uint32_t attribute_count,
                         uint32_t vertex_count)
{
    smd_mesh *mesh = smd_mesh_create(s->context, &(smd_mesh_desc){.attributes = attributes,
                                                                  .attribute_count = attribute_count,
                                                                  .vertex_count = vertex_count,
                                                                  .instance_count = 4});
    assert_non_null(mesh);
    return mesh;
}

static void pictures_and_textures_are_upright(void **state)
{
    static const uint8_t corners[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255};
    scene *s = *state;
    smd_material *material = scene_material(s, "paint");
    smd_set_texture(smd_material_params(material), "Tex",
                    scene_texture(s, (smd_texture_desc){.width = 2,
                                                        .height = 2,
                                                        .pixels = corners,
                                                        .sampling.filter = SMAP_FILTER_POINT}));
    scene_submit(s, (smd_object){.material = material,
                                 .world = {0.5f, 0, 0, -0.5f, 0, 0.5f, 0, 0.5f, 0, 0, 1, 0, 0, 0, 0, 1}});
    scene_draw(s);
    EXPECT_PIXEL(s, 0, 0, 1, 0, 0, 1);
    EXPECT_PIXEL(s, 3, 0, 0, 1, 0, 1);
    EXPECT_PIXEL(s, 0, 3, 0, 0, 1, 1);
    EXPECT_PIXEL(s, 0, 7, 0, 0, 0, 0);
}

static void a_view_masks_its_cameras_viewports(void **state)
{
    scene *s = *state;
    scene_draw(s);
    s->view.scissor = (smd_rect){-3, 1, 9, 100};
    s->camera.viewport = (smd_rect){4, 0, 4, 4};
    s->camera.color[2] = 1;
    /* The quad covers the viewport's upper half. */
    scene_submit(s, (smd_object){.material = scene_paint(s, 1, 0, 0, 1), .world = AT(0, 1, 0)});
    scene_draw(s);
    for (int y = 0; y < SCENE_SIZE; y++)
        for (int x = 0; x < SCENE_SIZE; x++) {
            bool inside = x >= 4 && x < 6 && y >= 1 && y < 4;
            EXPECT_PIXEL(s, x, y, inside && y < 2, 0, inside && y >= 2, inside && y < 2);
        }
}

static void a_perspective_camera_shrinks_and_clips(void **state)
{
    /* At 90 degrees, a quad 2 away covers half of the view's width. */
    static const struct {
        float z;
        bool at_edge, in_middle;
    } cases[] = {{4.1f, false, false}, {3.95f, true, true}, {3, false, true}, {1.9f, false, false}};
    scene *s = *state;
    smd_material *material = scene_paint(s, 1, 1, 1, 1);
    s->camera.ortho_height = 0;
    s->camera.fov = 90;
    s->camera.far_plane = 3;
    for (size_t i = 0; i < LENGTH(cases); i++) {
        scene_submit(s, (smd_object){.material = material, .world = AT(0, 0, cases[i].z)});
        scene_draw(s);
        assert_int_equal(s->pixels[4][1][0], 255 * cases[i].at_edge);
        assert_int_equal(s->pixels[4][3][0], 255 * cases[i].in_middle);
    }
}

static void every_face_of_the_shapes_looks_outwards(void **state)
{
    /* The camera's near plane is outside the shape and its far plane in the middle, so only a front face can
     * show. */
    scene *s = *state;
    smd_material *material = scene_paint(s, 1, 1, 1, 1);
    s->camera.far_plane = 5;
    for (smd_shape shape = SMD_SHAPE_SPHERE; shape <= SMD_SHAPE_CUBE; shape++) {
        smd_mesh *mesh = smd_mesh_create_shape(s->context, shape);
        for (int face = 0; face < 6; face++) {
            for (int axis = 0; axis < 3; axis++)
                s->camera.eye[axis] = axis != face / 2 ? 0 : face % 2 ? 5 : -5;
            scene_draw_one(s, material, mesh);
            EXPECT_COLOR(s, 1, 1, 1, 1);
            assert_int_equal(s->pixels[0][0][0], shape == SMD_SHAPE_CUBE ? 255 : 0);
        }
        smd_mesh_destroy(mesh);
    }
}

static void the_first_vertex_gives_a_flat_value(void **state)
{
    static const float corners[4][2] = {{-1, 1}, {-1, -1}, {1, 1}, {1, -1}};
    static const uint8_t colors[4][4] = {
        {255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {0, 0, 0, 255}};
    const smd_attribute attributes[] = {
        {.semantic = "a_position", .components = 2, .data = corners},
        {.semantic = "color", .components = 4, .data = colors, .type = SMD_COMPONENT_UNORM8}};
    scene *s = *state;
    smd_material *material = scene_material(s, "flat");
    smd_mesh *mesh = mesh_of(s, attributes, LENGTH(attributes), 4);
    scene_state(material, SMAP_STATE_PRIMITIVE_TYPE, SMAP_PRIMITIVE_TRIANGLE_STRIP);
    scene_draw_one(s, material, mesh);
    EXPECT_PIXEL(s, 1, 1, 1, 0, 0, 1);
    EXPECT_PIXEL(s, 6, 6, 0, 1, 0, 1);
    scene_state(material, SMAP_STATE_PRIMITIVE_TYPE, SMAP_PRIMITIVE_LINE_STRIP);
    scene_draw_one(s, material, mesh);
    EXPECT_PIXEL(s, 3, 4, 0, 1, 0, 1);

    scene_state(material, SMAP_STATE_PRIMITIVE_TYPE, SMAP_PRIMITIVE_TRIANGLES);
    assert_true(smd_mesh_update(mesh, &(smd_mesh_desc){.attributes = attributes,
                                                       .attribute_count = 2,
                                                       .vertex_count = 4,
                                                       .indices = (uint32_t[]){2, 0, 1, 3, 2, 1},
                                                       .index_count = 6}));
    scene_draw_one(s, material, mesh);
    EXPECT_PIXEL(s, 1, 1, 0, 0, 1, 1);
    EXPECT_PIXEL(s, 6, 6, 0, 0, 0, 1);
}

static void an_input_that_the_mesh_lacks_reads_a_constant(void **state)
{
    scene *s = *state;
    smd_material *material = scene_material(s, "flat");
    smd_params *params = smd_params_create(s->context);
    SET_VALUES(params, "COLOR", 0.2f, 0.4f);
    scene_submit(s, (smd_object){.material = material});
    scene_draw(s);
    EXPECT_COLOR(s, 1, 1, 1, 1);
    scene_submit(s, (smd_object){.material = material});
    scene_submit(s, (smd_object){.material = material, .params = params});
    scene_draw(s);
    EXPECT_COLOR(s, 0.2f, 0.4f, 1, 1);
}

static void instances_count_from_zero_whatever_the_first(void **state)
{
    static const float corners[6][2] = {{-1, 1}, {-1, -1}, {1, 1}, {1, 1}, {-1, -1}, {1, -1}};
    static const uint8_t bytes[4][4] = {{0, 0, 10}, {0, 0, 20}, {0, 0, 30}, {0, 0, 40}};
    smd_attribute attributes[] = {
        {.semantic = "POSITION", .components = 2, .data = corners},
        {.semantic = "SHADE", .components = 1, .data = VALUES(0.2f, 0.4f, 0.6f, 0.8f), .per_instance = true},
        {.semantic = "BYTES",
         .components = 4,
         .data = bytes,
         .type = SMD_COMPONENT_UINT8,
         .per_instance = true},
    };
    scene *s = *state;
    scene_submit(s, (smd_object){.mesh = s->triangle,
                                 .material = scene_material(s, "instance_base"),
                                 .first_instance = 2});
    scene_draw(s);
    EXPECT_COLOR(s, 0.2f, 0.4f, 0.6f, 1);

    smd_object object = {.mesh = mesh_of(s, attributes, 3, 6),
                         .material = scene_material(s, "columns"),
                         .first_instance = 2,
                         .instance_count = 2};
    scene_submit(s, object);
    scene_draw(s);
    EXPECT_PIXEL(s, 0, 4, 0.6f, 0, 30 / 255.0f, 1);
    EXPECT_PIXEL(s, 2, 4, 0.8f, 0.2f, 40 / 255.0f, 1);
    EXPECT_PIXEL(s, 4, 4, 0, 0, 0, 0);

    object.instance_count = 3;
    scene_submit(s, object);
    scene_draw(s);
    scene_expect_log(s, "more instances than its mesh's 4");
    attributes[2].type = SMD_COMPONENT_UNORM8;
    scene_draw_one(s, object.material, mesh_of(s, attributes, 3, 6));
    scene_expect_log(s, "BYTES0");
    assert_int_equal(s->counters.skipped, 1);
}

static void clip_distances_clip(void **state)
{
    scene *s = *state;
    scene_draw_one(s, scene_material(s, "clip"), NULL);
    EXPECT_PIXEL(s, 3, 4, 0, 0, 0, 0);
    EXPECT_PIXEL(s, 4, 4, 1, 1, 1, 1);
}

static void a_long_run_of_objects_keeps_each_ones_mesh_and_place(void **state)
{
    /* Each object covers one pixel: the quad its own, and the others the pixel below or nothing. */
    static const float below[3][2] = {{-1, -1}, {-1, -4}, {2, -1}};
    scene *s = *state;
    smd_material *material = scene_paint(s, 1, 1, 1, 1);
    const smd_attribute position = {.semantic = "POSITION", .components = 2, .data = below};
    smd_mesh *meshes[] = {s->quad, smd_mesh_create_shape(s->context, SMD_SHAPE_QUAD),
                          mesh_of(s, &position, 1, 3), mesh_of(s, &position, 1, 0)};
    static const int choices[SCENE_SIZE] = {0, 0, 1, 1, 2, 3, 2, 0};
    for (int y = 0; y < SCENE_SIZE; y += 2)
        for (int x = 0; x < SCENE_SIZE; x++)
            scene_submit(s, (smd_object){.mesh = meshes[choices[(x + y) % SCENE_SIZE]],
                                         .material = material,
                                         .world = {0.125f, 0, 0, 0.25f * (float)x - 0.875f, 0, 0.125f, 0,
                                                   0.875f - 0.25f * (float)y, 0, 0, 1, 0, 0, 0, 0, 1}});
    scene_draw(s);
    assert_int_equal(s->counters.draws, 28);
    for (int y = 0; y < SCENE_SIZE; y++)
        for (int x = 0; x < SCENE_SIZE; x++) {
            int choice = choices[(x + y / 2 * 2) % SCENE_SIZE];
            assert_int_equal(s->pixels[y][x][0], 255 * (y % 2 ? choice == 2 : choice < 2));
        }
}

static void a_bad_mesh_is_refused_and_the_old_one_stays(void **state)
{
    scene *s = *state;
    assert_false(smd_mesh_update(
        s->quad, &(smd_mesh_desc){.vertex_count = 3, .indices = (uint32_t[]){0, 1, 3}, .index_count = 3}));
    scene_expect_log(s, "index 2 of a mesh is 3, but there are 3 vertices");
    scene_draw_one(s, scene_paint(s, 1, 0, 0, 1), s->quad);
    EXPECT_COLOR(s, 1, 0, 0, 1);
}

static const struct CMUnitTest tests[] = {
    SCENE_TEST(a_long_run_of_objects_keeps_each_ones_mesh_and_place),
    SCENE_TEST(pictures_and_textures_are_upright),
    SCENE_TEST(a_perspective_camera_shrinks_and_clips),
    SCENE_TEST(a_view_masks_its_cameras_viewports),
    SCENE_TEST(every_face_of_the_shapes_looks_outwards),
    SCENE_TEST(the_first_vertex_gives_a_flat_value),
    SCENE_TEST(an_input_that_the_mesh_lacks_reads_a_constant),
    SCENE_TEST(instances_count_from_zero_whatever_the_first),
    SCENE_TEST(clip_distances_clip),
    SCENE_TEST(a_bad_mesh_is_refused_and_the_old_one_stays),
};

const scene_suite geometry_input_suite = {tests, LENGTH(tests), 3};
