#include "render/scene.h"

#include <cglm/cglm.h>

static const float camera_distance = 3;

static void log_as_diagnostic(void *user, smd_severity severity, const char *message)
{
    efc_scene *scene = user;
    efc_report(scene->archive->diags, severity == SMD_ERROR ? EFC_ERROR : EFC_WARNING,
               (efc_location){.file = scene->context ? scene->archive->path : NULL}, "%s", message);
}

/* The cube shows three of its faces, and fits where the sphere does. */
static void turn_cube(float world[16])
{
    mat4 matrix;
    glm_euler((vec3){glm_rad(25), glm_rad(35), 0}, matrix);
    glm_scale_uni(matrix, 0.62f);
    glm_mat4_transpose(matrix);
    memcpy(world, matrix, sizeof matrix);
}

bool efc_scene_open(efc_scene *scene)
{
    const efc_render_options *options = &scene->options;
    smd_context *context = scene->context =
        smd_context_create(&(smd_context_desc){.backend = options->backend,
                                               .headless = true,
                                               .debug = options->debug,
                                               .target_mask = options->target_mask,
                                               .log = log_as_diagnostic,
                                               .log_user = scene});
    efc_str bytes = efc_archive_bytes(scene->archive);
    smd_library *library =
        context ? smd_library_open(context,
                                   &(smd_library_desc){.archive = {.data = bytes.data, .size = bytes.size}})
                : NULL;
    if (!library)
        return false;
    smd_object *object = &scene->object;
    scene->target = smd_target_create(
        context, &(smd_target_desc){.width = options->width,
                                    .height = options->height,
                                    .colors = {options->srgb ? SMD_FORMAT_SRGBA8 : SMD_FORMAT_RGBA8}});
    object->params = scene->params = smd_params_create(context);
    object->material = options->material ? smd_material_load(library, options->material)
                                         : smd_material_create(library, scene->effect->name);
    object->mesh = options->mesh == EFC_MESH_NONE
                       ? smd_mesh_create(context, &(smd_mesh_desc){.vertex_count = 3})
                       : smd_mesh_create_shape(context, options->mesh);
    if (options->mesh == SMD_SHAPE_CUBE)
        turn_cube(object->world);
    return scene->target && object->params && object->material && object->mesh;
}

bool efc_scene_draws_pass(const efc_scene *scene, const smap_pass *pass)
{
    for (size_t i = 0; pass->stage_mask >> SMAP_STAGE_VS & 1 && i < scene->options.light_modes.count; i++)
        if (strcmp(scene->options.light_modes.items[i], pass->light_mode) == 0)
            return true;
    return false;
}

bool efc_scene_draw(efc_scene *scene, efc_image image)
{
    static const smd_light lights[] = {
        {.kind = SMD_LIGHT_DIRECTIONAL, .color = {1, 1, 1}, .direction = {1, -1, -1}},
        {.kind = SMD_LIGHT_POINT, .color = {2, 2, 2}, .position = {2, -1, 2}},
    };
    const efc_render_options *options = &scene->options;
    smd_camera camera = {
        .eye = {0, 0, camera_distance},
        .fov = options->mesh == SMD_SHAPE_QUAD ? glm_deg(2 * atanf(1 / camera_distance)) : 45,
        .far_plane = 100,
        .clear_color = true,
        .clear_depth = true,
        .light_modes = options->light_modes.items,
        .light_mode_count = (uint32_t)options->light_modes.count,
    };
    memcpy(camera.color, options->clear, sizeof camera.color);
    smd_frame frame = {.back_buffer = scene->target,
                       .views = &(smd_view){.cameras = &camera, .camera_count = 1},
                       .view_count = 1,
                       .lights = lights,
                       .light_count = EFC_COUNT(lights),
                       .ambient = {0.2f, 0.2f, 0.2f}};
    return smd_submit(scene->context, &scene->object) && smd_draw(scene->context, &frame) &&
           !smd_get_counters(scene->context).skipped &&
           smd_texture_read(smd_target_color(scene->target, 0), image.pixels, efc_image_size(image)) &&
           !scene->archive->diags->error_count;
}
