/* Gives the programs of one pass their slots. It reads declarations only, so its result does not
 * depend on compiling, and every shard of a build agrees on it. */
#pragma once

#include "effect/project.h"
#include "translate/translate.h"

/* The programs of some variant: a vertex and a pixel program, or one program and EFC_ABSENT. */
typedef struct efc_pair {
    uint32_t programs[2];
} efc_pair;

typedef struct efc_link_program {
    efc_interface interface;
    const char *used_inputs; /* a byte for each input, or NULL if that is not known */
} efc_link_program;

typedef struct efc_link_input {
    const efc_link_program *programs;
    uint32_t program_count;
    const efc_pair *pairs;
    uint32_t pair_count;
    const efc_binding_model *model;
    uint32_t target_mask;
    /* Reports an error in a pair, at a token of one of its programs. */
    void (*fail)(void *user, uint32_t pair, uint32_t program, uint32_t token, const char *text);
    void *user;
} efc_link_input;

typedef struct efc_link efc_link;

/* The result is in the arena, and refers to the input. NULL after an error. */
efc_link *efc_link_pass(efc_arena *arena, const efc_link_input *input);
/* The slots of a pair's programs, in the arena. False after an error. */
bool efc_link_pair(efc_link *link, uint32_t pair, efc_arena *arena, efc_slots slots[2]);
/* Accepts NULL. */
void efc_link_free(efc_link *link);

void efc_slots_write(efc_buf *out, const efc_slots *slots, const efc_interface *interface);
efc_slots efc_slots_read(efc_reader *in, efc_arena *arena, const efc_interface *interface);
/* Appends all that the model says, for a cache key. */
void efc_binding_model_write(efc_buf *out, const efc_binding_model *model);
