/* Macro definitions. */
#pragma once

#include "hlsl/token.h"

typedef struct efc_macro {
    uint32_t name;
    bool is_function, is_variadic;
    uint32_t parameter_count;
    efc_token_span body;
    bool is_balanced; /* in its braces and parentheses */
    bool is_computed; /* __LINE__, __FILE__ or __COUNTER__ */
    bool is_expanding;
} efc_macro;

/* Parses what follows #define. On failure it returns NULL and sets *fault. */
efc_macro *efc_macro_parse(efc_arena *arena, efc_token_span tokens, const char **fault);
/* Whether they expand alike. Either may be NULL. */
bool efc_macro_same(const efc_macro *a, const efc_macro *b);
