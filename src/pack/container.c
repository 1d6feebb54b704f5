#include "pack/container.h"

enum { SECTION_ALIGNMENT = 8, HEADER_SIZE = SMAP_AT_SECTIONS + SMAP_SECTION_COUNT * SMAP_SECTION_SIZE };

static void set_u32(efc_buf *out, size_t at, uint64_t value)
{
    for (size_t i = 0; i < 4; i++)
        out->data[at + i] = (char)(value >> 8 * i);
}

static void set_u64(efc_buf *out, size_t at, uint64_t value)
{
    set_u32(out, at, value);
    set_u32(out, at + 4, value >> 32);
}

static void put_zeros(efc_buf *out, size_t size)
{
    memset(efc_buf_extend(out, size), 0, size);
}

static void write_section(efc_buf *out, smap_section_id id, const efc_section *section)
{
    size_t block_count = section->blocks.count, base_count = section->bases.count;
    while (base_count && section->bases.items[base_count - 1].size == 0)
        base_count--;
    put_zeros(out, (SECTION_ALIGNMENT - out->size % SECTION_ALIGNMENT) % SECTION_ALIGNMENT);
    size_t start = out->size;
    put_zeros(out, (block_count + base_count) * SMAP_ENTRY_SIZE);

    efc_table offsets = {0};
    for (size_t i = 0; i < block_count + base_count; i++) {
        const efc_block *block = i < block_count ? &section->blocks.items[i] : NULL;
        efc_str bytes = efc_buf_str(block ? &block->stored : &section->bases.items[i - block_count]);
        size_t size = block ? block->head_size : bytes.size, entry = start + i * SMAP_ENTRY_SIZE;
        uint32_t fresh = (uint32_t)(out->size - start),
                 offset = efc_table_add(&offsets, efc_hash_of(bytes), fresh);
        if (offset == fresh)
            efc_buf_append(out, bytes.data, bytes.size);
        set_u32(out, entry, offset);
        set_u32(out, entry + 4, size);
        set_u32(out, entry + 8, smap_check(bytes.data, size, smap_chunk_seed(id, (uint32_t)i)));
    }
    efc_table_free(&offsets);

    size_t at = SMAP_AT_SECTIONS + id * SMAP_SECTION_SIZE;
    set_u32(out, at, start);
    set_u32(out, at + 4, out->size - start);
    set_u32(out, at + 8, block_count);
    set_u32(out, at + 12, base_count);
}

bool efc_container_write(efc_buf *out, const efc_section sections[SMAP_SECTION_COUNT], smap_info info)
{
    efc_buf_truncate(out, 0);
    efc_buf_puts(out, SMAP_MAGIC);
    put_zeros(out, HEADER_SIZE - out->size);
    for (int id = 0; id < SMAP_SECTION_COUNT; id++)
        write_section(out, id, &sections[id]);

    set_u32(out, SMAP_AT_VERSION, SMAP_FORMAT_VERSION);
    set_u64(out, SMAP_AT_SIZE, out->size);
    set_u32(out, SMAP_AT_HEADER_SIZE, HEADER_SIZE);
    set_u32(out, SMAP_AT_TARGETS, info.target_mask);
    set_u32(out, SMAP_AT_CLIP_SPACE, info.clip_space);
    set_u32(out, SMAP_AT_MATRIX_RULES, info.matrix_rules);
    set_u32(out, SMAP_AT_SECTION_COUNT, SMAP_SECTION_COUNT);
    efc_hash hash = efc_hash_of((efc_str){out->data + SMAP_AT_SIZE, out->size - SMAP_AT_SIZE});
    set_u64(out, SMAP_AT_HASH, hash.low);
    set_u64(out, SMAP_AT_HASH + 8, hash.high);
    set_u32(out, SMAP_AT_CHECK, smap_check(out->data + SMAP_AT_HASH, HEADER_SIZE - SMAP_AT_HASH, 0));
    return out->size <= UINT32_MAX;
}
