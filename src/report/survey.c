#include "report/survey.h"

#include <stdlib.h>

/* ---- Which members lead to each value ---- */

typedef struct reach {
    efc_ref ref;
    efc_box box; /* for each axis, the members of the variants that pass here */
} reach;

typedef struct reaches {
    EFC_VEC(reach) list;
    efc_table by_ref;
} reaches;

/* Lists a function's nodes and values, children before their parents. */
static void collect(reaches *all, const efc_diagram *diagram, efc_ref ref)
{
    if (!ref || efc_table_get(&all->by_ref, (efc_hash){ref, 0}) != EFC_ABSENT)
        return;
    uint32_t axis = efc_diagram_axis(diagram, ref);
    for (uint32_t m = 0; !efc_ref_is_constant(ref) && m < diagram->member_counts[axis]; m++)
        collect(all, diagram, efc_diagram_child(diagram, ref, axis, m));
    efc_table_set(&all->by_ref, (efc_hash){ref, 0}, (uint32_t)all->list.count);
    EFC_PUSH(all->list, (reach){.ref = ref});
}

/* Adds the variants that come by `way`, which is decided before `axis`, and are free from there to `to`. */
static void arrive(const efc_diagram *diagram, reach *to, const efc_box *way, uint32_t axis)
{
    uint32_t end = efc_diagram_axis(diagram, to->ref);
    for (uint32_t a = 0; a < end; a++)
        to->box.members[a] |=
            a < axis ? way->members[a] : UINT64_MAX >> (EFC_MAX_MEMBERS - diagram->member_counts[a]);
}

static reaches find_reaches(const efc_diagram *diagram, efc_ref ref)
{
    reaches all = {0};
    collect(&all, diagram, ref);
    if (all.list.count)
        arrive(diagram, &all.list.items[all.list.count - 1], NULL, 0);
    for (size_t i = all.list.count; i-- > 0;) {
        reach from = all.list.items[i];
        uint32_t axis = efc_diagram_axis(diagram, from.ref);
        for (uint32_t m = 0; !efc_ref_is_constant(from.ref) && m < diagram->member_counts[axis]; m++) {
            uint32_t child =
                efc_table_get(&all.by_ref, (efc_hash){efc_diagram_child(diagram, from.ref, axis, m), 0});
            from.box.members[axis] = 1ULL << m;
            if (child != EFC_ABSENT)
                arrive(diagram, &all.list.items[child], &from.box, axis + 1);
        }
    }
    efc_table_free(&all.by_ref);
    return all;
}

/* The member that all of a box's variants have on an axis where others are built too; else -1. */
static int sole_member(const efc_survey *survey, const efc_box *box, uint32_t axis)
{
    uint64_t members = box->members[axis];
    return __builtin_popcountll(members) == 1 && members != survey->built.members[axis]
               ? __builtin_ctzll(members)
               : -1;
}

static void find_owners(efc_arena *arena, const efc_survey *survey, const efc_box *box, efc_strings *owners)
{
    for (uint32_t a = 0; a < survey->pass->axis_count; a++) {
        int member = sole_member(survey, box, a);
        if (member >= 0 && *survey->pass->axes[a].keywords[member])
            EFC_ARENA_PUSH(arena, *owners, survey->pass->axes[a].keywords[member]);
    }
}

/* ---- Which members change the code ---- */

/* Whether some variant is built in both functions, with different values. `alike` holds known pairs. */
static bool differ(const efc_diagram *diagram, efc_table *alike, efc_ref a, efc_ref b)
{
    if (!a || !b || a == b || efc_table_get(alike, (efc_hash){a, b}) != EFC_ABSENT)
        return false;
    if (efc_ref_is_constant(a) && efc_ref_is_constant(b))
        return true;
    uint32_t axis = efc_diagram_axis(diagram, a), other = efc_diagram_axis(diagram, b);
    axis = other < axis ? other : axis;
    for (uint32_t m = 0; m < diagram->member_counts[axis]; m++)
        if (differ(diagram, alike, efc_diagram_child(diagram, a, axis, m),
                   efc_diagram_child(diagram, b, axis, m)))
            return true;
    efc_table_set(alike, (efc_hash){a, b}, 0);
    return false;
}

/* A member changes the code if it has a shader of its own, or another one than its axis's first built
 * member has in an otherwise equal variant. */
static void survey_stage(efc_arena *arena, efc_survey *survey, const efc_diagram *diagram, efc_ref ref,
                         efc_box *changes)
{
    reaches all = find_reaches(diagram, ref);
    efc_table alike = {0};
    for (size_t i = 0; i < all.list.count; i++) {
        const reach *here = &all.list.items[i];
        if (efc_ref_is_constant(here->ref)) {
            find_owners(arena, survey, &here->box, &survey->charges.items[here->ref - 1].owners);
            for (uint32_t a = 0; a < diagram->axis_count; a++)
                changes->members[a] |= sole_member(survey, &here->box, a) >= 0 ? here->box.members[a] : 0;
            continue;
        }
        uint32_t axis = efc_diagram_axis(diagram, here->ref),
                 base = (uint32_t)__builtin_ctzll(survey->built.members[axis]);
        for (uint32_t m = base + 1; m < diagram->member_counts[axis]; m++)
            if (differ(diagram, &alike, efc_diagram_child(diagram, here->ref, axis, base),
                       efc_diagram_child(diagram, here->ref, axis, m)))
                changes->members[axis] |= 1ULL << base | 1ULL << m;
    }
    efc_table_free(&alike);
    free(all.list.items);
}

static uint64_t count_with(efc_pass_space *space, uint32_t axis, uint32_t member)
{
    efc_box box = efc_box_whole();
    box.members[axis] = 1ULL << member;
    efc_diagram *diagram = &space->diagram;
    return efc_diagram_count(diagram,
                             efc_diagram_select(diagram, efc_diagram_box(diagram, &box), space->built, 0));
}

efc_survey efc_survey_pass(efc_arena *arena, const smap_pass *pass, efc_pass_space *space)
{
    efc_survey survey = {.pass = pass};
    survey.charges.items = EFC_NEW(arena, efc_charge, space->shaders.count);
    survey.charges.count = space->shaders.count;
    for (size_t i = 0; i < space->shaders.count; i++)
        survey.charges.items[i].shader = space->shaders.items[i].shader;
    reaches built = find_reaches(&space->diagram, space->built);
    if (built.list.count)
        survey.built = built.list.items[0].box; /* the set's one value */
    free(built.list.items);

    efc_box changes = {0};
    for (int stage = 0; stage < SMAP_STAGE_COUNT; stage++)
        survey_stage(arena, &survey, &space->diagram, space->stages[stage], &changes);
    for (uint32_t a = 0; a < pass->axis_count; a++)
        for (uint32_t m = 0; m < pass->axes[a].keyword_count; m++)
            if (*pass->axes[a].keywords[m])
                EFC_ARENA_PUSH(arena, survey.keywords,
                               (efc_keyword_facts){pass->axes[a].keywords[m], count_with(space, a, m),
                                                   (survey.built.members[a] & ~(1ULL << m)) != 0,
                                                   changes.members[a] >> m & 1});
    return survey;
}
