#include "base/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MEMORY_SHARE = 24 << 20 };

static int open_nameless(void)
{
    const char *folder = getenv("TMPDIR");
    int fd = open(folder && *folder ? folder : "/tmp", O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    return fd > 0 ? fd : -1;
}

efc_spooled efc_spool_add(efc_spool *spool, efc_str bytes)
{
    if (spool->memory.total > MEMORY_SHARE && !spool->fd)
        spool->fd = open_nameless();
    if (spool->fd <= 0 ||
        pwrite(spool->fd, bytes.data, bytes.size, (off_t)spool->file_size) != (ssize_t)bytes.size)
        return (efc_spooled){efc_arena_copy(&spool->memory, bytes.data, bytes.size), 0, bytes.size};
    spool->file_size += bytes.size;
    return (efc_spooled){NULL, spool->file_size - bytes.size, bytes.size};
}

efc_spooled efc_spooled_part(efc_spooled whole, size_t offset, size_t size)
{
    return (efc_spooled){whole.memory, whole.offset + offset, size};
}

void efc_spool_copy(const efc_spool *spool, efc_spooled bytes, char *into)
{
    if (bytes.memory) {
        memcpy(into, bytes.memory + bytes.offset, bytes.size);
    } else if (pread(spool->fd, into, bytes.size, (off_t)bytes.offset) != (ssize_t)bytes.size) {
        fprintf(stderr, "effectc: error: cannot read a temporary file back: %s\n", strerror(errno));
        _Exit(EXIT_FAILURE);
    }
}

efc_str efc_spool_view(const efc_spool *spool, efc_spooled bytes, efc_arena *arena)
{
    if (bytes.memory)
        return (efc_str){bytes.memory + bytes.offset, bytes.size};
    char *copy = efc_arena_alloc(arena, bytes.size, 1);
    efc_spool_copy(spool, bytes, copy);
    return (efc_str){copy, bytes.size};
}

void efc_spool_free(efc_spool *spool)
{
    if (spool->fd > 0)
        close(spool->fd);
    efc_arena_free(&spool->memory);
    *spool = (efc_spool){0};
}
