/* Uniforms, textures, samplers and buffers, and their places in the interface. */
#pragma once

#include "frontend/expr.h"

/* A cbuffer, while its members are read. It becomes a resource with its first member. */
typedef struct hl_block {
    const hl_decl *decl;
    hl_variable *variable;
} hl_block;

/* Declares a global that the application sets, in `block` or with NULL among the loose globals.
 * Returns what its name stands for. */
hl_expr *hl_add_uniform(hl_unit *u, hl_block *block, const char *name, const hl_decl *decl);
hl_expr *hl_add_specialisation_constant(hl_unit *u, const char *name, const hl_decl *decl);

/* Ties a Direct3D 9 sampler to the texture that its sampler_state names. */
void hl_set_legacy_texture(hl_unit *u, hl_expr *sampler, hl_expr *texture);
/* The texture that a Direct3D 9 sampler reads. */
hl_expr *hl_legacy_texture(hl_unit *u, hl_expr *sampler, smap_dimension dimension);
/* The counter of a structured buffer. */
hl_expr *hl_counter(hl_unit *u, hl_expr *buffer);

/* Lays out the blocks and fills in the interface's resources, once all code has been checked. */
void hl_describe_resources(hl_unit *u);
