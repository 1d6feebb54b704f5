/* A folder's entries with their kinds, for walking a tree without a stat for each file. */
#pragma once

#include "base/file.h"

typedef struct efc_folder_entry {
    const char *name;
    efc_file_kind kind; /* of what a symbolic link points to */
} efc_folder_entry;

typedef EFC_VEC(efc_folder_entry) efc_folder_entries;

/* Fills an empty list, in `arena` and in order of name. Returns 0 or an errno value. */
int efc_folder_read(efc_arena *arena, const char *path, efc_folder_entries *entries);
