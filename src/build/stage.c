#include "build/stage.h"

#include <ctype.h>

static efc_define flag(efc_arena *arena, const char *prefix, const char *name)
{
    char *macro = efc_arena_printf(arena, "EFFECTC_%s_%s", prefix, name);
    for (char *c = macro; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    return (efc_define){macro, "1"};
}

static void append_defines(efc_arena *arena, efc_defines *to, const efc_defines *from)
{
    for (size_t i = 0; i < from->count; i++)
        EFC_ARENA_PUSH(arena, *to, from->items[i]);
}

/* To the preprocessor the target is one more axis, so that it learns whether the target matters. */
static efc_axes axes_with_target(efc_arena *arena, const efc_pass *pass)
{
    efc_axis targets = {0};
    for (int target = 0; target < SMAP_TARGET_COUNT; target++) {
        efc_member member = {.keyword = smap_target_name((smap_target)target)};
        EFC_ARENA_PUSH(arena, member.defines, flag(arena, "TARGET", member.keyword));
        append_defines(arena, &member.defines, &pass->target_defines[target]);
        EFC_ARENA_PUSH(arena, targets.members, member);
    }
    efc_axes axes = {0};
    for (size_t a = 0; a < pass->axes.count; a++)
        EFC_ARENA_PUSH(arena, axes, pass->axes.items[a]);
    EFC_ARENA_PUSH(arena, axes, targets);
    return axes;
}

efc_preprocessor *efc_stage_preprocessor(efc_arena *arena, efc_sources *sources, const efc_project *project,
                                         const efc_pass *pass, smap_stage stage, efc_trail *trail)
{
    efc_file_macro *files = EFC_NEW(arena, efc_file_macro, pass->file_defines.count);
    for (size_t i = 0; i < pass->file_defines.count; i++)
        files[i] = (efc_file_macro){pass->file_defines.items[i].name,
                                    efc_sources_open(sources, pass->file_defines.items[i].path)};
    efc_environment environment = {
        .axes = axes_with_target(arena, pass),
        .file_macros = files,
        .file_macro_count = pass->file_defines.count,
        .at = pass->stages[stage].at,
        .trail = trail,
    };
    EFC_ARENA_PUSH(arena, environment.defines, flag(arena, "STAGE", smap_stage_name(stage)));
    if (project->clip_space == SMAP_CLIP_NATIVE)
        EFC_ARENA_PUSH(arena, environment.defines, flag(arena, "CLIP", "NATIVE"));
    if (project->matrix_rules == SMAP_MATRIX_COLUMN)
        EFC_ARENA_PUSH(arena, environment.defines, flag(arena, "MATRIX", "COLUMN"));
    append_defines(arena, &environment.defines, &pass->stages[stage].defines);
    return efc_preprocessor_create(sources, &environment);
}

static bool same_entry(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

const char *efc_stage_entry(const efc_pass *pass, smap_stage stage, const efc_choice *choice, efc_box *box)
{
    const char *entry = pass->stages[stage].entry;
    for (size_t a = 0; a < pass->axes.count; a++) {
        const efc_axis *axis = &pass->axes.items[a];
        const char *chosen = axis->members.items[choice->member[a]].entries[stage];
        entry = chosen ? chosen : entry;
        for (size_t m = 0; m < axis->members.count; m++)
            if (!same_entry(axis->members.items[m].entries[stage], chosen))
                box->members[a] &= ~(UINT64_C(1) << m);
    }
    return entry;
}
