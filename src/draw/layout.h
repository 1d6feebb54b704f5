/* Uniform blocks: where their members lie, and how named values are written into them. */
#pragma once

#include "draw/params.h"

typedef struct smd_member {
    smd_name name;
    smap_scalar scalar;
    uint32_t offset;
    uint32_t element_count, rows, columns;
    uint32_t element_step, row_step, column_step; /* in bytes */
} smd_member;

/* A block's bytes in the frame's data. */
typedef struct smd_fill {
    uint32_t offset;
    uint32_t open_mask; /* bit 1 << smd_name for each per-draw uniform that nothing has overridden */
} smd_fill;

/* Interned, so that programs with equal blocks share their bytes within a frame. */
typedef struct smd_layout {
    uint32_t size, member_count;
    const smd_member *members; /* in order of name */
    const uint8_t *defaults;
    const smd_member *per_draw[SMD_PER_DRAW_END];
    uint32_t per_draw_mask;

    /* As materials that set none of its members have it, for the camera with this stamp. */
    smd_fill shared;
    uint64_t stamp;
} smd_layout;

/* Joins what the stages declare in one slot; the first that is given may be followed by NULL. */
smd_layout *smd_layout_get(smd_context *context, const smap_resource *const declared[2]);
const smd_member *smd_layout_find(const smd_layout *layout, smd_name name);
/* Whether `params` has numbers for any member. Accepts NULL. */
bool smd_layout_is_set_by(const smd_layout *layout, const smd_params *params);
/* Writes them, and returns the bit of each per-draw uniform among them. Accepts NULL. */
uint32_t smd_layout_write(const smd_layout *layout, const smd_params *params, uint8_t *block);
void smd_member_write_floats(const smd_member *member, uint32_t first_element, const float *values,
                             uint32_t count, uint8_t *block);
