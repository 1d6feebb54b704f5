/* Dependency files, in the syntax that Make, Ninja and CMake all read. */
#pragma once

#include "base/diag.h"

/* Dependencies are files and folders, in any order and with repeats. One that does not exist, such
 * as a header that would shadow another, is listed as the nearest folder above it that does. */
bool efc_depfile_write(const char *path, const char *target, const efc_strings *dependencies,
                       efc_diags *diags);
