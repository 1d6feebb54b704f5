/* Each body stands alone, and gives the value that SPIR-V defines for its instruction. */
#include "translate/polyfill.h"

// clang-format off
/* ESSL 100 has no uint, so one is an int with the same bits, and values from 2^31 look negative. */
#define UNSIGNED_LESS(x, y) "((" x " < 0) == (" y " < 0) ? " x " < " y " : " y " < 0)"
#define UNSIGNED_QUOTIENT \
    "if (a >= 0 && b > 0) q = a / b;\n" \
    "else if (b < 0) q = a < 0 && a >= b ? 1 : 0;\n" \
    "else\n{\n" \
    "    q = ((a + 2147483647 + 1) / 2 + 1073741824) / b * 2;\n" \
    "    if (a - q * b < 0 || a - q * b >= b) q++;\n}\n"
#define FLOOR_HALF(x) "(" x " >= 0 ? " x " / 2 : (" x " + 1) / 2 - 1)"
/* From the lowest bit up, until only the signs are left. */
#define BITWISE(operator) \
    "int result = 0, bit = 1;\n" \
    "for (int i = 0; i < 32; i++)\n{\n" \
    "    int x = " FLOOR_HALF("a") ", y = " FLOOR_HALF("b") ";\n" \
    "    bool on = (a != 2 * x) " operator " (b != 2 * y);\n" \
    "    if (x == a && y == b) return on ? result - bit : result;\n" \
    "    if (on) result += bit;\n" \
    "    a = x; b = y; bit *= 2;\n}\n" \
    "return result;"
#define SHIFT(step) \
    "for (int i = 0; i < 31; i++)\n{\n    if (i >= b) break;\n    a = " step ";\n}\nreturn a;"
#define HIGHEST_BIT \
    "int n = x == 0u ? -1 : 0;\n" \
    "for (int i = 16; i > 0; i /= 2)\n" \
    "    if (x >> i != 0u) { x >>= i; n += i; }\n" \
    "return $(n);"
#define ROUND_TO_EVEN \
    "$ low = floor(a), rest = a - low;\n" \
    "return low + (1.0 - step(rest, $(0.5))) + step(abs(rest - 0.5), $(0.0)) * mod(low, 2.0);"

enum { OLD = EFC_BEFORE_COMPUTE, ES100 = EFC_ESSL100 };
#define CORE(name) SpvOp##name, GLSLstd450Bad
#define EXTENDED(name) SpvOpExtInst, GLSLstd450##name

static const efc_polyfill_rule rules[] = {
    {CORE(BitCount), OLD, true, {"CountBits",
        "uint x = uint(a);\n"
        "x -= x >> 1 & 0x55555555u;\n"
        "x = (x & 0x33333333u) + (x >> 2 & 0x33333333u);\n"
        "return $((x + (x >> 4) & 0x0f0f0f0fu) * 0x01010101u >> 24);"}},
    {CORE(BitReverse), OLD, true, {"ReverseBits",
        "uint x = uint(a);\n"
        "x = x >> 1 & 0x55555555u | (x & 0x55555555u) << 1;\n"
        "x = x >> 2 & 0x33333333u | (x & 0x33333333u) << 2;\n"
        "x = x >> 4 & 0x0f0f0f0fu | (x & 0x0f0f0f0fu) << 4;\n"
        "x = x >> 8 & 0x00ff00ffu | (x & 0x00ff00ffu) << 8;\n"
        "return $(x >> 16 | x << 16);"}},
    {EXTENDED(FindUMsb), OLD, true, {"HighestBit", "uint x = uint(a);\n" HIGHEST_BIT}},
    {EXTENDED(FindSMsb), OLD, true, {"HighestSignedBit", "uint x = uint(int(a) < 0 ? ~a : a);\n" HIGHEST_BIT}},
    {EXTENDED(FindILsb), OLD, true, {"LowestBit", "uint x = uint(a) & ~uint(a) + 1u;\n" HIGHEST_BIT}},
    {EXTENDED(PackHalf2x16), EFC_GLSL330, false, {"PackHalf",
        "uint result = 0u;\n"
        "for (int i = 0; i < 2; i++)\n{\n"
        "    uint bits = floatBitsToUint(a[i]), x = bits & 0x7fffffffu;\n"
        "    if (x > 0x7f800000u) x = 0x7e00u;\n"
        "    else if (x >= 0x477ff000u) x = 0x7c00u;\n"
        "    else if (x < 0x38800000u) x = uint(roundEven(abs(a[i]) * 16777216.0));\n"
        "    else x = x - 0x38000000u + 0xfffu + (x >> 13 & 1u) >> 13;\n"
        "    result |= (x | bits >> 16 & 0x8000u) << 16 * i;\n}\n"
        "return $(result);"}},
    {EXTENDED(UnpackHalf2x16), EFC_GLSL330, false, {"UnpackHalf",
        "vec2 result;\n"
        "for (int i = 0; i < 2; i++)\n{\n"
        "    uint bits = uint(a) >> 16 * i, x = bits & 0x7fffu;\n"
        "    if (x < 0x400u) x = floatBitsToUint(float(x) / 16777216.0);\n"
        "    else x = (x << 13) + (x >= 0x7c00u ? 0x70000000u : 0x38000000u);\n"
        "    result[i] = uintBitsToFloat(x | (bits & 0x8000u) << 16);\n}\n"
        "return result;"}},

    {EXTENDED(Round), ES100, false, {"Round", ROUND_TO_EVEN}},
    {EXTENDED(RoundEven), ES100, false, {"Round", ROUND_TO_EVEN}},
    {EXTENDED(Trunc), ES100, false, {"Trunc", "return sign(a) * floor(abs(a));"}},
    {EXTENDED(Sinh), ES100, false, {"Sinh", "return 0.5 * (exp(a) - exp(-a));"}},
    {EXTENDED(Cosh), ES100, false, {"Cosh", "return 0.5 * (exp(a) + exp(-a));"}},
    {EXTENDED(Tanh), ES100, false, {"Tanh",
        "$ x = exp(-2.0 * abs(a));\nreturn sign(a) * (1.0 - x) / (1.0 + x);"}},
    {EXTENDED(NMin), ES100, true, {"NumberMin", "return b < a || a != a ? b : a;"}},
    {EXTENDED(NMax), ES100, true, {"NumberMax", "return b > a || a != a ? b : a;"}},
    {EXTENDED(NClamp), ES100, true, {"NumberClamp", "return min(a > b ? a : b, c);"}},
    {CORE(IsNan), ES100, true, {"IsNan", "return a != a;"}},
    {CORE(IsInf), ES100, true, {"IsInf", "return abs(a) > 3.4028234e38;"}},
    {CORE(FRem), ES100, false, {"Remainder", "return sign(a) * mod(abs(a), abs(b));"}},

    {EXTENDED(SAbs), ES100, true, {"Abs", "return a < 0 ? -a : a;"}},
    {EXTENDED(SSign), ES100, true, {"Sign", "return a < 0 ? -1 : a > 0 ? 1 : 0;"}},
    {EXTENDED(SMin), ES100, true, {"Min", "return a < b ? a : b;"}},
    {EXTENDED(SMax), ES100, true, {"Max", "return a < b ? b : a;"}},
    {EXTENDED(SClamp), ES100, true, {"Clamp", "a = a < b ? b : a;\nreturn a < c ? a : c;"}},
    {CORE(SRem), ES100, false, {"SignedRemainder", "return a - a / b * b;"}},
    {CORE(SMod), ES100, true, {"Modulo",
        "int r = a - a / b * b;\nreturn r != 0 && (r < 0) != (b < 0) ? r + b : r;"}},
    {EXTENDED(UMin), ES100, true, {"UnsignedMin", "return " UNSIGNED_LESS("a", "b") " ? a : b;"}},
    {EXTENDED(UMax), ES100, true, {"UnsignedMax", "return " UNSIGNED_LESS("a", "b") " ? b : a;"}},
    {EXTENDED(UClamp), ES100, true, {"UnsignedClamp",
        "a = " UNSIGNED_LESS("a", "b") " ? b : a;\nreturn " UNSIGNED_LESS("a", "c") " ? a : c;"}},
    {CORE(ULessThan), ES100, true, {"Below", "return " UNSIGNED_LESS("a", "b") ";"}},
    {CORE(UGreaterThan), ES100, true, {"Above", "return " UNSIGNED_LESS("b", "a") ";"}},
    {CORE(ULessThanEqual), ES100, true, {"NotAbove", "return !" UNSIGNED_LESS("b", "a") ";"}},
    {CORE(UGreaterThanEqual), ES100, true, {"NotBelow", "return !" UNSIGNED_LESS("a", "b") ";"}},
    {CORE(UDiv), ES100, true, {"UnsignedDivide", "int q;\n" UNSIGNED_QUOTIENT "return q;"}},
    {CORE(UMod), ES100, true, {"UnsignedModulo", "int q;\n" UNSIGNED_QUOTIENT "return a - q * b;"}},
    {CORE(ConvertUToF), ES100, true, {"FromUnsigned", "return a < 0 ? float(a) + 4294967296.0 : float(a);"}},
    {CORE(ConvertFToU), ES100, true, {"ToUnsigned", "return int(a >= 2147483648.0 ? a - 4294967296.0 : a);"}},
    {CORE(Not), ES100, false, {"Not", "return -1 - a;"}},
    {CORE(BitwiseAnd), ES100, true, {"And", BITWISE("&&")}},
    {CORE(BitwiseOr), ES100, true, {"Or", BITWISE("||")}},
    {CORE(BitwiseXor), ES100, true, {"Xor", BITWISE("^^")}},
    {CORE(ShiftLeftLogical), ES100, true, {"ShiftLeft", SHIFT("a * 2")}},
    {CORE(ShiftRightArithmetic), ES100, true, {"ShiftRight", SHIFT(FLOOR_HALF("a"))}},
    {CORE(ShiftRightLogical), ES100, true, {"UnsignedShiftRight",
        SHIFT("a >= 0 ? a / 2 : (a + 2147483647 + 1) / 2 + 1073741824")}},
};

/* Samples the centres of the four texels, which keeps the sampler's wrap modes and comparison. */
#define GATHER(tap) \
    "vec2 size = vec2(textureSize(a, 0).xy);\n" \
    "vec2 low = (floor(b.xy * size - 0.5) + vec2(d) + 0.5) / size, high = low + 1.0 / size;\n" \
    "return $(" tap("low.x, high.y") ",\n         " tap("high.x, high.y") ",\n" \
    "         " tap("high.x, low.y") ",\n         " tap("low.x, low.y") ");"
#define PLAIN(xy) "textureLod(a, vec2(" xy "), 0.0)[int(c)]"
#define LAYERED(xy) "textureLod(a, vec3(" xy ", b.z), 0.0)[int(c)]"
#define COMPARED(xy) "textureLod(a, vec3(" xy ", c), 0.0)"
#define LAYERED_COMPARED(xy) "textureGrad(a, vec4(" xy ", b.z, c), vec2(0.0), vec2(0.0))"

static const efc_polyfill gathers[2][2] = {
    {{"Gather", GATHER(PLAIN)}, {"GatherCmp", GATHER(COMPARED)}},
    {{"GatherLayer", GATHER(LAYERED)}, {"GatherLayerCmp", GATHER(LAYERED_COMPARED)}},
};

static const efc_polyfill determinants[] = {
    {"Determinant", "return a[0].x * a[1].y - a[0].y * a[1].x;"},
    {"Determinant", "return dot(a[0], cross(a[1], a[2]));"},
    {"Determinant",
        "return a[0].x * dot(a[1].yzw, cross(a[2].yzw, a[3].yzw)) -\n"
        "       a[0].y * dot(a[1].xzw, cross(a[2].xzw, a[3].xzw)) +\n"
        "       a[0].z * dot(a[1].xyw, cross(a[2].xyw, a[3].xyw)) -\n"
        "       a[0].w * dot(a[1].xyz, cross(a[2].xyz, a[3].xyz));"},
};
// clang-format on

const efc_polyfill_rule *efc_polyfill_rule_for(SpvOp op, enum GLSLstd450 extended, smap_target target)
{
    for (size_t i = 0; i < EFC_COUNT(rules); i++)
        if (rules[i].op == op && rules[i].extended == extended)
            return rules[i].targets >> target & 1 ? &rules[i] : NULL;
    return NULL;
}

const efc_polyfill *efc_polyfill_gather(bool arrayed, bool compares)
{
    return &gathers[arrayed][compares];
}

const efc_polyfill *efc_polyfill_determinant(uint32_t size)
{
    return &determinants[size - 2];
}
