#include "effect/project.h"

#include "base/file.h"
#include "base/path.h"
#include "cache/settings.h"
#include "effect/bindings.h"
#include "effect/macros.h"
#include "effect/paths.h"

#define PROFILE_KEYS                                                                                         \
    "inputs output targets includeFolders defines targetDefines clipSpace matrixRules half cache budgets "   \
    "axes skipVariants variantLists compileFlags vertexFactories bindings"

enum {
    DEFAULT_TARGETS =
        1 << SMAP_TARGET_SPIRV | 1 << SMAP_TARGET_GLSL | 1 << SMAP_TARGET_ESSL | 1 << SMAP_TARGET_MSL
};

/* The largest whole number that JSON's doubles all hold. */
static const int64_t largest_count = 1LL << 53;

/* A number of bytes, or text such as "2 MiB". */
static void read_size(efc_document *doc, const cJSON *node, uint64_t *out)
{
    int64_t bytes;
    if (node && cJSON_IsString(node) && (!efc_size_parse(node->valuestring, out) || !*out))
        efc_json_expected(doc, node, "a size above zero: a number of bytes, or text such as \"500 KiB\"");
    else if (!cJSON_IsString(node) && efc_json_integer(doc, node, 1, largest_count, &bytes))
        *out = (uint64_t)bytes;
}

static void read_cache(efc_document *doc, const cJSON *node, efc_cache_options *cache)
{
    if (!node)
        return;
    cache->disabled = cJSON_IsFalse(node);
    if (cJSON_IsString(node))
        cache->folder = efc_json_path(doc, node);
    if (cJSON_IsString(node) || cJSON_IsBool(node) ||
        !efc_json_object(doc, node, "folder sizeLimit remote readOnly"))
        return;
    const char *folder = efc_json_path(doc, efc_json_get(node, "folder"));
    const char *remote = efc_json_text(doc, efc_json_get(node, "remote"));
    cache->folder = folder ? folder : cache->folder;
    cache->remote_url = remote ? remote : cache->remote_url;
    read_size(doc, efc_json_get(node, "sizeLimit"), &cache->size_limit);
    efc_json_bool(doc, efc_json_get(node, "readOnly"), &cache->remote_read_only);
}

static void read_budgets(efc_document *doc, const cJSON *object, efc_project *project)
{
    efc_json_object(doc, object, "variants archiveBytes");
    const cJSON *variants = efc_json_get(object, "variants");
    int64_t count;
    if (efc_json_integer(doc, variants, 1, largest_count, &count)) {
        project->max_variants = (uint64_t)count;
        project->max_variants_at = efc_document_locate(doc, variants);
    }
    read_size(doc, efc_json_get(object, "archiveBytes"), &project->max_archive_bytes);
}

static void read_limit(efc_document *doc, const cJSON *node, efc_project *project)
{
    efc_limit limit = {.macro = {efc_json_key(doc, node), efc_document_locate(doc, node)}};
    if (!limit.macro.text)
        return;
    if (!efc_is_identifier(limit.macro.text) || !efc_json_first(node))
        efc_document_error(
            doc, node,
            "an entry of \"axes\" is a macro's name with the values to keep, such as \"QUALITY\": [0, 1]");
    for (const cJSON *item = efc_json_first(node); item; item = efc_json_next(node, item)) {
        limit.keeps_defined |= cJSON_IsTrue(item);
        limit.keeps_undefined |= cJSON_IsFalse(item);
        const char *value = cJSON_IsBool(item) ? NULL : efc_json_axis_value(doc, item);
        if (value)
            EFC_ARENA_PUSH(&project->arena, limit.values, value);
    }
    EFC_ARENA_PUSH(&project->arena, project->limits, limit);
}

/* A profile's limit on a macro replaces the project's. */
static void read_limits(efc_document *doc, const cJSON *object, efc_project *project)
{
    size_t kept = 0;
    for (size_t i = 0; i < project->limits.count; i++)
        if (!efc_json_get(object, project->limits.items[i].macro.text))
            project->limits.items[kept++] = project->limits.items[i];
    project->limits.count = kept;
    for (const cJSON *member = efc_json_members(doc, object); member; member = member->next)
        read_limit(doc, member, project);
}

static void read_flags(efc_document *doc, const cJSON *object, efc_project *project)
{
    for (const cJSON *member = efc_json_members(doc, object); member; member = member->next) {
        efc_flag flag = {.name = efc_json_key(doc, member)};
        if (cJSON_IsArray(member))
            efc_json_groups(doc, member, false, &flag.rules);
        else if (efc_json_object(doc, member, EFC_FLAG_KEYS))
            efc_json_rules(doc, member, &flag.rules);
        flag.rules.flags.count = 0; /* a flag cannot list others */
        if (flag.name)
            EFC_ARENA_PUSH(&project->arena, project->flags, flag);
    }
}

static void read_factories(efc_document *doc, const cJSON *object, efc_project *project)
{
    for (const cJSON *member = efc_json_members(doc, object); member; member = member->next) {
        const char *name = efc_json_key(doc, member);
        efc_factory factory;
        if (name && efc_json_factory(doc, member, name, &factory))
            EFC_ARENA_PUSH(&project->arena, project->factories, factory);
    }
}

static void read_paths(efc_document *doc, const cJSON *list, efc_strings *out)
{
    for (const cJSON *item = efc_json_first(list); item; item = efc_json_next(list, item)) {
        const char *path = efc_json_existing_path(doc, item);
        if (path)
            EFC_ARENA_PUSH(doc->reading->arena, *out, path);
    }
}

static void read_conventions(efc_document *doc, const cJSON *object, efc_project *project)
{
    static const efc_name clip_spaces[] = {
        {"portable", SMAP_CLIP_PORTABLE}, {"native", SMAP_CLIP_NATIVE}, {0}};
    static const efc_name matrix_rules[] = {{"hlsl", SMAP_MATRIX_HLSL}, {"column", SMAP_MATRIX_COLUMN}, {0}};
    static const efc_name halves[] = {{"float", false}, {"mediump", true}, {0}};
    int value;
    if (efc_json_enum(doc, efc_json_get(object, "clipSpace"), clip_spaces, &value))
        project->clip_space = (smap_clip_space)value;
    if (efc_json_enum(doc, efc_json_get(object, "matrixRules"), matrix_rules, &value)) {
        project->matrix_rules = (smap_matrix_rules)value;
        project->matrix_rules_chosen = true;
    }
    if (efc_json_enum(doc, efc_json_get(object, "half"), halves, &value))
        project->half_is_mediump = value;
}

/* Applies the project's own keys, or a profile's. */
static void read_settings(efc_document *doc, const cJSON *object, const efc_request *request,
                          efc_project *project)
{
    /* Files that the command line replaces need not exist. */
    if (!request->variant_lists.count)
        read_paths(doc, efc_json_get(object, "variantLists"), &project->variant_lists);
    read_paths(doc, efc_json_get(object, "includeFolders"), &project->include_folders);
    const char *output = efc_json_path(doc, efc_json_get(object, "output"));
    project->output = output ? output : project->output;
    efc_json_targets(doc, efc_json_get(object, "targets"), &project->target_mask);
    efc_json_defines(doc, efc_json_bounded(doc, object, "defines"), &project->defines);
    efc_json_target_defines(doc, efc_json_get(object, "targetDefines"), project->target_defines);
    efc_json_phrases(doc, efc_json_bounded(doc, object, "skipVariants"), &project->skips);
    read_conventions(doc, object, project);
    read_cache(doc, efc_json_get(object, "cache"), &project->cache);
    read_budgets(doc, efc_json_get(object, "budgets"), project);
    read_limits(doc, efc_json_bounded(doc, object, "axes"), project);
    read_flags(doc, efc_json_bounded(doc, object, "compileFlags"), project);
    read_factories(doc, efc_json_bounded(doc, object, "vertexFactories"), project);
    efc_json_bindings(doc, efc_json_get(object, "bindings"), &project->bindings);
}

/* The profile that is asked for, or NULL. */
static const cJSON *choose_profile(efc_document *doc, const char *name)
{
    const cJSON *profiles = efc_json_get(doc->root, "profiles"), *at = profiles ? profiles : doc->root;
    const cJSON *fallback = efc_json_get(doc->root, "defaultProfile");
    if (!name && fallback) {
        name = efc_json_text(doc, fallback);
        at = fallback;
    }
    efc_buf known = {0};
    for (const cJSON *profile = efc_json_members(doc, profiles); profile; profile = profile->next) {
        efc_json_object(doc, profile, PROFILE_KEYS);
        efc_buf_printf(&known, "%s%s", known.size ? ", " : "", profile->string);
    }
    const cJSON *chosen = name ? efc_json_get(profiles, name) : NULL;
    if (name && !chosen)
        efc_document_error(doc, at, "there is no profile \"%s\"; the project has %s", name,
                           known.size ? known.data : "none");
    efc_buf_free(&known);
    return chosen;
}

static bool read_project_file(efc_project *project, const efc_request *request, efc_diags *diags)
{
    efc_reading reading = {.arena = &project->arena, .diags = diags};
    efc_document doc;
    if (efc_document_load(&doc, &reading, project->file)) {
        efc_json_object(&doc, doc.root, PROFILE_KEYS " profiles defaultProfile $schema");
        read_settings(&doc, doc.root, request, project);
        const cJSON *profile = choose_profile(&doc, request->profile),
                    *inputs = efc_json_get(profile, "inputs");
        read_settings(&doc, profile, request, project);
        inputs = inputs ? inputs : efc_json_get(doc.root, "inputs");
        if (!request->paths.count && inputs)
            read_paths(&doc, inputs, &project->inputs);
        else if (!request->paths.count)
            EFC_ARENA_PUSH(&project->arena, project->inputs, project->folder);
    }
    bool sound = !doc.failed;
    efc_document_free(&doc);
    efc_table_free(&reading.existing);
    return sound;
}

static void copy_strings(efc_arena *arena, const efc_strings *from, efc_strings *to)
{
    for (size_t i = 0; i < from->count; i++)
        EFC_ARENA_PUSH(arena, *to, efc_arena_strdup(arena, from->items[i]));
}

static void apply_defines(efc_project *project, const efc_defines *given)
{
    efc_arena *arena = &project->arena;
    for (size_t i = 0; i < given->count; i++) {
        efc_define define = {efc_arena_strdup(arena, given->items[i].name),
                             efc_arena_strdup(arena, given->items[i].value)};
        EFC_ARENA_PUSH(arena, project->defines, define);
        for (int target = 0; target < SMAP_TARGET_COUNT; target++)
            EFC_ARENA_PUSH(arena, project->target_defines[target], (efc_define){define.name, NULL});
    }
    project->defines = efc_defines_merge(arena, (efc_defines){0}, project->defines);
    for (int target = 0; target < SMAP_TARGET_COUNT; target++)
        project->target_defines[target] =
            efc_defines_merge(arena, (efc_defines){0}, project->target_defines[target]);
}

static void apply_cache_flags(efc_project *project, const efc_cache_options *given)
{
    efc_cache_options *cache = &project->cache;
    cache->disabled = given->disabled || (cache->disabled && !given->folder && !given->remote_url);
    cache->remote_read_only |= given->remote_read_only;
    if (given->folder)
        cache->folder = efc_arena_strdup(&project->arena, given->folder);
    if (given->remote_url)
        cache->remote_url = efc_arena_strdup(&project->arena, given->remote_url);
    if (given->size_limit)
        cache->size_limit = given->size_limit;
}

static const char *find_project_file(efc_arena *arena, const char *given)
{
    if (!given)
        return efc_file_stat(EFC_PROJECT_FILE).kind == EFC_FILE_MISSING ? NULL : EFC_PROJECT_FILE;
    if (efc_file_stat(given).kind == EFC_FILE_FOLDER)
        return efc_path_join(arena, given, EFC_PROJECT_FILE);
    return efc_arena_printf(arena, "%s%s", efc_is_builtin_path(given) ? "./" : "", given);
}

/* Whoever names a project's folder may expect its settings to apply. */
static void note_unread_projects(efc_project *project, const efc_strings *paths, efc_diags *diags)
{
    for (size_t i = 0; i < paths->count; i++) {
        const char *file = efc_path_join(&project->arena, paths->items[i], EFC_PROJECT_FILE);
        if (efc_file_stat(file).kind == EFC_FILE_REGULAR)
            efc_report(diags, EFC_NOTE, (efc_location){.file = file},
                       "this project file is not read; to build the project, give '--project %s' and no path",
                       paths->items[i]);
    }
}

bool efc_project_load(efc_project *project, const efc_request *request, efc_diags *diags)
{
    *project = (efc_project){.folder = ".",
                             .is_whole = !request->paths.count,
                             .target_mask = DEFAULT_TARGETS,
                             .bindings.shifts = {SMAP_NONE, SMAP_NONE, SMAP_NONE, SMAP_NONE}};
    efc_arena *arena = &project->arena;
    copy_strings(arena, &request->paths, &project->inputs);
    copy_strings(arena, &request->include_folders, &project->include_folders);
    copy_strings(arena, &request->variant_lists, &project->variant_lists);

    bool sound = true;
    project->file = find_project_file(arena, request->project_file);
    if (project->file) {
        project->folder = efc_path_folder(arena, project->file);
        sound = read_project_file(project, request, diags);
    } else if (request->profile) {
        sound = efc_fail(diags, NULL, "--profile needs a project, and there is no " EFC_PROJECT_FILE " here");
    }
    if (!project->file)
        note_unread_projects(project, &request->paths, diags);

    if (request->output)
        project->output = efc_arena_strdup(arena, request->output);
    if (request->target_mask)
        project->target_mask = request->target_mask;
    if (request->has_clip_space)
        project->clip_space = request->clip_space;
    apply_defines(project, &request->defines);
    apply_cache_flags(project, &request->cache);
    return sound;
}

void efc_project_free(efc_project *project)
{
    efc_arena_free(&project->arena);
    *project = (efc_project){0};
}
