#include "hlsl/preprocess.h"

#include <stdlib.h>

uint32_t efc_trail_add_file(efc_trail *trail, efc_source *source)
{
    uint32_t index =
        efc_table_add(&trail->file_indices, (efc_hash){source->number, 0}, (uint32_t)trail->files.count);
    if (index == trail->files.count)
        EFC_PUSH(trail->files, source);
    return index;
}

bool efc_trail_has_file(const efc_trail *trail, const efc_source *source)
{
    return efc_table_get(&trail->file_indices, (efc_hash){source->number, 0}) != EFC_ABSENT;
}

void efc_trail_add_include(efc_trail *trail, const efc_include *include)
{
    uint32_t fresh = (uint32_t)trail->includes.count;
    if (efc_table_add(&trail->seen_includes, (efc_hash){include->number, 0}, fresh) != fresh)
        return;
    EFC_PUSH(trail->includes, include);
    if (include->found)
        efc_trail_add_file(trail, include->found);
}

void efc_trail_free(efc_trail *trail)
{
    free(trail->files.items);
    free(trail->includes.items);
    efc_table_free(&trail->file_indices);
    efc_table_free(&trail->seen_includes);
    *trail = (efc_trail){0};
}
