/* Lists of objects, and the order in which a camera draws them. */
#pragma once

#include "draw/sort.h"
#include "draw/technique.h"

/* The words of an item's key. The last five differ with the sort mode. */
enum {
    SMD_KEY_LAYER,
    SMD_KEY_QUEUE,
    SMD_KEY_BY_DEPTH,
    SMD_KEY_SORT_ORDER,
    SMD_KEY_PROGRAM,
    SMD_KEY_TEXTURES,
    SMD_KEY_LIGHTING,
    SMD_KEY_BATCH_MATERIAL,
    SMD_KEY_BATCH_MESH,
    SMD_KEY_DEPTH = SMD_KEY_PROGRAM,
    SMD_KEY_DEPTH_ORDER
};

typedef struct smd_item {
    smd_sort_key key;  /* first, so that a pointer to it is one to the item */
    uint16_t supplies; /* bit 1 << smd_name for each per-draw uniform that the object has */
    bool has_resources : 1;
    bool can_batch : 1;
    bool is_plain : 1; /* not batched, and with nothing of its own but a mesh and a world matrix */
    smd_technique *technique;
    smd_object object; /* with its parents' depth order added */
} smd_item;

typedef SMD_VEC(const smd_sort_key *) smd_sequence;

struct smd_list {
    smd_owned owned;
    SMD_VEC(smd_item) items;
    bool resolved, sorted;
    uint64_t epoch;
    uint32_t features;
    smd_sequence by_material; /* sorted */
    smd_sequence by_depth;    /* as added; each camera sorts them */
    uint32_t lost;            /* items whose material has no effect */
};

/* Memory that ordering reuses from frame to frame. */
typedef struct smd_order {
    SMD_VEC(smd_list *) lists;
    smd_sequence by_depth, merged;
    SMD_VEC(uint64_t) scratch;
    SMD_VEC(struct smd_run) runs;
} smd_order;

/* Which objects a camera draws, and from where it sees them. */
typedef struct smd_viewpoint {
    float eye[3], forward[3];
    smd_depth_sort depth_sort;
    uint32_t layer_mask;
    bool casters_only;
} smd_viewpoint;

/* Brings a list's techniques and order up to date, and adds it to those that are merged. */
bool smd_order_add(smd_order *order, smd_list *list, uint32_t frame_features);
/* Fills order->merged. */
bool smd_order_merge(smd_host *host, smd_order *order, const smd_viewpoint *viewpoint);
void smd_order_free(smd_host *host, smd_order *order);

static inline const smd_item *smd_item_of(const smd_sort_key *key)
{
    return (const smd_item *)(const void *)key;
}
