#include "space/diagram.h"

/* Each answer leaves old nodes behind, so answers gather in a small diagram of their own, which is
 * emptied into the caller's from time to time. */
typedef struct scratch {
    efc_diagram diagram;
    efc_ref open, known;
    size_t full_at;
} scratch;

static scratch fresh_scratch(const efc_diagram *from, efc_ref open)
{
    enum { LEAST_GARBAGE = 2048 };
    scratch fresh = {.diagram = efc_diagram_like(from)};
    fresh.open = efc_diagram_copy(&fresh.diagram, from, open);
    fresh.full_at = fresh.diagram.unique.count * 4 + LEAST_GARBAGE;
    return fresh;
}

/* Adds what is known to `learned`, and frees the scratch. */
static efc_ref empty_into(efc_diagram *diagram, efc_ref learned, scratch *s)
{
    efc_ref known = efc_diagram_copy(diagram, &s->diagram, s->known);
    efc_diagram_free(&s->diagram);
    return efc_diagram_select(diagram, known, known, learned);
}

bool efc_diagram_learn(efc_diagram *diagram, efc_ref within, efc_oracle *ask, void *user, efc_ref *learned)
{
    scratch s = fresh_scratch(diagram, within);
    efc_ref all = 0;
    for (uint32_t asked = 0; s.open && asked < EFC_LEARN_LIMIT && !diagram->too_large; asked++) {
        efc_choice choice = efc_diagram_first(&s.diagram, s.open);
        efc_box box = efc_box_whole();
        uint32_t value = ask(user, &choice, &box);
        if (value == EFC_ABSENT)
            break;
        efc_ref covered = efc_diagram_select(&s.diagram, efc_diagram_box(&s.diagram, &box), s.open, 0);
        s.known = efc_diagram_select(&s.diagram, covered, value, s.known);
        s.open = efc_diagram_select(&s.diagram, covered, 0, s.open);
        if (s.diagram.unique.count > s.full_at || s.diagram.too_large) {
            scratch next = fresh_scratch(&s.diagram, s.open);
            all = empty_into(diagram, all, &s);
            s = next;
        }
    }
    *learned = empty_into(diagram, all, &s);
    return !s.open && !diagram->too_large;
}
