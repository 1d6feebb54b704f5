/* Merges similar blobs into one text in which what they share stands once.
 *
 * Variants of a shader are its source with some lines switched on, and with stable names so is
 * their output. A weave stores each line with the set of members that have it. It is little larger
 * than the largest member, so it is quick both to compress and to decompress. */
#pragma once

#include "base/hash.h"
#include "shadermap/format.h"

/* Where a member is cut into the pieces that members may share. */
typedef enum efc_grain { EFC_GRAIN_LINES, EFC_GRAIN_SPIRV, EFC_GRAIN_RECORD } efc_grain;

/* Zero all but the grain to start. It holds at most SMAP_GROUP_SIZE members. */
typedef struct efc_weave {
    efc_grain grain;
    efc_buf text; /* the distinct pieces; the result's text is at least as long */
    EFC_VEC(struct efc_piece) pieces;
    efc_table by_content;
    efc_words sequence;             /* every member's pieces */
    uint32_t ends[SMAP_GROUP_SIZE]; /* of each member in `sequence` */
    uint32_t member_count;
} efc_weave;

void efc_weave_add(efc_weave *weave, efc_str member);
/* Appends the stored form of the first `member_count` members. */
void efc_weave_write(const efc_weave *weave, uint32_t member_count, efc_buf *out);
/* Appends the text that members from different sources share, the most widely shared if it is more
 * than `limit` bytes. `sources` gives each member's source, and never falls. */
void efc_weave_write_shared(efc_weave *weave, const uint32_t *sources, size_t limit, efc_buf *out);
/* Leaves it empty, with its grain. */
void efc_weave_free(efc_weave *weave);
