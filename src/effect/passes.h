/* Expands a drafted pass: its axes, its macros and its description, with every variant still in. */
#pragma once

#include "effect/draft.h"

/* What every step of loading a catalog works with. */
typedef struct efc_loading {
    efc_reading reading;
    const efc_project *project;
    efc_sources *sources;
} efc_loading;

/* Free the pass whatever the result. */
bool efc_pass_expand(efc_loading *loading, const efc_draft *effect, const efc_draft_pass *draft,
                     efc_pass *pass, smap_pass *description);
void efc_pass_free(efc_pass *pass);
/* Whether a shader of the pass may use the name. */
bool efc_pass_mentions(const efc_pass *pass, efc_sources *sources, const char *name);
