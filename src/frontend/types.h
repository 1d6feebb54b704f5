/* Making types, and asking about them. */
#pragma once

#include "frontend/unit.h"

hl_type *hl_numeric_type(hl_unit *u, hl_scalar scalar, hl_kind kind, uint32_t rows, uint32_t columns);
hl_type *hl_scalar_type(hl_unit *u, hl_scalar scalar);
/* A scalar if `count` is 1. */
hl_type *hl_vector_type(hl_unit *u, hl_scalar scalar, uint32_t count);
/* A matrix as the user counts it. Under the column rules it is held transposed, so that [] and
 * constructors, which go by rows here, go by the user's columns. */
hl_type *hl_written_matrix_type(hl_unit *u, hl_scalar scalar, uint32_t rows, uint32_t columns);
hl_type *hl_with_scalar(hl_unit *u, const hl_type *shape, hl_scalar scalar);
hl_type *hl_array_type(hl_unit *u, hl_type *element, uint32_t count);
hl_type *hl_object_type(hl_unit *u, const hl_object *object, hl_type *element, const char *format,
                        bool row_major);
hl_type *hl_new_type(hl_unit *u, hl_kind kind, const char *name);
void hl_add_field(hl_unit *u, hl_type *owner, hl_field field);

/* What a word such as "float3x4" or "Texture2D" names, or NULL. */
hl_type *hl_numeric_type_named(hl_unit *u, efc_str name);
const hl_object *hl_object_named(efc_str name);
const hl_object *hl_plain_texture(smap_dimension dimension);

/* For messages. */
const char *hl_type_name(hl_unit *u, const hl_type *type);
const char *hl_scalar_name(hl_scalar scalar);
/* The one of bool, int, uint, uint64_t, float and double that holds its values. */
hl_scalar hl_machine_scalar(hl_scalar scalar);
smap_scalar hl_reflected_scalar(hl_scalar scalar);

/* The parts of a type are a struct's fields, an array's elements, a matrix's rows or a vector's
 * components. */
uint32_t hl_part_count(const hl_type *type);
hl_type *hl_part_type(hl_unit *u, const hl_type *type, uint32_t index);
/* The type under all array dimensions. */
hl_type *hl_innermost(hl_type *type);
/* The scalar type of a texture's texels, and how many of them glslang's form of it has. */
hl_scalar hl_texel_scalar(const hl_type *texture);
uint32_t hl_texel_width(const hl_type *texture);
bool hl_derives_from(const hl_type *type, const hl_type *base);

static inline bool hl_is_numeric(const hl_type *type)
{
    return type->kind <= HL_MATRIX;
}

static inline bool hl_is_object(const hl_type *type)
{
    return type->kind >= HL_TEXTURE && type->kind <= HL_BUFFER;
}

static inline bool hl_is_float(hl_scalar scalar)
{
    return scalar >= HL_FIXED;
}

static inline bool hl_is_wide(hl_scalar scalar)
{
    return scalar == HL_UINT64 || scalar == HL_DOUBLE;
}

static inline bool hl_is_unsigned(hl_scalar scalar)
{
    return hl_machine_scalar(scalar) == HL_UINT || scalar == HL_UINT64;
}

static inline bool hl_is_half(hl_scalar scalar)
{
    return scalar >= HL_FIXED && scalar <= HL_HALF;
}

/* A scalar, a vector, or a matrix of one row or column: glslang sees a scalar or a vector. */
static inline bool hl_is_linear(const hl_type *type)
{
    return hl_is_numeric(type) && (type->rows == 1 || type->columns == 1);
}

/* A matrix that SPIR-V has. Any other that is not linear is an array of rows to glslang. */
static inline bool hl_is_native_matrix(const hl_type *type)
{
    return type->kind == HL_MATRIX && !hl_is_linear(type) && hl_is_float(type->scalar);
}

/* What glslang sees as an array or a struct. */
static inline bool hl_is_aggregate(const hl_type *type)
{
    return type->kind <= HL_STRUCT && !hl_is_linear(type) && !hl_is_native_matrix(type);
}

static inline bool hl_has_flag(const hl_type *type, uint32_t flags)
{
    return type->object && (type->object->flags & flags);
}
