/* The wall around SPIRV-Tools' optimiser, which has no C interface in the oldest release we support. */
#pragma once

/* Compiled as C, this header defines a global, which would clash with any other file that includes it. */
#define kDefaultMaxIdBound efc_tools_id_bound
#include <spirv-tools/libspirv.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What these are given lasts only for the call. */
typedef struct efc_tools_sink {
    void (*module)(void *context, const uint32_t *words, size_t count);
    void (*error)(void *context, const char *text);
    void *context;
} efc_tools_sink;

/* Runs passes, named by spirv-opt's flags with spaces between them. It does not validate. */
bool efc_tools_run(spv_target_env environment, const uint32_t *words, size_t count, const char *passes,
                   efc_tools_sink sink);

#ifdef __cplusplus
}
#endif
