#include "base/library.h"

#include <dlfcn.h>
#include <string.h>

static bool find_symbols(void *library, const efc_symbol *symbols, size_t count, char *functions)
{
    for (size_t i = 0; i < count; i++) {
        void *address = dlsym(library, symbols[i].name);
        if (!address)
            return false;
        memcpy(functions + symbols[i].offset, &address, sizeof address);
    }
    return true;
}

bool efc_library_load(const char *const *files, size_t file_count, const efc_symbol *symbols,
                      size_t symbol_count, void *functions)
{
    for (size_t i = 0; i < file_count; i++) {
        void *library = dlopen(files[i], RTLD_LAZY | RTLD_LOCAL);
        if (library && find_symbols(library, symbols, symbol_count, functions))
            return true;
    }
    return false;
}
