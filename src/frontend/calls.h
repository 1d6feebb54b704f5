/* Calls: of the program's functions, of intrinsics, and of the methods of textures and buffers. */
#pragma once

#include "frontend/expr.h"

typedef struct hl_call {
    const char *name;
    hl_expr *object; /* before the dot; or NULL */
    hl_expr **args;
    size_t count;
    hl_type *type_argument; /* of Load<T> */
} hl_call;

/* ---- The program's functions (calls.c) ---- */

/* `overloads` may be NULL. With `may_be_intrinsic`, one of the same name competes with them. */
hl_expr *hl_call_function(hl_unit *u, hl_function *overloads, const hl_call *call, bool may_be_intrinsic);
hl_expr *hl_call_chosen(hl_unit *u, hl_function *function, const hl_call *call);
/* Fills u->ordered, and refuses recursion. */
void hl_order_functions(hl_unit *u);
_Noreturn void hl_fail_arguments(hl_unit *u, const hl_call *call, const char *advice);

/* ---- Intrinsics (intrinsics.c, and special_intrinsics.c for those that follow no pattern) ---- */

bool hl_is_intrinsic(const char *name);
/* For suggestions. NULL after the last. */
const char *hl_intrinsic_name(size_t index);
uint64_t hl_intrinsic_cost(hl_unit *u, const hl_call *call);
hl_expr *hl_call_intrinsic(hl_unit *u, const hl_call *call);

/* Natives that glslang lacks or gets wrong. It is given empty functions of these names, and the repair
 * step puts an instruction in place of each call. They go between a double and its two words, low first. */
#define HL_JOIN_DOUBLE "efc_join"
#define HL_SPLIT_DOUBLE "efc_split"

typedef hl_expr *hl_special(hl_unit *u, const hl_call *call);
/* Or NULL. */
hl_special *hl_special_named(const char *name);
/* Whether a special intrinsic of that name takes so many arguments. */
bool hl_special_takes(const char *name, size_t count);
/* An Interlocked function, on `place` with the remaining arguments. */
hl_expr *hl_atomic(hl_unit *u, const hl_call *call, hl_expr *place, hl_expr **rest, size_t count);

/* ---- Objects (textures.c, buffers.c) ---- */

hl_expr *hl_call_texture_method(hl_unit *u, const hl_call *call);
/* texture[coordinates]. `level` is a mip level or a sample's number, or NULL. */
hl_expr *hl_texel(hl_unit *u, hl_expr *texture, hl_expr *coordinates, hl_expr *level);
/* Between a texel as the program sees it and as glslang does. */
hl_expr *hl_from_native_texel(hl_unit *u, const hl_type *texture, hl_expr *native);
hl_type *hl_native_texel_type(hl_unit *u, const hl_type *texture);
/* tex2D and its kin. */
bool hl_is_legacy_sample(const char *name);
hl_expr *hl_call_legacy_sample(hl_unit *u, const hl_call *call);

hl_expr *hl_call_buffer_method(hl_unit *u, const hl_call *call);
