#include "effect/bindings.h"

#include "effect/macros.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

enum { LAST_SET = 31, LAST_BINDING = 65535, LAST_LOCATION = 63, LAST_MSL_INDEX = 127, LAST_MSL_BUFFER = 30 };

static uint32_t read_slot(efc_document *doc, const cJSON *node, int64_t last, uint32_t otherwise)
{
    int64_t slot;
    return efc_json_integer(doc, node, 0, last, &slot) ? (uint32_t)slot : otherwise;
}

static void read_resource(efc_document *doc, const cJSON *node, efc_binding_model *model)
{
    efc_resource_pin pin = {.name = efc_json_key(doc, node)};
    bool detailed = cJSON_IsObject(node) && efc_json_object(doc, node, "set binding msl");
    pin.binding =
        read_slot(doc, detailed ? efc_json_require(doc, node, "binding") : node, LAST_BINDING, SMAP_NONE);
    pin.set = read_slot(doc, efc_json_get(node, "set"), LAST_SET, 0);
    pin.msl_index = read_slot(doc, efc_json_get(node, "msl"), LAST_MSL_INDEX, SMAP_NONE);
    if (!pin.name || pin.binding == SMAP_NONE)
        return;
    for (size_t i = 0; i < model->resources.count; i++)
        if (strcmp(model->resources.items[i].name, pin.name) == 0)
            model->resources.items[i] = model->resources.items[--model->resources.count];
    EFC_ARENA_PUSH(doc->reading->arena, model->resources, pin);
}

static size_t stem_length(const char *semantic)
{
    size_t length = strlen(semantic);
    while (length && isdigit((unsigned char)semantic[length - 1]))
        length--;
    return length;
}

/* HLSL ignores a semantic's letter case, and an absent index is 0. */
static bool same_semantic(const char *a, const char *b)
{
    size_t length = stem_length(a);
    return length == stem_length(b) && strncasecmp(a, b, length) == 0 &&
           strtoul(a + length, NULL, 10) == strtoul(b + length, NULL, 10);
}

static void read_vertex_input(efc_document *doc, const cJSON *node, efc_binding_model *model)
{
    efc_semantic_pin pin = {efc_json_key(doc, node), read_slot(doc, node, LAST_LOCATION, SMAP_NONE)};
    if (!pin.semantic || pin.location == SMAP_NONE)
        return;
    if (!efc_is_identifier(pin.semantic))
        efc_document_error(doc, node, "\"%s\" is not a semantic", pin.semantic);
    for (size_t i = 0; i < model->vertex_inputs.count; i++)
        if (same_semantic(model->vertex_inputs.items[i].semantic, pin.semantic))
            model->vertex_inputs.items[i] = model->vertex_inputs.items[--model->vertex_inputs.count];
    EFC_ARENA_PUSH(doc->reading->arena, model->vertex_inputs, pin);
}

static void reject_overlaps(efc_document *doc, const cJSON *object, const efc_binding_model *model)
{
    efc_table owners = {0};
    for (uint32_t i = 0; i < model->resources.count; i++) {
        const efc_resource_pin *pin = &model->resources.items[i];
        uint32_t owner = efc_table_add(&owners, (efc_hash){pin->binding, pin->set}, i);
        const cJSON *node = efc_json_get(efc_json_get(object, "resources"), pin->name);
        if (owner != i)
            efc_document_error(doc, node ? node : object,
                               "\"%s\" and \"%s\" overlap: both are pinned to set %u, binding %u",
                               model->resources.items[owner].name, pin->name, pin->set, pin->binding);
    }
    for (uint32_t i = 0; i < model->vertex_inputs.count; i++) {
        const efc_semantic_pin *pin = &model->vertex_inputs.items[i];
        uint32_t owner = efc_table_add(&owners, (efc_hash){pin->location, LAST_SET + 1}, i);
        const cJSON *node = efc_json_get(efc_json_get(object, "vertexInputs"), pin->semantic);
        if (owner != i)
            efc_document_error(doc, node ? node : object,
                               "\"%s\" and \"%s\" overlap: both are pinned to location %u",
                               model->vertex_inputs.items[owner].semantic, pin->semantic, pin->location);
    }
    efc_table_free(&owners);
}

void efc_json_bindings(efc_document *doc, const cJSON *object, efc_binding_model *model)
{
    static const char *const registers[] = {"b", "t", "s", "u"};
    if (!efc_json_object(doc, object, "resources vertexInputs shifts reservedMslBuffers"))
        return;
    const cJSON *pin = efc_json_members(doc, efc_json_bounded(doc, object, "resources"));
    for (; pin; pin = pin->next)
        read_resource(doc, pin, model);
    for (pin = efc_json_members(doc, efc_json_bounded(doc, object, "vertexInputs")); pin; pin = pin->next)
        read_vertex_input(doc, pin, model);
    reject_overlaps(doc, object, model);

    const cJSON *shifts = efc_json_get(object, "shifts");
    model->has_shifts |= efc_json_object(doc, shifts, "b t s u");
    for (size_t i = 0; i < EFC_COUNT(registers); i++)
        model->shifts[i] = read_slot(doc, efc_json_get(shifts, registers[i]), LAST_BINDING, model->shifts[i]);

    const cJSON *reserved = efc_json_get(object, "reservedMslBuffers");
    for (const cJSON *item = efc_json_first(reserved); item; item = efc_json_next(reserved, item))
        model->reserved_msl_buffers |= 1ULL << read_slot(doc, item, LAST_MSL_BUFFER, 0);
}
