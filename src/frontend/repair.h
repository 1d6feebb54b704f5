/* What the text for glslang cannot say, put into its SPIR-V: the user's names, the layout of blocks,
 * precision, BaseInstance, one image type for each texture, and with -g the user's source and lines. */
#pragma once

#include "frontend/emit.h"

/* The result is in the caller's arena. */
efc_module hl_repair(hl_unit *u, const hl_text *text, efc_module module);
