/* The container: its header, sections, checked chunks and names, and the memory that loads use. */
#include "internal.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

uint32_t smap_check(const void *data, size_t size, uint64_t seed)
{
    return (uint32_t)XXH3_64bits_withSeed(data, size, seed);
}

smap_hash smap_hash_of(const void *data, size_t size)
{
    XXH128_hash_t hash = XXH3_128bits(data, size);
    return (smap_hash){hash.low64, hash.high64};
}

static uint64_t u64_at(const uint8_t *at)
{
    return smap_u32(at) | (uint64_t)smap_u32(at + 4) << 32;
}

uint32_t smap_read_long(smap_cursor *in)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 35 && in->at < in->end; shift += 7) {
        uint8_t digit = *in->at++;
        value |= (uint64_t)(digit & 0x7F) << shift;
        if (digit < 0x80 && value <= UINT32_MAX)
            return (uint32_t)value;
    }
    in->at = in->end;
    in->overrun = true;
    return 0;
}

smap_cursor smap_take(smap_cursor *in, size_t size)
{
    in->overrun |= size > smap_left(in);
    const uint8_t *start = in->overrun ? in->end : in->at;
    in->at = in->overrun ? in->end : start + size;
    return (smap_cursor){start, in->at, in->overrun};
}

/* ---- Memory ---- */

static void *allocate_with(const smap_allocator *allocator, size_t size)
{
    return allocator->allocate ? allocator->allocate(allocator->user, size) : malloc(size);
}

void *smap_allocate(const smap_archive *map, size_t size)
{
    return allocate_with(&map->allocator, size);
}

void smap_release(const smap_archive *map, void *memory)
{
    if (!map->allocator.allocate)
        free(memory);
    else if (memory && map->allocator.release)
        map->allocator.release(map->allocator.user, memory);
}

struct smap_arena_block {
    struct smap_arena_block *next;
    uint64_t data[];
};

enum { ARENA_BLOCK_SIZE = 2048, ARENA_LIMIT = 256 << 20 };

static void *add_block(smap_arena *arena, size_t size)
{
    struct smap_arena_block *block = smap_allocate(arena->map, sizeof *block + size);
    if (!block) {
        arena->failure = SMAP_ERROR_OUT_OF_MEMORY;
        return NULL;
    }
    struct smap_arena_block **link = arena->first ? &arena->first->next : &arena->first;
    block->next = *link;
    *link = block;
    return block->data;
}

void *smap_arena_alloc(smap_arena *arena, size_t count, size_t size)
{
    if (count > (ARENA_LIMIT - arena->total) / size) {
        arena->failure = SMAP_ERROR_CORRUPT;
        return NULL;
    }
    size = (count * size + 7) & ~(size_t)7;
    arena->total += size;
    if (size > arena->left || !arena->next) {
        bool alone = size > ARENA_BLOCK_SIZE / 2;
        uint8_t *memory = add_block(arena, alone ? size : ARENA_BLOCK_SIZE);
        if (!memory || alone)
            return memory ? memset(memory, 0, size) : NULL;
        arena->next = memory;
        arena->left = ARENA_BLOCK_SIZE;
    }
    arena->next += size;
    arena->left -= size;
    return memset(arena->next - size, 0, size);
}

void smap_free(const smap_archive *map, const void *loaded)
{
    if (!loaded)
        return;
    void *first = (char *)loaded - offsetof(struct smap_arena_block, data);
    for (struct smap_arena_block *block = first, *next; block; block = next) {
        next = block->next;
        smap_release(map, block);
    }
}

/* ---- Opening ---- */

static smap_result check_header(const uint8_t *data, size_t size)
{
    if (size && memcmp(data, SMAP_MAGIC, size < SMAP_AT_VERSION ? size : SMAP_AT_VERSION) != 0)
        return SMAP_ERROR_NOT_AN_ARCHIVE;
    if (size < SMAP_AT_CHECK)
        return SMAP_ERROR_TRUNCATED;
    uint32_t version = smap_u32(data + SMAP_AT_VERSION);
    if (version != SMAP_FORMAT_VERSION)
        return version < SMAP_FORMAT_VERSION ? SMAP_ERROR_TOO_OLD : SMAP_ERROR_TOO_NEW;
    if (size < SMAP_AT_SECTIONS)
        return SMAP_ERROR_TRUNCATED;

    uint64_t stated = u64_at(data + SMAP_AT_SIZE);
    uint32_t header_size = smap_u32(data + SMAP_AT_HEADER_SIZE);
    uint64_t least = SMAP_AT_SECTIONS + (uint64_t)smap_u32(data + SMAP_AT_SECTION_COUNT) * SMAP_SECTION_SIZE;
    if (header_size < least || header_size > stated)
        return SMAP_ERROR_CORRUPT;
    if (header_size > size)
        return SMAP_ERROR_TRUNCATED;
    if (smap_check(data + SMAP_AT_HASH, header_size - SMAP_AT_HASH, 0) != smap_u32(data + SMAP_AT_CHECK))
        return SMAP_ERROR_CORRUPT;
    return size == stated ? SMAP_OK : size < stated ? SMAP_ERROR_TRUNCATED : SMAP_ERROR_CORRUPT;
}

static smap_result read_header(const uint8_t *data, size_t size, smap_archive *map)
{
    smap_result result = check_header(data, size);
    if (result != SMAP_OK)
        return result;
    uint32_t section_count = smap_u32(data + SMAP_AT_SECTION_COUNT);
    for (uint32_t s = 0; s < section_count && s < SMAP_SECTION_COUNT; s++) {
        const uint8_t *at = data + SMAP_AT_SECTIONS + s * SMAP_SECTION_SIZE;
        uint32_t offset = smap_u32(at), length = smap_u32(at + 4);
        uint32_t count = smap_u32(at + 8), base_count = smap_u32(at + 12);
        if ((uint64_t)offset + length > size || ((uint64_t)count + base_count) * SMAP_ENTRY_SIZE > length)
            return SMAP_ERROR_CORRUPT;
        map->sections[s] = (smap_section){data + offset, length, count, base_count};
    }
    uint32_t clip_space = smap_u32(data + SMAP_AT_CLIP_SPACE), rules = smap_u32(data + SMAP_AT_MATRIX_RULES);
    if (clip_space > SMAP_CLIP_NATIVE || rules > SMAP_MATRIX_COLUMN ||
        map->sections[SMAP_SECTION_REFLECTION].count > SMAP_MAX_GROUPS)
        return SMAP_ERROR_CORRUPT;
    map->data = data;
    map->info = (smap_info){
        .hash = {u64_at(data + SMAP_AT_HASH), u64_at(data + SMAP_AT_HASH + 8)},
        .size = size,
        .format_version = SMAP_FORMAT_VERSION,
        .target_mask = smap_u32(data + SMAP_AT_TARGETS) & ((1U << SMAP_TARGET_COUNT) - 1),
        .effect_count = map->sections[SMAP_SECTION_EFFECTS].count,
        .material_count = map->sections[SMAP_SECTION_MATERIALS].count,
        .clip_space = (smap_clip_space)clip_space,
        .matrix_rules = (smap_matrix_rules)rules,
    };
    return SMAP_OK;
}

/* Leaves nothing mapped after a failure. */
static smap_result read_file(const char *path, smap_archive *map)
{
    const uint8_t *data;
    size_t size;
    smap_result result = smap_file_map(path, &data, &size);
    if (result == SMAP_OK && (result = read_header(data, size, map)) != SMAP_OK)
        smap_file_unmap(data, size);
    return result;
}

smap_result smap_open(const smap_desc *desc, smap_archive **out)
{
    *out = NULL;
    size_t path_size = desc->path ? strlen(desc->path) + 1 : 0;
    smap_archive *map = allocate_with(&desc->allocator, sizeof *map + path_size);
    if (!map)
        return SMAP_ERROR_OUT_OF_MEMORY;
    *map = (smap_archive){.allocator = desc->allocator};
    if (desc->path)
        map->path = memcpy(map + 1, desc->path, path_size);
    smap_result result = desc->path ? read_file(desc->path, map) : read_header(desc->data, desc->size, map);
    if (result == SMAP_OK)
        *out = map;
    else
        smap_release(map, map);
    return result;
}

void smap_close(smap_archive *map)
{
    if (!map)
        return;
    if (map->path)
        smap_file_unmap(map->data, (size_t)map->info.size);
    smap_release(map, map);
}

smap_info smap_get_info(const smap_archive *map)
{
    return map->info;
}

bool smap_has_newer(const smap_archive *map)
{
    smap_archive now = {0};
    if (!map->path || read_file(map->path, &now) != SMAP_OK)
        return false;
    smap_file_unmap(now.data, (size_t)now.info.size);
    return now.info.hash.low != map->info.hash.low || now.info.hash.high != map->info.hash.high;
}

/* ---- Chunks and names ---- */

smap_result smap_chunk_get(const smap_archive *map, smap_section_id section, uint32_t number,
                           smap_cursor *out)
{
    const smap_section *in = &map->sections[section];
    if (number >= in->count + in->base_count)
        return SMAP_ERROR_CORRUPT;
    const uint8_t *entry = in->data + (size_t)number * SMAP_ENTRY_SIZE;
    uint32_t offset = smap_u32(entry), size = smap_u32(entry + 4);
    if ((uint64_t)offset + size > in->size ||
        smap_check(in->data + offset, size, smap_chunk_seed(section, number)) != smap_u32(entry + 8))
        return SMAP_ERROR_CORRUPT;
    *out = (smap_cursor){in->data + offset, in->data + offset + size, false};
    return SMAP_OK;
}

static smap_result find_name(const smap_archive *map, smap_section_id section, uint32_t limit,
                             const char *name, uint32_t *index)
{
    size_t length = strlen(name);
    for (uint32_t low = 0, high = map->sections[section].count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        smap_cursor in;
        if (smap_chunk_get(map, section, middle, &in) != SMAP_OK)
            return SMAP_ERROR_CORRUPT;
        uint32_t number = smap_read(&in);
        if (in.overrun || number >= limit)
            return SMAP_ERROR_CORRUPT;
        size_t stored = smap_left(&in);
        int order = memcmp(name, in.at, length < stored ? length : stored);
        if (order == 0 && length == stored) {
            *index = number;
            return SMAP_OK;
        }
        if (order < 0 || (order == 0 && length < stored))
            high = middle;
        else
            low = middle + 1;
    }
    return SMAP_ERROR_NOT_FOUND;
}

smap_result smap_effect_find(const smap_archive *map, const char *name, uint32_t *index)
{
    return find_name(map, SMAP_SECTION_EFFECT_NAMES, map->info.effect_count, name, index);
}

smap_result smap_material_find(const smap_archive *map, const char *name, uint32_t *index)
{
    return find_name(map, SMAP_SECTION_MATERIAL_NAMES, map->info.material_count, name, index);
}
