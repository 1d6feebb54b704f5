/* An effect as its file and its templates state it, before its passes are expanded. */
#pragma once

#include "effect/catalog.h"

typedef struct efc_draft_pass {
    efc_location at;
    efc_stage stages[SMAP_STAGE_COUNT]; /* with only the stage's own defines */
    efc_rules rules;
    smap_pass description; /* light mode, states and the targets that it allows */
    efc_phrases listed;    /* keyword sets */
    bool has_list;
} efc_draft_pass;

/* A value in a document that is still open. */
typedef struct efc_excerpt {
    efc_document *doc;
    const cJSON *node;
} efc_excerpt;

/* All but the parameters' table is in the reading's arena. */
typedef struct efc_draft {
    efc_phrase alias;
    bool is_abstract;
    int32_t render_queue;
    efc_parameters parameters;
    EFC_VEC(efc_excerpt) presets;
    const char *surface;
    efc_rules rules; /* for every pass */
    EFC_VEC(efc_draft_pass) passes;
} efc_draft;

/* The effects that others extend, each parsed once. Empty when zeroed. */
typedef struct efc_templates {
    EFC_VEC(efc_document *) list;
    efc_table by_path;
} efc_templates;

/* Free the draft's parameters, or hand them on, whatever the result. */
bool efc_draft_read(efc_draft *draft, efc_document *doc, efc_templates *templates);
void efc_templates_free(efc_templates *templates);

/* Whether it is the mini-game framework's compiled output, which has the same extension. */
bool efc_is_compiled_effect(const cJSON *root);
