/* Shared libraries that are loaded only when a command needs them. */
#pragma once

#include "base/memory.h"

typedef struct efc_symbol {
    const char *name;
    size_t offset; /* of its function pointer in the caller's struct */
} efc_symbol;

/* Fills `functions` from the first of the files that loads and has every symbol. The library stays
 * loaded until the process ends. */
bool efc_library_load(const char *const *files, size_t file_count, const efc_symbol *symbols,
                      size_t symbol_count, void *functions);
