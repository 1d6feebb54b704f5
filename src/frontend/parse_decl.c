#include "frontend/parse.h"
#include "frontend/resources.h"
#include "frontend/unknown_name.h"

/* Declarations of the effect framework, which hold nothing that a shader can use. */
static const char effect_blocks[] = "technique technique10 technique11 Technique fxgroup ";
static const char effect_objects[] =
    "BlendState DepthStencilState RasterizerState VertexShader PixelShader "
    "GeometryShader ComputeShader HullShader DomainShader vertexshader pixelshader "
    "RenderTargetView DepthStencilView string ";

static void parse_declaration(hl_unit *u, hl_decl *specifiers, hl_stmts *code, hl_block *block);

static const char *full_name(hl_unit *u, efc_str name)
{
    return *u->scope->prefix ? efc_arena_printf(&u->arena, "%s%.*s", u->scope->prefix, EFC_FMT(name))
                             : hl_string(u, name);
}

/* ---- Functions ---- */

static void parse_parameters(hl_unit *u, hl_function *function)
{
    hl_expect(u, "(");
    if (hl_is(u->token + 1, ")"))
        hl_accept(u, "void");
    while (!hl_accept(u, ")")) {
        if (function->parameters.count && !hl_accept(u, ","))
            hl_fail_expected(u, "',' or ')'");
        hl_decl specifiers = hl_new_decl(u);
        hl_parse_specifiers(u, &specifiers);
        hl_decl *decl = hl_parse_declarator(u, &specifiers, false);
        if (hl_accept(u, "="))
            decl->value = hl_parse_initializer(u, decl);
        HL_PUSH(u, function->parameters, *decl);
    }
}

static bool have_same_parameters(const hl_function *a, const hl_function *b)
{
    bool same = a->parameters.count == b->parameters.count;
    for (size_t i = 0; same && i < a->parameters.count; i++) {
        const hl_decl *x = &a->parameters.items[i], *y = &b->parameters.items[i];
        same = x->type == y->type && !((x->modifiers ^ y->modifiers) & HL_OUT);
    }
    return same;
}

static void merge_function(hl_unit *u, hl_function *old, const hl_function *new)
{
    u->at = new->decl.token;
    if (old->decl.type != new->decl.type)
        hl_fail(u, "'%.*s' was declared before with the result '%s'", EFC_FMT(new->decl.name),
                hl_type_name(u, old->decl.type));
    if (old->body && new->body)
        hl_fail(u, "redefinition of '%.*s'", EFC_FMT(new->decl.name));
    for (size_t i = 0; i < old->parameters.count; i++) {
        hl_decl *kept = &old->parameters.items[i], *added = &new->parameters.items[i];
        kept->value = added->value = kept->value ? kept->value : added->value;
    }
    if (!new->body)
        return;
    old->parameters = new->parameters;
    old->decl = new->decl;
    old->body = new->body;
    old->body_end = new->body_end;
}

static void declare_function(hl_unit *u, hl_function *function)
{
    hl_symbol *symbol = hl_find_own(u, u->scope, HL_VALUES, function->decl.name);
    if (!symbol || !symbol->functions) {
        hl_declare(u, HL_VALUES, function->decl.name,
                   (hl_symbol){.token = function->decl.token, .functions = function});
        return;
    }
    hl_function **link = &symbol->functions;
    while (*link && !have_same_parameters(*link, function))
        link = &(*link)->next_overload;
    if (*link)
        merge_function(u, *link, function);
    else
        *link = function;
}

/* A prototype within a function stands for a function of the namespace around it. */
static void find_definition(hl_unit *u, hl_function *prototype)
{
    u->at = prototype->decl.token;
    if (prototype->body)
        hl_fail(u, "a function cannot be defined inside another; is a '}' missing?");
    const hl_scope *scope = u->context.instance->function->scope;
    while (scope->owner)
        scope = scope->parent;
    const hl_symbol *symbol = hl_find_own(u, scope, HL_VALUES, prototype->decl.name);
    hl_function *found = symbol ? symbol->functions : NULL;
    while (found && !have_same_parameters(found, prototype))
        found = found->next_overload;
    if (found && found->decl.type != prototype->decl.type)
        hl_fail(u, "'%.*s' is declared elsewhere with the result '%s'", EFC_FMT(found->decl.name),
                hl_type_name(u, found->decl.type));
    for (size_t i = 0; found && i < found->parameters.count; i++)
        if (!prototype->parameters.items[i].value)
            prototype->parameters.items[i].value = found->parameters.items[i].value;
    prototype->definition = found;
}

static void parse_function(hl_unit *u, const hl_decl *specifiers, hl_path path, bool is_local)
{
    hl_scope *outer = u->scope;
    u->scope = path.scope ? path.scope : outer;
    u->token = path.last;
    hl_function *function = HL_NEW(u, hl_function);
    function->decl = *specifiers;
    function->decl.token = function->visible_from = hl_expect_name(u, "a name");
    function->decl.name = function->decl.token->text;
    function->scope = u->scope;
    function->owner = specifiers->modifiers & HL_STATIC ? NULL : u->scope->owner;
    parse_parameters(u, function);
    hl_accept(u, "const");
    hl_parse_suffixes(u, &function->decl);
    if (hl_is(u->token, "{")) {
        function->body = u->token;
        hl_skip_brackets(u, "{", "}");
        function->body_end = u->token;
    } else {
        hl_expect(u, ";");
    }
    if (is_local)
        find_definition(u, function);
    declare_function(u, function);
    u->scope = outer;
}

/* ---- Variables ---- */

static hl_expr *new_place(hl_unit *u, const hl_decl *decl, hl_storage storage)
{
    hl_variable *variable = hl_new_variable(u, storage, decl->type, hl_string(u, decl->name));
    variable->decl = decl;
    variable->read_only = decl->modifiers & HL_CONST;
    return hl_use(u, variable);
}

/* A static local takes its value when control first reaches it. */
static void initialise_once(hl_unit *u, hl_expr *place, hl_expr *value, hl_stmts *code)
{
    hl_type *flag = hl_scalar_type(u, HL_BOOL);
    hl_expr *is_done = hl_use(u, hl_new_variable(u, HL_PRIVATE, flag, NULL));
    hl_append_expr(u, &u->start_up, hl_store(u, is_done, hl_zero(u, flag)));
    hl_stmts once = {0};
    hl_append_expr(u, &once, hl_store(u, is_done, hl_number(u, HL_BOOL, 1)));
    hl_append_expr(u, &once, hl_store(u, place, value));
    hl_stmt *test = hl_new_stmt(u, HL_IF, hl_unary(u, HL_NOT, is_done));
    test->body = once.first;
    hl_append(code, test);
}

/* A local or a static. */
static hl_expr *parse_variable(hl_unit *u, hl_decl *decl, hl_stmts *code)
{
    hl_expr *value = hl_accept(u, "=") ? hl_parse_initializer(u, decl) : NULL;
    u->at = decl->token;
    if (decl->modifiers & HL_GROUPSHARED) {
        if (value || decl->type->has_objects)
            hl_fail(u, "a groupshared variable holds only numbers, and has no initializer");
        return new_place(u, decl, u->program->stage == SMAP_STAGE_CS ? HL_WORKGROUP : HL_PRIVATE);
    }
    if (value && value->kind == HL_CONSTANT && decl->modifiers & HL_CONST)
        return value;
    bool is_alias = decl->type->needs_binding || decl->modifiers & HL_CONST ||
                    hl_has_flag(decl->type, HL_LEGACY | HL_WRITABLE);
    if (value && is_alias && hl_is_fixed_object(value))
        return value;
    bool is_static = !code || decl->modifiers & HL_STATIC;
    hl_expr *place = new_place(u, decl, is_static ? HL_PRIVATE : HL_LOCAL);
    if (is_static && code && value && value->kind != HL_CONSTANT) {
        initialise_once(u, place, value, code);
        value = NULL;
    }
    hl_append_expr(u, is_static ? &u->start_up : code,
                   hl_store(u, place, value ? value : hl_zero(u, decl->type)));
    return place;
}

/* Returns the texture that it names, if any. The other states are the application's to set. */
static hl_expr *parse_sampler_state(hl_unit *u, const hl_decl *decl)
{
    const hl_token *token = u->token;
    hl_skip_brackets(u, "{", "}");
    hl_expr *texture = NULL;
    bool has_states = false;
    for (; token < u->token; token++) {
        if (!hl_is(token + 1, "="))
            continue;
        has_states |= !hl_equal_any_case(token->text, "texture");
        hl_path path = hl_path_at(u, token + (token[2].kind == HL_WORD ? 2 : 3));
        const hl_symbol *symbol =
            hl_equal_any_case(token->text, "texture") ? hl_find(u, path, HL_VALUES) : NULL;
        texture = symbol ? symbol->value : texture;
    }
    u->at = decl->token;
    if (has_states)
        hl_warn(u, "the states in this block are not compiled; give them in the effect's \"textures\"");
    return texture;
}

static hl_expr *parse_uniform(hl_unit *u, hl_decl *decl, hl_block *block)
{
    bool is_object = hl_is_object(hl_innermost(decl->type));
    hl_expr *texture = NULL;
    if (hl_accept(u, "=") && !is_object) {
        u->context.wants_constant = true;
        decl->value = hl_parse_initializer(u, decl);
        u->context.wants_constant = false;
        if (decl->value->kind != HL_CONSTANT)
            hl_fail(u,
                    "the default value of the uniform '%.*s' must be a constant; declare it 'static' to "
                    "compute it",
                    EFC_FMT(decl->name));
    } else if (is_object && (hl_accept(u, "sampler_state") || hl_is(u->token, "{"))) {
        texture = parse_sampler_state(u, decl);
    }
    u->at = decl->token;
    if (decl->settings[HL_CONSTANT_ID] != SMAP_NONE)
        return hl_add_specialisation_constant(u, full_name(u, decl->name), decl);
    hl_expr *value = hl_add_uniform(u, block, full_name(u, decl->name), decl);
    if (texture)
        hl_set_legacy_texture(u, value, texture);
    return value;
}

static void parse_one_name(hl_unit *u, const hl_decl *specifiers, hl_stmts *code, hl_block *block)
{
    hl_decl *decl = hl_parse_declarator(u, specifiers, true);
    hl_symbol symbol = {.token = decl->token};
    hl_type *owner = u->scope->owner;
    bool was_generated = u->context.generated;
    u->context.generated |=
        hl_is_built_in_name(decl->name) || (block && hl_is_built_in_name(block->decl->name));
    if (decl->modifiers & HL_TYPEDEF) {
        symbol.type = decl->type;
        symbol.scope = decl->type->scope;
        symbol.modifiers = decl->modifiers & ~(uint32_t)HL_TYPEDEF;
    } else if (owner && !(decl->modifiers & HL_STATIC)) {
        if (hl_is(u->token, "="))
            hl_fail(
                u,
                "a struct's member cannot have an initializer; assign to it, or declare it 'static const'");
        symbol.owner = owner;
        symbol.field = (uint32_t)owner->fields.count;
        hl_add_field(u, owner,
                     (hl_field){.name = hl_string(u, decl->name),
                                .type = decl->type,
                                .decl = decl,
                                .row_major = hl_is_row_major(u, decl)});
    } else if (code || (decl->modifiers & (HL_STATIC | HL_GROUPSHARED) &&
                        decl->settings[HL_CONSTANT_ID] == SMAP_NONE)) {
        symbol.value = parse_variable(u, decl, code);
    } else {
        symbol.value = parse_uniform(u, decl, block);
    }
    u->context.generated = was_generated;
    hl_declare(u, symbol.type ? HL_TYPES : HL_VALUES, decl->name, symbol);
}

/* As in "static const float S::x = 1;". */
static void parse_static_member_value(hl_unit *u, const hl_decl *specifiers, hl_path path)
{
    hl_symbol *symbol = hl_find_own(u, path.scope, HL_VALUES, path.last->text);
    if (!symbol || !symbol->value || symbol->value->kind != HL_VARIABLE)
        hl_fail_unknown(u, path.last, HL_WANTS_VALUE, path.scope);
    u->token = path.last;
    hl_decl *decl = hl_parse_declarator(u, specifiers, true);
    decl->type = symbol->value->type;
    hl_expr *value = hl_accept(u, "=") ? hl_parse_initializer(u, decl) : NULL;
    if (value && value->kind == HL_CONSTANT && symbol->value->variable->read_only)
        symbol->value = value;
    else if (value)
        hl_append_expr(u, &u->start_up, hl_store(u, symbol->value, value));
}

static void skip_effect_object(hl_unit *u)
{
    while (!hl_accept(u, ";")) {
        if (hl_is(u->token, "{") || hl_is(u->token, "<"))
            hl_skip_brackets(u, hl_is(u->token, "{") ? "{" : "<", hl_is(u->token, "{") ? "}" : ">");
        else
            hl_next(u);
    }
}

static void parse_declaration(hl_unit *u, hl_decl *specifiers, hl_stmts *code, hl_block *block)
{
    hl_parse_specifiers(u, specifiers);
    /* glslang lets a struct's definition go without its semicolon. */
    bool ends_definition = hl_is(u->at, "}") && u->token[1].kind == HL_WORD;
    if (hl_accept(u, ";") || ends_definition)
        return;
    hl_path path = hl_path_at(u, u->token);
    if (hl_is(path.last, "operator") && path.last[1].kind == HL_PUNCTUATOR && hl_next(u))
        hl_fail(u, "operators cannot be overloaded; write a function");
    if (path.last->kind == HL_WORD && hl_is(path.last + 1, "(") && !(specifiers->modifiers & HL_TYPEDEF)) {
        const hl_token *first = path.last + 2;
        if (code && (path.scope || !(hl_is(first, ")") || hl_starts_type(u, first))) && hl_next(u))
            hl_fail(u, "this is neither a variable nor a prototype; is a '}' or an '=' missing?");
        parse_function(u, specifiers, path, code != NULL);
        return;
    }
    /* Only printf could use a string. */
    if (specifiers->type->kind == HL_UNSUPPORTED && strcmp(specifiers->type->name, "string") == 0) {
        skip_effect_object(u);
        return;
    }
    if (path.scope && path.scope->owner)
        parse_static_member_value(u, specifiers, path);
    else
        do
            parse_one_name(u, specifiers, code, block);
        while (hl_accept(u, ","));
    if (!hl_is(u->at, "}") || hl_is(u->token, ";"))
        hl_expect(u, ";");
}

void hl_parse_declaration(hl_unit *u, hl_decl *specifiers, hl_stmts *code)
{
    parse_declaration(u, specifiers, code, NULL);
}

/* ---- The top level ---- */

static void parse_top_level(hl_unit *u, hl_block *block);

static void parse_braced(hl_unit *u, hl_block *block)
{
    hl_enter(u);
    hl_expect(u, "{");
    while (!hl_accept(u, "}"))
        parse_top_level(u, block);
    hl_leave(u);
}

static void parse_namespace(hl_unit *u, hl_block *block)
{
    const hl_token *name = hl_expect_name(u, "a name");
    hl_symbol *symbol = hl_find_own(u, u->scope, HL_TYPES, name->text);
    if (!symbol || symbol->type) {
        symbol = hl_declare(u, HL_TYPES, name->text,
                            (hl_symbol){.token = name, .scope = hl_new_scope(u, u->scope)});
        symbol->scope->prefix = efc_arena_printf(&u->arena, "%s::", full_name(u, name->text));
    }
    if (strlen(symbol->scope->prefix) > HL_NESTING_LIMIT)
        hl_fail(u, "the name of this namespace is too long");
    u->scope = symbol->scope;
    parse_braced(u, block);
    u->scope = u->scope->parent;
}

static void parse_cbuffer(hl_unit *u, hl_decl *specifiers)
{
    specifiers->modifiers |= hl_is(u->at, "tbuffer") ? HL_TEXTURE_BUFFER : 0;
    specifiers->type = u->void_type;
    parse_braced(u, &(hl_block){.decl = hl_parse_declarator(u, specifiers, false)});
}

static void parse_top_level(hl_unit *u, hl_block *block)
{
    hl_decl specifiers = hl_new_decl(u);
    hl_parse_attributes(u, &specifiers);
    if (hl_is(u->token + 1, "(") && hl_accept(u, "layout"))
        hl_parse_layout(u, &specifiers);
    if (hl_is_listed(u->token[1].text, "cbuffer tbuffer ") &&
        hl_is_listed(u->token->text, "shared uniform row_major column_major "))
        specifiers.modifiers |= hl_accept(u, "row_major")           ? HL_ROW_MAJOR
                                : hl_is(hl_next(u), "column_major") ? HL_COLUMN_MAJOR
                                                                    : 0;
    if (hl_accept(u, ";"))
        return;
    if (hl_accept(u, "namespace")) {
        parse_namespace(u, block);
    } else if (hl_accept(u, "cbuffer") || hl_accept(u, "tbuffer")) {
        parse_cbuffer(u, &specifiers);
    } else if (hl_accept(u, "using")) {
        hl_fail(u, "'using' is not supported; write the qualified name, or a typedef");
    } else if (hl_is_listed(u->token->text, effect_blocks)) {
        while (!hl_is(u->token, "{"))
            hl_next(u);
        hl_skip_brackets(u, "{", "}");
    } else if (hl_is_listed(u->token->text, effect_objects) &&
               !hl_find(u, hl_path_at(u, u->token), HL_TYPES)) {
        skip_effect_object(u);
    } else {
        parse_declaration(u, &specifiers, NULL, block);
    }
}

void hl_parse_program(hl_unit *u)
{
    while (u->token->kind != HL_END)
        parse_top_level(u, NULL);
}
