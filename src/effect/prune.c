#include "effect/prune.h"

#include "effect/macros.h"
#include "effect/settings.h"
#include "effect/skips.h"

#include <stdlib.h>

typedef struct pruning {
    efc_loading *loading;
    efc_arena *arena;
    efc_diags *diags;
    efc_entry *entry;
    efc_pass *pass;
    uint64_t pinned_axes; /* whose default member a limit removes: the application must choose */
    efc_ref spelled_out;  /* the variants that lists name in full */
    bool failed;
} pruning;

static void keep(pruning *p, efc_ref set, const char *rule, efc_phrase cause)
{
    efc_pass *pass = p->pass;
    pass->built = efc_diagram_select(&pass->diagram, pass->built, set, 0);
    EFC_ARENA_PUSH(p->arena, pass->steps, (efc_pruning_step){rule, cause.text, cause.at, pass->built});
}

static efc_ref either(pruning *p, efc_ref a, efc_ref b)
{
    return efc_diagram_select(&p->pass->diagram, a, 1, b);
}

/* ---- The project's limits on axes ---- */

static bool limit_keeps(const efc_limit *limit, const char *value)
{
    /* As in #if, an undefined macro is 0. */
    for (size_t i = 0; i < limit->values.count; i++)
        if (strcmp(limit->values.items[i], value ? value : "0") == 0)
            return true;
    return value ? limit->keeps_defined : limit->keeps_undefined;
}

static void apply_limit(pruning *p, const efc_limit *limit)
{
    uint32_t axis = efc_macro_axis(p->pass, limit->macro.text);
    if (axis == EFC_ABSENT)
        return;
    const efc_axis *members = &p->pass->axes.items[axis];
    efc_box box = efc_box_whole();
    box.members[axis] = 0;
    for (size_t m = 0; m < members->members.count; m++)
        box.members[axis] |= (uint64_t)limit_keeps(limit, efc_defines_find(&members->members.items[m].defines,
                                                                           limit->macro.text))
                             << m;
    if (!box.members[axis]) {
        efc_report(p->diags, EFC_ERROR, limit->macro.at,
                   "the effect \"%s\" has no member that gives \"%s\" such a value",
                   p->entry->effect.description.name, limit->macro.text);
        p->failed = true;
    }
    p->pinned_axes |= (~box.members[axis] & 1) << axis;
    keep(p, efc_diagram_box(&p->pass->diagram, &box), "axes", limit->macro);
}

/* ---- skipVariants ---- */

static void apply_skip(pruning *p, efc_phrase condition)
{
    efc_ref left;
    p->failed |= !efc_skip_solve(p->loading, p->pass, condition, &left);
    keep(p, left, "skipVariants", condition);
}

static void apply_own_skip(pruning *p, efc_phrase condition)
{
    bool had_variants = p->pass->built != 0;
    apply_skip(p, condition);
    if (!p->failed)
        efc_skip_check(&p->loading->reading, &p->entry->effect, p->pass, condition,
                       had_variants && !p->pass->built);
}

/* ---- Lists ---- */

static void apply_own_list(pruning *p)
{
    efc_pass *pass = p->pass;
    efc_listing listing = {0};
    for (size_t i = 0; i < pass->listed.count && !p->failed; i++) {
        efc_phrase set = pass->listed.items[i];
        efc_selection selection = efc_keywords_select(pass, set.text);
        const char *unknown = efc_arena_copy(p->arena, selection.unknown.data, selection.unknown.size);
        if (*unknown)
            efc_report(p->diags, EFC_ERROR, set.at, "the pass has no keyword \"%s\"%s", unknown,
                       efc_keyword_suggestion(p->arena, pass, 1, unknown));
        if (selection.rivals[0].size)
            efc_report(p->diags, EFC_ERROR, set.at, "\"%.*s\" and \"%.*s\" are members of one axis",
                       EFC_FMT(selection.rivals[0]), EFC_FMT(selection.rivals[1]));
        p->failed |= *unknown || selection.rivals[0].size;
        efc_patterns *patterns = selection.is_open ? &listing.open : &listing.exact;
        EFC_ARENA_PUSH(p->arena, *patterns, selection.pattern);
    }
    efc_ref exact = efc_patterns_set(&pass->diagram, listing.exact.items, listing.exact.count);
    efc_ref open = efc_patterns_set(&pass->diagram, listing.open.items, listing.open.count);
    p->spelled_out = either(p, p->spelled_out, exact);
    keep(p, either(p, exact, open), "variants", (efc_phrase){"", pass->at});
}

/* ---- shaderFeatures ---- */

/* What a material fixes: its features, and any other axis on which it names a member. */
static efc_choice material_pattern(const pruning *p, const smap_material *material, bool features_only)
{
    efc_choice pattern = efc_settings_choice(&p->entry->effect, p->pass, material);
    for (size_t a = 0; a < p->pass->axes.count; a++) {
        bool is_feature = p->pass->feature_axes >> a & 1, is_pinned = p->pinned_axes >> a & 1;
        if (pattern.member[a] ? !is_feature && features_only : !is_feature || is_pinned)
            pattern.member[a] = EFC_ANY_MEMBER;
    }
    return pattern;
}

static void apply_materials(pruning *p)
{
    size_t count = p->entry->materials.count;
    efc_choice *patterns = efc_alloc(count + 1, sizeof *patterns);
    patterns[0] = material_pattern(p, &(smap_material){0}, true);
    for (size_t i = 0; i < count; i++)
        patterns[i] = material_pattern(p, &p->entry->materials.items[i].material, true);
    efc_ref used = efc_patterns_set(&p->pass->diagram, patterns, count ? count : 1);
    free(patterns);
    const char *detail =
        count ? efc_arena_printf(p->arena, "%zu material%s", count, count == 1 ? "" : "s") : "no material";
    keep(p, either(p, used, p->spelled_out), "shaderFeatures", (efc_phrase){detail, p->pass->at});
}

/* Marks the materials for which the rules so far have left a variant. */
static void mark_drawable(pruning *p, bool *drawable)
{
    efc_pass *pass = p->pass;
    for (size_t i = 0; i < p->entry->materials.count; i++) {
        drawable[i] |= pass->built == 1;
        if (drawable[i])
            continue;
        efc_choice pattern = material_pattern(p, &p->entry->materials.items[i].material, false);
        efc_choice plainest = {0};
        for (size_t a = 0; a < pass->axes.count; a++)
            plainest.member[a] = pattern.member[a] == EFC_ANY_MEMBER ? 0 : pattern.member[a];
        drawable[i] =
            efc_diagram_value(&pass->diagram, pass->built, &plainest) ||
            efc_diagram_select(&pass->diagram, efc_patterns_set(&pass->diagram, &pattern, 1), pass->built, 0);
    }
}

/* ---- All rules, in order ---- */

static void apply_conditions(pruning *p)
{
    const efc_project *project = p->loading->project;
    for (size_t i = 0; i < project->limits.count; i++)
        apply_limit(p, &project->limits.items[i]);
    /* "QUALITY < 1" would otherwise remove all of a pass that has no QUALITY. */
    for (size_t i = 0; i < project->skips.count && !p->failed; i++)
        if (efc_skip_concerns(p->pass, project->skips.items[i].text))
            apply_skip(p, project->skips.items[i]);
    for (size_t i = 0; i < p->pass->skips.count && !p->failed; i++)
        apply_own_skip(p, p->pass->skips.items[i]);
}

static void prune_pass(pruning *p, uint32_t number, bool *drawable)
{
    efc_pass *pass = p->pass;
    smap_pass *description = &p->entry->descriptions[number];
    efc_listing *listing = &p->entry->listings[number];
    const efc_strings *lists = &p->loading->project->variant_lists;
    efc_ref logged = p->spelled_out =
        efc_patterns_set(&pass->diagram, listing->exact.items, listing->exact.count);

    apply_conditions(p);
    if (pass->has_list)
        apply_own_list(p);
    mark_drawable(p, drawable);
    if (pass->feature_axes)
        apply_materials(p);
    if (lists->count)
        keep(p, either(p, logged, efc_patterns_set(&pass->diagram, listing->open.items, listing->open.count)),
             "variantLists", (efc_phrase){"", {.file = lists->items[0]}});
    if (!description->target_mask)
        keep(p, 0, "targets", (efc_phrase){"none of the build's", pass->at});

    if (pass->diagram.too_large && !p->failed) {
        efc_report(p->diags, EFC_ERROR, pass->at,
                   "this pass's pruning rules need more than the limit of %d decision nodes",
                   EFC_DIAGRAM_LIMIT);
        p->failed = true;
    }
    description->variant_count = p->failed ? 0 : efc_diagram_count(&pass->diagram, pass->built);
}

bool efc_entry_prune(efc_loading *loading, efc_entry *entry)
{
    bool sound = true, *drawable = efc_alloc(entry->materials.count, sizeof *drawable);
    for (uint32_t number = 0; number < entry->effect.description.pass_count; number++) {
        pruning p = {loading, loading->reading.arena, loading->reading.diags, entry,
                     .pass = &entry->effect.passes[number]};
        prune_pass(&p, number, drawable);
        sound &= !p.failed;
    }
    for (size_t i = 0; sound && i < entry->materials.count; i++)
        if (!drawable[i])
            efc_report(loading->reading.diags, EFC_WARNING,
                       (efc_location){.file = entry->materials.items[i].file},
                       "every variant with this material's keywords is pruned; 'effectc variants --why "
                       "KEYWORDS' names the rule");
    free(drawable);
    return sound;
}
