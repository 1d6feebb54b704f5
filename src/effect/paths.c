#include "effect/paths.h"

#include "base/path.h"
#include "effect/json.h"
#include "hlsl/builtin.h"

#define HEADER_FOLDER "include/"

/* JSON reads "lib\noise.hlsl" as holding a line break. No path has one, so this puts the slash back. */
const char *efc_json_written_path(efc_document *doc, const cJSON *node)
{
    static const char controls[] = "\b\f\n\r\t", letters[] = "bfnrt";
    if (!node || !cJSON_IsString(node) || !strpbrk(node->valuestring, controls))
        return efc_json_text(doc, node);
    char *path = EFC_NEW(doc->reading->arena, char, 2 * strlen(node->valuestring) + 1), *end = path;
    for (const char *c = node->valuestring; *c; c++) {
        const char *control = strchr(controls, *c);
        if (control)
            *end++ = '/';
        *end++ = *(control ? &letters[control - controls] : c);
    }
    return path;
}

static const char *on_disk(efc_document *doc, const char *written)
{
    efc_arena *arena = doc->reading->arena;
    const char *path = efc_path_join(arena, efc_path_folder(arena, doc->file), written);
    return efc_is_builtin_path(path) ? efc_arena_printf(arena, "./%s", path) : path;
}

const char *efc_json_path(efc_document *doc, const cJSON *node)
{
    const char *written = efc_json_written_path(doc, node);
    return written ? on_disk(doc, written) : NULL;
}

static const char *find(efc_document *doc, const cJSON *node, const char *path)
{
    efc_hash key = efc_hash_string(path);
    if (efc_table_get(&doc->reading->existing, key) != EFC_ABSENT)
        return path;
    const char *found;
    switch (efc_path_find(doc->reading->arena, path, &found)) {
    case EFC_PATH_EXACT:
        efc_table_set(&doc->reading->existing, key, 0);
        return path;
    case EFC_PATH_OTHER_CASE:
        efc_document_warn(doc, node, "\"%s\" has the wrong letter case; using \"%s\"", path, found);
        return found;
    case EFC_PATH_AMBIGUOUS:
        efc_document_error(doc, node,
                           "cannot find \"%s\", and several files differ from it only in letter case", path);
        return NULL;
    default:
        efc_document_error(doc, node, "cannot find \"%s\"%s", path,
                           strchr(path, '*') ? "; patterns are not expanded, so name a file or a folder"
                                             : efc_stock_hint(doc->reading->arena, path));
        EFC_ARENA_PUSH(doc->reading->arena, doc->reading->missing, path);
        return NULL;
    }
}

const char *efc_json_existing_path(efc_document *doc, const cJSON *node)
{
    const char *path = efc_json_path(doc, node);
    return path ? find(doc, node, path) : NULL;
}

/* Built-in folders are never links, so ".." steps can be taken as text. */
static const char *without_parent_steps(efc_arena *arena, const char *path)
{
    char *text = efc_arena_strdup(arena, path);
    for (char *parent; (parent = strstr(text, "/../")) != NULL;) {
        char *step = parent;
        while (step > text && step[-1] != '/')
            step--;
        memmove(step, parent + 4, strlen(parent + 4) + 1);
    }
    return text;
}

/* Finds a file on disk or among the built-in ones, where "<name>" starts from `builtin_folder`. */
static const char *find_source(efc_document *doc, const cJSON *node, const char *builtin_folder)
{
    efc_arena *arena = doc->reading->arena;
    const char *written = efc_json_written_path(doc, node), *name;
    if (!written)
        return NULL;
    size_t length = strlen(written);
    if (efc_is_builtin_path(written) && written[length - 1] == '>')
        name = efc_path_join(arena, builtin_folder, efc_arena_copy(arena, written + 1, length - 2));
    else if (efc_is_builtin_path(doc->file))
        name = efc_path_join(arena, efc_path_folder(arena, doc->file + 1), written);
    else
        return find(doc, node, on_disk(doc, written));

    name = without_parent_steps(arena, name);
    if (!efc_builtin_find(name).data) {
        efc_document_error(doc, node, "there is no built-in file %s%s", written, efc_stock_hint(arena, name));
        return NULL;
    }
    bool inside = efc_starts_with(name, builtin_folder);
    return efc_arena_printf(arena, "<%s%s>", inside ? "" : "../",
                            inside ? name + strlen(builtin_folder) : name);
}

const char *efc_json_shader_path(efc_document *doc, const cJSON *node)
{
    return find_source(doc, node, HEADER_FOLDER);
}

const char *efc_json_effect_path(efc_document *doc, const cJSON *node)
{
    return find_source(doc, node, "");
}
