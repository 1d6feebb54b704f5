/* The passes that bring a module within ESSL 1.00 and WebGL 1's rules (appendix A of the language's
 * specification), in the order in which they run. */
#pragma once

#include "translate/job.h"

/* A loop's header has a phi that starts at `first` and grows by `step`. */
typedef struct efc_induction {
    uint32_t phi, loop;
    int32_t first, step;
} efc_induction;

typedef struct efc_loop {
    bool *holds;    /* by label, for the labels below `label_limit` */
    uint32_t limit; /* of its counter */
} efc_loop;

/* In the text each loop gets a counter, efcLoop0 and so on, and each placeholder efcIndex0 and so
 * on becomes an expression of those. */
typedef struct efc_counters {
    EFC_VEC(efc_loop) loops;
    EFC_VEC(efc_induction) inductions;
    efc_strings indices;
    size_t label_limit; /* a label from here on continues the block before it */
} efc_counters;

/* Vertex inputs, the vertex and instance numbers too, become floats. Colours get four components. */
void efc_essl100_attributes(efc_lowering *lowering);
/* Matrices that are not square become arrays of vectors, and transposes are spelled out. */
void efc_essl100_matrices(efc_ir *ir);
/* Then efc_split_aggregates. Each member of a block becomes a plain uniform. */
void efc_essl100_uniforms(efc_lowering *lowering);
/* Makes SPIRV-Cross write each loop as "for (;;)", with a mark by which it gets its counter. */
void efc_essl100_loops(efc_ir *ir, efc_counters *counters);
/* A run-time index becomes an expression of loop counters, or else a choice between elements. */
void efc_essl100_indices(efc_lowering *lowering, efc_counters *counters);
/* Writes the counters into SPIRV-Cross's text. */
char *efc_essl100_text(efc_arena *arena, const efc_counters *counters, char *text);
