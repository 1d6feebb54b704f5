/* The effects of a catalog while it is loaded, under every name that a material or a list may use. */
#pragma once

#include "effect/inputs.h"
#include "effect/keywords.h"
#include "effect/passes.h"

typedef enum efc_entry_state { EFC_ENTRY_FAILED, EFC_ENTRY_ABSTRACT, EFC_ENTRY_SOUND } efc_entry_state;

typedef struct efc_material_file {
    smap_material material;
    const char *file;
} efc_material_file;

/* What variant lists say about one pass. */
typedef struct efc_listing {
    efc_patterns exact, open;
} efc_listing;

typedef struct efc_entry {
    efc_entry_state state;
    uint32_t root;            /* as in efc_input */
    const char *label, *uuid; /* its "name" key, and from its ".meta" file; or NULL */
    efc_effect effect;
    smap_pass *descriptions; /* the effect's, still writable */
    efc_listing *listings;   /* for each pass */
    EFC_VEC(efc_material_file) materials;
} efc_entry;

/* Entries are in the reading's arena, and do not move. */
typedef struct efc_library {
    efc_loading loading;
    efc_strings *dependencies;
    EFC_VEC(efc_entry *) entries;
    efc_table by_name, by_alias, by_file;
    efc_templates templates;
} efc_library;

/* Loads and expands effects. */
void efc_library_add(efc_library *library, const efc_input *inputs, size_t count);
/* By name or alias; NULL if there is none. */
efc_entry *efc_library_find(const efc_library *library, const char *name);
/* Whether several effects have this "name" key, so that it finds none. */
bool efc_library_is_shared(const efc_library *library, const char *name);
/* The entry for a file or a built-in effect, which is loaded unless it has been. NULL after an error. */
efc_entry *efc_library_require(efc_library *library, const char *path);
/* As efc_suggestion, among the effects' names. */
const char *efc_library_suggestion(const efc_library *library, const char *name);
/* Leaves the entries' effects to the caller. */
void efc_library_free(efc_library *library);

void efc_effect_free(efc_effect *effect);
