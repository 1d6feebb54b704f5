/* Effects, materials and reflection, decoded as their layouts say. */
#include "internal.h"

#include <string.h>

typedef struct decoder {
    smap_arena arena;
    smap_group_list groups;
} decoder;

static bool read_record(decoder *d, smap_cursor *in, smap_layout_id id, uint8_t *record);

static void put_pointer(uint8_t *at, const void *pointer)
{
    memcpy(at, (const void *)&pointer, sizeof pointer);
}

static void put_number(uint8_t *at, size_t size, uint32_t value)
{
    if (size == sizeof value)
        memcpy(at, &value, sizeof value);
    else
        *at = (uint8_t)value;
}

/* A field that an older writer did not know lies past the record's end, and reads as zero or empty. */
static uint32_t read_or_zero(smap_cursor *in)
{
    return smap_left(in) ? smap_read(in) : 0;
}

static const char *read_string(smap_cursor *in)
{
    if (!smap_left(in))
        return "";
    const uint8_t *nul = memchr(in->at, 0, smap_left(in));
    return (const char *)smap_take(in, nul ? (size_t)(nul - in->at) + 1 : SIZE_MAX).at;
}

static bool read_list(decoder *d, smap_cursor *in, const smap_field *field, uint8_t *record)
{
    uint32_t count = read_or_zero(in);
    size_t size = smap_layout_get((smap_layout_id)field->item)->size;
    uint8_t *items = count <= smap_left(in) ? smap_arena_alloc(&d->arena, count, size) : NULL;
    if (!items)
        return false;
    put_pointer(record + field->offset, items);
    put_number(record + field->count_offset, sizeof count, count);
    for (uint32_t i = 0; i < count; i++)
        if (!smap_left(in) || !read_record(d, in, (smap_layout_id)field->item, items + i * size))
            return false;
    return true;
}

static bool read_field(decoder *d, smap_cursor *in, const smap_field *field, uint8_t *record)
{
    uint8_t *at = record + field->offset;
    if (field->kind == SMAP_FIELD_LIST)
        return read_list(d, in, field, record);
    uint32_t number = field->kind == SMAP_FIELD_STRING ? 1 : read_or_zero(in);
    switch (field->kind) {
    case SMAP_FIELD_NUMBER:
        put_number(at, field->size, number);
        return !field->limit || number < field->limit;
    case SMAP_FIELD_WORDS:
        for (uint32_t i = 0; i < number && !in->overrun; i++) {
            uint32_t word = smap_read(in);
            if (i < field->size)
                put_number(at + i * sizeof word, sizeof word, word);
        }
        return true;
    case SMAP_FIELD_BYTES:
        put_pointer(at, smap_take(in, number).at);
        put_number(record + field->count_offset, sizeof number, number);
        return true;
    case SMAP_FIELD_INDEX:
        return smap_index_read(smap_take(in, number), d->groups, &d->arena, (void *)record) &&
               smap_lookup_build((void *)record, &d->arena);
    default:
        put_pointer(at, number ? read_string(in) : NULL);
        return true;
    }
}

/* So that an application may index its own tables with a state's value. */
static bool states_are_valid(const smap_render_states *states)
{
    enum { FACTOR = SMAP_BLEND_ONE_MINUS_CONSTANT_ALPHA, OP = SMAP_STENCIL_DECR_WRAP };
    static const uint8_t most[SMAP_STATE_COUNT] = {
        [SMAP_STATE_BLEND_ON] = 1,
        [SMAP_STATE_BLEND_SRC] = FACTOR,
        [SMAP_STATE_BLEND_DST] = FACTOR,
        [SMAP_STATE_BLEND_SRC_ALPHA] = FACTOR,
        [SMAP_STATE_BLEND_DST_ALPHA] = FACTOR,
        [SMAP_STATE_BLEND_FUNC] = SMAP_BLEND_OP_MAX,
        [SMAP_STATE_CULL_ON] = 1,
        [SMAP_STATE_CULL_FACE] = SMAP_CULL_BACK,
        [SMAP_STATE_FRONT_FACE] = SMAP_WINDING_CW,
        [SMAP_STATE_DEPTH_TEST_ON] = 1,
        [SMAP_STATE_DEPTH_WRITE] = 1,
        [SMAP_STATE_DEPTH_TEST_COMP] = SMAP_COMPARE_ALWAYS,
        [SMAP_STATE_STENCIL_TEST_ON] = 1,
        [SMAP_STATE_STENCIL_COMP] = SMAP_COMPARE_ALWAYS,
        [SMAP_STATE_STENCIL_PASS] = OP,
        [SMAP_STATE_STENCIL_FAIL] = OP,
        [SMAP_STATE_STENCIL_Z_FAIL] = OP,
        [SMAP_STATE_STENCIL_REF] = 255,
        [SMAP_STATE_STENCIL_READ_MASK] = 255,
        [SMAP_STATE_STENCIL_WRITE_MASK] = 255,
        [SMAP_STATE_COLOR_WRITE] = 15,
        [SMAP_STATE_PRIMITIVE_TYPE] = SMAP_PRIMITIVE_POINTS,
    };
    for (int s = 0; s < SMAP_STATE_COUNT; s++)
        if (most[s] && !(states->value[s] >= 0 && states->value[s] <= (float)most[s]))
            return false;
    return true;
}

static bool pairs_are_valid(const smap_reflection *reflection)
{
    for (uint32_t i = 0; i < reflection->pair_count; i++) {
        const smap_sampler_pair *pair = &reflection->pairs[i];
        if (pair->texture >= reflection->resource_count ||
            (pair->sampler != SMAP_NONE && pair->sampler >= reflection->resource_count))
            return false;
    }
    return true;
}

/* The rules that a layout cannot state. */
static bool is_valid(smap_layout_id id, const void *record)
{
    switch (id) {
    case SMAP_LAYOUT_MATERIAL:
        return states_are_valid(&((const smap_material *)record)->states);
    case SMAP_LAYOUT_PASS:
        return states_are_valid(&((const smap_pass *)record)->states);
    case SMAP_LAYOUT_REFLECTION:
        return pairs_are_valid(record);
    default:
        return true;
    }
}

static bool read_record(decoder *d, smap_cursor *in, smap_layout_id id, uint8_t *record)
{
    smap_cursor own;
    if (id >= SMAP_LAYOUT_FIRST_RECORD) {
        own = smap_take(in, smap_read(in));
        in = &own;
    }
    const smap_layout *layout = smap_layout_get(id);
    for (uint32_t f = 0; f < layout->field_count; f++)
        if (!read_field(d, in, &layout->fields[f], record) || in->overrun)
            return false;
    return is_valid(id, record);
}

static bool read_groups(decoder *d, smap_cursor notes)
{
    uint32_t *numbers = smap_arena_alloc(&d->arena, smap_left(&notes), sizeof *numbers);
    d->groups.numbers = numbers;
    while (numbers && smap_left(&notes))
        if ((numbers[d->groups.count++] = smap_read(&notes)) >=
            d->arena.map->sections[SMAP_SECTION_REFLECTION].count)
            return false;
    return numbers && !notes.overrun;
}

/* Strings point into a copy of the member's bytes, which the record owns. */
static smap_result decode(const smap_archive *map, smap_member member, const smap_cursor *groups,
                          smap_layout_id id, const void **out)
{
    decoder d = {.arena = {.map = map, .failure = SMAP_ERROR_CORRUPT}};
    size_t size = smap_member_copy(member, NULL, SMAP_MAX_DECODED);
    uint8_t *record = smap_arena_alloc(&d.arena, 1, smap_layout_get(id)->size);
    uint8_t *bytes = record ? smap_arena_alloc(&d.arena, size, 1) : NULL;
    if (bytes && (!groups || read_groups(&d, *groups))) {
        smap_cursor in = {bytes, bytes + smap_member_copy(member, bytes, size), false};
        if (read_record(&d, &in, id, record)) {
            *out = record;
            return SMAP_OK;
        }
    }
    smap_free(map, record);
    return d.arena.failure;
}

smap_result smap_record_load(smap_reader *reader, smap_section_id section, uint32_t number, const void **out)
{
    const smap_archive *map = smap_reader_archive(reader);
    smap_block block;
    smap_member member;
    *out = NULL;
    if (number >= map->sections[section].count)
        return SMAP_ERROR_NOT_FOUND;
    smap_result result = smap_block_open(map, section, number, &block);
    if (result == SMAP_OK)
        result = smap_member_open(reader, &block, 0, &member);
    if (result != SMAP_OK)
        return result;
    return section == SMAP_SECTION_EFFECTS ? decode(map, member, &block.notes, SMAP_LAYOUT_EFFECT, out)
                                           : decode(map, member, NULL, SMAP_LAYOUT_MATERIAL, out);
}

static const void *load_alone(const smap_archive *map, smap_section_id section, uint32_t number,
                              smap_result *result)
{
    smap_reader *reader;
    const void *record = NULL;
    if ((*result = smap_reader_open(map, &reader)) == SMAP_OK)
        *result = smap_record_load(reader, section, number, &record);
    smap_reader_close(reader);
    return record;
}

smap_result smap_effect_load(const smap_archive *map, uint32_t index, const smap_effect **out)
{
    smap_result result;
    *out = load_alone(map, SMAP_SECTION_EFFECTS, index, &result);
    return result;
}

smap_result smap_material_load(const smap_archive *map, uint32_t index, const smap_material **out)
{
    smap_result result;
    *out = load_alone(map, SMAP_SECTION_MATERIALS, index, &result);
    return result;
}

smap_result smap_reader_reflect(smap_reader *reader, smap_shader shader, smap_target target,
                                const smap_reflection **out)
{
    smap_member member;
    const void *record = NULL;
    smap_result result = smap_reflection_open(reader, shader, target, &member);
    if (result == SMAP_OK)
        result = decode(smap_reader_archive(reader), member, NULL, SMAP_LAYOUT_REFLECTION, &record);
    *out = record;
    return result;
}

smap_result smap_reflection_load(const smap_archive *map, smap_shader shader, smap_target target,
                                 const smap_reflection **out)
{
    smap_reader *reader;
    *out = NULL;
    smap_result result = smap_reader_open(map, &reader);
    if (result == SMAP_OK)
        result = smap_reader_reflect(reader, shader, target, out);
    smap_reader_close(reader);
    return result;
}
