/* The message for a name that nothing declares, with a guess at what was meant. */
#include "frontend/unknown_name.h"

#include "base/text.h"
#include "frontend/calls.h"

static const char old_library[] =
    "SurfaceData PixelInput BRDFData InitializeBRDFData TransformTangentToWorld "
    "GlobalIllumination PhysicallyBasedLighting ";

static const struct translation {
    const char *glsl, *hlsl;
} translations[] = {
    {"mix ", "lerp"},
    {"fract ", "frac"},
    {"mod ", "x - y * floor(x / y)"},
    {"dFdx ", "ddx"},
    {"dFdy ", "ddy"},
    {"inversesqrt ", "rsqrt"},
    {"floatBitsToInt ", "asint"},
    {"floatBitsToUint ", "asuint"},
    {"intBitsToFloat uintBitsToFloat ", "asfloat"},
    {"textureLod ", "Texture.SampleLevel(Sampler, uv, level)"},
    {"texelFetch ", "Texture.Load(int3(xy, level))"},
    {"textureSize ", "Texture.GetDimensions(width, height)"},
    {"mat2 mat3 mat4 ", "float2x2, float3x3 or float4x4"},
    {"ivec2 ivec3 ivec4 ", "int2, int3 or int4"},
    {"uvec2 uvec3 uvec4 ", "uint2, uint3 or uint4"},
    {"bvec2 bvec3 bvec4 ", "bool2, bool3 or bool4"},
    {"gl_Position gl_FragCoord ", "the semantic SV_Position"},
    {"gl_FragColor ", "the semantic SV_Target"},
};

static const char *const common_types[] = {"float",
                                           "float2",
                                           "float3",
                                           "float4",
                                           "float3x3",
                                           "float4x4",
                                           "half",
                                           "half2",
                                           "half3",
                                           "half4",
                                           "int",
                                           "uint",
                                           "bool",
                                           "void",
                                           "cbuffer",
                                           "Texture2D",
                                           "TextureCube",
                                           "SamplerState",
                                           "StructuredBuffer"};

/* Whether `word` would name the wanted kind of thing if it were written at token `at`. */
static bool would_fit(const hl_unit *u, efc_str word, uint32_t at, hl_wanted wanted, const hl_scope *within)
{
    hl_path path = {&(hl_token){word, at, HL_WORD, false}, (hl_scope *)within};
    const hl_symbol *symbol = hl_find(u, path, wanted == HL_WANTS_TYPE ? HL_TYPES : HL_VALUES);
    return symbol && (wanted == HL_WANTS_MEMBER || (wanted == HL_WANTS_FUNCTION) == !!symbol->functions);
}

static const char *nearest(hl_unit *u, const hl_token *name, hl_wanted wanted, const hl_scope *within)
{
    efc_strings known = {0};
    for (const hl_token *token = hl_tokenise(u, u->program->tokens, 0); token->kind != HL_END; token++)
        if (token->kind == HL_WORD && !efc_str_equal(token->text, name->text) &&
            would_fit(u, token->text, name->at, wanted, within))
            HL_PUSH(u, known, hl_string(u, token->text));
    for (size_t i = 0; !within && wanted == HL_WANTS_TYPE && i < EFC_COUNT(common_types); i++)
        HL_PUSH(u, known, common_types[i]);
    for (size_t i = 0; !within && wanted == HL_WANTS_FUNCTION && hl_intrinsic_name(i); i++)
        HL_PUSH(u, known, hl_intrinsic_name(i));
    return efc_text_nearest(hl_string(u, name->text), known.items, known.count);
}

static const char *advice_for(hl_unit *u, const hl_token *name, hl_wanted wanted, const hl_scope *within)
{
    if (would_fit(u, name->text, SMAP_NONE, wanted, within) &&
        !would_fit(u, name->text, name->at, wanted, within))
        return "; it is declared further down, so move that declaration up";
    if (hl_is_listed(name->text, old_library))
        return "; if it should come from <common.inc>, it belongs to the private PBR library of the "
               "mini-game framework's older header, which effectc does not have: use the StandardLit of "
               "engine 1.1.9 or extend the stock Lit";
    for (size_t i = 0; !within && i < EFC_COUNT(translations); i++)
        if (hl_is_listed(name->text, translations[i].glsl))
            return efc_arena_printf(&u->arena, "; that is GLSL, and HLSL has %s", translations[i].hlsl);
    const char *near = name->text.size > 2 ? nearest(u, name, wanted, within) : NULL;
    return near ? efc_arena_printf(&u->arena, "; did you mean '%s'?", near) : "";
}

void hl_fail_unknown(hl_unit *u, const hl_token *name, hl_wanted wanted, const hl_scope *within)
{
    static const char *const problems[] = {[HL_WANTS_VALUE] = "undeclared identifier",
                                           [HL_WANTS_FUNCTION] = "unknown function",
                                           [HL_WANTS_TYPE] = "unknown type"};
    const char *advice = advice_for(u, name, wanted, within);
    u->at = name;
    if (wanted == HL_WANTS_MEMBER)
        hl_fail(u, "'%s' has no member '%.*s'%s", within->owner->name, EFC_FMT(name->text), advice);
    hl_fail(u, "%s '%.*s'%s", problems[wanted], EFC_FMT(name->text), advice);
}
