/* From the tree back to a SPIR-V module. */
#pragma once

#include "optimise/source.h"

typedef struct opt_written {
    efc_module module;
    const char *fault;    /* NULL, or the reason why no GPU could run the program */
    bool indexes_handles; /* an array of textures or samplers at run time, which only some targets can */
} opt_written;

/* The module is in `arena`. */
opt_written opt_write(const opt_source *source, efc_arena *arena);
