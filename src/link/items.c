/* Finds the items of a pass, what slots each asks for, and which of them meet. */
#include "link/items.h"

#include <ctype.h>
#include <stdlib.h>

static const char register_classes[] = "btsu";
/* Direct3D 11 has 14 b, 128 t and 16 s registers, so by default the classes cannot meet. */
static const uint32_t default_shifts[] = {0, 16, 144, 160};

/* ---- Names ---- */

/* Semantics match in any letter case, and no index is index 0. */
static efc_hash semantic_name(efc_str semantic, uint32_t index)
{
    efc_buf upper = {0};
    for (size_t i = 0; i < semantic.size; i++)
        efc_buf_putc(&upper, (char)toupper((unsigned char)semantic.data[i]));
    efc_hash name = efc_hash_of(efc_buf_str(&upper));
    efc_buf_free(&upper);
    name.high += index;
    return name;
}

static efc_hash pinned_semantic_name(const char *written)
{
    size_t length = strlen(written);
    while (length && isdigit((unsigned char)written[length - 1]))
        length--;
    return semantic_name((efc_str){written, length}, (uint32_t)strtoul(written + length, NULL, 10));
}

static const efc_varying *varying_at(const efc_interface *interface, size_t index)
{
    index -= interface->resources.count;
    return index < interface->inputs.count ? &interface->inputs.items[index]
                                           : &interface->outputs.items[index - interface->inputs.count];
}

static efc_linked_program name_program(efc_arena *arena, const efc_interface *interface)
{
    size_t resources = interface->resources.count,
           count = resources + interface->inputs.count + interface->outputs.count;
    efc_linked_program program = {EFC_NEW(arena, uint32_t, count), (uint32_t)count,
                                  EFC_NEW(arena, efc_hash, count), EFC_NEW(arena, efc_hash, resources)};
    memset(program.items, 0xFF, count * sizeof *program.items);
    for (size_t i = 0; i < resources; i++) {
        const efc_resource *resource = &interface->resources.items[i];
        program.names[i] = efc_hash_string(resource->shape.name);
        program.names[i].low += (uint64_t)resource->register_class;
        program.layouts[i] = efc_resource_layout(&resource->shape);
    }
    for (size_t i = resources; i < count; i++)
        program.names[i] = semantic_name(efc_str_of(varying_at(interface, i)->semantic),
                                         varying_at(interface, i)->semantic_index);
    return program;
}

uint32_t efc_find_name(const efc_linked_program *program, size_t first, size_t count, efc_hash name)
{
    for (uint32_t i = 0; i < count; i++)
        if (efc_hash_equal(program->names[first + i], name))
            return i;
    return EFC_ABSENT;
}

/* A resource whose two stages cannot share a buffer in some variant is two items in all of them. */
static void find_split_blocks(efc_link *link, efc_pair pair)
{
    const efc_interface *first = &link->input.programs[pair.programs[0]].interface,
                        *second = &link->input.programs[pair.programs[1]].interface;
    const efc_linked_program *a = &link->programs[pair.programs[0]], *b = &link->programs[pair.programs[1]];
    for (size_t i = 0; i < second->resources.count; i++) {
        uint32_t other = efc_find_name(a, 0, first->resources.count, b->names[i]);
        if (other != EFC_ABSENT &&
            !efc_blocks_agree(link, &first->resources.items[other].shape, a->layouts[other],
                              &second->resources.items[i].shape, b->layouts[i]))
            efc_table_set(&link->split_blocks, b->names[i], 1);
    }
}

/* ---- Claims ---- */

/* A project's pin beats a register, but must agree with a slot that the source fixes. */
static void pin(efc_link *link, efc_item *item, efc_space space, uint32_t set, uint32_t slot)
{
    efc_claim *claim = &item->claims[space];
    if (claim->firmness == EFC_FIXED && (claim->set != set || claim->slot != slot))
        efc_link_fail(
            link, item->pair, item->program, item->token,
            "the project pins '%s' to another slot than its [[vk::]] attribute gives; remove one of the two",
            item->name);
    *claim = (efc_claim){claim->width, EFC_FIXED, set, slot};
}

/* The two halves of a Direct3D 9 sampler share a name, and a pin then means the texture. */
static bool is_half_of_texture(const efc_interface *interface, const smap_resource *shape)
{
    for (size_t i = 0; shape->kind == SMAP_RESOURCE_SAMPLER && i < interface->resources.count; i++) {
        const smap_resource *other = &interface->resources.items[i].shape;
        if (other->kind == SMAP_RESOURCE_TEXTURE && strcmp(other->name, shape->name) == 0)
            return true;
    }
    return false;
}

static void claim_resource(efc_link *link, efc_item *item, const efc_resource *resource)
{
    static const struct {
        efc_space msl, gl;
        char native_class; /* whose register numbers Metal and OpenGL can keep */
    } kinds[] = {
        [SMAP_RESOURCE_UNIFORM_BLOCK] = {EFC_SPACE_MSL_BUFFER, EFC_SPACE_GL_BLOCK, 'b'},
        [SMAP_RESOURCE_PUSH_CONSTANTS] = {EFC_SPACE_MSL_BUFFER, EFC_SPACE_GL_BLOCK, 'b'},
        [SMAP_RESOURCE_STORAGE_BUFFER] = {EFC_SPACE_MSL_BUFFER, EFC_SPACE_GL_BUFFER, 0},
        [SMAP_RESOURCE_TEXTURE] = {EFC_SPACE_MSL_TEXTURE, EFC_SPACE_COUNT, 't'},
        [SMAP_RESOURCE_STORAGE_TEXTURE] = {EFC_SPACE_MSL_TEXTURE, EFC_SPACE_GL_IMAGE, 0},
        [SMAP_RESOURCE_SAMPLER] = {EFC_SPACE_MSL_SAMPLER, EFC_SPACE_COUNT, 's'},
    };
    const efc_binding_model *model = link->input.model;
    smap_resource_kind kind = resource->shape.kind;
    bool has_register = resource->register_index != SMAP_NONE;
    efc_claim native = {.width = resource->shape.array_count ? resource->shape.array_count : 1};
    if (has_register && !resource->register_space && resource->register_class == kinds[kind].native_class)
        native = (efc_claim){native.width, EFC_PREFERRED, 0, resource->register_index};
    item->claims[kinds[kind].msl] = native;
    if (kinds[kind].gl != EFC_SPACE_COUNT)
        item->claims[kinds[kind].gl] = native;

    efc_claim *binding = &item->claims[EFC_SPACE_BINDING];
    *binding = (efc_claim){.width = 1, .set = resource->register_space};
    const char *class = memchr(register_classes, resource->register_class, EFC_COUNT(default_shifts));
    if (resource->vk_binding != SMAP_NONE) {
        *binding = (efc_claim){1, EFC_FIXED, resource->vk_set, resource->vk_binding};
    } else if (has_register && class) {
        uint32_t shift = model->has_shifts ? model->shifts[class - register_classes] : SMAP_NONE;
        binding->firmness = EFC_STAGE_OWN;
        binding->slot = resource->register_index +
                        (shift == SMAP_NONE ? default_shifts[class - register_classes] : shift);
    }
    for (size_t i = 0; i < model->resources.count; i++) {
        const efc_resource_pin *pinned = &model->resources.items[i];
        if (strcmp(pinned->name, item->name) != 0 ||
            is_half_of_texture(&link->input.programs[item->program].interface, &resource->shape))
            continue;
        if (pinned->binding != SMAP_NONE)
            pin(link, item, EFC_SPACE_BINDING, pinned->set, pinned->binding);
        if (pinned->msl_index != SMAP_NONE)
            pin(link, item, kinds[kind].msl, 0, pinned->msl_index);
    }
    /* An engine that sets shifts counts on every register being where they put it. */
    if (model->has_shifts && binding->firmness == EFC_STAGE_OWN)
        binding->firmness = EFC_FIXED;
    if (kind == SMAP_RESOURCE_PUSH_CONSTANTS)
        *binding = (efc_claim){0};
}

static void claim_varying(efc_link *link, efc_item *item, const efc_varying *varying, efc_space space,
                          efc_hash name)
{
    const efc_binding_model *model = link->input.model;
    bool fixed = varying->location != SMAP_NONE;
    item->claims[space] = (efc_claim){1, fixed ? EFC_FIXED : EFC_ANYWHERE, 0, fixed ? varying->location : 0};
    for (size_t i = 0; space == EFC_SPACE_VERTEX_INPUT && i < model->vertex_inputs.count; i++)
        if (efc_hash_equal(pinned_semantic_name(model->vertex_inputs.items[i].semantic), name))
            pin(link, item, space, 0, model->vertex_inputs.items[i].location);
}

/* ---- Items ---- */

/* Fills in the item that a program's declaration asks for. Returns the space of its main slot. */
static efc_space describe(efc_link *link, efc_item *item, uint32_t index)
{
    const efc_interface *interface = &link->input.programs[item->program].interface;
    item->in_first_stage = interface->stage != SMAP_STAGE_PS;
    if (index < interface->resources.count) {
        item->name = interface->resources.items[index].shape.name;
        item->token = interface->resources.items[index].token;
        claim_resource(link, item, &interface->resources.items[index]);
        return EFC_SPACE_BINDING;
    }
    bool is_input = index < interface->resources.count + interface->inputs.count;
    if (!is_input && interface->stage == SMAP_STAGE_PS)
        return EFC_SPACE_COUNT;
    const efc_varying *varying = varying_at(interface, index);
    efc_space space =
        is_input && interface->stage == SMAP_STAGE_VS ? EFC_SPACE_VERTEX_INPUT : EFC_SPACE_VARYING;
    item->name = varying->semantic_index
                     ? efc_arena_printf(link->arena, "%s%u", varying->semantic, varying->semantic_index)
                     : varying->semantic;
    item->token = varying->token;
    claim_varying(link, item, varying, space, link->programs[item->program].names[index]);
    return space;
}

static void merge(efc_item *into, const efc_item *item)
{
    into->in_first_stage |= item->in_first_stage;
    for (int space = 0; space < EFC_SPACE_COUNT; space++)
        if (item->claims[space].width > into->claims[space].width)
            into->claims[space].width = item->claims[space].width;
}

static efc_hash identify(efc_hash name, efc_space space, bool split, const efc_claim *wish)
{
    const uint64_t fields[] = {name.low, name.high, space, split, wish->width, wish->set, wish->slot};
    return efc_hash_of((efc_str){(const char *)fields, sizeof fields});
}

/* Declarations of one name are one item, unless they ask for different slots. Those that ask are
 * added first, so that those that do not can join them. */
static void add_items(efc_link *link, uint32_t pair, uint32_t program, bool asking)
{
    efc_linked_program *linked = &link->programs[program];
    for (uint32_t i = 0; i < linked->item_count; i++) {
        efc_item item = {.pair = pair, .program = program};
        efc_space space = linked->items[i] == EFC_ABSENT ? describe(link, &item, i) : EFC_SPACE_COUNT;
        if (space == EFC_SPACE_COUNT || (item.claims[space].firmness != EFC_ANYWHERE) != asking)
            continue;
        bool split =
            !item.in_first_stage && efc_table_get(&link->split_blocks, linked->names[i]) != EFC_ABSENT;
        efc_hash name = identify(linked->names[i], space, split, &(efc_claim){0});
        efc_hash identity = asking ? identify(linked->names[i], space, split, &item.claims[space]) : name;
        uint32_t index = linked->items[i] =
            efc_table_add(&link->by_identity, identity, (uint32_t)link->items.count);
        efc_table_add(&link->by_identity, name, index);
        if (index == link->items.count)
            EFC_ARENA_PUSH(link->arena, link->items, item);
        else
            merge(&link->items.items[index], &item);
    }
}

static void meet(efc_link *link, const efc_linked_program *a, const efc_linked_program *b, uint8_t nearness)
{
    for (uint32_t i = 0; i < a->item_count; i++) {
        for (uint32_t j = 0; a->items[i] != EFC_ABSENT && j < b->item_count; j++) {
            if (b->items[j] == EFC_ABSENT)
                continue;
            link->nearness[a->items[i] * link->items.count + b->items[j]] = nearness;
            link->nearness[b->items[j] * link->items.count + a->items[i]] = nearness;
        }
    }
}

static void find_nearness(efc_link *link)
{
    link->nearness = EFC_NEW(link->arena, uint8_t, link->items.count * link->items.count);
    for (uint32_t i = 0; i < link->input.pair_count; i++) {
        const efc_pair *pair = &link->input.pairs[i];
        if (pair->programs[1] != EFC_ABSENT)
            meet(link, &link->programs[pair->programs[0]], &link->programs[pair->programs[1]],
                 EFC_SAME_VARIANT);
    }
    for (uint32_t p = 0; p < link->input.program_count; p++)
        meet(link, &link->programs[p], &link->programs[p], EFC_SAME_PROGRAM);
}

void efc_items_collect(efc_link *link)
{
    const efc_link_input *input = &link->input;
    link->programs = EFC_NEW(link->arena, efc_linked_program, input->program_count);
    for (uint32_t p = 0; p < input->program_count; p++)
        link->programs[p] = name_program(link->arena, &input->programs[p].interface);
    for (uint32_t i = 0; i < input->pair_count; i++)
        if (input->pairs[i].programs[1] != EFC_ABSENT)
            find_split_blocks(link, input->pairs[i]);

    for (int asking = 1; asking >= 0; asking--) {
        bool *added = EFC_NEW(link->arena, bool, input->program_count);
        for (uint32_t i = 0; i < input->pair_count * 2; i++) {
            uint32_t program = input->pairs[i / 2].programs[i % 2];
            if (program != EFC_ABSENT && !added[program]) {
                added[program] = true;
                add_items(link, i / 2, program, asking);
            }
        }
    }
    if (link->items.count <= EFC_MOST_ITEMS) {
        find_nearness(link);
        return;
    }
    const efc_item *over = &link->items.items[EFC_MOST_ITEMS];
    efc_link_fail(link, over->pair, over->program, over->token,
                  "the pass is over the limit of %d resources and varyings", EFC_MOST_ITEMS);
}
