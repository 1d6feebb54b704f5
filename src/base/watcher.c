#include "base/watcher.h"

#include "base/file.h"
#include "base/path.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

struct efc_watcher {
    int fd; /* -1 if inotify is not to be had; poll then just waits */
};

static int64_t nanoseconds(struct timespec time)
{
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

efc_file_stamp efc_file_stamp_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return (efc_file_stamp){0};
    int64_t changed_ns = nanoseconds(status.st_ctim);
    const int64_t facts[] = {(int64_t)status.st_dev, (int64_t)status.st_ino, status.st_size,
                             nanoseconds(status.st_mtim), changed_ns};
    return (efc_file_stamp){efc_hash_of((efc_str){(const char *)facts, sizeof facts}), changed_ns};
}

int64_t efc_file_clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return nanoseconds(now);
}

const char *efc_path_nearest_existing(efc_arena *arena, const char *path)
{
    while (efc_file_stat(path).kind == EFC_FILE_MISSING) {
        const char *folder = efc_path_folder(arena, path);
        if (strcmp(folder, path) == 0)
            break;
        path = folder;
    }
    return path;
}

efc_watcher *efc_watcher_open(void)
{
    efc_watcher *watcher = efc_alloc(1, sizeof *watcher);
    watcher->fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    return watcher;
}

void efc_watcher_close(efc_watcher *watcher)
{
    if (watcher->fd >= 0)
        close(watcher->fd);
    free(watcher);
}

void efc_watcher_add(efc_watcher *watcher, const char *folder)
{
    inotify_add_watch(watcher->fd, folder,
                      IN_CLOSE_WRITE | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE | IN_MOVE_SELF |
                          IN_ONLYDIR);
}

void efc_watcher_wait(efc_watcher *watcher, int milliseconds)
{
    char events[16384];
    if (poll(&(struct pollfd){.fd = watcher->fd, .events = POLLIN}, 1, milliseconds) > 0)
        while (read(watcher->fd, events, sizeof events) > 0)
            continue;
}

void efc_sleep_ms(int milliseconds)
{
    poll(NULL, 0, milliseconds);
}
