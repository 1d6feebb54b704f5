/* A pass's variant index as it is stored: decision diagrams, whose size follows the axes that matter. */
#include "internal.h"

/* ---- Reading ---- */

typedef struct diagram_reader {
    smap_cursor in;
    const smap_group_list *groups; /* NULL for the built set */
    smap_diagram *diagram;
    uint32_t last_value;
} diagram_reader;

static uint32_t unzigzag(uint32_t number)
{
    return number >> 1 ^ (0U - (number & 1));
}

static uint32_t read_ref(diagram_reader *r)
{
    uint32_t code = smap_read(&r->in);
    if (code == 0)
        return 0;
    if (code & 1) {
        uint32_t back = code >> 1;
        if (back < r->diagram->node_count)
            return SMAP_NODE + r->diagram->nodes[r->diagram->node_count - 1 - back];
    } else if (!r->groups) {
        return 1;
    } else {
        uint32_t value = r->last_value += unzigzag(code / 2 - 1);
        if (value >> SMAP_GROUP_BITS < r->groups->count)
            return 1 + (r->groups->numbers[value >> SMAP_GROUP_BITS] << SMAP_GROUP_BITS |
                        value % SMAP_GROUP_SIZE);
    }
    r->in.overrun = true;
    return 0;
}

static bool read_diagram(diagram_reader r, const smap_pass *pass, smap_arena *arena)
{
    smap_diagram *diagram = r.diagram;
    uint32_t count = smap_read(&r.in), axis = 0, used = 0;
    if (count > smap_left(&r.in))
        return false;
    /* Each word but a node's number takes at least a byte. */
    size_t capacity = smap_left(&r.in) + count;
    uint32_t *words = smap_arena_alloc(arena, capacity + count, sizeof *words);
    if (!words)
        return false;
    uint32_t *nodes = words + capacity;
    *diagram = (smap_diagram){.words = words, .nodes = nodes};
    for (; diagram->node_count < count; diagram->node_count++) {
        axis += unzigzag(smap_read(&r.in));
        if (axis >= pass->axis_count || pass->axes[axis].keyword_count > smap_left(&r.in))
            return false;
        nodes[diagram->node_count] = used;
        words[used++] = axis;
        words[used++] = diagram->node_count;
        for (uint32_t m = 0; m < pass->axes[axis].keyword_count; m++)
            if (smap_axis_of(pass, diagram, words[used++] = read_ref(&r)) <= axis)
                return false;
    }
    diagram->root = read_ref(&r);
    return !r.in.overrun;
}

static bool place_axes(smap_pass *pass, struct smap_index *index)
{
    uint32_t shift = 0;
    for (uint32_t a = 0; a < pass->axis_count; a++) {
        smap_axis *axis = (smap_axis *)&pass->axes[a];
        if (a == SMAP_MAX_AXES || axis->keyword_count == 0 || axis->keyword_count > SMAP_MAX_KEYWORDS)
            return false;
        while (1U << axis->bits < axis->keyword_count)
            axis->bits++;
        axis->shift = axis->bits ? shift : 0;
        shift += axis->bits;
    }
    index->unused_bits = shift < 64 ? UINT64_MAX << shift : 0;
    return shift <= 64;
}

/* ---- Counting. Counts stop at UINT64_MAX. ---- */

static uint64_t count_at(const struct smap_index *index, uint32_t ref)
{
    return ref & SMAP_NODE
               ? index->counts[smap_node_at(&index->diagrams[SMAP_DIAGRAM_BUILT], ref)[SMAP_NODE_NUMBER]]
               : ref;
}

/* The built variants under `ref`, over the axes from `axis` on. */
static uint64_t count_from(const smap_pass *pass, uint32_t ref, uint32_t axis)
{
    uint64_t count = count_at(pass->index, ref);
    uint32_t end = smap_axis_of(pass, &pass->index->diagrams[SMAP_DIAGRAM_BUILT], ref);
    for (; count && axis < end; axis++) {
        uint32_t factor = pass->axes[axis].keyword_count;
        count = count >> 32 && count > UINT64_MAX / factor ? UINT64_MAX : count * factor;
    }
    return count;
}

static bool count_variants(smap_pass *pass, struct smap_index *index, smap_arena *arena)
{
    const smap_diagram *built = &index->diagrams[SMAP_DIAGRAM_BUILT];
    uint64_t *counts = smap_arena_alloc(arena, built->node_count, sizeof *counts);
    if (!(index->counts = counts))
        return false;
    for (uint32_t n = 0; n < built->node_count; n++) {
        const uint32_t *node = built->words + built->nodes[n];
        for (uint32_t m = 0; m < pass->axes[node[SMAP_NODE_AXIS]].keyword_count; m++) {
            uint64_t count = count_from(pass, node[SMAP_NODE_CHILDREN + m], node[SMAP_NODE_AXIS] + 1);
            counts[n] = count > UINT64_MAX - counts[n] ? UINT64_MAX : counts[n] + count;
        }
    }
    pass->variant_count = count_from(pass, built->root, 0);
    return true;
}

bool smap_index_read(smap_cursor in, smap_group_list groups, smap_arena *arena, smap_pass *pass)
{
    struct smap_index *index = smap_arena_alloc(arena, 1, sizeof *index);
    if (!index || !place_axes(pass, index))
        return false;
    index->map = arena->map;
    pass->index = index;
    pass->target_mask &= arena->map->info.target_mask;
    for (uint32_t d = 0; d < SMAP_DIAGRAM_COUNT; d++) {
        bool is_set = d == SMAP_DIAGRAM_BUILT;
        if (is_set || pass->stage_mask >> d & 1) {
            diagram_reader reader = {smap_take(&in, smap_read(&in)), is_set ? NULL : &groups,
                                     &index->diagrams[d], 0};
            if (!read_diagram(reader, pass, arena))
                return false;
        }
    }
    return count_variants(pass, index, arena);
}

/* ---- Listing, and falling back ---- */

smap_result smap_variant_key(const smap_pass *pass, uint64_t number, smap_key *key)
{
    if (number >= pass->variant_count)
        return SMAP_ERROR_NOT_FOUND;
    const smap_diagram *built = &pass->index->diagrams[SMAP_DIAGRAM_BUILT];
    *key = 0;
    for (uint32_t ref = built->root, first = 0;;) {
        /* Every choice on the axes that the diagram skips has the same variants under it. */
        uint32_t axis = smap_axis_of(pass, built, ref), m = 0;
        uint64_t each = count_at(pass->index, ref), skipped = number < each ? 0 : number / each;
        number -= skipped * each;
        for (uint32_t a = axis; a-- > first; skipped /= pass->axes[a].keyword_count)
            *key |= skipped % pass->axes[a].keyword_count << pass->axes[a].shift;
        if (!(ref & SMAP_NODE))
            return SMAP_OK;
        const uint32_t *children = smap_node_at(built, ref) + SMAP_NODE_CHILDREN;
        for (uint64_t count; number >= (count = count_from(pass, children[m], axis + 1)); m++)
            number -= count;
        *key |= (smap_key)m << pass->axes[axis].shift;
        ref = children[m];
        first = axis + 1;
    }
}

enum { UNREACHABLE = SMAP_MAX_AXES + 1 };

/* The node's child that is nearest to `key`, and its distance. Of equals, the key's own comes first. */
static uint32_t nearest_child(const smap_pass *pass, const uint32_t *node, smap_key key,
                              const uint8_t *distances, uint32_t *member)
{
    const smap_axis *axis = &pass->axes[node[SMAP_NODE_AXIS]];
    uint32_t wanted = smap_key_member(axis, key), best = UNREACHABLE;
    for (uint32_t m = 0; m < axis->keyword_count; m++) {
        uint32_t child = node[SMAP_NODE_CHILDREN + m], distance = child ? 0 : UNREACHABLE;
        if (child & SMAP_NODE)
            distance =
                distances[smap_node_at(&pass->index->diagrams[SMAP_DIAGRAM_BUILT], child)[SMAP_NODE_NUMBER]];
        distance += m != wanted;
        if (distance < best || (distance == best && m == wanted)) {
            best = distance;
            *member = m;
        }
    }
    return best;
}

smap_result smap_variant_nearest(const smap_pass *pass, smap_key key, smap_key *nearest)
{
    const smap_diagram *built = &pass->index->diagrams[SMAP_DIAGRAM_BUILT];
    if (pass->variant_count == 0)
        return SMAP_ERROR_VARIANT_NOT_BUILT;
    uint8_t *distances = smap_allocate(pass->index->map, (size_t)built->node_count + 1);
    if (!distances)
        return SMAP_ERROR_OUT_OF_MEMORY;
    key &= ~pass->index->unused_bits;
    for (uint32_t a = 0; a < pass->axis_count; a++)
        if (smap_key_member(&pass->axes[a], key) >= pass->axes[a].keyword_count)
            key = smap_key_with(&pass->axes[a], key, 0);

    uint32_t member = 0;
    for (uint32_t n = 0; n < built->node_count; n++)
        distances[n] = (uint8_t)nearest_child(pass, built->words + built->nodes[n], key, distances, &member);
    for (uint32_t ref = built->root; ref & SMAP_NODE;) {
        const uint32_t *node = smap_node_at(built, ref);
        nearest_child(pass, node, key, distances, &member);
        key = smap_key_with(&pass->axes[node[SMAP_NODE_AXIS]], key, member);
        ref = node[SMAP_NODE_CHILDREN + member];
    }
    smap_release(pass->index->map, distances);
    *nearest = key;
    return SMAP_OK;
}
