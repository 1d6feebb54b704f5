/* What the link step's files share. An item is a resource, a vertex input or a varying, as one thing
 * across the programs of a pass. */
#pragma once

#include "link/link.h"

/* Each numbering that an item may need a slot in. */
typedef enum efc_space {
    EFC_SPACE_BINDING,
    EFC_SPACE_MSL_BUFFER,
    EFC_SPACE_MSL_TEXTURE,
    EFC_SPACE_MSL_SAMPLER,
    EFC_SPACE_GL_BLOCK,
    EFC_SPACE_GL_BUFFER,
    EFC_SPACE_GL_IMAGE,
    EFC_SPACE_VERTEX_INPUT,
    EFC_SPACE_VARYING,
    EFC_SPACE_COUNT
} efc_space;

typedef enum efc_firmness {
    EFC_ANYWHERE,
    EFC_PREFERRED, /* taken if it is free */
    EFC_STAGE_OWN, /* a register: Direct3D numbers each stage's apart, so only the other stage may displace it
                    */
    EFC_FIXED
} efc_firmness;

typedef struct efc_claim {
    uint32_t width; /* 0 if the item needs no slot in this space */
    efc_firmness firmness;
    uint32_t set, slot; /* the wish, and then the outcome */
} efc_claim;

typedef struct efc_item {
    const char *name;
    uint32_t pair, program, token; /* where it first appears */
    bool in_first_stage;
    efc_claim claims[EFC_SPACE_COUNT];
} efc_item;

/* How near two items come to each other. */
typedef enum efc_nearness { EFC_SAME_PASS, EFC_SAME_VARIANT, EFC_SAME_PROGRAM } efc_nearness;

typedef struct efc_linked_program {
    /* The item of each resource, then of each input, then of each output; EFC_ABSENT for a colour output. */
    uint32_t *items;
    uint32_t item_count;
    efc_hash *names;   /* parallel to `items` */
    efc_hash *layouts; /* of each resource */
} efc_linked_program;

enum { EFC_MOST_ITEMS = 2048 };

struct efc_link {
    efc_link_input input;
    efc_arena *arena;
    efc_linked_program *programs;
    EFC_VEC(efc_item) items;
    uint8_t *nearness; /* a square table of efc_nearness */
    efc_table by_identity, split_blocks, verdicts;
    bool failed;
};

void efc_link_fail(efc_link *link, uint32_t pair, uint32_t program, uint32_t token, const char *format, ...)
    EFC_PRINTF(5, 6);

/* blocks.c */
efc_hash efc_resource_layout(const smap_resource *shape);
/* Whether one buffer can serve both: the shorter is the start of the longer. */
bool efc_blocks_agree(efc_link *link, const smap_resource *a, efc_hash a_layout, const smap_resource *b,
                      efc_hash b_layout);
/* Whether they have members of one name and different types. */
bool efc_members_clash(efc_link *link, const smap_resource *a, efc_hash a_layout, const smap_resource *b,
                       efc_hash b_layout);

/* Whether they can lie over the same bytes: no two different members overlap. */
bool efc_blocks_may_overlay(const smap_resource *a, const smap_resource *b);

/* items.c */
void efc_items_collect(efc_link *link);
/* The index of the name among a program's `count` names from `first` on, or EFC_ABSENT. */
uint32_t efc_find_name(const efc_linked_program *program, size_t first, size_t count, efc_hash name);

/* place.c */
void efc_items_place(efc_link *link);
