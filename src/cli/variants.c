#include "base/json_write.h"
#include "base/wording.h"
#include "cli/commands.h"
#include "cli/request.h"
#include "effect/keywords.h"
#include "effect/passes.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct query {
    efc_args *args;
    const char *effect; /* or NULL for all */
    const char *why;    /* keywords, or NULL */
    efc_sources *sources;
    cJSON *json; /* the document being made, or NULL for text */
} query;

static bool is_wanted(const query *q, const smap_effect *effect)
{
    bool wanted = !q->effect || strcmp(q->effect, effect->name) == 0;
    for (uint32_t i = 0; i < effect->alias_count && !wanted; i++)
        wanted = strcmp(q->effect, effect->aliases[i]) == 0;
    return wanted;
}

static const char *describe_place(efc_arena *arena, efc_location at)
{
    return at.line ? efc_arena_printf(arena, "%s:%u", at.file, at.line) : at.file;
}

static const char *describe_step(efc_arena *arena, const efc_pruning_step *step)
{
    return efc_arena_printf(arena, "%s%s%s (%s)", step->rule, *step->detail ? ": " : "", step->detail,
                            describe_place(arena, step->at));
}

/* ---- JSON ---- */

static void add_step(cJSON *object, const efc_pruning_step *step)
{
    cJSON_AddStringToObject(object, "rule", step->rule);
    cJSON_AddStringToObject(object, "detail", step->detail);
    cJSON_AddStringToObject(object, "file", step->at.file);
    cJSON_AddNumberToObject(object, "line", step->at.line);
}

static void add_counts(cJSON *object, const efc_pass *pass, const smap_pass *description)
{
    cJSON *axes = cJSON_AddArrayToObject(object, "axes");
    for (const smap_axis *axis = description->axes; axis < description->axes + description->axis_count;
         axis++)
        cJSON_AddItemToArray(axes, cJSON_CreateStringArray(axis->keywords, (int)axis->keyword_count));
    uint64_t before = efc_diagram_count(&pass->diagram, 1);
    efc_json_add_whole(object, "declared", before);
    cJSON *rules = cJSON_AddArrayToObject(object, "rules");
    for (size_t i = 0; i < pass->steps.count; i++) {
        uint64_t left = efc_diagram_count(&pass->diagram, pass->steps.items[i].left);
        cJSON *rule = efc_json_add_object(rules);
        add_step(rule, &pass->steps.items[i]);
        efc_json_add_whole(rule, "removed", before - left);
        efc_json_add_whole(rule, "left", left);
        before = left;
    }
    efc_json_add_whole(object, "variants", description->variant_count);
}

/* ---- Text ---- */

static bool is_heeded(const query *q, const efc_pass *pass, const efc_member *member)
{
    bool heeded = false;
    for (int stage = 0; stage < SMAP_STAGE_COUNT; stage++)
        heeded |= member->entries[stage] != NULL;
    for (size_t i = 0; i < member->defines.count && !heeded; i++)
        heeded = efc_pass_mentions(pass, q->sources, member->defines.items[i].name);
    return heeded;
}

/* A misspelt keyword multiplies the variants and changes none. */
static bool is_idle(const query *q, const efc_pass *pass, const efc_axis *axis)
{
    for (size_t m = 0; m < axis->members.count; m++)
        if (is_heeded(q, pass, &axis->members.items[m]))
            return false;
    return true;
}

static void print_counts(const query *q, const efc_pass *pass, const smap_pass *description)
{
    efc_arena *arena = &q->args->arena;
    uint64_t before = efc_diagram_count(&pass->diagram, 1);
    printf("%" PRIu64 " variant%s\n", description->variant_count, efc_plural(description->variant_count));
    for (uint32_t a = 0; a < description->axis_count; a++) {
        const smap_axis *axis = &description->axes[a];
        printf("    %14s%-2u ", "x ", axis->keyword_count);
        for (uint32_t m = 0; m < axis->keyword_count; m++)
            printf(" %s", *axis->keywords[m] ? axis->keywords[m] : "__");
        printf("%s%s\n", pass->feature_axes >> a & 1 ? "  (shaderFeatures)" : "",
               is_idle(q, pass, &pass->axes.items[a]) ? "  (no shader mentions it)" : "");
    }
    if (pass->steps.count)
        printf("    %16" PRIu64 "  declared\n", before);
    for (size_t i = 0; i < pass->steps.count; i++) {
        uint64_t left = efc_diagram_count(&pass->diagram, pass->steps.items[i].left);
        printf("    %16" PRIu64 "  left, %" PRIu64 " removed by %s\n", left, before - left,
               describe_step(arena, &pass->steps.items[i]));
        before = left;
    }
}

/* ---- Why a keyword set is missing ---- */

/* The first rule after which none of the selected variants is left, or NULL. */
static const efc_pruning_step *find_remover(efc_pass *pass, efc_choice pattern)
{
    efc_ref selected = efc_patterns_set(&pass->diagram, &pattern, 1);
    for (size_t i = 0; i < pass->steps.count; i++)
        if (!efc_diagram_select(&pass->diagram, selected, pass->steps.items[i].left, 0))
            return &pass->steps.items[i];
    return NULL;
}

static const char *list_ignored(efc_arena *arena, const efc_pass *pass, const char *keywords)
{
    const char *ignored = "";
    efc_place place;
    for (efc_str keyword; (keyword = efc_keywords_next(&keywords)).size;)
        if (!efc_keyword_is_placeholder(keyword) && !efc_keyword_find(pass, keyword, &place))
            ignored = efc_arena_printf(arena, "%s%s%.*s", ignored, *ignored ? "," : "", EFC_FMT(keyword));
    return ignored;
}

static void explain(const query *q, efc_pass *pass, cJSON *object)
{
    efc_arena *arena = &q->args->arena;
    efc_selection selection = efc_keywords_select(pass, q->why);
    const efc_pruning_step *remover = selection.rivals[0].size ? NULL : find_remover(pass, selection.pattern);
    const char *ignored = list_ignored(arena, pass, q->why), *reason = NULL;
    if (selection.rivals[0].size)
        reason = efc_arena_printf(arena, "%.*s and %.*s are members of one axis",
                                  EFC_FMT(selection.rivals[0]), EFC_FMT(selection.rivals[1]));
    else if (remover)
        reason = efc_arena_printf(arena, "removed by %s", describe_step(arena, remover));

    if (!object) {
        printf("%s%s", reason ? "not built: " : "built", reason ? reason : "");
        printf("%s%s\n", *ignored ? "; lookups ignore what the pass lacks: " : "", ignored);
        return;
    }
    cJSON_AddBoolToObject(object, "built", !reason);
    cJSON_AddStringToObject(object, "ignored", ignored);
    if (reason)
        cJSON_AddStringToObject(object, "reason", reason);
    if (remover)
        add_step(cJSON_AddObjectToObject(object, "removedBy"), remover);
}

/* A keyword that no pass has is a slip, and calling its variant "built" would mislead. */
static bool check_keywords(const query *q, const efc_catalog *catalog)
{
    const char *rest = q->why ? q->why : "";
    for (efc_str keyword; (keyword = efc_keywords_next(&rest)).size;) {
        const char *word = efc_arena_copy(&q->args->arena, keyword.data, keyword.size), *suggestion = "";
        bool known = efc_keyword_is_placeholder(keyword);
        for (size_t e = 0; e < catalog->effects.count && !known; e++) {
            const efc_effect *effect = &catalog->effects.items[e];
            if (!is_wanted(q, &effect->description))
                continue;
            known = efc_effect_keyword(effect, keyword) != NULL;
            if (!known && !*suggestion)
                suggestion = efc_keyword_suggestion(&q->args->arena, effect->passes,
                                                    effect->description.pass_count, word);
        }
        if (!known)
            return efc_fail(&q->args->diags, NULL, "no pass has the keyword \"%s\"%s", word, suggestion);
    }
    return true;
}

/* ---- The command ---- */

static uint64_t saturating_sum(uint64_t a, uint64_t b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

static uint64_t show_effect(const query *q, const efc_effect *effect)
{
    const smap_effect *description = &effect->description;
    uint64_t count = 0;
    for (uint32_t p = 0; p < description->pass_count; p++)
        count = saturating_sum(count, description->passes[p].variant_count);
    cJSON *passes = NULL;
    if (q->json) {
        cJSON *object = efc_json_add_object(cJSON_GetObjectItemCaseSensitive(q->json, "effects"));
        cJSON_AddStringToObject(object, "name", description->name);
        cJSON_AddStringToObject(object, "file", effect->file);
        efc_json_add_whole(object, "variants", count);
        passes = cJSON_AddArrayToObject(object, "passes");
    } else {
        printf("%s: %" PRIu64 " variant%s\n", description->name, count, efc_plural(count));
    }
    for (uint32_t p = 0; p < description->pass_count; p++) {
        cJSON *object = q->json ? efc_json_add_object(passes) : NULL;
        if (object) {
            cJSON_AddStringToObject(object, "lightMode", description->passes[p].light_mode);
            add_counts(object, &effect->passes[p], &description->passes[p]);
        } else {
            printf("  pass %u, %s: ", p, description->passes[p].light_mode);
        }
        if (q->why)
            explain(q, &effect->passes[p], object);
        else if (!object)
            print_counts(q, &effect->passes[p], &description->passes[p]);
    }
    return count;
}

static bool show(query *q, const efc_catalog *catalog)
{
    size_t effects = 0;
    const char **names = EFC_NEW(&q->args->arena, const char *, catalog->effects.count);
    for (size_t e = 0; e < catalog->effects.count; e++) {
        names[e] = catalog->effects.items[e].description.name;
        effects += is_wanted(q, &catalog->effects.items[e].description);
    }
    if (!effects)
        return !q->args->diags.error_count &&
               efc_fail(&q->args->diags, NULL, "there is no effect \"%s\"%s", q->effect,
                        efc_suggestion(&q->args->arena, q->effect, names, catalog->effects.count));
    if (!check_keywords(q, catalog))
        return false;
    if (efc_args_has(q->args, "--json")) {
        q->json = cJSON_CreateObject();
        cJSON_AddArrayToObject(q->json, "effects");
    }
    uint64_t total = 0;
    for (size_t e = 0; e < catalog->effects.count; e++)
        if (is_wanted(q, &catalog->effects.items[e].description))
            total = saturating_sum(total, show_effect(q, &catalog->effects.items[e]));
    if (q->json) {
        efc_json_add_whole(q->json, "materials", catalog->materials.count);
        efc_json_add_whole(q->json, "variants", total);
        char *text = cJSON_Print(q->json);
        puts(text ? text : "{}");
        cJSON_free(text);
        cJSON_Delete(q->json);
    } else if (!q->why) {
        printf("total: %" PRIu64 " variant%s in %zu effect%s\n", total, efc_plural(total), effects,
               efc_plural(effects));
    }
    return true;
}

static int run(efc_args *args)
{
    efc_request request;
    if (!efc_request_from_args(args, &request))
        return EFC_EXIT_USAGE;
    efc_project project;
    bool done = efc_project_load(&project, &request, &args->diags);
    if (done) {
        efc_sources *sources = efc_sources_create(&project.include_folders);
        efc_catalog catalog;
        done = efc_catalog_load(&catalog, &project, sources, &args->diags);
        /* A project that is over its budget needs the counts most of all. */
        done &= show(&(query){.args = args,
                              .effect = efc_args_value(args, "--effect"),
                              .why = efc_args_value(args, "--why"),
                              .sources = sources},
                     &catalog);
        efc_catalog_free(&catalog);
        efc_sources_free(sources);
    }
    efc_project_free(&project);
    return done ? EFC_EXIT_OK : EFC_EXIT_FAILED;
}

static const efc_option options[] = {
    {"--why", "A,B", "say whether this keyword set is built, or which rule removed it; __ is the empty set"},
    {"--effect", "NAME", "show only this effect"},
    {"--json", NULL, "print JSON"},
    {0},
};

const efc_command efc_variants_command = {
    .name = "variants",
    .usage = "[PATH...] [OPTIONS]",
    .summary = "Count variants, and what each pruning rule removed, without compiling.",
    .details = "PATH is an .effect, a .mat or a folder; the default is the inputs of effectc.json.",
    .options = {options, efc_request_options},
    .most_operands = SIZE_MAX,
    .run = run,
};
