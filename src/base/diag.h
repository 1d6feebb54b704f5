/* Diagnostics as data. Only the command line formats them. */
#pragma once

#include "base/hash.h"

typedef enum efc_severity { EFC_NOTE, EFC_WARNING, EFC_ERROR } efc_severity;

/* Lines and columns count from 1. Zero, or a NULL file, means "not known". */
typedef struct efc_location {
    const char *file;
    uint32_t line, column;
} efc_location;

typedef struct efc_diag {
    efc_severity severity;
    efc_location at;
    const char *text;
    const char *source_line;           /* or NULL */
    const efc_location *included_from; /* innermost first */
    uint32_t include_depth;
    uint64_t variant_count; /* variants that show it; 0 if it is not about variants */
    const char *example;    /* one of them: its effect, pass and keywords */
} efc_diag;

/* Empty when zeroed. It owns copies of all that is added. */
typedef struct efc_diags {
    efc_arena arena;
    EFC_VEC(efc_diag) list;
    efc_table by_identity;
    size_t error_count, warning_count;
} efc_diags;

/* A repeat, with the same place and text, only adds to the first one's variant count. Returns its
 * index in the list. */
uint32_t efc_diags_add(efc_diags *diags, const efc_diag *diag);
void efc_report(efc_diags *diags, efc_severity severity, efc_location at, const char *format, ...)
    EFC_PRINTF(4, 5);
/* Reports an error about a whole file (or none) and returns false. */
bool efc_fail(efc_diags *diags, const char *file, const char *format, ...) EFC_PRINTF(3, 4);
void efc_diags_free(efc_diags *diags);
