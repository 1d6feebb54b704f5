/* The HLSL front end: a shaken program in, SPIR-V and diagnostics out. Nothing outside this folder
 * knows about glslang. */
#pragma once

#include "spirv/interface.h"

typedef struct efc_source_text {
    const char *name; /* relative to the project */
    efc_str text;
} efc_source_text;

typedef struct efc_token_origin {
    uint32_t source, line;
} efc_token_origin;

typedef struct efc_program {
    smap_stage stage;
    const char *entry;
    /* Each preprocessed token, followed by a newline. Tokens are C's: "1.xxxx" and "1.#INF" are
     * single numbers, "::" is one token and "[[" is two. The only directives left are the tokens
     * "#row_major" and "#column_major", which stand for #pragma pack_matrix. */
    efc_str tokens;
    bool half_is_mediump;
    smap_matrix_rules matrix_rules;
    /* With -g only: the user's files, and an origin for each token. */
    const efc_source_text *sources;
    uint32_t source_count;
    const efc_token_origin *origins;
} efc_program;

/* The text of an EFC_NOTE at a token that builds or indexes a matrix, and so depends on the matrix
 * rules. Functions and declarations whose names start with "efc_" or "Efc" get none. */
#define EFC_NOTE_MATRIX_RULES "matrix-rules"

/* The front end's name and version, for cache keys. */
const char *efc_frontend_version(void);

/* Checks the program and finds its interface, at a fraction of the cost of compiling it. */
bool efc_frontend_describe(efc_arena *arena, const efc_program *program, efc_interface *interface,
                           efc_notes *notes);
/* The same, and makes a module for efc_optimise. It may crash or hang, so only workers call it. */
bool efc_frontend_compile(efc_arena *arena, const efc_program *program, efc_interface *interface,
                          efc_module *module, efc_notes *notes);
