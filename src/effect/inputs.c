#include "effect/inputs.h"

#include "base/listing.h"
#include "base/path.h"
#include "effect/hints.h"
#include "hlsl/builtin.h"

#define MATERIAL_EXTENSION ".mat"

typedef struct search {
    efc_inputs *inputs;
    efc_reading *reading;
    efc_table folders_seen; /* links may lead back to one */
    uint32_t root;
    size_t prefix; /* the length of the root folder's part of a path */
} search;

efc_hash efc_file_identity(const char *path)
{
    efc_file_info info = efc_is_builtin_path(path) ? (efc_file_info){0} : efc_file_stat(path);
    return info.kind == EFC_FILE_MISSING ? efc_hash_string(path) : (efc_hash){info.inode, info.device};
}

static const char *without_extension(efc_arena *arena, const char *name)
{
    const char *dot = strrchr(efc_path_name(name), '.');
    return dot ? efc_arena_copy(arena, name, (size_t)(dot - name)) : name;
}

efc_input efc_input_of(efc_arena *arena, const char *path)
{
    const char *name = without_extension(arena, efc_path_name(path + efc_is_builtin_path(path)));
    return (efc_input){.path = path, .name = name, .root = UINT32_MAX, .was_named = true};
}

void efc_input_skip(efc_diags *diags, const efc_input *input, const char *what_it_is)
{
    efc_report(diags, input->was_named ? EFC_ERROR : EFC_NOTE, (efc_location){.file = input->path}, "%s: %s",
               input->was_named ? "cannot build this" : "skipped", what_it_is);
}

bool efc_is_input_name(const char *name)
{
    return efc_ends_with_any_case(name, EFC_EFFECT_EXTENSION) ||
           efc_ends_with_any_case(name, MATERIAL_EXTENSION);
}

static void add_file(search *s, efc_input input)
{
    input.root = s->root;
    if (!*efc_path_name(input.name))
        efc_input_skip(s->reading->diags, &input, "it has no name before its extension");
    else if (strpbrk(input.name, "\t\r\n\033"))
        efc_fail(s->reading->diags, input.path, "a name cannot hold a tab, a line break or an escape");
    else if (efc_ends_with_any_case(input.path, MATERIAL_EXTENSION))
        EFC_ARENA_PUSH(s->reading->arena, s->inputs->materials, input);
    else
        EFC_ARENA_PUSH(s->reading->arena, s->inputs->effects, input);
}

/* A path must not start as a built-in file's name does. */
static const char *path_in(efc_arena *arena, const char *folder, const char *name)
{
    if (strcmp(folder, ".") == 0 && !efc_is_builtin_path(name))
        return efc_arena_strdup(arena, name);
    char *path = EFC_NEW(arena, char, strlen(folder) + strlen(name) + 2);
    stpcpy(stpcpy(stpcpy(path, folder), strcmp(folder, "/") == 0 ? "" : "/"), name);
    return path;
}

/* Besides tools' folders: macOS's "._" files and Emacs's ".#" locks, which keep a file's extension. */
static bool is_ignored(const char *name)
{
    return strcmp(name, ".git") == 0 || strcmp(name, "node_modules") == 0 || efc_starts_with(name, "._") ||
           efc_starts_with(name, ".#");
}

/* Ours among them, which may be large and which every build changes. */
static bool is_cache(const efc_folder_entries *entries)
{
    for (size_t i = 0; i < entries->count; i++)
        if (strcmp(entries->items[i].name, "CACHEDIR.TAG") == 0)
            return true;
    return false;
}

static void search_folder(search *s, const char *folder)
{
    efc_arena *arena = s->reading->arena, scratch = {0};
    uint32_t count = (uint32_t)s->folders_seen.count;
    if (efc_table_add(&s->folders_seen, efc_file_identity(folder), count) != count)
        return;
    efc_folder_entries entries = {0};
    int error = efc_folder_read(&scratch, folder, &entries);
    if (error)
        efc_fail(s->reading->diags, folder, "cannot list this folder: %s", strerror(error));
    if (is_cache(&entries))
        entries.count = 0;
    else
        EFC_ARENA_PUSH(arena, s->inputs->folders, folder);
    for (size_t i = 0; i < entries.count; i++) {
        const efc_folder_entry *entry = &entries.items[i];
        if (is_ignored(entry->name))
            continue;
        if (entry->kind == EFC_FILE_FOLDER) {
            search_folder(s, path_in(arena, folder, entry->name));
        } else if (efc_is_input_name(entry->name)) {
            const char *path = path_in(arena, folder, entry->name);
            const char *name = efc_starts_with(path, "./") ? path + 2 : path + s->prefix;
            add_file(s, (efc_input){.path = path, .name = without_extension(arena, name)});
        }
    }
    efc_arena_free(&scratch);
}

static bool is_stock_effect(efc_arena *arena, const char *given)
{
    return efc_is_builtin_path(given) && efc_ends_with_any_case(given, EFC_EFFECT_EXTENSION ">") &&
           efc_builtin_find(efc_arena_copy(arena, given + 1, strlen(given) - 2)).data;
}

static void search_path(search *s, const char *given)
{
    efc_arena *arena = s->reading->arena;
    efc_diags *diags = s->reading->diags;
    if (is_stock_effect(arena, given)) {
        add_file(s, efc_input_of(arena, efc_arena_strdup(arena, given)));
        return;
    }
    const char *path = efc_file_stat(given).kind == EFC_FILE_MISSING ? efc_path_join(arena, ".", given)
                                                                     : efc_path_join(arena, given, "");
    efc_path_match match = efc_path_find(arena, path, &path);
    if (match == EFC_PATH_OTHER_CASE)
        efc_report(diags, EFC_WARNING, (efc_location){.file = given}, "wrong letter case; using \"%s\"",
                   path);
    path = efc_is_builtin_path(path) ? path_in(arena, ".", path) : path;

    if (match == EFC_PATH_MISSING || match == EFC_PATH_AMBIGUOUS) {
        efc_fail(diags, given, "there is no such file or folder%s",
                 match == EFC_PATH_MISSING ? efc_stock_hint(arena, given)
                                           : ", and several differ from it only in letter case");
        EFC_ARENA_PUSH(arena, s->reading->missing, path);
    } else if (efc_file_stat(path).kind == EFC_FILE_FOLDER) {
        s->prefix = strlen(path_in(arena, path, ""));
        search_folder(s, path);
    } else if (efc_is_input_name(path)) {
        add_file(s, efc_input_of(arena, path));
    } else {
        efc_fail(diags, given,
                 "an input is an " EFC_EFFECT_EXTENSION " file, a " MATERIAL_EXTENSION " file or a folder%s",
                 efc_ends_with_any_case(path, ".json") ? "; name a project file with --project" : "");
    }
}

bool efc_inputs_find(efc_inputs *inputs, efc_reading *reading, const efc_strings *paths)
{
    *inputs = (efc_inputs){0};
    size_t errors = reading->diags->error_count;
    search s = {.inputs = inputs, .reading = reading};
    for (; s.root < paths->count; s.root++)
        search_path(&s, paths->items[s.root]);
    efc_table_free(&s.folders_seen);
    return reading->diags->error_count == errors;
}
