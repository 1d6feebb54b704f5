/* Made-up effects for the archive's tests, packed without a compiler. */
#pragma once

#include "pack/pack.h"

/* A pass of on/off or wider axes. Axis a's member m is "A<a>_<m>", and member 0 is "none". */
typedef struct sample_pass {
    const char *source; /* passes with the same text share their shaders */
    uint32_t axis_count;
    uint8_t member_counts[EFC_MAX_AXES];
    uint64_t stage_axes[SMAP_STAGE_COUNT]; /* a bit for each axis that the stage's code depends on */
    uint32_t stage_mask, target_mask;
    uint32_t filler_lines; /* that all variants share */
    const char *edit;      /* a further line of pixel code, or NULL */
    const efc_box *boxes;  /* the built variants; NULL for all */
    uint32_t box_count;
} sample_pass;

typedef struct sample_effect {
    const char *name;
    const char *alias; /* or NULL */
    const sample_pass *passes;
    uint32_t pass_count;
} sample_effect;

typedef struct sample_options {
    efc_cache *cache;
    unsigned threads;
    bool fail_fetches;
    size_t *fetch_count; /* receives it, if not NULL */
} sample_options;

/* Every effect has sample_description's properties, textures and presets, and every archive these materials.
 */
extern const smap_effect sample_description;
extern const smap_material sample_materials[2];
extern const smap_render_states sample_states;

/* Empty if packing failed. The caller frees it. */
efc_buf sample_pack(const sample_effect *effects, uint32_t count, sample_options options);
/* What a variant's stage must be; both replace `out`. */
void sample_code(efc_buf *out, const sample_pass *pass, const efc_choice *choice, smap_stage stage,
                 smap_target target);
smap_reflection sample_reflection(const sample_pass *pass, const efc_choice *choice, smap_stage stage,
                                  smap_target target);
bool sample_is_built(const sample_pass *pass, const efc_choice *choice);

/* A few effects that use every feature of the format. tests/data/version1.shadermap holds them, so they never
 * change. */
enum { SMALL_EFFECT_COUNT = 4 };
const sample_effect *sample_small_effects(void);

/* Compares all that an archive holds with the effects that it was made from. Returns the first error
 * that the loader gives, and fails the test if the loader hands out anything wrong. */
smap_result sample_compare(const smap_archive *map, const sample_effect *effects, uint32_t count);

/* The next number of a seeded sequence. */
uint64_t sample_random(uint64_t *state);
