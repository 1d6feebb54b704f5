/* FOLDER/efc1/K/KEY.efc holds an entry, where K is the key's first digit.
 * FOLDER/efc1/tally is one byte long for every TALLY_UNIT bytes of entries. Builds lengthen it with
 * an atomic append, so the total needs no lock and has no format to damage. A trim corrects it. */
#include "cache/store.h"

#include "base/listing.h"
#include "base/path.h"
#include "base/shared_file.h"
#include "cache/entry.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#define ROOT "%s/efc1"
#define TALLY ROOT "/tally"
#define BACKUP_TAG ROOT "/CACHEDIR.TAG"
#define SHELF ROOT "/%c"
#define EXTENSION ".efc"

static const char digits[] = "0123456789abcdef";

enum { TALLY_UNIT = 4096 };

static bool entry_path(const char *folder, efc_hash key, char path[PATH_MAX])
{
    char name[EFC_HASH_TEXT_SIZE];
    efc_hash_format(key, name);
    return snprintf(path, PATH_MAX, SHELF "/%s" EXTENSION, folder, name[0], name) < PATH_MAX;
}

bool efc_store_read(const char *folder, efc_hash key, efc_buf *entry)
{
    char path[PATH_MAX];
    if (!entry_path(folder, key, path) || efc_file_read(path, EFC_ENTRY_LIMIT, entry) != 0 ||
        !efc_entry_is_intact(key, efc_buf_str(entry)))
        return false;
    efc_shared_touch(path);
    return true;
}

static int make_shelf(const char *folder, const char *path)
{
    efc_arena scratch = {0};
    int error = efc_folder_make(efc_path_folder(&scratch, path));
    /* Tells backup programs to skip the entries: https://bford.info/cachedir/ */
    efc_shared_create(efc_arena_printf(&scratch, BACKUP_TAG, folder),
                      efc_str_of("Signature: 8a477f597d28d172789f06886806bc55\n"));
    efc_arena_free(&scratch);
    return error;
}

static bool holds(const char *path, efc_str content)
{
    efc_buf old = {0};
    bool same = efc_file_read(path, content.size, &old) == 0 && efc_str_equal(efc_buf_str(&old), content);
    efc_buf_free(&old);
    return same;
}

bool efc_store_write(const char *folder, efc_hash key, efc_str entry)
{
    char path[PATH_MAX];
    if (entry.size > EFC_ENTRY_LIMIT || !entry_path(folder, key, path))
        return false;
    /* A new entry needs no temporary name: until it is whole, its checksum makes it a miss. */
    int error = efc_shared_create(path, entry);
    if (error == ENOENT && make_shelf(folder, path) == 0)
        error = efc_shared_create(path, entry);
    /* Unlinking, unlike a rename over the old file, does not make ext4 write the new one out. A
     * second EEXIST means that another build has just stored the same key. */
    if (error == EEXIST && !holds(path, entry)) {
        error = efc_file_remove(path);
        if (error == 0 || error == ENOENT)
            error = efc_shared_create(path, entry);
    }
    return error == 0 || error == EEXIST;
}

void efc_store_mark(const char *folder, efc_hash key, uint64_t mark)
{
    char path[PATH_MAX];
    efc_buf start = {0};
    efc_write_u64(&start, mark);
    if (entry_path(folder, key, path))
        efc_shared_overwrite(path, efc_buf_str(&start));
    efc_buf_free(&start);
}

typedef struct stored_file {
    const char *path;
    uint64_t size;
    int64_t used_ns;
} stored_file;

typedef struct survey {
    efc_arena arena;
    EFC_VEC(stored_file) files;
    efc_trim_result result;
} survey;

static void note_error(survey *found, int error)
{
    if (!found->result.error && error != ENOENT)
        found->result.error = error;
}

static bool is_entry_name(const char *name, char shelf)
{
    size_t length = strspn(name, digits);
    return name[0] == shelf && length == EFC_HASH_TEXT_SIZE - 1 && strcmp(name + length, EXTENSION) == 0;
}

static void survey_shelf(survey *found, const char *folder, char digit)
{
    const char *shelf = efc_arena_printf(&found->arena, SHELF, folder, digit);
    efc_arena scratch = {0};
    efc_folder_entries names = {0};
    note_error(found, efc_folder_read(&scratch, shelf, &names));
    for (size_t i = 0; i < names.count; i++) {
        if (!is_entry_name(names.items[i].name, digit))
            continue;
        const char *path = efc_arena_printf(&found->arena, "%s/%s", shelf, names.items[i].name);
        efc_file_info info = efc_file_stat(path);
        if (info.kind != EFC_FILE_REGULAR)
            continue;
        EFC_PUSH(found->files, (stored_file){path, info.size, info.modified_ns});
        found->result.kept.entries++;
        found->result.kept.bytes += info.size;
    }
    efc_arena_free(&scratch);
}

static survey survey_store(const char *folder)
{
    survey found = {0};
    for (const char *digit = digits; *digit; digit++)
        survey_shelf(&found, folder, *digit);
    return found;
}

static efc_trim_result end_survey(survey *found)
{
    efc_arena_free(&found->arena);
    free(found->files.items);
    return found->result;
}

static int compare_last_use(const void *a, const void *b)
{
    int64_t first = ((const stored_file *)a)->used_ns, second = ((const stored_file *)b)->used_ns;
    return (first > second) - (first < second);
}

static void remove_oldest(survey *found, uint64_t limit)
{
    efc_trim_result *result = &found->result;
    efc_sort(found->files.items, found->files.count, sizeof(stored_file), compare_last_use);
    for (size_t i = 0; i < found->files.count && (result->kept.bytes > limit || limit == 0); i++) {
        const stored_file *file = &found->files.items[i];
        int error = efc_file_remove(file->path);
        note_error(found, error);
        if (error && error != ENOENT)
            continue;
        result->kept.entries--;
        result->kept.bytes -= file->size;
        result->removed.entries++;
        result->removed.bytes += file->size;
    }
}

static efc_str tally_marks(efc_arena *arena, uint64_t bytes)
{
    size_t count = (bytes + TALLY_UNIT - 1) / TALLY_UNIT;
    return (efc_str){EFC_NEW(arena, char, count), count};
}

efc_trim_result efc_store_measure(const char *folder)
{
    survey found = survey_store(folder);
    return end_survey(&found);
}

/* Trims to `goal`, if there is more than `limit`. */
static efc_trim_result trim(const char *folder, uint64_t limit, uint64_t goal)
{
    survey found = survey_store(folder);
    if (found.result.kept.bytes > limit || limit == 0)
        remove_oldest(&found, goal);
    const char *tally = efc_arena_printf(&found.arena, TALLY, folder);
    efc_file_remove(tally);
    if (found.result.kept.entries > 0)
        efc_shared_create(tally, tally_marks(&found.arena, found.result.kept.bytes));
    return end_survey(&found);
}

efc_trim_result efc_store_trim(const char *folder, uint64_t limit)
{
    return trim(folder, limit, limit);
}

efc_trim_result efc_store_clear(const char *folder)
{
    efc_trim_result result = efc_store_trim(folder, 0);
    efc_arena scratch = {0};
    for (const char *digit = digits; *digit; digit++)
        efc_shared_remove_folder(efc_arena_printf(&scratch, SHELF, folder, *digit));
    efc_file_remove(efc_arena_printf(&scratch, BACKUP_TAG, folder));
    efc_shared_remove_folder(efc_arena_printf(&scratch, ROOT, folder));
    efc_arena_free(&scratch);
    return result;
}

void efc_store_account(const char *folder, uint64_t written, uint64_t limit)
{
    efc_arena scratch = {0};
    const char *tally = efc_arena_printf(&scratch, TALLY, folder);
    /* The room that a trim leaves keeps the next one far off. */
    if (efc_shared_append(tally, tally_marks(&scratch, written)) != 0 ||
        efc_file_stat(tally).size * TALLY_UNIT > limit)
        trim(folder, limit / 10 * 9, limit / 10 * 8);
    efc_arena_free(&scratch);
}
