/* What a pass tells the preprocessor and the shaker about one of its stages. */
#pragma once

#include "effect/catalog.h"
#include "hlsl/preprocess.h"

/* Its choices have one more axis than the pass, whose members are the targets. It refers to the
 * arena and to all the arguments. `trail` may be NULL. */
efc_preprocessor *efc_stage_preprocessor(efc_arena *arena, efc_sources *sources, const efc_project *project,
                                         const efc_pass *pass, smap_stage stage, efc_trail *trail);
/* A variant's entry point. It narrows `box` to the variants that choose the same. */
const char *efc_stage_entry(const efc_pass *pass, smap_stage stage, const efc_choice *choice, efc_box *box);
