/* Keeps the declarations that an entry point reaches, and those whose initialisers have side
 * effects. What is left is the identity of a program. A uniform block is kept or dropped whole, and
 * the loose globals are one block. */
#pragma once

#include "hlsl/declarations.h"
#include "hlsl/preprocess.h"

/* Empty when zeroed. Its results last until the next shake. */
typedef struct efc_shaker {
    bool keeps_all; /* a setting: only techniques are dropped */

    efc_words kept;    /* indices into the preprocessed tokens */
    const char *fault; /* or NULL */
    uint32_t fault_at; /* such an index, or EFC_ABSENT */
    efc_declarations declarations;
    uint8_t *marks; /* for each declaration: 0 if it is dropped and its body was never looked at */

    /* Private. */
    efc_arena arena;
    efc_words pending;
    const efc_atoms *registered;
} efc_shaker;

/* Also narrows `box` by the consultations that could have changed the outcome. */
void efc_shake(efc_shaker *shaker, efc_atoms *atoms, const efc_preprocessed *source, const char *entry,
               efc_box *box);
void efc_shaker_free(efc_shaker *shaker);
