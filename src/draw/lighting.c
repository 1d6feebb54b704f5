#include "draw/lighting.h"

#include <cglm/cglm.h>

static void towards(const smd_light *light, float direction[3])
{
    glm_vec3_negate_to((float *)light->direction, direction);
    glm_vec3_normalize(direction);
}

static smd_additive_light describe(const smd_light *light)
{
    /* The square of the distance fades a light out over the last fifth of its range. */
    const float fading = 1 - 0.8f * 0.8f;
    smd_additive_light out = {.falloff = {0, 1, 0, 1}, .range = INFINITY};
    glm_vec3_copy((float *)light->color, out.color);
    if (light->kind == SMD_LIGHT_DIRECTIONAL) {
        towards(light, out.position);
        out.position[3] = 1;
        return out;
    }
    glm_vec3_copy((float *)light->position, out.position);
    if (light->range > 0) {
        out.range = light->range;
        out.falloff[0] = -1 / (fading * light->range * light->range);
        out.falloff[1] = 1 / fading;
    }
    if (light->kind == SMD_LIGHT_SPOT) {
        float inner = cosf(glm_rad(light->inner_angle)), outer = cosf(glm_rad(light->outer_angle));
        towards(light, out.axis);
        out.falloff[2] = 1 / fmaxf(inner - outer, 0.001f);
        out.falloff[3] = -outer * out.falloff[2];
    }
    return out;
}

static void feed_surroundings(const smd_frame *frame, smd_params *builtins)
{
    const smd_fog *fog = &frame->fog;
    smd_set_floats_at(builtins, SMD_U_FOG, (float[]){(float)fog->mode, fog->start, fog->end, fog->density},
                      4);
    smd_set_floats_at(builtins, SMD_U_FOG_COLOR, fog->color, 3);
    smd_set_floats_at(builtins, SMD_U_AMBIENT, frame->ambient, 3);
    smd_set_floats_at(builtins, SMD_U_SH, frame->ambient, 3);
    smd_set_floats_at(builtins, SMD_U_TIME, &frame->time, 1);
    smd_set_floats_at(builtins, SMD_U_SHADOW_COLOR, frame->shadows.color, 3);
    /* Light maps read it in frames with no shadows too. */
    smd_set_floats_at(builtins, SMD_U_SHADOW_STRENGTH,
                      &(float){frame->shadows.strength != 0 ? frame->shadows.strength : 1}, 1);
}

bool smd_lighting_prepare(smd_host *host, smd_lighting *lighting, const smd_frame *frame,
                          smd_params *builtins)
{
    float directions[1 + SMD_EXTRA_LIGHTS][3] = {{0, 1, 0}}, colors[1 + SMD_EXTRA_LIGHTS][3] = {{0}};
    uint32_t directional_count = 0;
    lighting->main = NULL;
    lighting->additive.count = 0;
    for (uint32_t i = 0; i < frame->light_count; i++) {
        const smd_light *light = &frame->lights[i];
        smd_additive_light additive = describe(light);
        additive.is_extra = light->kind == SMD_LIGHT_DIRECTIONAL && directional_count < SMD_COUNT(colors);
        if (additive.is_extra) {
            glm_vec3_copy(additive.position, directions[directional_count]);
            glm_vec3_copy(additive.color, colors[directional_count++]);
        }
        if (additive.is_extra && !lighting->main)
            lighting->main = light;
        else if (!SMD_PUSH(host, lighting->additive, additive))
            return false;
    }
    smd_set_floats_at(builtins, SMD_U_LIGHT_DIRECTION, directions[0], 3);
    smd_set_floats_at(builtins, SMD_U_LIGHT_COLOR, colors[0], 3);
    smd_set_floats_at(builtins, SMD_U_EXTRA_COUNT, &(float){(float)(smd_max(directional_count, 1) - 1)}, 1);
    smd_set_floats_at(builtins, SMD_U_EXTRA_DIRECTIONS, (const float *)(directions + 1),
                      SMD_EXTRA_LIGHTS * 3);
    smd_set_floats_at(builtins, SMD_U_EXTRA_COLORS, (const float *)(colors + 1), SMD_EXTRA_LIGHTS * 3);
    feed_surroundings(frame, builtins);
    return true;
}

bool smd_light_reaches(const smd_additive_light *light, const smd_object *object)
{
    const float *world = object->world;
    if (isinf(light->range) || isinf(object->mesh->radius) || object->bone_count ||
        object->instance_count > 1)
        return true;
    /* The norm of the whole 3x3 part is never below its greatest stretch, even with a shear. */
    float stretch = 0, distance = 0;
    for (int row = 0; row < 3; row++) {
        stretch += glm_vec3_norm2((float *)&world[row * 4]);
        distance += glm_pow2(world[row * 4 + 3] - light->position[row]);
    }
    return distance < glm_pow2(light->range + object->mesh->radius * sqrtf(stretch));
}
