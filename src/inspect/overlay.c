#include "inspect/overlay.h"

typedef struct overlayer {
    const efc_diagram *from;
    efc_diagram *onto;
    efc_ref regions[EFC_MAX_AXES][EFC_MAX_MEMBERS]; /* the variants that choose each member of `from` */
    efc_table done;
} overlayer;

static efc_ref with_member(efc_diagram *diagram, uint32_t axis, uint32_t member)
{
    efc_ref children[EFC_MAX_MEMBERS] = {0};
    children[member] = 1;
    return efc_diagram_node(diagram, axis, children);
}

/* Maps each keyword to EFC_MAX_MEMBERS * its axis + its member. */
static efc_table keyword_places(const smap_pass *pass)
{
    efc_table places = {0};
    for (uint32_t a = 0; a < pass->axis_count; a++)
        for (uint32_t m = 0; m < pass->axes[a].keyword_count; m++)
            if (*pass->axes[a].keywords[m])
                efc_table_add(&places, efc_hash_string(pass->axes[a].keywords[m]), a * EFC_MAX_MEMBERS + m);
    return places;
}

/* Returns the variants that have exactly one member of the axis. */
static efc_ref find_regions(overlayer *o, const smap_axis *axis, efc_ref *regions, const efc_table *places)
{
    efc_ref any = 0, several = 0;
    for (uint32_t m = 0; m < axis->keyword_count; m++) {
        uint32_t place = efc_table_get(places, efc_hash_string(axis->keywords[m]));
        regions[m] =
            place == EFC_ABSENT ? 0 : with_member(o->onto, place / EFC_MAX_MEMBERS, place % EFC_MAX_MEMBERS);
        several = efc_diagram_select(o->onto, efc_diagram_select(o->onto, any, regions[m], 0), 1, several);
        any = efc_diagram_select(o->onto, regions[m], 1, any);
    }
    if (*axis->keywords[0])
        return efc_diagram_select(o->onto, several, 0, any);
    regions[0] = efc_diagram_select(o->onto, any, 0, 1);
    return efc_diagram_select(o->onto, several, 0, 1);
}

static efc_ref carry(overlayer *o, efc_ref ref)
{
    efc_ref result = efc_ref_is_constant(ref) ? ref : efc_table_get(&o->done, (efc_hash){ref, 0});
    if (result != EFC_ABSENT)
        return result;
    uint32_t axis = efc_diagram_axis(o->from, ref);
    result = 0;
    for (uint32_t m = 0; m < o->from->member_counts[axis]; m++)
        result = efc_diagram_select(o->onto, o->regions[axis][m],
                                    carry(o, efc_diagram_child(o->from, ref, axis, m)), result);
    return efc_table_add(&o->done, (efc_hash){ref, 0}, result);
}

efc_overlay efc_overlay_pass(const smap_pass *from, const efc_pass_space *from_space, const smap_pass *onto,
                             efc_diagram *diagram)
{
    overlayer o = {.from = &from_space->diagram, .onto = diagram};
    efc_table from_places = keyword_places(from), onto_places = keyword_places(onto);
    efc_box known = efc_box_whole();
    for (uint32_t a = 0; a < onto->axis_count; a++)
        for (uint32_t m = 0; m < onto->axes[a].keyword_count; m++)
            if (*onto->axes[a].keywords[m] &&
                efc_table_get(&from_places, efc_hash_string(onto->axes[a].keywords[m])) == EFC_ABSENT)
                known.members[a] &= ~((uint64_t)1 << m);
    efc_ref shared = efc_diagram_box(diagram, &known);
    for (uint32_t a = 0; a < from->axis_count; a++)
        shared = efc_diagram_select(diagram, find_regions(&o, &from->axes[a], o.regions[a], &onto_places),
                                    shared, 0);

    efc_overlay overlay = {.built = efc_diagram_select(diagram, shared, carry(&o, from_space->built), 0)};
    for (int stage = 0; stage < SMAP_STAGE_COUNT; stage++)
        overlay.stages[stage] = efc_diagram_select(diagram, shared, carry(&o, from_space->stages[stage]), 0);
    efc_table_free(&from_places);
    efc_table_free(&onto_places);
    efc_table_free(&o.done);
    return overlay;
}
