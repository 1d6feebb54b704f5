/* Functions from variants to numbers, as reduced, ordered decision diagrams.
 *
 * A diagram's size follows the axes that its value depends on, never the number of variants, and
 * equal functions are the same efc_ref. A set of variants is a function to 0 and 1. Everywhere,
 * 0 means "not there". */
#pragma once

#include "base/hash.h"
#include "space/axis.h"

/* A function: a constant below EFC_FIRST_NODE, or else a node of one efc_diagram. */
typedef uint32_t efc_ref;
#define EFC_FIRST_NODE 0x80000000U

enum { EFC_DIAGRAM_LIMIT = 1 << 22, EFC_LEARN_LIMIT = 1 << 18 };

/* Holds the nodes of any number of functions over the same axes. */
typedef struct efc_diagram {
    uint32_t axis_count;
    uint8_t member_counts[EFC_MAX_AXES];
    efc_words words; /* for each node, its axis and then a child for each member */
    efc_table unique;
    bool too_large; /* sticky: it has passed EFC_DIAGRAM_LIMIT nodes or steps, and results are void */
} efc_diagram;

efc_diagram efc_diagram_over(const efc_axes *axes);
/* An empty diagram over the same axes. */
efc_diagram efc_diagram_like(const efc_diagram *diagram);
void efc_diagram_free(efc_diagram *diagram);

static inline bool efc_ref_is_constant(efc_ref ref)
{
    return ref < EFC_FIRST_NODE;
}

/* The first axis that the function depends on; the axis count for a constant. */
uint32_t efc_diagram_axis(const efc_diagram *diagram, efc_ref ref);
/* The function with `axis` fixed to `member`. `axis` must not come after efc_diagram_axis. */
efc_ref efc_diagram_child(const efc_diagram *diagram, efc_ref ref, uint32_t axis, uint32_t member);
/* Chooses among `children` by `axis`. They may depend only on later axes. */
efc_ref efc_diagram_node(efc_diagram *diagram, uint32_t axis, const efc_ref *children);
/* The set of the variants in a box. */
efc_ref efc_diagram_box(efc_diagram *diagram, const efc_box *box);

/* `inside` where `region` is not 0, and `outside` elsewhere. So for sets, a AND b is (a, b, 0),
 * a OR b is (a, 1, b) and a WITHOUT b is (b, 0, a). */
efc_ref efc_diagram_select(efc_diagram *diagram, efc_ref region, efc_ref inside, efc_ref outside);
/* Calls `combine` once for each pair of values that some variant has, in order of their first
 * variants, and gives the function of its results. */
efc_ref efc_diagram_combine(efc_diagram *diagram, efc_ref a, efc_ref b,
                            uint32_t (*combine)(void *user, uint32_t a, uint32_t b), void *user);
/* Replaces each value v by values[v]. */
efc_ref efc_diagram_map(efc_diagram *diagram, efc_ref ref, const uint32_t *values);
/* Copies a function into another diagram that has the axes it depends on. */
efc_ref efc_diagram_copy(efc_diagram *to, const efc_diagram *from, efc_ref ref);

/* Gives a variant's value, and narrows `box` to variants that are sure to have the same. EFC_ABSENT
 * stops the learning. */
typedef uint32_t efc_oracle(void *user, const efc_choice *choice, efc_box *box);

/* Learns a function on `within` (it is 0 elsewhere), asking about the first variant that no answer
 * covers yet until none is left. False if it was stopped, or after EFC_LEARN_LIMIT questions;
 * `learned` then has the answers so far. */
bool efc_diagram_learn(efc_diagram *diagram, efc_ref within, efc_oracle *ask, void *user, efc_ref *learned);

uint32_t efc_diagram_value(const efc_diagram *diagram, efc_ref ref, const efc_choice *choice);
/* The first variant whose value is not 0. `ref` must not be 0. */
efc_choice efc_diagram_first(const efc_diagram *diagram, efc_ref ref);
/* How many variants have a value other than 0. It stops at UINT64_MAX. */
uint64_t efc_diagram_count(const efc_diagram *diagram, efc_ref ref);

/* Equal functions give equal bytes. Reading refuses values from `value_limit` up. */
void efc_diagram_write(efc_buf *out, const efc_diagram *diagram, efc_ref ref);
efc_ref efc_diagram_read(efc_reader *in, efc_diagram *diagram, uint32_t value_limit);
