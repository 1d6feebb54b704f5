/* A frame that is being recorded, and the filling of its uniform blocks. A block is written once for each
 * camera, and copied only for a material or an object that has something of its own for it. */
#pragma once

#include "draw/lighting.h"
#include "draw/list.h"

enum { SMD_LIGHT_UNIFORMS = (1u << SMD_PER_DRAW_END) - (1u << SMD_U_ADD_COUNT) };

typedef struct smd_recorder {
    smd_context *context;
    smd_script script;
    smd_params *builtins;
    smd_lighting lighting;

    /* Of the segment that is being recorded. The stamp is new for each. */
    uint64_t stamp;
    const smd_target *target;
    const smd_params *camera_params;

    uint32_t numbers, number_count; /* 0, 1, 2... as floats in the data */
} smd_recorder;

typedef struct smd_light_group {
    uint32_t count;
    const smd_additive_light *lights[SMD_LIGHTS_PER_DRAW];
} smd_light_group;

/* A draw or a dispatch that is about to be recorded. */
typedef struct smd_pending {
    smd_technique *technique;
    smd_step *step;
    const smd_item *item; /* the first of a batch */
    const smd_light_group *lights;
} smd_pending;

/* Room in the frame's data. The data may move, so earlier pointers into it are void. */
uint8_t *smd_data_take(smd_recorder *recorder, size_t size, uint32_t *offset);
/* Sets the step's fills and stamp. */
bool smd_uniforms_for_material(smd_recorder *recorder, smd_step *step, const smd_params *material);
/* Sets the command's offsets. `supplies` has a bit for each per-draw uniform to write. */
bool smd_uniforms_for_object(smd_recorder *recorder, const smd_pending *pending, uint32_t supplies,
                             smd_command *command);
/* Adds one of a step's blocks to the data for each plain item. Without memory for them the frame fails. */
void smd_uniforms_repeat(smd_recorder *recorder, const smd_step *step, uint32_t block,
                         const smd_sort_key *const *items, size_t count);

static inline size_t smd_data_align(const smd_recorder *recorder, size_t size)
{
    size_t alignment = recorder->context->device->data_alignment;
    return (size + alignment - 1) & ~(alignment - 1);
}
