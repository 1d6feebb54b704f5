/* The module that is being optimised: an index of its words, and the node that each id stands for. */
#pragma once

#include "optimise/opcodes.h"
#include "spirv/interface.h"

typedef EFC_VEC(const uint32_t *) opt_instructions;

typedef struct opt_source_id {
    const uint32_t *words;      /* of a function or a label: where it starts */
    const uint32_t *loop_merge; /* of a label that heads a loop */
    opt_node *value;            /* NULL while it is out of scope */
    opt_node *phi_local;        /* of an OpPhi: the variable that stands for it */
    opt_instructions notes;     /* its names and decorations; of a function, its OpPhis */
    uint8_t marks;
    bool decorated, named;
} opt_source_id;

typedef struct opt_source {
    opt_ir *ir;
    efc_module module;
    bool debug;
    /* Set by whichever step finds something that the optimiser does not understand. */
    bool unsupported;
    opt_source_id *ids;
    uint32_t bound;
    const uint32_t *entry_point;
    opt_instructions preamble; /* capabilities, extensions, the memory model and execution modes */
    opt_instructions texts;    /* with -g: strings and source */
    opt_list statics;          /* variables of the Private class */
    opt_list kept;             /* what the result must declare even if nothing uses it */
    opt_list operands;         /* backs the last form decoded */
} opt_source;

/* Indexes the module, and makes nodes of its types, constants and variables. */
bool opt_read(opt_source *source);
/* The form of an instruction with this layout, valid until the next call. False if it names an id
 * that is out of scope. */
bool opt_decode(opt_source *source, const uint32_t *words, const opt_layout *layout, opt_node *form);
