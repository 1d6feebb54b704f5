#include "hlsl/source.h"

#include "base/file.h"
#include "base/text.h"
#include "hlsl/builtin.h"

#include <stdlib.h>

efc_sources *efc_sources_create(const efc_strings *include_folders)
{
    efc_sources *sources = efc_alloc(1, sizeof *sources);
    efc_atoms_init(&sources->atoms);
    sources->include_folders = include_folders;
    return sources;
}

void efc_sources_free(efc_sources *sources)
{
    if (!sources)
        return;
    for (size_t i = 0; i < sources->files.count; i++) {
        efc_outline_free(&sources->files.items[i]->outline);
        free(sources->files.items[i]->line_starts.items);
    }
    efc_table *tables[] = {&sources->by_path, &sources->by_place, &sources->by_inode, &sources->by_search,
                           &sources->mentions};
    for (size_t i = 0; i < EFC_COUNT(tables); i++)
        efc_table_free(tables[i]);
    efc_atoms_free(&sources->atoms);
    efc_arena_free(&sources->arena);
    free(sources);
}

/* ---- Opening ---- */

static efc_source *add_source(efc_sources *sources, const char *path)
{
    efc_source *source = EFC_NEW(&sources->arena, efc_source, 1);
    source->number = source->file_number = (uint32_t)sources->files.count;
    source->path = efc_arena_strdup(&sources->arena, path);
    source->text = efc_str_of("");
    EFC_ARENA_PUSH(&sources->arena, sources->files, source);
    return source;
}

/* Resolves the ".." steps of a path that is not on disk. */
static const char *collapse(efc_arena *arena, const char *path)
{
    const char *up = strstr(path, "/../");
    if (!up)
        return path;
    const char *parent = efc_path_folder(arena, efc_arena_copy(arena, path, (size_t)(up - path)));
    return collapse(arena, efc_path_join(arena, parent, up + strlen("/../")));
}

static efc_str builtin_header(efc_sources *sources, efc_str name)
{
    enum { LONGEST_NAME = 256 };
    if (name.size > LONGEST_NAME)
        return (efc_str){0};
    return efc_builtin_find(
        collapse(&sources->arena, efc_arena_printf(&sources->arena, "include/%.*s", EFC_FMT(name))));
}

static efc_str unbracketed(const char *path)
{
    return (efc_str){path + 1, strlen(path) - 2};
}

static efc_source *open_builtin(efc_sources *sources, const char *path)
{
    efc_str text = builtin_header(sources, unbracketed(path));
    uint32_t fresh = (uint32_t)sources->files.count;
    uint32_t known =
        text.data ? efc_table_add(&sources->by_place, (efc_hash){(uintptr_t)text.data, 0}, fresh) : fresh;
    if (known != fresh)
        return sources->files.items[known];
    efc_source *source = add_source(sources, path);
    source->is_builtin = true;
    if (text.data)
        source->text = text;
    else
        source->fault = "there is no such built-in file";
    source->content = efc_hash_of(source->text);
    return source;
}

static efc_source *open_file(efc_sources *sources, const char *path)
{
    /* Paths that lead to one name in one folder are one source. A link in another folder is not,
     * since its includes are looked for there. */
    efc_file_info folder = efc_file_stat(efc_path_folder(&sources->arena, path)), file = efc_file_stat(path);
    efc_hash place = efc_hash_string(efc_path_name(path));
    place = (efc_hash){place.low ^ folder.device, place.high ^ folder.inode};
    uint32_t fresh = (uint32_t)sources->files.count;
    uint32_t known = file.kind == EFC_FILE_MISSING ? fresh : efc_table_add(&sources->by_place, place, fresh);
    if (known != fresh)
        return sources->files.items[known];

    efc_source *source = add_source(sources, path);
    efc_buf text = {0};
    source->fault = efc_arena_strdup(&sources->arena, efc_text_read(path, &text));
    if (!source->fault) {
        source->text = (efc_str){efc_arena_copy(&sources->arena, text.data, text.size), text.size};
        source->content = efc_hash_of(source->text);
        source->file_number = efc_table_add(&sources->by_inode, (efc_hash){file.device, file.inode}, fresh);
    }
    efc_buf_free(&text);
    return source;
}

efc_source *efc_sources_open(efc_sources *sources, const char *path)
{
    efc_hash key = efc_hash_string(path);
    uint32_t known = efc_table_get(&sources->by_path, key);
    if (known != EFC_ABSENT)
        return sources->files.items[known];
    bool bracketed = path[0] == '<' && efc_ends_with_any_case(path, ">");
    efc_source *source = bracketed ? open_builtin(sources, path) : open_file(sources, path);
    efc_table_set(&sources->by_path, key, source->number);
    return source;
}

const efc_outline *efc_source_outline(efc_sources *sources, efc_source *source)
{
    if (!source->has_outline)
        source->outline = efc_outline_make(&sources->atoms, source->text);
    source->has_outline = true;
    return &source->outline;
}

/* ---- Searching ---- */

static bool find_builtin(efc_sources *sources, efc_include *include, const char *folder)
{
    const char *name = efc_path_join(&sources->arena, folder, include->name);
    if (!builtin_header(sources, efc_str_of(name)).data)
        return false;
    include->match = EFC_PATH_EXACT;
    include->found = efc_sources_open(sources, efc_arena_printf(&sources->arena, "<%s>", name));
    return true;
}

static bool find_file(efc_sources *sources, efc_include *include, const char *path, bool any_case)
{
    efc_path_match match = any_case ? efc_path_find(&sources->arena, path, &path) : EFC_PATH_EXACT;
    efc_file_kind kind = efc_file_stat(path).kind;
    if (match != EFC_PATH_AMBIGUOUS && (kind == EFC_FILE_MISSING || kind == EFC_FILE_FOLDER)) {
        if (!any_case && kind == EFC_FILE_MISSING)
            EFC_ARENA_PUSH(&sources->arena, sources->absent, path);
        return false;
    }
    include->match = match;
    include->found = match == EFC_PATH_AMBIGUOUS ? NULL : efc_sources_open(sources, path);
    return true;
}

static bool find_on_disk(efc_sources *sources, efc_include *include, bool any_case)
{
    efc_arena *arena = &sources->arena;
    if (!include->angled && !include->from->is_builtin) {
        const char *beside = efc_path_join(arena, efc_path_folder(arena, include->from->path), include->name);
        if (find_file(sources, include, beside, any_case))
            return true;
    }
    for (size_t i = 0; i < sources->include_folders->count; i++)
        if (find_file(sources, include,
                      efc_path_join(arena, sources->include_folders->items[i], include->name), any_case))
            return true;
    return false;
}

static void search(efc_sources *sources, efc_include *include)
{
    if (!include->angled && include->from->is_builtin) {
        efc_str from = unbracketed(include->from->path);
        if (find_builtin(
                sources, include,
                efc_path_folder(&sources->arena, efc_arena_copy(&sources->arena, from.data, from.size))))
            return;
    }
    if (!find_on_disk(sources, include, false) && !find_builtin(sources, include, "."))
        find_on_disk(sources, include, true);
}

const efc_include *efc_sources_include(efc_sources *sources, efc_source *from, const char *name, bool angled)
{
    efc_hash key = efc_hash_string(name);
    key.high += (uint64_t)from->number * 2 + angled;
    uint32_t fresh = (uint32_t)sources->includes.count,
             known = efc_table_add(&sources->by_search, key, fresh);
    if (known != fresh)
        return sources->includes.items[known];
    efc_include *include = EFC_NEW(&sources->arena, efc_include, 1);
    *include = (efc_include){
        .number = fresh, .from = from, .name = efc_arena_strdup(&sources->arena, name), .angled = angled};
    EFC_ARENA_PUSH(&sources->arena, sources->includes, include);
    search(sources, include);
    return include;
}

const char *efc_header_name(const efc_atoms *atoms, efc_arena *arena, efc_token_span tokens, bool *angled)
{
    if (tokens.at == tokens.end)
        return NULL;
    *angled = tokens.at->atom == EFC_ATOM_LESS;
    if (tokens.at->kind == EFC_TOKEN_STRING) {
        efc_str quoted = atoms->list.items[tokens.at->atom].text;
        return efc_arena_copy(arena, quoted.data + 1, quoted.size - 2);
    }
    const efc_token *close = tokens.at;
    while (close < tokens.end && close->atom != EFC_ATOM_GREATER)
        close++;
    if (!*angled || close == tokens.end)
        return NULL;
    efc_buf spelled = {0};
    efc_tokens_spell(atoms, (efc_token_span){tokens.at + 1, close}, &spelled);
    const char *name = efc_arena_copy(arena, spelled.data, spelled.size);
    efc_buf_free(&spelled);
    return name;
}

/* ---- Lines ---- */

efc_location efc_source_locate(efc_source *source, uint32_t offset)
{
    efc_words *starts = &source->line_starts;
    if (!starts->count) {
        const char *text = source->text.data;
        EFC_PUSH(*starts, 0);
        for (uint32_t i = 0; i < source->text.size; i++)
            if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n'))
                EFC_PUSH(*starts, i + 1);
    }
    size_t low = 0, high = starts->count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(starts->items[middle] <= offset ? &low : &high) = middle;
    }
    return (efc_location){source->path, (uint32_t)low + 1, offset - starts->items[low] + 1};
}

efc_str efc_source_line(const efc_source *source, uint32_t line)
{
    const char *start = source->text.data + source->line_starts.items[line - 1];
    return (efc_str){start, strcspn(start, "\r\n")};
}
