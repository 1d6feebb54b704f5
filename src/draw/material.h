/* Materials: what the application sets, over what the archive gives. */
#pragma once

#include "draw/library.h"

/* The first ForwardBase pass, else the first that casts no shadows. NULL without an effect. */
const smap_pass *smd_material_base_pass(const smd_material *material);
/* What a pass draws with under this material. */
smap_render_states smd_material_states(const smd_material *material, const smap_pass *pass);
