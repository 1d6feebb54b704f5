/* Render states, and pipelines cached by content. */
#pragma once

#include "draw/context.h"

bool smd_state_is_valid(smap_state state, float value);
/* States that draw the same give the same bytes. */
smd_states smd_states_pack(const smap_render_states *states);
/* For compute, all after the program are NULL. A pipeline that could not be made is kept too, with no
 * native, so that it is reported once. NULL only if memory runs out. */
const smd_pipeline *smd_pipeline_get(smd_context *context, const smd_program *program,
                                     const smd_states *states, const smd_vertex_layout *layout,
                                     const smd_formats *formats);
