#include "draw/list.h"

/* What is left of one sorted sequence during a merge. */
struct smd_run {
    const smd_sort_key **next, **end;
};

/* ---- Lists ---- */

static void destroy(void *list)
{
    smd_list_destroy(list);
}

smd_list *smd_list_create(smd_context *context)
{
    return smd_own(context, sizeof(smd_list), destroy);
}

void smd_list_destroy(smd_list *list)
{
    if (!list)
        return;
    smd_host *host = &list->owned.context->host;
    smd_free(host, list->items.items);
    smd_free(host, list->by_material.items);
    smd_free(host, list->by_depth.items);
    smd_disown(&list->owned);
}

void smd_list_clear(smd_list *list)
{
    list->items.count = 0;
    list->resolved = list->sorted = false;
}

static bool is_zero(const float *values, size_t count)
{
    while (count && *values == 0)
        count--, values++;
    return count == 0;
}

bool smd_list_add(smd_list *list, const smd_object *object)
{
    smd_host *host = &list->owned.context->host;
    if (!object->mesh || !object->material || object->layer >= SMD_LAYER_COUNT)
        return smd_fail(host, "an object needs a mesh, a material and a layer below %d", SMD_LAYER_COUNT);
    if (!SMD_RESERVE(host, list->items, 1))
        return false;
    smd_object *copy = &list->items.items[list->items.count++].object;
    *copy = *object;
    int64_t depth_order = object->depth_order;
    for (; copy->parent; copy->parent = copy->parent->parent)
        depth_order += copy->parent->depth_order;
    copy->depth_order = (int32_t)(depth_order > INT32_MAX   ? INT32_MAX
                                  : depth_order < INT32_MIN ? INT32_MIN
                                                            : depth_order);
    copy->instance_count = smd_max(copy->instance_count, 1);
    copy->bone_count = copy->bones ? copy->bone_count : 0;
    if (is_zero(copy->world, 16))
        copy->world[0] = copy->world[5] = copy->world[10] = copy->world[15] = 1;
    if (is_zero(copy->light_map_scale_offset, 4))
        copy->light_map_scale_offset[0] = copy->light_map_scale_offset[1] = 1;
    list->resolved = list->sorted = false;
    return true;
}

/* ---- Keys ---- */

static uint32_t signed_rank(int32_t value)
{
    return (uint32_t)value ^ 0x80000000u;
}

/* Lower for greater values. */
static uint32_t falling_rank(float value)
{
    uint32_t bits;
    value += 0.0f; /* -0 ties with 0 */
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? bits : bits ^ 0x7fffffffu;
}

static smd_sort_key key_of(const smd_item *item)
{
    const smd_object *object = &item->object;
    const smd_technique *technique = item->technique;
    smd_sort_key key = {
        {object->layer, signed_rank(technique->queue), technique->by_depth, signed_rank(object->sort_order)}};
    if (technique->by_depth) {
        key.word[SMD_KEY_DEPTH] = item->key.word[SMD_KEY_DEPTH]; /* each camera sets it */
        key.word[SMD_KEY_DEPTH_ORDER] = signed_rank(object->depth_order);
        return key;
    }
    key.word[SMD_KEY_PROGRAM] = technique->program_rank;
    key.word[SMD_KEY_TEXTURES] =
        technique->texture_rank ^ (item->has_resources ? smd_texture_rank(object->params) : 0);
    key.word[SMD_KEY_LIGHTING] = object->light_map ? object->light_map->owned.serial : 0;
    if (item->can_batch) {
        /* It has no light map, so that word can keep objects with the same overrides together. */
        key.word[SMD_KEY_LIGHTING] = object->params ? object->params->owned.serial : 0;
        key.word[SMD_KEY_BATCH_MATERIAL] = object->material->owned.serial;
        key.word[SMD_KEY_BATCH_MESH] = object->mesh->owned.serial;
    }
    return key;
}

static bool has_resources(const smd_params *params)
{
    for (size_t i = 0; params && i < params->values.count; i++)
        if (params->values.items[i].kind != SMD_VALUE_NUMBERS &&
            params->values.items[i].kind != SMD_VALUE_KEYWORD)
            return true;
    return false;
}

/* Returns whether the item's place in the order is as it was. */
static bool resolve(smd_item *item, uint32_t features)
{
    const smd_object *object = &item->object;
    bool instancing = smd_material_get_instancing(object->material), had_technique = item->technique != NULL;
    features &= object->receives_no_shadow ? ~(uint32_t)SMD_FEATURE_SHADOW : ~0u;
    features |= (instancing && !object->bone_count ? SMD_FEATURE_INSTANCING : 0) |
                (object->mesh->has_color ? SMD_FEATURE_MESH_COLOR : 0) |
                (object->light_map ? SMD_FEATURE_LIGHT_MAP : 0) | (object->bone_count ? SMD_FEATURE_SKIN : 0);
    item->technique = smd_technique_get(object->material, features, object->params);
    if (!item->technique)
        return !had_technique;
    item->supplies = 1u << SMD_U_WORLD | (object->light_map ? 1u << SMD_U_LIGHT_MAP_RECT : 0) |
                     (object->bone_count ? 1u << SMD_U_BONES : 0);
    item->has_resources = object->light_map || has_resources(object->params);
    bool is_single = item->supplies == 1u << SMD_U_WORLD && object->instance_count == 1 &&
                     !object->mesh->layout->strides[SMD_STREAM_INSTANCES];
    item->can_batch = is_single && instancing;
    item->is_plain = is_single && !instancing && !object->params;
    smd_sort_key before = item->key;
    item->key = key_of(item);
    return had_technique && smd_sort_compare(&before, &item->key) == 0;
}

/* ---- Order ---- */

static bool sort(smd_host *host, smd_order *order, smd_sequence *sequence)
{
    if (!SMD_RESERVE(host, order->scratch, sequence->count * 2))
        return false;
    smd_sort(sequence->items, sequence->count, order->scratch.items);
    return true;
}

static bool sort_list(smd_order *order, smd_list *list)
{
    smd_context *context = list->owned.context;
    list->by_material.count = list->by_depth.count = list->lost = 0;
    for (size_t i = 0; i < list->items.count; i++) {
        const smd_item *item = &list->items.items[i];
        smd_sequence *sequence =
            item->technique && item->technique->by_depth ? &list->by_depth : &list->by_material;
        if (!item->technique)
            list->lost++;
        else if (!SMD_PUSH(&context->host, *sequence, &item->key))
            return false;
    }
    context->counters.lists_sorted++;
    return sort(&context->host, order, &list->by_material);
}

bool smd_order_add(smd_order *order, smd_list *list, uint32_t frame_features)
{
    smd_context *context = list->owned.context;
    if (!list->resolved || list->epoch != context->epoch || list->features != frame_features) {
        for (size_t i = 0; i < list->items.count; i++)
            list->sorted &= resolve(&list->items.items[i], frame_features);
        list->resolved = !context->host.out_of_memory;
        list->epoch = context->epoch;
        list->features = frame_features;
    }
    list->sorted = list->sorted || sort_list(order, list);
    context->counters.skipped += list->lost;
    return list->sorted && SMD_PUSH(&context->host, order->lists, list);
}

static bool is_seen(const smd_sort_key *key, const smd_viewpoint *viewpoint)
{
    return viewpoint->layer_mask >> key->word[SMD_KEY_LAYER] & 1 &&
           !(viewpoint->casters_only && smd_item_of(key)->object.casts_no_shadow);
}

static float depth_of(const smd_object *object, const smd_viewpoint *viewpoint)
{
    float depth = 0;
    for (int i = 0; i < 3 && viewpoint->depth_sort != SMD_SORT_NONE; i++) {
        float offset = object->world[i * 4 + 3] - viewpoint->eye[i];
        depth += offset * (viewpoint->depth_sort == SMD_SORT_BY_Z ? viewpoint->forward[i] : offset);
    }
    return depth;
}

static bool sort_by_depth(smd_host *host, smd_order *order, const smd_viewpoint *viewpoint)
{
    order->by_depth.count = 0;
    for (size_t l = 0; l < order->lists.count; l++) {
        const smd_sequence *sequence = &order->lists.items[l]->by_depth;
        if (!SMD_RESERVE(host, order->by_depth, sequence->count))
            return false;
        for (size_t i = 0; i < sequence->count; i++) {
            smd_sort_key *key = (smd_sort_key *)sequence->items[i];
            if (!is_seen(key, viewpoint))
                continue;
            key->word[SMD_KEY_DEPTH] = falling_rank(depth_of(&smd_item_of(key)->object, viewpoint));
            order->by_depth.items[order->by_depth.count++] = key;
        }
    }
    return sort(host, order, &order->by_depth);
}

bool smd_order_merge(smd_host *host, smd_order *order, const smd_viewpoint *viewpoint)
{
    order->runs.count = order->merged.count = 0;
    if (!sort_by_depth(host, order, viewpoint))
        return false;
    size_t total = 0;
    for (size_t l = 0; l <= order->lists.count; l++) {
        smd_sequence *sequence =
            l < order->lists.count ? &order->lists.items[l]->by_material : &order->by_depth;
        total += sequence->count;
        if (sequence->count &&
            !SMD_PUSH(host, order->runs,
                      (struct smd_run){sequence->items, sequence->items + sequence->count}))
            return false;
    }
    if (!SMD_RESERVE(host, order->merged, total))
        return false;
    bool sees_all = viewpoint->layer_mask == ~0u && !viewpoint->casters_only;
    for (struct smd_run *runs = order->runs.items; order->runs.count;) {
        if (order->runs.count == 1 && sees_all) {
            memcpy(order->merged.items + order->merged.count, runs->next,
                   (size_t)(runs->end - runs->next) * sizeof *runs->next);
            order->merged.count = total;
            break;
        }
        struct smd_run *first = runs, *end = runs + order->runs.count;
        for (struct smd_run *run = runs + 1; run < end; run++)
            first = smd_sort_compare(*run->next, *first->next) < 0 ? run : first;
        const smd_sort_key *key = *first->next++;
        if (sees_all || is_seen(key, viewpoint))
            order->merged.items[order->merged.count++] = key;
        if (first->next == first->end) {
            memmove(first, first + 1, (size_t)(end - first - 1) * sizeof *first);
            order->runs.count--;
        }
    }
    return true;
}

void smd_order_free(smd_host *host, smd_order *order)
{
    smd_free(host, order->lists.items);
    smd_free(host, order->by_depth.items);
    smd_free(host, order->merged.items);
    smd_free(host, order->scratch.items);
    smd_free(host, order->runs.items);
}
