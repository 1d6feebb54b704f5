/* A pass's variant index, factored by the axes that matter to each stage. */
#pragma once

#include "pack/pack.h"

/* Appends the values other than 0 that a function takes, in rising order. */
void efc_index_values(const efc_diagram *diagram, efc_ref ref, efc_words *values);

/* `values` gives what to store for each of the pass's shaders: a place in the effect's list of
 * groups, and the shader's place in that group. Returns false if a diagram is too large. */
bool efc_index_encode(efc_buf *out, const efc_pack_pass *pass, uint32_t stage_mask, const uint32_t *values);
