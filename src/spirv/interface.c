#include "spirv/interface.h"

bool efc_note_add(efc_arena *arena, efc_notes *notes, efc_severity severity, uint32_t token,
                  const char *format, ...)
{
    va_list args;
    va_start(args, format);
    EFC_ARENA_PUSH(arena, *notes, (efc_note){severity, token, efc_arena_vprintf(arena, format, args)});
    va_end(args);
    return severity != EFC_ERROR;
}

/* No item below takes fewer bytes than this, which bounds the counts that a reader believes. */
enum { SMALLEST_ITEM = 12 };

static void write_fields(efc_buf *out, const uint32_t *fields, size_t count)
{
    for (size_t i = 0; i < count; i++)
        efc_write_u32(out, fields[i]);
}

#define WRITE_FIELDS(out, ...)                                                                               \
    write_fields((out), (const uint32_t[]){__VA_ARGS__}, EFC_COUNT(((const uint32_t[]){__VA_ARGS__})))

static smap_scalar read_scalar(efc_reader *in)
{
    return (smap_scalar)efc_read_below(in, SMAP_SCALAR_UINT64 + 1);
}

static const char *read_name(efc_reader *in)
{
    const char *name = efc_read_string(in);
    in->overrun |= !name;
    return name ? name : "";
}

static void write_member(efc_buf *out, const smap_uniform *m)
{
    efc_write_string(out, m->name);
    WRITE_FIELDS(out, m->scalar, m->rows, m->columns, m->offset, m->d3d_offset, m->array_count,
                 m->array_stride, m->matrix_stride, m->row_major, m->has_default);
}

static smap_uniform read_member(efc_reader *in)
{
    smap_uniform m = {.name = read_name(in)};
    m.scalar = read_scalar(in);
    m.rows = efc_read_below(in, 5);
    m.columns = efc_read_below(in, 5);
    m.offset = efc_read_u32(in);
    m.d3d_offset = efc_read_u32(in);
    m.array_count = efc_read_u32(in);
    m.array_stride = efc_read_u32(in);
    m.matrix_stride = efc_read_u32(in);
    m.row_major = efc_read_below(in, 2);
    m.has_default = efc_read_below(in, 2);
    return m;
}

static void write_resource(efc_buf *out, const efc_resource *r)
{
    const smap_resource *s = &r->shape;
    efc_write_string(out, s->name);
    WRITE_FIELDS(out, s->kind, s->array_count, s->writable, s->size, s->dimension, s->scalar, s->arrayed,
                 s->multisampled, s->comparison, (uint32_t)r->register_class, r->register_index,
                 r->register_space, r->vk_set, r->vk_binding, r->token, s->member_count);
    for (uint32_t i = 0; i < s->member_count; i++)
        write_member(out, &s->members[i]);
    efc_write_bytes(out, (efc_str){s->default_size ? (const char *)s->defaults : "", s->default_size});
}

static efc_resource read_resource(efc_reader *in, efc_arena *arena)
{
    efc_resource r = {.shape.name = read_name(in)};
    smap_resource *s = &r.shape;
    s->kind = (smap_resource_kind)efc_read_below(in, SMAP_RESOURCE_SAMPLER + 1);
    s->array_count = efc_read_u32(in);
    s->writable = efc_read_below(in, 2);
    s->size = efc_read_u32(in);
    s->dimension = (smap_dimension)efc_read_below(in, SMAP_DIMENSION_SUBPASS + 1);
    s->scalar = read_scalar(in);
    s->arrayed = efc_read_below(in, 2);
    s->multisampled = efc_read_below(in, 2);
    s->comparison = efc_read_below(in, 2);
    r.register_class = (char)efc_read_below(in, 128);
    r.register_index = efc_read_u32(in);
    r.register_space = efc_read_u32(in);
    r.vk_set = efc_read_u32(in);
    r.vk_binding = efc_read_u32(in);
    r.token = efc_read_u32(in);
    s->member_count = efc_read_count(in, SMALLEST_ITEM);
    smap_uniform *members = s->member_count ? EFC_NEW(arena, smap_uniform, s->member_count) : NULL;
    for (uint32_t i = 0; i < s->member_count; i++)
        members[i] = read_member(in);
    s->members = members;
    efc_str defaults = efc_read_bytes(in);
    s->defaults = defaults.size ? (const uint8_t *)defaults.data : NULL;
    s->default_size = (uint32_t)defaults.size;
    return r;
}

static void write_varyings(efc_buf *out, const efc_varying *varyings, size_t count)
{
    efc_write_u32(out, (uint32_t)count);
    for (size_t i = 0; i < count; i++) {
        const efc_varying *v = &varyings[i];
        efc_write_string(out, v->semantic);
        WRITE_FIELDS(out, v->semantic_index, v->scalar, v->components, v->interpolation, v->location,
                     v->token);
    }
}

static efc_varying read_varying(efc_reader *in)
{
    efc_varying v = {.semantic = read_name(in)};
    v.semantic_index = efc_read_u32(in);
    v.scalar = read_scalar(in);
    v.components = efc_read_below(in, 5);
    v.interpolation = efc_read_u32(in);
    v.location = efc_read_u32(in);
    v.token = efc_read_u32(in);
    return v;
}

static smap_constant read_constant(efc_reader *in)
{
    smap_constant c = {.name = read_name(in)};
    c.id = efc_read_u32(in);
    c.scalar = read_scalar(in);
    c.default_bits = efc_read_u32(in);
    return c;
}

void efc_interface_write(efc_buf *out, const efc_interface *interface)
{
    const uint32_t *size = interface->workgroup_size;
    WRITE_FIELDS(out, interface->stage, size[0], size[1], size[2], interface->clip_distance_count,
                 (uint32_t)interface->resources.count);
    for (size_t i = 0; i < interface->resources.count; i++)
        write_resource(out, &interface->resources.items[i]);
    write_varyings(out, interface->inputs.items, interface->inputs.count);
    write_varyings(out, interface->outputs.items, interface->outputs.count);
    efc_write_u32(out, (uint32_t)interface->constants.count);
    for (size_t i = 0; i < interface->constants.count; i++) {
        const smap_constant *c = &interface->constants.items[i];
        efc_write_string(out, c->name);
        WRITE_FIELDS(out, c->id, c->scalar, c->default_bits);
    }
}

efc_interface efc_interface_read(efc_reader *in, efc_arena *arena)
{
    efc_interface interface = {.stage = (smap_stage)efc_read_below(in, SMAP_STAGE_COUNT)};
    for (size_t i = 0; i < EFC_COUNT(interface.workgroup_size); i++)
        interface.workgroup_size[i] = efc_read_u32(in);
    interface.clip_distance_count = efc_read_u32(in);
    for (uint32_t left = efc_read_count(in, SMALLEST_ITEM); left; left--)
        EFC_ARENA_PUSH(arena, interface.resources, read_resource(in, arena));
    for (uint32_t left = efc_read_count(in, SMALLEST_ITEM); left; left--)
        EFC_ARENA_PUSH(arena, interface.inputs, read_varying(in));
    for (uint32_t left = efc_read_count(in, SMALLEST_ITEM); left; left--)
        EFC_ARENA_PUSH(arena, interface.outputs, read_varying(in));
    for (uint32_t left = efc_read_count(in, SMALLEST_ITEM); left; left--)
        EFC_ARENA_PUSH(arena, interface.constants, read_constant(in));
    return interface;
}

void efc_notes_write(efc_buf *out, const efc_notes *notes)
{
    efc_write_u32(out, (uint32_t)notes->count);
    for (size_t i = 0; i < notes->count; i++) {
        WRITE_FIELDS(out, notes->items[i].severity, notes->items[i].token);
        efc_write_string(out, notes->items[i].text);
    }
}

efc_notes efc_notes_read(efc_reader *in, efc_arena *arena)
{
    efc_notes notes = {0};
    for (uint32_t left = efc_read_count(in, SMALLEST_ITEM); left; left--) {
        efc_note note = {.severity = (efc_severity)efc_read_below(in, EFC_ERROR + 1)};
        note.token = efc_read_u32(in);
        note.text = read_name(in);
        EFC_ARENA_PUSH(arena, notes, note);
    }
    return notes;
}
