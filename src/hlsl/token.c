#include "hlsl/token.h"

#include <stdlib.h>

#define SPELLING(name, spelling) spelling,

void efc_atoms_init(efc_atoms *atoms)
{
    static const char *const known[] = {EFC_KNOWN_ATOMS(SPELLING)};
    *atoms = (efc_atoms){0};
    for (size_t i = 0; i < EFC_COUNT(known); i++)
        efc_atoms_intern(atoms, efc_str_of(known[i]));
}

void efc_atoms_free(efc_atoms *atoms)
{
    efc_arena_free(&atoms->arena);
    free(atoms->list.items);
    efc_table_free(&atoms->by_text);
}

uint32_t efc_atoms_intern(efc_atoms *atoms, efc_str text)
{
    uint32_t atom = efc_table_add(&atoms->by_text, efc_hash_of(text), (uint32_t)atoms->list.count);
    if (atom == atoms->list.count)
        EFC_PUSH(atoms->list,
                 (efc_atom){.text = {efc_arena_copy(&atoms->arena, text.data, text.size), text.size}});
    return atom;
}

void efc_tokens_spell(const efc_atoms *atoms, efc_token_span tokens, efc_buf *out)
{
    for (const efc_token *token = tokens.at; token < tokens.end; token++) {
        if (token->after_space && token > tokens.at)
            efc_buf_putc(out, ' ');
        efc_buf_puts(out, efc_atom_text(atoms, token->atom));
    }
}
