/* What each keyword does in one pass, found from its diagrams without visiting its variants. */
#pragma once

#include "pack/unpack.h"

typedef struct efc_cost {
    uint64_t programs, bytes, microseconds;
} efc_cost;

typedef struct efc_keyword_facts {
    const char *name;
    uint64_t variants; /* built ones that have it */
    bool is_optional;  /* some built variant lacks it */
    bool changes_code;
} efc_keyword_facts;

/* A shader's cost, with the optional keywords that all its variants have. */
typedef struct efc_charge {
    smap_shader shader;
    efc_cost cost;
    efc_strings owners;
} efc_charge;

/* It lives in an arena, and points into the pass. */
typedef struct efc_survey {
    const smap_pass *pass;
    EFC_VEC(efc_keyword_facts) keywords;
    EFC_VEC(efc_charge) charges;
    efc_box built; /* the members that some built variant has */
} efc_survey;

/* Its charges are the space's shaders, in order, for the caller to price. */
efc_survey efc_survey_pass(efc_arena *arena, const smap_pass *pass, efc_pass_space *space);
