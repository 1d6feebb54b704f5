#include "base/listing.h"

#include <dirent.h>
#include <errno.h>

static efc_file_kind kind_of(efc_arena *arena, const char *folder, const struct dirent *entry)
{
    if (entry->d_type == DT_REG || entry->d_type == DT_DIR)
        return entry->d_type == DT_REG ? EFC_FILE_REGULAR : EFC_FILE_FOLDER;
    return efc_file_stat(efc_arena_printf(arena, "%s/%s", folder, entry->d_name)).kind;
}

static int compare_entries(const void *a, const void *b)
{
    return strcmp(((const efc_folder_entry *)a)->name, ((const efc_folder_entry *)b)->name);
}

int efc_folder_read(efc_arena *arena, const char *path, efc_folder_entries *entries)
{
    DIR *folder = opendir(path);
    if (!folder)
        return errno;
    const struct dirent *entry;
    while (errno = 0, (entry = readdir(folder)) != NULL)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            EFC_ARENA_PUSH(
                arena, *entries,
                (efc_folder_entry){efc_arena_strdup(arena, entry->d_name), kind_of(arena, path, entry)});
    int error = errno;
    closedir(folder);
    efc_sort(entries->items, entries->count, sizeof *entries->items, compare_entries);
    return error;
}
