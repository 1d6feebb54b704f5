#include "draw/layout.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_BLOCK_SIZE = 1 << 20 };

static uint32_t scalar_size(smap_scalar scalar)
{
    return scalar >= SMAP_SCALAR_DOUBLE ? 8 : 4;
}

static smd_member describe(smd_name name, const smap_uniform *uniform)
{
    uint32_t size = scalar_size(uniform->scalar), stride = uniform->matrix_stride;
    return (smd_member){
        .name = name,
        .scalar = uniform->scalar,
        .offset = uniform->offset,
        .element_count = smd_max(uniform->array_count, 1),
        .rows = uniform->rows,
        .columns = uniform->columns,
        .element_step = uniform->array_stride,
        .row_step = stride && uniform->row_major ? stride : size,
        .column_step = stride && !uniform->row_major ? stride : size,
    };
}

static bool fits(const smd_member *member, uint32_t size)
{
    return member->rows - 1 < 4 && member->columns - 1 < 4 &&
           member->offset + (uint64_t)(member->element_count - 1) * member->element_step +
                   (uint64_t)(member->rows - 1) * member->row_step +
                   (uint64_t)(member->columns - 1) * member->column_step + scalar_size(member->scalar) <=
               size;
}

static int compare_members(const void *a, const void *b)
{
    const smd_member *left = a, *right = b;
    if (left->name != right->name)
        return left->name < right->name ? -1 : 1;
    return (left->offset > right->offset) - (left->offset < right->offset);
}

static bool add_members(smd_context *context, smd_layout *layout, const smap_resource *block)
{
    smd_member *members = (smd_member *)layout->members;
    size_t earlier = layout->member_count;
    for (uint32_t i = 0; i < block->member_count; i++) {
        smd_member member =
            describe(smd_names_add(&context->names, block->members[i].name), &block->members[i]);
        if (!member.name || !fits(&member, layout->size))
            return smd_fail(&context->host, "'%s' does not fit in the block '%s'", block->members[i].name,
                            block->name);
        if (!bsearch(&member, members, earlier, sizeof member, compare_members))
            members[layout->member_count++] = member;
    }
    qsort(members, layout->member_count, sizeof *members, compare_members);
    for (uint32_t i = 0; i < smd_min(block->default_size, layout->size); i++)
        if (block->defaults[i])
            ((uint8_t *)layout->defaults)[i] = block->defaults[i];
    return true;
}

static smd_layout *intern(smd_context *context, smd_layout *layout)
{
    smap_hash key = smd_hash_more(smd_hash(layout->defaults, layout->size), layout->members,
                                  layout->member_count * sizeof *layout->members);
    smd_layout *known = smd_table_find(&context->block_layouts, key);
    if (known || !smd_table_add(&context->host, &context->block_layouts, key, layout))
        return known;
    for (const smd_member *member = layout->members; member < layout->members + layout->member_count;
         member++)
        if (member->name < SMD_PER_DRAW_END) {
            layout->per_draw[member->name] = member;
            layout->per_draw_mask |= 1u << member->name;
        }
    return layout;
}

smd_layout *smd_layout_get(smd_context *context, const smap_resource *const declared[2])
{
    size_t member_count = (size_t)declared[0]->member_count + (declared[1] ? declared[1]->member_count : 0);
    uint32_t size = smd_max(smd_max(declared[0]->size, declared[1] ? declared[1]->size : 0), 1);
    if (size > MAX_BLOCK_SIZE) {
        smd_fail(&context->host, "the block '%s' is too large", declared[0]->name);
        return NULL;
    }
    size = (size + 15) & ~15u;
    smd_layout *layout =
        smd_alloc(&context->host, 1, sizeof *layout + member_count * sizeof(smd_member) + size);
    if (!layout)
        return NULL;
    layout->size = size;
    layout->members = (smd_member *)(layout + 1);
    layout->defaults = (const uint8_t *)(layout->members + member_count);
    bool ok = add_members(context, layout, declared[0]) &&
              (!declared[1] || add_members(context, layout, declared[1]));
    smd_layout *interned = ok ? intern(context, layout) : NULL;
    if (interned != layout)
        smd_free(&context->host, layout);
    return interned;
}

const smd_member *smd_layout_find(const smd_layout *layout, smd_name name)
{
    uint32_t low = 0, high = layout->member_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (layout->members[middle].name < name)
            low = middle + 1;
        else
            high = middle;
    }
    return low < layout->member_count && layout->members[low].name == name ? &layout->members[low] : NULL;
}

/* ---- Writing ---- */

static void store(smap_scalar scalar, double value, uint8_t *to)
{
    /* Held to a range that converts, and then wrapped as C wraps integers. */
    int64_t whole = isnan(value) ? 0 : (int64_t)fmax(fmin(value, 0x1p62), -0x1p62);
    if (scalar == SMAP_SCALAR_FLOAT)
        memcpy(to, &(float){(float)value}, sizeof(float));
    else if (scalar == SMAP_SCALAR_DOUBLE)
        memcpy(to, &value, sizeof value);
    else if (scalar_size(scalar) == 8)
        memcpy(to, &whole, sizeof whole);
    else
        memcpy(to, &(uint32_t){scalar == SMAP_SCALAR_BOOL ? value != 0 : (uint32_t)whole}, sizeof(uint32_t));
}

static void write_numbers(const smd_member *member, uint32_t element, const smd_numbers *numbers,
                          uint8_t *block)
{
    const smd_number *next = numbers->items;
    uint32_t left = numbers->count;
    bool as_is = member->scalar == SMAP_SCALAR_FLOAT && !numbers->integers;
    for (; left && element < member->element_count; element++)
        for (uint32_t row = 0; row < member->rows; row++) {
            uint8_t *to = block + member->offset + element * member->element_step + row * member->row_step;
            for (uint32_t column = 0; left && column < member->columns;
                 column++, left--, next++, to += member->column_step) {
                if (as_is)
                    memcpy(to, next, sizeof *next);
                else
                    store(member->scalar, numbers->integers ? (double)next->integer : next->real, to);
            }
        }
}

void smd_member_write_floats(const smd_member *member, uint32_t first_element, const float *values,
                             uint32_t count, uint8_t *block)
{
    write_numbers(member, first_element, &(smd_numbers){.items = (smd_number *)values, .count = count},
                  block);
}

/* The member that a value is for, and the element at which it starts. */
static const smd_member *find_for(const smd_layout *layout, const smd_params *params, const smd_value *value,
                                  uint32_t *element)
{
    if (value->kind != SMD_VALUE_NUMBERS)
        return NULL;
    const smd_member *member = smd_layout_find(layout, value->name);
    const smd_name_record *record = params->owned.context->names.records.items[value->name];
    *element = member ? 0 : record->element;
    return member || record->array == value->name ? member : smd_layout_find(layout, record->array);
}

bool smd_layout_is_set_by(const smd_layout *layout, const smd_params *params)
{
    uint32_t element;
    for (size_t i = 0; params && i < params->values.count; i++)
        if (find_for(layout, params, &params->values.items[i], &element))
            return true;
    return false;
}

uint32_t smd_layout_write(const smd_layout *layout, const smd_params *params, uint8_t *block)
{
    uint32_t written = 0, element;
    for (size_t i = 0; params && i < params->values.count; i++) {
        const smd_value *value = &params->values.items[i];
        const smd_member *member = find_for(layout, params, value, &element);
        if (!member)
            continue;
        write_numbers(member, element, &value->numbers, block);
        written |= member->name < SMD_PER_DRAW_END ? 1u << member->name : 0;
    }
    return written;
}
