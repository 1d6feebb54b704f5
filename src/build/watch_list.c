/* Events only wake the loop. What decides is each dependency's state, against its state before the
 * last build began, so it does not matter how an editor saves or when. */
#include "build/watch_list.h"

#include "base/listing.h"
#include "base/path.h"
#include "base/watcher.h"

#include <stdlib.h>

/* SETTLE_MS lets a save of several steps finish, and is longer than a tick of the file clock. */
enum { POLL_MS = 500, SETTLE_MS = 15, MOST_SETTLES = 20 };

typedef struct watched {
    const char *path;
    efc_hash state;
    efc_hash absent_from; /* for a missing path, the stamp of the folder that was searched, or zero */
} watched;

typedef struct watch_list {
    efc_arena arena;
    EFC_VEC(watched) paths;
    efc_table by_path;
} watch_list;

struct efc_watch_list {
    efc_watcher *watcher;
    watch_list list;
    int64_t began_ns;
};

/* Editors' swap and backup files, and archives: no build reads them. */
static bool is_noise(const char *name)
{
    return name[0] == '.' || name[0] == '#' || efc_ends_with_any_case(name, "~") ||
           efc_ends_with_any_case(name, ".shadermap");
}

/* A folder's state is the names in it, so replacing an output there changes nothing. */
static efc_hash folder_state(efc_arena *scratch, const char *path)
{
    efc_folder_entries names = {0};
    efc_buf listing = {0};
    efc_write_u32(&listing, (uint32_t)efc_folder_read(scratch, path, &names));
    for (size_t i = 0; i < names.count; i++)
        if (!is_noise(names.items[i].name))
            efc_write_string(&listing, names.items[i].name);
    efc_hash state = efc_hash_of(efc_buf_str(&listing));
    efc_buf_free(&listing);
    return state;
}

static efc_hash state_of(const char *path)
{
    efc_arena scratch = {0};
    const char *found = path;
    efc_path_match match = efc_path_find(&scratch, path, &found);
    efc_hash state = {.low = match};
    if (match == EFC_PATH_EXACT || match == EFC_PATH_OTHER_CASE)
        state = efc_file_stat(found).kind == EFC_FILE_FOLDER ? folder_state(&scratch, found)
                                                             : efc_file_stamp_of(found).identity;
    efc_arena_free(&scratch);
    return state;
}

/* Searching for a missing path in every letter case is slow, so it is done only if its folder has
 * changed. A stamp from this very tick of the clock could yet hide another change. */
static efc_hash current_state(watched *item)
{
    const efc_hash missing = {.low = EFC_PATH_MISSING};
    if (!efc_hash_equal(item->state, missing))
        return state_of(item->path);
    efc_arena scratch = {0};
    int64_t now_ns = efc_file_clock_ns();
    efc_file_stamp folder = efc_file_stamp_of(efc_path_nearest_existing(&scratch, item->path));
    efc_arena_free(&scratch);
    if (efc_hash_equal(folder.identity, item->absent_from))
        return missing;
    item->absent_from = folder.changed_ns < now_ns ? folder.identity : (efc_hash){0};
    return state_of(item->path);
}

/* Takes every state anew. True if any has changed. */
static bool refresh(watch_list *list)
{
    bool changed = false;
    for (size_t i = 0; i < list->paths.count; i++) {
        efc_hash state = current_state(&list->paths.items[i]);
        changed |= !efc_hash_equal(state, list->paths.items[i].state);
        list->paths.items[i].state = state;
    }
    return changed;
}

static void add_path(watch_list *list, const char *path, efc_hash state)
{
    uint32_t next = (uint32_t)list->paths.count;
    if (efc_table_add(&list->by_path, efc_hash_string(path), next) == next)
        EFC_ARENA_PUSH(&list->arena, list->paths,
                       (watched){.path = efc_arena_strdup(&list->arena, path), .state = state});
}

static void free_list(watch_list *list)
{
    efc_table_free(&list->by_path);
    efc_arena_free(&list->arena);
}

/* The state in which a build that began at `began_ns` saw the path. Of a path that is new to the
 * list only its time can tell; if that is later, the result matches no state. */
static efc_hash state_seen(watch_list *before, const char *path, int64_t began_ns)
{
    uint32_t index = efc_table_get(&before->by_path, efc_hash_string(path));
    if (index < before->paths.count)
        return before->paths.items[index].state;
    efc_hash state = state_of(path);
    bool later = efc_file_stamp_of(efc_path_nearest_existing(&before->arena, path)).changed_ns >= began_ns;
    return later ? (efc_hash){UINT64_MAX, UINT64_MAX} : state;
}

efc_watch_list *efc_watch_list_create(void)
{
    efc_watch_list *watch = efc_alloc(1, sizeof *watch);
    watch->watcher = efc_watcher_open();
    watch->began_ns = efc_file_clock_ns();
    return watch;
}

void efc_watch_list_free(efc_watch_list *watch)
{
    free_list(&watch->list);
    efc_watcher_close(watch->watcher);
    free(watch);
}

bool efc_watch_list_renew(efc_watch_list *watch, const efc_strings *dependencies, bool succeeded)
{
    watch_list next = {0}, *list = &watch->list;
    for (size_t i = 0; i < dependencies->count; i++)
        add_path(&next, dependencies->items[i], state_seen(list, dependencies->items[i], watch->began_ns));
    /* A failed build may have stopped before it came to the file whose edit will mend it. */
    for (size_t i = 0; !succeeded && i < list->paths.count; i++)
        add_path(&next, list->paths.items[i].path, list->paths.items[i].state);
    free_list(list);
    *list = next;
    return list->paths.count > 0;
}

void efc_watch_list_wait(efc_watch_list *watch)
{
    watch_list *list = &watch->list;
    for (size_t i = 0; i < list->paths.count; i++) {
        const char *path = efc_path_nearest_existing(&list->arena, list->paths.items[i].path);
        bool is_folder = efc_file_stat(path).kind == EFC_FILE_FOLDER;
        efc_watcher_add(watch->watcher, is_folder ? path : efc_path_folder(&list->arena, path));
    }
    while (!refresh(list))
        efc_watcher_wait(watch->watcher, POLL_MS);
    int settles = 0;
    do
        efc_sleep_ms(SETTLE_MS);
    while (refresh(list) && ++settles < MOST_SETTLES);
    watch->began_ns = efc_file_clock_ns();
}
