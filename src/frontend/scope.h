/* Names and the scopes that hold them. */
#pragma once

#include "frontend/unit.h"

struct hl_scope {
    hl_scope *parent;
    hl_type *owner;     /* of a struct's scope */
    const char *prefix; /* "Name::" within a namespace, else "" */
    uint32_t serial;
    bool is_empty;
};

/* A variable may have the name of a type, so they are kept apart. */
typedef enum hl_space { HL_VALUES, HL_TYPES } hl_space;

typedef struct hl_symbol {
    const hl_token *token; /* code before this cannot see it; NULL if all code can */
    bool is_loop_counter;  /* it outlives its loop, and may be declared again */

    /* In HL_VALUES: a value, some overloads, or a field of `owner`. */
    hl_expr *value;
    hl_function *functions;
    hl_type *owner;
    uint32_t field;

    /* In HL_TYPES: a type, a namespace, or both. */
    hl_type *type;
    uint32_t modifiers; /* that a typedef carries */
    hl_scope *scope;
} hl_symbol;

hl_scope *hl_new_scope(hl_unit *u, hl_scope *parent);
/* Adds to the current scope, and fails if the name is taken there. */
hl_symbol *hl_declare(hl_unit *u, hl_space space, efc_str name, hl_symbol symbol);
/* Looks in one scope only. */
hl_symbol *hl_find_own(const hl_unit *u, const hl_scope *scope, hl_space space, efc_str name);
/* Looks in one scope and in those of its base classes. */
hl_symbol *hl_find_member(const hl_unit *u, const hl_scope *scope, hl_space space, efc_str name);

/* A name that may be qualified, as in "A::B::c". */
typedef struct hl_path {
    const hl_token *last;
    hl_scope *scope; /* that the qualifiers name; NULL if there are none */
} hl_path;

/* The path that starts at `token`, which is not read. `last` is no word if there is none. */
hl_path hl_path_at(hl_unit *u, const hl_token *token);
hl_symbol *hl_find(const hl_unit *u, hl_path path, hl_space space);
/* Whether a name belongs to effectc's own headers. */
bool hl_is_built_in_name(efc_str name);
