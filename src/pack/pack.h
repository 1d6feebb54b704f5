/* Writes an archive. The same input gives the same bytes, whatever the threads and the cache. */
#pragma once

#include "base/diag.h"
#include "cache/cache.h"
#include "space/diagram.h"

/* Bytes that the packer fetches only if it needs them. Size 0 means "none". */
typedef struct efc_blob {
    efc_hash hash; /* efc_hash_of its bytes */
    uint32_t size;
} efc_blob;

/* One stage of some variants, for each target of its pass. */
typedef struct efc_pack_shader {
    efc_blob code[SMAP_TARGET_COUNT];
    efc_blob reflection[SMAP_TARGET_COUNT]; /* from efc_reflection_encode */
} efc_pack_shader;

typedef struct efc_pack_pass {
    const efc_diagram *diagram; /* over the smap_pass's axes */
    efc_ref built;
    /* 1 + an index into `shaders` for each built variant, and 0 for the others. */
    efc_ref stages[SMAP_STAGE_COUNT];
    const efc_pack_shader *shaders; /* in order of their first variants, so neighbours are alike */
    uint32_t shader_count;
} efc_pack_pass;

typedef struct efc_pack_effect {
    const smap_effect *description;
    const efc_pack_pass *passes;
} efc_pack_effect;

typedef struct efc_pack_input {
    const efc_pack_effect *effects; /* in order of name, as are the materials */
    uint32_t effect_count;
    const smap_material *materials;
    uint32_t material_count;
    smap_clip_space clip_space;
    smap_matrix_rules matrix_rules;

    /* Copies a blob's bytes to `into`. It is called from several threads, and may fail. */
    bool (*fetch)(void *user, efc_blob blob, char *into);
    void *user;
    efc_cache *cache; /* keeps compressed groups, so that their blobs need no fetch; or NULL */
    efc_hash tool;    /* part of every cache key */
    unsigned threads;
} efc_pack_input;

void efc_reflection_encode(efc_buf *out, const smap_reflection *reflection);

/* Returns false after an error, or with no diagnostic if `fetch` failed. */
bool efc_pack(const efc_pack_input *input, efc_buf *archive, efc_diags *diags);
