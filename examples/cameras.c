/* Four cameras on one picture: one clears, one draws the sky, a perspective one fills the left half
 * and an orthographic one looks down on the right.
 *
 *     effectc build examples/assets -o examples.shadermap
 *     cameras examples.shadermap cameras.png [vulkan|gl|gles [HEIGHT]] */
#include <shadermap/draw.h>

#include <cglm/cglm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "picture.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum { HEIGHT = 640, SAMPLES = 2, SKY_SIZE = 256, FLOOR_REACH = 3 };
enum { SCENE_LAYER, SKY_LAYER, EMPTY_LAYER };

static const smd_light lights[] = {
    {.color = {1.5f, 1.25f, 0.98f}, .direction = {0.62f, -0.62f, -0.48f}},
    {.color = {0.12f, 0.2f, 0.38f}, .direction = {-0.85f, -0.45f, 0.25f}},
    {.kind = SMD_LIGHT_POINT, .color = {0.03f, 0.42f, 0.6f}, .position = {2.5f, 0.45f, -2.6f}, .range = 3.5f},
    {.kind = SMD_LIGHT_POINT, .color = {0.7f, 0.17f, 0.02f}, .position = {-0.7f, 0.45f, 2.7f}, .range = 3.5f},
};

static const struct prop {
    const char *material;
    smd_shape shape;
    float x, z, size[3], turn;
} props[] = {
    {"gold", SMD_SHAPE_SPHERE, -0.3f, -0.7f, {1.2f, 1.2f, 1.2f}, 0},
    {"marble", SMD_SHAPE_SPHERE, -2.2f, 1.2f, {0.92f, 0.92f, 0.92f}, 0.6f},
    {"lacquer", SMD_SHAPE_SPHERE, 2.3f, -0.7f, {0.74f, 0.74f, 0.74f}, 0},
    {"steel", SMD_SHAPE_SPHERE, 0.55f, 2.6f, {0.46f, 0.46f, 0.46f}, 0},
    {"pillar", SMD_SHAPE_CUBE, -2.5f, -2.2f, {0.5f, 1.35f, 0.5f}, 0.15f},
    {"glass", SMD_SHAPE_SPHERE, 2.25f, 2.2f, {0.8f, 0.8f, 0.8f}, 0},
    {"amber", SMD_SHAPE_CUBE, 1.1f, 0.95f, {0.36f, 0.5f, 0.36f}, 1.1f},
};

typedef struct scene {
    smd_context *context;
    smd_library *library;
    smd_mesh *shapes[2];
    smd_list *still;
    int32_t width, height; /* of the picture */
} scene;

/* The library has already said why. */
static void *need(void *object)
{
    if (!object)
        exit(1);
    return object;
}

static uint8_t to_srgb(float linear)
{
    linear = glm_clamp_zo(linear);
    return (uint8_t)(255 *
                         (linear < 0.0031308f ? 12.92f * linear : 1.055f * powf(linear, 1 / 2.4f) - 0.055f) +
                     0.5f);
}

/* ---- The sky ---- */

/* Dusk, with a glow around the sun and two soft boxes for the metals to mirror. */
static void sky_color(vec3 ray, vec3 color)
{
    static vec3 ground = {0.004f, 0.007f, 0.022f}, horizon = {0.62f, 0.42f, 0.36f},
                zenith = {0.08f, 0.2f, 0.52f};
    static vec3 boxes[] = {{-0.55f, 0.58f, 0.6f}, {0.87f, 0.45f, -0.2f}};
    vec3 sun;
    glm_vec3_normalize_to((float *)lights[0].direction, sun);
    glm_vec3_lerp(ray[1] < 0 ? ground : zenith, horizon, expf(-fabsf(ray[1]) * (ray[1] < 0 ? 16.0f : 3.5f)),
                  color);
    glm_vec3_muladds(zenith, ray[1] < 0 ? 0.55f * expf(5 * ray[1]) : 0, color);
    glm_vec3_muladds((float *)lights[0].color, 0.7f * expf(-9 * (1 + glm_vec3_dot(ray, sun))), color);
    for (size_t i = 0; i < COUNT(boxes); i++)
        glm_vec3_adds(color, 0.6f * glm_smoothstep(0.8f, 0.98f, glm_vec3_dot(ray, boxes[i])), color);
}

/* The floor, roughly as a ray from one unit above its middle meets it. */
static void add_mirrored_floor(vec3 ray, vec3 color)
{
    float x = ray[0] / -ray[1] + 0.5f, z = ray[2] / -ray[1] + 0.5f;
    if (ray[1] < 0 && fmaxf(fabsf(x - 0.5f), fabsf(z - 0.5f)) < FLOOR_REACH + 0.5f)
        glm_vec3_scale((vec3){1, 0.92f, 0.88f}, (int)(floorf(x) + floorf(z)) & 1 ? 0.11f : 0.34f, color);
}

static smd_texture *make_sky(smd_context *context, bool with_floor)
{
    static uint8_t texels[6][SKY_SIZE][SKY_SIZE][4];
    for (int face = 0; face < 6; face++)
        for (int y = 0; y < SKY_SIZE; y++)
            for (int x = 0; x < SKY_SIZE; x++) {
                float u = (2.0f * (float)x + 1) / SKY_SIZE - 1, v = (2.0f * (float)y + 1) / SKY_SIZE - 1;
                vec3 rays[] = {{1, -v, -u}, {-1, -v, u}, {u, 1, v}, {u, -1, -v}, {u, -v, 1}, {-u, -v, -1}},
                     color;
                glm_vec3_normalize(rays[face]);
                sky_color(rays[face], color);
                if (with_floor)
                    add_mirrored_floor(rays[face], color);
                memcpy(texels[face][y][x],
                       (uint8_t[]){to_srgb(color[0]), to_srgb(color[1]), to_srgb(color[2]), 255}, 4);
            }
    return need(smd_texture_create(context, &(smd_texture_desc){.dimension = SMAP_DIMENSION_CUBE,
                                                                .format = SMD_FORMAT_SRGBA8,
                                                                .width = SKY_SIZE,
                                                                .height = SKY_SIZE,
                                                                .pixels = texels,
                                                                .mipmaps = true}));
}

static void add_sky(scene *s)
{
    smd_material *material = need(smd_material_load(s->library, "sky"));
    smd_set_texture(smd_material_params(material), "_Sky", make_sky(s->context, false));
    smd_set_texture(smd_globals(s->context), "u_speCube", make_sky(s->context, true));
    smd_mesh *triangle = need(smd_mesh_create(s->context, &(smd_mesh_desc){.vertex_count = 3}));
    smd_list_add(s->still, &(smd_object){.mesh = triangle, .material = material, .layer = SKY_LAYER});
}

/* ---- The objects ---- */

static smd_object place(smd_mesh *mesh, smd_material *material, const float at[3], const float size[3],
                        float turn)
{
    float c = cosf(turn), s = sinf(turn);
    return (smd_object){.mesh = mesh,
                        .material = material,
                        .world = {c * size[0], 0, s * size[2], at[0], 0, size[1], 0, at[1], -s * size[0], 0,
                                  c * size[2], at[2], 0, 0, 0, 1}};
}

/* Both materials have useInstance, so the floor is two draws. */
static void add_floor(scene *s)
{
    smd_material *tiles[] = {need(smd_material_load(s->library, "chalk")),
                             need(smd_material_load(s->library, "slate"))};
    for (int x = -FLOOR_REACH; x <= FLOOR_REACH; x++)
        for (int z = -FLOOR_REACH; z <= FLOOR_REACH; z++) {
            smd_object tile = place(s->shapes[SMD_SHAPE_CUBE], tiles[(x + z) & 1],
                                    (vec3){(float)x, -0.15f, (float)z}, (vec3){0.49f, 0.15f, 0.49f}, 0);
            smd_list_add(s->still, &tile);
        }
}

static void add_props(scene *s)
{
    for (const struct prop *prop = props; prop < props + COUNT(props); prop++) {
        smd_material *material = need(smd_material_load(s->library, prop->material));
        smd_object object = place(s->shapes[prop->shape], material,
                                  (vec3){prop->x, prop->size[1] + 0.002f, prop->z}, prop->size, prop->turn);
        object.casts_no_shadow = smd_material_get_sort_mode(material) == SMAP_SORT_BY_DEPTH;
        smd_list_add(s->still, &object);
    }
}

/* Lamps may move, so they are submitted each frame. They share a material and override its colour. */
static void submit_lamps(scene *s)
{
    smd_material *material = need(smd_material_load(s->library, "lamp"));
    for (const smd_light *light = lights; light < lights + COUNT(lights); light++) {
        if (light->kind != SMD_LIGHT_POINT)
            continue;
        smd_params *glow = need(smd_params_create(s->context));
        smd_set_floats(
            glow, "_Color",
            (vec3){0.2f + 4 * light->color[0], 0.2f + 4 * light->color[1], 0.2f + 4 * light->color[2]}, 3);
        smd_object lamp =
            place(s->shapes[SMD_SHAPE_SPHERE], material, light->position, (vec3){0.1f, 0.1f, 0.1f}, 0);
        lamp.params = glow;
        smd_submit(s->context, &lamp);
    }
}

/* ---- The picture ---- */

static bool draw(scene *s, smd_target *target)
{
    const int32_t half = s->width * SAMPLES / 2, height = s->height * SAMPLES;
    const smd_camera cameras[] = {
        {.depth_order = 0,
         .layer_mask = 1 << EMPTY_LAYER,
         .clear_color = true,
         .clear_depth = true,
         .color = {0, 0, 0, 1}},
        {.depth_order = 1, .layer_mask = 1 << SKY_LAYER, .look_at = {-0.35f, -0.44f, -1}, .fov = 40},
        {.depth_order = 2,
         .layer_mask = 1 << SCENE_LAYER,
         .viewport = {0, 0, half, height},
         .eye = {4.6f, 5.6f, 11.2f},
         .look_at = {-0.42f, -0.2f, 0},
         .fov = 39.5f},
        {.depth_order = 3,
         .layer_mask = 1 << SCENE_LAYER,
         .viewport = {half, 0, half, height},
         .eye = {0, 20, 0},
         .ortho_height = 8.4f,
         .far_plane = 30},
    };
    smd_frame frame = {
        .back_buffer = target,
        .views = &(smd_view){.cameras = cameras, .camera_count = COUNT(cameras)},
        .view_count = 1,
        .lists = &s->still,
        .list_count = 1,
        .lights = lights,
        .light_count = COUNT(lights),
        .ambient = {0.09f, 0.1f, 0.14f},
        .shadows = {.strength = 1, .radius = 5.2f},
    };
    submit_lamps(s);
    return smd_draw(s->context, &frame) && !smd_get_counters(s->context).skipped;
}

/* Averages each square of samples, for smooth edges. */
static bool save(const scene *s, smd_target *target, const char *path)
{
    size_t width = (size_t)s->width, count = width * (size_t)s->height;
    float(*samples)[4] = need(calloc(count * SAMPLES * SAMPLES, sizeof *samples));
    uint8_t *pixels = need(calloc(count, 4));
    bool ok =
        smd_texture_read(smd_target_color(target, 0), samples, count * SAMPLES * SAMPLES * sizeof *samples);
    for (size_t at = 0; at < count * 4; at++) {
        size_t x = at / 4 % width * SAMPLES, y = at / 4 / width * SAMPLES;
        float sum = 0;
        for (size_t i = 0; i < SAMPLES * SAMPLES; i++)
            sum += glm_clamp_zo(samples[(y + i / SAMPLES) * width * SAMPLES + x + i % SAMPLES][at % 4]);
        pixels[at] = at % 4 == 3 ? 255 : to_srgb(sum / (SAMPLES * SAMPLES));
    }
    ok = ok && save_picture(path, pixels, (uint32_t)s->width, (uint32_t)s->height);
    free(samples);
    free(pixels);
    return ok;
}

int main(int argc, char **argv)
{
    smd_backend backend = SMD_BACKEND_VULKAN;
    while (argc >= 4 && backend < SMD_BACKEND_COUNT && strcmp(argv[3], smd_backend_name(backend)) != 0)
        backend++;
    long height = argc == 5 ? strtol(argv[4], NULL, 10) : HEIGHT;
    if (argc < 3 || argc > 5 || height < 4 || height > 2048 || backend == SMD_BACKEND_COUNT) {
        fputs("usage: cameras MAP FILE.png [vulkan|gl|gles [HEIGHT]]\n", stderr);
        return 2;
    }
    scene s = {.context = need(smd_context_create(
                   &(smd_context_desc){.backend = backend, .headless = true, .log = smd_log_to_stderr}))};
    s.height = (int32_t)height;
    s.width = s.height * 9 / 4;
    s.library = need(smd_library_open(s.context, &(smd_library_desc){.archive.path = argv[1]}));
    s.still = need(smd_list_create(s.context));
    for (smd_shape shape = 0; shape < COUNT(s.shapes); shape++)
        s.shapes[shape] = need(smd_mesh_create_shape(s.context, shape));
    add_sky(&s);
    add_floor(&s);
    add_props(&s);
    smd_target *target =
        need(smd_target_create(s.context, &(smd_target_desc){.width = (uint32_t)s.width * SAMPLES,
                                                             .height = (uint32_t)s.height * SAMPLES,
                                                             .colors = {SMD_FORMAT_RGBA32F}}));
    bool ok = draw(&s, target) && save(&s, target, argv[2]);
    smd_counters counters = smd_get_counters(s.context);
    printf("%s: %u draws of %u instances, %u pipeline changes\n", smd_device_name(s.context), counters.draws,
           counters.instances, counters.pipeline_changes);
    smd_context_destroy(s.context);
    return !ok;
}
