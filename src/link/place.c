/* Turns claims into slots. Every item of a pass gets a slot of its own while there are enough; when
 * there are not, items that never meet share. */
#include "link/items.h"

#include <strings.h>

static const struct {
    const char *name;
    uint32_t limit; /* slots that every device has */
    bool is_metal;  /* whose limits are part of the language */
} spaces[EFC_SPACE_COUNT] = {
    [EFC_SPACE_BINDING] = {"binding", UINT32_MAX, false},
    [EFC_SPACE_MSL_BUFFER] = {"Metal buffer index", 31, true},
    [EFC_SPACE_MSL_TEXTURE] = {"Metal texture index", 128, true},
    [EFC_SPACE_MSL_SAMPLER] = {"Metal sampler index", 16, true},
    [EFC_SPACE_GL_BLOCK] = {"block binding", 24, false},
    [EFC_SPACE_GL_BUFFER] = {"buffer binding", 4, false},
    [EFC_SPACE_GL_IMAGE] = {"image unit", 4, false},
    [EFC_SPACE_VERTEX_INPUT] = {"location", 16, false},
    [EFC_SPACE_VARYING] = {"location", 15, false},
};

typedef struct placing {
    efc_link *link;
    efc_space space;
    const efc_item **order;
    size_t count;
    uint64_t *slots; /* for each of `order`; UNPLACED until it has one */
    uint64_t reserved;
} placing;

#define UNPLACED UINT64_MAX

static const efc_claim *claim_of(const placing *p, size_t index)
{
    return &p->order[index]->claims[p->space];
}

static efc_nearness nearness(const placing *p, size_t a, size_t b)
{
    const efc_item *items = p->link->items.items;
    return p->link
        ->nearness[(size_t)(p->order[a] - items) * p->link->items.count + (size_t)(p->order[b] - items)];
}

/* A placed item, at least so near, that would overlap this one at `slot`; or `count`. */
static size_t obstacle(const placing *p, size_t index, uint64_t slot, efc_nearness near)
{
    const efc_claim *claim = claim_of(p, index);
    size_t other = 0;
    for (; other < p->count; other++)
        if (p->slots[other] != UNPLACED && claim_of(p, other)->set == claim->set &&
            p->slots[other] < slot + claim->width && slot < p->slots[other] + claim_of(p, other)->width &&
            nearness(p, index, other) >= near)
            break;
    return other;
}

static bool is_reserved(const placing *p, size_t index, uint64_t slot)
{
    uint32_t width = claim_of(p, index)->width;
    return slot < 64 && (p->reserved >> slot) << (width < 64 ? 64 - width : 0) != 0;
}

static void fail_overlap(const placing *p, const efc_item *item, const efc_item *other)
{
    const efc_claim *claim = &item->claims[p->space];
    const char *set = claim->set ? efc_arena_printf(p->link->arena, " of set %u", claim->set) : "";
    if (strcmp(item->name, other->name) == 0)
        efc_link_fail(p->link, item->pair, item->program, item->token,
                      "the stages declare '%s' differently, so they would overlap at %s %u%s; declare it "
                      "alike in both, or give them different names and slots",
                      item->name, spaces[p->space].name, claim->slot, set);
    else
        efc_link_fail(p->link, item->pair, item->program, item->token,
                      "'%s' and '%s' overlap at %s %u%s; give one of them another", item->name, other->name,
                      spaces[p->space].name, claim->slot, set);
}

static void grant_wish(placing *p, size_t index)
{
    const efc_item *item = p->order[index];
    const efc_claim *claim = claim_of(p, index);
    /* An output and an input at one location are linked, whatever their semantics. */
    efc_nearness too_near = p->space == EFC_SPACE_VARYING ? EFC_SAME_PROGRAM : EFC_SAME_VARIANT;
    size_t other = obstacle(p, index, claim->slot, too_near);
    bool reserved = is_reserved(p, index, claim->slot),
         fits = (uint64_t)claim->slot + claim->width <= spaces[p->space].limit;
    if (other == p->count && !reserved && (fits || claim->firmness != EFC_PREFERRED))
        p->slots[index] = claim->slot;
    else if (claim->firmness == EFC_FIXED && other < p->count)
        fail_overlap(p, item, p->order[other]);
    else if (claim->firmness == EFC_FIXED)
        efc_link_fail(p->link, item->pair, item->program, item->token,
                      "'%s' is pinned to %s %u, which would overlap the buffers reserved for vertex data",
                      item->name, spaces[p->space].name, claim->slot);

    /* Even a register that was displaced must not be named twice in one program. */
    for (other = 0; claim->firmness == EFC_STAGE_OWN && other < p->count; other++) {
        const efc_claim *rival = claim_of(p, other);
        if (rival->firmness >= (other < index ? EFC_STAGE_OWN : EFC_FIXED) && rival->set == claim->set &&
            rival->slot == claim->slot && nearness(p, index, other) == EFC_SAME_PROGRAM)
            fail_overlap(p, item, p->order[other]);
    }
}

/* Returns an item that ends up past the limit, or `count`. */
static size_t place_rest(placing *p, efc_nearness near)
{
    size_t over = p->count;
    for (size_t index = 0; index < p->count; index++) {
        if (p->slots[index] != UNPLACED)
            continue;
        uint64_t slot = 0;
        for (size_t other;
             (other = obstacle(p, index, slot, near)) < p->count || is_reserved(p, index, slot);)
            slot = other < p->count ? p->slots[other] + claim_of(p, other)->width : slot + 1;
        p->slots[index] = slot;
        over = slot + claim_of(p, index)->width > spaces[p->space].limit ? index : over;
    }
    return over;
}

static void place_space(placing *p)
{
    for (efc_firmness firmness = EFC_FIXED; firmness > EFC_ANYWHERE; firmness--)
        for (int first_stage = 1; first_stage >= 0; first_stage--)
            for (size_t i = 0; i < p->count; i++)
                if (claim_of(p, i)->firmness == firmness && p->order[i]->in_first_stage == first_stage)
                    grant_wish(p, i);

    /* Metal numbers each stage apart; the other spaces span a whole variant. */
    efc_nearness loosest = spaces[p->space].is_metal ? EFC_SAME_PROGRAM : EFC_SAME_VARIANT;
    const uint64_t *wished = efc_arena_copy(p->link->arena, p->slots, p->count * sizeof *p->slots);
    size_t over = 0;
    for (efc_nearness near = EFC_SAME_PASS; near <= loosest && over < p->count; near++) {
        memcpy(p->slots, wished, p->count * sizeof *p->slots);
        over = place_rest(p, near);
    }
    if (over < p->count && spaces[p->space].is_metal &&
        (p->link->input.target_mask & 1U << SMAP_TARGET_MSL)) {
        const efc_item *item = p->order[over];
        efc_link_fail(p->link, item->pair, item->program, item->token,
                      "target msl has no %s left for '%s' (there are %u); use fewer, or leave msl out of the "
                      "pass's targets",
                      spaces[p->space].name, item->name, spaces[p->space].limit);
    }
}

/* Vertex inputs go in the order of their declarations, and the rest by name. */
static int compare_items(const void *a, const void *b)
{
    const efc_item *x = *(const efc_item *const *)a, *y = *(const efc_item *const *)b;
    int by_name = x->claims[EFC_SPACE_VERTEX_INPUT].width ? 0 : strcasecmp(x->name, y->name);
    return by_name ? by_name : (x > y) - (x < y);
}

void efc_items_place(efc_link *link)
{
    placing p = {.link = link,
                 .order = EFC_NEW(link->arena, const efc_item *, link->items.count),
                 .slots = EFC_NEW(link->arena, uint64_t, link->items.count)};
    for (p.space = 0; p.space < EFC_SPACE_COUNT; p.space++) {
        p.count = 0;
        for (size_t i = 0; i < link->items.count; i++) {
            if (link->items.items[i].claims[p.space].width) {
                p.slots[p.count] = UNPLACED;
                p.order[p.count++] = &link->items.items[i];
            }
        }
        p.reserved = p.space == EFC_SPACE_MSL_BUFFER ? link->input.model->reserved_msl_buffers : 0;
        efc_sort(p.order, p.count, sizeof *p.order, compare_items);
        place_space(&p);
        for (size_t i = 0; i < p.count; i++)
            link->items.items[p.order[i] - link->items.items].claims[p.space].slot = (uint32_t)p.slots[i];
    }
}
