/* A manifest holds an effect's results and what they came from, so that an unchanged effect needs
 * no preprocessing. It names no paths: it lists the searches for includes, and checking it repeats
 * them and hashes what they find. So a header that newly shadows another, or an edit that keeps a
 * file's size and time, is seen, and another checkout of the same files matches. */
#include "build/state.h"

#include <stdlib.h>

/* ---- What the results depend on ---- */

static efc_hash finish_hash(efc_buf *bytes)
{
    efc_hash hash = efc_hash_of(efc_buf_str(bytes));
    efc_buf_free(bytes);
    return hash;
}

/* Builds with other settings get manifests of their own, and so do not evict each other's. */
static efc_hash manifest_key(const efc_builder *builder, const efc_effect *effect)
{
    const efc_project *project = builder->project;
    const uint32_t settings[] = {project->target_mask,      project->clip_space,
                                 project->matrix_rules,     project->matrix_rules_chosen,
                                 project->half_is_mediump,  builder->options->no_optimise,
                                 builder->options->no_shake};
    efc_buf key = {0};
    efc_write_string(&key, "manifest");
    efc_write_hash(&key, builder->tool);
    efc_write_u64(&key, efc_cache_upload_target(builder->cache));
    efc_write_string(&key, effect->description.name);
    efc_buf_append(&key, settings, sizeof settings);
    efc_defines_write(&key, &project->defines);
    efc_binding_model_write(&key, &project->bindings);
    return finish_hash(&key);
}

static void write_root(efc_builder *builder, efc_effect_work *work, efc_buf *out, const char *path)
{
    efc_write_u32(out, path ? efc_trail_add_file(&work->trail, efc_sources_open(builder->sources, path))
                            : EFC_ABSENT);
}

static void write_pass(efc_builder *builder, efc_effect_work *work, efc_buf *out, const efc_pass *pass)
{
    for (int stage = 0; stage < SMAP_STAGE_COUNT; stage++) {
        write_root(builder, work, out, pass->stages[stage].path);
        efc_write_string(out, pass->stages[stage].entry);
        efc_defines_write(out, &pass->stages[stage].defines);
    }
    for (int target = 0; target < SMAP_TARGET_COUNT; target++)
        efc_defines_write(out, &pass->target_defines[target]);
    efc_write_u32(out, (uint32_t)pass->file_defines.count);
    for (size_t i = 0; i < pass->file_defines.count; i++) {
        efc_write_string(out, pass->file_defines.items[i].name);
        write_root(builder, work, out, pass->file_defines.items[i].path);
    }
    efc_axes_write(out, &pass->axes);
    efc_diagram_write(out, &pass->diagram, pass->built);
}

/* All that the effect says which can change its code or its warnings. It also starts the trail. */
static efc_hash hash_definition(efc_builder *builder, efc_effect_work *work)
{
    const smap_effect *description = &work->effect->description;
    efc_buf out = {0};
    efc_write_u32(&out, description->pass_count);
    for (uint32_t p = 0; p < description->pass_count; p++) {
        efc_write_u32(&out, description->passes[p].target_mask);
        write_pass(builder, work, &out, &work->effect->passes[p]);
    }
    efc_write_u32(&out, description->property_count);
    for (uint32_t i = 0; i < description->property_count; i++) {
        efc_write_string(&out, description->properties[i].name);
        efc_write_u32(&out, description->properties[i].value_count);
    }
    for (uint32_t i = 0; i < description->texture_count; i++) {
        efc_write_string(&out, description->textures[i].name);
        efc_write_u32(&out, description->textures[i].dimension);
    }
    return finish_hash(&out);
}

/* ---- The trail. Each file's identity follows the search that first finds it. ---- */

typedef struct file_cursor {
    const efc_trail *trail;
    uint32_t next;
    efc_table first_links;
} file_cursor;

/* Besides its text, __FILE__ sees a file's name and #pragma once sees which files are links to one. */
static efc_hash next_identity(file_cursor *files)
{
    const efc_source *source = files->trail->files.items[files->next];
    efc_hash name = efc_hash_string(efc_path_name(source->path));
    uint32_t first_link =
        efc_table_add(&files->first_links, (efc_hash){source->file_number, 0}, files->next++);
    return (efc_hash){source->content.low ^ name.low, source->content.high + first_link};
}

static void write_trail(efc_buf *out, efc_trail *trail, size_t root_count)
{
    file_cursor files = {.trail = trail};
    while (files.next < root_count)
        efc_write_hash(out, next_identity(&files));
    efc_write_u32(out, (uint32_t)trail->includes.count);
    for (size_t i = 0; i < trail->includes.count; i++) {
        const efc_include *include = trail->includes.items[i];
        uint32_t found = include->found ? efc_trail_add_file(trail, include->found) : EFC_ABSENT;
        efc_write_u32(out, efc_trail_add_file(trail, include->from));
        efc_write_string(out, include->name);
        efc_write_u32(out, include->angled);
        efc_write_u32(out, include->match);
        efc_write_u32(out, found);
        if (found == files.next)
            efc_write_hash(out, next_identity(&files));
    }
    efc_table_free(&files.first_links);
}

/* These three return NULL, or what has changed. */
static const char *check_new_files(efc_reader *in, efc_arena *arena, file_cursor *files)
{
    while (files->next < files->trail->files.count) {
        const char *path = files->trail->files.items[files->next]->path;
        if (!efc_hash_equal(efc_read_hash(in), next_identity(files)))
            return efc_arena_printf(arena, "'%s' has changed", path);
    }
    return NULL;
}

static const char *repeat_search(efc_reader *in, efc_sources *sources, efc_arena *arena, efc_trail *trail)
{
    uint32_t from = efc_read_u32(in);
    const char *name = efc_read_string(in);
    bool angled = efc_read_u32(in);
    uint32_t match = efc_read_u32(in), found = efc_read_u32(in);
    if (in->overrun || !name || from >= trail->files.count)
        return "its record in the cache is damaged";
    const efc_include *include = efc_sources_include(sources, trail->files.items[from], name, angled);
    if (include->match != match ||
        found != (include->found ? efc_trail_add_file(trail, include->found) : EFC_ABSENT))
        return efc_arena_printf(arena, "the include '%s' now leads elsewhere", name);
    return NULL;
}

/* It stops at the first change, so that an include which is gone does not stay a dependency. */
static const char *retrace(efc_reader *in, efc_sources *sources, efc_arena *arena, efc_trail *trail)
{
    file_cursor files = {.trail = trail};
    const char *change = check_new_files(in, arena, &files);
    for (uint32_t left = efc_read_count(in, 5 * sizeof(uint32_t)); left && !change; left--) {
        change = repeat_search(in, sources, arena, trail);
        change = change ? change : check_new_files(in, arena, &files);
    }
    efc_table_free(&files.first_links);
    return change;
}

/* ---- Warnings. A file of the trail is named by its index, since it may have moved. ---- */

static void write_location(efc_buf *out, const efc_trail *trail, efc_location at)
{
    uint32_t index = 0;
    while (index < trail->files.count && !(at.file && strcmp(trail->files.items[index]->path, at.file) == 0))
        index++;
    efc_write_u32(out, index);
    efc_write_string(out, index < trail->files.count ? NULL : at.file);
    efc_write_u32(out, at.line);
    efc_write_u32(out, at.column);
}

static efc_location read_location(efc_reader *in, const efc_trail *trail)
{
    uint32_t index = efc_read_u32(in);
    efc_location at = {.file = efc_read_string(in)};
    at.file = index < trail->files.count ? trail->files.items[index]->path : at.file;
    at.line = efc_read_u32(in);
    at.column = efc_read_u32(in);
    return at;
}

static void write_diag(efc_buf *out, const efc_trail *trail, const efc_diag *diag)
{
    efc_write_u32(out, diag->severity);
    write_location(out, trail, diag->at);
    efc_write_string(out, diag->text);
    efc_write_string(out, diag->source_line);
    efc_write_string(out, diag->example);
    efc_write_u64(out, diag->variant_count);
    efc_write_u32(out, diag->include_depth);
    for (uint32_t i = 0; i < diag->include_depth; i++)
        write_location(out, trail, diag->included_from[i]);
}

static void read_diag(efc_reader *in, efc_effect_work *work, const efc_trail *trail)
{
    efc_diag diag = {.severity = efc_read_below(in, EFC_ERROR)};
    diag.at = read_location(in, trail);
    diag.text = efc_read_string(in);
    diag.source_line = efc_read_string(in);
    diag.example = efc_read_string(in);
    diag.variant_count = efc_read_u64(in);
    diag.include_depth = efc_read_count(in, 4 * sizeof(uint32_t));
    efc_location *chain = EFC_NEW(&work->arena, efc_location, diag.include_depth);
    for (uint32_t i = 0; i < diag.include_depth; i++)
        chain[i] = read_location(in, trail);
    diag.included_from = chain;
    if (diag.text)
        efc_diags_add(&work->diags, &diag);
}

/* ---- Results ---- */

static void write_blob(efc_buf *out, efc_blob blob)
{
    efc_write_hash(out, blob.hash);
    efc_write_u32(out, blob.size);
}

static efc_blob read_blob(efc_reader *in, efc_builder *builder, efc_hash entry)
{
    efc_blob blob = {.hash = efc_read_hash(in)};
    blob.size = efc_read_u32(in);
    in->overrun |= !blob.size;
    efc_builder_add_blob(builder, blob, (efc_blob_place){.entry = entry});
    return blob;
}

static void write_results(efc_buf *out, const efc_pass_work *work)
{
    const efc_pack_pass *packed = &work->effect->packed[work->number];
    efc_write_u32(out, (uint32_t)work->programs.count);
    for (size_t i = 0; i < work->programs.count; i++)
        efc_write_hash(out, work->builder->tasks.list.items[work->programs.items[i].task].key);
    efc_write_u32(out, packed->shader_count);
    for (uint32_t i = 0; i < packed->shader_count; i++) {
        efc_write_u32(out, work->effect->costs[work->number][i]);
        for (int target = 0; target < SMAP_TARGET_COUNT; target++) {
            if (!(work->description->target_mask >> target & 1))
                continue;
            efc_write_hash(out, work->entries[i][target]);
            write_blob(out, packed->shaders[i].code[target]);
            write_blob(out, packed->shaders[i].reflection[target]);
        }
    }
    for (int stage = 0; stage < SMAP_STAGE_COUNT; stage++)
        efc_diagram_write(out, packed->diagram, packed->stages[stage]);
}

static void read_results(efc_reader *in, efc_builder *builder, efc_effect_work *work, uint32_t pass)
{
    efc_pack_pass *packed = &work->packed[pass];
    for (uint32_t left = efc_read_count(in, sizeof(efc_hash)); left; left--)
        efc_table_add(&builder->program_keys, efc_read_hash(in), 0);
    packed->shader_count = efc_read_count(in, 3 * sizeof(efc_hash));
    efc_pack_shader *shaders = EFC_NEW(&builder->build->arena, efc_pack_shader, packed->shader_count);
    uint32_t *costs = EFC_NEW(&builder->build->arena, uint32_t, packed->shader_count);
    for (uint32_t i = 0; i < packed->shader_count; i++) {
        costs[i] = efc_read_u32(in);
        for (int target = 0; target < SMAP_TARGET_COUNT; target++) {
            if (!(work->effect->description.passes[pass].target_mask >> target & 1))
                continue;
            efc_hash entry = efc_read_hash(in);
            shaders[i].code[target] = read_blob(in, builder, entry);
            shaders[i].reflection[target] = read_blob(in, builder, entry);
        }
    }
    packed->shaders = shaders;
    work->costs[pass] = costs;
    for (int stage = 0; stage < SMAP_STAGE_COUNT; stage++)
        packed->stages[stage] =
            efc_diagram_read(in, (efc_diagram *)packed->diagram, packed->shader_count + 1);
}

/* ---- The whole ---- */

/* With -g, programs hold paths; a shard has no results. */
static bool has_manifests(const efc_builder *builder)
{
    return builder->cache && !builder->options->debug && !builder->options->shard_count;
}

static const char *read_manifest(efc_reader *in, efc_builder *builder, efc_effect_work *work)
{
    if (!efc_hash_equal(efc_read_hash(in), work->definition))
        return "its passes, keywords, defines, properties or chosen variants have changed";
    efc_trail trail = {0};
    for (size_t i = 0; i < work->trail.files.count; i++)
        efc_trail_add_file(&trail, work->trail.files.items[i]);
    const char *change = retrace(in, builder->sources, &work->arena, &trail);
    for (uint32_t p = 0; !change && p < work->effect->description.pass_count; p++)
        read_results(in, builder, work, p);
    for (uint32_t left = change ? 0 : efc_read_count(in, sizeof(uint64_t)); left; left--)
        read_diag(in, work, &trail);
    efc_trail_free(&trail);
    if (change || !in->overrun)
        return change;
    efc_diags_free(&work->diags);
    return "its record in the cache is damaged";
}

bool efc_manifest_reuse(efc_builder *builder, efc_effect_work *work)
{
    work->definition = hash_definition(builder, work);
    work->root_count = work->trail.files.count;
    work->manifest_key = manifest_key(builder, work->effect);
    efc_buf bytes = {0};
    if (!has_manifests(builder))
        work->reason =
            builder->cache ? "effects are always preprocessed with -g or --shard" : "the cache is off";
    else if (!builder->reads_manifests)
        work->reason = "some of its code has left the cache";
    else if (!efc_cache_get(builder->cache, work->manifest_key, &bytes))
        work->reason = "the cache holds no build of it with these options and this effectc";
    else
        work->reason = read_manifest(&(efc_reader){.rest = efc_buf_str(&bytes)}, builder, work);
    efc_buf_free(&bytes);
    return !work->reason;
}

void efc_manifest_store(efc_builder *builder, efc_effect_work *work)
{
    if (!has_manifests(builder))
        return;
    efc_buf out = {0};
    efc_write_hash(&out, work->definition);
    write_trail(&out, &work->trail, work->root_count);
    for (uint32_t p = 0; p < work->effect->description.pass_count; p++)
        write_results(&out, &work->passes[p]);
    efc_write_u32(&out, (uint32_t)work->diags.list.count);
    for (size_t i = 0; i < work->diags.list.count; i++)
        write_diag(&out, &work->trail, &work->diags.list.items[i]);
    size_t stored = efc_cache_put(builder->cache, work->manifest_key, efc_buf_str(&out));
    efc_cache_publish(builder->cache, work->manifest_key, stored, false);
    efc_buf_free(&out);
}
