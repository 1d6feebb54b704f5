/* From the front end's SPIR-V to legal, small and validated SPIR-V. */
#pragma once

#include "spirv/interface.h"

typedef struct efc_optimise_options {
    bool minimal; /* -O0: no float identities, and every `if` stays a branch */
    bool debug;   /* -g: keeps names, lines and source */
} efc_optimise_options;

/* The libraries' names and versions, for cache keys. */
const char *efc_optimise_version(void);

/* Replaces *module by one in the arena. It may crash or hang, so only workers call it. */
bool efc_optimise(efc_arena *arena, efc_module *module, efc_optimise_options options, efc_notes *notes);
/* Checks a module against Vulkan's rules. */
bool efc_validate(efc_arena *arena, efc_module module, efc_notes *notes);
