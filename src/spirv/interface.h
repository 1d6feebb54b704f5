/* A compiled program, and all that it shares with the outside. The front end writes this contract;
 * the optimiser keeps it; link and translate read it. */
#pragma once

#include "base/diag.h"
#include "shadermap/shadermap.h"

/* Bits. 0 is perspective-correct interpolation at the pixel's centre. */
enum { EFC_FLAT = 1, EFC_NO_PERSPECTIVE = 2, EFC_CENTROID = 4, EFC_PER_SAMPLE = 8 };

/* A stage input or output that is no built-in: a scalar or vector of 32-bit numbers. Structs,
 * arrays and matrices are split into these, with rising semantic indices; a bool is a uint. */
typedef struct efc_varying {
    const char *semantic; /* as written, without its index; "SV_Target" for a colour output */
    uint32_t semantic_index;
    smap_scalar scalar;
    uint32_t components;
    uint32_t interpolation;
    uint32_t location; /* from [[vk::location]], or SMAP_NONE */
    uint32_t token;    /* where it is declared */
} efc_varying;

typedef struct efc_resource {
    smap_resource shape;     /* without `used`, GL names and slots */
    char register_class;     /* 'b', 't', 's' or 'u', by its type */
    uint32_t register_index; /* from register(), or SMAP_NONE */
    uint32_t register_space;
    uint32_t vk_set, vk_binding; /* from [[vk::binding]]; the binding is SMAP_NONE without it */
    uint32_t token;
} efc_resource;

/* It depends only on the program's declarations, so it is known without compiling. Resources are
 * those that the shaken program declares, in any order, with distinct names within a class. A
 * Direct3D 9 sampler is a texture and a sampler. */
typedef struct efc_interface {
    smap_stage stage;
    EFC_VEC(efc_resource) resources;
    EFC_VEC(efc_varying) inputs;
    EFC_VEC(efc_varying) outputs;
    EFC_VEC(smap_constant) constants;
    uint32_t workgroup_size[3];
    uint32_t clip_distance_count;
} efc_interface;

/* SPIR-V for Vulkan 1.0 (1.1 if it has wave operations) with one entry point, "main", in HLSL's
 * conventions and with no clip-space fix-up.
 *  - A resource's variable has set 0, and its index in the interface as its Binding.
 *  - An input's or output's variable has its index in the interface as its Location; a colour
 *    output has its target's number.
 *  - A uniform block's members are in order, at exactly the std140 offsets (gaps hold padding
 *    members), and keep their names. The offsets are those of the interface.
 *  - Once optimised, it has no variable for a resource or an input that it does not use. */
typedef struct efc_module {
    const uint32_t *words;
    size_t count;
} efc_module;

/* A diagnostic about a program, which knows tokens and no files. */
typedef struct efc_note {
    efc_severity severity;
    uint32_t token; /* index into the program's tokens; SMAP_NONE for the whole program */
    const char *text;
} efc_note;

typedef EFC_VEC(efc_note) efc_notes;

/* Appends a note, in the arena. Returns false if it is an error. */
bool efc_note_add(efc_arena *arena, efc_notes *notes, efc_severity severity, uint32_t token,
                  const char *format, ...) EFC_PRINTF(5, 6);

void efc_interface_write(efc_buf *out, const efc_interface *interface);
void efc_notes_write(efc_buf *out, const efc_notes *notes);
/* What they return is in the arena, but strings and defaults point into the reader's bytes. */
efc_interface efc_interface_read(efc_reader *in, efc_arena *arena);
efc_notes efc_notes_read(efc_reader *in, efc_arena *arena);
