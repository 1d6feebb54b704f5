#include "base/shared_file.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static int write_with(const char *path, int flags, efc_str content)
{
    int fd = open(path, O_WRONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | flags, 0666);
    if (fd < 0)
        return errno;
    int error = efc_fd_write(fd, content);
    if (close(fd) != 0 && !error)
        error = errno;
    if (error && (flags & O_EXCL))
        unlink(path);
    return error;
}

int efc_shared_create(const char *path, efc_str content)
{
    return write_with(path, O_CREAT | O_EXCL, content);
}

int efc_shared_overwrite(const char *path, efc_str start)
{
    return write_with(path, 0, start);
}

int efc_shared_append(const char *path, efc_str content)
{
    return write_with(path, O_APPEND, content);
}

int efc_shared_touch(const char *path)
{
    return utimensat(AT_FDCWD, path, NULL, AT_SYMLINK_NOFOLLOW) == 0 ? 0 : errno;
}

int efc_shared_remove_folder(const char *path)
{
    return rmdir(path) == 0 ? 0 : errno;
}
