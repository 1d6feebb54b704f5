/* Lays one pass's variants over another's. A variant is its keywords, wherever their axes stand. */
#pragma once

#include "pack/unpack.h"

/* The functions of `from`, over the axes of `onto` and in its diagram. They are 0 for keyword sets
 * that `from` does not have. */
typedef struct efc_overlay {
    efc_ref built, stages[SMAP_STAGE_COUNT];
} efc_overlay;

efc_overlay efc_overlay_pass(const smap_pass *from, const efc_pass_space *from_space, const smap_pass *onto,
                             efc_diagram *diagram);
