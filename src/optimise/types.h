/* Types and constants. Equal ones are the same node, but for those that the source decorates. */
#pragma once

#include "optimise/ir.h"

enum { OPT_MAX_LANES = 4 };

/* Fills in `opaque` and `leaves` of a type's form. */
void opt_measure_type(opt_node *type);
/* Whether a local variable of this type is held element by element. */
bool opt_is_split(const opt_node *type);
/* 0 for a scalar, and for an array whose length is not known yet. */
uint32_t opt_element_count(const opt_node *type);
opt_node *opt_element_type(const opt_node *type, uint32_t index);

opt_node *opt_bool_type(opt_ir *ir);
/* One lane gives the scalar itself. */
opt_node *opt_vector_type(opt_ir *ir, opt_node *scalar, uint32_t lanes);
opt_node *opt_pointer_type(opt_ir *ir, SpvStorageClass storage, opt_node *pointee);

static inline bool opt_is_vector(const opt_node *type)
{
    return type->op == SpvOpTypeVector;
}

static inline uint32_t opt_lane_count(const opt_node *type)
{
    return opt_is_vector(type) ? type->literals[0] : 1;
}

static inline opt_node *opt_lane_type(opt_node *type)
{
    return opt_is_vector(type) ? type->args[0] : type;
}

/* A bool or a 32-bit number, or a vector of them: what constant folding understands. */
bool opt_is_plain(opt_node *type);

static inline bool opt_is_constant(const opt_node *node)
{
    return node->op >= SpvOpConstantTrue && node->op <= SpvOpConstantComposite;
}

/* A lane of a plain constant. A scalar has the same bits in every lane, and true is 1. */
uint32_t opt_bits(const opt_node *constant, uint32_t lane);
/* Whether the node is a plain constant with these bits in every lane. */
bool opt_is_all(const opt_node *node, uint32_t bits);
/* A plain constant from the bits of its lanes. */
opt_node *opt_constant(opt_ir *ir, opt_node *type, const uint32_t *bits);
opt_node *opt_bool(opt_ir *ir, bool value);
/* An int; or a uint if it would be negative, which newer validators refuse as a buffer's index. */
opt_node *opt_int(opt_ir *ir, uint32_t value);
/* What a variable holds before it is written. A texture or a sampler is an OpUndef. */
opt_node *opt_zero(opt_ir *ir, opt_node *type);
