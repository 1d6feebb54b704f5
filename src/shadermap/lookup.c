/* Finding a variant by its key.
 *
 * Walking a diagram costs a step for each axis, so loading a pass builds tables. Each diagram gets a
 * jump table over the first axes that it tests, which are mostly all of them. One sum of terms, looked
 * up by slices of the key, holds the indices into all those. In front of them, short keys get a flat
 * table, and a short list of variants in a large space gets a hash table. */
#include "internal.h"

enum {
    JUMP_BITS = 15, /* a diagram's share of the sum */
    JUMP_MASK = (1 << JUMP_BITS) - 1,
    SMALL_JUMP_TABLE = 1024,
    FLAT_BITS = 12,
    MOST_HASHED = 16384
};

/* Added by a slice whose bits name no keyword. The bits above it count all slices without overflow. */
#define INVALID_TERM ((uint64_t)1 << (JUMP_BITS * SMAP_DIAGRAM_COUNT))

/* In the flat and hash tables. No shader has this number. */
#define NOT_BUILT SMAP_NODE

/* Keeps a slower path out of line, so that the faster one saves no registers. */
#ifdef __GNUC__
#define APART __attribute__((noinline))
#else
#define APART
#endif

struct smap_hashed {
    smap_key key;
    smap_variant variant;
};

/* ---- Jump tables ---- */

/* Builds one, and adds each axis's stride in it to `strides`. */
static const uint32_t *build_jumps(const smap_pass *pass, uint32_t which, smap_arena *arena,
                                   uint64_t *strides)
{
    const smap_diagram *diagram = &pass->index->diagrams[which];
    uint64_t tested = 0;
    for (uint32_t n = 0; n < diagram->node_count; n++)
        tested |= (uint64_t)1 << diagram->words[diagram->nodes[n] + SMAP_NODE_AXIS];
    uint32_t limit = diagram->node_count < JUMP_MASK / 16 ? diagram->node_count * 16 : JUMP_MASK + 1;
    uint32_t size = 1, end = 0;
    for (; end < pass->axis_count; end++) {
        uint32_t grown = tested >> end & 1 ? size * pass->axes[end].keyword_count : size;
        if (grown > limit && grown > SMALL_JUMP_TABLE)
            break;
        size = grown;
    }

    uint32_t *jumps = smap_arena_alloc(arena, size, sizeof *jumps);
    if (!jumps)
        return NULL;
    jumps[0] = diagram->root;
    for (uint32_t a = 0, stride = 1; a < end; a++) {
        if (!(tested >> a & 1))
            continue;
        strides[a] += (uint64_t)stride << (JUMP_BITS * which);
        for (uint32_t m = pass->axes[a].keyword_count; m-- > 0;)
            for (uint32_t i = 0; i < stride; i++)
                jumps[m * stride + i] = smap_axis_of(pass, diagram, jumps[i]) == a
                                            ? smap_node_at(diagram, jumps[i])[SMAP_NODE_CHILDREN + m]
                                            : jumps[i];
        stride *= pass->axes[a].keyword_count;
    }
    return jumps;
}

static void fill_terms(uint64_t *terms, const smap_axis *axes, const uint64_t *strides, uint32_t axis_count)
{
    for (uint32_t a = 0, size = 1; a < axis_count; size <<= axes[a++].bits)
        for (uint32_t m = 1; m < 1U << axes[a].bits; m++)
            for (uint32_t i = 0; i < size; i++)
                terms[m * size + i] = m < axes[a].keyword_count ? terms[i] + m * strides[a] : INVALID_TERM;
}

static bool build_slices(const smap_pass *pass, struct smap_index *index, smap_arena *arena,
                         const uint64_t *strides)
{
    smap_slice *slice = index->slices;
    for (uint32_t first = 0, end = 0, shift = 0; first < pass->axis_count; first = end) {
        uint32_t bits = 0;
        while (end < pass->axis_count && bits + pass->axes[end].bits <= SMAP_SLICE_BITS)
            bits += pass->axes[end++].bits;
        uint64_t *terms = smap_arena_alloc(arena, (size_t)1 << bits, sizeof *terms);
        if (!terms)
            return false;
        fill_terms(terms, pass->axes + first, strides + first, end - first);
        *slice++ = (smap_slice){terms, shift, (1U << bits) - 1};
        shift += bits;
    }
    return true;
}

/* ---- Finding ---- */

static uint32_t walk(const smap_pass *pass, uint32_t which, uint32_t ref, smap_key key)
{
    while (ref & SMAP_NODE) {
        const uint32_t *node = smap_node_at(&pass->index->diagrams[which], ref);
        ref = node[SMAP_NODE_CHILDREN + smap_key_member(&pass->axes[node[SMAP_NODE_AXIS]], key)];
    }
    return ref;
}

static uint32_t jump(const struct smap_index *index, uint32_t which, uint64_t sum)
{
    return index->jumps[which][sum >> (JUMP_BITS * which) & JUMP_MASK];
}

static APART smap_result find_by_walking(const smap_pass *pass, smap_key key, smap_variant *out, uint64_t sum)
{
    if (!walk(pass, SMAP_DIAGRAM_BUILT, jump(pass->index, SMAP_DIAGRAM_BUILT, sum), key))
        return SMAP_ERROR_VARIANT_NOT_BUILT;
    for (uint32_t s = 0; s < SMAP_STAGE_COUNT; s++)
        out->shaders[s] = walk(pass, s, jump(pass->index, s, sum), key) - 1;
    return SMAP_OK;
}

static APART smap_result find_by_jumping(const smap_pass *pass, smap_key key, smap_variant *out)
{
    const struct smap_index *index = pass->index;
    uint64_t sum = 0;
    for (const smap_slice *slice = index->slices; slice->terms; slice++)
        sum += slice->terms[key >> slice->shift & slice->mask];
    if (sum >= INVALID_TERM || key & index->unused_bits)
        return SMAP_ERROR_VARIANT_NOT_BUILT;
    uint32_t vs = jump(index, SMAP_STAGE_VS, sum), ps = jump(index, SMAP_STAGE_PS, sum),
             cs = jump(index, SMAP_STAGE_CS, sum);
    if (jump(index, SMAP_DIAGRAM_BUILT, sum) != 1 || (vs | ps | cs) & SMAP_NODE)
        return find_by_walking(pass, key, out, sum);
    *out = (smap_variant){{vs - 1, ps - 1, cs - 1}};
    return SMAP_OK;
}

/* The key's slot, or the empty one where it would be. */
static struct smap_hashed *probe(struct smap_hashed *slots, uint32_t shift, smap_key key)
{
    uint64_t at = (key ^ key >> 29) * 0x9E3779B97F4A7C15U >> shift;
    while (slots[at].key != key && slots[at].variant.shaders[0] != NOT_BUILT)
        at = (at + 1) & UINT64_MAX >> shift;
    return &slots[at];
}

smap_result smap_variant_find(const smap_pass *pass, smap_key key, smap_variant *out)
{
    const struct smap_index *index = pass->index;
    const smap_variant *found;
    if (key < index->flat_count)
        found = &index->flat[key];
    else if (index->hashed)
        found = &probe(index->hashed, index->hash_shift, key)->variant;
    else
        return find_by_jumping(pass, key, out);
    if (found->shaders[0] == NOT_BUILT)
        return SMAP_ERROR_VARIANT_NOT_BUILT;
    *out = *found;
    return SMAP_OK;
}

/* ---- The tables in front ---- */

static bool build_flat_table(const smap_pass *pass, struct smap_index *index, smap_arena *arena)
{
    uint32_t count = (uint32_t)~index->unused_bits + 1;
    smap_variant *flat = smap_arena_alloc(arena, count, sizeof *flat);
    if (!flat)
        return false;
    for (uint32_t key = 0; key < count; key++)
        if (find_by_jumping(pass, key, &flat[key]) != SMAP_OK)
            flat[key].shaders[0] = NOT_BUILT;
    index->flat = flat;
    index->flat_count = count;
    return true;
}

static bool build_hash_table(const smap_pass *pass, struct smap_index *index, smap_arena *arena)
{
    /* A probe that misses is a mispredicted branch, so the table is mostly empty. */
    uint32_t bits = 8;
    while ((1U << bits) < 4 * pass->variant_count)
        bits++;
    struct smap_hashed *slots = smap_arena_alloc(arena, (size_t)1 << bits, sizeof *slots);
    if (!slots)
        return false;
    for (uint32_t i = 0; i < 1U << bits; i++)
        slots[i].variant.shaders[0] = NOT_BUILT;
    smap_key key;
    for (uint64_t n = 0; smap_variant_key(pass, n, &key) == SMAP_OK; n++) {
        struct smap_hashed *slot = probe(slots, 64 - bits, key);
        slot->key = key;
        find_by_jumping(pass, key, &slot->variant);
    }
    index->hashed = slots;
    index->hash_shift = 64 - bits;
    return true;
}

bool smap_lookup_build(const smap_pass *pass, smap_arena *arena)
{
    struct smap_index *index = (struct smap_index *)pass->index;
    uint64_t strides[SMAP_MAX_AXES] = {0};
    for (uint32_t d = 0; d < SMAP_DIAGRAM_COUNT; d++)
        if (!(index->jumps[d] = build_jumps(pass, d, arena, strides)))
            return false;
    if (!build_slices(pass, index, arena, strides))
        return false;
    if (~index->unused_bits >> FLAT_BITS == 0)
        return build_flat_table(pass, index, arena);
    /* Where variants outnumber nodes, few axes are pruned and the jump tables do well alone. */
    bool is_list = pass->variant_count <= MOST_HASHED &&
                   pass->variant_count <= 16 * (uint64_t)index->diagrams[SMAP_DIAGRAM_BUILT].node_count;
    return !is_list || build_hash_table(pass, index, arena);
}
