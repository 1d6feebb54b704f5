/* From one compiled program and its slots to each target's code and reflection. */
#pragma once

#include "spirv/interface.h"

typedef struct efc_resource_slot {
    uint32_t set, binding, msl_index, gl_index;
    /* The other stage has a different block of this name, so in GLSL this one needs another. */
    bool renamed;
    /* A block of the other stage has a member of the same name as one of this block's, but of
     * another type. ESSL 100 has no blocks to keep them apart, so these members need other names. */
    bool members_clash;
} efc_resource_slot;

/* Both stages of a variant get the same values for a semantic. */
typedef struct efc_varying_slot {
    uint32_t location;
    uint32_t components;    /* no fewer than declared: an input ignores the rest, an output zeroes it */
    uint32_t interpolation; /* replaces the declared one */
    bool by_location;       /* the stages give it different semantics, so its name comes from its location */
} efc_varying_slot;

/* Each array runs parallel to the interface's. */
typedef struct efc_slots {
    efc_resource_slot *resources;
    efc_varying_slot *inputs, *outputs;
    /* For a pixel stage, the vertex stage's count: on OpenGL ES the pixel stage does the clipping. */
    uint32_t clip_distance_count;
} efc_slots;

typedef struct efc_translate_options {
    uint32_t target_mask;
    smap_clip_space clip_space;
    bool half_is_mediump;
    bool debug;
} efc_translate_options;

typedef struct efc_translation {
    efc_str code; /* text has no final NUL */
    smap_reflection reflection;
} efc_translation;

/* The libraries' names and versions, for cache keys. */
const char *efc_translate_version(void);

/* Fills out[target] for each target in the mask, in the arena. A target's result does not depend
 * on which others are asked for. It may crash or hang, so only workers call it. */
bool efc_translate(efc_arena *arena, efc_module module, const efc_interface *interface,
                   const efc_slots *slots, efc_translate_options options,
                   efc_translation out[SMAP_TARGET_COUNT], efc_notes *notes);

/* Sets used[i] for each of the interface's inputs that the module reads. */
void efc_module_used_inputs(efc_module module, const efc_interface *interface, bool *used);
