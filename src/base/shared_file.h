/* Changes to files that other processes use at the same moment. None takes a lock, so a stopped or
 * killed process holds nobody up, and none writes through a symbolic link. Each returns 0 or an
 * errno value. */
#pragma once

#include "base/bytes.h"

/* Makes a new file: EEXIST if the name is taken. A failure leaves nothing behind, but a reader may
 * see the file before it is whole. */
int efc_shared_create(const char *path, efc_str content);
/* Replaces the first bytes of an existing file. */
int efc_shared_overwrite(const char *path, efc_str start);
/* Adds to the end of an existing file. Concurrent additions do not overlap. */
int efc_shared_append(const char *path, efc_str content);
/* Sets an existing file's time to now. */
int efc_shared_touch(const char *path);
/* ENOTEMPTY unless the folder is empty. */
int efc_shared_remove_folder(const char *path);
