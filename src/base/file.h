/* Files and folders. A function that returns an int gives 0 or an errno value. */
#pragma once

#include "base/bytes.h"

typedef enum efc_file_kind {
    EFC_FILE_MISSING,
    EFC_FILE_REGULAR,
    EFC_FILE_FOLDER,
    EFC_FILE_OTHER
} efc_file_kind;

typedef struct efc_file_info {
    efc_file_kind kind;
    uint64_t size;
    int64_t modified_ns;
    uint64_t device, inode; /* together they identify the file, whatever its path */
} efc_file_info;

/* Follows symbolic links. */
efc_file_info efc_file_stat(const char *path);
/* Replaces the buffer's content with a regular file's. EFBIG if it has more than `limit` bytes. */
int efc_file_read(const char *path, size_t limit, efc_buf *out);
/* Writes beside `path` and renames, making folders as needed: readers see the old file or the
 * whole new one. A device or a pipe is written in place. */
int efc_file_replace(const char *path, efc_str content);
/* The same, but a file that has this content already is left alone, with its time. */
int efc_file_update(const char *path, efc_str content);
int efc_file_remove(const char *path);
/* Makes the folder and its parents. */
int efc_folder_make(const char *path);
/* Writes all of `content` to a descriptor. */
int efc_fd_write(int fd, efc_str content);
