#include "link/items.h"

void efc_link_fail(efc_link *link, uint32_t pair, uint32_t program, uint32_t token, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    link->input.fail(link->input.user, pair, program, token, efc_arena_vprintf(link->arena, format, args));
    va_end(args);
    link->failed = true;
}

efc_link *efc_link_pass(efc_arena *arena, const efc_link_input *input)
{
    efc_link *link = EFC_NEW(arena, efc_link, 1);
    *link = (efc_link){.input = *input, .arena = arena};
    efc_items_collect(link);
    if (!link->failed)
        efc_items_place(link);
    if (!link->failed)
        return link;
    efc_link_free(link);
    return NULL;
}

void efc_link_free(efc_link *link)
{
    if (!link)
        return;
    efc_table_free(&link->by_identity);
    efc_table_free(&link->split_blocks);
    efc_table_free(&link->verdicts);
}

/* ---- One program by itself ---- */

/* The item's slot in whichever of these spaces it is in. */
static uint32_t slot_in(const efc_item *item, efc_space first, efc_space last)
{
    for (efc_space space = first; space <= last; space++)
        if (item->claims[space].width)
            return item->claims[space].slot;
    return SMAP_NONE;
}

static efc_varying_slot varying_slot(const efc_link *link, const efc_varying *varying, uint32_t item)
{
    if (item == EFC_ABSENT)
        return (efc_varying_slot){varying->semantic_index, varying->components, 0, false};
    const efc_item *found = &link->items.items[item];
    bool must_be_flat = found->claims[EFC_SPACE_VARYING].width && varying->scalar != SMAP_SCALAR_FLOAT;
    return (efc_varying_slot){slot_in(found, EFC_SPACE_VERTEX_INPUT, EFC_SPACE_VARYING), varying->components,
                              must_be_flat ? EFC_FLAT : varying->interpolation, false};
}

static efc_slots empty_slots(efc_arena *arena, const efc_interface *interface)
{
    return (efc_slots){
        .resources = EFC_NEW(arena, efc_resource_slot, interface->resources.count),
        .inputs = EFC_NEW(arena, efc_varying_slot, interface->inputs.count),
        .outputs = EFC_NEW(arena, efc_varying_slot, interface->outputs.count),
    };
}

static efc_slots own_slots(const efc_link *link, uint32_t program, efc_arena *arena)
{
    const efc_interface *interface = &link->input.programs[program].interface;
    const uint32_t *items = link->programs[program].items;
    efc_slots slots = empty_slots(arena, interface);
    for (size_t i = 0; i < interface->resources.count; i++) {
        const efc_item *item = &link->items.items[*items++];
        slots.resources[i] = (efc_resource_slot){
            .set = item->claims[EFC_SPACE_BINDING].width ? item->claims[EFC_SPACE_BINDING].set : SMAP_NONE,
            .binding = slot_in(item, EFC_SPACE_BINDING, EFC_SPACE_BINDING),
            .msl_index = slot_in(item, EFC_SPACE_MSL_BUFFER, EFC_SPACE_MSL_SAMPLER),
            .gl_index = slot_in(item, EFC_SPACE_GL_BLOCK, EFC_SPACE_GL_IMAGE),
        };
    }
    for (size_t i = 0; i < interface->inputs.count; i++)
        slots.inputs[i] = varying_slot(link, &interface->inputs.items[i], *items++);
    for (size_t i = 0; i < interface->outputs.count; i++)
        slots.outputs[i] = varying_slot(link, &interface->outputs.items[i], *items++);
    return slots;
}

/* ---- A vertex and a pixel program together ---- */

typedef struct joint {
    efc_link *link;
    uint32_t pair, pixel_program;
    const efc_link_program *vertex, *pixel;
    const efc_linked_program *vertex_items, *pixel_items;
    efc_slots *slots;
} joint;

static void join_resource(const joint *j, size_t index)
{
    const efc_resource *resource = &j->pixel->interface.resources.items[index];
    efc_hash layout = j->pixel_items->layouts[index];
    efc_resource_slot *slot = &j->slots[1].resources[index];
    for (size_t v = 0; v < j->vertex->interface.resources.count; v++) {
        const smap_resource *other = &j->vertex->interface.resources.items[v].shape;
        efc_hash other_layout = j->vertex_items->layouts[v];
        bool same_item = j->vertex_items->items[v] == j->pixel_items->items[index];
        if (efc_hash_equal(j->vertex_items->names[v], j->pixel_items->names[index]))
            slot->renamed = !same_item || !efc_hash_equal(layout, other_layout);
        slot->members_clash |= efc_members_clash(j->link, other, other_layout, &resource->shape, layout);
        bool both_pushed = other->kind == SMAP_RESOURCE_PUSH_CONSTANTS && resource->shape.kind == other->kind;
        if (both_pushed && !efc_blocks_may_overlay(other, &resource->shape))
            efc_link_fail(j->link, j->pair, j->pixel_program, resource->token,
                          "the push constants '%s' overlap the vertex stage's with other members; declare "
                          "them alike, or move them apart with [[vk::offset]]",
                          resource->shape.name);
    }
}

static const char *mismatch(efc_arena *arena, const efc_varying *output, const efc_varying *input)
{
    static const char *const scalars[] = {
        [SMAP_SCALAR_FLOAT] = "float", [SMAP_SCALAR_INT] = "int", [SMAP_SCALAR_UINT] = "uint"};
    if (!output)
        return "the vertex stage does not output it";
    if (output->scalar != input->scalar)
        return output->scalar >= EFC_COUNT(scalars)
                   ? "the vertex stage outputs it with another type"
                   : efc_arena_printf(arena, "the vertex stage outputs it as %s", scalars[output->scalar]);
    if (output->location != input->location && output->location != SMAP_NONE && input->location != SMAP_NONE)
        return "the vertex stage outputs it at another [[vk::location]]";
    return NULL;
}

static uint32_t output_at(const efc_interface *vertex, uint32_t location)
{
    for (uint32_t i = 0; location != SMAP_NONE && i < vertex->outputs.count; i++)
        if (vertex->outputs.items[i].location == location)
            return i;
    return EFC_ABSENT;
}

/* The pixel stage decides the interpolation, and the wider side the width. */
static void join_varying(const joint *j, size_t index)
{
    const efc_interface *vertex = &j->vertex->interface, *pixel = &j->pixel->interface;
    const efc_varying *input = &pixel->inputs.items[index];
    efc_hash name = j->pixel_items->names[pixel->resources.count + index];
    uint32_t found = efc_find_name(j->vertex_items, vertex->resources.count + vertex->inputs.count,
                                   vertex->outputs.count, name);
    bool by_location = found == EFC_ABSENT;
    if (by_location)
        found = output_at(vertex, input->location);
    const char *fault =
        mismatch(j->link->arena, found == EFC_ABSENT ? NULL : &vertex->outputs.items[found], input);
    if (fault) {
        if (j->pixel->used_inputs && j->pixel->used_inputs[index])
            efc_link_fail(j->link, j->pair, j->pixel_program, input->token,
                          "the pixel stage reads %s%u, but %s", input->semantic, input->semantic_index,
                          fault);
        return;
    }
    efc_varying_slot *out = &j->slots[0].outputs[found], *in = &j->slots[1].inputs[index];
    in->location = input->location == SMAP_NONE ? out->location : in->location;
    in->components = in->components > out->components ? in->components : out->components;
    in->by_location = by_location;
    *out = *in;
}

bool efc_link_pair(efc_link *link, uint32_t pair, efc_arena *arena, efc_slots slots[2])
{
    const uint32_t *programs = link->input.pairs[pair].programs;
    slots[0] = own_slots(link, programs[0], arena);
    if (programs[1] == EFC_ABSENT)
        return true;
    slots[1] = own_slots(link, programs[1], arena);
    joint j = {link,
               pair,
               programs[1],
               &link->input.programs[programs[0]],
               &link->input.programs[programs[1]],
               &link->programs[programs[0]],
               &link->programs[programs[1]],
               slots};
    link->failed = false;
    slots[1].clip_distance_count = j.vertex->interface.clip_distance_count;
    for (size_t i = 0; i < j.pixel->interface.resources.count; i++)
        join_resource(&j, i);
    for (size_t i = 0; i < j.pixel->interface.inputs.count; i++)
        join_varying(&j, i);
    return !link->failed;
}

/* ---- As bytes ---- */

static void write_varying_slots(efc_buf *out, const efc_varying_slot *slots, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        efc_write_u32(out, slots[i].location);
        efc_write_u32(out, slots[i].components);
        efc_write_u32(out, slots[i].interpolation);
        efc_write_u32(out, slots[i].by_location);
    }
}

static void read_varying_slots(efc_reader *in, efc_varying_slot *slots, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        slots[i].location = efc_read_u32(in);
        slots[i].components = efc_read_u32(in);
        slots[i].interpolation = efc_read_u32(in);
        slots[i].by_location = efc_read_u32(in);
    }
}

void efc_slots_write(efc_buf *out, const efc_slots *slots, const efc_interface *interface)
{
    for (size_t i = 0; i < interface->resources.count; i++) {
        const efc_resource_slot *slot = &slots->resources[i];
        const uint32_t fields[] = {slot->set,      slot->binding, slot->msl_index,
                                   slot->gl_index, slot->renamed, slot->members_clash};
        for (size_t f = 0; f < EFC_COUNT(fields); f++)
            efc_write_u32(out, fields[f]);
    }
    write_varying_slots(out, slots->inputs, interface->inputs.count);
    write_varying_slots(out, slots->outputs, interface->outputs.count);
    efc_write_u32(out, slots->clip_distance_count);
}

efc_slots efc_slots_read(efc_reader *in, efc_arena *arena, const efc_interface *interface)
{
    efc_slots slots = empty_slots(arena, interface);
    for (size_t i = 0; i < interface->resources.count; i++) {
        efc_resource_slot *slot = &slots.resources[i];
        slot->set = efc_read_u32(in);
        slot->binding = efc_read_u32(in);
        slot->msl_index = efc_read_u32(in);
        slot->gl_index = efc_read_u32(in);
        slot->renamed = efc_read_u32(in);
        slot->members_clash = efc_read_u32(in);
    }
    read_varying_slots(in, slots.inputs, interface->inputs.count);
    read_varying_slots(in, slots.outputs, interface->outputs.count);
    slots.clip_distance_count = efc_read_u32(in);
    return slots;
}

void efc_binding_model_write(efc_buf *out, const efc_binding_model *model)
{
    efc_write_u32(out, (uint32_t)model->resources.count);
    for (size_t i = 0; i < model->resources.count; i++) {
        const efc_resource_pin *pin = &model->resources.items[i];
        efc_write_string(out, pin->name);
        efc_write_u32(out, pin->set);
        efc_write_u32(out, pin->binding);
        efc_write_u32(out, pin->msl_index);
    }
    efc_write_u32(out, (uint32_t)model->vertex_inputs.count);
    for (size_t i = 0; i < model->vertex_inputs.count; i++) {
        efc_write_string(out, model->vertex_inputs.items[i].semantic);
        efc_write_u32(out, model->vertex_inputs.items[i].location);
    }
    efc_write_u32(out, model->has_shifts);
    for (size_t i = 0; model->has_shifts && i < EFC_COUNT(model->shifts); i++)
        efc_write_u32(out, model->shifts[i]);
    efc_write_u64(out, model->reserved_msl_buffers);
}
