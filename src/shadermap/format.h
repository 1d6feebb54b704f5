/* What the writer and the reader of an archive agree on. docs/archive-format.md is the specification. */
#ifndef SHADERMAP_FORMAT_H
#define SHADERMAP_FORMAT_H

#include "shadermap/shadermap.h"

#define SMAP_MAGIC "\x89SMAP\r\n\x1A"

enum { SMAP_FORMAT_VERSION = 1 };

/* Offsets in the header. */
enum {
    SMAP_AT_VERSION = 8,
    SMAP_AT_CHECK = 12,
    SMAP_AT_HASH = 16,
    SMAP_AT_SIZE = 32,
    SMAP_AT_HEADER_SIZE = 40,
    SMAP_AT_TARGETS = 44,
    SMAP_AT_CLIP_SPACE = 48,
    SMAP_AT_MATRIX_RULES = 52,
    SMAP_AT_SECTION_COUNT = 56,
    SMAP_AT_SECTIONS = 64
};

typedef enum smap_section_id {
    SMAP_SECTION_EFFECT_NAMES,
    SMAP_SECTION_EFFECTS,
    SMAP_SECTION_MATERIAL_NAMES,
    SMAP_SECTION_MATERIALS,
    SMAP_SECTION_REFLECTION,
    SMAP_SECTION_CODE, /* plus the target */
    SMAP_SECTION_COUNT = SMAP_SECTION_CODE + SMAP_TARGET_COUNT
} smap_section_id;

enum {
    SMAP_SECTION_SIZE = 16, /* offset, size, chunk count, base count */
    SMAP_ENTRY_SIZE = 12,   /* a chunk's offset, size and check */
    SMAP_GROUP_BITS = 8,    /* a shader's number is its group's, then this many bits for its place there */
    SMAP_GROUP_SIZE = 1 << SMAP_GROUP_BITS,
    SMAP_MAX_GROUPS = 1 << 22,
    SMAP_MAX_AXES = 64,
    SMAP_MAX_KEYWORDS = 64,      /* in one axis */
    SMAP_MAX_DECODED = 64 << 20, /* bytes in one frame's content, and so in one shader or record */
};

/* The check of a chunk, seeded by its place, or of a frame or the header, with seed 0. */
uint32_t smap_check(const void *data, size_t size, uint64_t seed);

static inline uint64_t smap_chunk_seed(smap_section_id section, uint32_t number)
{
    return (uint64_t)(section + 1) << 32 | number;
}

/* ---- Records: each public struct is stored as its layout says ---- */

typedef enum smap_field_kind {
    SMAP_FIELD_NUMBER, /* an integer, enum or bool, or a float's bits */
    SMAP_FIELD_WORDS,  /* a fixed array of 32-bit numbers */
    SMAP_FIELD_STRING,
    SMAP_FIELD_OPTIONAL_STRING,
    SMAP_FIELD_BYTES, /* a pointer and a count */
    SMAP_FIELD_LIST,  /* the same, for items of another layout */
    SMAP_FIELD_INDEX  /* a pass's variant index */
} smap_field_kind;

typedef enum smap_layout_id {
    SMAP_LAYOUT_FLOAT,
    SMAP_LAYOUT_STRING,
    SMAP_LAYOUT_FIRST_RECORD, /* those before it are bare values, with no length in front */
    SMAP_LAYOUT_PROPERTY = SMAP_LAYOUT_FIRST_RECORD,
    SMAP_LAYOUT_TEXTURE,
    SMAP_LAYOUT_KEYWORD,
    SMAP_LAYOUT_MATERIAL,
    SMAP_LAYOUT_AXIS,
    SMAP_LAYOUT_PASS,
    SMAP_LAYOUT_EFFECT,
    SMAP_LAYOUT_UNIFORM,
    SMAP_LAYOUT_RESOURCE,
    SMAP_LAYOUT_PAIR,
    SMAP_LAYOUT_ATTRIBUTE,
    SMAP_LAYOUT_CONSTANT,
    SMAP_LAYOUT_REFLECTION,
    SMAP_LAYOUT_COUNT
} smap_layout_id;

typedef struct smap_field {
    uint8_t kind;
    uint8_t size;  /* of a number in bytes, or the count of fixed words */
    uint8_t limit; /* a number is below it; 0 for none */
    uint8_t item;  /* a list's layout */
    uint16_t offset, count_offset;
} smap_field;

typedef struct smap_layout {
    const smap_field *fields;
    uint16_t field_count, size;
} smap_layout;

const smap_layout *smap_layout_get(smap_layout_id id);

#endif
