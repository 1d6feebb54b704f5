/* Caches, warm-up, hot reload and memory. */
#include "draw_scene.h"

#include <stdio.h>
#include <stdlib.h>

static void pipelines_are_cached_by_content(void **state)
{
    scene *s = *state;
    smd_library *other = smd_library_open(s->context, &(smd_library_desc){.archive.path = s->archive});
    smd_material *materials[] = {scene_material(s, "paint"), scene_material(s, "paint"),
                                 smd_material_create(other, "paint")};
    for (size_t i = 0; i < LENGTH(materials); i++) {
        scene_state(materials[i], SMAP_STATE_DEPTH_BIAS, 12345);
        scene_state(materials[i], SMAP_STATE_STENCIL_REF, (float)i); /* the stencil test is off */
        scene_submit(s, (smd_object){.material = materials[i]});
    }
    scene_draw(s);
    assert_int_equal(s->counters.pipelines_created, 1);
    assert_int_equal(s->counters.pipeline_changes, 1);
    smd_library_destroy(other);
}

static void a_usage_log_warms_pipelines_up(void **state)
{
    static const char log[] = "# a "
                              "comment\r\nkeywords\t0\tA,LEVEL=2\r\nkeywords\t0\tB,_"
                              "CLIPPING\nkeywords\t9\t\nlost\t0\t\n\nkeywords\t0\tA,LEVEL=2";
    scene *s = *state;
    smd_target *target = s->frame.back_buffer =
        smd_target_create(s->context, &(smd_target_desc){.width = 1, .height = 1, .colors = {SMD_FORMAT_R8}});
    smd_material *material = scene_material(s, "keywords");
    smd_set_keyword(smd_material_params(material), "A", true);
    smd_set_keyword(smd_material_params(material), "LEVEL=2", true);
    scene_state(material, SMAP_STATE_CULL_ON, 0);
    assert_int_equal(smd_warm_up(s->library, log, s->triangle, target), 2);
    scene_draw_one(s, material, s->triangle);
    assert_int_equal(s->counters.draws, 1);
    assert_int_equal(s->counters.pipelines_created, 0);
    assert_int_equal(smd_warm_up(s->library, smd_usage_log(s->library), s->triangle, target), 0);
}

static void write_file(const char *name, const char *text)
{
    FILE *file = fopen(scene_file(name), "w");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void rebuild(const char *effect_name, const char *pixel_shader, const char *defaults)
{
    char text[512];
    snprintf(text, sizeof text,
             "float4 Cover(uint id : SV_VertexID) : SV_Position { return float4(id == 1 ? 3 : -1, id == 2 ? "
             "3 : -1, 0.5, 1); }\n%s",
             pixel_shader);
    write_file("live.hlsl", text);
    snprintf(text, sizeof text,
             "{\"shaderProperties\": [{\"key\": \"Kept\", \"type\": \"Float\"}, {\"key\": \"Fresh\", "
             "\"type\": \"Float\", \"default\": %s}],"
             "\"passes\": [{\"vs\": \"live.hlsl\", \"vsEntry\": \"Cover\", \"ps\": \"live.hlsl\", "
             "\"multiCompile\": [[\"__\", \"BLUE\"]]}]}",
             defaults);
    write_file(effect_name, text);
    assert_true(scene_build(scene_file("live.shadermap"), scene_file(effect_name), NULL));
}

static void a_reload_swaps_the_code_and_keeps_the_values(void **state)
{
    static const char first[] =
        "float Kept, Fresh; float4 Main() : SV_Target { return float4(Kept, Fresh, 0, 1); }";
    static const char second[] =
        "float4 Added; float Fresh, Kept;\n#ifndef BLUE\n#define BLUE 0\n#endif\nfloat4 Main() : SV_Target { "
        "return float4(Fresh, Kept, BLUE, 1); }";
    scene *s = *state;
    rebuild("live.effect", first, "0.2");
    smd_library *library =
        smd_library_open(s->context, &(smd_library_desc){.archive.path = scene_file("live.shadermap")});
    smd_material *material = smd_material_create(library, "live");
    smd_set_float(smd_material_params(material), "Kept", 0.8f);
    smd_set_keyword(smd_material_params(material), "BLUE", true);
    scene_state(material, SMAP_STATE_COLOR_WRITE, 7);
    smd_list *list = smd_list_create(s->context);
    smd_list_add(list, &(smd_object){.mesh = s->triangle, .material = material});
    s->frame.lists = &list;
    s->frame.list_count = 1;
    assert_false(smd_library_reload(library));
    scene_draw(s);
    EXPECT_COLOR(s, 0.8f, 0.2f, 0, 0);

    rebuild("live.effect", second, "0.4");
    assert_true(smd_library_reload(library));
    scene_draw(s);
    EXPECT_COLOR(s, 0.4f, 0.8f, 1, 0);

    /* A file that is no archive leaves the old one in use. */
    write_file("broken", "not an archive");
    assert_int_equal(rename(scene_file("broken"), scene_file("live.shadermap")), 0);
    assert_false(smd_library_reload(library));
    scene_draw(s);
    EXPECT_COLOR(s, 0.4f, 0.8f, 1, 0);

    /* A material outlives the loss of its effect. */
    rebuild("renamed.effect", first, "0.2");
    assert_true(smd_library_reload(library));
    scene_expect_log(s, "effect 'live'");
    scene_draw(s);
    assert_int_equal(s->counters.skipped, 1);
    rebuild("live.effect", first, "0.2");
    assert_true(smd_library_reload(library));
    scene_draw(s);
    EXPECT_COLOR(s, 0.8f, 0.2f, 0, 0);
    assert_int_equal(s->counters.pipelines_created, 0);
    smd_list_destroy(list);
    smd_library_destroy(library);
}

static void a_steady_frame_allocates_nothing(void **state)
{
    enum { OBJECTS = 600 }; /* enough to outgrow the frame's first memory and descriptors */
    scene *s = *state;
    smd_material *materials[] = {scene_material(s, "paint"), scene_material(s, "paint"),
                                 scene_material(s, "lights")};
    smd_params *tints[2] = {smd_params_create(s->context), smd_params_create(s->context)};
    smd_material_set_instancing(materials[1], true);
    smd_material_set_queue(materials[0], 3000);
    smd_set_texture(tints[0], "Tex", smd_texture_builtin(s->context, "red", SMAP_DIMENSION_2D));
    smd_set_texture(tints[1], "Tex", smd_texture_builtin(s->context, "yellow", SMAP_DIMENSION_2D));
    s->frame.lights = &(smd_light){.kind = SMD_LIGHT_POINT};
    s->frame.light_count = 1;
    for (int frame = 0; frame < 4; frame++) {
        size_t before = s->allocations;
        SET_VALUES(tints[1], "Color", 0.2f * (float)frame);
        for (int i = 0; i < 3 * OBJECTS; i++)
            scene_submit(s, (smd_object){.material = materials[i % 3], .params = tints[i % 6 / 3]});
        assert_true(smd_draw(s->context, &s->frame));
        assert_true(frame == 0 || s->allocations == before);
        scene_read(s, smd_target_color(s->target, 0));
        EXPECT_COLOR(s, 0.2f * (float)frame, 1, 0, 1);
    }
}

static bool try_to_draw(scene *s)
{
    smd_library *library = smd_library_open(s->context, &(smd_library_desc){.archive.path = s->archive});
    smd_material *material = library ? smd_material_create(library, "own_states") : NULL;
    smd_mesh *mesh = smd_mesh_create_shape(s->context, SMD_SHAPE_QUAD);
    smd_target *target = s->frame.back_buffer = smd_target_create(
        s->context, &(smd_target_desc){.width = SCENE_SIZE, .height = SCENE_SIZE, .depth = SMD_DEPTH_ONLY});
    bool drawn = material && mesh && target && smd_set_float(smd_material_params(material), "Color", 1) &&
                 smd_submit(s->context, &(smd_object){.mesh = mesh, .material = material}) &&
                 smd_draw(s->context, &s->frame) &&
                 smd_texture_read(smd_target_color(target, 0), s->pixels, sizeof s->pixels);
    smd_target_destroy(target);
    smd_mesh_destroy(mesh);
    smd_library_destroy(library);
    return drawn;
}

static void running_out_of_memory_fails_cleanly_and_passes(void **state)
{
    scene *s = *state;
    size_t allowed = 0;
    for (bool drawn = false; !drawn; allowed++) {
        s->allocation_limit = s->allocations + allowed;
        drawn = try_to_draw(s);
        assert_int_equal(drawn, s->log_count == 0);
        s->log_count = 0;
        *s->log = '\0';
    }
    assert_true(allowed > 10);
    EXPECT_COLOR(s, 0, 1, 0, 1);
}

static const struct CMUnitTest tests[] = {
    SCENE_TEST(pipelines_are_cached_by_content),
    SCENE_TEST(a_usage_log_warms_pipelines_up),
    SCENE_TEST(a_reload_swaps_the_code_and_keeps_the_values),
    SCENE_TEST(a_steady_frame_allocates_nothing),
    SCENE_TEST(running_out_of_memory_fails_cleanly_and_passes),
};

const scene_suite runtime_suite = {tests, LENGTH(tests), 1};
