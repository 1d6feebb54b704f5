/* Comparing the resources that two stages declare. Verdicts are kept, since many pairs ask alike. */
#include "link/items.h"

static void write_type(efc_buf *out, const smap_uniform *member)
{
    const uint32_t fields[] = {member->scalar, member->rows, member->columns, member->array_count};
    efc_buf_append(out, fields, sizeof fields);
}

/* Covers the first `count` members, and the defaults of the first `size` bytes. */
static efc_hash hash_start(const smap_resource *shape, uint32_t count, uint32_t size)
{
    efc_buf key = {0};
    const uint32_t fields[] = {shape->kind,    shape->array_count,  shape->dimension, shape->scalar,
                               shape->arrayed, shape->multisampled, shape->writable,  size};
    efc_buf_append(&key, fields, sizeof fields);
    for (const smap_uniform *member = shape->members; count--; member++) {
        const uint32_t place[] = {member->offset, member->array_stride, member->matrix_stride,
                                  member->row_major};
        efc_write_string(&key, member->name);
        write_type(&key, member);
        efc_buf_append(&key, place, sizeof place);
    }
    uint32_t defaults = shape->default_size < size ? shape->default_size : size;
    while (defaults && !shape->defaults[defaults - 1])
        defaults--;
    efc_buf_append(&key, shape->defaults, defaults);
    efc_hash hash = efc_hash_of(efc_buf_str(&key));
    efc_buf_free(&key);
    return hash;
}

efc_hash efc_resource_layout(const smap_resource *shape)
{
    return hash_start(shape, shape->member_count, shape->size);
}

static bool agree(const smap_resource *a, const smap_resource *b)
{
    if (a->member_count > b->member_count)
        return agree(b, a);
    bool is_block = a->kind == SMAP_RESOURCE_UNIFORM_BLOCK || a->kind == SMAP_RESOURCE_PUSH_CONSTANTS;
    return is_block && a->size <= b->size &&
           efc_hash_equal(efc_resource_layout(a), hash_start(b, a->member_count, a->size));
}

static bool clash(const smap_resource *a, const smap_resource *b)
{
    efc_table by_name = {0};
    for (uint32_t i = 0; i < a->member_count; i++)
        efc_table_set(&by_name, efc_hash_string(a->members[i].name), i);
    bool found = false;
    for (uint32_t i = 0; i < b->member_count && !found; i++) {
        uint32_t namesake = efc_table_get(&by_name, efc_hash_string(b->members[i].name));
        const smap_uniform *x = &b->members[i], *y = namesake == EFC_ABSENT ? x : &a->members[namesake];
        found = x->scalar != y->scalar || x->rows != y->rows || x->columns != y->columns ||
                x->array_count != y->array_count;
    }
    efc_table_free(&by_name);
    return found;
}

static bool verdict(efc_link *link, efc_hash key, bool (*judge)(const smap_resource *, const smap_resource *),
                    const smap_resource *a, const smap_resource *b)
{
    uint32_t known = efc_table_get(&link->verdicts, key);
    return known != EFC_ABSENT ? known : efc_table_add(&link->verdicts, key, judge(a, b));
}

bool efc_blocks_agree(efc_link *link, const smap_resource *a, efc_hash a_layout, const smap_resource *b,
                      efc_hash b_layout)
{
    return efc_hash_equal(a_layout, b_layout) ||
           verdict(link, (efc_hash){a_layout.low, b_layout.low}, agree, a, b);
}

bool efc_members_clash(efc_link *link, const smap_resource *a, efc_hash a_layout, const smap_resource *b,
                       efc_hash b_layout)
{
    return a->member_count && b->member_count &&
           verdict(link, (efc_hash){a_layout.high, b_layout.high}, clash, a, b);
}

static uint32_t member_end(const smap_uniform *member)
{
    bool is_wide = member->scalar >= SMAP_SCALAR_DOUBLE;
    if (member->array_count)
        return member->offset + member->array_count * member->array_stride;
    if (member->matrix_stride)
        return member->offset + (member->row_major ? member->rows : member->columns) * member->matrix_stride;
    return member->offset + member->columns * (is_wide ? 8 : 4);
}

bool efc_blocks_may_overlay(const smap_resource *a, const smap_resource *b)
{
    for (uint32_t i = 0; i < a->member_count; i++) {
        for (uint32_t j = 0; j < b->member_count; j++) {
            const smap_uniform *x = &a->members[i], *y = &b->members[j];
            bool same = x->offset == y->offset && x->scalar == y->scalar && strcmp(x->name, y->name) == 0;
            if (!same && x->offset < member_end(y) && y->offset < member_end(x))
                return false;
        }
    }
    return true;
}
