#include "frontend/parse.h"
#include "frontend/unknown_name.h"

static const struct modifier {
    const char *name;
    uint32_t bits;
} modifiers[] = {
    {"static", HL_STATIC},
    {"const", HL_CONST},
    {"uniform", HL_UNIFORM},
    {"groupshared", HL_GROUPSHARED},
    {"in", HL_IN},
    {"out", HL_OUT},
    {"inout", HL_IN | HL_OUT},
    {"row_major", HL_ROW_MAJOR},
    {"column_major", HL_COLUMN_MAJOR},
    {"precise", HL_PRECISE},
    {"globallycoherent", HL_COHERENT},
    {"unorm", HL_UNORM},
    {"snorm", HL_SNORM},
    {"typedef", HL_TYPEDEF},
    {"nointerpolation", EFC_FLAT},
    {"noperspective", EFC_NO_PERSPECTIVE},
    {"centroid", EFC_CENTROID},
    {"sample", EFC_PER_SAMPLE},
    {"linear", 0},
    {"center", 0},
    {"inline", 0},
    {"extern", 0},
    {"shared", 0},
    {"volatile", 0},
    {"export", 0},
    {"point", 0},
    {"line", 0},
    {"triangle", 0},
    {"lineadj", 0},
    {"triangleadj", 0},
};

static const char type_words[] =
    "void unsigned struct class enum vector matrix ConstantBuffer TextureBuffer ";

static const char unsupported_types[] =
    "string PointStream LineStream TriangleStream InputPatch OutputPatch RaytracingAccelerationStructure "
    "RayQuery "
    "RasterizerOrderedTexture2D RasterizerOrderedBuffer RasterizerOrderedStructuredBuffer int64_t "
    "int16_t uint16_t float16_t float16_t2 float16_t3 float16_t4 ";

/* Most are ordinary names too, so one is a modifier only before another word. */
static const struct modifier *modifier_at(const hl_token *token)
{
    bool may_be = token->kind == HL_WORD &&
                  (token[1].kind == HL_WORD || hl_is(token + 1, "::") || hl_is(token + 1, "["));
    for (size_t i = 0; may_be && i < EFC_COUNT(modifiers); i++)
        if (*modifiers[i].name == *token->text.data && hl_is(token, modifiers[i].name))
            return token[1].kind == HL_WORD ||
                           modifiers[i].bits & (HL_STATIC | HL_CONST | HL_UNIFORM | HL_IN | HL_OUT)
                       ? &modifiers[i]
                       : NULL;
    return NULL;
}

static bool starts_layout(const hl_token *token)
{
    return hl_is(token, "layout") && hl_is(token + 1, "(");
}

bool hl_starts_type(hl_unit *u, const hl_token *token)
{
    if (token->kind != HL_WORD && !hl_is(token, "::"))
        return false;
    hl_path path = hl_path_at(u, token);
    if (path.last->kind != HL_WORD)
        return false;
    /* A variable hides a type of its name, except where only a type makes sense. */
    const hl_symbol *value = hl_find(u, path, HL_VALUES);
    if (value && path.last[1].kind != HL_WORD && (value->functions || !hl_is(path.last + 1, "(")))
        return false;
    const hl_symbol *symbol = hl_find(u, path, HL_TYPES);
    if (symbol || path.scope)
        return symbol && symbol->type;
    return hl_numeric_type_named(u, token->text) || hl_object_named(token->text) || modifier_at(token) ||
           hl_is_listed(token->text, type_words) || hl_is_listed(token->text, unsupported_types);
}

static void expect_closing_angle(hl_unit *u)
{
    if (!hl_is(u->token, ">>"))
        hl_expect(u, ">");
    else if (!(u->half_of_shift = !u->half_of_shift))
        hl_next(u);
}

static hl_decl parse_opening_argument(hl_unit *u)
{
    hl_expect(u, "<");
    hl_decl argument = hl_new_decl(u);
    hl_parse_specifiers(u, &argument);
    return argument;
}

hl_decl hl_parse_type_argument(hl_unit *u)
{
    hl_decl argument = parse_opening_argument(u);
    expect_closing_angle(u);
    return argument;
}

static uint32_t parse_dimension(hl_unit *u)
{
    hl_expect(u, ",");
    uint32_t size = hl_parse_template_count(u, "a vector's or a matrix's size");
    if (size < 1 || size > 4)
        hl_fail(u, "a vector's or a matrix's size must be from 1 to 4");
    return size;
}

static hl_type *parse_vector_or_matrix(hl_unit *u, bool is_matrix)
{
    hl_scalar scalar = HL_FLOAT;
    uint32_t rows = 4, columns = 4;
    if (hl_is(u->token, "<")) {
        const hl_type *element = parse_opening_argument(u).type;
        if (element->kind != HL_SCALAR)
            hl_fail(u, "expected a scalar type, found '%s'", hl_type_name(u, element));
        scalar = element->scalar;
        rows = is_matrix ? parse_dimension(u) : 1;
        columns = parse_dimension(u);
        expect_closing_angle(u);
    }
    return is_matrix ? hl_written_matrix_type(u, scalar, rows, columns)
                     : hl_numeric_type(u, scalar, HL_VECTOR, 1, columns);
}

/* Whether all its numbers are of one 32-bit type. */
static bool is_uniformly(const hl_type *type, hl_scalar *scalar)
{
    if (type->kind == HL_ARRAY)
        return is_uniformly(type->element, scalar);
    for (size_t i = 0; i < type->fields.count; i++)
        if (!is_uniformly(type->fields.items[i].type, scalar))
            return false;
    if (!hl_is_numeric(type))
        return type->kind == HL_STRUCT && type->components;
    *scalar = *scalar == HL_SCALAR_COUNT ? hl_machine_scalar(type->scalar) : *scalar;
    return *scalar == hl_machine_scalar(type->scalar) && !hl_is_wide(*scalar);
}

static const char *implied_format(const hl_decl *element)
{
    static const char *const names[2][4] = {{"r8", "rg8", "rgba8", "rgba8"},
                                            {"r8snorm", "rg8snorm", "rgba8snorm", "rgba8snorm"}};
    if (!(element->modifiers & (HL_UNORM | HL_SNORM)) || !hl_is_float(element->type->scalar))
        return NULL;
    return names[(element->modifiers & HL_SNORM) != 0][element->type->components - 1];
}

static hl_type *parse_object(hl_unit *u, const hl_object *object, const hl_decl *decl)
{
    if (object->kind == HL_SAMPLER || (object->flags & HL_RAW))
        return hl_object_type(u, object, object->kind == HL_BUFFER ? hl_scalar_type(u, HL_UINT) : NULL, NULL,
                              false);
    hl_decl element = {.type = hl_vector_type(u, HL_FLOAT, 4), .token = u->at};
    if (hl_is(u->token, "<") || object->kind == HL_BUFFER) {
        element = parse_opening_argument(u);
        if ((object->flags & HL_MULTISAMPLED) && hl_accept(u, ","))
            hl_parse_template_count(u, "a sample count");
        expect_closing_angle(u);
    }
    hl_type *type = element.type;
    if (object->kind == HL_BUFFER) {
        if (type->kind > HL_STRUCT || type->has_objects)
            hl_fail(u, "a %s can hold only numbers and structs of them", object->name);
        return hl_object_type(u, object, type, NULL,
                              hl_innermost(type)->kind == HL_MATRIX && hl_is_row_major(u, &element));
    }
    if (type->components > 4 || !is_uniformly(type, &(hl_scalar){HL_SCALAR_COUNT}))
        hl_fail(u, "a %s cannot hold '%s'; a texel is one to four 32-bit numbers of one type", object->name,
                hl_type_name(u, type));
    const char *format = decl->format ? decl->format : implied_format(&element);
    return hl_object_type(u, object, type, object->flags & HL_WRITABLE ? format : NULL, false);
}

static hl_type *parse_block_type(hl_unit *u, hl_decl *decl, uint32_t modifier)
{
    hl_type *type = hl_parse_type_argument(u).type;
    if (type->kind != HL_STRUCT || type->has_objects)
        hl_fail(u, "a ConstantBuffer or TextureBuffer needs a struct of numbers, not '%s'",
                hl_type_name(u, type));
    decl->modifiers |= modifier;
    return type;
}

static hl_type *parse_unsigned(hl_unit *u)
{
    const hl_type *type = u->token->kind == HL_WORD ? hl_numeric_type_named(u, u->token->text) : NULL;
    if (!type)
        return hl_scalar_type(u, HL_UINT);
    hl_next(u);
    if (type->scalar == HL_BOOL || type->scalar > HL_UINT)
        hl_fail(u, "'%s' cannot be unsigned", hl_type_name(u, type));
    return hl_with_scalar(u, type, HL_UINT);
}

static hl_type *parse_built_in_type(hl_unit *u, hl_decl *decl)
{
    const hl_token *word = hl_next(u);
    hl_type *type = hl_numeric_type_named(u, word->text);
    if (type)
        return type;
    const hl_object *object = hl_object_named(word->text);
    if (object)
        return parse_object(u, object, decl);
    if (hl_is(word, "void"))
        return u->void_type;
    if (hl_is(word, "unsigned"))
        return parse_unsigned(u);
    if (hl_is(word, "vector") || hl_is(word, "matrix"))
        return parse_vector_or_matrix(u, hl_is(word, "matrix"));
    if (hl_is(word, "ConstantBuffer") || hl_is(word, "TextureBuffer"))
        return parse_block_type(u, decl,
                                hl_is(word, "TextureBuffer") ? HL_TEXTURE_BUFFER : HL_CONSTANT_BUFFER);
    if (hl_is(word, "template"))
        hl_fail(u, "templates are not supported; write an overload for each type, or a macro");
    if (hl_is(word, "interface"))
        hl_fail(u, "interfaces are not supported; use structs and choose among them with keywords");
    if (!hl_is_listed(word->text, unsupported_types))
        hl_fail_unknown(u, word, HL_WANTS_TYPE, NULL);
    if (hl_is(u->token, "<") && !hl_is(word, "string"))
        hl_skip_brackets(u, "<", ">");
    return hl_new_type(u, HL_UNSUPPORTED, hl_string(u, word->text));
}

static hl_type *parse_type(hl_unit *u, hl_decl *decl)
{
    if (hl_is(u->token, "struct") || hl_is(u->token, "class"))
        return hl_parse_struct(u);
    if (hl_is(u->token, "enum"))
        return hl_parse_enum(u);
    hl_path path = hl_path_at(u, u->token);
    if (path.last->kind != HL_WORD)
        hl_fail_expected(u, "a type");
    const hl_symbol *symbol = hl_find(u, path, HL_TYPES);
    if (!symbol && !path.scope)
        return parse_built_in_type(u, decl);
    if (!symbol || !symbol->type)
        hl_fail_unknown(u, path.last, HL_WANTS_TYPE, path.scope);
    u->token = path.last;
    hl_next(u);
    bool has_own_order = decl->modifiers & (HL_ROW_MAJOR | HL_COLUMN_MAJOR);
    decl->modifiers |= symbol->modifiers & (has_own_order ? HL_CONST : ~0U);
    return symbol->type;
}

void hl_parse_specifiers(hl_unit *u, hl_decl *decl)
{
    hl_enter(u);
    for (;;) {
        hl_parse_attributes(u, decl);
        const struct modifier *modifier = modifier_at(u->token);
        if (!modifier && !starts_layout(u->token))
            break;
        hl_next(u);
        if (modifier)
            decl->modifiers |= modifier->bits;
        else
            hl_parse_layout(u, decl);
    }
    decl->type = parse_type(u, decl);
    while (hl_accept(u, "const"))
        decl->modifiers |= HL_CONST;
    u->has_precise |= (decl->modifiers & HL_PRECISE) != 0;
    hl_leave(u);
}

static hl_type *parse_array_sizes(hl_unit *u, hl_type *element)
{
    if (!hl_accept(u, "["))
        return element;
    uint32_t count = 0;
    if (!hl_is(u->token, "]") && !(count = hl_parse_count(u, "an array's size")))
        hl_fail(u, "an array's size must be at least 1");
    hl_expect(u, "]");
    hl_enter(u);
    element = parse_array_sizes(u, element);
    hl_leave(u);
    return hl_array_type(u, element, count);
}

hl_type *hl_parse_type_name(hl_unit *u)
{
    hl_decl decl = hl_new_decl(u);
    hl_parse_specifiers(u, &decl);
    return parse_array_sizes(u, decl.type);
}

hl_decl *hl_parse_declarator(hl_unit *u, const hl_decl *specifiers, bool needs_name)
{
    hl_decl *decl = HL_NEW(u, hl_decl);
    *decl = *specifiers;
    decl->token = u->at;
    if (needs_name || u->token->kind == HL_WORD) {
        decl->token = hl_expect_name(u, "a name");
        decl->name = decl->token->text;
    }
    decl->type = parse_array_sizes(u, decl->type);
    hl_parse_suffixes(u, decl);
    u->at = decl->token;
    return decl;
}

bool hl_is_row_major(const hl_unit *u, const hl_decl *decl)
{
    bool as_written = decl->modifiers & (HL_ROW_MAJOR | HL_COLUMN_MAJOR) ? decl->modifiers & HL_ROW_MAJOR
                                                                         : decl->token->row_major;
    return as_written != (u->program->matrix_rules == SMAP_MATRIX_COLUMN);
}
