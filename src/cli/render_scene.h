/* The scene that `render` draws: one object, a camera and default lights. */
#pragma once

#include "cli/args.h"
#include "cli/render_image.h"
#include "pack/unpack.h"
#include "shadermap/draw.h"

/* After the built-in shapes. */
enum { EFC_MESH_NONE = SMD_SHAPE_QUAD + 1 };

typedef struct efc_scene_options {
    uint32_t backend, target_mask, mesh;
    uint32_t width, height;
    float clear[4];
    bool srgb, debug;
    const char *material; /* or NULL for the effect's defaults */
    efc_strings light_modes;
} efc_scene_options;

typedef struct efc_scene {
    efc_args *args;
    efc_archive *archive;
    const smap_effect *effect;
    efc_scene_options options;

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
