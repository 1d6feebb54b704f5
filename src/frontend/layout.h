/* Where values lie in blocks and buffers. The layout is the same on every target. */
#pragma once

#include "frontend/expr.h"

/* The form that a type has in a buffer. A bool is an int, and a matrix that SPIR-V lacks is an array
 * of rows. A struct's fields are in the order of their offsets, with padding between them. */
hl_type *hl_stored_type(hl_unit *u, hl_type *type, hl_packing packing);
/* A stored struct that is shared with nothing, as a block's must be. */
hl_type *hl_stored_struct(hl_unit *u, const hl_type *type, hl_packing packing);

/* Bytes from one element of an array of `stored` to the next. */
uint32_t hl_stride(const hl_type *stored, bool row_major, hl_packing packing);
uint32_t hl_matrix_stride(const hl_type *matrix, bool row_major, hl_packing packing);

/* Fills in a block's or a structured buffer's size, members and defaults, in the caller's arena. */
void hl_describe_members(hl_unit *u, const hl_variable *resource, smap_resource *shape);
