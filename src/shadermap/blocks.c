/* Compressed blocks, and the code in them.
 *
 * A block's members are stored in parts. A part is one zstd frame that holds a weave: the text of
 * all its members, merged, as runs that each belong to a set of them. */
#include "internal.h"

#include <string.h>

/* Only this unstable part of zstd's interface can put a context in the application's memory. The two
 * functions used share no structure with zstd, and have not changed since 1.3.0. Keep to those. */
#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

/* The content of the frame at `source`. */
typedef struct decoded {
    const uint8_t *source;
    uint8_t *data;
    size_t size, capacity;
} decoded;

struct smap_reader {
    const smap_archive *map;
    ZSTD_DCtx *zstd;
    decoded base, part;
    uint64_t zstd_memory[];
};

smap_result smap_reader_open(const smap_archive *map, smap_reader **out)
{
    size_t zstd_size = ZSTD_estimateDCtxSize();
    smap_reader *reader = *out = smap_allocate(map, sizeof *reader + zstd_size);
    if (!reader)
        return SMAP_ERROR_OUT_OF_MEMORY;
    *reader = (smap_reader){.map = map};
    reader->zstd = ZSTD_initStaticDCtx(reader->zstd_memory, zstd_size);
    return SMAP_OK;
}

void smap_reader_close(smap_reader *reader)
{
    if (!reader)
        return;
    smap_release(reader->map, reader->base.data);
    smap_release(reader->map, reader->part.data);
    smap_release(reader->map, reader);
}

const smap_archive *smap_reader_archive(const smap_reader *reader)
{
    return reader->map;
}

static smap_result decompress(smap_reader *reader, smap_cursor frame, const decoded *base, decoded *out)
{
    out->source = NULL;
    unsigned long long size = ZSTD_getFrameContentSize(frame.at, smap_left(&frame));
    if (size == 0 || size > SMAP_MAX_DECODED)
        return SMAP_ERROR_CORRUPT;
    if (size > out->capacity) {
        smap_release(reader->map, out->data);
        out->data = smap_allocate(reader->map, (size_t)size);
        out->capacity = out->data ? (size_t)size : 0;
    }
    if (!out->data || !reader->zstd)
        return SMAP_ERROR_OUT_OF_MEMORY;
    out->size = ZSTD_decompress_usingDict(reader->zstd, out->data, (size_t)size, frame.at, smap_left(&frame),
                                          base ? base->data : NULL, base ? base->size : 0);
    if (out->size != size)
        return SMAP_ERROR_CORRUPT;
    out->source = frame.at;
    return SMAP_OK;
}

static smap_result decode_base(smap_reader *reader, smap_section_id id, uint32_t number)
{
    const smap_section *section = &reader->map->sections[id];
    smap_cursor frame;
    if (number >= section->base_count ||
        smap_chunk_get(reader->map, id, section->count + number, &frame) != SMAP_OK)
        return SMAP_ERROR_CORRUPT;
    return reader->base.source == frame.at ? SMAP_OK : decompress(reader, frame, NULL, &reader->base);
}

smap_result smap_block_open(const smap_archive *map, smap_section_id section, uint32_t number,
                            smap_block *out)
{
    smap_cursor head;
    smap_result result = smap_chunk_get(map, section, number, &head);
    if (result != SMAP_OK)
        return result;
    out->section = section;
    out->notes = smap_take(&head, smap_read(&head));
    out->parts = smap_take(&head, smap_read(&head));
    out->frames = (smap_cursor){head.end, map->sections[section].data + map->sections[section].size, false};
    return head.overrun ? SMAP_ERROR_CORRUPT : SMAP_OK;
}

static smap_result open_in_weave(const decoded *weave, uint32_t member_count, uint32_t number,
                                 smap_member *out)
{
    smap_cursor in = {weave->data, weave->data + weave->size, false};
    out->text = smap_take(&in, smap_read(&in));
    out->runs = smap_take(&in, smap_read(&in));
    out->set_size = (member_count + 7) / 8;
    out->set_count = (uint32_t)(smap_left(&in) / out->set_size);
    out->column = out->set_count ? in.at + number / 8 : NULL;
    out->bit = (uint8_t)(1U << number % 8);
    return in.overrun ? SMAP_ERROR_CORRUPT : SMAP_OK;
}

smap_result smap_member_open(smap_reader *reader, const smap_block *block, uint32_t number, smap_member *out)
{
    smap_cursor parts = block->parts, frames = block->frames;
    for (;;) {
        uint32_t member_count = smap_read(&parts), base = smap_read(&parts);
        smap_cursor frame = smap_take(&frames, smap_read(&parts)), check = smap_take(&parts, 4);
        if (parts.overrun || frames.overrun || member_count > SMAP_GROUP_SIZE)
            return SMAP_ERROR_CORRUPT;
        if (number >= member_count) {
            number -= member_count;
            continue;
        }
        smap_result result = SMAP_OK;
        if (reader->part.source != frame.at) {
            if (smap_check(frame.at, smap_left(&frame), 0) != smap_u32(check.at))
                return SMAP_ERROR_CORRUPT;
            if (base)
                result = decode_base(reader, block->section, base - 1);
            if (result == SMAP_OK)
                result = decompress(reader, frame, base ? &reader->base : NULL, &reader->part);
        }
        return result == SMAP_OK ? open_in_weave(&reader->part, member_count, number, out) : result;
    }
}

size_t smap_member_copy(smap_member member, uint8_t *into, size_t capacity)
{
    size_t size = 0;
    uint32_t sets_seen = 0;
    while (smap_left(&member.runs)) {
        uint32_t length = smap_read(&member.runs), set = smap_read(&member.runs);
        set = set ? set - 1 : sets_seen++;
        if (member.runs.overrun || set >= member.set_count || length > smap_left(&member.text))
            return SIZE_MAX;
        if (member.column[(size_t)set * member.set_size] & member.bit) {
            if (length > capacity - size)
                return SIZE_MAX;
            if (into)
                memcpy(into + size, member.text.at, length);
            size += length;
        }
        member.text.at += length;
    }
    return size;
}

/* ---- Shaders ---- */

static smap_result check_shader(const smap_archive *map, smap_shader shader, smap_target target)
{
    if (shader >> SMAP_GROUP_BITS >= map->sections[SMAP_SECTION_REFLECTION].count)
        return SMAP_ERROR_NOT_FOUND;
    bool built = (unsigned)target < SMAP_TARGET_COUNT && map->info.target_mask >> target & 1;
    return built ? SMAP_OK : SMAP_ERROR_TARGET_NOT_BUILT;
}

smap_result smap_reflection_open(smap_reader *reader, smap_shader shader, smap_target target,
                                 smap_member *out)
{
    smap_block block;
    smap_result result = check_shader(reader->map, shader, target);
    if (result == SMAP_OK)
        result = smap_block_open(reader->map, SMAP_SECTION_REFLECTION, shader >> SMAP_GROUP_BITS, &block);
    if (result != SMAP_OK)
        return result;
    uint32_t shader_count = smap_read(&block.notes), target_count = smap_read(&block.notes);
    if (shader % SMAP_GROUP_SIZE >= shader_count)
        return SMAP_ERROR_NOT_FOUND;
    if ((uint32_t)target >= target_count)
        return SMAP_ERROR_TARGET_NOT_BUILT;

    /* The first members are the targets' tables: two bytes for each shader, low bytes first. */
    uint8_t table[2 * SMAP_GROUP_SIZE];
    if ((result = smap_member_open(reader, &block, target, out)) != SMAP_OK)
        return result;
    if (smap_member_copy(*out, table, sizeof table) != 2 * (uint64_t)shader_count)
        return SMAP_ERROR_CORRUPT;
    const uint8_t *entry = table + shader % SMAP_GROUP_SIZE;
    uint32_t form = entry[0] | (uint32_t)entry[shader_count] << 8;
    return form ? smap_member_open(reader, &block, target_count + form - 1, out)
                : SMAP_ERROR_TARGET_NOT_BUILT;
}

typedef struct stored_code {
    smap_block block;
    uint32_t member, size;
} stored_code;

/* Code that another shader has too is stored with that one only, so this follows one link at most. */
static smap_result find_code(const smap_archive *map, smap_shader shader, smap_target target,
                             stored_code *out)
{
    smap_result result = check_shader(map, shader, target);
    for (int links = 0; result == SMAP_OK && links < 2; links++) {
        smap_section_id section = (smap_section_id)(SMAP_SECTION_CODE + target);
        if ((result = smap_block_open(map, section, shader >> SMAP_GROUP_BITS, &out->block)) != SMAP_OK)
            return result;
        smap_cursor notes = out->block.notes;
        uint32_t link = 0;
        out->member = shader % SMAP_GROUP_SIZE;
        out->size = 0;
        for (uint32_t m = 0; m <= out->member; m++)
            if ((out->size = smap_read(&notes)) == 0)
                link = smap_read(&notes);
        if (notes.overrun)
            return links ? SMAP_ERROR_CORRUPT : SMAP_ERROR_NOT_FOUND;
        if (out->size)
            return out->size <= SMAP_MAX_DECODED ? SMAP_OK : SMAP_ERROR_CORRUPT;
        if (!link)
            return links ? SMAP_ERROR_CORRUPT : SMAP_ERROR_TARGET_NOT_BUILT;
        shader = link - 1;
    }
    return result == SMAP_OK ? SMAP_ERROR_CORRUPT : result;
}

static size_t size_with_nul(const stored_code *code, smap_target target)
{
    return (size_t)code->size + (target != SMAP_TARGET_SPIRV);
}

smap_result smap_code_size(const smap_archive *map, smap_shader shader, smap_target target, size_t *size)
{
    stored_code code;
    smap_result result = find_code(map, shader, target, &code);
    *size = result == SMAP_OK ? size_with_nul(&code, target) : 0;
    return result;
}

smap_result smap_reader_fetch(smap_reader *reader, smap_shader shader, smap_target target, void *code,
                              size_t capacity, smap_hash *hash)
{
    stored_code stored;
    smap_member member;
    smap_result result = find_code(reader->map, shader, target, &stored);
    if (result != SMAP_OK)
        return result;
    if (capacity < size_with_nul(&stored, target))
        return SMAP_ERROR_BUFFER_TOO_SMALL;
    if ((result = smap_member_open(reader, &stored.block, stored.member, &member)) != SMAP_OK)
        return result;
    if (smap_member_copy(member, code, stored.size) != stored.size)
        return SMAP_ERROR_CORRUPT;
    if (target != SMAP_TARGET_SPIRV)
        ((char *)code)[stored.size] = '\0';
    if (hash)
        *hash = smap_hash_of(code, stored.size);
    return SMAP_OK;
}

smap_result smap_code_fetch(const smap_archive *map, smap_shader shader, smap_target target, void *code,
                            size_t capacity, smap_hash *hash)
{
    smap_reader *reader;
    smap_result result = smap_reader_open(map, &reader);
    if (result == SMAP_OK)
        result = smap_reader_fetch(reader, shader, target, code, capacity, hash);
    smap_reader_close(reader);
    return result;
}
