/* What a program needs of a target, and which targets lack it even with polyfills. */
#pragma once

#include "translate/job.h"

typedef enum efc_feature {
    EFC_FEATURE_BASIC,
    EFC_FEATURE_COMPUTE,
    EFC_FEATURE_STORAGE_BUFFER,
    EFC_FEATURE_BUFFER_LENGTH,
    EFC_FEATURE_BLOCK_ARRAY,
    EFC_FEATURE_DOUBLE,
    EFC_FEATURE_INT64,
    EFC_FEATURE_STORED_INT64,
    EFC_FEATURE_SMALL_NUMBER,
    EFC_FEATURE_WAVE,
    EFC_FEATURE_FLOAT_BITS,
    EFC_FEATURE_HALF_PACKING,
    EFC_FEATURE_NEWER_FUNCTION,
    EFC_FEATURE_BIT_SCAN,
    EFC_FEATURE_VULKAN_ONLY,
    EFC_FEATURE_NESTED_ARRAY,
    EFC_FEATURE_WHOLE_BLOCK,
    EFC_FEATURE_TEXTURE_1D,
    EFC_FEATURE_OFFSET_1D,
    EFC_FEATURE_COMPARISON_1D,
    EFC_FEATURE_TEXTURE_LAYERS,
    EFC_FEATURE_TEXTURE_INTEGER,
    EFC_FEATURE_TEXTURE_BUFFER,
    EFC_FEATURE_CUBE_ARRAY,
    EFC_FEATURE_MULTISAMPLE,
    EFC_FEATURE_MULTISAMPLE_ARRAY,
    EFC_FEATURE_SUBPASS,
    EFC_FEATURE_STORAGE_TEXTURE,
    EFC_FEATURE_STORAGE_FORMAT,
    EFC_FEATURE_STORAGE_READ_WRITE,
    EFC_FEATURE_TEXTURE_ATOMIC,
    EFC_FEATURE_RESOURCE_INDEX,
    EFC_FEATURE_UNSIZED_RESOURCES,
    EFC_FEATURE_SAMPLER_ARRAY,
    EFC_FEATURE_TEXEL_ACCESS,
    EFC_FEATURE_COMPARISON,
    EFC_FEATURE_COMPARISON_OFFSET,
    EFC_FEATURE_COMPARISON_LEVEL,
    EFC_FEATURE_VERTEX_GRADIENT,
    EFC_FEATURE_CUBE_GATHER,
    EFC_FEATURE_LEVEL_QUERY,
    EFC_FEATURE_SAMPLE_COUNT,
    EFC_FEATURE_LOD_CLAMP,
    EFC_FEATURE_FLAT,
    EFC_FEATURE_CENTROID,
    EFC_FEATURE_NO_PERSPECTIVE,
    EFC_FEATURE_PER_SAMPLE,
    EFC_FEATURE_INTEGER_TARGET,
    EFC_FEATURE_CLIP_DISTANCE,
    EFC_FEATURE_CULL_DISTANCE,
    EFC_FEATURE_PRIMITIVE_ID,
    EFC_FEATURE_LAYER_INPUT,
    EFC_FEATURE_EARLY_TESTS,
    EFC_FEATURE_RARE_BUILTIN,
    EFC_FEATURE_COUNT
} efc_feature;

static inline bool efc_job_needs(const efc_translate_job *job, efc_feature feature)
{
    return (job->features >> feature & 1) != 0;
}

/* Sets the job's features from its module, once the varyings have their slots. */
void efc_features_find(efc_translate_job *job, const efc_ir *ir);
/* Reports each needed feature that the target lacks, and returns whether there is none. */
bool efc_features_check(const efc_translate_job *job, smap_target target);
/* Whether the program's GLSL 330 and ESSL 300 differ only in version and precision qualifiers. */
bool efc_features_suit_both_gl(const efc_translate_job *job);
