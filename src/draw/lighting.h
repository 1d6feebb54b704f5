/* A frame's lights, ambient and fog, as the built-in uniforms have them. */
#pragma once

#include "draw/device.h"
#include "draw/names.h"

enum { SMD_LIGHTS_PER_DRAW = 4, SMD_EXTRA_LIGHTS = 3 };

typedef struct smd_additive_light {
    /* Its elements of the arrays from SMD_U_ADD_POSITIONS on. */
    float position[4], color[4], falloff[4], axis[4];
    float range;
    bool is_extra; /* a directional light that some base passes draw */
} smd_additive_light;

typedef struct smd_lighting {
    const smd_light *main;
    SMD_VEC(smd_additive_light) additive; /* all the others */
} smd_lighting;

/* Sets the uniforms that hold for the whole frame. */
bool smd_lighting_prepare(smd_host *host, smd_lighting *lighting, const smd_frame *frame,
                          smd_params *builtins);
bool smd_light_reaches(const smd_additive_light *light, const smd_object *object);
