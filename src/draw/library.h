/* An open archive, and the materials that were made from it. */
#pragma once

#include "draw/params.h"

/* What a material changes besides its named values. */
typedef struct smd_settings {
    uint32_t state_mask;
    smap_render_states states;
    bool has_queue, has_instancing, instancing;
    int32_t queue;
    smap_sort_mode sort_mode;
} smd_settings;

/* All that a material takes from one version of the archive. */
typedef struct smd_origin {
    const smap_effect *effect; /* NULL if a reload has lost it */
    smd_params *defaults;      /* the effect's, and over them the archived material's */
    smd_settings settings;
} smd_origin;

struct smd_material {
    smd_owned owned;
    smd_library *library;
    smd_material *older, *newer; /* in the library */
    char *name;                  /* of its effect, or its own in the archive */
    bool archived;
    smd_origin origin;
    smd_params *params; /* with the settings, what the application has set */
    smd_settings settings;
    smd_table techniques;
    struct smd_technique *latest;
};

struct smd_library {
    smd_owned owned;
    smd_library_desc desc;
    smap_archive *archive;
    smd_table effects;  /* by their index */
    smd_table programs; /* by variant and target */
    smd_material *newest;
    SMD_VEC(char) usage;
    smd_table used;
};

/* The library owns it. NULL, with an error in the log, if there is none or it is damaged. */
const smap_effect *smd_library_effect(smd_library *library, const char *name);
/* The program for a variant, which enters the usage log. Why there is none is logged once. */
const smd_program *smd_library_program(smd_library *library, const smap_effect *effect, uint32_t pass,
                                       smap_key key);
/* Swaps in a rebuilt archive. Materials must then find their origins again. */
bool smd_library_swap(smd_library *library);
/* Frees it. Its materials must be gone. */
void smd_library_close(smd_library *library);
