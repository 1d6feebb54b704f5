#include "hlsl/declarations.h"

void efc_words_register(efc_atoms *atoms)
{
    static const struct {
        uint16_t traits;
        const char *words;
    } groups[] = {
        {EFC_WORD_BLOCK, "cbuffer tbuffer"},
        {EFC_WORD_TYPE_BODY, "struct class interface"},
        {EFC_WORD_ENUM, "enum"},
        {EFC_WORD_TECHNIQUE, "technique Technique technique10 technique11 fxgroup"},
        {EFC_WORD_NO_UNIFORM | EFC_WORD_STORAGE, "static groupshared"},
        {EFC_WORD_NO_UNIFORM | EFC_WORD_WRITABLE,
         "RWByteAddressBuffer RWStructuredBuffer AppendStructuredBuffer ConsumeStructuredBuffer"},
        {EFC_WORD_NO_UNIFORM | EFC_WORD_WRITABLE | EFC_WORD_TEXELS,
         "RWBuffer RWTexture1D RWTexture1DArray RWTexture2D RWTexture2DArray RWTexture3D"},
        {EFC_WORD_NO_UNIFORM | EFC_WORD_TEXELS,
         "Buffer Texture1D Texture1DArray Texture2D Texture2DArray Texture2DMS Texture2DMSArray Texture3D "
         "TextureCube TextureCubeArray"},
        {EFC_WORD_NO_UNIFORM,
         "typedef string texture Texture texture1D texture2D texture3D textureCUBE sampler sampler1D "
         "sampler2D sampler3D samplerCUBE SamplerState SamplerComparisonState ByteAddressBuffer "
         "StructuredBuffer ConstantBuffer TextureBuffer SubpassInput SubpassInputMS BlendState "
         "DepthStencilState RasterizerState VertexShader PixelShader GeometryShader ComputeShader "
         "vertexshader pixelshader"},
        {EFC_WORD_CONST, "const"},
        {EFC_WORD_WRITES,
         "= += -= *= /= %= &= |= ^= <<= >>= ++ -- sincos modf frexp asuint InterlockedAdd InterlockedAnd "
         "InterlockedOr InterlockedXor InterlockedMin InterlockedMax InterlockedExchange "
         "InterlockedCompareExchange InterlockedCompareStore"},
        {EFC_WORD_DISCARDS, "discard clip"},
        {EFC_WORD_USING, "using"},
        {EFC_WORD_LAYOUT, "layout"},
    };
    for (size_t i = 0; i < EFC_COUNT(groups); i++) {
        for (const char *rest = groups[i].words; *rest; rest += *rest == ' ') {
            efc_str word = {rest, strcspn(rest, " ")};
            uint32_t atom = efc_atoms_intern(atoms, word);
            atoms->list.items[atom].traits = groups[i].traits;
            rest += word.size;
        }
    }
}

typedef struct splitter {
    efc_declarations *found;
    efc_atom *atoms;
    const efc_token *tokens;
    uint32_t at, end;
} splitter;

/* What has been seen of the declaration that is being read. */
typedef struct reading {
    efc_declaration declaration;
    uint32_t start;
    uint32_t traits;
    uint32_t awaited_body; /* the trait of the word that the next '{' belongs to */
    bool is_function, has_variable, is_member;
} reading;

static uint32_t atom_at(const splitter *s, uint32_t index)
{
    return index < s->end ? s->tokens[index].atom : EFC_ATOM_NONE;
}

static bool is_identifier(const splitter *s, uint32_t index)
{
    return index < s->end && s->tokens[index].kind == EFC_TOKEN_IDENTIFIER;
}

static void declare(splitter *s, uint32_t atom, bool is_function)
{
    efc_declarations *found = s->found;
    EFC_PUSH(found->names, (efc_declared_name){atom, (uint32_t)found->list.count, s->atoms[atom].declarations,
                                               is_function});
    s->atoms[atom].declarations = (uint32_t)found->names.count;
}

static bool opens_group(uint32_t atom)
{
    return atom == EFC_ATOM_LPAREN || atom == EFC_ATOM_LBRACE || atom == EFC_ATOM_LBRACKET;
}

/* Steps over one token or, from an opening bracket, past its partner. Only its own kind counts. */
static void step(splitter *s)
{
    uint32_t start = s->at++, open = s->tokens[start].atom, close = open + 1, at = s->at;
    if (!opens_group(open))
        return;
    int depth = 1;
    for (; depth && at < s->end; at++)
        depth += (s->tokens[at].atom == open) - (s->tokens[at].atom == close);
    s->at = at;
    if (depth && s->found->unclosed == EFC_ABSENT)
        s->found->unclosed = start;
}

/* Steps over a type's arguments or a variable's annotations. */
static void step_over_angles(splitter *s)
{
    int depth = 0;
    do {
        uint32_t atom = atom_at(s, s->at);
        depth += (atom == EFC_ATOM_LESS) - (atom == EFC_ATOM_GREATER) - 2 * (atom == EFC_ATOM_SHR);
        step(s);
    } while (depth > 0 && s->at < s->end);
}

static bool names_struct(const splitter *s, uint32_t atom)
{
    uint32_t link = s->atoms[atom].declarations;
    uint32_t declaration = link ? s->found->names.items[link - 1].declaration : EFC_ABSENT;
    return declaration < s->found->list.count && s->found->list.items[declaration].body_close;
}

static void read_word(splitter *s, reading *r)
{
    uint32_t index = s->at++, atom = s->tokens[index].atom, traits = s->atoms[atom].traits;
    uint32_t before = index > r->start ? atom_at(s, index - 1) : EFC_ATOM_NONE, after = atom_at(s, s->at);
    if (before == EFC_ATOM_COLON || r->is_function)
        return;
    if (after == EFC_ATOM_LESS) {
        /* Texels of the user's own type are rare and often no valid type, so the front end sees them. */
        r->declaration.is_needed |= (traits & EFC_WORD_TEXELS) && names_struct(s, atom_at(s, s->at + 1));
        step_over_angles(s);
        after = is_identifier(s, s->at) ? EFC_ATOM_NONE : EFC_ATOM_SEMICOLON;
    }
    bool can_be_name = before != EFC_ATOM_NONE;
    if (after == EFC_ATOM_LPAREN && can_be_name && !(traits & EFC_WORD_LAYOUT)) {
        r->is_function = true;
        declare(s, atom, true);
        return;
    }
    bool ends_declarator = after == EFC_ATOM_SEMICOLON || after == EFC_ATOM_COMMA ||
                           after == EFC_ATOM_ASSIGN || after == EFC_ATOM_LBRACKET ||
                           after == EFC_ATOM_COLON || after == EFC_ATOM_LBRACE;
    uint32_t body = traits & (EFC_WORD_BLOCK | EFC_WORD_TYPE_BODY | EFC_WORD_ENUM);
    if (body || !ends_declarator || !can_be_name) {
        r->traits |= traits;
        r->awaited_body |= body;
    } else if (!(r->awaited_body & EFC_WORD_BLOCK)) {
        r->has_variable |= !r->awaited_body || (after != EFC_ATOM_LBRACE && after != EFC_ATOM_COLON);
        declare(s, atom, false);
    }
}

static void read_declaration(splitter *s, reading *r);

static void read_members(splitter *s, reading *block, uint32_t open, uint32_t close)
{
    splitter inside = *s;
    inside.at = open + 1;
    inside.end = close;
    while (inside.at < inside.end) {
        reading member = {.is_member = true};
        read_declaration(&inside, &member);
        block->declaration.is_mutable |= member.declaration.is_mutable;
        if (!block->declaration.initialiser)
            block->declaration.initialiser = member.declaration.initialiser;
    }
}

/* Returns whether the body ends the declaration. */
static bool read_body(splitter *s, reading *r)
{
    uint32_t open = s->at, kind = r->awaited_body;
    step(s);
    uint32_t close = s->at - 1;
    r->awaited_body = 0;
    if ((kind & EFC_WORD_BLOCK) && !r->is_member) {
        read_members(s, r, open, close);
        return true;
    }
    if (kind & EFC_WORD_ENUM) {
        for (uint32_t i = open; i < close; i++)
            if (is_identifier(s, i))
                declare(s, s->tokens[i].atom, false);
        return false;
    }
    r->declaration.body_open = open;
    r->declaration.body_close = close;
    return r->is_function;
}

static void read_initialiser(splitter *s, reading *r)
{
    if (!r->declaration.initialiser && (r->traits & EFC_WORD_STORAGE))
        r->declaration.initialiser = s->at + 1;
    while (s->at < s->end && atom_at(s, s->at) != EFC_ATOM_COMMA && atom_at(s, s->at) != EFC_ATOM_SEMICOLON)
        step(s);
}

static void read_declaration(splitter *s, reading *r)
{
    for (; atom_at(s, s->at) == EFC_ATOM_LBRACKET; step(s))
        if (atom_at(s, s->at + 2) == EFC_ATOM_VK)
            r->traits |= EFC_WORD_NO_UNIFORM;
    r->start = s->at;
    bool done = false;
    while (!done && s->at < s->end) {
        uint32_t atom = atom_at(s, s->at);
        if (is_identifier(s, s->at)) {
            read_word(s, r);
        } else if (atom == EFC_ATOM_LBRACE) {
            done = read_body(s, r);
        } else if (atom == EFC_ATOM_ASSIGN) {
            read_initialiser(s, r);
        } else if (atom == EFC_ATOM_LESS) {
            step_over_angles(s);
        } else {
            done = atom == EFC_ATOM_SEMICOLON || atom == EFC_ATOM_RBRACE;
            step(s);
        }
    }
    r->declaration.is_cut_short = !done;
    bool is_variable = (r->traits & (EFC_WORD_STORAGE | EFC_WORD_CONST)) == EFC_WORD_STORAGE;
    r->declaration.is_mutable |= r->has_variable && (is_variable || (r->traits & EFC_WORD_WRITABLE));
    r->declaration.is_loose = r->has_variable && !(r->traits & EFC_WORD_NO_UNIFORM);
}

static void read_technique(splitter *s, efc_declaration *declaration)
{
    while (s->at < s->end && atom_at(s, s->at) != EFC_ATOM_LBRACE) {
        if (atom_at(s, s->at) == EFC_ATOM_LESS)
            step_over_angles(s);
        else
            step(s);
    }
    declaration->is_technique = true;
    declaration->is_cut_short = s->at == s->end;
    declaration->body_open = s->at;
    if (s->at < s->end)
        step(s);
    declaration->body_close = s->at - 1;
}

/* A namespace's opening and its closing are declarations of their own. */
static efc_declaration read_top_level(splitter *s, uint32_t *scope)
{
    reading r = {.declaration = {.first = s->at, .scope = *scope}};
    const efc_token *first = &s->tokens[s->at];
    if (first->atom == EFC_ATOM_NAMESPACE && atom_at(s, s->at + 2) == EFC_ATOM_LBRACE) {
        declare(s, atom_at(s, s->at + 1), false);
        *scope = (uint32_t)s->found->list.count;
        s->at += 3;
    } else if (first->atom == EFC_ATOM_RBRACE && *scope != EFC_ABSENT) {
        r.declaration.ends_scope = true;
        *scope = s->found->list.items[*scope].scope;
        s->at++;
    } else if (first->atom == EFC_ATOM_SEMICOLON || first->kind == EFC_TOKEN_PRAGMA) {
        s->at++;
    } else if (s->atoms[first->atom].traits & EFC_WORD_TECHNIQUE) {
        read_technique(s, &r.declaration);
    } else {
        size_t names_before = s->found->names.count;
        read_declaration(s, &r);
        bool is_unreadable = s->found->names.count == names_before && !(r.traits & EFC_WORD_BLOCK);
        r.declaration.is_needed |= is_unreadable || (r.traits & EFC_WORD_USING);
        r.declaration.is_loose &= !(r.traits & EFC_WORD_USING);
    }
    r.declaration.end = s->at;
    return r.declaration;
}

void efc_declarations_find(efc_declarations *found, efc_atoms *atoms, const efc_tokens *tokens)
{
    splitter s = {
        .found = found, .atoms = atoms->list.items, .tokens = tokens->items, .end = (uint32_t)tokens->count};
    found->names.count = found->list.count = 0;
    found->unclosed = EFC_ABSENT;
    uint32_t scope = EFC_ABSENT;
    while (s.at < s.end) {
        efc_declaration declaration = read_top_level(&s, &scope);
        EFC_PUSH(found->list, declaration);
    }
    if (scope < found->list.count && found->unclosed == EFC_ABSENT)
        found->unclosed = found->list.items[scope].end - 1;
}

void efc_declarations_unlink(const efc_declarations *found, efc_atoms *atoms)
{
    for (size_t i = 0; i < found->names.count; i++)
        atoms->list.items[found->names.items[i].atom].declarations = 0;
}
