/* Paths as text. Results are in the arena. */
#pragma once

#include "base/bytes.h"

/* The part after the last slash. It points into `path`. */
const char *efc_path_name(const char *path);
/* The part before it: "." if there is none. */
const char *efc_path_folder(efc_arena *arena, const char *path);
/* Where `name`, as a user wrote it in a file in `folder`, leads. Backslashes in it are slashes,
 * and "." steps are dropped. ".." steps stay, since a folder may be a symbolic link. */
const char *efc_path_join(efc_arena *arena, const char *folder, const char *name);

/* How to get from `folder` to `path`, after links are followed. Its name alone if either is missing. */
const char *efc_path_relative(efc_arena *arena, const char *folder, const char *path);

typedef enum efc_path_match {
    EFC_PATH_MISSING,
    EFC_PATH_EXACT,
    EFC_PATH_OTHER_CASE,
    EFC_PATH_AMBIGUOUS
} efc_path_match;

/* Looks for `path` on disk, and else for the one path that differs only in letter case. */
efc_path_match efc_path_find(efc_arena *arena, const char *path, const char **found);
