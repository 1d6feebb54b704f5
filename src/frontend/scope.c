#include "frontend/scope.h"

hl_scope *hl_new_scope(hl_unit *u, hl_scope *parent)
{
    hl_scope *scope = HL_NEW(u, hl_scope);
    *scope = (hl_scope){
        .parent = parent, .prefix = parent ? parent->prefix : "", .serial = ++u->serial, .is_empty = true};
    return scope;
}

static efc_hash key_of(const hl_scope *scope, hl_space space, efc_hash name)
{
    return (efc_hash){name.low + scope->serial * 0x9E3779B97F4A7C15U, name.high + space};
}

static hl_symbol *find_own(const hl_unit *u, const hl_scope *scope, hl_space space, efc_hash name)
{
    return scope->is_empty ? NULL : hl_recall(u, key_of(scope, space, name));
}

static hl_symbol *find_member(const hl_unit *u, const hl_scope *scope, hl_space space, efc_hash name)
{
    hl_symbol *symbol = find_own(u, scope, space, name);
    for (; !symbol && scope->owner && scope->owner->base; scope = scope->owner->base->scope)
        symbol = find_own(u, scope->owner->base->scope, space, name);
    return symbol;
}

hl_symbol *hl_find_own(const hl_unit *u, const hl_scope *scope, hl_space space, efc_str name)
{
    return find_own(u, scope, space, efc_hash_of(name));
}

hl_symbol *hl_find_member(const hl_unit *u, const hl_scope *scope, hl_space space, efc_str name)
{
    return find_member(u, scope, space, efc_hash_of(name));
}

hl_symbol *hl_declare(hl_unit *u, hl_space space, efc_str name, hl_symbol symbol)
{
    efc_hash hash = efc_hash_of(name);
    const hl_symbol *old = find_own(u, u->scope, space, hash);
    bool is_same_typedef = old && symbol.type && old->type == symbol.type;
    if (old && !old->is_loop_counter && !symbol.is_loop_counter && !is_same_typedef) {
        u->at = symbol.token;
        hl_fail(u, "redefinition of '%.*s'", EFC_FMT(name));
    }
    hl_symbol *added = HL_NEW(u, hl_symbol);
    *added = symbol;
    /* A method sees all of its struct. */
    added->token = u->scope->owner ? NULL : is_same_typedef ? old->token : symbol.token;
    u->scope->is_empty = false;
    hl_remember(u, key_of(u->scope, space, hash), added);
    return added;
}

hl_symbol *hl_find(const hl_unit *u, hl_path path, hl_space space)
{
    if (path.last->kind != HL_WORD)
        return NULL;
    efc_hash name = efc_hash_of(path.last->text);
    for (const hl_scope *scope = path.scope ? path.scope : u->scope; scope; scope = scope->parent) {
        /* Bodies are checked after all declarations have been read, so later ones are hidden here. */
        hl_symbol *symbol = find_member(u, scope, space, name);
        if (symbol && (!symbol->token || symbol->token->at <= path.last->at))
            return symbol;
        if (path.scope)
            break;
    }
    return NULL;
}

hl_path hl_path_at(hl_unit *u, const hl_token *token)
{
    hl_path path = {token, NULL};
    if (hl_is(token, "::"))
        path = (hl_path){token + 1, u->global_scope};
    while (path.last->kind == HL_WORD && hl_is(path.last + 1, "::")) {
        const hl_symbol *symbol = hl_find(u, path, HL_TYPES);
        if (!symbol || !symbol->scope) {
            u->at = path.last;
            hl_fail(u, "'%.*s' is no namespace, struct or enum", EFC_FMT(path.last->text));
        }
        path = (hl_path){path.last + 2, symbol->scope};
    }
    return path;
}

bool hl_is_built_in_name(efc_str name)
{
    return name.size > 4 && (memcmp(name.data, "efc_", 4) == 0 || memcmp(name.data, "Efc", 3) == 0);
}
