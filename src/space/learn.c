#include "space/diagram.h"

/* Each answer leaves old nodes behind, so learning has a diagram of its own and moves out of it
 * from time to time. */
typedef struct progress {
    efc_diagram diagram;
    efc_ref open, known;
    size_t move_at;
} progress;

static progress moved(const efc_diagram *from, efc_ref open, efc_ref known)
{
    enum { LEAST_GARBAGE = 4096 };
    progress fresh = {.diagram = efc_diagram_like(from)};
    fresh.open = efc_diagram_copy(&fresh.diagram, from, open);
    fresh.known = efc_diagram_copy(&fresh.diagram, from, known);
    fresh.move_at = fresh.diagram.unique.count * 4 + LEAST_GARBAGE;
    return fresh;
}

bool efc_diagram_learn(efc_diagram *diagram, efc_ref within, efc_oracle *ask, void *user, efc_ref *learned)
{
    progress p = moved(diagram, within, 0);
    for (uint32_t asked = 0; p.open && asked < EFC_LEARN_LIMIT && !p.diagram.too_large; asked++) {
        efc_choice choice = efc_diagram_first(&p.diagram, p.open);
        efc_box box = efc_box_whole();
        uint32_t value = ask(user, &choice, &box);
        if (value == EFC_ABSENT)
            break;
        efc_ref covered = efc_diagram_select(&p.diagram, efc_diagram_box(&p.diagram, &box), p.open, 0);
        p.known = efc_diagram_select(&p.diagram, covered, value, p.known);
        p.open = efc_diagram_select(&p.diagram, covered, 0, p.open);
        if (p.diagram.unique.count > p.move_at) {
            progress old = p;
            p = moved(&old.diagram, old.open, old.known);
            efc_diagram_free(&old.diagram);
        }
    }
    bool complete = !p.open && !p.diagram.too_large;
    *learned = complete ? efc_diagram_copy(diagram, &p.diagram, p.known) : 0;
    efc_diagram_free(&p.diagram);
    return complete && !diagram->too_large;
}
