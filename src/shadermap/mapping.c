/* Read-only file mappings. A mapping keeps the old content when the file is replaced by a rename. */
#if !defined(_WIN32) && !defined(_POSIX_C_SOURCE)
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): it asks for O_CLOEXEC */
#endif

#include "internal.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

smap_result smap_file_map(const char *path, const uint8_t **data, size_t *size)
{
    WCHAR wide[4096];
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, sizeof wide / sizeof *wide))
        return SMAP_ERROR_IO;
    HANDLE file = CreateFileW(wide, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, NULL, OPEN_EXISTING,
                              FILE_ATTRIBUTE_NORMAL, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return SMAP_ERROR_IO;
    LARGE_INTEGER length;
    bool sized = GetFileSizeEx(file, &length) && (uint64_t)length.QuadPart <= SIZE_MAX;
    *size = sized ? (size_t)length.QuadPart : 0;
    HANDLE mapping = *size ? CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL) : NULL;
    *data = mapping ? MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0) : NULL;
    if (mapping)
        CloseHandle(mapping);
    CloseHandle(file);
    return sized && (*data || !*size) ? SMAP_OK : SMAP_ERROR_IO;
}

void smap_file_unmap(const uint8_t *data, size_t size)
{
    (void)size;
    if (data)
        UnmapViewOfFile(data);
}

#else

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

smap_result smap_file_map(const char *path, const uint8_t **data, size_t *size)
{
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return SMAP_ERROR_IO;
    struct stat status;
    bool sized = fstat(file, &status) == 0 && S_ISREG(status.st_mode) && (uint64_t)status.st_size <= SIZE_MAX;
    *size = sized ? (size_t)status.st_size : 0;
    void *mapping = *size ? mmap(NULL, *size, PROT_READ, MAP_PRIVATE, file, 0) : NULL;
    close(file);
    *data = mapping == MAP_FAILED ? NULL : mapping;
    return sized && mapping != MAP_FAILED ? SMAP_OK : SMAP_ERROR_IO;
}

void smap_file_unmap(const uint8_t *data, size_t size)
{
    if (data)
        munmap((void *)data, size);
}

#endif
