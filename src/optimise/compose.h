/* Builds composites, takes them apart and reaches into memory, in as few instructions as it can.
 * An index that is constant and out of range is undefined in HLSL; here it means the last element. */
#pragma once

#include "optimise/types.h"

/* `parts` are the elements or, for a vector, scalars and vectors that fill it. */
opt_node *opt_compose(opt_ir *ir, opt_node *type, opt_node **parts, uint32_t count);
opt_node *opt_extract(opt_ir *ir, opt_node *composite, uint32_t index);
/* A copy of `composite` in which one element is `element`. */
opt_node *opt_insert(opt_ir *ir, opt_node *composite, uint32_t index, opt_node *element);
opt_node *opt_shuffle(opt_ir *ir, const opt_node *form);
/* The scalar that fills every lane of a vector, or NULL. */
opt_node *opt_splat_of(opt_node *vector);

/* The value of a constant index into `type`, within its range. */
uint32_t opt_index_into(const opt_node *type, const opt_node *index);
/* The form of a pointer to part of what `pointer` points at. Its args are in the arena. */
opt_node opt_chain_form(opt_ir *ir, opt_node *pointer, opt_node *const *indices, uint32_t count);
opt_node *opt_chain(opt_ir *ir, opt_node *pointer, opt_node *const *indices, uint32_t count);
opt_node *opt_load(opt_ir *ir, opt_node *pointer);
/* A pointer to read-only memory that holds this value, perhaps in another layout; or NULL. */
opt_node *opt_origin(opt_ir *ir, opt_node *value);
/* Adds the form, as a hoisted node if it names a texture or sampler that is fixed. */
opt_node *opt_add_handle(opt_ir *ir, opt_node *form);
