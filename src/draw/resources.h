/* Textures, samplers, buffers and targets: what is the same on every back end. */
#pragma once

#include "draw/context.h"

/* A built-in texture by its name, in the shape and format that a slot reads. */
smd_texture *smd_builtin_for_slot(smd_context *context, const char *name, const smd_slot *slot);
/* The device's sampler for a complete sampling. */
void *smd_sampler_get(smd_context *context, smap_sampling sampling);
/* A buffer that belongs to the caller and not to the context. */
smd_buffer *smd_buffer_create_part(smd_context *context, smd_buffer_use use, const void *data, size_t size);
