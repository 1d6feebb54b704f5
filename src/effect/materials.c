#include "effect/materials.h"

#include "base/file.h"
#include "base/path.h"
#include "effect/batch.h"
#include "effect/paths.h"
#include "effect/settings.h"

#include <ctype.h>
#include <strings.h>

enum { FIRST_RENUMBERED_VERSION = 4 };

typedef struct loader {
    efc_library *library;
    efc_arena *arena;
    const efc_input *inputs;
    EFC_VEC(efc_entry *) resolved;
    efc_table by_reference; /* indices into `resolved` */
    efc_table by_name;      /* indices into the inputs */
} loader;

/* ---- Finding the effect ---- */

/* Of copies that kept its "name" key, the framework's own is the one in the editor's folder. */
static efc_entry *find_framework_effect(const efc_library *library, const char *label)
{
    for (size_t i = 0; i < library->entries.count; i++) {
        efc_entry *entry = library->entries.items[i];
        if (entry->label && strcmp(entry->label, label) == 0 && strstr(entry->effect.file, ".buildin/"))
            return entry;
    }
    return efc_library_find(library, label);
}

static efc_entry *find_old_alias(const efc_library *library, const char *reference)
{
    static const char *const aliases[][2] = {
        {"@system/blinnPhongNew", "System::Effect::BlinnPhong"},
        {"@system/blinnPhong3d", "System::Effect::BlinnPhong"},
        {"@system/particle3d", "System::Effect::Effect3D"},
    };
    for (size_t i = 0; i < EFC_COUNT(aliases); i++)
        if (strcasecmp(reference, aliases[i][0]) == 0)
            return find_framework_effect(library, aliases[i][1]);
    return NULL;
}

/* The one effect whose name ends in these folders and this name. Several are an error. */
static efc_entry *find_by_ending(const efc_library *library, efc_document *doc, const cJSON *node,
                                 const char *ending)
{
    efc_entry *found = NULL;
    for (size_t i = 0; i < library->entries.count; i++) {
        efc_entry *entry = library->entries.items[i];
        const char *name = entry->effect.description.name;
        if (!efc_ends_with_any_case(name, ending))
            continue;
        const char *tail = name + strlen(name) - strlen(ending);
        if (tail > name && tail[-1] != '/')
            continue;
        if (found) {
            efc_document_error(doc, node, "\"%s\" could be the effect \"%s\" or \"%s\"", ending,
                               found->effect.description.name, name);
            return NULL;
        }
        found = entry;
    }
    return found;
}

/* The framework's paths start from a package's or the assets' folder, somewhere above the material. */
static const char *find_upwards(efc_arena *arena, const char *file, const char *relative)
{
    for (const char *folder = efc_path_folder(arena, file);; folder = efc_path_folder(arena, folder)) {
        const char *path = efc_path_join(arena, folder, relative);
        if (efc_file_stat(path).kind == EFC_FILE_REGULAR && !efc_is_builtin_path(path))
            return path;
        if (strcmp(folder, ".") == 0 || strcmp(folder, "/") == 0 || strcmp(efc_path_name(folder), "..") == 0)
            return NULL;
    }
}

static efc_entry *require_file(loader *l, efc_document *doc, const cJSON *node)
{
    const char *path = efc_json_effect_path(doc, node);
    return path ? efc_library_require(l->library, path) : NULL;
}

/* Such as c7fb21R-abb109E-a8e91bS-54b4baR. */
static bool is_framework_uuid(const char *text)
{
    static const char shape[] = "......R-......E-......S-......R";
    for (size_t i = 0; i < sizeof shape; i++)
        if (shape[i] == '.' ? !isxdigit((unsigned char)text[i]) : text[i] != shape[i])
            return false;
    return true;
}

static efc_entry *search_effect(loader *l, efc_document *doc, const cJSON *node)
{
    const char *reference = efc_json_written_path(doc, node), *path;
    if (!reference)
        return NULL;
    bool is_path = efc_ends_with_any_case(reference, EFC_EFFECT_EXTENSION);
    if (efc_is_builtin_path(reference) ||
        (is_path && efc_path_find(l->arena, efc_json_path(doc, node), &path) != EFC_PATH_MISSING))
        return require_file(l, doc, node);

    const char *name = efc_path_join(l->arena, ".", reference);
    name = is_path ? efc_arena_copy(l->arena, name, strlen(name) - strlen(EFC_EFFECT_EXTENSION)) : name;
    efc_entry *entry = efc_library_find(l->library, reference);
    entry = entry ? entry : efc_library_find(l->library, name);
    entry = entry ? entry : find_old_alias(l->library, reference);
    if (entry)
        return entry;
    if (efc_library_is_shared(l->library, reference)) {
        efc_document_error(doc, node, "several effects are named \"%s\"; give one's path or uuid", reference);
        return NULL;
    }
    /* The oldest projects have no copy of the framework's effects, and the editor keeps the materials of
     * a deleted one. The rest of such a project should build. */
    bool is_uuid = is_framework_uuid(reference);
    if (is_uuid || efc_starts_with(reference, "@system/")) {
        efc_document_warn(doc, node, "this material is skipped: \"%s\" is %s not among the inputs", reference,
                          is_uuid ? "the uuid of an effect that is"
                                  : "the mini-game framework's own effect, which is");
        return NULL;
    }
    if ((path = find_upwards(l->arena, doc->file,
                             efc_arena_printf(l->arena, "%s" EFC_EFFECT_EXTENSION, name))) != NULL)
        return efc_library_require(l->library, path);
    entry = find_by_ending(l->library, doc, node, name);
    if (entry && !strstr(entry->effect.description.name, name))
        efc_document_warn(doc, node, "\"%s\" has the wrong letter case; using \"%s\"", reference,
                          entry->effect.description.name);
    if (!entry && !doc->failed) {
        const char *stock = efc_stock_hint(l->arena, name);
        efc_document_error(doc, node, "the effect \"%s\" is not among the inputs%s", reference,
                           *stock ? stock : efc_library_suggestion(l->library, name));
    }
    return entry;
}

/* Materials of one folder that name an effect alike share one search. */
static efc_entry *find_effect(loader *l, efc_document *doc, const cJSON *node)
{
    efc_hash key = efc_hash_string(cJSON_IsString(node) ? node->valuestring : "");
    key.high += efc_hash_of((efc_str){doc->file, (size_t)(efc_path_name(doc->file) - doc->file)}).low;
    uint32_t known = efc_table_get(&l->by_reference, key);
    if (known < l->resolved.count)
        return l->resolved.items[known];
    efc_entry *entry = search_effect(l, doc, node);
    if (entry) {
        efc_table_set(&l->by_reference, key, (uint32_t)l->resolved.count);
        EFC_ARENA_PUSH(l->arena, l->resolved, entry);
    }
    return entry;
}

/* ---- Reading ---- */

/* A later preset wins over an earlier one, so it is inherited from first. */
static void apply_presets(efc_document *doc, const cJSON *list, const efc_effect *effect,
                          smap_material *material)
{
    efc_arena *arena = doc->reading->arena;
    const smap_effect *description = &effect->description;
    EFC_VEC(const smap_material *) chosen = {0};
    for (const cJSON *item = efc_json_first(list); item && !doc->failed; item = efc_json_next(list, item)) {
        const char *name = efc_json_text(doc, item);
        const smap_material *preset = NULL;
        efc_buf known = {0};
        for (uint32_t i = 0; name && i < description->preset_count; i++)
            if (preset ? strcmp(name, description->presets[i].name) == 0
                       : strcasecmp(name, description->presets[i].name) == 0)
                preset = &description->presets[i];
        for (uint32_t i = 0; !preset && i < description->preset_count; i++)
            efc_buf_printf(&known, "%s%s", i ? ", " : "", description->presets[i].name);
        if (preset)
            EFC_ARENA_PUSH(arena, chosen, preset);
        else if (name)
            efc_document_error(doc, item, "the effect \"%s\" has no preset \"%s\"; it has %s",
                               description->name, name, known.size ? known.data : "none");
        efc_buf_free(&known);
    }
    while (chosen.count)
        efc_settings_inherit(arena, effect, material, chosen.items[--chosen.count]);
}

static bool holds_only_editor_info(const cJSON *root)
{
    return root->child && !root->child->next && strcmp(root->child->string, "editorInfo") == 0;
}

static void read_material(loader *l, efc_document *doc, const efc_input *input)
{
    const cJSON *root = doc->root;
    if (holds_only_editor_info(root)) {
        efc_input_skip(doc->reading->diags, input, "it holds nothing but editorInfo");
        return;
    }
    efc_json_object(doc, root, "effect " EFC_SETTING_KEYS " editorInfo preset version $schema");
    const cJSON *reference = efc_json_require(doc, root, "effect");
    efc_entry *entry = reference ? find_effect(l, doc, reference) : NULL;
    if (entry && entry->state == EFC_ENTRY_ABSTRACT)
        efc_document_error(doc, reference, "\"%s\" is abstract; name an effect that extends it",
                           entry->effect.description.name);
    if (!entry || entry->state != EFC_ENTRY_SOUND)
        return;

    int64_t version = 0;
    efc_json_integer(doc, efc_json_get(efc_json_get(root, "editorInfo"), "assetVersion"), 0, INT32_MAX,
                     &version);
    smap_material material =
        efc_json_settings(doc, root, &entry->effect, l->library->loading.sources,
                          version >= FIRST_RENUMBERED_VERSION ? EFC_NEW_NUMBERS : EFC_OLD_NUMBERS);
    material.name = input->name;
    apply_presets(doc, efc_json_bounded(doc, root, "preset"), &entry->effect, &material);
    /* False cannot be told from unset once it is read. */
    efc_json_bool(doc, efc_json_get(root, "useInstance"), &material.use_instance);
    if (!doc->failed)
        EFC_ARENA_PUSH(l->arena, entry->materials, (efc_material_file){material, input->path});
}

/* What another program's file of this extension is, or NULL. */
static const char *foreign_kind(const efc_buf *text, const char *read_failure)
{
    if (efc_starts_with(efc_buf_str(text).data, "%YAML"))
        return "it is a Unity material, in YAML";
    bool is_binary =
        read_failure && text->size > 1 && !memchr(text->data, '{', 2) && memchr(text->data, 0, text->size);
    return is_binary ? "it is a binary file, not JSON" : NULL;
}

/* Whether the name is free. Inputs may overlap, so a second path to the same file is no error. */
static bool claim_name(loader *l, const efc_input *input)
{
    const efc_input *owner =
        &l->inputs[efc_table_add(&l->by_name, efc_hash_string(input->name), (uint32_t)(input - l->inputs))];
    if (owner != input && !efc_hash_equal(efc_file_identity(owner->path), efc_file_identity(input->path)))
        efc_fail(l->library->loading.reading.diags, input->path,
                 "two materials are named \"%s\"; the other is %s", input->name, owner->path);
    return owner == input;
}

static void use_document(void *user, const efc_input *input, efc_document *doc, const char *failure)
{
    loader *l = user;
    const char *kind = foreign_kind(&doc->text, failure);
    EFC_ARENA_PUSH(l->arena, *l->library->dependencies, input->path);
    if (kind)
        efc_input_skip(doc->reading->diags, input, kind);
    else if (claim_name(l, input) && efc_document_finish(doc, failure))
        read_material(l, doc, input);
}

void efc_materials_load(efc_library *library, const efc_inputs *inputs)
{
    efc_reading *reading = &library->loading.reading;
    loader l = {.library = library, .arena = reading->arena, .inputs = inputs->materials.items};
    efc_batch_read(reading, l.inputs, inputs->materials.count, use_document, &l);
    efc_table_free(&l.by_reference);
    efc_table_free(&l.by_name);
}
