/* Building again whenever an input changes. */
#pragma once

#include "base/memory.h"

/* Builds, prints its own diagnostics and returns an exit status. Whether or not it succeeds, it
 * lists in `arena` the files and folders that it read and the paths that it looked for in vain. */
typedef int efc_watch_build(void *user, efc_arena *arena, efc_strings *dependencies);

/* Runs until a signal ends the process. It returns a build's status only after wrong usage, or if
 * there is nothing to watch. */
int efc_watch(efc_watch_build *build, void *user);
