/* Turns lists of blobs into the archive's compressed blocks, in parallel and through the cache. */
#pragma once

#include "pack/pack.h"
#include "shadermap/format.h"

typedef struct efc_block_member {
    efc_blob blob;
    const char *bytes; /* NULL if they must be fetched */
} efc_block_member;

typedef struct efc_block {
    EFC_VEC(efc_block_member) members;
    efc_buf notes;       /* stored as they are */
    uint64_t rank;       /* a hash of its owner's name, which decides what it shares a base with */
    uint32_t lead_count; /* only this many of the first members may go into a base; 0 for all */
    uint32_t kind;       /* only neighbours of one kind share a base */

    /* The result. Its head is the chunk; its frames follow that. */
    efc_buf stored;
    size_t head_size;
} efc_block;

typedef struct efc_section {
    EFC_VEC(efc_block) blocks;
    EFC_VEC(efc_buf) bases; /* the result: a frame each, or nothing if no block uses it */
} efc_section;

/* Fills in the results of those sections that have blocks with members. It fails as efc_pack does. */
bool efc_sections_compress(efc_section sections[SMAP_SECTION_COUNT], const efc_pack_input *input,
                           efc_diags *diags);
void efc_section_free(efc_section *section);
