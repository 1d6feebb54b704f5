/* From a stage's source and a variant to its program: preprocessing, then shaking. Most of a large
 * include tree is functions that the stage never calls. So after the first variant, a run steps over
 * every function that no earlier one has called, and is done again in full only if that was wrong. */
#pragma once

#include "hlsl/shake.h"

/* What the runs of one stage have learned. Empty when zeroed; free names.items. */
typedef struct efc_callees {
    efc_words names; /* atoms, in the order of learning */
    bool counts;     /* it uses __COUNTER__, which any function may advance */
} efc_callees;

typedef struct efc_extraction {
    efc_preprocessor *preprocessor;
    efc_shaker *shaker;
    efc_atoms *atoms;
    efc_callees *callees;
    efc_source *source;
    const efc_choice *choice;
    const char *entry;
} efc_extraction;

/* Leaves the program in the shaker, and narrows `box` as efc_shake does. Sets *recipe. */
const efc_preprocessed *efc_extract(const efc_extraction *job, efc_box *box, uint32_t *recipe);
/* The same result again, whatever has been learned since. */
const efc_preprocessed *efc_extract_again(const efc_extraction *job, uint32_t recipe);
