/* What the loader's files share. From the bottom up: mapping, archive, blocks, index, lookup, records,
 * verify. */
#ifndef SHADERMAP_INTERNAL_H
#define SHADERMAP_INTERNAL_H

#include "format.h"

/* ---- The one checked cursor. A read past the end gives zero and sets `overrun`, which stays set. ---- */

typedef struct smap_cursor {
    const uint8_t *at, *end;
    bool overrun;
} smap_cursor;

static inline size_t smap_left(const smap_cursor *in)
{
    return (size_t)(in->end - in->at);
}

static inline uint32_t smap_u32(const uint8_t *at)
{
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

/* A number of any length, in 7-bit digits. */
uint32_t smap_read_long(smap_cursor *in);

static inline uint32_t smap_read(smap_cursor *in)
{
    return in->at < in->end && *in->at < 0x80 ? *in->at++ : smap_read_long(in);
}

/* The next `size` bytes. After an overrun they are empty, and marked too. */
smap_cursor smap_take(smap_cursor *in, size_t size);

/* ---- mapping.c: the only calls to the operating system ---- */

/* An empty file has no data. */
smap_result smap_file_map(const char *path, const uint8_t **data, size_t *size);
void smap_file_unmap(const uint8_t *data, size_t size);

/* ---- archive.c ---- */

typedef struct smap_section {
    const uint8_t *data;
    uint32_t size;
    uint32_t count, base_count; /* the bases' chunks follow the others */
} smap_section;

struct smap_archive {
    const uint8_t *data;
    smap_allocator allocator;
    smap_info info;
    smap_section sections[SMAP_SECTION_COUNT];
    const char *path; /* NULL for memory */
};

void *smap_allocate(const smap_archive *map, size_t size);
/* Accepts NULL. */
void smap_release(const smap_archive *map, void *memory);
smap_hash smap_hash_of(const void *data, size_t size);
/* A chunk's bytes, once they have passed their check. */
smap_result smap_chunk_get(const smap_archive *map, smap_section_id section, uint32_t number,
                           smap_cursor *out);

/* The memory of one loaded record. The record itself is the first allocation. */
typedef struct smap_arena {
    const smap_archive *map;
    struct smap_arena_block *first;
    uint8_t *next;
    size_t left, total;
    smap_result failure; /* why an allocation gave NULL */
} smap_arena;

/* Zeroed, and aligned for any field. */
void *smap_arena_alloc(smap_arena *arena, size_t count, size_t size);

/* ---- blocks.c ---- */

/* A list of members, compressed in parts. */
typedef struct smap_block {
    smap_section_id section;
    smap_cursor notes; /* what its section keeps uncompressed */
    smap_cursor parts;
    smap_cursor frames; /* to the end of the section */
} smap_block;

/* One member of the part that a reader has decoded. It is valid until the reader's next use. */
typedef struct smap_member {
    smap_cursor runs, text;
    const uint8_t *column; /* the member's byte of the first set */
    uint32_t set_count, set_size;
    uint8_t bit;
} smap_member;

const smap_archive *smap_reader_archive(const smap_reader *reader);
smap_result smap_block_open(const smap_archive *map, smap_section_id section, uint32_t number,
                            smap_block *out);
smap_result smap_member_open(smap_reader *reader, const smap_block *block, uint32_t number, smap_member *out);
/* Returns the member's size, or SIZE_MAX if it is malformed or does not fit. With no `into` it only measures.
 */
size_t smap_member_copy(smap_member member, uint8_t *into, size_t capacity);
/* The member of its group's reflection block that describes a shader. */
smap_result smap_reflection_open(smap_reader *reader, smap_shader shader, smap_target target,
                                 smap_member *out);

/* ---- index.c and lookup.c ---- */

/* In a diagram a reference is a value, or else this plus a node's offset in `words`. */
#define SMAP_NODE 0x80000000U

/* A node's words: its axis, its number, then a child for each of the axis's keywords. */
enum { SMAP_NODE_AXIS, SMAP_NODE_NUMBER, SMAP_NODE_CHILDREN };

/* A function from variants to values. Children come before their parents. */
typedef struct smap_diagram {
    const uint32_t *words;
    const uint32_t *nodes; /* the offset of each */
    uint32_t node_count, root;
} smap_diagram;

/* Each stage has a diagram of 1 + its shader, which means nothing where the variant is not built. */
enum { SMAP_DIAGRAM_BUILT = SMAP_STAGE_COUNT, SMAP_DIAGRAM_COUNT };

/* Some whole axes' bits of a key, and what each of their values adds to the jump tables' indices. */
typedef struct smap_slice {
    const uint64_t *terms;
    uint32_t shift, mask;
} smap_slice;

/* Any two neighbouring slices have more than SMAP_SLICE_BITS together, which bounds their count. */
enum { SMAP_SLICE_BITS = 8, SMAP_MAX_SLICES = 15 };

struct smap_index {
    const smap_variant *flat; /* by key */
    uint64_t flat_count;
    struct smap_hashed *hashed;
    uint32_t hash_shift;
    smap_key unused_bits;
    /* Where each diagram stands once the first axes that it tests are decided; mostly at a value. */
    const uint32_t *jumps[SMAP_DIAGRAM_COUNT];
    smap_slice slices[SMAP_MAX_SLICES + 1]; /* one with no terms ends them */
    smap_diagram diagrams[SMAP_DIAGRAM_COUNT];
    const uint64_t *counts; /* for each node of the built set, its variants over the axes from its own on */
    const smap_archive *map;
};

/* The groups that an effect's diagrams refer to, by their place in this list. */
typedef struct smap_group_list {
    const uint32_t *numbers;
    uint32_t count;
} smap_group_list;

/* Completes a pass whose other fields are read: the axes' places in a key, the index and the count. */
bool smap_index_read(smap_cursor in, smap_group_list groups, smap_arena *arena, smap_pass *pass);

/* Builds the tables that smap_variant_find uses. */
bool smap_lookup_build(const smap_pass *pass, smap_arena *arena);

static inline const uint32_t *smap_node_at(const smap_diagram *diagram, uint32_t ref)
{
    return diagram->words + (ref - SMAP_NODE);
}

static inline uint32_t smap_axis_of(const smap_pass *pass, const smap_diagram *diagram, uint32_t ref)
{
    return ref & SMAP_NODE ? smap_node_at(diagram, ref)[SMAP_NODE_AXIS] : pass->axis_count;
}

static inline uint32_t smap_key_member(const smap_axis *axis, smap_key key)
{
    return (uint32_t)(key >> axis->shift) & ((1U << axis->bits) - 1);
}

static inline smap_key smap_key_with(const smap_axis *axis, smap_key key, uint32_t member)
{
    return key ^ (smap_key)(smap_key_member(axis, key) ^ member) << axis->shift;
}

/* ---- records.c ---- */

/* Loads an effect or a material. */
smap_result smap_record_load(smap_reader *reader, smap_section_id section, uint32_t number, const void **out);

#endif
