/* Structs and enums. */
#include "frontend/parse.h"

/* The type that "struct Name" or "enum Name" refers to when no definition follows, or NULL. */
static hl_type *accept_reference(hl_unit *u)
{
    hl_path path = hl_path_at(u, u->token);
    const hl_symbol *symbol = hl_find(u, path, HL_TYPES);
    if (!symbol || !symbol->type || hl_is(path.last + 1, "{") || hl_is(path.last + 1, ":"))
        return NULL;
    u->token = path.last;
    hl_next(u);
    return symbol->type;
}

/* A base class is a first field with no name. */
static void parse_base(hl_unit *u, hl_type *type)
{
    hl_accept(u, "public");
    hl_decl *decl = HL_NEW(u, hl_decl);
    *decl = hl_new_decl(u);
    hl_parse_specifiers(u, decl);
    if (decl->type->kind != HL_STRUCT || !decl->type->is_complete || hl_is(u->token, ","))
        hl_fail(u, "a struct can derive only from one other struct");
    type->base = decl->type;
    hl_add_field(u, type, (hl_field){.type = decl->type, .decl = decl});
}

static hl_type *declare_struct(hl_unit *u, const hl_token *name)
{
    const hl_symbol *earlier = name ? hl_find_own(u, u->scope, HL_TYPES, name->text) : NULL;
    if (earlier && earlier->type && earlier->type->kind == HL_STRUCT && !earlier->type->is_begun)
        return earlier->type;
    hl_type *type = hl_new_type(u, HL_STRUCT, name ? hl_string(u, name->text) : "unnamed");
    type->scope = hl_new_scope(u, u->scope);
    type->scope->owner = type;
    if (name)
        hl_declare(u, HL_TYPES, name->text, (hl_symbol){.token = name, .type = type, .scope = type->scope});
    return type;
}

hl_type *hl_parse_struct(hl_unit *u)
{
    hl_next(u);
    hl_type *type = accept_reference(u);
    if (type)
        return type;
    type = declare_struct(u, u->token->kind == HL_WORD ? hl_expect_name(u, "a name") : NULL);
    if (hl_is(u->token, ";"))
        return type;
    type->is_begun = true;
    if (hl_accept(u, ":"))
        parse_base(u, type);
    hl_expect(u, "{");
    hl_scope *outer = u->scope;
    u->scope = type->scope;
    while (!hl_accept(u, "}")) {
        hl_decl specifiers = hl_new_decl(u);
        if (!hl_accept(u, ";"))
            hl_parse_declaration(u, &specifiers, NULL);
    }
    u->scope = outer;
    type->is_complete = true;
    return type;
}

/* An enum is its underlying type, and some constants. */
hl_type *hl_parse_enum(hl_unit *u)
{
    hl_next(u);
    bool is_scoped = hl_accept(u, "class") || hl_accept(u, "struct");
    hl_type *type = accept_reference(u);
    if (type)
        return type;
    const hl_token *name = u->token->kind == HL_WORD ? hl_expect_name(u, "a name") : NULL;
    type = hl_accept(u, ":") ? hl_parse_type_name(u) : hl_scalar_type(u, HL_INT);
    if (type->kind != HL_SCALAR || hl_is_float(type->scalar))
        hl_fail(u, "an enum's type must be an integer, not '%s'", hl_type_name(u, type));
    hl_scope *outer = u->scope, *own = hl_new_scope(u, outer);
    if (name)
        hl_declare(u, HL_TYPES, name->text, (hl_symbol){.token = name, .type = type, .scope = own});
    hl_expect(u, "{");
    for (double value = 0; !hl_accept(u, "}"); value = hl_fold(u, HL_ADD, type->scalar, value, 1)) {
        const hl_token *item = hl_expect_name(u, "a name");
        u->scope = own;
        if (hl_accept(u, "="))
            value = hl_constant_value(u, hl_parse_assignment(u), type->scalar, "an enum's value");
        hl_symbol symbol = {.token = item, .value = hl_number(u, type->scalar, value)};
        hl_declare(u, HL_VALUES, item->text, symbol);
        u->scope = outer;
        if (!is_scoped)
            hl_declare(u, HL_VALUES, item->text, symbol);
        if (!hl_is(u->token, "}"))
            hl_expect(u, ",");
    }
    return type;
}
