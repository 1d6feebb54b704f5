#include "base/file.h"

#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

efc_file_info efc_file_stat(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return (efc_file_info){.kind = EFC_FILE_MISSING};
    efc_file_kind kind = S_ISDIR(status.st_mode) ? EFC_FILE_FOLDER : EFC_FILE_OTHER;
    return (efc_file_info){
        .kind = S_ISREG(status.st_mode) ? EFC_FILE_REGULAR : kind,
        .size = (uint64_t)status.st_size,
        .modified_ns = status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec,
        .device = status.st_dev,
        .inode = status.st_ino,
    };
}

static int read_regular(int fd, size_t limit, efc_buf *out)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return errno;
    if (!S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    if ((uint64_t)status.st_size > limit)
        return EFBIG;
    size_t size = (size_t)status.st_size, done = 0;
    char *data = efc_buf_extend(out, size);
    while (done < size) {
        ssize_t got = read(fd, data + done, size - done);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return errno;
        done += got > 0 ? (size_t)got : 0;
    }
    efc_buf_truncate(out, done);
    return 0;
}

int efc_file_read(const char *path, size_t limit, efc_buf *out)
{
    efc_buf_truncate(out, 0);
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return errno;
    int error = read_regular(fd, limit, out);
    close(fd);
    return error;
}

int efc_fd_write(int fd, efc_str content)
{
    for (size_t done = 0; done < content.size;) {
        ssize_t written = write(fd, content.data + done, content.size - done);
        if (written < 0 && errno != EINTR)
            return errno;
        done += written > 0 ? (size_t)written : 0;
    }
    return 0;
}

static int write_file(const char *path, int flags, efc_str content)
{
    int fd = open(path, O_WRONLY | O_CLOEXEC | flags, 0666);
    if (fd < 0)
        return errno;
    int error = efc_fd_write(fd, content);
    return close(fd) != 0 && !error ? errno : error;
}

static int write_and_rename(efc_arena *arena, const char *path, efc_str content)
{
    static atomic_uint serial;
    const char *folder = efc_path_folder(arena, path), *temporary;
    int error;
    do {
        temporary = efc_arena_printf(arena, "%s/.effectc-%ld-%u.tmp", folder, (long)getpid(), serial++);
        error = write_file(temporary, O_CREAT | O_EXCL, content);
        if (error == ENOENT && (error = efc_folder_make(folder)) == 0)
            error = write_file(temporary, O_CREAT | O_EXCL, content);
    } while (error == EEXIST);
    struct stat old;
    if (!error && stat(path, &old) == 0)
        chmod(temporary, old.st_mode & ACCESSPERMS);
    if (!error && rename(temporary, path) != 0)
        error = errno;
    if (error)
        unlink(temporary);
    return error;
}

int efc_file_replace(const char *path, efc_str content)
{
    efc_file_kind kind = efc_file_stat(path).kind;
    if (kind == EFC_FILE_OTHER || kind == EFC_FILE_FOLDER)
        return write_file(path, 0, content);

    /* An interrupt waits until the temporary file is gone, and a link keeps pointing at the file. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    char *real = kind == EFC_FILE_REGULAR ? realpath(path, NULL) : NULL;
    efc_arena scratch = {0};
    int error = write_and_rename(&scratch, real ? real : path, content);
    efc_arena_free(&scratch);
    free(real);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

int efc_file_update(const char *path, efc_str content)
{
    efc_buf old = {0};
    bool same = efc_file_stat(path).kind == EFC_FILE_REGULAR &&
                efc_file_read(path, content.size, &old) == 0 && efc_str_equal(efc_buf_str(&old), content);
    efc_buf_free(&old);
    return same ? 0 : efc_file_replace(path, content);
}

int efc_file_remove(const char *path)
{
    return unlink(path) == 0 ? 0 : errno;
}

static int make_one_folder(const char *path)
{
    if (mkdir(path, 0777) == 0)
        return 0;
    if (errno != EEXIST)
        return errno;
    return efc_file_stat(path).kind == EFC_FILE_FOLDER ? 0 : ENOTDIR;
}

int efc_folder_make(const char *path)
{
    int error = make_one_folder(path);
    if (error != ENOENT)
        return error;
    efc_arena scratch = {0};
    const char *parent = efc_path_folder(&scratch, path);
    if (strcmp(parent, path) != 0)
        error = efc_folder_make(parent);
    efc_arena_free(&scratch);
    return error ? error : make_one_folder(path);
}
