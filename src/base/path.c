#include "base/path.h"

#include "base/listing.h"

#include <stdlib.h>
#include <strings.h>

const char *efc_path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *efc_path_folder(efc_arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : efc_arena_copy(arena, path, (size_t)(slash - path));
}

static void append_steps(efc_buf *path, const char *steps, const char *separators)
{
    while (*steps) {
        efc_str step = {steps, strcspn(steps, separators)};
        if (step.size && !efc_str_is(step, ".")) {
            if (path->size && path->data[path->size - 1] != '/')
                efc_buf_putc(path, '/');
            efc_buf_append(path, step.data, step.size);
        }
        steps += step.size + (steps[step.size] != '\0');
    }
}

const char *efc_path_join(efc_arena *arena, const char *folder, const char *name)
{
    bool absolute = name[0] == '/' || name[0] == '\\';
    efc_buf path = {0};
    if (absolute || folder[0] == '/')
        efc_buf_putc(&path, '/');
    if (!absolute)
        append_steps(&path, folder, "/");
    append_steps(&path, name, "/\\");
    const char *joined = path.size ? efc_arena_copy(arena, path.data, path.size) : ".";
    efc_buf_free(&path);
    return joined;
}

const char *efc_path_relative(efc_arena *arena, const char *folder, const char *path)
{
    char *from = realpath(folder, NULL), *to = realpath(path, NULL);
    const char *relative = efc_arena_strdup(arena, efc_path_name(path));
    if (from && to) {
        const char *ups = "", *common = from;
        size_t length;
        while ((length = strlen(common)) > 1 && !(efc_starts_with(to, common) && to[length] == '/')) {
            common = efc_path_folder(arena, common);
            ups = efc_arena_printf(arena, "%s../", ups);
        }
        relative = efc_arena_printf(arena, "%s%s", ups, to + length + (length > 1));
    }
    free(from);
    free(to);
    return relative;
}

/* Every existing path that equals `path` but for letter case. */
static efc_strings spellings(efc_arena *arena, const char *path)
{
    efc_strings found = {0};
    const char *name = efc_path_name(path);
    if (strcmp(path, ".") == 0 || strcmp(path, "/") == 0) {
        EFC_ARENA_PUSH(arena, found, path);
        return found;
    }
    efc_strings folders = {0};
    const char *folder = efc_path_folder(arena, path);
    if (efc_file_stat(folder).kind == EFC_FILE_FOLDER)
        EFC_ARENA_PUSH(arena, folders, folder);
    else
        folders = spellings(arena, folder);
    for (size_t i = 0; i < folders.count; i++) {
        efc_folder_entries names = {0};
        efc_folder_read(arena, folders.items[i], &names);
        EFC_ARENA_PUSH(arena, names, (efc_folder_entry){"..", EFC_FILE_FOLDER});
        for (size_t n = 0; n < names.count; n++)
            if (strcasecmp(names.items[n].name, name) == 0)
                EFC_ARENA_PUSH(arena, found, efc_path_join(arena, folders.items[i], names.items[n].name));
    }
    return found;
}

efc_path_match efc_path_find(efc_arena *arena, const char *path, const char **found)
{
    enum { LONGEST_PATH = 4096 };
    *found = path;
    if (efc_file_stat(path).kind != EFC_FILE_MISSING)
        return EFC_PATH_EXACT;
    if (strlen(path) > LONGEST_PATH)
        return EFC_PATH_MISSING;
    efc_arena scratch = {0};
    efc_strings matches = spellings(&scratch, path);
    efc_path_match match = matches.count ? EFC_PATH_AMBIGUOUS : EFC_PATH_MISSING;
    if (matches.count == 1) {
        match =
            efc_file_stat(matches.items[0]).kind == EFC_FILE_MISSING ? EFC_PATH_MISSING : EFC_PATH_OTHER_CASE;
        *found = efc_arena_strdup(arena, matches.items[0]);
    }
    efc_arena_free(&scratch);
    return match;
}
