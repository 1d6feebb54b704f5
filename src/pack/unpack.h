/* An archive as the tools read it: errors become diagnostics, and indices become diagrams again. */
#pragma once

#include "base/diag.h"
#include "space/diagram.h"

/* After the first failure, which is reported, `failed` stays set and results are NULL or empty. */
typedef struct efc_archive {
    const char *path;
    efc_diags *diags;
    bool failed;
    smap_archive *map;
    smap_reader *reader;
    smap_info info;

    /* The distinct reflections that efc_archive_form has met. */
    EFC_VEC(const smap_reflection *) forms;
    EFC_VEC(efc_hash) form_hashes;
    efc_table forms_by_content, forms_by_shader;
} efc_archive;

/* Close it whatever the result. */
bool efc_archive_open(efc_archive *archive, const char *path, efc_diags *diags);
/* The same for bytes that outlive it. Diagnostics call it `name`. */
bool efc_archive_open_memory(efc_archive *archive, const char *name, efc_str bytes, efc_diags *diags);
/* Returns false if anything failed. */
bool efc_archive_close(efc_archive *archive);
/* Reports any result but SMAP_OK. Returns whether nothing has failed yet. */
bool efc_archive_check(efc_archive *archive, smap_result result);

/* Release these with smap_free. */
const smap_effect *efc_archive_effect(efc_archive *archive, uint32_t index);
const smap_material *efc_archive_material(efc_archive *archive, uint32_t index);

/* Sizes and code have no final NUL. `code` is replaced. */
size_t efc_archive_code_size(efc_archive *archive, smap_shader shader, smap_target target);
bool efc_archive_code(efc_archive *archive, smap_shader shader, smap_target target, efc_buf *code);
/* An index into `forms`, or EFC_ABSENT after a failure. */
uint32_t efc_archive_form(efc_archive *archive, smap_shader shader, smap_target target);

/* The bytes that each part of the file takes. */
typedef struct efc_archive_sizes {
    uint64_t effects, materials, reflection, code[SMAP_TARGET_COUNT];
} efc_archive_sizes;

efc_archive_sizes efc_archive_measure(const efc_archive *archive);
/* The whole file. */
efc_str efc_archive_bytes(const efc_archive *archive);

typedef struct efc_pass_shader {
    smap_shader shader;
    smap_stage stage;
    smap_key first_key; /* of the first variant that has it */
} efc_pass_shader;

typedef struct efc_pass_space {
    efc_diagram diagram;
    efc_ref built;
    efc_ref stages[SMAP_STAGE_COUNT]; /* 1 + an index into `shaders` for built variants, else 0 */
    EFC_VEC(efc_pass_shader) shaders; /* by stage, then in order of their first variants */
} efc_pass_space;

efc_pass_space efc_archive_space(efc_archive *archive, const smap_pass *pass);
void efc_pass_space_free(efc_pass_space *space);

smap_key efc_key_of_choice(const smap_pass *pass, const efc_choice *choice);
efc_choice efc_choice_of_key(const smap_pass *pass, smap_key key);
/* The key's keywords with commas between them. */
const char *efc_key_text(efc_arena *arena, const smap_pass *pass, smap_key key);
