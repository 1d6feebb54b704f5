/* <common.inc>'s functions, and its Fog, Shadow and LightMap flags, through tests/stock/probe.hlsl. */
#include "stock_stage.h"

#include <math.h>

static void fog_modes(void **state)
{
    (void)state;
    stage *s = stage_reset();
    smd_material *material = scene_material(&s->scene, "Probe");
    float away = glms_vec3_distance(stage_point(2, 5), V3(0, 0, 2));
    const float kept[] = {1, (4 - away) / 3, expf(-0.3F * away), expf(-powf(0.3F * away, 2))};
    for (size_t mode = 0; mode < LENGTH(kept); mode++) {
        s->scene.frame.fog =
            (smd_fog){(smd_fog_mode)mode, {0.2F, 0, 0.6F}, .start = 1, .end = 4, .density = 0.3F};
        stage_draw_quad(s, material);
        stage_expect(s, 2, 5, glms_vec4_lerp(V4(0.2F, 0, 0.6F, 1), V4(1, 1, 1, 1), kept[mode]));
    }
}

/* The shadow falls around (0.2, 0.4), which is pixel 19, 9. */
static void cast_shadow(stage *s, smd_material *receiver)
{
    stage_submit_at(s, (smd_object){.material = scene_material(&s->scene, "Probe")},
                    (stage_place){V3(-0.6F, 0.8F, 0.8F), V3(0.15F, 0, 0), V3(0, 0.15F, 0)});
    stage_draw_quad(s, receiver);
}

static void shadow_cascades(void **state)
{
    (void)state;
    stage *s = stage_reset();
    stage_add_light(s, (smd_light){.color = {1, 1, 1}, .direction = {1, -0.5F, -1}});
    s->scene.camera.ortho_height = 2;
    s->scene.frame.shadows = (smd_shadows){.strength = 1, .camera = &s->scene.camera, .distance = 10};
    smd_material *material = scene_material(&s->scene, "Probe");
    /* Backing away takes the floor through every cascade, and then out of them. */
    const float distances[] = {0.2F, 1, 2, 3, 5, 9, 12};
    for (size_t i = 0; i < LENGTH(distances); i++) {
        s->scene.camera.eye[2] = distances[i];
        cast_shadow(s, material);
        float lit = distances[i] > 10 ? 1 : 0;
        stage_expect(s, 19, 9, V4(lit, lit, lit, 1));
        stage_expect(s, 19, 23, V4(1, 1, 1, 1));
        stage_expect(s, 13, 9, V4(1, 1, 1, 1));
    }
}

static void the_oldest_shadow_macro(void **state)
{
    (void)state;
    stage *s = stage_reset();
    stage_add_light(s, (smd_light){.color = {1, 1, 1}, .direction = {1, -0.5F, -1}});
    s->scene.frame.shadows = (smd_shadows){.strength = 1, .radius = 2};
    smd_material *material = scene_material(&s->scene, "Oldest");
    stage_keyword(material, "USE_RECEIVE_SHADOW", true);
    cast_shadow(s, material);
    stage_expect(s, 19, 9, V4(19.5F / STAGE_SIZE, 9.5F / STAGE_SIZE, 0, 1));
    stage_expect(s, 19, 23, V4(19.5F / STAGE_SIZE, 23.5F / STAGE_SIZE, 1, 1));
}

static void expect_function(stage *s, smd_material *material, int show, vec4s argument, vec3s result)
{
    stage_keyword(material, "SHOW_FUNCTIONS", true);
    SET(material, "Show", (float)show);
    SET(material, "Argument", argument.x, argument.y, argument.z, argument.w);
    stage_draw_quad(s, material);
    stage_expect_middle(s, glms_vec4(result, 1));
}

static void view_position(void **state)
{
    (void)state;
    stage *s = stage_reset();
    glm_vec3_copy((vec3){0.4F, 0.8F, 3}, s->scene.camera.eye);
    expect_function(s, scene_material(&s->scene, "Probe"), 5, V4(0, 0, 0, 0), V3(0.1F, 0.2F, 0.75F));
}

/* A map of two columns, of which only the left holds a caster. */
static void shadow_comparisons_are_blended(void **state)
{
    (void)state;
    stage *s = stage_reset();
    smd_material *material = scene_material(&s->scene, "Probe");
    stage_keyword(material, "__USE_RECEIVE_SHADOW", true);
    stage_image(s, material, "u_shadowMapTex", 2, 1, (const uint8_t[]){0, 0, 0, 127, 0, 0, 128, 127});
    SET(material, "u_shadowMapSize", 2);
    SET(material, "u_csmFarBounds", 10, 0, 0, 0);
    SET(material, "u_shadowTilingOffsets", 1, 1, 0, 0);
    /* The floor's depth is 0.5; the texels hold 127 / 255 and 127.5 / 255. */
    SET(material, "u_csmLightSpaceMatrices", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
    stage_draw_quad(s, material);
    for (int x = 9; x < 24; x++) {
        float lit = stage_point(x, 0).x + 0.5F;
        stage_expect(s, x, STAGE_MIDDLE, V4(lit, lit, lit, 1));
    }
}

static void light_map(void **state)
{
    (void)state;
    static const uint8_t texels[] = {10, 0, 0, 255, 25, 51, 102, 255, 0, 20, 0, 255, 0, 0, 30, 255};
    stage *s = stage_reset();
    smd_texture_desc map = {.width = 2, .height = 2, .pixels = texels, .sampling.filter = SMAP_FILTER_POINT};
    /* The offset counts v from the bottom, so this is the top right texel. */
    smd_object object = {.mesh = stage_quad_with(s, &CONSTANT("a_lightMapCoord", 0.5F, 0.5F), 1),
                         .material = scene_material(&s->scene, "Probe"),
                         .light_map = smd_texture_create(s->scene.context, &map),
                         .light_map_scale_offset = {0.5F, 0.5F, 0.5F, 0.5F}};
    assert_true(smd_submit(s->scene.context, &object));
    stage_draw(s);
    stage_expect_middle(s, V4(50.0F / 255, 0.4F, 0.8F, 1));
}

static void baked_light_takes_shadows(void **state)
{
    (void)state;
    stage *s = stage_reset();
    stage_add_light(s, (smd_light){.color = {1, 1, 1}, .direction = {0, 0, -1}});
    smd_material *material = scene_material(&s->scene, "Probe");
    SET(material, "u_shadowColor", 0.3F, 0.3F, 0.3F);
    SET(material, "u_shadowStrength", 0.5F);
    /* (0.9, 0.5, 0.1) loses 0.8 * 0.75, but no channel goes below 0.3 or above what it was. */
    expect_function(s, material, 2, V4(0, 0.6F, 0.8F, 0.25F), V3(0.6F, 0.4F, 0.1F));
}

static void harmonics_and_environment(void **state)
{
    (void)state;
    stage *s = stage_reset();
    smd_material *material = scene_material(&s->scene, "Probe");
    const float x = 2.0F / 7;
    const float y = 3.0F / 7;
    const float z = 6.0F / 7;
    const float terms[] = {1, y, z, -x, -x * y, y * z, 3 * z * z - 1, z * -x, x * x - y * y};
    for (size_t i = 0; i < LENGTH(terms); i++) {
        float coefficients[9][3] = {{0, 0, 0.25F}};
        coefficients[i][0] = 0.75F;
        coefficients[i][1] = -2;
        assert_true(smd_set_floats(smd_material_params(material), "u_SH", coefficients[0], 27));
        expect_function(s, material, 0, V4(x, y, z, 0), V3(0.75F * terms[i], -2 * terms[i], 0.25F));
    }
    stage_cube(s, material, "u_speCube", (const uint8_t[6][4]){[3] = {51, 102, 153, 255}});
    expect_function(s, material, 1, V4(0.1F, -1, 0.2F, 0), V3(0.2F, 0.4F, 0.6F));
}

static void small_functions(void **state)
{
    (void)state;
    stage *s = stage_reset();
    s->scene.frame.time = 0.75F;
    glm_vec3_copy((vec3){0.1F, 0.1F, 0.1F}, s->scene.frame.ambient);
    smd_material *material = scene_material(&s->scene, "Probe");
    SET(material, "u_height", 20);
    expect_function(s, material, 3, V4(11, -4, 3, 4), V3(0.25F + 11.0F / STAGE_SIZE, 0.3F, expf(-9.0F / 8)));
    expect_function(s, material, 4, V4(2, 0.5F, 0.1F, 0.3F), V3(0.6F, 0.45F, 0.75F));
    expect_function(s, material, 6, V4((40 + 200.0F / 256 + 100.5F / 65536) / 255, 0, 0, 0),
                    V3(40.0F / 255, 200.0F / 255, 100.0F / 255));
    expect_function(s, material, 6, V4(1, 0, 0, 0), V3(1, 0, 0));
    expect_function(s, material, 7, V4(0, 3, 4, 0), V3(0.1F, 0.7F, 0.9F));
    expect_function(s, material, 7, V4(0, 0, 0, 0), V3(0.1F, 0.1F, 0.1F));
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(fog_modes),
    cmocka_unit_test(shadow_cascades),
    cmocka_unit_test(the_oldest_shadow_macro),
    cmocka_unit_test(view_position),
    cmocka_unit_test(shadow_comparisons_are_blended),
    cmocka_unit_test(light_map),
    cmocka_unit_test(baked_light_takes_shadows),
    cmocka_unit_test(harmonics_and_environment),
    cmocka_unit_test(small_functions),
};

const stage_suite dialect_suite = {tests, LENGTH(tests), .convention_count = 4};
