/* Techniques: a material resolved under one set of keywords, with a step for each pass. */
#pragma once

#include "draw/layout.h"
#include "draw/library.h"

/* The keywords that the library turns on itself, in the order of their names. */
enum {
    SMD_FEATURE_FOG = 1 << 0,
    SMD_FEATURE_SHADOW = 1 << 1,
    SMD_FEATURE_INSTANCING = 1 << 2,
    SMD_FEATURE_MESH_COLOR = 1 << 3,
    SMD_FEATURE_LIGHT_MAP = 1 << 4,
    SMD_FEATURE_SKIN = 1 << 5
};

typedef struct smd_step {
    smd_name light_mode; /* none for a compute pass */
    bool resolved;       /* programs are made only for passes that get drawn */
    const smd_program *program;
    const smd_pipeline *pipeline; /* the one used last */
    uint32_t own_blocks;          /* bit 1 << block for those that the material sets; SMAP_NONE until known */

    /* What the material puts in the frame for the camera with this stamp. */
    uint64_t stamp;
    uint32_t bindings; /* SMAP_NONE until a draw needs them */
    smd_fill fills[SMD_MAX_BLOCKS];

    smap_key key;
    const char *unbuilt; /* a keyword whose value no member of its axis has */
    smd_states states;
} smd_step;

typedef struct smd_technique {
    smd_material *material;
    uint32_t features;
    uint64_t object_keywords; /* a hash */
    uint64_t version;

    /* For the draw order. */
    int32_t queue;
    bool by_depth;
    uint32_t program_rank, texture_rank;

    uint32_t base_step, step_count;
    smd_step steps[];
} smd_technique;

/* The material owns it, until it is reloaded. `object` may be NULL. NULL if there is no effect. */
smd_technique *smd_technique_get(smd_material *material, uint32_t features, const smd_params *object);
/* NULL if the variant cannot be drawn. */
const smd_program *smd_step_program(smd_technique *technique, smd_step *step);
/* Equal for equal textures. Accepts NULL. */
uint32_t smd_texture_rank(const smd_params *params);
