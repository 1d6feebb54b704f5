/* Preprocessing tokens, and their spellings, each stored once as an atom. */
#pragma once

#include "base/hash.h"

typedef enum efc_token_kind {
    EFC_TOKEN_END,
    EFC_TOKEN_IDENTIFIER,
    EFC_TOKEN_NUMBER,
    EFC_TOKEN_STRING,
    EFC_TOKEN_CHARACTER,
    EFC_TOKEN_PUNCTUATOR, /* or any stray character */
    EFC_TOKEN_PRAGMA,     /* what is left of #pragma pack_matrix */
    EFC_TOKEN_PARAMETER   /* in a macro's body; its atom is the parameter's number */
} efc_token_kind;

typedef struct efc_token {
    uint32_t atom;
    uint32_t offset;    /* in its file; for a macro's body, that of the macro's use */
    uint32_t inclusion; /* which reading of which file */
    uint8_t kind;
    bool after_space;
    bool starts_line;
    bool painted; /* it named a macro that was being expanded, so it never expands */
} efc_token;

typedef EFC_VEC(efc_token) efc_tokens;

typedef struct efc_token_span {
    const efc_token *at, *end;
} efc_token_span;

/* The atoms that code refers to by name. A closing bracket follows its opening one. */
// clang-format off
#define EFC_KNOWN_ATOMS(X) \
    X(NONE, "") X(LPAREN, "(") X(RPAREN, ")") X(LBRACE, "{") X(RBRACE, "}") X(LBRACKET, "[") \
    X(RBRACKET, "]") X(COMMA, ",") X(SEMICOLON, ";") X(COLON, ":") X(SCOPE, "::") X(DOT, ".") \
    X(ELLIPSIS, "...") X(HASH, "#") X(PASTE, "##") X(ASSIGN, "=") X(QUESTION, "?") X(NOT, "!") \
    X(TILDE, "~") X(PLUS, "+") X(MINUS, "-") X(STAR, "*") X(SLASH, "/") X(PERCENT, "%") X(SHL, "<<") \
    X(SHR, ">>") X(LESS, "<") X(GREATER, ">") X(LEQUAL, "<=") X(GEQUAL, ">=") X(EQUAL, "==") \
    X(UNEQUAL, "!=") X(BIT_AND, "&") X(BIT_XOR, "^") X(BIT_OR, "|") X(AND, "&&") X(OR, "||") \
    X(DEFINED, "defined") X(VA_ARGS, "__VA_ARGS__") X(LINE, "__LINE__") X(FILE, "__FILE__") \
    X(COUNTER, "__COUNTER__") X(ONCE, "once") X(PACK_MATRIX, "pack_matrix") X(ROW_MAJOR, "row_major") \
    X(COLUMN_MAJOR, "column_major") X(NAMESPACE, "namespace") X(VK, "vk")
// clang-format on

#define EFC_ATOM_ENUMERATOR(name, spelling) EFC_ATOM_##name,
enum { EFC_KNOWN_ATOMS(EFC_ATOM_ENUMERATOR) EFC_KNOWN_ATOM_COUNT };

/* What a name means to the preprocessor. If `keyword` is set, that comes before `macro`. */
typedef struct efc_binding {
    struct efc_macro *macro;
    const struct efc_keyword *keyword;
} efc_binding;

typedef struct efc_atom {
    efc_str text; /* a NUL follows it */
    /* One run of the preprocessor or the shaker keeps its symbol table here, and clears it after. */
    efc_binding binding;
    uint32_t declarations;
    uint16_t traits; /* what the shaker knows of a built-in word */
    bool is_wanted;  /* see efc_preprocess_wanted */
} efc_atom;

static inline bool efc_is_bound(const efc_atom *atom)
{
    return atom->binding.macro || atom->binding.keyword;
}

typedef struct efc_atoms {
    efc_arena arena;
    EFC_VEC(efc_atom) list;
    efc_table by_text;
} efc_atoms;

void efc_atoms_init(efc_atoms *atoms);
void efc_atoms_free(efc_atoms *atoms);
uint32_t efc_atoms_intern(efc_atoms *atoms, efc_str text);

static inline const char *efc_atom_text(const efc_atoms *atoms, uint32_t atom)
{
    return atoms->list.items[atom].text.data;
}

/* Appends the text's tokens, on the heap. Returns the offset of a comment that never ends, or else
 * EFC_ABSENT. */
uint32_t efc_tokenise(efc_atoms *atoms, efc_str text, efc_tokens *tokens);
/* Appends the tokens' spellings, with a space wherever they had any. */
void efc_tokens_spell(const efc_atoms *atoms, efc_token_span tokens, efc_buf *out);
