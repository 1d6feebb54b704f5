/* Types, constants and variables, each declared when it is first used. */
#include "frontend/emit.h"

#include "frontend/calls.h"

#include <math.h>
#include <stdio.h>

uint32_t hl_new_entity(hl_unit *u, hl_text *text, hl_entity entity)
{
    HL_PUSH(u, text->entities, entity);
    return (uint32_t)text->entities.count;
}

void hl_put_name(efc_buf *out, char letter, uint32_t number)
{
    char digits[12], *first = digits + sizeof digits;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    *--first = letter;
    efc_buf_append(out, first, (size_t)(digits + sizeof digits - first));
}

static const char *numeric_text(hl_unit *u, hl_text *text, hl_type *type)
{
    hl_scalar scalar = hl_machine_scalar(type->scalar);
    if (hl_is_aggregate(type))
        return hl_type_text(u, text, hl_array_type(u, hl_vector_type(u, scalar, type->columns), type->rows));
    if (hl_is_linear(type))
        return hl_type_name(u, hl_vector_type(u, scalar, type->components));
    return efc_arena_printf(&u->arena, "%s%ux%u", hl_scalar_name(scalar), type->rows, type->columns);
}

static const char *object_text(hl_unit *u, hl_text *text, const hl_type *type)
{
    if (type->kind == HL_SAMPLER)
        return hl_has_flag(type, HL_COMPARISON) ? "SamplerComparisonState" : "SamplerState";
    const char *family =
        hl_has_flag(type, HL_LEGACY) ? hl_plain_texture(type->object->dimension)->name : type->name;
    const char *texel = hl_type_text(u, text, hl_vector_type(u, hl_texel_scalar(type), hl_texel_width(type)));
    return efc_arena_printf(&u->arena, "%s<%s>", family, texel);
}

static const char *declare_aggregate(hl_unit *u, hl_text *text, hl_type *type)
{
    for (uint32_t i = 0; i < (type->kind == HL_ARRAY ? 1 : type->fields.count); i++)
        hl_type_text(u, text, hl_part_type(u, type, i));
    const char *name = efc_arena_printf(&u->arena, "n%u", hl_new_entity(u, text, (hl_entity){.type = type}));
    if (type->kind == HL_ARRAY) {
        efc_buf_printf(&text->globals, "typedef %s %s[%u];", type->element->emitted, name, type->count);
        return name;
    }
    efc_buf_printf(&text->globals, "struct %s{%s", name, type->fields.count ? "" : "int m0;");
    for (uint32_t i = 0; i < type->fields.count; i++)
        efc_buf_printf(&text->globals, "%s m%u;", type->fields.items[i].type->emitted, i);
    efc_buf_puts(&text->globals, "};");
    return name;
}

const char *hl_type_text(hl_unit *u, hl_text *text, hl_type *type)
{
    if (!type->emitted)
        type->emitted = type->kind == HL_VOID ? "void"
                        : hl_is_numeric(type) ? numeric_text(u, text, type)
                        : hl_is_object(type)  ? object_text(u, text, type)
                                              : declare_aggregate(u, text, type);
    return type->emitted;
}

void hl_add_prototype(hl_unit *u, hl_text *text, const hl_expr *call)
{
    bool is_stand_in = strcmp(call->name, HL_JOIN_DOUBLE) == 0 || strcmp(call->name, HL_SPLIT_DOUBLE) == 0;
    efc_buf *out = is_stand_in ? &text->globals : &text->prototypes;
    size_t start = out->size;
    efc_buf_puts(out, hl_type_text(u, text, call->type));
    efc_buf_puts(out, call->kind == HL_METHOD ? " __BI_" : " ");
    efc_buf_puts(out, call->name);
    efc_buf_putc(out, '(');
    /* glslang finds a buffer's methods by their names alone. */
    for (uint32_t i = 0; i < call->count && call->args[0]->type->kind != HL_BUFFER; i++) {
        efc_buf_puts(out, i ? "," : is_stand_in ? "const " : "");
        efc_buf_puts(out, hl_type_text(u, text, call->args[i]->type));
    }
    efc_buf_puts(out, is_stand_in ? " x){return 0;}" : ");");
    efc_hash key = efc_hash_of((efc_str){out->data + start, out->size - start});
    if (hl_recall(u, key))
        efc_buf_truncate(out, start);
    else
        hl_remember(u, key, out);
}

static void put_float(efc_buf *out, double value, bool is_double)
{
    value = is_double ? value : (float)value;
    const char *special = isnan(value) ? "(1.#INF-1.#INF)" : value > 0 ? "1.#INF" : "-1.#INF";
    if (!isfinite(value)) {
        efc_buf_printf(out, is_double ? "double(%s)" : "%s", special);
        return;
    }
    char digits[32];
    snprintf(digits, sizeof digits, "%.*g", is_double ? 17 : 9, value);
    efc_buf_puts(out, digits);
    efc_buf_puts(out, strpbrk(digits, ".e") ? "" : ".");
    efc_buf_puts(out, is_double ? "L" : "");
}

static void put_scalar(efc_buf *out, hl_scalar scalar, double value)
{
    scalar = hl_machine_scalar(scalar);
    if (hl_is_float(scalar))
        put_float(out, value, scalar == HL_DOUBLE);
    else if (scalar == HL_BOOL)
        efc_buf_puts(out, value != 0 ? "true" : "false");
    else if (value == INT32_MIN)
        efc_buf_puts(out, "(-2147483647-1)");
    else
        efc_buf_printf(out, hl_is_unsigned(scalar) ? "%lldu" : "%lld", (long long)value);
}

static bool is_splat(const hl_expr *constant)
{
    uint32_t count = constant->type->components;
    return !constant->values ||
           memcmp(constant->values, constant->values + 1, (count - 1) * sizeof(double)) == 0;
}

/* The types in it have been declared, so this adds nothing to the globals by itself. */
static void put_value(hl_unit *u, hl_text *text, efc_buf *out, hl_expr *constant)
{
    hl_type *type = constant->type;
    if (type->count > HL_ELEMENT_LIMIT)
        hl_fail(u, "an array in a variable can have at most %d elements; use a buffer", HL_ELEMENT_LIMIT);
    if (hl_is_aggregate(type)) {
        efc_buf_puts(out, hl_part_count(type) ? "{" : "{0");
        for (uint32_t i = 0; i < hl_part_count(type); i++) {
            efc_buf_puts(out, i ? "," : "");
            put_value(u, text, out, hl_part(u, constant, i));
        }
        efc_buf_putc(out, '}');
    } else if (type->components == 1) {
        put_scalar(out, type->scalar, hl_value(constant, 0));
    } else {
        efc_buf_puts(out, hl_type_text(u, text, type));
        for (uint32_t i = 0; i < (hl_is_linear(type) && is_splat(constant) ? 1 : type->components); i++) {
            efc_buf_putc(out, i ? ',' : '(');
            put_scalar(out, type->scalar, hl_value(constant, i));
        }
        efc_buf_putc(out, ')');
    }
}

void hl_put_constant(hl_unit *u, hl_text *text, efc_buf *out, hl_expr *constant)
{
    if (!hl_is_aggregate(constant->type)) {
        put_value(u, text, out, constant);
        return;
    }
    const char *type = hl_type_text(u, text, constant->type);
    const char **name = constant->values ? &constant->emitted : &constant->type->emitted_zero;
    /* This is Direct3D's limit too. glslang's time grows with the square of a table's size. */
    if (constant->values && constant->type->components > HL_TABLE_LIMIT)
        hl_fail(u, "a constant table can hold at most %d numbers; use a buffer or a texture", HL_TABLE_LIMIT);
    if (!*name) {
        *name = efc_arena_printf(&u->arena, "n%u", hl_new_entity(u, text, (hl_entity){0}));
        efc_buf_printf(&text->globals, "static const %s %s=", type, *name);
        put_value(u, text, &text->globals, constant);
        efc_buf_putc(&text->globals, ';');
    }
    efc_buf_puts(out, *name);
}

static const char *resource_type(hl_unit *u, hl_text *text, const hl_variable *resource)
{
    hl_type *type = hl_innermost(resource->type);
    if (resource->storage == HL_BLOCK)
        return efc_arena_printf(&u->arena, "%sBuffer<%s>",
                                (resource->decl->modifiers & (HL_TEXTURE_BUFFER | HL_PUSH_CONSTANT)) ==
                                        HL_TEXTURE_BUFFER
                                    ? "Texture"
                                    : "Constant",
                                hl_type_text(u, text, hl_innermost(resource->stored)));
    if (type->kind != HL_BUFFER)
        return hl_type_text(u, text, type);
    return efc_arena_printf(&u->arena, "%sStructuredBuffer<%s>", hl_has_flag(type, HL_WRITABLE) ? "RW" : "",
                            hl_type_text(u, text, resource->stored));
}

static void declare_resource(hl_unit *u, hl_text *text, const hl_variable *resource)
{
    const hl_type *single = hl_innermost(resource->type);
    const char *type = resource_type(u, text, resource);
    const hl_decl *decl = resource->decl;
    efc_buf *out = &text->globals;
    if (resource->storage == HL_BLOCK && decl->modifiers & HL_PUSH_CONSTANT)
        efc_buf_puts(out, "[[vk::push_constant]]");
    else
        efc_buf_printf(out, "[[vk::binding(%u)]]", resource->binding);
    if (single->format)
        efc_buf_printf(out, "[[spv::format_%s]]", single->format);
    if (single->kind == HL_TEXTURE && single->object->dimension == SMAP_DIMENSION_SUBPASS)
        efc_buf_printf(out, "[[vk::input_attachment_index(%u)]]",
                       decl->settings[HL_ATTACHMENT] == SMAP_NONE ? 0 : decl->settings[HL_ATTACHMENT]);
    efc_buf_printf(out, "%s%s n%u", decl->modifiers & HL_COHERENT ? "globallycoherent " : "", type,
                   resource->id);
    if (resource->type->count)
        efc_buf_printf(out, "[%u]", resource->type->count);
    efc_buf_putc(out, ';');
}

static void declare_global(hl_unit *u, hl_text *text, const hl_variable *variable)
{
    if (variable->storage == HL_RESOURCE || variable->storage == HL_BLOCK) {
        declare_resource(u, text, variable);
        return;
    }
    const char *type = hl_type_text(u, text, variable->type);
    if (variable->storage == HL_SPECIALISED) {
        efc_buf_printf(&text->globals,
                       "[[vk::constant_id(%u)]]const %s n%u=", variable->decl->settings[HL_CONSTANT_ID], type,
                       variable->id);
        put_value(u, text, &text->globals, variable->decl->value);
    } else {
        efc_buf_printf(&text->globals, "%s %s n%u",
                       variable->storage == HL_WORKGROUP ? "groupshared" : "static", type, variable->id);
    }
    efc_buf_putc(&text->globals, ';');
}

void hl_put_variable(hl_unit *u, hl_text *text, hl_variable *variable)
{
    if (!variable->id) {
        variable->id = hl_new_entity(u, text, (hl_entity){.variable = variable});
        if (variable->storage >= HL_PRIVATE && variable->storage <= HL_BLOCK)
            declare_global(u, text, variable);
    }
    /* A default argument's temporaries appear in every function that uses it. */
    if (variable->storage <= HL_TEMPORARY && variable->declared_in != text->instance) {
        variable->declared_in = text->instance;
        efc_buf_puts(&text->locals, hl_type_text(u, text, variable->type));
        efc_buf_putc(&text->locals, ' ');
        hl_put_name(&text->locals, 'n', variable->id);
        efc_buf_putc(&text->locals, ';');
    }
    hl_put_name(&text->body, 'n', variable->id);
}
