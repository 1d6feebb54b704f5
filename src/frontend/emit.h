/* Writes the checked program as the small, explicit subset of HLSL that glslang is given. Every name
 * in it is generated, so none can be one of glslang's keywords or macros. */
#pragma once

#include "frontend/expr.h"

/* What the name "n<index + 1>" stands for. */
typedef struct hl_entity {
    const hl_variable *variable;
    const hl_type *type;
    const hl_function *function;
} hl_entity;

/* The function, overloaded for each size, that marks its argument as having half precision. */
#define HL_RELAX "relax"

typedef struct hl_text {
    efc_buf globals, code; /* the text is the one and then the other */
    efc_buf prototypes;    /* of glslang's own functions that it calls */
    EFC_VEC(hl_entity) entities;
    EFC_VEC(uint32_t) line_tokens; /* for each line; the globals and their newline are line 0 */

    /* While it is written. */
    efc_buf locals, body;
    const hl_instance *instance;
    uint32_t relaxed_sizes;
} hl_text;

void hl_emit(hl_unit *u, hl_text *text);
void hl_text_free(hl_text *text);

/* ---- Shared by the emitter's files ---- */

uint32_t hl_new_entity(hl_unit *u, hl_text *text, hl_entity entity);
void hl_put_name(efc_buf *out, char letter, uint32_t number);
void hl_add_prototype(hl_unit *u, hl_text *text, const hl_expr *call);
/* These declare the type, the variable or the constant the first time that they meet it. */
const char *hl_type_text(hl_unit *u, hl_text *text, hl_type *type);
void hl_put_variable(hl_unit *u, hl_text *text, hl_variable *variable);
void hl_put_constant(hl_unit *u, hl_text *text, efc_buf *out, hl_expr *constant);
