#include "stock_stage.h"

#include <math.h>
#include <string.h>

static stage *current;

bool stage_open(stage *s, const char *archive, smd_backend backend, uint32_t target_mask)
{
    *s = (stage){
        .scene = {.desc = {.backend = backend, .headless = true, .debug = true, .target_mask = target_mask},
                  .archive = archive}};
    current = s;
    void *state;
    if (!scene_open(&s->scene) || scene_set_up(&state) != 0)
        return false;
    s->target =
        smd_target_create(s->scene.context, &(smd_target_desc){.width = STAGE_SIZE, .height = STAGE_SIZE});
    return s->target != NULL;
}

stage *stage_reset(void)
{
    stage *s = current;
    s->scene.camera = (smd_camera){.eye = {0, 0, 2},
                                   .fov = glm_deg(2 * atanf(0.5F)),
                                   .far_plane = 20,
                                   .clear_color = true,
                                   .clear_depth = true};
    s->scene.frame =
        (smd_frame){.back_buffer = s->target, .views = &s->scene.view, .view_count = 1, .lights = s->lights};
    return s;
}

void stage_keyword(smd_material *material, const char *keyword, bool on)
{
    assert_true(smd_set_keyword(smd_material_params(material), keyword, on));
}

static void give_texture(stage *s, smd_material *material, const char *name, smd_texture_desc desc)
{
    desc.sampling.filter = SMAP_FILTER_POINT;
    assert_true(smd_set_texture(smd_material_params(material), name, scene_texture(&s->scene, desc)));
}

void stage_image(stage *s, smd_material *material, const char *name, uint32_t width, uint32_t height,
                 const uint8_t *rgba)
{
    give_texture(s, material, name, (smd_texture_desc){.width = width, .height = height, .pixels = rgba});
}

void stage_cube(stage *s, smd_material *material, const char *name, const uint8_t faces[6][4])
{
    give_texture(
        s, material, name,
        (smd_texture_desc){.dimension = SMAP_DIMENSION_CUBE, .width = 1, .height = 1, .pixels = faces});
}

smd_mesh *stage_quad_with(stage *s, const smd_attribute *attributes, size_t count)
{
    const smd_attribute quad[] = {
        VARYING("a_position", -1, 1, 0, -1, -1, 0, 1, -1, 0, 1, 1, 0),
        VARYING("a_texCoord", 0, 0, 0, 1, 1, 1, 1, 0),
        CONSTANT("a_normal", 0, 0, 1),
        CONSTANT("a_tangent", 1, 0, 0, 1),
    };
    smd_attribute all[16];
    assert_true(count + LENGTH(quad) <= LENGTH(all));
    memcpy(all, attributes, count * sizeof *attributes);
    uint32_t total = (uint32_t)count;
    for (size_t i = 0; i < LENGTH(quad); i++) {
        bool given = false;
        for (size_t j = 0; j < count; j++)
            given |= strcmp(attributes[j].semantic, quad[i].semantic) == 0;
        if (!given)
            all[total++] = quad[i];
    }
    smd_mesh *mesh =
        smd_mesh_create(s->scene.context, &(smd_mesh_desc){.attributes = all,
                                                           .attribute_count = total,
                                                           .vertex_count = 4,
                                                           .indices = (uint32_t[]){0, 1, 2, 0, 2, 3},
                                                           .index_count = 6});
    assert_non_null(mesh);
    return mesh;
}

void stage_add_light(stage *s, smd_light light)
{
    assert_true(s->scene.frame.light_count < STAGE_MAX_LIGHTS);
    s->lights[s->scene.frame.light_count++] = light;
}

void stage_place_matrix(stage_place place, float matrix[16])
{
    vec3s normal = glms_vec3_normalize(glms_vec3_cross(place.right, place.up));
    const vec4s columns[] = {glms_vec4(place.right, 0), glms_vec4(place.up, 0), glms_vec4(normal, 0),
                             glms_vec4(place.center, 1)};
    for (int i = 0; i < 16; i++)
        matrix[i] = columns[i % 4].raw[i / 4];
}

void stage_submit_at(stage *s, smd_object object, stage_place place)
{
    stage_place_matrix(place, object.world);
    scene_submit(&s->scene, object);
}

void stage_draw(stage *s)
{
    assert_true(smd_draw(s->scene.context, &s->scene.frame));
    assert_int_equal(smd_get_counters(s->scene.context).skipped, 0);
    assert_true(smd_texture_read(smd_target_color(s->target, 0), s->pixels, sizeof s->pixels));
    assert_string_equal(s->scene.log, "");
}

void stage_draw_quad(stage *s, smd_material *material)
{
    scene_submit(&s->scene, (smd_object){.material = material});
    stage_draw(s);
}

vec3s stage_point(int x, int y)
{
    return V3(2.0F * (float)(x - STAGE_MIDDLE) / STAGE_SIZE, 2.0F * (float)(STAGE_MIDDLE - y) / STAGE_SIZE,
              0);
}

void stage_expect(const stage *s, int x, int y, vec4s color)
{
    const uint8_t *pixel = s->pixels[y][x];
    vec4s bytes = glms_vec4_scale(glms_vec4_clamp(color, 0, 1), 255);
    for (int i = 0; i < 4; i++)
        if (!(fabsf((float)pixel[i] - bytes.raw[i]) <= 2))
            fail_msg("pixel %d, %d is %d %d %d %d, not %.1f %.1f %.1f %.1f", x, y, pixel[0], pixel[1],
                     pixel[2], pixel[3], bytes.x, bytes.y, bytes.z, bytes.w);
}

void stage_expect_middle(const stage *s, vec4s color)
{
    stage_expect(s, STAGE_MIDDLE, STAGE_MIDDLE, color);
}

/* A pixel's place on the quad, which spans -1 to 1. */
static vec2s on_quad(stage_place place, int x, int y)
{
    vec3s offset = glms_vec3_sub(stage_point(x, y), place.center);
    float area = place.right.x * place.up.y - place.right.y * place.up.x;
    return (vec2s){{(offset.x * place.up.y - offset.y * place.up.x) / area,
                    (offset.y * place.right.x - offset.x * place.right.y) / area}};
}

unsigned stage_expect_coords(const stage *s, stage_place place, float blue)
{
    unsigned inside = 0;
    for (int y = 0; y < STAGE_SIZE; y++)
        for (int x = 0; x < STAGE_SIZE; x++) {
            vec2s at = on_quad(place, x, y);
            if (fmaxf(fabsf(at.x), fabsf(at.y)) < 0.97F) {
                stage_expect(s, x, y, V4(0.5F + at.x / 2, 0.5F - at.y / 2, blue, 1));
                inside++;
            }
        }
    return inside;
}

void stage_expect_only_coords(const stage *s, stage_place place, float blue)
{
    assert_true(stage_expect_coords(s, place, blue) >= 20);
    for (int y = 0; y < STAGE_SIZE; y++)
        for (int x = 0; x < STAGE_SIZE; x++) {
            vec2s at = on_quad(place, x, y);
            if (fmaxf(fabsf(at.x), fabsf(at.y)) > 1.03F)
                stage_expect(s, x, y, V4(0, 0, 0, 0));
        }
}
