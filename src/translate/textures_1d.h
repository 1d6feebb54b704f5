/* OpenGL ES has no 1D textures, and SPIRV-Cross converts only their plainest uses. */
#pragma once

#include "spirv/ir.h"

/* Makes each a 2D texture of height 1. */
void efc_widen_1d_textures(efc_ir *ir);
