/* The parser, which checks and builds the tree as it reads. Declarations are read first; a function's
 * body is read only once something that the entry point reaches calls it. */
#pragma once

#include "frontend/expr.h"
#include "frontend/scope.h"

/* ---- Around a name (parse_attribute.c) ---- */

hl_decl hl_new_decl(const hl_unit *u);
/* [unroll], [[vk::binding(1)]] and the like, if any are next. */
void hl_parse_attributes(hl_unit *u, hl_decl *decl);
/* glslang's own layout(...). */
void hl_parse_layout(hl_unit *u, hl_decl *decl);
/* Semantics, register(), packoffset() and annotations. */
void hl_parse_suffixes(hl_unit *u, hl_decl *decl);

/* ---- Types (parse_type.c) ---- */

/* Whether modifiers or a type start at `token`. */
bool hl_starts_type(hl_unit *u, const hl_token *token);
/* Attributes, modifiers and a type. */
void hl_parse_specifiers(hl_unit *u, hl_decl *decl);
/* A type with no name, as in a cast. */
hl_type *hl_parse_type_name(hl_unit *u);
/* "<type>". */
hl_decl hl_parse_type_argument(hl_unit *u);
/* A name, its array sizes and its suffixes, added to a copy of the specifiers. */
hl_decl *hl_parse_declarator(hl_unit *u, const hl_decl *specifiers, bool needs_name);
/* Whether the declaration's matrices are stored row by row, as the tree counts rows. */
bool hl_is_row_major(const hl_unit *u, const hl_decl *decl);

/* ---- Expressions (parse_expr.c) ---- */

hl_expr *hl_parse_expression(hl_unit *u);
/* One with no comma at its top. */
hl_expr *hl_parse_assignment(hl_unit *u);
/* A value or a list in braces. Gives an unsized array in `decl` its size. */
hl_expr *hl_parse_initializer(hl_unit *u, hl_decl *decl);
/* A constant, converted to `scalar`. */
double hl_constant_value(hl_unit *u, hl_expr *e, hl_scalar scalar, const char *what);
uint32_t hl_parse_count(hl_unit *u, const char *what);
/* The same, where ">" ends it. */
uint32_t hl_parse_template_count(hl_unit *u, const char *what);

/* ---- Statements (parse_stmt.c) ---- */

void hl_parse_body(hl_unit *u, hl_instance *instance);
hl_stmt *hl_new_stmt(hl_unit *u, hl_stmt_kind kind, hl_expr *value);
void hl_append(hl_stmts *list, hl_stmt *stmt);
void hl_append_expr(hl_unit *u, hl_stmts *list, hl_expr *e);

/* ---- Declarations (parse_decl.c) ---- */

void hl_parse_program(hl_unit *u);
/* One declaration in the current scope. Within a function, `code` takes what initializes it. */
void hl_parse_declaration(hl_unit *u, hl_decl *specifiers, hl_stmts *code);

/* ---- Structs and enums, from their keywords on (parse_struct.c) ---- */

hl_type *hl_parse_struct(hl_unit *u);
hl_type *hl_parse_enum(hl_unit *u);
