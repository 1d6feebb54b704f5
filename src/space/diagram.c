#include "space/diagram.h"

#include <stdlib.h>

efc_diagram efc_diagram_over(const efc_axes *axes)
{
    efc_diagram diagram = {.axis_count = (uint32_t)axes->count};
    for (size_t a = 0; a < axes->count; a++)
        diagram.member_counts[a] = (uint8_t)axes->items[a].members.count;
    return diagram;
}

efc_diagram efc_diagram_like(const efc_diagram *diagram)
{
    efc_diagram empty = {.axis_count = diagram->axis_count};
    memcpy(empty.member_counts, diagram->member_counts, sizeof empty.member_counts);
    return empty;
}

void efc_diagram_free(efc_diagram *diagram)
{
    free(diagram->words.items);
    efc_table_free(&diagram->unique);
    *diagram = (efc_diagram){0};
}

uint32_t efc_diagram_axis(const efc_diagram *diagram, efc_ref ref)
{
    return efc_ref_is_constant(ref) ? diagram->axis_count : diagram->words.items[ref - EFC_FIRST_NODE];
}

efc_ref efc_diagram_child(const efc_diagram *diagram, efc_ref ref, uint32_t axis, uint32_t member)
{
    if (efc_ref_is_constant(ref) || efc_diagram_axis(diagram, ref) != axis)
        return ref;
    return diagram->words.items[ref - EFC_FIRST_NODE + 1 + member];
}

efc_ref efc_diagram_node(efc_diagram *diagram, uint32_t axis, const efc_ref *children)
{
    uint32_t count = diagram->member_counts[axis], same = 1;
    while (same < count && children[same] == children[0])
        same++;
    if (same >= count)
        return children[0];
    diagram->too_large |= diagram->unique.count >= EFC_DIAGRAM_LIMIT;
    if (diagram->too_large)
        return 0;

    efc_hash key = efc_hash_of((efc_str){(const char *)children, count * sizeof *children});
    key.high += axis;
    efc_ref fresh = EFC_FIRST_NODE + (uint32_t)diagram->words.count;
    efc_ref node = efc_table_add(&diagram->unique, key, fresh);
    if (node == fresh) {
        EFC_PUSH(diagram->words, axis);
        for (uint32_t m = 0; m < count; m++)
            EFC_PUSH(diagram->words, children[m]);
    }
    return node;
}

efc_ref efc_diagram_box(efc_diagram *diagram, const efc_box *box)
{
    efc_ref set = 1, children[EFC_MAX_MEMBERS] = {0};
    for (uint32_t axis = diagram->axis_count; axis-- > 0;) {
        for (uint32_t m = 0; m < diagram->member_counts[axis]; m++)
            children[m] = box->members[axis] >> m & 1 ? set : 0;
        set = efc_diagram_node(diagram, axis, children);
    }
    return set;
}

/* ---- Operations: each walks up to three functions side by side ---- */

typedef struct operands {
    efc_ref a, b, c;
} operands;

typedef struct walk {
    const efc_diagram *from;
    efc_diagram *to;
    /* The result, if it needs no closer look; else EFC_ABSENT. It must decide for constants. */
    efc_ref (*shortcut)(struct walk *walk, operands of);
    uint32_t (*combine)(void *user, uint32_t a, uint32_t b);
    void *user;
    efc_table done;
} walk;

static uint32_t least(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static efc_hash key_of(operands of)
{
    return (efc_hash){(uint64_t)of.a << 32 | of.b, of.c};
}

static efc_ref descend(walk *w, operands of)
{
    efc_ref result = w->shortcut(w, of);
    if (result == EFC_ABSENT)
        result = efc_table_get(&w->done, key_of(of));
    if (result != EFC_ABSENT)
        return result;
    w->to->too_large |= w->done.count >= EFC_DIAGRAM_LIMIT;
    if (w->to->too_large)
        return 0;

    const efc_diagram *from = w->from;
    uint32_t axis = least(efc_diagram_axis(from, of.a),
                          least(efc_diagram_axis(from, of.b), efc_diagram_axis(from, of.c)));
    efc_ref children[EFC_MAX_MEMBERS];
    uint32_t m = 0;
    do
        children[m] = descend(w, (operands){efc_diagram_child(from, of.a, axis, m),
                                            efc_diagram_child(from, of.b, axis, m),
                                            efc_diagram_child(from, of.c, axis, m)});
    while (++m < w->to->member_counts[axis]);
    result = efc_diagram_node(w->to, axis, children);
    efc_table_set(&w->done, key_of(of), result);
    return result;
}

static efc_ref run(walk w, operands of)
{
    efc_ref result = descend(&w, of);
    efc_table_free(&w.done);
    return result;
}

static efc_ref select_shortcut(walk *w, operands of)
{
    (void)w;
    if (efc_ref_is_constant(of.a) || of.b == of.c)
        return of.a ? of.b : of.c;
    return EFC_ABSENT;
}

efc_ref efc_diagram_select(efc_diagram *diagram, efc_ref region, efc_ref inside, efc_ref outside)
{
    return run((walk){.from = diagram, .to = diagram, .shortcut = select_shortcut},
               (operands){region, inside, outside});
}

static efc_ref combine_shortcut(walk *w, operands of)
{
    if (!efc_ref_is_constant(of.a) || !efc_ref_is_constant(of.b))
        return EFC_ABSENT;
    efc_ref result = efc_table_get(&w->done, key_of(of));
    return result != EFC_ABSENT ? result
                                : efc_table_add(&w->done, key_of(of), w->combine(w->user, of.a, of.b));
}

efc_ref efc_diagram_combine(efc_diagram *diagram, efc_ref a, efc_ref b,
                            uint32_t (*combine)(void *user, uint32_t a, uint32_t b), void *user)
{
    return run(
        (walk){
            .from = diagram, .to = diagram, .shortcut = combine_shortcut, .combine = combine, .user = user},
        (operands){a, b, 0});
}

static efc_ref map_shortcut(walk *w, operands of)
{
    const uint32_t *values = w->user;
    if (!efc_ref_is_constant(of.a))
        return EFC_ABSENT;
    return values ? values[of.a] : of.a;
}

efc_ref efc_diagram_map(efc_diagram *diagram, efc_ref ref, const uint32_t *values)
{
    return run((walk){.from = diagram, .to = diagram, .shortcut = map_shortcut, .user = (void *)values},
               (operands){ref, 0, 0});
}

efc_ref efc_diagram_copy(efc_diagram *to, const efc_diagram *from, efc_ref ref)
{
    to->too_large |= from->too_large;
    return run((walk){.from = from, .to = to, .shortcut = map_shortcut}, (operands){ref, 0, 0});
}

/* ---- Questions ---- */

uint32_t efc_diagram_value(const efc_diagram *diagram, efc_ref ref, const efc_choice *choice)
{
    while (!efc_ref_is_constant(ref)) {
        uint32_t axis = efc_diagram_axis(diagram, ref);
        ref = efc_diagram_child(diagram, ref, axis, choice->member[axis]);
    }
    return ref;
}

efc_choice efc_diagram_first(const efc_diagram *diagram, efc_ref ref)
{
    efc_choice choice = {0};
    while (!efc_ref_is_constant(ref)) {
        uint32_t axis = efc_diagram_axis(diagram, ref);
        while (efc_diagram_child(diagram, ref, axis, choice.member[axis]) == 0)
            choice.member[axis]++;
        ref = efc_diagram_child(diagram, ref, axis, choice.member[axis]);
    }
    return choice;
}

typedef struct tally {
    const efc_diagram *diagram;
    efc_table done;
    EFC_VEC(uint64_t) counts;
} tally;

/* Counts over the axes from `axis` on. */
static uint64_t count_from(tally *t, efc_ref ref, uint32_t axis)
{
    if (ref == 0 || axis == t->diagram->axis_count)
        return ref != 0;
    efc_hash key = {ref, axis};
    uint32_t known = efc_table_get(&t->done, key);
    if (known < t->counts.count)
        return t->counts.items[known];
    uint64_t sum = 0;
    for (uint32_t m = 0; m < t->diagram->member_counts[axis]; m++)
        if (__builtin_add_overflow(sum, count_from(t, efc_diagram_child(t->diagram, ref, axis, m), axis + 1),
                                   &sum))
            sum = UINT64_MAX;
    efc_table_set(&t->done, key, (uint32_t)t->counts.count);
    EFC_PUSH(t->counts, sum);
    return sum;
}

uint64_t efc_diagram_count(const efc_diagram *diagram, efc_ref ref)
{
    tally t = {.diagram = diagram};
    uint64_t count = count_from(&t, ref, 0);
    efc_table_free(&t.done);
    free(t.counts.items);
    return count;
}

/* ---- Storage: the words of a fresh copy, in which children come before their parents ---- */

void efc_diagram_write(efc_buf *out, const efc_diagram *diagram, efc_ref ref)
{
    efc_diagram copy = efc_diagram_like(diagram);
    efc_ref root = efc_diagram_copy(&copy, diagram, ref);
    efc_write_u32(out, (uint32_t)copy.unique.count);
    for (size_t i = 0; i < copy.words.count; i++)
        efc_write_u32(out, copy.words.items[i]);
    efc_write_u32(out, root);
    efc_diagram_free(&copy);
}

static efc_ref read_ref(efc_reader *in, const efc_table *nodes, uint32_t value_limit)
{
    efc_ref stored = efc_read_u32(in);
    efc_ref ref = efc_ref_is_constant(stored) ? stored : efc_table_get(nodes, (efc_hash){stored, 0});
    in->overrun |= ref == EFC_ABSENT || (efc_ref_is_constant(ref) && ref >= value_limit);
    return in->overrun ? 0 : ref;
}

efc_ref efc_diagram_read(efc_reader *in, efc_diagram *diagram, uint32_t value_limit)
{
    efc_table nodes = {0};
    efc_ref stored = EFC_FIRST_NODE, children[EFC_MAX_MEMBERS] = {0};
    for (uint32_t left = efc_read_count(in, 3 * sizeof(uint32_t)); left && !in->overrun; left--) {
        uint32_t axis = efc_read_below(in, diagram->axis_count);
        for (uint32_t m = 0; m < diagram->member_counts[axis]; m++) {
            children[m] = read_ref(in, &nodes, value_limit);
            in->overrun |= efc_diagram_axis(diagram, children[m]) <= axis;
        }
        if (!in->overrun)
            efc_table_set(&nodes, (efc_hash){stored, 0}, efc_diagram_node(diagram, axis, children));
        stored += 1 + diagram->member_counts[axis];
    }
    efc_ref root = read_ref(in, &nodes, value_limit);
    efc_table_free(&nodes);
    return root;
}
