#include "build/depfile.h"

#include "base/file.h"
#include "base/watcher.h"

/* The readers share no way to write these. As '?' they are a wildcard that finds the file for Make,
 * and a missing file, so a rerun, for Ninja. To Make, a final ')' would name an archive's member. */
static bool is_unwritable(const char *at)
{
    return (unsigned char)*at < ' ' || strchr(";|\\", *at) || (!at[1] && strchr(":)", *at));
}

static void put_path(efc_buf *out, const char *path)
{
    for (; *path; path++) {
        if (is_unwritable(path)) {
            efc_buf_putc(out, '?');
            continue;
        }
        if (strchr(" #:$", *path))
            efc_buf_putc(out, *path == '$' ? '$' : '\\');
        efc_buf_putc(out, *path);
    }
}

static const char *listed_as(efc_arena *arena, const char *path)
{
    path = efc_path_nearest_existing(arena, path);
    bool ends_badly = *path && is_unwritable(path + strlen(path) - 1);
    return ends_badly && efc_file_stat(path).kind == EFC_FILE_FOLDER ? efc_arena_printf(arena, "%s/.", path)
                                                                     : path;
}

static efc_strings distinct_paths(efc_arena *arena, const efc_strings *dependencies)
{
    efc_strings paths = {0};
    efc_table seen = {0};
    for (size_t i = 0; i < dependencies->count; i++) {
        const char *path = listed_as(arena, dependencies->items[i]);
        if (efc_table_add(&seen, efc_hash_string(path), (uint32_t)i) == i)
            EFC_ARENA_PUSH(arena, paths, path);
    }
    efc_table_free(&seen);
    efc_sort(paths.items, paths.count, sizeof *paths.items, efc_compare_strings);
    return paths;
}

bool efc_depfile_write(const char *path, const char *target, const efc_strings *dependencies,
                       efc_diags *diags)
{
    efc_arena arena = {0};
    efc_strings paths = distinct_paths(&arena, dependencies);
    efc_buf out = {0};
    put_path(&out, target);
    efc_buf_putc(&out, ':');
    /* Make reads a list whose first word holds '=' as an assignment. */
    if (paths.count > 0 && strchr(paths.items[0], '='))
        efc_buf_puts(&out, " /dev/null");
    for (size_t i = 0; i < paths.count; i++) {
        efc_buf_puts(&out, " \\\n  ");
        put_path(&out, paths.items[i]);
    }
    efc_buf_putc(&out, '\n');

    /* An empty rule lets Make go on after the file is deleted. With '%' it would be a pattern, and
     * with '=' an assignment. */
    for (size_t i = 0; i < paths.count; i++) {
        if (strpbrk(paths.items[i], "%="))
            continue;
        efc_buf_putc(&out, '\n');
        put_path(&out, paths.items[i]);
        efc_buf_puts(&out, ":\n");
    }
    int error = efc_file_update(path, efc_buf_str(&out));
    efc_buf_free(&out);
    efc_arena_free(&arena);
    return !error || efc_fail(diags, path, "cannot write the depfile: %s", strerror(error));
}
