/* The context: a device, the caches, and the list of all that was made from it. */
#pragma once

#include "draw/device.h"
#include "draw/names.h"

struct smd_context {
    smd_host host;
    smd_names names;
    smd_device *device;
    uint32_t target_mask;

    smd_owned *newest;
    uint32_t serial;
    uint32_t library_count;
    smap_clip_space clip_space; /* of the libraries */

    smd_params *globals;
    /* Counts the changes that may give an object another variant or another place in the order. */
    uint64_t epoch;

    smd_table builtin_textures, formats, vertex_layouts, block_layouts, programs, pipelines;
    void *samplers[9 * 3 * 3 * 3]; /* by comparison, filter and the two wraps */
    struct smd_renderer *renderer; /* made on first use */
    smd_counters counters;
};

/* Allocates an object that starts with an smd_owned, and lists it. */
void *smd_own(smd_context *context, size_t size, void (*destroy)(void *object));
/* Takes it off the list and frees it. */
void smd_disown(smd_owned *owned);
/* Takes it off the list only: it is now a part of another object, which destroys it. */
void smd_adopt(smd_owned *owned);

/* Under the native clip space nothing flips y, so the first row of a target is its bottom. */
static inline bool smd_is_bottom_up(const smd_context *context)
{
    return context->clip_space == SMAP_CLIP_NATIVE;
}
