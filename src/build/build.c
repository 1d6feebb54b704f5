#include "build/state.h"

#include "base/system.h"

#include <inttypes.h>
#include <stdlib.h>

/* ---- Blobs ---- */

void efc_builder_add_blob(efc_builder *builder, efc_blob blob, efc_blob_place place)
{
    uint32_t index = efc_table_add(&builder->blobs_by_hash, blob.hash, (uint32_t)builder->blobs.count);
    if (index == builder->blobs.count)
        EFC_PUSH(builder->blobs, place);
    else if (place.bytes.size)
        builder->blobs.items[index] = place;
}

static bool take_if_wanted(efc_str bytes, efc_blob blob, char *into)
{
    bool wanted = bytes.size == blob.size && efc_hash_equal(efc_hash_of(bytes), blob.hash);
    if (wanted)
        memcpy(into, bytes.data, bytes.size);
    return wanted;
}

static bool fetch_blob(void *user, efc_blob blob, char *into)
{
    const efc_builder *builder = user;
    const efc_blob_place *place = &builder->blobs.items[efc_table_get(&builder->blobs_by_hash, blob.hash)];
    if (place->bytes.size) {
        efc_spool_copy(&builder->tasks.spool, place->bytes, into);
        return true;
    }
    efc_buf entry = {0};
    efc_arena scratch = {0};
    efc_job_result result;
    bool found = false;
    if (efc_cache_get(builder->cache, place->entry, &entry) &&
        efc_job_result_read(efc_buf_str(&entry), &scratch, &result))
        for (int target = 0; target < SMAP_TARGET_COUNT && !found; target++)
            found = take_if_wanted(result.code[target], blob, into) ||
                    take_if_wanted(result.reflection[target], blob, into);
    efc_arena_free(&scratch);
    efc_buf_free(&entry);
    return found;
}

/* ---- One attempt ---- */

static efc_hash identify_tool(void)
{
    efc_buf identity = {0};
    efc_write_string(&identity, EFC_VERSION);
    efc_write_bytes(&identity, efc_program_build_id());
    efc_write_string(&identity, efc_frontend_version());
    efc_write_string(&identity, efc_optimise_version());
    efc_write_string(&identity, efc_translate_version());
    efc_hash hash = efc_hash_of(efc_buf_str(&identity));
    efc_buf_free(&identity);
    return hash;
}

static bool pack(efc_builder *builder)
{
    efc_build *build = builder->build;
    uint64_t start = efc_now_us();
    efc_pack_input input = {
        .effects = build->effects,
        .effect_count = (uint32_t)build->catalog.effects.count,
        .materials = build->catalog.materials.items,
        .material_count = (uint32_t)build->catalog.materials.count,
        .clip_space = builder->project->clip_space,
        .matrix_rules = builder->project->matrix_rules,
        .fetch = fetch_blob,
        .user = builder,
        .cache = builder->cache,
        .tool = builder->tool,
        .threads = efc_tasks_take_threads(&builder->tasks,
                                          builder->options->jobs ? builder->options->jobs : efc_cpu_count()),
    };
    bool packed = efc_pack(&input, &build->archive, builder->diags);
    efc_trace_span(&builder->trace, 0, "pack", NULL, start, efc_now_us());
    return packed;
}

static void free_results(efc_build *build)
{
    for (size_t e = 0; build->effects && e < build->catalog.effects.count; e++)
        for (uint32_t p = 0; build->effects[e].passes && p < build->effects[e].description->pass_count; p++)
            efc_diagram_free((efc_diagram *)build->effects[e].passes[p].diagram);
    efc_buf_free(&build->archive);
}

/* `settings` has its first fields set. Returns false with no error if a reused effect's code has
 * left the cache. */
static bool attempt(const efc_builder *settings)
{
    efc_builder builder = *settings;
    efc_build *build = builder.build;
    free_results(build);
    build->effects = EFC_NEW(&build->arena, efc_pack_effect, build->catalog.effects.count);
    build->shader_costs = EFC_NEW(&build->arena, const uint32_t **, build->catalog.effects.count);
    build->stats.effects_reused = 0;
    efc_tasks_init(&builder.tasks, builder.options, builder.tool, builder.cache, &builder.trace);
    efc_builder_run_effects(&builder);
    efc_tasks_stop(&builder.tasks);
    bool ok = !builder.failed && !builder.stopped && (builder.options->shard_count || pack(&builder));

    build->stats.programs = builder.program_keys.count;
    build->stats.compiled += builder.tasks.run[EFC_JOB_COMPILE];
    build->stats.translated += builder.tasks.run[EFC_JOB_TRANSLATE];
    efc_tasks_free(&builder.tasks);
    efc_shaker_free(&builder.shaker);
    efc_table_free(&builder.programs_by_atoms);
    efc_table_free(&builder.program_keys);
    efc_table_free(&builder.blobs_by_hash);
    free(builder.blobs.items);
    return ok;
}

/* ---- The whole build ---- */

static void pass_on(efc_diags *to, efc_diags *from, bool warnings_are_errors)
{
    for (size_t i = 0; i < from->list.count; i++) {
        efc_diag diag = from->list.items[i];
        if (warnings_are_errors && diag.severity == EFC_WARNING) {
            diag.severity = EFC_ERROR;
            diag.text = efc_arena_printf(&from->arena, "%s [-Werror]", diag.text);
        }
        efc_diags_add(to, &diag);
    }
    efc_diags_free(from);
}

static bool compile_catalog(efc_builder *builder, efc_diags *diags)
{
    efc_diags found = {0}, about_cache = {0};
    builder->diags = &found;
    builder->tool = identify_tool();
    builder->cache = efc_cache_open(&builder->project->cache, &about_cache);
    builder->shaker.keeps_all = builder->options->no_shake;
    builder->reads_manifests = true;
    bool ok = attempt(builder);
    if (!ok && !found.error_count && !builder->failed) {
        efc_diags_free(&found);
        builder->reads_manifests = false;
        ok = attempt(builder);
    }
    uint64_t start = efc_now_us();
    efc_cache_close(builder->cache);
    efc_trace_span(&builder->trace, 0, "close cache", NULL, start, efc_now_us());
    pass_on(diags, &found, builder->options->warnings_are_errors);
    pass_on(diags, &about_cache, false);
    if (builder->build->stats.compiled && efc_jobserver_was_withheld())
        efc_report(diags, EFC_NOTE, (efc_location){0},
                   "make did not share its jobs, so effectc used every processor; "
                   "start the recipe with '+', or give -j");
    builder->diags = NULL;
    return ok;
}

static void list_dependencies(efc_build *build, const efc_sources *sources)
{
    efc_arena *arena = &build->arena;
    for (size_t i = 0; i < build->catalog.dependencies.count; i++)
        EFC_ARENA_PUSH(arena, build->dependencies, build->catalog.dependencies.items[i]);
    for (size_t i = 0; i < build->catalog.missing.count; i++)
        EFC_ARENA_PUSH(arena, build->dependencies, build->catalog.missing.items[i]);
    for (size_t i = 0; i < sources->files.count; i++)
        if (!sources->files.items[i]->is_builtin)
            EFC_ARENA_PUSH(arena, build->dependencies,
                           efc_arena_strdup(arena, sources->files.items[i]->path));
    for (size_t i = 0; i < sources->absent.count; i++)
        EFC_ARENA_PUSH(arena, build->dependencies, efc_arena_strdup(arena, sources->absent.items[i]));
}

bool efc_build_run(efc_build *build, const efc_project *project, const efc_build_options *options,
                   efc_diags *diags)
{
    *build = (efc_build){0};
    size_t errors_before = diags->error_count;
    efc_builder builder = {.build = build,
                           .project = project,
                           .options = options,
                           .sources = efc_sources_create(&project->include_folders),
                           .trace = efc_trace_begin(options->trace)};
    efc_diags about_input = {0};
    builder.failed = !efc_catalog_load(&build->catalog, project, builder.sources, &about_input);
    pass_on(diags, &about_input, options->warnings_are_errors);
    build->stats.variants = build->catalog.variant_count;
    efc_trace_span(&builder.trace, 0, "load", NULL, builder.trace.origin, efc_now_us());

    bool ok = (!builder.failed || options->keep_going) && compile_catalog(&builder, diags);
    if (ok && project->max_archive_bytes && build->archive.size > project->max_archive_bytes)
        efc_fail(diags, project->file,
                 "the archive would have %zu bytes, which is over the budget of %" PRIu64,
                 build->archive.size, project->max_archive_bytes);
    list_dependencies(build, builder.sources);
    efc_sources_free(builder.sources);
    efc_trace_end(&builder.trace, &build->trace);
    return ok && diags->error_count == errors_before;
}

void efc_build_free(efc_build *build)
{
    free_results(build);
    efc_catalog_free(&build->catalog);
    efc_buf_free(&build->trace);
    efc_arena_free(&build->arena);
    *build = (efc_build){0};
}
