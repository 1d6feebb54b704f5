/* Sets of named values. */
#pragma once

#include "draw/context.h"

typedef enum smd_value_kind {
    SMD_VALUE_NUMBERS,
    SMD_VALUE_TEXTURE,
    SMD_VALUE_SAMPLING,
    SMD_VALUE_BUFFER,
    SMD_VALUE_KEYWORD
} smd_value_kind;

typedef union smd_number {
    float real;
    int32_t integer;
} smd_number;

typedef struct smd_numbers {
    smd_number *items;
    uint32_t count, capacity;
    bool integers;
} smd_numbers;

typedef struct smd_value {
    smd_name name;
    smd_value_kind kind;
    union {
        smd_numbers numbers;
        smd_texture *texture;
        smap_sampling sampling;
        smd_buffer *buffer;
        bool on;
    };
} smd_value;

struct smd_params {
    smd_owned owned;
    SMD_VEC(smd_value) values;  /* the one set last comes last */
    uint32_t kind_mask;         /* bit 1 << smd_value_kind for each that was ever set */
    const smd_params *defaults; /* a material's */
    const smap_effect *effect;  /* the same; its properties may switch keywords */
    uint64_t version;           /* counts the changes that the context's epoch counts */
    bool is_builtin;            /* the built-in uniforms, which have no say in variants or order */
};

/* Accepts NULL. */
static inline bool smd_params_may_have(const smd_params *params, smd_value_kind kind)
{
    return params && params->kind_mask >> kind & 1;
}

/* Does not look in the defaults. Accepts NULL. */
const smd_value *smd_params_find(const smd_params *params, smd_name name, smd_value_kind kind);
/* Whether a property that switches a keyword has it on. */
bool smd_numbers_are_on(const smd_numbers *numbers);
/* Fills what `sampling` leaves unset from `fallback`. */
void smd_sampling_complete(smap_sampling *sampling, smap_sampling fallback);
/* Records a change that may give objects another variant or another place in the order. */
void smd_params_touch(smd_params *params);
