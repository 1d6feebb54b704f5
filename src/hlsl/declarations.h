/* Cuts preprocessed HLSL into top-level declarations and finds the names that each declares. It
 * knows just enough of the grammar for that: what it cannot read is kept for the front end to judge. */
#pragma once

#include "hlsl/token.h"

/* Bits of efc_atom.traits. */
enum {
    EFC_WORD_BLOCK = 1 << 0,     /* cbuffer */
    EFC_WORD_TYPE_BODY = 1 << 1, /* struct */
    EFC_WORD_ENUM = 1 << 2,
    EFC_WORD_TECHNIQUE = 1 << 3,
    EFC_WORD_NO_UNIFORM = 1 << 4, /* what it declares takes no room among the loose globals */
    EFC_WORD_STORAGE = 1 << 5,    /* a variable that the shader can write, unless it is const */
    EFC_WORD_CONST = 1 << 6,
    EFC_WORD_WRITABLE = 1 << 7, /* a resource that the shader can write */
    EFC_WORD_WRITES = 1 << 8,   /* an operator or intrinsic that changes an operand */
    EFC_WORD_DISCARDS = 1 << 9,
    EFC_WORD_USING = 1 << 10,
    EFC_WORD_LAYOUT = 1 << 11,
    EFC_WORD_TEXELS = 1 << 12 /* a resource whose type argument is a texel */
};

/* Marks those words in a table of atoms. */
void efc_words_register(efc_atoms *atoms);

typedef struct efc_declaration {
    uint32_t first, end;
    /* The braces of a body that declares no name to the outside: a function's or a struct's. */
    uint32_t body_open, body_close;
    uint32_t scope;       /* the opening of the namespace around it, or EFC_ABSENT */
    uint32_t initialiser; /* where its first one starts, or 0 */
    bool is_loose;        /* a uniform outside any block */
    bool is_mutable;
    bool is_needed; /* whether or not anything names it */
    bool is_technique;
    bool ends_scope;
    bool is_cut_short; /* by the end of the text */
} efc_declaration;

typedef struct efc_declared_name {
    uint32_t atom, declaration;
    uint32_t next; /* of the same atom; like efc_atom.declarations, 1 + an index, or 0 */
    bool is_function;
} efc_declared_name;

typedef struct efc_declarations {
    EFC_VEC(efc_declaration) list;
    EFC_VEC(efc_declared_name) names;
    uint32_t unclosed; /* a bracket that is never closed, or EFC_ABSENT */
} efc_declarations;

/* Fills `found`, and links the names from their atoms until efc_declarations_unlink. */
void efc_declarations_find(efc_declarations *found, efc_atoms *atoms, const efc_tokens *tokens);
void efc_declarations_unlink(const efc_declarations *found, efc_atoms *atoms);
