/* One list serves every text target, so a name is the same in all of them. */
#include "translate/identifiers.h"

#include <ctype.h>

/* Words between spaces: keywords, reserved words, built-in functions and macros. */
static const char glsl_words[] =
    " abs acos acosh active all any asin asinh asm atan atanh atomic_uint attribute barrier bool break "
    "buffer case cast ceil centroid clamp class coherent common const continue cos cosh cross default "
    "defined degrees determinant discard distance do dot double else enum equal exp exp2 extern external "
    "faceforward false filter findLSB findMSB fixed flat float floor fma for fract frexp ftransform "
    "fwidth fwidthCoarse fwidthFine goto greaterThan greaterThanEqual groupMemoryBarrier half highp if "
    "imulExtended in inline inout input int interface invariant inverse inversesqrt isinf isnan layout "
    "ldexp length lessThan lessThanEqual log log2 long lowp main matrixCompMult max mediump min mix mod "
    "modf namespace noinline noise noise1 noise2 noise3 noise4 noperspective normalize not notEqual out "
    "outerProduct output packed partition patch pow precise precision public radians readonly reflect "
    "refract resource restrict return round roundEven row_major sample shared short sign sin sinh sizeof "
    "smooth smoothstep sqrt static step struct subroutine superp switch tan tanh template texture this "
    "transpose true trunc typedef uaddCarry uint umulExtended uniform union unsigned using usubBorrow "
    "varying void volatile while writeonly bitCount bitfieldExtract bitfieldInsert bitfieldReverse "
    "dFdx dFdy dFdxCoarse dFdyCoarse dFdxFine dFdyFine EmitVertex EmitStreamVertex EndPrimitive "
    "EndStreamPrimitive floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat float16BitsToInt16 "
    "float16BitsToUint16 int16BitsToFloat16 uint16BitsToFloat16 imageLoad imageStore imageSize "
    "imageSamples textureSize textureSamples texelFetch texelFetchOffset samplerShadow VULKAN ";

static const char metal_words[] =
    " alignas alignof and and_eq array assert auto bitand bitor catch char char16_t char32_t compl compute "
    "concept const_cast constant constexpr decltype delete depth2d device dynamic_cast explicit export "
    "fragment friend kernel main0 main0_in main0_out metal mutable new noexcept not_eq nullptr operator or "
    "or_eq private protected ptrdiff_t ray_data register reinterpret_cast requires sampler signed size_t "
    "static_assert static_cast thread thread_local threadgroup threadgroup_imageblock throw try typeid "
    "typename typeof uchar ulong ushort vertex virtual wchar_t xor xor_eq bfloat object_data CHAR_BIT "
    "CHAR_MAX CHAR_MIN INFINITY INT_MAX INT_MIN LONG_MAX LONG_MIN MAXFLOAT MAXHALF NAN NULL SCHAR_MAX "
    "SCHAR_MIN SHRT_MAX SHRT_MIN UCHAR_MAX UINT_MAX ULONG_MAX USHRT_MAX M_E M_E_F M_E_H ";

static const char *const prefixes[] = {
    "gl_",           "GL_",         "webgl_",        "_webgl_",        "spv",           "SPIRV_CROSS_",
    "_RESERVED_",    "efc",         "mp_copy_",      "hp_copy_",       "packed_",       "METAL_",
    "FLT_",          "DBL_",        "HALF_",         "HUGE_VAL",       "FP_ILOGB",      "M_PI",
    "M_LN",          "M_LOG",       "M_SQRT",        "M_1_PI",         "M_2_",          "atomicAdd",
    "atomicAnd",     "atomicComp",  "atomicCounter", "atomicExchange", "atomicMax",     "atomicMin",
    "atomicOr",      "atomicXor",   "imageAtomic",   "interpolateAt",  "memoryBarrier", "subpassInput",
    "textureGather", "textureGrad", "textureLod",    "textureOffset",  "textureProj",   "textureQuery",
};

/* Families of types and functions. A stem may follow one of its leads, and a size follows it. */
static const struct {
    const char *leads, *stem;
} families[] = {
    {"", "_"},           {"", "_m"},           {"bdfhiu", "vec"},  {"d", "mat"},
    {"iu", "sampler"},   {"iu", "image"},      {"iu", "texture"},  {"", "shadow"},
    {"", "float"},       {"", "half"},         {"", "double"},     {"", "bool"},
    {"u", "int"},        {"u", "char"},        {"u", "short"},     {"u", "long"},
    {"", "packHalf"},    {"", "packUnorm"},    {"", "packSnorm"},  {"", "packDouble"},
    {"", "packInt"},     {"", "packUint"},     {"", "unpackHalf"}, {"", "unpackUnorm"},
    {"", "unpackSnorm"}, {"", "unpackDouble"}, {"", "unpackInt"},  {"", "unpackUint"},
};

static bool starts_with(const char *name, const char *prefix)
{
    return name[0] == prefix[0] && efc_starts_with(name, prefix);
}

/* "texture2D" and "samplerCube" are taken, but "texture2" and "shadow1" are a user's to have. */
static bool is_size(const char *stem, const char *rest)
{
    bool opaque = strstr("sampler image texture shadow", stem) != NULL;
    if (!opaque)
        return isdigit((unsigned char)rest[0]);
    return (isdigit((unsigned char)rest[0]) && rest[1] == 'D') || starts_with(rest, "Cube") ||
           strcmp(rest, "Buffer") == 0 || starts_with(rest, "External");
}

static bool in_family(const char *name)
{
    for (size_t i = 0; i < EFC_COUNT(families); i++) {
        const char *stem = families[i].stem, *at = name;
        if (!starts_with(at, stem) && strchr(families[i].leads, at[0]))
            at++;
        if (starts_with(at, stem) && is_size(stem, at + strlen(stem)))
            return true;
    }
    return false;
}

/* Such as "v_TEXCOORD0". */
static bool is_varying_name(const char *name)
{
    if (!starts_with(name, "v_") && !starts_with(name, "in_") && !starts_with(name, "out_"))
        return false;
    const char *rest = strchr(name, '_');
    return rest[strspn(rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")] == '\0' &&
           isdigit((unsigned char)name[strlen(name) - 1]);
}

static bool is_listed(const char *words, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = strstr(words, name); at; at = strstr(at + 1, name))
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

bool efc_name_is_reserved(const char *name)
{
    for (size_t i = 0; i < EFC_COUNT(prefixes); i++)
        if (starts_with(name, prefixes[i]))
            return true;
    return in_family(name) || is_varying_name(name) || is_listed(glsl_words, name) ||
           is_listed(metal_words, name);
}
