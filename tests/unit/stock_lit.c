/* Lit against its formulas. */
#include "stock_stage.h"

#include <math.h>

typedef struct surface {
    vec3s color, normal;
    float metallic, smoothness;
    float diffuse_scale;
} surface;

static const int spots[][2] = {{16, 16}, {10, 9}, {8, 12}, {25, 6}, {3, 28}, {29, 30}};
static const surface clay = {{{0.8F, 0.4F, 0.2F}}, {{0, 0, 1}}, 0, 0.5F, 1};
static const smd_light sun = {.color = {0.9F, 0.8F, 0.7F}, .direction = {0.2F, -0.25F, -1}};

static vec3s vector(const float v[3])
{
    return V3(v[0], v[1], v[2]);
}

static vec3s towards_camera(vec3s point)
{
    return glms_vec3_normalize(glms_vec3_sub(V3(0, 0, 2), point));
}

static float cosine(vec3s a, vec3s b)
{
    return glm_clamp_zo(glms_vec3_dot(a, b));
}

static vec3s specular_of(surface m)
{
    return glms_vec3_lerp(V3(0.04F, 0.04F, 0.04F), m.color, m.metallic);
}

static vec3s diffuse_of(surface m)
{
    return glms_vec3_scale(m.color, 0.96F * (1 - m.metallic) * m.diffuse_scale);
}

static vec3s reflect_light(surface m, vec3s view, vec3s to_light, vec3s color)
{
    vec3s halfway = glms_vec3_normalize(glms_vec3_add(to_light, view));
    float r = powf(1 - m.smoothness, 2);
    float d = powf(cosine(m.normal, halfway), 2) * (r * r - 1) + 1.0001F;
    float strength = r * r / (d * d * fmaxf(0.1F, powf(cosine(to_light, halfway), 2)) * (4 * r + 2));
    vec3s brdf = glms_vec3_add(glms_vec3_scale(specular_of(m), strength), diffuse_of(m));
    return glms_vec3_scale(glms_vec3_mul(brdf, color), cosine(m.normal, to_light));
}

/* Inverse-square, fading over the last fifth of the range and between a spot's two angles. */
static float attenuation(const smd_light *light, vec3s to_light, float distance)
{
    float result = 1 / (distance * distance);
    if (light->range > 0)
        result *= glm_clamp_zo((1 - powf(distance / light->range, 2)) / (1 - 0.8F * 0.8F));
    if (light->kind == SMD_LIGHT_SPOT) {
        float along = -glms_vec3_dot(glms_vec3_normalize(vector(light->direction)), to_light);
        float inner = cosf(glm_rad(light->inner_angle));
        float outer = cosf(glm_rad(light->outer_angle));
        result *= powf(glm_clamp_zo((along - outer) / (inner - outer)), 2);
    }
    return result;
}

static vec3s shade(const stage *s, surface m, vec3s point)
{
    vec3s sum = V3(0, 0, 0);
    vec3s view = s->scene.camera.ortho_height != 0 ? V3(0, 0, 1) : towards_camera(point);
    for (uint32_t i = 0; i < s->scene.frame.light_count; i++) {
        const smd_light *light = &s->lights[i];
        vec3s to_light = glms_vec3_normalize(glms_vec3_negate(vector(light->direction)));
        vec3s color = vector(light->color);
        if (light->kind != SMD_LIGHT_DIRECTIONAL) {
            vec3s offset = glms_vec3_sub(vector(light->position), point);
            to_light = glms_vec3_normalize(offset);
            color = glms_vec3_scale(color, attenuation(light, to_light, glms_vec3_norm(offset)));
        }
        sum = glms_vec3_add(sum, reflect_light(m, view, to_light, color));
    }
    return sum;
}

static smd_material *make(stage *s, const char *effect, surface m)
{
    smd_material *material = scene_material(&s->scene, effect);
    SET(material, "_Color", m.color.x, m.color.y, m.color.z, 1);
    SET(material, "_Metallic", m.metallic);
    SET(material, "_Smoothness", m.smoothness);
    return material;
}

/* Each spot must show `scale` times the lit surface, plus `added`. */
static void expect_spots(const stage *s, surface m, float scale, vec4s added)
{
    for (size_t i = 0; i < LENGTH(spots); i++) {
        vec3s lit = glms_vec3_scale(shade(s, m, stage_point(spots[i][0], spots[i][1])), scale);
        stage_expect(s, spots[i][0], spots[i][1], glms_vec4_add(glms_vec4(lit, 0), added));
    }
}

static void expect_lit(const stage *s, surface m)
{
    expect_spots(s, m, 1, V4(0, 0, 0, 1));
}

static stage *sunny_stage(void)
{
    stage *s = stage_reset();
    stage_add_light(s, sun);
    return s;
}

static void brdf(void **state)
{
    (void)state;
    stage *s = sunny_stage();
    const float kinds[][2] = {{0, 0}, {0, 0.5F}, {0, 0.8F}, {0.5F, 0.4F}, {1, 0.2F}, {1, 0.6F}};
    for (size_t i = 0; i < 2 * LENGTH(kinds); i++) {
        surface m = clay;
        m.metallic = kinds[i / 2][0];
        m.smoothness = kinds[i / 2][1];
        s->scene.camera.ortho_height = i % 2 ? 2 : 0;
        stage_draw_quad(s, make(s, "Lit", m));
        expect_lit(s, m);
    }
}

static void normals_stay_upright_under_uneven_scale(void **state)
{
    (void)state;
    stage *s = sunny_stage();
    /* Normals of a slope that rises by 1 for 1; stretching x halves it. */
    smd_mesh *mesh = stage_quad_with(s, &CONSTANT("a_normal", -1, 0, 1), 1);
    surface m = clay;
    m.normal = glms_vec3_normalize(V3(-0.5F, 0, 1));
    stage_submit_at(s, (smd_object){.mesh = mesh, .material = make(s, "Lit", m)},
                    (stage_place){.right = V3(2, 0, 0), .up = V3(0, 1, 0)});
    stage_draw(s);
    expect_lit(s, m);
}

static void back_faces_are_lit_from_their_own_side(void **state)
{
    (void)state;
    stage *s = sunny_stage();
    smd_material *material = make(s, "Lit", clay);
    assert_true(smd_material_set_state(material, SMAP_STATE_CULL_ON, 0));
    stage_submit_at(s, (smd_object){.material = material},
                    (stage_place){.right = V3(-1, 0, 0), .up = V3(0, 1, 0)});
    stage_draw(s);
    expect_lit(s, clay);
}

/* A tile in the top left corner, off to the side of its shadow. */
static void shadows(void **state)
{
    (void)state;
    stage *s = stage_reset();
    stage_add_light(s, (smd_light){.color = {1, 1, 1}, .direction = {1, -0.5F, -1}});
    s->scene.camera.ortho_height = 2;
    s->scene.frame.shadows = (smd_shadows){.strength = 0.75F, .radius = 2};
    smd_material *floor = make(s, "Lit", clay);
    smd_material *tile = make(s, "Lit", clay);
    SET(tile, "_Color", 1, 1, 1, 0.25F);
    for (int clipped = 0; clipped < 2; clipped++) {
        SET(tile, "_Clipping", (float)clipped);
        stage_submit_at(s, (smd_object){.material = tile},
                        (stage_place){V3(-0.6F, 0.8F, 0.8F), V3(0.15F, 0, 0), V3(0, 0.15F, 0)});
        stage_draw_quad(s, floor);
        vec3s lit = shade(s, clay, V3(0, 0, 0));
        /* The shadow's middle is at (0.2, 0.4). */
        stage_expect(s, 19, 9, glms_vec4(glms_vec3_scale(lit, clipped ? 1 : 0.25F), 1));
        stage_expect(s, 19, 23, glms_vec4(lit, 1));
        stage_expect(s, 13, 9, glms_vec4(lit, 1));
    }
}

static void instances_and_skins(void **state)
{
    (void)state;
    stage *s = sunny_stage();
    smd_material *material = make(s, "Lit", clay);
    smd_material_set_instancing(material, true);
    for (int i = 0; i < 2; i++)
        stage_submit_at(s, (smd_object){.material = material},
                        (stage_place){V3((float)i - 0.5F, 0.01F, 0), V3(0, 1, 0), V3(-0.55F, 0, 0)});
    stage_draw(s);
    assert_int_equal(smd_get_counters(s->scene.context).draws, 1);
    expect_lit(s, clay);

    /* The bone turns the quad about y, so that the middle stays and the normal leans. */
    surface m = clay;
    m.normal = V3(-0.6F, 0, 0.8F);
    float bones[2][16] = {{0}};
    stage_place_matrix((stage_place){.right = V3(0.8F, 0, 0.6F), .up = V3(0, 1, 0)}, bones[1]);
    const smd_attribute skin[] = {CONSTANT("a_boneWeight", 1, 0, 0, 0), CONSTANT("a_boneIndex", 1, 0, 0, 0)};
    smd_object object = {.material = make(s, "Lit", m), .bones = bones[0], .bone_count = 2};
    object.mesh = stage_quad_with(s, skin, LENGTH(skin));
    assert_true(smd_submit(s->scene.context, &object));
    stage_draw(s);
    stage_expect_middle(s, glms_vec4(shade(s, m, V3(0, 0, 0)), 1));
}

static void four_directional_lights(void **state)
{
    (void)state;
    stage *s = stage_reset();
    smd_material *material = make(s, "Lit", clay);
    const smd_light lights[] = {{.color = {0.4F, 0.1F, 0.1F}, .direction = {1, 0, -1}},
                                {.color = {0.1F, 0.6F, 0.1F}, .direction = {0, 1, -2}},
                                {.color = {0.1F, 0.1F, 0.9F}, .direction = {-1, 0, -3}},
                                {.color = {0.3F, 0.3F, 0.3F}, .direction = {0, -1, -1}}};
    for (size_t i = 0; i < LENGTH(lights); i++) {
        stage_add_light(s, lights[i]);
        stage_draw_quad(s, material);
        assert_int_equal(smd_get_counters(s->scene.context).draws, 1);
        expect_lit(s, clay);
    }
}

static const smd_light bulb = {
    .kind = SMD_LIGHT_POINT, .color = {0.1F, 0.15F, 0.2F}, .position = {-0.4F, 0.3F, 0.7F}, .range = 1.6F};

static void point_and_spot_lights(void **state)
{
    (void)state;
    stage *s = stage_reset();
    smd_material *material = make(s, "Lit", clay);
    stage_add_light(s, bulb);
    stage_draw_quad(s, material);
    expect_lit(s, clay);

    s->lights[0] = (smd_light){.kind = SMD_LIGHT_SPOT,
                               .color = {1, 0.8F, 0.6F},
                               .position = {0, 0, 1},
                               .direction = {-0.2F, 0.2F, -1},
                               .inner_angle = 10,
                               .outer_angle = 30};
    stage_draw_quad(s, material);
    expect_lit(s, clay);
    stage_expect(s, 29, 30, V4(0, 0, 0, 1));

    /* More than one ForwardAdd draw holds. */
    for (int i = 0; i < 5; i++) {
        smd_light light = bulb;
        light.position[0] = 0.4F * (float)(i - 2);
        light.position[1] = -0.5F;
        stage_add_light(s, light);
    }
    stage_draw_quad(s, material);
    expect_lit(s, clay);
}

static void ambient_light_and_reflections(void **state)
{
    (void)state;
    stage *s = stage_reset();
    glm_vec3_copy((vec3){0.6F, 0.7F, 0.8F}, s->scene.frame.ambient);
    smd_material *material = make(s, "Lit", clay);
    SET(material, "u_SH", 0.1F, 0.1F, 0.1F, 0, 0, 0, 0.2F, 0.1F, 0);
    stage_image(s, material, "_MaskMap", 1, 1, (const uint8_t[]){255, 204, 0, 255});
    stage_draw_quad(s, material);
    /* Seen head on, the mirror image adds 0.04 / (r^2 + 1). The mask's green is the occlusion. */
    vec3s reflectance = glms_vec3_adds(diffuse_of(clay), 0.04F / (0.25F * 0.25F + 1));
    stage_expect_middle(
        s, glms_vec4(glms_vec3_scale(glms_vec3_mul(V3(0.8F, 0.8F, 0.8F), reflectance), 0.8F), 1));

    smd_material *mirror = smd_material_load(s->scene.library, "Mirror");
    assert_non_null(mirror);
    stage_cube(s, mirror, "u_speCube",
               (const uint8_t[6][4]){[0] = {255, 0, 0, 255}, [4] = {51, 102, 204, 255}});
    stage_draw_quad(s, mirror);
    stage_expect_middle(s, V4(0.2F, 0.4F, 0.8F, 1));
    stage_submit_at(s, (smd_object){.material = mirror},
                    (stage_place){.right = V3(0.7F, 0, -0.7F), .up = V3(0, 1, 0)});
    stage_draw(s);
    stage_expect_middle(s, V4(1, 0, 0, 1));
}

static void maps_and_emission(void **state)
{
    (void)state;
    stage *s = sunny_stage();
    smd_material *material = scene_material(&s->scene, "Lit");
    SET(material, "_Metallic", 1);
    SET(material, "_Smoothness", 0.8F);
    SET(material, "_EmissionColor", 0.1F, 0.2F, 0.5F);
    /* The scale and offset choose the second texel everywhere. */
    SET(material, "_MainTex_ST", 0.4F, 1, 0.55F, 0);
    stage_image(s, material, "_MainTex", 2, 1, (const uint8_t[]){0, 0, 0, 0, 204, 102, 51, 255});
    stage_image(s, material, "_MaskMap", 1, 1, (const uint8_t[]){102, 255, 0, 153});
    stage_image(s, material, "_EmissionMap", 1, 1, (const uint8_t[]){255, 0, 102, 255});
    surface m = clay;
    m.metallic = 0.4F;
    m.smoothness = 0.8F * 0.6F;
    stage_draw_quad(s, material);
    expect_spots(s, m, 1, V4(0.1F, 0, 0.2F, 1));
}

static void normal_map(void **state)
{
    (void)state;
    stage *s = sunny_stage();
    stage_add_light(s, bulb);
    smd_material *material = make(s, "Lit", clay);
    SET(material, "_NormalMapping", 1);
    stage_draw_quad(s, material);
    expect_lit(s, clay);

    stage_image(s, material, "_NormalMap", 1, 1, (const uint8_t[]){51, 204, 204, 255});
    SET(material, "_NormalScale", 0.5F);
    surface m = clay;
    m.normal = glms_vec3_normalize(V3(-0.3F, 0.3F, 0.6F));
    stage_draw_quad(s, material);
    expect_lit(s, m);
}

static void presets(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        int queue;
        float depth_write, alpha;
        float surface_share, diffuse_scale, background_share;
    } cases[] = {
        {"Fade", 3000, 0, 0.4F, 0.4F, 1, 0.6F}, {"Transparent", 3000, 0, 0.4F, 1, 0.4F, 0.6F},
        {"Clip", 2450, 1, 0.45F, 0, 1, 1},      {"Clip", 2450, 1, 0.55F, 1, 1, 0},
        {"Opaque", 2000, 1, 0.4F, 1, 1, 0},
    };
    stage *s = sunny_stage();
    stage_add_light(s, bulb);
    s->lights[0].color[0] = 0.5F;
    glm_vec4_ucopy((vec4){0.2F, 0.4F, 0.6F, 1}, s->scene.camera.color);
    surface m = clay;
    m.smoothness = 0.6F;
    smd_material *material = make(s, "Lit", m);
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_true(smd_material_apply_preset(material, cases[i].name));
        assert_int_equal(smd_material_get_queue(material), cases[i].queue);
        assert_true(smd_material_get_state(material, SMAP_STATE_DEPTH_WRITE) == cases[i].depth_write);
        SET(material, "_Color", m.color.x, m.color.y, m.color.z, cases[i].alpha);
        stage_draw_quad(s, material);
        m.diffuse_scale = cases[i].diffuse_scale;
        float behind = cases[i].background_share;
        expect_spots(s, m, cases[i].surface_share,
                     V4(0.2F * behind, 0.4F * behind, 0.6F * behind, behind > 0 ? 1 : cases[i].alpha));
    }
}

static void fog_is_added_once(void **state)
{
    (void)state;
    stage *s = sunny_stage();
    stage_add_light(s, bulb);
    s->scene.frame.fog = (smd_fog){.mode = SMD_FOG_LINEAR, .color = {0.2F, 0.4F, 0.8F}, .start = 1, .end = 5};
    stage_draw_quad(s, make(s, "Lit", clay));
    stage_expect_middle(
        s, glms_vec4(glms_vec3_lerp(V3(0.2F, 0.4F, 0.8F), shade(s, clay, V3(0, 0, 0)), 0.75F), 1));
}

static void a_surface_function_inherits_the_passes(void **state)
{
    (void)state;
    stage *s = sunny_stage();
    stage_add_light(s, bulb);
    smd_material *material = make(s, "examples/Inlay", clay);
    SET(material, "_Studio", 0);
    SET(material, "_InlayScale", 1);
    SET(material, "_InlayColor", 0.1F, 0.2F, 0.05F, 1);
    SET(material, "_InlayGlow", 0, 0, 0.5F);
    stage_draw_quad(s, material);
    /* The gyroid passes through the origin, where the inlay is flat, and far from (0.5, 0.6, 0). */
    surface inlay = {V3(0.1F, 0.2F, 0.05F), V3(0, 0, 1), 1, 0.62F, 1};
    stage_expect_middle(s, glms_vec4(glms_vec3_add(shade(s, inlay, V3(0, 0, 0)), V3(0, 0, 0.5F)), 1));
    stage_expect(s, 25, 6, glms_vec4(shade(s, clay, stage_point(25, 6)), 1));
}

static void a_vertex_factory_moves_the_mesh(void **state)
{
    (void)state;
    stage *s = sunny_stage();
    s->scene.camera.ortho_height = 2;
    s->scene.frame.time = 0.25F;
    smd_material *material = make(s, "examples/Wave", clay);
    SET(material, "_WaveNumber", 0, GLM_PIf, 0);
    SET(material, "_WaveHeight", 0.2F);
    stage_keyword(material, "WAVE", true);
    stage_draw_quad(s, material);
    /* The quad's top and bottom edges are a whole wave apart. */
    surface m = clay;
    m.normal = glms_vec3_normalize(V3(0, -0.2F * GLM_PIf * cosf(GLM_PIf - 0.25F * 3), 1));
    expect_lit(s, m);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(brdf),
    cmocka_unit_test(normals_stay_upright_under_uneven_scale),
    cmocka_unit_test(back_faces_are_lit_from_their_own_side),
    cmocka_unit_test(shadows),
    cmocka_unit_test(instances_and_skins),
    cmocka_unit_test(four_directional_lights),
    cmocka_unit_test(point_and_spot_lights),
    cmocka_unit_test(ambient_light_and_reflections),
    cmocka_unit_test(maps_and_emission),
    cmocka_unit_test(normal_map),
    cmocka_unit_test(presets),
    cmocka_unit_test(fog_is_added_once),
    cmocka_unit_test(a_surface_function_inherits_the_passes),
    cmocka_unit_test(a_vertex_factory_moves_the_mesh),
};

const stage_suite lit_suite = {tests, LENGTH(tests), .convention_count = 5};
