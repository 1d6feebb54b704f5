/* The values of local and static variables at one point of the evaluation.
 *
 * A variable is split into leaves (scalars, vectors, matrices, handles and very long arrays), each
 * with a slot. Its "pieces" are what is left when only structs are split. A piece that must have an
 * address, because it is indexed at run time, is moved to a real variable, and the evaluation is
 * then done again. */
#pragma once

#include "base/hash.h"
#include "optimise/source.h"

typedef struct opt_locals {
    opt_source *source;
    opt_list slots;
    opt_list homes;        /* the real variables */
    efc_table home_by_key; /* by a variable's id and the piece's first leaf */
    bool stale;            /* a piece has been moved, so what is being evaluated is wrong */
} opt_locals;

/* A pointer (OPT_LOCAL) to a new variable, which holds zero. `id` is the same each time that this
 * declaration is evaluated. */
opt_node *opt_declare(opt_locals *locals, opt_node *type, uint32_t id);
/* These take pointers to local variables and to memory alike. */
opt_node *opt_point_into(opt_locals *locals, opt_node *pointer, opt_node *const *indices, uint32_t count);
opt_node *opt_read_through(opt_locals *locals, opt_node *pointer);
void opt_write_through(opt_locals *locals, opt_node *pointer, opt_node *value);
/* A real pointer for a local one, for an instruction that needs an address. */
opt_node *opt_address_of(opt_locals *locals, opt_node *pointer);
