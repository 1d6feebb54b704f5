#include "effect/catalog.h"

#include "effect/lists.h"
#include "effect/materials.h"
#include "effect/prune.h"
#include "effect/skips.h"

#include <inttypes.h>

static int compare_effects(const void *a, const void *b)
{
    return strcmp(((const efc_effect *)a)->description.name, ((const efc_effect *)b)->description.name);
}

static void take_entry(efc_catalog *catalog, const efc_entry *entry)
{
    EFC_ARENA_PUSH(&catalog->arena, catalog->effects, entry->effect);
    for (size_t i = 0; i < entry->materials.count; i++)
        EFC_ARENA_PUSH(&catalog->arena, catalog->materials, entry->materials.items[i].material);
    for (uint32_t p = 0; p < entry->effect.description.pass_count; p++)
        if (__builtin_add_overflow(catalog->variant_count, entry->descriptions[p].variant_count,
                                   &catalog->variant_count))
            catalog->variant_count = UINT64_MAX;
}

/* Prunes the sound entries and moves them to the catalog. Returns whether all were sound. */
static bool take_entries(efc_catalog *catalog, efc_library *library)
{
    bool sound = true;
    for (size_t i = 0; i < library->entries.count; i++) {
        efc_entry *entry = library->entries.items[i];
        if (entry->state == EFC_ENTRY_SOUND && efc_entry_prune(&library->loading, entry)) {
            take_entry(catalog, entry);
        } else {
            sound &= entry->state == EFC_ENTRY_ABSTRACT;
            efc_effect_free(&entry->effect);
        }
    }
    efc_sort(catalog->effects.items, catalog->effects.count, sizeof(efc_effect), compare_effects);
    efc_sort(catalog->materials.items, catalog->materials.count, sizeof(smap_material), efc_compare_strings);
    return sound;
}

static void list_dependencies(efc_catalog *catalog, const efc_library *library, const efc_inputs *inputs)
{
    efc_arena *arena = &catalog->arena;
    if (library->loading.project->file)
        EFC_ARENA_PUSH(arena, catalog->dependencies, efc_arena_strdup(arena, library->loading.project->file));
    for (size_t i = 0; i < inputs->folders.count; i++)
        EFC_ARENA_PUSH(arena, catalog->dependencies, inputs->folders.items[i]);
    for (size_t i = 0; i < library->templates.list.count; i++)
        if (!efc_is_builtin_path(library->templates.list.items[i]->file))
            EFC_ARENA_PUSH(arena, catalog->dependencies, library->templates.list.items[i]->file);
    catalog->missing = library->loading.reading.missing;
}

static bool has_axis_for(const efc_catalog *catalog, const char *macro)
{
    for (const efc_effect *effect = catalog->effects.items;
         effect < catalog->effects.items + catalog->effects.count; effect++)
        for (uint32_t p = 0; p < effect->description.pass_count; p++)
            if (efc_macro_axis(&effect->passes[p], macro) != EFC_ABSENT)
                return true;
    return false;
}

/* What only the whole catalog shows. */
static void check_whole(efc_catalog *catalog, const efc_project *project, efc_diags *diags)
{
    if (!catalog->effects.count) {
        efc_fail(diags, project->inputs.count == 1 ? project->inputs.items[0] : project->file,
                 "there is no effect to build");
        return;
    }
    for (size_t i = 0; i < project->limits.count && project->is_whole; i++) {
        efc_phrase macro = project->limits.items[i].macro;
        if (!has_axis_for(catalog, macro.text))
            efc_report(diags, EFC_WARNING, macro.at, "no effect has an axis that defines \"%s\"", macro.text);
    }
    for (size_t i = 0; i < project->skips.count && project->is_whole; i++)
        efc_skip_check_shared(&(efc_reading){.arena = &catalog->arena, .diags = diags}, catalog,
                              project->skips.items[i]);
    if (!catalog->variant_count)
        efc_report(diags, EFC_WARNING, (efc_location){.file = project->file},
                   "every variant is pruned; 'effectc variants' shows the rules");
    if (!project->max_variants || catalog->variant_count <= project->max_variants)
        return;
    efc_report(diags, EFC_ERROR, project->max_variants_at,
               "%" PRIu64 " variants are over the budget of %" PRIu64
               "; 'effectc variants' shows where they come from",
               catalog->variant_count, project->max_variants);
}

bool efc_catalog_load(efc_catalog *catalog, const efc_project *project, efc_sources *sources,
                      efc_diags *diags)
{
    *catalog = (efc_catalog){0};
    size_t errors = diags->error_count;
    efc_library library = {.loading = {{.arena = &catalog->arena, .diags = diags}, project, sources},
                           .dependencies = &catalog->dependencies};
    efc_inputs inputs;
    efc_inputs_find(&inputs, &library.loading.reading, &project->inputs);
    efc_library_add(&library, inputs.effects.items, inputs.effects.count);
    efc_materials_load(&library, &inputs);
    for (size_t i = 0; i < project->variant_lists.count; i++)
        efc_list_load(&library, project->variant_lists.items[i]);
    bool sound = take_entries(catalog, &library);
    list_dependencies(catalog, &library, &inputs);
    efc_library_free(&library);

    if (sound && diags->error_count == errors)
        check_whole(catalog, project, diags);
    return sound && diags->error_count == errors;
}

void efc_catalog_free(efc_catalog *catalog)
{
    for (size_t i = 0; i < catalog->effects.count; i++)
        efc_effect_free(&catalog->effects.items[i]);
    efc_arena_free(&catalog->arena);
    *catalog = (efc_catalog){0};
}
