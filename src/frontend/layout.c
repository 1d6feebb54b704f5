#include "frontend/layout.h"

enum { REGISTER_SIZE = 16, BLOCK_LIMIT = 4096 * REGISTER_SIZE };

typedef struct extent {
    uint32_t size, alignment;
} extent;

static uint32_t round_up(uint32_t value, uint32_t alignment)
{
    return (value + alignment - 1) / alignment * alignment;
}

static uint32_t scalar_size(const hl_type *type)
{
    return hl_is_wide(type->scalar) ? 8 : 4;
}

static extent vector_extent(const hl_type *type, uint32_t count)
{
    return (extent){count * scalar_size(type), (count == 3 ? 4 : count) * scalar_size(type)};
}

static extent as_element(extent e, hl_packing packing)
{
    uint32_t alignment = packing == HL_STD140 ? round_up(e.alignment, REGISTER_SIZE) : e.alignment;
    return (extent){round_up(e.size, alignment), alignment};
}

static extent extent_of(const hl_type *stored, bool row_major, hl_packing packing)
{
    if (stored->kind == HL_STRUCT)
        return (extent){stored->size, stored->alignment};
    if (hl_is_linear(stored))
        return vector_extent(stored, stored->components);
    bool is_array = stored->kind == HL_ARRAY;
    extent each = as_element(is_array ? extent_of(stored->element, row_major, packing)
                                      : vector_extent(stored, row_major ? stored->columns : stored->rows),
                             packing);
    each.size *= is_array ? stored->count : row_major ? stored->rows : stored->columns;
    return each;
}

uint32_t hl_stride(const hl_type *stored, bool row_major, hl_packing packing)
{
    return as_element(extent_of(stored, row_major, packing), packing).size;
}

uint32_t hl_matrix_stride(const hl_type *matrix, bool row_major, hl_packing packing)
{
    return as_element(vector_extent(matrix, row_major ? matrix->columns : matrix->rows), packing).size;
}

hl_type *hl_stored_type(hl_unit *u, hl_type *type, hl_packing packing)
{
    if (type->kind == HL_ARRAY)
        return hl_array_type(u, hl_stored_type(u, type->element, packing), type->count);
    if (type->kind == HL_STRUCT) {
        if (!type->is_complete)
            hl_fail(u, "'%s' is not completely defined here", type->name);
        if (!type->stored[packing])
            type->stored[packing] = hl_stored_struct(u, type, packing);
        return type->stored[packing];
    }
    type = hl_with_scalar(u, type, type->scalar == HL_BOOL ? HL_INT : type->scalar);
    return hl_is_aggregate(type) ? hl_array_type(u, hl_part_type(u, type, 0), type->rows) : type;
}

typedef struct builder {
    hl_type *stored;
    hl_packing packing;
    uint32_t end, pad_count;
} builder;

static void place(hl_unit *u, builder *b, hl_field field)
{
    extent e = extent_of(field.type, field.row_major, b->packing);
    field.offset = round_up(b->end, e.alignment);
    b->end = field.offset + e.size;
    b->stored->alignment = e.alignment > b->stored->alignment ? e.alignment : b->stored->alignment;
    hl_add_field(u, b->stored, field);
}

static void pad_to(hl_unit *u, builder *b, uint32_t offset)
{
    while (b->end < offset) {
        uint32_t registers = b->end % REGISTER_SIZE ? 0 : (offset - b->end) / REGISTER_SIZE;
        hl_type *type = registers ? hl_array_type(u, hl_vector_type(u, HL_FLOAT, 4), registers)
                                  : hl_scalar_type(u, HL_FLOAT);
        place(u, b,
              (hl_field){.name = efc_arena_printf(&u->arena, "efc_pad%u", b->pad_count++), .type = type});
    }
}

/* Direct3D 9 gives registers only to what a shader reads, such as three columns of a matrix, so the
 * declarations may overlap. */
static uint32_t wanted_offset(hl_unit *u, const builder *b, const hl_field *field)
{
    const hl_decl *decl = field->decl;
    uint32_t offset = decl->settings[HL_OFFSET];
    if (offset >= b->end || decl->register_class != 'c' ||
        offset != decl->settings[HL_REGISTER] * REGISTER_SIZE)
        return offset;
    hl_warn(u,
            "register c%u is taken by the uniform before it, so '%s' follows that; upload it by reflection",
            offset / REGISTER_SIZE, field->name);
    return SMAP_NONE;
}

static hl_slot place_field(hl_unit *u, builder *b, const hl_field *field)
{
    hl_field own = {.name = field->name ? field->name : "efc_base", .row_major = field->row_major};
    own.type = hl_stored_type(u, field->type, b->packing);
    u->at = field->decl->token;
    uint32_t offset = wanted_offset(u, b, field);
    bool splits = offset != SMAP_NONE && offset % extent_of(own.type, own.row_major, b->packing).alignment;
    if (offset != SMAP_NONE && offset < b->end)
        hl_fail(
            u,
            "'%s' is placed at byte %u, but the member before it ends at %u (an array, a matrix or a struct "
            "fills its last register); move it",
            own.name, offset, b->end);
    if (splits && (own.type->kind != HL_VECTOR || offset % scalar_size(own.type)))
        hl_fail(u, "'%s' cannot start at byte %u; place it at the start of a register", own.name, offset);
    if (offset != SMAP_NONE)
        pad_to(u, b, offset);
    hl_slot slot = {(uint32_t)b->stored->fields.count, splits};
    for (uint32_t i = 0; splits && i < own.type->columns; i++)
        place(u, b,
              (hl_field){.name = efc_arena_printf(&u->arena, "%s_%c", own.name, "xyzw"[i]),
                         .type = hl_part_type(u, own.type, i)});
    if (!splits)
        place(u, b, own);
    return slot;
}

/* Fields that have offsets come first, and the rest keep their order. */
static int compare_fields(const void *a, const void *b)
{
    const hl_field *x = *(const hl_field *const *)a, *y = *(const hl_field *const *)b;
    uint32_t first = x->decl->settings[HL_OFFSET], second = y->decl->settings[HL_OFFSET];
    return first != second ? (first > second) - (first < second) : (x > y) - (x < y);
}

static const hl_field **in_stored_order(hl_unit *u, const hl_type *type)
{
    size_t count = type->fields.count;
    const hl_field **order = EFC_NEW(&u->arena, const hl_field *, count);
    for (size_t i = 0; i < count; i++)
        order[i] = &type->fields.items[i];
    /* [[vk::offset]] moves the fields after it along, where packoffset places only its own. */
    if (!type->scope)
        efc_sort(order, count, sizeof(hl_field *), compare_fields);
    return order;
}

hl_type *hl_stored_struct(hl_unit *u, const hl_type *type, hl_packing packing)
{
    size_t count = type->fields.count;
    const hl_field **order = in_stored_order(u, type);
    builder b = {.stored = hl_new_type(u, HL_STRUCT, type->name), .packing = packing};
    hl_slot *slots = EFC_NEW(&u->arena, hl_slot, count);
    for (size_t i = 0; i < count; i++)
        slots[order[i] - type->fields.items] = place_field(u, &b, order[i]);
    pad_to(u, &b, 4);
    extent whole = as_element((extent){b.end, b.stored->alignment}, packing);
    b.stored->size = whole.size;
    b.stored->alignment = whole.alignment;
    b.stored->slots = slots;
    b.stored->is_complete = true;
    return b.stored;
}

/* ---- Reflection ---- */

typedef struct reflector {
    hl_packing packing;
    EFC_VEC(smap_uniform) members;
    uint32_t d3d_end; /* of the last member, under Direct3D's packing */
    uint8_t *defaults;
    uint32_t default_size;
} reflector;

/* A value at some depth within a block. */
typedef struct item {
    const char *name;
    hl_type *type;
    uint32_t offset;
    bool row_major;
    hl_expr *value; /* its default, or NULL */
} item;

/* Direct3D packs a structured buffer tightly. In a cbuffer, nothing but a short vector shares a register
 * with what is before it. */
static uint32_t d3d_start(reflector *r, const hl_type *type, bool is_short_vector)
{
    bool fits =
        is_short_vector && r->d3d_end % REGISTER_SIZE + type->components * scalar_size(type) <= REGISTER_SIZE;
    r->d3d_end = round_up(r->d3d_end, r->packing == HL_STD430 || fits ? scalar_size(type) : REGISTER_SIZE);
    return r->d3d_end;
}

static uint32_t place_for_d3d(reflector *r, const hl_type *type, bool row_major, uint32_t array_count)
{
    bool by_columns = type->kind == HL_MATRIX && !row_major;
    uint32_t vectors = by_columns ? type->columns : type->rows,
             size = type->components / vectors * scalar_size(type);
    uint32_t start = d3d_start(r, type, vectors == 1 && !array_count);
    uint32_t stride = r->packing == HL_STD430 ? size : round_up(size, REGISTER_SIZE);
    r->d3d_end += (vectors * (array_count ? array_count : 1) - 1) * stride + size;
    return start;
}

static void write_default(reflector *r, const smap_uniform *m, const hl_type *type, bool row_major,
                          const hl_expr *value)
{
    uint32_t size = scalar_size(type);
    for (uint32_t i = 0; i < value->type->components; i++) {
        uint32_t within = i % type->components, row = within / type->columns, column = within % type->columns;
        uint32_t at = m->offset + i / type->components * m->array_stride;
        at += hl_is_linear(type) ? within * size
              : row_major        ? row * m->matrix_stride + column * size
                                 : column * m->matrix_stride + row * size;
        double wide = hl_value(value, i);
        uint32_t words[2] = {type->scalar == HL_DOUBLE ? 0 : hl_value_bits(wide, type->scalar), 0};
        memcpy(r->defaults + at, type->scalar == HL_DOUBLE ? (const void *)&wide : words, size);
        r->default_size = at + size > r->default_size ? at + size : r->default_size;
    }
}

static void reflect_numbers(hl_unit *u, reflector *r, item it)
{
    hl_type *type = hl_innermost(it.type);
    const hl_type *written =
        type->kind == HL_MATRIX ? hl_written_matrix_type(u, type->scalar, type->rows, type->columns) : type;
    smap_uniform m = {.name = efc_arena_strdup(u->result_arena, it.name),
                      .scalar = hl_reflected_scalar(type->scalar),
                      .rows = written->rows,
                      .columns = written->columns,
                      .offset = it.offset,
                      .array_count = it.type->count,
                      .has_default = it.value != NULL};
    m.d3d_offset = place_for_d3d(r, type, it.row_major, m.array_count);
    if (m.array_count)
        m.array_stride = hl_stride(hl_stored_type(u, type, r->packing), it.row_major, r->packing);
    /* A matrix that SPIR-V lacks is stored as a vector or as rows, whatever was asked for. */
    bool row_major = hl_is_native_matrix(type) ? it.row_major : type->rows == 1 || !hl_is_linear(type);
    if (type->kind == HL_MATRIX) {
        m.matrix_stride = hl_is_linear(type) ? REGISTER_SIZE : hl_matrix_stride(type, row_major, r->packing);
        m.row_major = row_major != (u->program->matrix_rules == SMAP_MATRIX_COLUMN);
    }
    if (it.value)
        write_default(r, &m, type, row_major, it.value);
    EFC_ARENA_PUSH(u->result_arena, r->members, m);
}

static void reflect(hl_unit *u, reflector *r, item it);

static void reflect_fields(hl_unit *u, reflector *r, item it, const hl_type *stored)
{
    uint32_t d3d_base = d3d_start(r, it.type, false), d3d_last = d3d_base;
    const hl_field **order = in_stored_order(u, it.type);
    for (size_t place = 0; place < it.type->fields.count; place++) {
        const hl_field *field = order[place];
        uint32_t i = (uint32_t)(field - it.type->fields.items);
        item part = {.name = it.name,
                     .type = field->type,
                     .row_major = field->row_major,
                     .offset = it.offset + stored->fields.items[stored->slots[i].field].offset,
                     .value = it.value ? hl_part(u, it.value, i) : field->decl->value};
        if (field->name)
            part.name = *it.name ? efc_arena_printf(&u->arena, "%s.%s", it.name, field->name) : field->name;
        uint32_t offset = field->decl->settings[HL_OFFSET];
        r->d3d_end = offset == SMAP_NONE ? d3d_last : d3d_base + offset;
        reflect(u, r, part);
        d3d_last = r->d3d_end > d3d_last ? r->d3d_end : d3d_last;
    }
}

static void reflect(hl_unit *u, reflector *r, item it)
{
    hl_check_memory(u);
    if (it.type->kind == HL_STRUCT) {
        reflect_fields(u, r, it, hl_stored_type(u, it.type, r->packing));
    } else if (hl_is_numeric(it.type) || hl_is_numeric(it.type->element)) {
        reflect_numbers(u, r, it);
    } else {
        uint32_t stride =
            hl_stride(hl_stored_type(u, it.type->element, r->packing), it.row_major, r->packing);
        for (uint32_t i = 0; i < it.type->count; i++)
            reflect(u, r,
                    (item){efc_arena_printf(&u->arena, "%s[%u]", it.name, i), it.type->element,
                           it.offset + i * stride, it.row_major, it.value ? hl_part(u, it.value, i) : NULL});
    }
}

void hl_describe_members(hl_unit *u, const hl_variable *resource, smap_resource *shape)
{
    hl_type *type = hl_innermost(resource->type);
    const hl_type *stored = hl_innermost(resource->stored);
    bool is_block = resource->storage == HL_BLOCK;
    reflector r = {.packing = is_block ? HL_STD140 : HL_STD430};
    shape->size = is_block ? stored->size : hl_stride(resource->stored, type->row_major, HL_STD430);
    u->at = resource->decl->token;
    if (shape->size > BLOCK_LIMIT && shape->kind != SMAP_RESOURCE_STORAGE_BUFFER)
        hl_fail(u, "'%s' takes %u bytes, and a cbuffer holds at most %d; use a StructuredBuffer", shape->name,
                shape->size, BLOCK_LIMIT);
    r.defaults = EFC_NEW(&u->arena, uint8_t, shape->size);
    if (is_block)
        reflect_fields(u, &r, (item){.name = "", .type = type}, stored);
    else if (!hl_has_flag(type, HL_RAW))
        reflect(u, &r,
                (item){.name = type->element->kind == HL_STRUCT ? "" : shape->name,
                       .type = type->element,
                       .row_major = type->row_major});
    shape->members = r.members.items;
    shape->member_count = (uint32_t)r.members.count;
    shape->default_size = r.default_size;
    shape->defaults = r.default_size ? efc_arena_copy(u->result_arena, r.defaults, r.default_size) : NULL;
}
