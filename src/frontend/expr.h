/* Builds typed expressions. Each builder checks its operands, makes every conversion explicit,
 * folds constants, and spells out in simpler steps whatever glslang would get wrong. */
#pragma once

#include "frontend/types.h"

/* ---- Nodes and temporaries (expr.c) ---- */

hl_expr *hl_node(hl_unit *u, hl_expr_kind kind, hl_type *type, hl_expr *const *args, size_t count);
#define HL_ARGS(...) (hl_expr *[]){__VA_ARGS__}, EFC_COUNT(((hl_expr *[]){__VA_ARGS__}))
/* A call of one of glslang's functions or methods. */
hl_expr *hl_native(hl_unit *u, hl_expr_kind kind, const char *name, hl_type *type, hl_expr *const *args,
                   size_t count);

hl_variable *hl_new_variable(hl_unit *u, hl_storage storage, hl_type *type, const char *name);
hl_expr *hl_use(hl_unit *u, hl_variable *variable);
hl_expr *hl_temporary(hl_unit *u, hl_type *type);

/* An expression that needs a value twice first gives it to a temporary, in a list of steps called
 * its `setup`. hl_copy always does so, and hl_hold unless the value is cheap to read again. */
hl_expr *hl_copy(hl_unit *u, hl_exprs *setup, hl_expr *e);
hl_expr *hl_hold(hl_unit *u, hl_exprs *setup, hl_expr *e);
/* Copies even a constant, which keeps it from being folded, here or by glslang. */
hl_expr *hl_unfolded(hl_unit *u, hl_expr *e);
/* Holds each, so that the effects of one cannot change another. */
void hl_hold_all(hl_unit *u, hl_exprs *setup, hl_expr **args, size_t count);
/* The setup and then `value`, which may be NULL for none. */
hl_expr *hl_sequence(hl_unit *u, hl_exprs *setup, hl_expr *value);
bool hl_any_effects(hl_expr *const *args, size_t count);

typedef hl_expr *hl_builder(hl_unit *u, hl_expr **args, size_t count, const void *context);
/* Applies `build` to each part of the arguments, which have one shape or are scalars, and joins the
 * results into a `type`, which may be void. */
hl_expr *hl_by_parts(hl_unit *u, hl_type *type, hl_expr **args, size_t count, hl_builder *build,
                     const void *context);

/* ---- Constants (constant.c) ---- */

/* `values` is kept. */
hl_expr *hl_constant(hl_unit *u, hl_type *type, const double *values);
hl_expr *hl_number(hl_unit *u, hl_scalar scalar, double value);
/* A uint64_t. One of more than 32 bits is computed, so it is no constant. */
hl_expr *hl_wide_number(hl_unit *u, uint64_t value);
hl_expr *hl_zero(hl_unit *u, hl_type *type);
/* The constant that a number or a character in the source stands for. */
hl_expr *hl_literal(hl_unit *u, const hl_token *token);
bool hl_all_constant(hl_expr *const *args, size_t count);
/* One component. A scalar gives its value for any index. */
double hl_value(const hl_expr *constant, uint32_t index);
/* What a value of type `from` becomes in type `to`. */
double hl_convert_value(double value, hl_scalar from, hl_scalar to);
uint32_t hl_value_bits(double value, hl_scalar scalar);
double hl_value_of_bits(uint32_t bits, hl_scalar scalar);
/* `b` is ignored by unary operators. The result is not yet rounded to a float. */
double hl_fold(hl_unit *u, hl_operator op, hl_scalar scalar, double a, double b);

/* ---- Conversions (convert.c) ---- */

#define HL_IMPOSSIBLE UINT64_MAX
/* Ranks an implicit conversion for choosing among overloads. Costs may be added up. */
uint64_t hl_conversion_cost(const hl_type *from, const hl_type *to);
hl_expr *hl_convert(hl_unit *u, hl_expr *e, hl_type *to);
hl_expr *hl_convert_scalar(hl_unit *u, hl_expr *e, hl_scalar scalar);
hl_expr *hl_cast(hl_unit *u, hl_expr *e, hl_type *to);
/* Flattens the arguments into a value of `type`. `what` is "constructor" or "initializer". */
hl_expr *hl_assemble(hl_unit *u, hl_type *type, hl_expr **args, size_t count, const char *what);
/* Joins arguments that are already as HL_CONSTRUCT needs them. */
hl_expr *hl_join(hl_unit *u, hl_type *type, hl_expr *const *args, size_t count);
/* The type to which operands are brought, or NULL if there is none. */
hl_type *hl_common_type(hl_unit *u, hl_expr *const *args, size_t count);

/* ---- Parts of values (access.c) ---- */

hl_expr *hl_part(hl_unit *u, hl_expr *e, uint32_t index);
hl_expr *hl_index(hl_unit *u, hl_expr *e, hl_expr *index);
hl_expr *hl_pick(hl_unit *u, hl_expr *e, const uint8_t *picks, uint32_t count);
/* `count` components of a vector, from `first` on. */
hl_expr *hl_slice(hl_unit *u, hl_expr *e, uint32_t first, uint32_t count);
hl_expr *hl_swizzle(hl_unit *u, hl_expr *e, efc_str letters);
hl_expr *hl_base_of(hl_unit *u, hl_expr *e, const hl_type *base);
bool hl_is_path(const hl_expr *e);
/* What is under all of a path's members, indices and swizzles. */
const hl_expr *hl_root(const hl_expr *e);
/* The last step of `path`, taken from another base. */
hl_expr *hl_rebase(hl_unit *u, const hl_expr *path, hl_expr *base);
/* Whether it names the same global object wherever it is evaluated. */
bool hl_is_fixed_object(const hl_expr *e);

/* ---- Operators (operators.c) ---- */

typedef struct hl_operator_info {
    const char *text;
    uint32_t precedence; /* higher binds tighter */
} hl_operator_info;

extern const hl_operator_info hl_operators[HL_OPERATOR_COUNT];

hl_expr *hl_unary(hl_unit *u, hl_operator op, hl_expr *a);
hl_expr *hl_binary(hl_unit *u, hl_operator op, hl_expr *a, hl_expr *b);
hl_expr *hl_select(hl_unit *u, hl_expr *condition, hl_expr *a, hl_expr *b);

/* ---- Assignment (assign.c) ---- */

/* Fails unless the program may write there, and records that it does. */
void hl_mark_written(hl_unit *u, const hl_expr *place);
bool hl_is_writable(const hl_expr *place);
/* The same place, with its indices evaluated once, in the setup. */
hl_expr *hl_pin(hl_unit *u, hl_exprs *setup, hl_expr *place);
/* Unchecked, for a value of the place's type. */
hl_expr *hl_store(hl_unit *u, hl_expr *place, hl_expr *value);
hl_expr *hl_assign(hl_unit *u, hl_expr *place, hl_expr *value);
hl_expr *hl_assign_with(hl_unit *u, hl_operator op, hl_expr *place, hl_expr *value, bool postfix);

/* A call whose `out` arguments go through temporaries. */
typedef struct hl_outputs {
    hl_exprs before, after;
} hl_outputs;

/* The temporary to pass for `place`. */
hl_expr *hl_output(hl_unit *u, hl_outputs *outputs, hl_expr *place, hl_type *type, bool is_input_too);
hl_expr *hl_with_outputs(hl_unit *u, hl_outputs *outputs, hl_expr *call);

/* ---- Formulas (parse_expr.c) ---- */

/* Builds an HLSL expression in which a, b, c... are the arguments, each evaluated once, and T is
 * the first one's type. The program's own names are out of its sight. */
hl_expr *hl_formula(hl_unit *u, const char *text, hl_expr **args, size_t count);
