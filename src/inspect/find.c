#include "inspect/find.h"

#include "base/path.h"
#include "base/text.h"

static const char *suggestion(efc_arena *arena, const char *nearest, const char *otherwise)
{
    return nearest ? efc_arena_printf(arena, "; did you mean '%s'?", nearest) : otherwise;
}

/* ---- Effects and materials ---- */

static efc_strings list_names(efc_archive *archive, efc_arena *arena, bool of_effects)
{
    efc_strings names = {0};
    uint32_t count = of_effects ? archive->info.effect_count : archive->info.material_count;
    for (uint32_t i = 0; i < count && !archive->failed; i++) {
        const smap_effect *effect = of_effects ? efc_archive_effect(archive, i) : NULL;
        const smap_material *material = of_effects ? NULL : efc_archive_material(archive, i);
        if (effect || material)
            EFC_ARENA_PUSH(arena, names, efc_arena_strdup(arena, effect ? effect->name : material->name));
        smap_free(archive->map, effect);
        smap_free(archive->map, material);
    }
    return names;
}

/* Users often give the file in place of the name. */
static const char *nearest_name(efc_arena *arena, const char *name, efc_strings names)
{
    if (names.count == 1)
        return names.items[0];
    const char *nearest = efc_text_nearest(name, names.items, names.count), *file = efc_path_name(name);
    return nearest
               ? nearest
               : efc_text_nearest(efc_arena_copy(arena, file, strcspn(file, ".")), names.items, names.count);
}

static bool find(efc_archive *archive, bool is_effect, const char *name, uint32_t *index)
{
    if (archive->failed)
        return false;
    smap_result result = (is_effect ? smap_effect_find : smap_material_find)(archive->map, name, index);
    if (result != SMAP_ERROR_NOT_FOUND)
        return efc_archive_check(archive, result);
    efc_arena arena = {0};
    const char *nearest = nearest_name(&arena, name, list_names(archive, &arena, is_effect));
    if (!archive->failed)
        archive->failed = !efc_fail(archive->diags, archive->path, "there is no %s '%s'%s",
                                    is_effect ? "effect" : "material", name,
                                    suggestion(&arena, nearest, "; 'effectc inspect' lists them"));
    efc_arena_free(&arena);
    return false;
}

const smap_effect *efc_archive_find_effect(efc_archive *archive, const char *name)
{
    uint32_t index;
    return find(archive, true, name, &index) ? efc_archive_effect(archive, index) : NULL;
}

const smap_material *efc_archive_find_material(efc_archive *archive, const char *name)
{
    uint32_t index;
    return find(archive, false, name, &index) ? efc_archive_material(archive, index) : NULL;
}

/* ---- Keywords ---- */

/* A keyword that the loader understands changes one of two opposite keys, unless its axis has no bits. */
static bool has_keyword(const smap_pass *pass, const char *keyword)
{
    smap_key low = 0, high = UINT64_MAX;
    bool known = smap_key_resolve(pass, &keyword, 1, &low) != SMAP_OK ||
                 smap_key_resolve(pass, &keyword, 1, &high) != SMAP_OK || low != 0 || high != UINT64_MAX;
    for (uint32_t a = 0; a < pass->axis_count; a++)
        known |= strcmp(pass->axes[a].keywords[0], keyword) == 0;
    return known;
}

static const char *nearest_keyword(efc_arena *arena, const smap_effect *effect, const char *keyword)
{
    efc_strings all = {0};
    for (const smap_pass *pass = effect->passes; pass < effect->passes + effect->pass_count; pass++)
        for (const smap_axis *axis = pass->axes; axis < pass->axes + pass->axis_count; axis++)
            for (uint32_t m = 0; m < axis->keyword_count; m++)
                if (*axis->keywords[m])
                    EFC_ARENA_PUSH(arena, all, axis->keywords[m]);
    return efc_text_nearest(keyword, all.items, all.count);
}

void efc_archive_check_keywords(efc_archive *archive, const smap_effect *effect, efc_strings keywords)
{
    efc_arena arena = {0};
    for (size_t k = 0; k < keywords.count; k++) {
        uint32_t p = 0;
        while (p < effect->pass_count && !has_keyword(&effect->passes[p], keywords.items[k]))
            p++;
        if (p == effect->pass_count)
            efc_report(archive->diags, EFC_WARNING, (efc_location){.file = archive->path},
                       "effect '%s' has no keyword '%s'%s", effect->name, keywords.items[k],
                       suggestion(&arena, nearest_keyword(&arena, effect, keywords.items[k]), ""));
    }
    efc_arena_free(&arena);
}
