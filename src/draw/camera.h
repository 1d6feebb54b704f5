/* Cameras, the light's among them, and the uniforms that describe them. */
#pragma once

#include "draw/names.h"

enum { SMD_SHADOW_MAP_SIZE = 2048, SMD_MAX_CASCADES = 4 };

/* With its defaults filled in, for a target of this size. */
smd_camera smd_camera_complete(const smd_camera *given, uint32_t width, uint32_t height);
void smd_camera_forward(const smd_camera *camera, float forward[3]);
/* Sets u_view and its kin, and gives u_vp. Clip depth runs from -1 if signed, else from 0. */
void smd_camera_feed(const smd_camera *camera, bool signed_depth, smd_params *builtins,
                     float view_projection[16]);

typedef struct smd_cascades {
    uint32_t count;
    smd_camera cameras[SMD_MAX_CASCADES]; /* complete; a viewport is a tile, in rows of memory */
    float ends[SMD_MAX_CASCADES];         /* as depths from the viewer */
} smd_cascades;

/* `viewer` is complete, or NULL for the shadows' sphere. The last cascade covers all the others. */
smd_cascades smd_cascades_fit(const smd_shadows *shadows, const smd_camera *viewer, const float direction[3]);
