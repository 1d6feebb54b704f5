/* Opens the input as an archive and uses all of it: as it is, and again with its checksums made
 * right, so that the decoders behind them see it. Some seeds have uncompressed frames for that. */
#include "shadermap/internal.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_RECORDS = 8, MOST_VARIANTS = 8, MOST_CHUNKS = 64, LARGEST_ALLOCATION = 4 << 20 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void *allocate(void *user, size_t size)
{
    (void)user;
    return size <= LARGEST_ALLOCATION ? malloc(size) : NULL;
}

static void release(void *user, void *memory)
{
    (void)user;
    free(memory);
}

static void require(bool condition)
{
    if (!condition)
        abort();
}

static void use_shader(smap_reader *reader, smap_shader shader, smap_target target)
{
    const smap_archive *map = smap_reader_archive(reader);
    size_t size;
    if (smap_code_size(map, shader, target, &size) != SMAP_OK)
        return;
    char *code = allocate(NULL, size);
    smap_hash hash;
    if (code && smap_reader_fetch(reader, shader, target, code, size, &hash) == SMAP_OK &&
        target != SMAP_TARGET_SPIRV)
        require(strlen(code) < size);
    free(code);

    const smap_reflection *r;
    if (smap_reader_reflect(reader, shader, target, &r) != SMAP_OK)
        return;
    for (uint32_t i = 0; i < r->pair_count; i++)
        require(strlen(r->resources[r->pairs[i].texture].name) < SMAP_MAX_DECODED);
    for (uint32_t i = 0; i < r->resource_count; i++)
        smap_hash_of(r->resources[i].defaults, r->resources[i].default_size);
    smap_free(map, r);
}

static void use_pass(smap_reader *reader, const smap_effect *effect, uint32_t number, smap_key probe)
{
    const smap_pass *pass = &effect->passes[number];
    smap_key key = 0;
    smap_variant variant;
    char text[32];
    smap_variant_find(pass, probe, &variant);
    smap_usage_line(effect, number, probe, text, sizeof text);
    for (uint32_t a = 0; a < pass->axis_count; a++)
        smap_key_resolve(pass, &pass->axes[a].keywords[pass->axes[a].keyword_count - 1], 1, &key);
    if (smap_variant_nearest(pass, key ^ probe, &key) == SMAP_OK)
        require(smap_variant_find(pass, key, &variant) == SMAP_OK);
    for (uint64_t n = 0; n < MOST_VARIANTS && n < pass->variant_count; n++) {
        require(smap_variant_key(pass, n % 2 ? pass->variant_count - n : n, &key) == SMAP_OK);
        require(smap_variant_find(pass, key, &variant) == SMAP_OK);
        for (int target = 0; target < SMAP_TARGET_COUNT; target++)
            use_shader(reader, variant.shaders[n % SMAP_STAGE_COUNT], (smap_target)target);
    }
}

static void use_archive(const uint8_t *data, size_t size)
{
    smap_archive *map;
    smap_reader *reader;
    if (smap_open(&(smap_desc){NULL, data, size, {allocate, release, NULL}}, &map) != SMAP_OK)
        return;
    require(smap_reader_open(map, &reader) == SMAP_OK);
    for (uint32_t i = 0, found; i < MOST_RECORDS; i++) {
        const smap_effect *effect;
        const smap_material *material;
        if (smap_effect_load(map, i, &effect) == SMAP_OK)
            smap_effect_find(map, effect->name, &found);
        for (uint32_t p = 0; effect && p < effect->pass_count && p < MOST_RECORDS; p++)
            use_pass(reader, effect, p, smap_get_info(map).hash.low >> 8 * p);
        if (smap_material_load(map, i, &material) == SMAP_OK)
            smap_material_find(map, material->name, &found);
        smap_free(map, effect);
        smap_free(map, material);
    }
    smap_reader_close(reader);
    smap_verify(map);
    smap_close(map);
}

/* ---- Repairs ---- */

static void set_u32(const uint8_t *at, uint64_t value)
{
    for (int i = 0; i < 4; i++)
        ((uint8_t *)at)[i] = (uint8_t)(value >> 8 * i);
}

static void repair_frames(smap_cursor head, smap_cursor frames)
{
    smap_take(&head, smap_read(&head));
    for (smap_cursor parts = smap_take(&head, smap_read(&head));;) {
        smap_read(&parts);
        smap_read(&parts);
        smap_cursor frame = smap_take(&frames, smap_read(&parts)), check = smap_take(&parts, 4);
        if (parts.overrun || frames.overrun)
            return;
        set_u32(check.at, smap_check(frame.at, smap_left(&frame), 0));
    }
}

static void repair_section(smap_cursor file, smap_section_id id)
{
    const uint8_t *at = file.at + SMAP_AT_SECTIONS + id * SMAP_SECTION_SIZE;
    uint32_t count = smap_u32(at + 8), total = count + smap_u32(at + 12);
    smap_take(&file, smap_u32(at));
    smap_cursor section = smap_take(&file, smap_u32(at + 4)), table = section;
    for (uint32_t i = 0; i < total && i < MOST_CHUNKS && smap_left(&table) >= SMAP_ENTRY_SIZE; i++) {
        const uint8_t *entry = smap_take(&table, SMAP_ENTRY_SIZE).at;
        smap_cursor rest = section;
        smap_take(&rest, smap_u32(entry));
        smap_cursor chunk = smap_take(&rest, smap_u32(entry + 4));
        if (i < count && id != SMAP_SECTION_EFFECT_NAMES && id != SMAP_SECTION_MATERIAL_NAMES)
            repair_frames(chunk, rest);
        set_u32(entry + 8, smap_check(chunk.at, smap_left(&chunk), smap_chunk_seed(id, i)));
    }
}

static void repair(uint8_t *data, size_t size, size_t header_size)
{
    for (int id = 0; id < SMAP_SECTION_COUNT; id++)
        repair_section((smap_cursor){data, data + size, false}, (smap_section_id)id);
    set_u32(data + SMAP_AT_SIZE, size);
    set_u32(data + SMAP_AT_HEADER_SIZE, header_size);
    smap_hash hash = smap_hash_of(data + SMAP_AT_SIZE, size - SMAP_AT_SIZE);
    const uint64_t words[] = {hash.low, hash.low >> 32, hash.high, hash.high >> 32};
    for (int i = 0; i < 4; i++)
        set_u32(data + SMAP_AT_HASH + 4 * i, words[i]);
    set_u32(data + SMAP_AT_CHECK, smap_check(data + SMAP_AT_HASH, header_size - SMAP_AT_HASH, 0));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { HEADER_SIZE = SMAP_AT_SECTIONS + SMAP_SECTION_COUNT * SMAP_SECTION_SIZE };
    use_archive(data, size);
    uint8_t *copy = size >= HEADER_SIZE ? malloc(size) : NULL;
    if (copy) {
        repair(memcpy(copy, data, size), size, HEADER_SIZE);
        use_archive(copy, size);
    }
    free(copy);
    return 0;
}
