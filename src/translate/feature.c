#include "translate/feature.h"

_Static_assert(EFC_FEATURE_COUNT <= 64, "features are bits of a uint64_t");

enum { ALL_BUT_430 = EFC_ANY_GL & ~EFC_GLSL430, ANY_TEXT = EFC_ANY_GL | EFC_METAL };

static const struct {
    uint32_t lacking;
    const char *name, *way_out;
} features[EFC_FEATURE_COUNT] = {
    [EFC_FEATURE_COMPUTE] = {EFC_BEFORE_COMPUTE, "compute shaders", NULL},
    [EFC_FEATURE_STORAGE_BUFFER] = {EFC_BEFORE_COMPUTE, "structured and byte-address buffers",
                                    "use a cbuffer or a texture"},
    [EFC_FEATURE_BUFFER_LENGTH] = {EFC_METAL, "GetDimensions on a buffer", "pass the count in a cbuffer"},
    [EFC_FEATURE_BLOCK_ARRAY] = {ANY_TEXT, "arrays of ConstantBuffers", "declare them one by one"},
    [EFC_FEATURE_DOUBLE] = {ALL_BUT_430 | EFC_METAL, "double", "use float"},
    [EFC_FEATURE_INT64] = {EFC_ANY_GL, "64-bit integers", "use uint2"},
    [EFC_FEATURE_STORED_INT64] = {EFC_METAL, "64-bit integers in a block or a buffer", "store a uint2"},
    [EFC_FEATURE_SMALL_NUMBER] = {EFC_ANY_GL, "8-bit and 16-bit types", "use float, int or uint"},
    [EFC_FEATURE_WAVE] = {EFC_ANY_GL, "wave and quad operations", "use groupshared memory"},
    [EFC_FEATURE_FLOAT_BITS] = {EFC_ESSL100, "the bits of a float (asuint, asint, asfloat, frexp)",
                                "use arithmetic"},
    [EFC_FEATURE_HALF_PACKING] = {EFC_ESSL100, "f32tof16 and f16tof32", "keep the value as a float"},
    /* The front end makes none of these from HLSL's intrinsics, so they have no polyfills. */
    [EFC_FEATURE_NEWER_FUNCTION] = {EFC_BEFORE_COMPUTE, "a built-in function of GLSL 400", "spell it out"},
    [EFC_FEATURE_BIT_SCAN] = {EFC_ESSL100, "countbits, reversebits, firstbithigh and firstbitlow",
                              "use arithmetic"},
    [EFC_FEATURE_VULKAN_ONLY] = {ANY_TEXT,
                                 "an instruction that needs a Vulkan extension (a texture access "
                                 "with a status, printf or the like)",
                                 "use the plain form"},
    [EFC_FEATURE_OFFSET_1D] = {EFC_METAL, "offsets into a 1D texture", "use a Texture2D of height 1"},
    [EFC_FEATURE_COMPARISON_1D] = {ANY_TEXT, "SampleCmp on a 1D texture", "use a Texture2D of height 1"},
    [EFC_FEATURE_TEXTURE_LAYERS] = {EFC_ESSL100, "3D textures and texture arrays", "use a 2D atlas"},
    [EFC_FEATURE_TEXTURE_INTEGER] = {EFC_ESSL100, "integer textures", "use a float texture"},
    [EFC_FEATURE_TEXTURE_BUFFER] = {EFC_ANY_ES, "Buffer and RWBuffer", "use a 2D texture"},
    [EFC_FEATURE_CUBE_ARRAY] = {ALL_BUT_430, "TextureCubeArray", "use a Texture2DArray"},
    [EFC_FEATURE_MULTISAMPLE] = {EFC_ESSL100 | EFC_ESSL300, "Texture2DMS", "resolve the texture first"},
    [EFC_FEATURE_MULTISAMPLE_ARRAY] = {EFC_ANY_ES, "Texture2DMSArray", "resolve the texture first"},
    [EFC_FEATURE_SUBPASS] = {EFC_ANY_GL, "SubpassInput", "Load from a Texture2D"},
    [EFC_FEATURE_STORAGE_TEXTURE] = {EFC_BEFORE_COMPUTE, "writable textures", "draw to a render target"},
    [EFC_FEATURE_STORAGE_FORMAT] = {EFC_ESSL310, "writable textures of two components",
                                    "use a texture of one or four components"},
    [EFC_FEATURE_STORAGE_READ_WRITE] = {EFC_ESSL310, "reading and writing one texture of several components",
                                        "read from one texture and write to another"},
    [EFC_FEATURE_TEXTURE_ATOMIC] = {EFC_ANY_ES | EFC_METAL, "interlocked operations on textures",
                                    "use a RWStructuredBuffer"},
    [EFC_FEATURE_RESOURCE_INDEX] = {ALL_BUT_430, "run-time indices into an array of textures",
                                    "give the loop a constant count, or use a Texture2DArray"},
    [EFC_FEATURE_UNSIZED_RESOURCES] = {ANY_TEXT, "unsized and nested arrays of resources",
                                       "give the array one size"},
    [EFC_FEATURE_SAMPLER_ARRAY] = {EFC_ANY_GL, "arrays of samplers", "declare the samplers one by one"},
    [EFC_FEATURE_TEXEL_ACCESS] = {EFC_ESSL100, "Load, Gather, GetDimensions and texel offsets",
                                  "pass the texture's size in a uniform and use Sample"},
    [EFC_FEATURE_COMPARISON] = {EFC_ESSL100, "SampleCmp", "Sample the depth and compare it yourself"},
    [EFC_FEATURE_COMPARISON_OFFSET] = {ALL_BUT_430, "SampleCmp with an offset on a texture array",
                                       "use SampleCmpLevelZero"},
    [EFC_FEATURE_COMPARISON_LEVEL] = {EFC_ANY_GL, "SampleCmpLevelZero on a TextureCubeArray",
                                      "use SampleCmp"},
    [EFC_FEATURE_VERTEX_GRADIENT] = {EFC_ESSL100, "SampleGrad in a vertex shader", "use SampleLevel"},
    [EFC_FEATURE_CUBE_GATHER] = {EFC_BEFORE_COMPUTE, "Gather on a cube", "use SampleLevel"},
    [EFC_FEATURE_LEVEL_QUERY] = {ALL_BUT_430, "CalculateLevelOfDetail and the count of mip levels",
                                 "use ddx and ddy, or pass the count in a uniform"},
    [EFC_FEATURE_SAMPLE_COUNT] = {EFC_ANY_GL, "a texture's count of samples", "pass it in a uniform"},
    [EFC_FEATURE_LOD_CLAMP] = {EFC_ANY_GL, "the clamp argument of Sample", "use SampleLevel"},
    [EFC_FEATURE_FLAT] = {EFC_ESSL100, "integer and nointerpolation varyings",
                          "pass a float that is equal at all three vertices"},
    [EFC_FEATURE_CENTROID] = {EFC_ESSL100, "centroid interpolation", "drop the modifier"},
    [EFC_FEATURE_PER_SAMPLE] =
        {ALL_BUT_430, "per-sample shading (sample, SV_SampleIndex, SV_Coverage, EvaluateAttribute*)",
         "shade once for each pixel"},
    [EFC_FEATURE_INTEGER_TARGET] = {EFC_ESSL100, "integer render targets", "return floats"},
    [EFC_FEATURE_CULL_DISTANCE] = {ANY_TEXT, "SV_CullDistance", "use SV_ClipDistance"},
    [EFC_FEATURE_PRIMITIVE_ID] = {EFC_ANY_ES, "SV_PrimitiveID", "pass the number in a vertex attribute"},
    [EFC_FEATURE_LAYER_INPUT] = {ALL_BUT_430, "SV_RenderTargetArrayIndex and SV_ViewportArrayIndex",
                                 "pass the index in a uniform"},
    [EFC_FEATURE_EARLY_TESTS] = {EFC_BEFORE_COMPUTE, "[earlydepthstencil]", "drop the attribute"},
    [EFC_FEATURE_RARE_BUILTIN] = {EFC_ANY_GL,
                                  "a system value that needs an extension (SV_StencilRef, SV_ViewID, a "
                                  "vertex shader's SV_RenderTargetArrayIndex or the like)",
                                  "do without it"},
};

static const char *const languages[SMAP_TARGET_COUNT] = {
    [SMAP_TARGET_SPIRV] = "SPIR-V",     [SMAP_TARGET_GLSL] = "GLSL 330",
    [SMAP_TARGET_ESSL] = "ESSL 300",    [SMAP_TARGET_MSL] = "Metal",
    [SMAP_TARGET_GLSL430] = "GLSL 430", [SMAP_TARGET_ESSL310] = "ESSL 310",
    [SMAP_TARGET_ESSL100] = "ESSL 100",
};

static void report(const efc_translate_job *job, smap_target target, uint32_t token, const char *feature,
                   const char *way_out)
{
    uint32_t lacking = 1U << target;
    for (efc_feature other = 0; other < EFC_FEATURE_COUNT; other++)
        lacking |= efc_job_needs(job, other) ? features[other].lacking : 0;
    efc_buf able = {0};
    for (smap_target other = 0; other < SMAP_TARGET_COUNT; other++)
        if (!(lacking >> other & 1))
            efc_buf_printf(&able, "%s%s", able.size ? ", " : "", smap_target_name(other));
    efc_note_add(job->arena, job->notes, EFC_ERROR, token,
                 "target %s (%s) lacks %s; %s%slimit the pass's \"targets\" to those that have it (%s)",
                 smap_target_name(target), languages[target], feature, way_out ? way_out : "",
                 way_out ? ", or " : "", able.data);
    efc_buf_free(&able);
}

void efc_lowering_refuse(efc_lowering *lowering, uint32_t token, const char *feature, const char *way_out)
{
    if (!lowering->failed)
        report(lowering->job, lowering->target, token, feature, way_out);
    lowering->failed = true;
}

bool efc_features_check(const efc_translate_job *job, smap_target target)
{
    bool ok = true;
    for (efc_feature feature = 0; feature < EFC_FEATURE_COUNT; feature++) {
        if (!efc_job_needs(job, feature) || !(features[feature].lacking >> target & 1))
            continue;
        report(job, target, job->feature_tokens[feature], features[feature].name, features[feature].way_out);
        ok = false;
        if (feature == EFC_FEATURE_COMPUTE)
            break; /* the rest would only repeat it */
    }
    return ok;
}

bool efc_features_suit_both_gl(const efc_translate_job *job)
{
    for (efc_feature feature = 0; feature < EFC_FEATURE_COUNT; feature++)
        if (efc_job_needs(job, feature) && features[feature].lacking & (EFC_GLSL330 | EFC_ESSL300))
            return false;
    /* One of the two has each of these, and the other gets a polyfill. */
    return !efc_job_needs(job, EFC_FEATURE_TEXTURE_1D) && !efc_job_needs(job, EFC_FEATURE_NO_PERSPECTIVE) &&
           !efc_job_needs(job, EFC_FEATURE_CLIP_DISTANCE) && !efc_job_needs(job, EFC_FEATURE_HALF_PACKING);
}
