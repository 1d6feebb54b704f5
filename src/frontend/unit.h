/* One program on its way through the front end, and the cursor over its tokens. */
#pragma once

#include "frontend/tree.h"

#include <setjmp.h>

/* These keep every recursion, ours and glslang's, well inside the stack. */
enum {
    HL_NESTING_LIMIT = 1000,
    HL_HEIGHT_LIMIT = 4000,
    HL_TYPE_DEPTH_LIMIT = 64,
    HL_COMPONENT_LIMIT = 1 << 18,
    HL_TABLE_LIMIT = 1 << 14,
    HL_ELEMENT_LIMIT = 65000, /* an array's value is one SPIR-V instruction, of under 65,536 words */
    HL_INLINED_TOKEN_LIMIT = 1 << 23,
    HL_MEMORY_LIMIT = 256 << 20,
};

/* What the parser knows about the function that it is in. */
typedef struct hl_context {
    hl_instance *instance;
    hl_expr *self;
    uint32_t loops, switches;
    uint32_t nesting;
    bool has_returned;
    bool wants_constant; /* in a uniform's default, an array's size or the like */
    bool dead;           /* under a condition that is constantly false, where checks are lenient */
    bool dropped;        /* and in a statement, which will not be compiled at all */
    bool generated;      /* in text that the user did not write */
} hl_context;

typedef struct hl_unit {
    const efc_program *program;
    efc_arena arena;         /* ends with the unit */
    efc_arena *result_arena; /* the caller's */
    efc_interface *interface;
    efc_notes *notes;
    jmp_buf *escape;

    const hl_token *token; /* the next to be read */
    const hl_token *at;    /* where errors are reported; NULL for the whole program */
    bool half_of_shift;    /* the first ">" of the next token, ">>", has been read */
    hl_scope *scope, *global_scope;
    hl_context context;

    efc_table table; /* from the key of a symbol or a type to its index in `entries` */
    EFC_VEC(void *) entries;
    uint32_t serial;
    hl_type *numeric_types[HL_SCALAR_COUNT][HL_MATRIX + 1][4][4];
    hl_type *void_type;

    EFC_VEC(hl_variable *) resources; /* by binding */
    hl_variable *loose_uniforms;
    hl_decl loose_decl; /* of their block */
    hl_stmts start_up;  /* gives static variables their values */
    hl_instance main;   /* the generated entry point */
    const hl_function *entry;
    hl_variable *base_instance;       /* an input that glslang has no semantic for */
    EFC_VEC(hl_instance *) instances; /* as they were first called */
    EFC_VEC(hl_instance *) ordered;   /* callees first */
    uint32_t matrix_notes;
    bool has_waves, has_precise;
} hl_unit;

#define HL_NEW(u, type) EFC_NEW(&(u)->arena, type, 1)
#define HL_PUSH(u, vec, ...) EFC_ARENA_PUSH(&(u)->arena, vec, __VA_ARGS__)

/* Reports an error at u->at and leaves through u->escape. */
_Noreturn void hl_fail(hl_unit *u, const char *format, ...) EFC_PRINTF(2, 3);
void hl_warn(hl_unit *u, const char *format, ...) EFC_PRINTF(2, 3);
/* Notes that the code at u->at depends on the matrix rules. */
void hl_note_matrix_rules(hl_unit *u);
/* Fails unless the program is for one of the stages in the mask, or this code is dead. */
void hl_require_stage(hl_unit *u, uint32_t stages, const char *what, const char *advice);
enum { HL_VS = 1 << SMAP_STAGE_VS, HL_PS = 1 << SMAP_STAGE_PS, HL_CS = 1 << SMAP_STAGE_CS };

/* Brackets each recursion of the parser. */
void hl_enter(hl_unit *u);
void hl_leave(hl_unit *u);
void hl_check_memory(hl_unit *u);

/* The unit's one table. A missing key gives NULL. */
void *hl_recall(const hl_unit *u, efc_hash key);
void hl_remember(hl_unit *u, efc_hash key, void *entry);

const char *hl_string(hl_unit *u, efc_str text);

/* Tokens, with three HL_END after them so that the parser can look ahead. Each newline in the text
 * adds one to `at`. */
const hl_token *hl_tokenise(hl_unit *u, efc_str text, uint32_t at);

static inline bool hl_is(const hl_token *token, const char *text)
{
    return efc_str_is(token->text, text);
}

/* Reads a token, which becomes the place of errors. */
const hl_token *hl_next(hl_unit *u);

static inline bool hl_accept(hl_unit *u, const char *text)
{
    return hl_is(u->token, text) && hl_next(u);
}

_Noreturn void hl_fail_expected(hl_unit *u, const char *what);
void hl_expect(hl_unit *u, const char *text);
const hl_token *hl_expect_name(hl_unit *u, const char *what);
/* Reads from an opening bracket, which is next, to its match. */
void hl_skip_brackets(hl_unit *u, const char *open, const char *close);
/* Whether `word` is one of those in `list`, which has a space after each. */
bool hl_is_listed(efc_str word, const char *list);
bool hl_equal_any_case(efc_str a, const char *b);
