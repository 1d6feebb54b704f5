#include "draw/camera.h"

#include <cglm/cglm.h>

void smd_camera_forward(const smd_camera *camera, float forward[3])
{
    glm_vec3_sub((float *)camera->look_at, (float *)camera->eye, forward);
    if (glm_vec3_norm2(forward) == 0)
        forward[2] = -1;
    glm_vec3_normalize(forward);
}

smd_camera smd_camera_complete(const smd_camera *given, uint32_t width, uint32_t height)
{
    static const char *const forward_modes[] = {"ForwardBase", "ForwardAdd"};
    smd_camera camera = *given;
    vec3 forward, side;
    smd_camera_forward(&camera, forward);
    const float *ups[] = {given->up, (float[]){0, 1, 0}, (float[]){0, 0, -1}};
    for (size_t i = 0; i < SMD_COUNT(ups); i++) {
        glm_vec3_normalize_to((float *)ups[i], camera.up);
        glm_vec3_cross(forward, camera.up, side);
        if (glm_vec3_norm2(side) > 1e-8f)
            break;
    }
    camera.fov = camera.fov != 0 ? camera.fov : 60;
    camera.near_plane = camera.near_plane != 0 ? camera.near_plane : 0.1f;
    camera.far_plane = camera.far_plane != 0 ? camera.far_plane : 1000;
    camera.layer_mask = camera.layer_mask ? camera.layer_mask : ~0u;
    if (!(camera.viewport.x | camera.viewport.y | camera.viewport.width | camera.viewport.height))
        camera.viewport = (smd_rect){0, 0, (int32_t)width, (int32_t)height};
    if (!camera.light_mode_count) {
        camera.light_modes = forward_modes;
        camera.light_mode_count = SMD_COUNT(forward_modes);
    }
    return camera;
}

static void view_matrix(const smd_camera *camera, mat4 view)
{
    vec3 forward;
    smd_camera_forward(camera, forward);
    glm_look((float *)camera->eye, forward, (float *)camera->up, view);
}

static float aspect_of(const smd_camera *camera)
{
    return (float)camera->viewport.width / (float)camera->viewport.height;
}

/* cglm stores columns. */
static void set_matrix(smd_params *params, smd_name name, mat4 matrix, float rows[16])
{
    for (int i = 0; i < 16; i++)
        rows[i] = matrix[i % 4][i / 4];
    smd_set_floats_at(params, name, rows, 16);
}

void smd_camera_feed(const smd_camera *camera, bool signed_depth, smd_params *builtins,
                     float view_projection[16])
{
    mat4 view, projection, derived;
    float top = camera->ortho_height / 2, right = top * aspect_of(camera);
    view_matrix(camera, view);
    if (camera->ortho_height != 0)
        glm_ortho(-right, right, -top, top, camera->near_plane, camera->far_plane, projection);
    else
        glm_perspective(glm_rad(camera->fov), aspect_of(camera), camera->near_plane, camera->far_plane,
                        projection);
    for (int column = 0; column < 4 && !signed_depth; column++)
        projection[column][2] = (projection[column][2] + projection[column][3]) / 2;

    set_matrix(builtins, SMD_U_VIEW, view, view_projection);
    set_matrix(builtins, SMD_U_PROJECTION, projection, view_projection);
    glm_mat4_inv(view, derived);
    set_matrix(builtins, SMD_U_VIEW_INVERSE, derived, view_projection);
    glm_mat4_mul(projection, view, derived);
    set_matrix(builtins, SMD_U_VIEW_PROJECTION, derived, view_projection);
    smd_set_floats_at(builtins, SMD_U_NEAR, &camera->near_plane, 1);
    smd_set_floats_at(builtins, SMD_U_FAR, &camera->far_plane, 1);
}

/* ---- Shadows ---- */

/* A sphere around what the viewer sees between two depths. Turning the viewer leaves its size alone. */
static float bound_slice(const smd_camera *viewer, float from, float to, vec3 center)
{
    float diagonal = sqrtf(1 + glm_pow2(aspect_of(viewer)));
    float slope = viewer->ortho_height != 0 ? 0 : tanf(glm_rad(viewer->fov) / 2) * diagonal;
    float far_corner = slope * to + viewer->ortho_height / 2 * diagonal;
    float depth = fminf((from + to) / 2 * (1 + slope * slope), to);
    smd_camera_forward(viewer, center);
    glm_vec3_scale(center, depth, center);
    glm_vec3_add(center, (float *)viewer->eye, center);
    return sqrtf(glm_pow2(to - depth) + glm_pow2(far_corner));
}

static smd_camera look_at_sphere(const float direction[3], vec3 center, float radius, smd_rect tile)
{
    static const char *const modes[] = {"ShadowCaster"};
    /* Casters count up to three radii towards the light. */
    smd_camera camera = {.ortho_height = 2 * radius,
                         .near_plane = -3 * radius,
                         .far_plane = radius,
                         .viewport = tile,
                         .clear_color = true,
                         .clear_depth = true,
                         .color = {1, 1, 1, 1},
                         .light_modes = modes,
                         .light_mode_count = 1};
    glm_vec3_copy((float *)direction, camera.look_at);
    camera = smd_camera_complete(&camera, 0, 0);

    /* Moving by whole texels keeps the edges of shadows still. */
    mat4 view;
    vec3 seen;
    float texel = 2 * radius / (float)tile.width;
    view_matrix(&camera, view);
    glm_mat4_mulv3(view, center, 0, seen);
    seen[0] = roundf(seen[0] / texel) * texel;
    seen[1] = roundf(seen[1] / texel) * texel;
    glm_mat4_transpose(view);
    glm_mat4_mulv3(view, seen, 0, camera.eye);
    glm_vec3_copy(camera.eye, camera.look_at);
    glm_vec3_muladds((float *)direction, radius, camera.look_at);
    return camera;
}

smd_cascades smd_cascades_fit(const smd_shadows *shadows, const smd_camera *viewer, const float direction[3])
{
    smd_cascades cascades = {.count = 1, .ends = {FLT_MAX}};
    smd_rect tile = {0, 0, SMD_SHADOW_MAP_SIZE, SMD_SHADOW_MAP_SIZE};
    if (!viewer) {
        cascades.cameras[0] = look_at_sphere(direction, (float *)shadows->center,
                                             shadows->radius > 0 ? shadows->radius : 10, tile);
        return cascades;
    }
    cascades.count =
        shadows->cascade_count ? smd_min(shadows->cascade_count, SMD_MAX_CASCADES) : SMD_MAX_CASCADES;
    tile.width = tile.height = SMD_SHADOW_MAP_SIZE / (cascades.count > 1 ? 2 : 1);
    float distance = fminf(shadows->distance > 0 ? shadows->distance : 50, viewer->far_plane);
    for (uint32_t i = 0; i < cascades.count; i++) {
        vec3 center;
        cascades.ends[i] = distance / (float)(1u << (cascades.count - 1 - i));
        float from = i == 0 || i == cascades.count - 1 ? 0 : cascades.ends[i - 1];
        float radius = bound_slice(viewer, from, cascades.ends[i], center);
        tile.x = (int32_t)(i % 2) * tile.width;
        tile.y = (int32_t)(i / 2) * tile.height;
        cascades.cameras[i] = look_at_sphere(direction, center, radius * 1.01f, tile);
    }
    return cascades;
}
