#include "effect/passes.h"

#include "effect/keywords.h"
#include "effect/macros.h"

#include <strings.h>

#define MESH_COLOR "__USE_MESH_COLOR"

enum { KEY_BITS = 64, MOST_FLAG_KEYWORDS = 4 };

static const struct builtin_flag {
    const char *name;
    bool is_geometry; /* its keywords join the geometry axis; else they are an axis with "none" */
    const char *keywords[MOST_FLAG_KEYWORDS];
} builtin_flags[] = {
    {"Fog", false, {"USE_FOG"}},
    {"Shadow", false, {"__USE_RECEIVE_SHADOW"}},
    {"LightMap", false, {"USE_LIGHTMAP"}},
    {"Skin", true, {"__USE_SKIN_LOCAL", "__USE_SKIN_WORLD"}},
    {"SkinnedAnimation", true, {"__USE_SKINNED_ANIMATION"}},
    {"Particle", true, {"__PARTICLE"}},
    {"Line",
     true,
     {"__LINE_ALIGN_VIEW_SPACE_WORLD", "__LINE_ALIGN_VIEW_SPACE_LOCAL", "__LINE_ALIGN_LOCAL_SPACE_WORLD",
      "__LINE_ALIGN_LOCAL_SPACE_LOCAL"}},
    {"Trail", true, {"__TRAIL_USE_VIEW", "__TRAIL_USE_LOCAL"}},
};

static const struct {
    const char *name, *keyword;
} builtin_factories[] = {{"Static", ""}, {"Skinned", "__USE_SKIN_LOCAL"}, {"Instanced", "USE_INSTANCING"}};

typedef struct expansion {
    efc_loading *loading;
    efc_arena *arena;
    efc_pass *pass;
    efc_group geometry;
    efc_defines defines, target_defines[SMAP_TARGET_COUNT]; /* all that the rules say, in order */
    efc_table flags_seen;
    efc_location axis_places[EFC_MAX_AXES];
    uint32_t key_bits;
    bool failed;
} expansion;

static EFC_PRINTF(3, 4) void fail(expansion *x, efc_location at, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    efc_report(x->loading->reading.diags, EFC_ERROR, at, "%s", efc_arena_vprintf(x->arena, format, args));
    va_end(args);
    x->failed = true;
}

/* ---- Axes ---- */

static uint32_t bits_for(size_t member_count)
{
    uint32_t bits = 0;
    while ((size_t)1 << bits < member_count)
        bits++;
    return bits;
}

static void add_axis(expansion *x, const efc_group *group)
{
    efc_pass *pass = x->pass;
    x->key_bits += bits_for(group->axis.members.count);
    if (pass->axes.count + 1 == EFC_MAX_AXES || x->key_bits > KEY_BITS ||
        group->axis.members.count > EFC_MAX_MEMBERS) {
        fail(x, pass->at, "this pass is past a limit: %d axes, %d members in an axis, %d bits in a key",
             EFC_MAX_AXES - 1, EFC_MAX_MEMBERS, KEY_BITS);
        return;
    }
    pass->feature_axes |= (uint64_t)group->is_feature << pass->axes.count;
    x->axis_places[pass->axes.count] = group->at;
    EFC_ARENA_PUSH(x->arena, pass->axes, group->axis);
    const char *shared = efc_keywords_add_axis(pass);
    if (shared) {
        uint32_t axis = efc_macro_axis(pass, shared);
        efc_location other = axis < pass->axes.count ? x->axis_places[axis] : pass->at;
        fail(x, group->at, "the keyword \"%s\" is in two axes; the other is at %s:%u:%u", shared, other.file,
             other.line, other.column);
    }
}

static void add_switch(expansion *x, const char *keyword, efc_location at)
{
    efc_member *members = EFC_NEW(x->arena, efc_member, 2);
    members[0] = efc_member_of(x->arena, "");
    members[1] = efc_member_of(x->arena, keyword);
    add_axis(x, &(efc_group){.axis.members = {members, 2, 2}, .at = at});
}

/* Flags and factories may both ask for a member. One that says more replaces a plain one. */
static void add_geometry(expansion *x, efc_member member, bool is_plain, efc_location at)
{
    efc_axis *axis = &x->geometry.axis;
    x->geometry.at = at;
    for (size_t m = 0; m < axis->members.count; m++) {
        if (strcmp(axis->members.items[m].keyword, member.keyword) == 0) {
            axis->members.items[m] = is_plain ? axis->members.items[m] : member;
            return;
        }
    }
    if (axis->members.count <= EFC_MAX_MEMBERS)
        efc_axis_add_member(x->arena, axis, member);
}

/* ---- Flags and vertex factories ---- */

static void append_defines(efc_arena *arena, efc_defines *to, const efc_defines *from)
{
    for (size_t i = 0; i < from->count; i++)
        EFC_ARENA_PUSH(arena, *to, from->items[i]);
}

static void add_rules(expansion *x, const efc_rules *rules);

static void add_builtin_flag(expansion *x, const struct builtin_flag *flag, efc_location at)
{
    if (!flag->is_geometry) {
        add_switch(x, flag->keywords[0], at);
        return;
    }
    add_geometry(x, efc_member_of(x->arena, ""), true, at);
    for (size_t k = 0; k < MOST_FLAG_KEYWORDS && flag->keywords[k]; k++)
        add_geometry(x, efc_member_of(x->arena, flag->keywords[k]), true, at);
}

static bool is_first_use(expansion *x, const void *flag)
{
    uint32_t count = (uint32_t)x->flags_seen.count;
    return efc_table_add(&x->flags_seen, (efc_hash){(uintptr_t)flag, 0}, count) == count;
}

static void add_flag(expansion *x, efc_phrase name)
{
    const efc_project *project = x->loading->project;
    efc_strings known = {0};
    for (size_t i = project->flags.count; i-- > 0;) {
        const efc_flag *flag = &project->flags.items[i];
        if (strcasecmp(flag->name, name.text) == 0) {
            if (is_first_use(x, flag))
                add_rules(x, &flag->rules);
            return;
        }
    }
    for (const struct builtin_flag *flag = builtin_flags; flag < builtin_flags + EFC_COUNT(builtin_flags);
         flag++) {
        if (strcasecmp(flag->name, name.text) == 0) {
            if (is_first_use(x, flag))
                add_builtin_flag(x, flag, name.at);
            return;
        }
    }
    for (size_t i = 0; i < EFC_COUNT(builtin_flags) + project->flags.count; i++)
        EFC_ARENA_PUSH(x->arena, known,
                       i < project->flags.count ? project->flags.items[i].name
                                                : builtin_flags[i - project->flags.count].name);
    fail(x, name.at, "the compile flag \"%s\" is neither built in nor declared in " EFC_PROJECT_FILE "%s",
         name.text, efc_suggestion(x->arena, name.text, known.items, known.count));
}

static void add_rules(expansion *x, const efc_rules *rules)
{
    for (size_t i = 0; i < rules->groups.count && !x->failed; i++)
        add_axis(x, &rules->groups.items[i]);
    for (size_t i = 0; i < rules->flags.count && !x->failed; i++)
        add_flag(x, rules->flags.items[i]);
    for (size_t i = 0; i < rules->skips.count; i++)
        EFC_ARENA_PUSH(x->arena, x->pass->skips, rules->skips.items[i]);
    append_defines(x->arena, &x->defines, &rules->defines);
    for (int target = 0; target < SMAP_TARGET_COUNT; target++)
        append_defines(x->arena, &x->target_defines[target], &rules->target_defines[target]);
}

static void add_declared_factory(expansion *x, const efc_factory *factory, efc_location at)
{
    efc_member member = factory->member;
    if (factory->file) {
        const char *alias = efc_arena_printf(x->arena, "VERTEX_FACTORY_%zu", x->pass->file_defines.count);
        EFC_ARENA_PUSH(x->arena, x->pass->file_defines, (efc_file_define){alias, factory->file});
        member.defines.capacity = member.defines.count; /* other passes share them, so push to a copy */
        EFC_ARENA_PUSH(x->arena, member.defines, (efc_define){"VERTEX_FACTORY", alias});
    }
    add_geometry(x, member, false, at);
}

static void add_named_factory(expansion *x, efc_phrase name)
{
    const efc_factories *declared = &x->loading->project->factories;
    for (size_t i = declared->count; i-- > 0;) {
        if (strcasecmp(declared->items[i].name.text, name.text) == 0) {
            add_declared_factory(x, &declared->items[i], name.at);
            return;
        }
    }
    for (size_t i = 0; i < EFC_COUNT(builtin_factories); i++) {
        if (strcasecmp(builtin_factories[i].name, name.text) == 0) {
            add_geometry(x, efc_member_of(x->arena, builtin_factories[i].keyword), true, name.at);
            return;
        }
    }
    fail(x, name.at,
         "the vertex factory \"%s\" is not Static, Skinned or Instanced, nor declared in " EFC_PROJECT_FILE,
         name.text);
}

static void add_factories(expansion *x, const efc_factories *factories)
{
    for (size_t i = 0; i < factories->count && !x->failed; i++) {
        const efc_factory *factory = &factories->items[i];
        if (factory->member.keyword)
            add_declared_factory(x, factory, factory->name.at);
        else
            add_named_factory(x, factory->name);
    }
    const efc_axis *axis = &x->geometry.axis;
    bool only_static = axis->members.count == 1 && !axis->members.items[0].defines.count;
    if (axis->members.count && !only_static)
        add_axis(x, &x->geometry);
}

/* ---- Macros and entry points ---- */

/* A keyword that is off must be undefined, which a fixed define of it would undo. */
static void reject_fixed_keywords(expansion *x, const efc_defines *defines)
{
    for (size_t i = 0; i < defines->count; i++) {
        uint32_t axis = efc_macro_axis(x->pass, defines->items[i].name);
        if (axis != EFC_ABSENT)
            fail(x, x->axis_places[axis],
                 "\"%s\" varies with this axis, but is also given as a fixed define or by -D; to pin it, use "
                 "\"axes\" in " EFC_PROJECT_FILE,
                 defines->items[i].name);
    }
}

static void reject_rival_entries(expansion *x, int stage)
{
    const efc_axes *axes = &x->pass->axes;
    size_t chooser = SIZE_MAX;
    for (size_t a = 0; a < axes->count; a++) {
        for (size_t m = 0; m < axes->items[a].members.count; m++) {
            if (!axes->items[a].members.items[m].entries[stage])
                continue;
            if (chooser < a)
                fail(x, x->axis_places[a], "two axes choose \"%s\"; the other is on line %u",
                     efc_entry_keys[stage], x->axis_places[chooser].line);
            else
                chooser = a;
        }
    }
}

static void settle_target_defines(expansion *x, int target)
{
    const efc_defines *own = &x->target_defines[target];
    for (size_t i = 0; i < own->count; i++)
        if (!own->items[i].value && efc_defines_find(&x->pass->defines, own->items[i].name))
            fail(x, x->pass->at,
                 "\"targetDefines\" cannot take back \"%s\", which every target gets; define it only for the "
                 "targets that need it",
                 own->items[i].name);
    x->pass->target_defines[target] =
        efc_defines_merge(x->arena, x->loading->project->target_defines[target], *own);
    reject_fixed_keywords(x, &x->pass->target_defines[target]);
}

static void settle_defines(expansion *x)
{
    efc_pass *pass = x->pass;
    pass->defines = efc_defines_merge(x->arena, x->loading->project->defines, x->defines);
    for (int s = 0; s < SMAP_STAGE_COUNT; s++) {
        efc_stage *stage = &pass->stages[s];
        if (!stage->path) {
            *stage = (efc_stage){0};
            continue;
        }
        stage->entry = stage->entry ? stage->entry : "Main";
        stage->defines = efc_defines_merge(x->arena, pass->defines, stage->defines);
        reject_fixed_keywords(x, &stage->defines);
        reject_rival_entries(x, s);
    }
    for (int target = 0; target < SMAP_TARGET_COUNT; target++)
        settle_target_defines(x, target);
}

/* ---- The whole pass ---- */

bool efc_pass_mentions(const efc_pass *pass, efc_sources *sources, const char *name)
{
    for (int stage = 0; stage < SMAP_STAGE_COUNT; stage++)
        if (pass->stages[stage].path && efc_sources_mention(sources, pass->stages[stage].path, name))
            return true;
    for (size_t i = 0; i < pass->file_defines.count; i++)
        if (efc_sources_mention(sources, pass->file_defines.items[i].path, name))
            return true;
    return false;
}

/* An effect that decides the macro itself, by an axis or a define, gets no axis for it. */
static bool needs_mesh_color(const expansion *x)
{
    return efc_macro_axis(x->pass, MESH_COLOR) == EFC_ABSENT && !efc_defines_find(&x->defines, MESH_COLOR) &&
           !efc_defines_find(&x->loading->project->defines, MESH_COLOR) &&
           efc_pass_mentions(x->pass, x->loading->sources, MESH_COLOR);
}

static void describe(const expansion *x, smap_pass *description)
{
    const efc_pass *pass = x->pass;
    smap_axis *axes = EFC_NEW(x->arena, smap_axis, pass->axes.count);
    uint32_t shift = 0;
    for (size_t a = 0; a < pass->axes.count; a++) {
        size_t count = pass->axes.items[a].members.count;
        const char **keywords = EFC_NEW(x->arena, const char *, count);
        for (size_t m = 0; m < count; m++)
            keywords[m] = pass->axes.items[a].members.items[m].keyword;
        axes[a] = (smap_axis){keywords, (uint32_t)count, count > 1 ? shift : 0, bits_for(count)};
        shift += axes[a].bits;
    }
    description->axes = axes;
    description->axis_count = (uint32_t)pass->axes.count;
    description->target_mask &= x->loading->project->target_mask;
    for (int stage = 0; stage < SMAP_STAGE_COUNT; stage++)
        description->stage_mask |= (uint32_t)(pass->stages[stage].path != NULL) << stage;
}

bool efc_pass_expand(efc_loading *loading, const efc_draft *effect, const efc_draft_pass *draft,
                     efc_pass *pass, smap_pass *description)
{
    *pass = (efc_pass){.at = draft->at, .listed = draft->listed, .has_list = draft->has_list, .built = 1};
    *description = draft->description;
    expansion x = {.loading = loading, .arena = loading->reading.arena, .pass = pass};
    memcpy(pass->stages, draft->stages, sizeof pass->stages);
    if (effect->surface)
        EFC_ARENA_PUSH(x.arena, pass->file_defines, (efc_file_define){"EFFECT_SURFACE", effect->surface});

    add_rules(&x, &effect->rules);
    add_rules(&x, &draft->rules);
    add_factories(&x, draft->rules.factories.count ? &draft->rules.factories : &effect->rules.factories);
    if (needs_mesh_color(&x))
        add_switch(&x, MESH_COLOR, draft->at);
    settle_defines(&x);
    efc_table_free(&x.flags_seen);
    pass->diagram = efc_diagram_over(&pass->axes);
    describe(&x, description);
    return !x.failed;
}

void efc_pass_free(efc_pass *pass)
{
    efc_diagram_free(&pass->diagram);
    efc_table_free(&pass->keywords);
}
