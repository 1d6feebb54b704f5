/* The scene that `render` draws: one object, a camera and default lights. */
#pragma once

#include "render/render.h"

typedef struct efc_scene {
    efc_arena *arena;
    efc_archive *archive;
    const smap_effect *effect;
    efc_render_options options;

    smd_context *context;
    smd_target *target;
    smd_params *params; /* the object's */
    smd_object object;
} efc_scene;

/* Call it with the first four fields set, and destroy the context whatever the result. */
bool efc_scene_open(efc_scene *scene);
/* Fills an image of the options' size. It fails if anything was skipped or logged as an error. */
bool efc_scene_draw(efc_scene *scene, efc_image image);
bool efc_scene_draws_pass(const efc_scene *scene, const smap_pass *pass);
