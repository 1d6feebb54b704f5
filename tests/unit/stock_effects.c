/* The stock effects other than Lit, and the examples. */
#include "stock_stage.h"

#include <math.h>

/* Red, green; blue, half-transparent white. */
static const uint8_t quarters[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 102};

static void draw_full_screen(stage *s, smd_material *material)
{
    smd_mesh *mesh = smd_mesh_create(s->scene.context, &(smd_mesh_desc){.vertex_count = 3});
    assert_true(smd_submit(s->scene.context, &(smd_object){.mesh = mesh, .material = material}));
    stage_draw(s);
}

static float srgb(float linear)
{
    return linear < 0.0031308F ? linear * 12.92F : 1.055F * powf(linear, 1 / 2.4F) - 0.055F;
}

static void skybox(void **state)
{
    (void)state;
    static const uint8_t faces[6][4] = {{255, 0, 0},   {0, 255, 255}, {0, 255, 0},
                                        {255, 0, 255}, {0, 0, 255},   {255, 255, 0}};
    stage *s = stage_reset();
    s->scene.camera.fov = 120;
    smd_material *sky = scene_material(&s->scene, "Skybox");
    stage_cube(s, sky, "_Sky", faces);
    SET(sky, "_Tint", 1, 0.6F, 1);
    draw_full_screen(s, sky);
    stage_expect_middle(s, V4(1, 0.6F, 0, 1));
    stage_expect(s, 31, 16, V4(1, 0, 0, 1));
    stage_expect(s, 16, 1, V4(0, 0.6F, 0, 1));

    /* A quarter turn brings the +x face round to -z. An object hides the sky. */
    SET(sky, "_Rotation", GLM_PI_2f);
    stage_submit_at(s, (smd_object){.material = scene_material(&s->scene, "Unlit")},
                    (stage_place){V3(0, 2, 0), V3(1, 0, 0), V3(0, 1, 0)});
    draw_full_screen(s, sky);
    stage_expect_middle(s, V4(1, 0, 0, 1));
    stage_expect(s, 16, 6, V4(1, 1, 1, 1));

    SET(sky, "_Rotation", 0);
    glm_vec3_copy((vec3){-5, 0, 2}, s->scene.camera.look_at);
    draw_full_screen(s, sky);
    stage_expect_middle(s, V4(0, 0.6F, 1, 1));
}

static void unlit(void **state)
{
    (void)state;
    stage *s = stage_reset();
    smd_material *material = scene_material(&s->scene, "Unlit");
    stage_image(s, material, "_MainTex", 2, 2, quarters);
    SET(material, "_Color", 0.2F, 0.4F, 0.8F, 1);
    stage_draw_quad(s, material);
    stage_expect(s, 8, 8, V4(0.2F, 0, 0, 1));
    stage_expect(s, 24, 8, V4(0, 0.4F, 0, 1));
    stage_expect(s, 24, 24, V4(0.2F, 0.4F, 0.8F, 0.4F));

    SET(material, "_Clipping", 1);
    SET(material, "_EncodeSRGB", 1);
    stage_keyword(material, "__USE_MESH_COLOR", true);
    smd_mesh *mesh = stage_quad_with(s, &CONSTANT("a_color", 0.5F, 0.5F, 0.5F, 1), 1);
    assert_true(smd_submit(s->scene.context, &(smd_object){.mesh = mesh, .material = material}));
    stage_draw(s);
    stage_expect(s, 8, 24, V4(0, 0, srgb(0.4F), 1));
    stage_expect(s, 24, 24, V4(0, 0, 0, 0));
}

static void sprite(void **state)
{
    (void)state;
    stage *s = stage_reset();
    glm_vec4_ucopy((vec4){0.5F, 0, 0, 1}, s->scene.camera.color);
    smd_material *material = scene_material(&s->scene, "Sprite");
    stage_image(s, material, "_MainTex", 2, 2, quarters);
    SET(material, "_Sheet", 2, 2);
    const vec4s frames[] = {V4(1, 0, 0, 1), V4(0, 1, 0, 1), V4(0, 0, 1, 1), V4(0.7F, 0.4F, 0.4F, 1)};
    for (size_t i = 0; i < 6; i++) {
        SET(material, "_Frame", (float)i + 0.5F);
        /* Mirrored, so it is seen from behind. */
        stage_submit_at(s, (smd_object){.material = material},
                        (stage_place){.right = V3(-1, 0, 0), .up = V3(0, 1, 0)});
        stage_draw(s);
        stage_expect(s, 2, 2, frames[i % 4]);
        stage_expect(s, 30, 30, frames[i % 4]);
    }
}

static void particles(void **state)
{
    (void)state;
    stage *s = stage_reset();
    smd_material *material = scene_material(&s->scene, "Particles");
    stage_image(s, material, "_MainTex", 2, 2, quarters);
    stage_keyword(material, "__PARTICLE", true);
    const smd_attribute birth[] = {
        CONSTANT("a_subCenter", 0, 0, 0), CONSTANT("a_startSpeed", 0, 0, 0),
        CONSTANT("a_startSize", 1, 1),    CONSTANT("a_startRotation", 0),
        CONSTANT("a_startTime", -1),      CONSTANT("a_startColor", 0.8F, 1, 1, 0.5F),
        CONSTANT("a_startLifeTime", 2),
    };
    smd_mesh *mesh = stage_quad_with(s, birth, LENGTH(birth));
    assert_true(smd_submit(s->scene.context, &(smd_object){.mesh = mesh, .material = material}));
    stage_draw(s);
    stage_expect(s, 10, 10, V4(0.4F, 0, 0, 0.5F));
    stage_expect(s, 22, 22, V4(0.16F, 0.2F, 0.2F, 0.2F));
    stage_expect(s, 6, 10, V4(0, 0, 0, 0));
}

static float aces(float x)
{
    return x * (2.51F * x + 0.03F) / (x * (2.43F * x + 0.59F) + 0.14F);
}

static void post_process(void **state)
{
    (void)state;
    stage *s = stage_reset();
    s->scene.camera.light_modes = (const char *const[]){"PostProcess"};
    s->scene.camera.light_mode_count = 1;
    smd_material *material = scene_material(&s->scene, "PostProcess");
    stage_image(s, material, "sourceTex", 2, 2, quarters);
    draw_full_screen(s, material);
    stage_expect(s, 8, 8, V4(1, 0, 0, 1));
    stage_expect(s, 24, 24, V4(1, 1, 1, 0.4F));

    SET(material, "_Exposure", 1);
    SET(material, "_Vignette", 0.8F);
    SET(material, "_Saturation", 0.5F);
    stage_keyword(material, "TONEMAP_REINHARD", true);
    draw_full_screen(s, material);
    float light = 2 * (1 - 0.8F * glms_vec3_norm2(stage_point(3, 5)) / 2);
    float red = light / (light + 1);
    float grey = red * 0.2126F;
    stage_expect(s, 3, 5, V4((red + grey) / 2, grey / 2, grey / 2, 1));

    SET(material, "_Exposure", -2);
    SET(material, "_Vignette", 0);
    SET(material, "_Saturation", 1);
    SET(material, "_EncodeSRGB", 1);
    stage_keyword(material, "TONEMAP_ACES", true);
    draw_full_screen(s, material);
    stage_expect(s, 24, 8, V4(0, srgb(aces(0.25F)), 0, 1));
}

/* One channel of the sky, straight up, with the sun 30 degrees above the horizon. */
static float zenith(float rayleigh, int samples)
{
    const float mie = 0.002F;
    float extinction = rayleigh + mie;
    float sun_path = sqrtf(3180.0F * 3180 + 8 * (2 * 6360 + 8)) - 3180;
    float through = 1;
    float scattered = 0;
    for (int i = 0; i < samples; i++) {
        float share = ((float)i + 0.5F) / (float)samples;
        float away = 60 * share * share;
        float density = expf(-away * (1 + away / (2 * 6360)) / 8);
        float kept = expf(-extinction * density * 120 * share / (float)samples);
        scattered += through * (1 - kept) * expf(-extinction * density * sun_path);
        through *= kept;
    }
    float phase = (rayleigh * 0.75F * 1.25F + mie * 0.36F / powf(1.64F - 0.8F, 1.5F)) / extinction;
    return 1 - expf(-2 * 3 * scattered * phase);
}

static void sky_levels(void **state)
{
    (void)state;
    static const struct {
        const char *keyword;
        int samples;
    } levels[] = {{"SAMPLELEVEL=0", 3}, {"SAMPLELEVEL=1", 8}, {"SAMPLELEVEL=2", 32}};
    stage *s = stage_reset();
    stage_add_light(s, (smd_light){.color = {3, 3, 3}, .direction = {sqrtf(3), -1, 0}});
    glm_vec3_copy((vec3){0, 1, 2}, s->scene.camera.look_at);
    smd_material *material = scene_material(&s->scene, "examples/Sky");
    for (size_t i = 0; i < LENGTH(levels); i++) {
        assert_true(smd_set_keyword(smd_globals(s->scene.context), levels[i].keyword, true));
        draw_full_screen(s, material);
        int n = levels[i].samples;
        stage_expect_middle(s, V4(zenith(0.0058F, n), zenith(0.0135F, n), zenith(0.0331F, n), 1));
    }
}

static void the_manuals_example(void **state)
{
    (void)state;
    stage *s = stage_reset();
    stage_add_light(s, (smd_light){.color = {1, 1, 1}, .direction = {sqrtf(3), 0, -1}});
    glm_vec3_copy((vec3){0.1F, 0.1F, 0.1F}, s->scene.frame.ambient);
    smd_material *material = scene_material(&s->scene, "examples/Example");
    stage_image(s, material, "_MainTex", 1, 1, (const uint8_t[]){255, 102, 0, 255});
    SET(material, "_Color", 0.5F, 1, 1, 1);
    stage_draw_quad(s, material);
    stage_expect_middle(s, V4(0.5F * 0.6F, 0.4F * 0.6F, 0, 1));

    s->scene.frame.fog = (smd_fog){.mode = SMD_FOG_LINEAR, .color = {0, 0, 1}, .end = 4};
    stage_keyword(material, "USE_FEATURE_B", true);
    stage_draw_quad(s, material);
    float light = 0.1F + 2.0F / 3;
    stage_expect_middle(s, V4(0.5F * light / 2, 0.4F * light / 2, 0.5F, 1));
}

static void a_factory_with_its_own_attribute(void **state)
{
    (void)state;
    stage *s = stage_reset();
    s->scene.camera.ortho_height = 2;
    smd_material *material = scene_material(&s->scene, "Morph");
    stage_keyword(material, "MORPH", true);
    SET(material, "_Blend", 0.5F);
    smd_mesh *mesh = stage_quad_with(s, &CONSTANT("a_morphPosition", 0.4F, -0.6F, 0.8F), 1);
    assert_true(smd_submit(s->scene.context, &(smd_object){.mesh = mesh, .material = material}));
    stage_draw(s);
    stage_expect_only_coords(s, (stage_place){V3(0.2F, -0.3F, 0), V3(0.5F, 0, 0), V3(0, 0.5F, 0)}, 0.4F);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(skybox),
    cmocka_unit_test(unlit),
    cmocka_unit_test(sprite),
    cmocka_unit_test(particles),
    cmocka_unit_test(post_process),
    cmocka_unit_test(sky_levels),
    cmocka_unit_test(the_manuals_example),
    cmocka_unit_test(a_factory_with_its_own_attribute),
};

const stage_suite effects_suite = {tests, LENGTH(tests), .convention_count = 2};
