/* A file's tokens, cut once into directives and runs of text, with its conditionals matched up.
 * Every later reading of the file steps over an untaken branch at once. */
#pragma once

#include "hlsl/token.h"

typedef enum efc_piece_kind {
    EFC_PIECE_TEXT,
    EFC_PIECE_IF,
    EFC_PIECE_IFDEF,
    EFC_PIECE_IFNDEF,
    EFC_PIECE_ELIF,
    EFC_PIECE_ELIFDEF,
    EFC_PIECE_ELIFNDEF,
    EFC_PIECE_ELSE,
    EFC_PIECE_ENDIF,
    EFC_PIECE_DEFINE,
    EFC_PIECE_UNDEF,
    EFC_PIECE_INCLUDE,
    EFC_PIECE_LINE,
    EFC_PIECE_PRAGMA,
    EFC_PIECE_ERROR,
    EFC_PIECE_WARNING,
    EFC_PIECE_UNKNOWN
} efc_piece_kind;

typedef struct efc_piece {
    efc_piece_kind kind;
    uint32_t offset;        /* of a directive's '#' */
    efc_token_span tokens;  /* the text, or what follows a directive's name */
    uint32_t next_branch;   /* the #elif, #else or #endif that ends a branch */
    uint32_t next_function; /* the first that starts here or later */
    /* For the head of a conditional: whichever branch is taken, it only adds text with balanced
     * brackets. Inside a function that is then shaken out, the choice changes nothing. */
    bool contained;
    struct efc_macro *macro; /* what a #define defines, once it has been parsed */
} efc_piece;

/* A function's definition, as it looks before its macros are expanded. */
typedef struct efc_function {
    efc_token_span tokens;
    const efc_token *name;
    uint32_t first_piece, last_piece;
} efc_function;

typedef struct efc_outline {
    efc_tokens tokens;
    EFC_VEC(efc_piece) pieces;
    EFC_VEC(efc_function) functions; /* in order, and none within another */
    const char *fault;               /* why the file cannot be preprocessed, or NULL */
    uint32_t fault_offset;
} efc_outline;

efc_outline efc_outline_make(efc_atoms *atoms, efc_str text);
void efc_outline_free(efc_outline *outline);
/* A step of making one that has no fault (functions.c). */
void efc_outline_find_functions(efc_outline *outline);

/* Follows braces and parentheses through tokens. */
typedef struct efc_balance {
    int32_t braces, parentheses;
    /* One was closed that had not been opened; or a brace stands in parentheses, where it may be a
     * macro's argument that is then dropped or repeated. */
    bool broken;
} efc_balance;

void efc_balance_follow(efc_balance *balance, efc_token_span tokens);

static inline bool efc_is_balanced(efc_balance balance)
{
    return !balance.braces && !balance.parentheses && !balance.broken;
}
