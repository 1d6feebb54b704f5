/* glslang, behind a C interface. No exception and none of its types cross it. */
#pragma once

#include "shadermap/shadermap.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hl_glslang_job {
    smap_stage stage;
    const char *source;     /* HLSL whose entry point is "main" */
    const char *prototypes; /* of the intrinsics and methods that it calls */
    bool has_waves;
    bool has_lines;
} hl_glslang_job;

/* The caller frees both. `words` is NULL on failure, and `log` then says why. */
typedef struct hl_glslang_result {
    uint32_t *words;
    size_t count;
    char *log;
} hl_glslang_result;

const char *hl_glslang_version(void);
hl_glslang_result hl_glslang_compile(const hl_glslang_job *job);

#ifdef __cplusplus
}
#endif
