#include "frontend/types.h"

static const struct scalar {
    const char *name;
    hl_scalar machine;
    smap_scalar reflected;
} scalars[HL_SCALAR_COUNT] = {
    {"bool", HL_BOOL, SMAP_SCALAR_BOOL},       {"min16int", HL_INT, SMAP_SCALAR_INT},
    {"min16uint", HL_UINT, SMAP_SCALAR_UINT},  {"int", HL_INT, SMAP_SCALAR_INT},
    {"uint", HL_UINT, SMAP_SCALAR_UINT},       {"uint64_t", HL_UINT64, SMAP_SCALAR_UINT64},
    {"fixed", HL_FLOAT, SMAP_SCALAR_FLOAT},    {"min16float", HL_FLOAT, SMAP_SCALAR_FLOAT},
    {"half", HL_FLOAT, SMAP_SCALAR_FLOAT},     {"float", HL_FLOAT, SMAP_SCALAR_FLOAT},
    {"double", HL_DOUBLE, SMAP_SCALAR_DOUBLE},
};

static const struct alias {
    const char *name;
    hl_scalar scalar;
} aliases[] = {
    {"dword", HL_UINT},       {"min12int", HL_MIN16INT}, {"min10float", HL_FIXED},
    {"int32_t", HL_INT},      {"uint32_t", HL_UINT},     {"float32_t", HL_FLOAT},
    {"float64_t", HL_DOUBLE}, {"DWORD", HL_UINT},        {"FLOAT", HL_FLOAT},
};

static const hl_object objects[] = {
    {"Texture1D", HL_TEXTURE, SMAP_DIMENSION_1D, 0},
    {"Texture2D", HL_TEXTURE, SMAP_DIMENSION_2D, 0},
    {"Texture3D", HL_TEXTURE, SMAP_DIMENSION_3D, 0},
    {"TextureCube", HL_TEXTURE, SMAP_DIMENSION_CUBE, 0},
    {"Texture1DArray", HL_TEXTURE, SMAP_DIMENSION_1D, HL_ARRAYED},
    {"Texture2DArray", HL_TEXTURE, SMAP_DIMENSION_2D, HL_ARRAYED},
    {"TextureCubeArray", HL_TEXTURE, SMAP_DIMENSION_CUBE, HL_ARRAYED},
    {"Texture2DMS", HL_TEXTURE, SMAP_DIMENSION_2D, HL_MULTISAMPLED},
    {"Texture2DMSArray", HL_TEXTURE, SMAP_DIMENSION_2D, HL_MULTISAMPLED | HL_ARRAYED},
    {"RWTexture1D", HL_TEXTURE, SMAP_DIMENSION_1D, HL_WRITABLE},
    {"RWTexture2D", HL_TEXTURE, SMAP_DIMENSION_2D, HL_WRITABLE},
    {"RWTexture3D", HL_TEXTURE, SMAP_DIMENSION_3D, HL_WRITABLE},
    {"RWTexture1DArray", HL_TEXTURE, SMAP_DIMENSION_1D, HL_WRITABLE | HL_ARRAYED},
    {"RWTexture2DArray", HL_TEXTURE, SMAP_DIMENSION_2D, HL_WRITABLE | HL_ARRAYED},
    {"Buffer", HL_TEXTURE, SMAP_DIMENSION_BUFFER, 0},
    {"RWBuffer", HL_TEXTURE, SMAP_DIMENSION_BUFFER, HL_WRITABLE},
    {"SubpassInput", HL_TEXTURE, SMAP_DIMENSION_SUBPASS, 0},
    {"SubpassInputMS", HL_TEXTURE, SMAP_DIMENSION_SUBPASS, HL_MULTISAMPLED},
    {"SamplerState", HL_SAMPLER, SMAP_DIMENSION_NONE, 0},
    {"SamplerComparisonState", HL_SAMPLER, SMAP_DIMENSION_NONE, HL_COMPARISON},
    {"StructuredBuffer", HL_BUFFER, SMAP_DIMENSION_NONE, 0},
    {"RWStructuredBuffer", HL_BUFFER, SMAP_DIMENSION_NONE, HL_WRITABLE},
    {"AppendStructuredBuffer", HL_BUFFER, SMAP_DIMENSION_NONE, HL_WRITABLE | HL_QUEUE},
    {"ConsumeStructuredBuffer", HL_BUFFER, SMAP_DIMENSION_NONE, HL_WRITABLE | HL_QUEUE},
    {"ByteAddressBuffer", HL_BUFFER, SMAP_DIMENSION_NONE, HL_RAW},
    {"RWByteAddressBuffer", HL_BUFFER, SMAP_DIMENSION_NONE, HL_WRITABLE | HL_RAW},
    {"texture", HL_TEXTURE, SMAP_DIMENSION_2D, HL_LEGACY},
    {"Texture", HL_TEXTURE, SMAP_DIMENSION_2D, HL_LEGACY},
    {"texture1D", HL_TEXTURE, SMAP_DIMENSION_1D, HL_LEGACY},
    {"texture2D", HL_TEXTURE, SMAP_DIMENSION_2D, HL_LEGACY},
    {"texture3D", HL_TEXTURE, SMAP_DIMENSION_3D, HL_LEGACY},
    {"textureCUBE", HL_TEXTURE, SMAP_DIMENSION_CUBE, HL_LEGACY},
    {"sampler", HL_SAMPLER, SMAP_DIMENSION_NONE, HL_LEGACY},
    {"sampler1D", HL_SAMPLER, SMAP_DIMENSION_1D, HL_LEGACY},
    {"sampler2D", HL_SAMPLER, SMAP_DIMENSION_2D, HL_LEGACY},
    {"sampler3D", HL_SAMPLER, SMAP_DIMENSION_3D, HL_LEGACY},
    {"samplerCUBE", HL_SAMPLER, SMAP_DIMENSION_CUBE, HL_LEGACY},
};

hl_type *hl_new_type(hl_unit *u, hl_kind kind, const char *name)
{
    hl_type *type = HL_NEW(u, hl_type);
    type->kind = kind;
    type->name = name;
    type->serial = ++u->serial;
    return type;
}

hl_type *hl_numeric_type(hl_unit *u, hl_scalar scalar, hl_kind kind, uint32_t rows, uint32_t columns)
{
    hl_type **known = &u->numeric_types[scalar][kind][rows - 1][columns - 1];
    if (!*known) {
        if (scalar == HL_UINT64 && kind != HL_SCALAR)
            hl_fail(u, "vectors and matrices of uint64_t are not supported; use an array of them");
        hl_type *type = *known = hl_new_type(u, kind, NULL);
        type->scalar = scalar;
        type->rows = rows;
        type->columns = columns;
        type->components = rows * columns;
    }
    return *known;
}

hl_type *hl_scalar_type(hl_unit *u, hl_scalar scalar)
{
    return hl_numeric_type(u, scalar, HL_SCALAR, 1, 1);
}

hl_type *hl_vector_type(hl_unit *u, hl_scalar scalar, uint32_t count)
{
    return hl_numeric_type(u, scalar, count == 1 ? HL_SCALAR : HL_VECTOR, 1, count);
}

hl_type *hl_written_matrix_type(hl_unit *u, hl_scalar scalar, uint32_t rows, uint32_t columns)
{
    bool transposed = u->program->matrix_rules == SMAP_MATRIX_COLUMN;
    return hl_numeric_type(u, scalar, HL_MATRIX, transposed ? columns : rows, transposed ? rows : columns);
}

hl_type *hl_with_scalar(hl_unit *u, const hl_type *shape, hl_scalar scalar)
{
    return hl_numeric_type(u, scalar, shape->kind, shape->rows, shape->columns);
}

/* Counts `count` values of type `part` into `whole`. */
static void add_parts(hl_unit *u, hl_type *whole, const hl_type *part, uint32_t count)
{
    if (part->kind >= HL_VOID)
        hl_fail(u, "an array or a struct cannot hold '%s'", hl_type_name(u, part));
    if (part->kind == HL_STRUCT && !part->is_complete)
        hl_fail(u, "'%s' is not completely defined here", part->name);
    if (part->kind == HL_ARRAY && !part->count)
        hl_fail(u, "this array needs a size");
    /* Empty structs count too, or an array of arrays of them would have no bound. */
    uint64_t weight = part->components ? part->components : HL_COMPONENT_LIMIT / 16;
    if (whole->components + weight * count > HL_COMPONENT_LIMIT)
        hl_fail(u, "this type is too large: the limit is %d numbers", HL_COMPONENT_LIMIT);
    if (part->depth >= (part->components ? HL_TYPE_DEPTH_LIMIT : 4))
        hl_fail(u, "arrays and structs are nested too deeply here");
    whole->components += part->components * count;
    whole->depth = part->depth >= whole->depth ? part->depth + 1 : whole->depth;
    whole->has_objects |= part->has_objects;
    whole->has_arrays |= part->has_arrays;
    whole->needs_binding |= part->needs_binding;
}

hl_type *hl_array_type(hl_unit *u, hl_type *element, uint32_t count)
{
    efc_hash key = {element->serial, count};
    hl_type *type = hl_recall(u, key);
    if (type)
        return type;
    type = hl_new_type(u, HL_ARRAY, NULL);
    type->element = element;
    type->count = count;
    type->has_arrays = true;
    add_parts(u, type, element, count);
    hl_remember(u, key, type);
    return type;
}

hl_type *hl_object_type(hl_unit *u, const hl_object *object, hl_type *element, const char *format,
                        bool row_major)
{
    efc_hash key = efc_hash_string(format ? format : "");
    key.low += element ? element->serial : 0;
    key.high += (uint64_t)(object - objects) * 2 + row_major + 1;
    hl_type *type = hl_recall(u, key);
    if (type)
        return type;
    type = hl_new_type(u, object->kind, object->name);
    type->object = object;
    type->element = element;
    type->format = format;
    type->row_major = row_major;
    type->components = 1;
    type->has_objects = true;
    type->needs_binding = object->kind == HL_BUFFER || (object->kind == HL_SAMPLER && object->dimension);
    hl_remember(u, key, type);
    return type;
}

void hl_add_field(hl_unit *u, hl_type *owner, hl_field field)
{
    field.first = owner->components;
    add_parts(u, owner, field.type, 1);
    HL_PUSH(u, owner->fields, field);
}

static bool is_size(char c)
{
    return c >= '1' && c <= '4';
}

static hl_type *shaped(hl_unit *u, efc_str name, const char *prefix, hl_scalar scalar)
{
    if (*name.data != *prefix)
        return NULL;
    size_t size = strlen(prefix);
    if (name.size < size || memcmp(name.data, prefix, size) != 0)
        return NULL;
    const char *shape = name.data + size;
    if (name.size == size)
        return hl_scalar_type(u, scalar);
    if (name.size == size + 1 && is_size(shape[0]))
        return hl_numeric_type(u, scalar, HL_VECTOR, 1, (uint32_t)(shape[0] - '0'));
    if (name.size == size + 3 && is_size(shape[0]) && shape[1] == 'x' && is_size(shape[2]))
        return hl_written_matrix_type(u, scalar, (uint32_t)(shape[0] - '0'), (uint32_t)(shape[2] - '0'));
    return NULL;
}

hl_type *hl_numeric_type_named(hl_unit *u, efc_str name)
{
    hl_type *type = NULL;
    for (size_t i = HL_SCALAR_COUNT; i-- && !type;)
        type = shaped(u, name, scalars[i].name, (hl_scalar)i);
    for (size_t i = 0; i < EFC_COUNT(aliases) && !type; i++)
        type = shaped(u, name, aliases[i].name, aliases[i].scalar);
    /* The mini-game framework's own shaders use GLSL's name. */
    return type || !hl_is_listed(name, "vec2 vec3 vec4 ") ? type : shaped(u, name, "vec", HL_FLOAT);
}

const hl_object *hl_object_named(efc_str name)
{
    for (size_t i = 0; i < EFC_COUNT(objects); i++)
        if (*objects[i].name == *name.data && efc_str_is(name, objects[i].name))
            return &objects[i];
    return NULL;
}

const hl_object *hl_plain_texture(smap_dimension dimension)
{
    return &objects[dimension - SMAP_DIMENSION_1D];
}

const char *hl_scalar_name(hl_scalar scalar)
{
    return scalars[scalar].name;
}

hl_scalar hl_machine_scalar(hl_scalar scalar)
{
    return scalars[scalar].machine;
}

smap_scalar hl_reflected_scalar(hl_scalar scalar)
{
    return scalars[scalar].reflected;
}

static const char *array_name(hl_unit *u, const hl_type *type)
{
    const char *sizes = "";
    for (; type->kind == HL_ARRAY; type = type->element)
        sizes = efc_arena_printf(&u->arena, "%s[%.0u]", sizes, type->count);
    return efc_arena_printf(&u->arena, "%s%s", hl_type_name(u, type), sizes);
}

const char *hl_type_name(hl_unit *u, const hl_type *type)
{
    const char *scalar = hl_scalar_name(type->scalar);
    if (type->kind == HL_SCALAR)
        return scalar;
    if (type->kind == HL_VECTOR)
        return efc_arena_printf(&u->arena, "%s%u", scalar, type->columns);
    if (type->kind == HL_MATRIX) {
        type = hl_written_matrix_type(u, type->scalar, type->rows, type->columns);
        return efc_arena_printf(&u->arena, "%s%ux%u", scalar, type->rows, type->columns);
    }
    if (type->kind == HL_ARRAY)
        return array_name(u, type);
    if (type->element && !hl_has_flag(type, HL_RAW))
        return efc_arena_printf(&u->arena, "%s<%s>", type->name, hl_type_name(u, type->element));
    return type->name;
}

uint32_t hl_part_count(const hl_type *type)
{
    switch (type->kind) {
    case HL_STRUCT:
        return (uint32_t)type->fields.count;
    case HL_ARRAY:
        return type->count;
    case HL_MATRIX:
        return type->rows;
    default:
        return type->columns;
    }
}

hl_type *hl_part_type(hl_unit *u, const hl_type *type, uint32_t index)
{
    switch (type->kind) {
    case HL_STRUCT:
        return type->fields.items[index].type;
    case HL_ARRAY:
        return type->element;
    case HL_MATRIX:
        return hl_numeric_type(u, type->scalar, HL_VECTOR, 1, type->columns);
    default:
        return hl_scalar_type(u, type->scalar);
    }
}

hl_type *hl_innermost(hl_type *type)
{
    while (type->kind == HL_ARRAY)
        type = type->element;
    return type;
}

hl_scalar hl_texel_scalar(const hl_type *texture)
{
    const hl_type *type = texture->element;
    while (!hl_is_numeric(type))
        type = type->kind == HL_ARRAY ? type->element : type->fields.items[0].type;
    return type->scalar == HL_BOOL ? HL_UINT : type->scalar;
}

uint32_t hl_texel_width(const hl_type *texture)
{
    /* glslang takes a writable texture's format from this width, and atomics need it to be 1. */
    uint32_t width = texture->element->components;
    bool is_implied = !texture->format || hl_is_listed(efc_str_of(texture->format), "r32i r32ui ");
    return hl_has_flag(texture, HL_WRITABLE) && is_implied && width < 3 ? width : 4;
}

bool hl_derives_from(const hl_type *type, const hl_type *base)
{
    while (type && type != base)
        type = type->base;
    return type != NULL;
}
