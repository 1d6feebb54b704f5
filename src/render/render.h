/* A picture of an archive's effect or material, drawn with no display. */
#pragma once

#include "pack/unpack.h"
#include "render/image.h"
#include "shadermap/draw.h"

/* After the built-in shapes. */
enum { EFC_MESH_NONE = SMD_SHAPE_QUAD + 1 };

/* For a uniform, or for a vertex input that the mesh lacks. */
typedef struct efc_render_numbers {
    const char *name;
    double *numbers;
    uint32_t count;
} efc_render_numbers;

typedef struct efc_render_texture {
    const char *name, *path; /* of a PNG file */
} efc_render_texture;

typedef struct efc_render_options {
    const char *effect, *material; /* exactly one of them */
    uint32_t backend;              /* SMD_BACKEND_COUNT: the first that has code to draw with */
    uint32_t target_mask, mesh;
    uint32_t width, height;
    float clear[4];
    bool srgb, debug;
    bool sheet; /* of the variants that have the keywords */
    efc_strings light_modes, keywords;
    EFC_VEC(efc_render_numbers) numbers;
    EFC_VEC(efc_render_texture) textures;
} efc_render_options;

/* The targets whose code a back end draws; for SMD_BACKEND_COUNT, that any does. */
uint32_t efc_backend_targets(uint32_t backend);
/* The image is in the arena. Faults go to the archive's diagnostics. */
bool efc_render(efc_arena *arena, efc_archive *archive, const efc_render_options *options, efc_image *image);
