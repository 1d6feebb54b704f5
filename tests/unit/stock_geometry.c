/* <common.inc>'s geometry modes. Each must put a quad where arithmetic says. */
#include "stock_stage.h"

#include <math.h>

enum { SHOW_COLOR, SHOW_COORDS, SHOW_NORMAL, SHOW_TANGENT };

static const stage_place origin = {{{0, 0, 0}}, {{1, 0, 0}}, {{0, 1, 0}}};
/* A quarter turn about z, and a step to the right. */
static const stage_place turned = {{{0.25F, 0, 0}}, {{0, 1, 0}}, {{-1, 0, 0}}};

static stage *flat_stage(void)
{
    stage *s = stage_reset();
    s->scene.camera.ortho_height = 2;
    return s;
}

static smd_object probe(stage *s, const char *keyword, const smd_attribute *attributes, size_t count)
{
    smd_material *material = scene_material(&s->scene, "Probe");
    stage_keyword(material, keyword, true);
    return (smd_object){.mesh = stage_quad_with(s, attributes, count), .material = material};
}

static void show(stage *s, smd_object object, stage_place world, int what)
{
    SET(object.material, "Show", (float)what);
    stage_submit_at(s, object, world);
    stage_draw(s);
}

/* Where a place ends up in an object that is `turned`. */
static stage_place turn(stage_place p)
{
    return (stage_place){V3(0.25F - p.center.y, p.center.x, 0), V3(-p.right.y, p.right.x, 0),
                         V3(-p.up.y, p.up.x, 0)};
}

static void instancing(void **state)
{
    (void)state;
    const stage_place places[] = {{V3(-0.5F, 0.4F, 0), V3(0.3F, 0.1F, 0), V3(0, 0.4F, 0)},
                                  {V3(0.4F, -0.3F, 0.5F), V3(0, 0.4F, 0), V3(-0.3F, 0, 0)}};
    const char *const effects[] = {"Oldest", "Probe"};
    stage *s = flat_stage();
    smd_material *material = NULL;
    for (size_t e = 0; e < LENGTH(effects); e++) {
        material = scene_material(&s->scene, effects[e]);
        smd_material_set_instancing(material, true);
        stage_submit_at(s, (smd_object){.material = material}, places[0]);
        show(s, (smd_object){.material = material}, places[1], SHOW_COORDS);
        assert_int_equal(smd_get_counters(s->scene.context).draws, 1);
        for (size_t i = 0; i < LENGTH(places); i++)
            assert_true(stage_expect_coords(s, places[i], 1) > 50);
    }
    /* The probe multiplies its tangent by u_world itself. */
    stage_submit_at(s, (smd_object){.material = material}, places[0]);
    show(s, (smd_object){.material = material}, places[1], SHOW_TANGENT);
    stage_expect(s, 23, 21, V4(0.5F, 1, 0.5F, 1));
}

/* Bones 1 and 3 in the shaders' layout, and what a quarter of one and three quarters of the other do. */
#define BONE_1 0.2F, 0, 0, 0.4F, 0, 0.8F, 0, 0, 0, 0, 1, 0
#define BONE_3 0.6F, 0.2F, 0, 0, 0, 0.4F, 0, 0.2F, 0.4F, 0, 1, 0
#define NO_BONE 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
static const stage_place skinned = {{{0.1F, 0.15F, 0}}, {{0.5F, 0.15F, 0}}, {{0, 0.5F, 0}}};

static smd_object skin_probe(stage *s, const char *keyword)
{
    const smd_attribute skin[] = {CONSTANT("a_boneWeight", 0.125F, 0.5F, 0.125F, 0.25F),
                                  CONSTANT("a_boneIndex", 1, 3, 1, 3)};
    return probe(s, keyword, skin, LENGTH(skin));
}

static void skin(void **state)
{
    (void)state;
    stage *s = flat_stage();
    smd_object object = skin_probe(s, "__USE_SKIN_LOCAL");
    SET(object.material, "u_boneOffsetMatrix", NO_BONE, BONE_1, NO_BONE, BONE_3);
    show(s, object, turned, SHOW_COORDS);
    stage_expect_only_coords(s, turn(skinned), 1);
    show(s, object, origin, SHOW_NORMAL);
    stage_expect_middle(s, V4(0.5F + 0.15F / hypotf(0.3F, 1), 0.5F, 0.5F + 0.5F / hypotf(0.3F, 1), 1));
    show(s, object, origin, SHOW_TANGENT);
    stage_expect_middle(s,
                        V4(0.5F + 0.25F / hypotf(0.5F, 0.15F), 0.5F + 0.075F / hypotf(0.5F, 0.15F), 0.5F, 1));

    object.material = scene_material(&s->scene, "Oldest");
    stage_keyword(object.material, "USE_SKIN", true);
    SET(object.material, "u_boneOffsetMatrix", NO_BONE, BONE_1, NO_BONE, BONE_3);
    show(s, object, origin, SHOW_COORDS);
    stage_expect_only_coords(s, skinned, 1);
}

static void particle(void **state)
{
    (void)state;
    stage *s = flat_stage();
    const smd_attribute birth[] = {
        CONSTANT("a_subCenter", -0.5F, 0.25F, 0),
        CONSTANT("a_startSpeed", 0.5F, 0, 0),
        CONSTANT("a_startSize", 0.5F, 0.25F),
        CONSTANT("a_startRotation", 0.2F),
        CONSTANT("a_startTime", 3),
        CONSTANT("a_startColor", 1, 0.5F, 1, 0.8F),
        CONSTANT("a_startLifeTime", 2),
    };
    smd_object object = probe(s, "__PARTICLE", birth, LENGTH(birth));
    SET(object.material, "u_particleGravity", 0, -0.8F, 0);
    SET(object.material, "u_particleSpin", 0.2F);
    SET(object.material, "u_particleSizeByLife", 0, 1, 0.5F, 3, 1, 0, 1, 0);
    SET(object.material, "u_particleColorByLife", 0, 1, 1, 0, 1, 0, 1, 1);
    SET(object.material, "u_particleAlphaByLife", 0, 0, 0.125F, 1, 0.375F, 0, 1, 0);

    /* Half a second old, it is at (-0.25, 0.25) in the emitter, has fallen by 0.1 and has doubled. */
    s->scene.frame.time = 3.5F;
    show(s, object, turned, SHOW_COORDS);
    stage_expect_only_coords(s,
                             (stage_place){V3(0, -0.35F, 0), V3(0.5F * cosf(0.3F), 0.5F * sinf(0.3F), 0),
                                           V3(-0.25F * sinf(0.3F), 0.25F * cosf(0.3F), 0)},
                             1);
    show(s, object, turned, SHOW_COLOR);
    stage_expect(s, 16, 22, V4(0.75F, 0.5F, 0.25F, 0.4F));

    /* A quarter of the way through nine frames it shows the third. */
    SET(object.material, "u_particleSheet", 3, 3);
    SET(object.material, "u_particleGravity", 0, 2, 0);
    show(s, object, turned, SHOW_COORDS);
    stage_expect_middle(s, V4(2.5F / 3, 0.5F / 3, 1, 1));

    SET(object.material, "u_particleGravity", 0, 0, 0);
    SET(object.material, "u_particleSizeByLife", 0, 9, 1, 9, 1, 9, 1, 9);
    for (int late = 0; late < 2; late++) {
        s->scene.frame.time = late ? 5.1F : 2.9F;
        show(s, object, turned, SHOW_COORDS);
        stage_expect_middle(s, V4(0, 0, 0, 0));
    }
}

static void lines_that_face_the_camera(void **state)
{
    (void)state;
    stage *s = flat_stage();
    /* A ribbon along x that lies edge on, facing +y. */
    const smd_attribute line[] = {
        VARYING("a_subCenter", -0.5F, 0.2F, 0, -0.5F, 0.2F, 0, 0.7F, 0.2F, 0, 0.7F, 0.2F, 0),
        VARYING("a_subPosition", 0, 0, -0.3F, 0, 0, 0.3F, 0, 0, 0.3F, 0, 0, -0.3F),
        CONSTANT("a_speed", 2, 0, 0),
        CONSTANT("a_speedNormal", 0, 1, 0),
        CONSTANT("a_color", 1, 1, 1, 1),
    };
    const stage_place facing = {V3(0.1F, 0.2F, 0), V3(0.6F, 0, 0), V3(0, 0.3F, 0)};
    show(s, probe(s, "__LINE_ALIGN_VIEW_SPACE_WORLD", line, LENGTH(line)), turned, SHOW_COORDS);
    stage_expect_only_coords(s, facing, 1);
    show(s, probe(s, "__LINE_ALIGN_VIEW_SPACE_LOCAL", line, LENGTH(line)), turned, SHOW_COORDS);
    stage_expect_only_coords(s, turn(facing), 1);
}

static void fixed_lines(void **state)
{
    (void)state;
    stage *s = flat_stage();
    const smd_attribute line[] = {
        VARYING("a_subCenter", -0.5F, 0.2F, 0, -0.5F, 0.2F, 0, 0.7F, 0.2F, 0, 0.7F, 0.2F, 0),
        VARYING("a_subPosition", 0, 0.3F, 0.5F, 0, -0.3F, -0.5F, 0, -0.3F, -0.5F, 0, 0.3F, 0.5F),
        CONSTANT("a_color", 0.2F, 0.4F, 0.6F, 0.8F),
    };
    const stage_place ribbon = {V3(0.1F, 0.2F, 0), V3(0.6F, 0, 0), V3(0, 0.3F, 0)};
    smd_object object = probe(s, "__LINE_ALIGN_LOCAL_SPACE_WORLD", line, LENGTH(line));
    show(s, object, turned, SHOW_COORDS);
    stage_expect_only_coords(s, ribbon, 1);
    show(s, object, turned, SHOW_COLOR);
    stage_expect_middle(s, V4(0.2F, 0.4F, 0.6F, 0.8F));
    show(s, probe(s, "__LINE_ALIGN_LOCAL_SPACE_LOCAL", line, LENGTH(line)), turned, SHOW_COORDS);
    stage_expect_only_coords(s, turn(ribbon), 1);
}

static void trails(void **state)
{
    (void)state;
    stage *s = flat_stage();
    const smd_attribute trail[] = {
        VARYING("a_position", -0.6F, 0.1F, 0, -0.6F, 0.1F, 0, 0.6F, 0.1F, 0, 0.6F, 0.1F, 0),
        VARYING("a_sign", 1, -1, -1, 1),
        VARYING("a_lengthPercent", 0.1F, 0.1F, 0.7F, 0.7F),
        CONSTANT("a_direction", 3, 0, 0),
    };
    /* The object leans, which narrows a trail that follows it to 0.6. */
    const stage_place leaning = {V3(0.5F, 0.5F, 0), V3(1, 0, 0), V3(0, 0.6F, 0.8F)};
    for (int local = 0; local < 2; local++) {
        smd_object object = probe(s, local ? "__TRAIL_USE_LOCAL" : "__TRAIL_USE_VIEW", trail, LENGTH(trail));
        /* The width is 0.4 at both ends. */
        SET(object.material, "u_widthByLength", 0, 0.2F, 0, 0.2F, 0.6F, 0, 0.6F, 0.5F, 0, 1, 0.1F, 0);
        SET(object.material, "u_colorRGBByLength", 0, 1, 0, 0, 0.2F, 0, 1, 0, 0.4F, 0, 0, 1, 0.5F, 0, 0,
            0.5F);
        SET(object.material, "u_colorAlphaByLength", 0.2F, 1, 1, 0.2F);
        show(s, object, leaning, SHOW_COORDS);
        stage_expect_only_coords(
            s, (stage_place){V3(0, 0.1F, 0), V3(0.6F, 0, 0), V3(0, local ? 0.24F : 0.4F, 0)}, 1);
        /* Halfway between (0.5, 0.5, 0, 1) and (0, 0, 0.5, 0.5). */
        show(s, object, leaning, SHOW_COLOR);
        stage_expect_middle(s, V4(0.25F, 0.25F, 0.25F, 0.75F));
    }
}

static void skin_in_world_space(void **state)
{
    (void)state;
    stage *s = flat_stage();
    smd_object object = skin_probe(s, "__USE_SKIN_WORLD");
    SET(object.material, "u_boneOffsetMatrix", NO_BONE, BONE_1, NO_BONE, BONE_3);
    float inverse[16];
    stage_place_matrix(turned, inverse);
    assert_true(
        smd_set_floats(smd_material_params(object.material), "u_bindTargetWorldInverse", inverse, 16));
    show(s, object, origin, SHOW_COORDS);
    stage_expect_only_coords(s, turn(skinned), 1);
}

static void skinned_animation(void **state)
{
    (void)state;
    /* Two spare texels, then two frames of four bones, in rows that split bones. */
    static const float texels[7 * 4 * 4] = {[(2 + 4 * 3) * 4] = NO_BONE, BONE_1, NO_BONE, BONE_3};
    stage *s = flat_stage();
    smd_object object = skin_probe(s, "__USE_SKINNED_ANIMATION");
    smd_texture *map =
        smd_texture_create(s->scene.context, &(smd_texture_desc){.format = SMD_FORMAT_RGBA32F,
                                                                 .width = 4,
                                                                 .height = 7,
                                                                 .pixels = texels,
                                                                 .sampling.filter = SMAP_FILTER_POINT});
    assert_true(smd_set_texture(smd_material_params(object.material), "u_skinnedAnimationMap", map));
    SET(object.material, "u_skinnedAnimationMapInfo", 4, 7, 4, 2);
    SET(object.material, "u_skinnedAnimationInfo", 1);
    show(s, object, turned, SHOW_COORDS);
    stage_expect_only_coords(s, turn(skinned), 1);
}

static void mesh_color(void **state)
{
    (void)state;
    stage *s = flat_stage();
    smd_object object = probe(s, "__USE_MESH_COLOR", &CONSTANT("a_color", 0.2F, 0.4F, 0.6F, 0.8F), 1);
    show(s, object, origin, SHOW_COLOR);
    stage_expect_middle(s, V4(0.2F, 0.4F, 0.6F, 0.8F));
    stage_draw_quad(s, scene_material(&s->scene, "Probe"));
    stage_expect_middle(s, V4(1, 1, 1, 1));
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(instancing),
    cmocka_unit_test(skin),
    cmocka_unit_test(particle),
    cmocka_unit_test(lines_that_face_the_camera),
    cmocka_unit_test(fixed_lines),
    cmocka_unit_test(trails),
    cmocka_unit_test(skin_in_world_space),
    cmocka_unit_test(skinned_animation),
    cmocka_unit_test(mesh_color),
};

const stage_suite geometry_suite = {tests, LENGTH(tests), .convention_count = 4};
