/* A lookup tests the built set first, so a stage's diagram may say anything about the other
 * variants. That freedom lets it drop the axes that only decide whether a variant is built. */
#include "pack/factor.h"

#include "pack/encode.h"

#include <stdlib.h>

static int compare_words(const void *a, const void *b)
{
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

typedef struct survey {
    const efc_diagram *diagram;
    efc_table seen;
    efc_words *values; /* or NULL */
    uint64_t axes;     /* a bit for each that is tested */
} survey;

static void visit(survey *s, efc_ref ref)
{
    size_t known = s->seen.count;
    efc_table_add(&s->seen, (efc_hash){ref, 0}, 0);
    if (ref == 0 || s->seen.count == known)
        return;
    if (efc_ref_is_constant(ref)) {
        if (s->values)
            EFC_PUSH(*s->values, ref);
        return;
    }
    uint32_t axis = efc_diagram_axis(s->diagram, ref);
    s->axes |= (uint64_t)1 << axis;
    for (uint32_t m = 0; m < s->diagram->member_counts[axis]; m++)
        visit(s, efc_diagram_child(s->diagram, ref, axis, m));
}

static uint64_t survey_function(const efc_diagram *diagram, efc_ref ref, efc_words *values)
{
    survey s = {.diagram = diagram, .values = values};
    visit(&s, ref);
    efc_table_free(&s.seen);
    return s.axes;
}

void efc_index_values(const efc_diagram *diagram, efc_ref ref, efc_words *values)
{
    size_t start = values->count;
    survey_function(diagram, ref, values);
    if (values->count > start)
        efc_sort(values->items + start, values->count - start, sizeof *values->items, compare_words);
}

/* ---- Dropping axes. A value of 0 means "any". ---- */

typedef struct dropper {
    efc_diagram *diagram;
    uint32_t axis; /* the one to drop; SMAP_NONE only skips nodes that have one child other than 0 */
    efc_table done;
    size_t step_limit;
    bool failed; /* the axis matters, or the result would be larger */
} dropper;

/* The function that agrees with both, if there is one. */
static efc_ref merge(dropper *d, efc_ref a, efc_ref b)
{
    if (a == 0 || b == 0 || a == b)
        return a ? a : b;
    d->failed |= (efc_ref_is_constant(a) && efc_ref_is_constant(b)) || d->done.count > d->step_limit;
    efc_ref result = d->failed ? 0 : efc_table_get(&d->done, (efc_hash){a, b});
    if (result != EFC_ABSENT)
        return result;
    uint32_t axis = efc_diagram_axis(d->diagram, a);
    if (efc_diagram_axis(d->diagram, b) < axis)
        axis = efc_diagram_axis(d->diagram, b);
    efc_ref children[EFC_MAX_MEMBERS] = {0};
    for (uint32_t m = 0; m < d->diagram->member_counts[axis]; m++)
        children[m] =
            merge(d, efc_diagram_child(d->diagram, a, axis, m), efc_diagram_child(d->diagram, b, axis, m));
    return efc_table_add(&d->done, (efc_hash){a, b}, efc_diagram_node(d->diagram, axis, children));
}

static efc_ref sole_child(const efc_ref *children, uint32_t count)
{
    efc_ref sole = 0;
    for (uint32_t m = 0; m < count; m++) {
        if (sole && children[m] && children[m] != sole)
            return 0;
        sole = children[m] ? children[m] : sole;
    }
    return sole;
}

static efc_ref drop(dropper *d, efc_ref ref)
{
    uint32_t axis = efc_diagram_axis(d->diagram, ref);
    if (efc_ref_is_constant(ref) || axis > d->axis || d->failed)
        return ref;
    efc_ref result = efc_table_get(&d->done, (efc_hash){ref, 0});
    if (result != EFC_ABSENT)
        return result;
    efc_ref children[EFC_MAX_MEMBERS] = {0};
    uint32_t count = d->diagram->member_counts[axis];
    result = 0;
    for (uint32_t m = 0; m < count; m++) {
        children[m] = drop(d, efc_diagram_child(d->diagram, ref, axis, m));
        if (axis == d->axis)
            result = merge(d, result, children[m]);
    }
    if (d->axis == SMAP_NONE)
        result = sole_child(children, count);
    return efc_table_add(&d->done, (efc_hash){ref, 0},
                         result ? result : efc_diagram_node(d->diagram, axis, children));
}

static efc_ref try_drop(efc_diagram *diagram, efc_ref ref, uint32_t axis, size_t step_limit)
{
    dropper d = {.diagram = diagram, .axis = axis, .step_limit = step_limit};
    efc_ref result = drop(&d, ref);
    efc_table_free(&d.done);
    bool failed = d.failed || diagram->too_large;
    diagram->too_large = false;
    return failed ? ref : result;
}

static efc_ref factor(efc_diagram *diagram, efc_ref ref, uint64_t pruned_axes)
{
    size_t step_limit = 4 * diagram->unique.count + 1024;
    for (uint32_t axis = 0; axis < diagram->axis_count; axis++)
        if (pruned_axes >> axis & 1)
            ref = try_drop(diagram, ref, axis, step_limit);
    return pruned_axes ? try_drop(diagram, ref, SMAP_NONE, step_limit) : ref;
}

/* ---- Writing. Axes and values are stored as steps from the last one, which repeat and so compress. ---- */

typedef struct diagram_writer {
    const efc_diagram *diagram;
    const uint32_t *values; /* NULL for a set */
    efc_table numbers;
    efc_buf nodes;
    uint32_t last_axis, last_value;
} diagram_writer;

static uint32_t step_to(uint32_t *last, uint32_t next)
{
    uint32_t step = next - *last;
    *last = next;
    return step << 1 ^ (0U - (step >> 31));
}

static void write_ref(diagram_writer *w, efc_ref ref)
{
    uint32_t code = 0;
    if (!efc_ref_is_constant(ref))
        code = ((uint32_t)w->numbers.count - 1 - efc_table_get(&w->numbers, (efc_hash){ref, 0})) * 2 + 1;
    else if (ref)
        code = (step_to(&w->last_value, w->values ? w->values[ref - 1] : 0) + 1) * 2;
    efc_encode_number(&w->nodes, code);
}

static void write_node(diagram_writer *w, efc_ref ref)
{
    if (efc_ref_is_constant(ref) || efc_table_get(&w->numbers, (efc_hash){ref, 0}) != EFC_ABSENT)
        return;
    uint32_t axis = efc_diagram_axis(w->diagram, ref), count = w->diagram->member_counts[axis];
    for (uint32_t m = 0; m < count; m++)
        write_node(w, efc_diagram_child(w->diagram, ref, axis, m));
    efc_encode_number(&w->nodes, step_to(&w->last_axis, axis));
    for (uint32_t m = 0; m < count; m++)
        write_ref(w, efc_diagram_child(w->diagram, ref, axis, m));
    efc_table_set(&w->numbers, (efc_hash){ref, 0}, (uint32_t)w->numbers.count);
}

static void write_diagram(efc_buf *out, const efc_diagram *diagram, efc_ref root, const uint32_t *values)
{
    diagram_writer w = {.diagram = diagram, .values = values};
    write_node(&w, root);
    write_ref(&w, root);
    efc_buf whole = {0};
    efc_encode_number(&whole, (uint32_t)w.numbers.count);
    efc_buf_append(&whole, w.nodes.data, w.nodes.size);
    efc_encode_bytes(out, efc_buf_str(&whole));
    efc_buf_free(&whole);
    efc_buf_free(&w.nodes);
    efc_table_free(&w.numbers);
}

bool efc_index_encode(efc_buf *out, const efc_pack_pass *pass, uint32_t stage_mask, const uint32_t *values)
{
    /* Whether an axis that the built set ignores matters to a stage is plain from the stage's diagram. */
    uint64_t pruned_axes = survey_function(pass->diagram, pass->built, NULL);
    bool fits = true;
    for (int stage = 0; stage < SMAP_STAGE_COUNT; stage++) {
        if (!(stage_mask >> stage & 1))
            continue;
        efc_diagram own = efc_diagram_like(pass->diagram);
        efc_ref root = efc_diagram_copy(&own, pass->diagram, pass->stages[stage]);
        fits &= !own.too_large;
        root = factor(&own, root, pruned_axes);
        write_diagram(out, &own, root, values);
        efc_diagram_free(&own);
    }
    write_diagram(out, pass->diagram, pass->built, NULL);
    return fits;
}
