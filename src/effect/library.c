#include "effect/library.h"

#include "effect/batch.h"
#include "effect/settings.h"

#include <stdlib.h>

/* In by_alias, in place of an entry's index. */
#define SHARED_ALIAS (EFC_ABSENT - 1)

static efc_entry *entry_at(const efc_library *library, uint32_t index)
{
    return index < library->entries.count ? library->entries.items[index] : NULL;
}

efc_entry *efc_library_find(const efc_library *library, const char *name)
{
    efc_hash key = efc_hash_string(name);
    efc_entry *entry = entry_at(library, efc_table_get(&library->by_name, key));
    return entry ? entry : entry_at(library, efc_table_get(&library->by_alias, key));
}

bool efc_library_is_shared(const efc_library *library, const char *name)
{
    return efc_table_get(&library->by_alias, efc_hash_string(name)) == SHARED_ALIAS;
}

const char *efc_library_suggestion(const efc_library *library, const char *name)
{
    efc_strings names = {0};
    for (size_t i = 0; i < library->entries.count; i++)
        EFC_PUSH(names, library->entries.items[i]->effect.description.name);
    const char *suggestion = efc_suggestion(library->loading.reading.arena, name, names.items, names.count);
    free((void *)names.items);
    return suggestion;
}

/* ---- Names: each function is about the last entry ---- */

static void drop_alias(smap_effect *effect, const char *alias)
{
    const char **aliases = (const char **)effect->aliases;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < effect->alias_count; i++)
        if (strcmp(aliases[i], alias) != 0)
            aliases[kept++] = aliases[i];
    effect->alias_count = kept;
}

/* The mini-game editor tells effects apart by uuid, and copies one with its "name" key. */
static bool may_share(const efc_entry *a, const efc_entry *b, const char *name)
{
    return a->uuid && b->uuid && strcmp(a->uuid, name) != 0 && strcmp(b->uuid, name) != 0 &&
           strcmp(a->effect.description.name, b->effect.description.name) != 0;
}

static bool claim_name(efc_library *library, efc_table *table, efc_phrase name)
{
    uint32_t index = (uint32_t)library->entries.count - 1;
    efc_entry *entry = library->entries.items[index], *owner = efc_library_find(library, name.text);
    efc_diags *diags = library->loading.reading.diags;
    efc_hash key = efc_hash_string(name.text);
    if (owner && owner != entry) {
        if (!may_share(owner, entry, name.text)) {
            efc_report(diags, EFC_ERROR, name.at, "two effects are named \"%s\"; the other is %s", name.text,
                       owner->effect.file);
            return false;
        }
        efc_report(diags, EFC_WARNING, name.at,
                   "%s is named \"%s\" too, so that is no alias; use an effect's path or uuid",
                   owner->effect.file, name.text);
        drop_alias(&owner->effect.description, name.text);
        efc_table_set(&library->by_alias, key, SHARED_ALIAS);
    }
    if (table == &library->by_name || !efc_library_is_shared(library, name.text))
        efc_table_set(table, key, index);
    return true;
}

/* The uuid in the editor's ".meta" file. Other tools write such files too, so a foreign one is no error. */
static const char *read_uuid(efc_library *library, const char *effect_file)
{
    efc_reading *reading = &library->loading.reading;
    if (efc_is_builtin_path(effect_file))
        return NULL;
    efc_diags unheard = {0};
    efc_reading quiet = {.arena = reading->arena, .diags = &unheard};
    efc_document doc;
    const char *uuid = NULL;
    if (!efc_document_read(&doc, &quiet, efc_arena_printf(reading->arena, "%s.meta", effect_file))) {
        EFC_ARENA_PUSH(reading->arena, *library->dependencies, doc.file);
        uuid = efc_document_parse(&doc) ? efc_json_text(&doc, efc_json_get(doc.root, "uuid")) : NULL;
    }
    efc_document_free(&doc);
    efc_diags_free(&unheard);
    return uuid;
}

static bool claim_aliases(efc_library *library, efc_entry *entry, efc_phrase label)
{
    efc_effect *effect = &entry->effect;
    efc_phrase names[] = {label, {entry->uuid, {.file = effect->file}}};
    const char **aliases = EFC_NEW(library->loading.reading.arena, const char *, EFC_COUNT(names));
    bool sound = true;
    for (size_t i = 0; i < EFC_COUNT(names); i++) {
        if (!names[i].text)
            continue;
        if (!efc_library_find(library, names[i].text) && !efc_library_is_shared(library, names[i].text))
            aliases[effect->description.alias_count++] = names[i].text;
        sound &= claim_name(library, &library->by_alias, names[i]);
    }
    effect->description.aliases = aliases;
    return sound;
}

/* ---- From a draft to an effect ---- */

static bool read_presets(efc_library *library, const efc_draft *draft, efc_effect *effect)
{
    smap_material *presets = EFC_NEW(library->loading.reading.arena, smap_material, draft->presets.count);
    efc_table seen = {0};
    uint32_t count = 0;
    bool sound = true;
    for (size_t i = draft->presets.count; i-- > 0;) {
        efc_excerpt preset = draft->presets.items[i];
        const char *name = efc_json_key(preset.doc, preset.node);
        if (name && efc_json_object(preset.doc, preset.node, EFC_SETTING_KEYS) &&
            efc_table_add(&seen, efc_hash_string(name), count) == count) {
            presets[count] =
                efc_json_settings(preset.doc, preset.node, effect, library->loading.sources, EFC_NAMES_ONLY);
            presets[count++].name = name;
        }
        sound &= !preset.doc->failed;
    }
    efc_table_free(&seen);
    efc_sort(presets, count, sizeof *presets, efc_compare_strings);
    effect->description.presets = presets;
    effect->description.preset_count = count;
    return sound;
}

static void warn_of_idle_switches(efc_reading *reading, const efc_effect *effect)
{
    for (size_t i = 0; i < effect->parameters.switches.count; i++) {
        efc_phrase keyword = effect->parameters.switches.items[i];
        if (!efc_is_builtin_path(keyword.at.file) && !efc_effect_keyword(effect, efc_str_of(keyword.text)))
            efc_report(reading->diags, EFC_WARNING, keyword.at, "no pass has the keyword \"%s\"%s",
                       keyword.text,
                       efc_keyword_suggestion(reading->arena, effect->passes, effect->description.pass_count,
                                              keyword.text));
    }
}

static void warn_of_idle_surface(efc_loading *loading, const efc_effect *effect)
{
    for (uint32_t p = 0; p < effect->description.pass_count; p++)
        if (efc_pass_mentions(&effect->passes[p], loading->sources, "EFFECT_SURFACE"))
            return;
    efc_report(loading->reading.diags, EFC_WARNING, (efc_location){.file = effect->file},
               "\"surface\" is ignored, since no shader of this effect has #include EFFECT_SURFACE");
}

static bool expand(efc_library *library, const efc_draft *draft, efc_entry *entry)
{
    efc_arena *arena = library->loading.reading.arena;
    efc_effect *effect = &entry->effect;
    smap_effect *description = &effect->description;
    description->render_queue = draft->render_queue;
    description->properties = draft->parameters.properties.items;
    description->property_count = (uint32_t)draft->parameters.properties.count;
    description->textures = draft->parameters.textures.items;
    description->texture_count = (uint32_t)draft->parameters.textures.count;
    description->pass_count = (uint32_t)draft->passes.count;
    description->passes = entry->descriptions = EFC_NEW(arena, smap_pass, draft->passes.count);
    effect->passes = EFC_NEW(arena, efc_pass, draft->passes.count);
    entry->listings = EFC_NEW(arena, efc_listing, draft->passes.count);

    bool sound = true;
    for (size_t p = 0; p < draft->passes.count; p++)
        sound &= efc_pass_expand(&library->loading, draft, &draft->passes.items[p], &effect->passes[p],
                                 &entry->descriptions[p]);
    if (sound)
        warn_of_idle_switches(&library->loading.reading, effect);
    if (sound && draft->surface)
        warn_of_idle_surface(&library->loading, effect);
    return sound && read_presets(library, draft, effect);
}

static void add_entry(efc_library *library, const efc_input *input, efc_document *doc)
{
    efc_arena *arena = library->loading.reading.arena;
    efc_entry *entry = EFC_NEW(arena, efc_entry, 1);
    *entry =
        (efc_entry){.root = input->root, .effect = {.file = input->path, .description.name = input->name}};
    EFC_ARENA_PUSH(arena, library->entries, entry);

    efc_draft draft;
    bool sound = efc_draft_read(&draft, doc, &library->templates);
    entry->effect.parameters = draft.parameters;
    entry->label = draft.alias.text;
    entry->uuid = read_uuid(library, input->path);
    sound &= claim_name(library, &library->by_name, (efc_phrase){input->name, {.file = input->path}});
    sound &= claim_aliases(library, entry, draft.alias);
    if (sound && draft.is_abstract)
        entry->state = EFC_ENTRY_ABSTRACT;
    else if (sound && expand(library, &draft, entry))
        entry->state = EFC_ENTRY_SOUND;
}

static void use_document(void *user, const efc_input *input, efc_document *doc, const char *failure)
{
    efc_library *library = user;
    efc_hash identity = efc_file_identity(input->path);
    const efc_entry *entry = entry_at(library, efc_table_get(&library->by_file, identity));
    /* Inputs may overlap. Within one folder, though, a link to an effect is an effect of its own. */
    if (entry && entry->root != input->root)
        return;
    if (!efc_is_builtin_path(input->path))
        EFC_ARENA_PUSH(doc->reading->arena, *library->dependencies, input->path);
    if (efc_document_finish(doc, failure) && efc_is_compiled_effect(doc->root)) {
        efc_input_skip(doc->reading->diags, input, "it is a compiled effect, not a source");
        return;
    }
    efc_table_add(&library->by_file, identity, (uint32_t)library->entries.count);
    add_entry(library, input, doc);
}

void efc_library_add(efc_library *library, const efc_input *inputs, size_t count)
{
    efc_batch_read(&library->loading.reading, inputs, count, use_document, library);
}

static bool same_text(efc_reading *reading, const char *a, const char *b)
{
    efc_document first, second;
    bool read = !efc_document_read(&first, reading, a);
    read &= !efc_document_read(&second, reading, b);
    bool same = read && efc_str_equal(efc_buf_str(&first.text), efc_buf_str(&second.text));
    efc_document_free(&first);
    efc_document_free(&second);
    return same;
}

efc_entry *efc_library_require(efc_library *library, const char *path)
{
    efc_input input = efc_input_of(library->loading.reading.arena, path);
    /* The stock effects may be among the inputs as files. */
    efc_entry *namesake = efc_is_builtin_path(path) ? efc_library_find(library, input.name) : NULL;
    if (namesake && same_text(&library->loading.reading, path, namesake->effect.file))
        return namesake;
    efc_hash identity = efc_file_identity(path);
    if (efc_table_get(&library->by_file, identity) == EFC_ABSENT)
        efc_library_add(library, &input, 1);
    return entry_at(library, efc_table_get(&library->by_file, identity));
}

void efc_library_free(efc_library *library)
{
    efc_table_free(&library->by_name);
    efc_table_free(&library->by_alias);
    efc_table_free(&library->by_file);
    efc_table_free(&library->loading.reading.existing);
    efc_templates_free(&library->templates);
}

void efc_effect_free(efc_effect *effect)
{
    for (uint32_t p = 0; p < effect->description.pass_count; p++)
        efc_pass_free(&effect->passes[p]);
    efc_parameters_free(&effect->parameters);
}
