/* The intrinsics that follow a pattern. One is folded if its arguments are constant, left to glslang
 * for the types that glslang gets right, and else replaced by a formula. */
#include "frontend/calls.h"

#include <math.h>
#include <stdlib.h>

/* The scalar types in which it works. Others are converted. */
typedef enum domain { FLOATS, REALS, NUMBERS, INTEGERS, UINTS, BOOLS, ANYTHING } domain;

/* The shapes that it takes: EACH works on every component, even a matrix's. */
typedef enum shape { EACH, SCALAR, VECTOR, THREE, FOUR } shape;

enum {
    /* The types for which glslang's is used. */
    F = 1 << 0,
    I = 1 << 1,
    U = 1 << 2,
    D = 1 << 3,
    B = 1 << 4,
    ALL = F | I | U | D | B,
    VECTORS_ONLY = 1 << 5,
    /* glslang's evaluates its argument more than once. */
    REPEATS = 1 << 6,
    PIXEL = 1 << 7,
    COMPUTE = 1 << 8,
    NOT_VERTEX = 1 << 9,
    WAVE = ALL | NOT_VERTEX | 1 << 10,
};

typedef struct intrinsic {
    const char *name;
    /* The result and then the parameters. T: the type that the arguments share. o: the same, as an
     * output. S: its scalar. B, I, U, F: its shape with bool, int, uint, float. b, u, f: scalars.
     * 4: a vector of four of its scalar. v: void. */
    const char *signature;
    domain domain;
    shape shape;
    uint32_t flags;
    const char *formula;
    double (*fold)(double);
    double (*fold_two)(double, double);
} intrinsic;

static double sign_of(double x)
{
    return (x > 0) - (x < 0);
}

static double is_infinite(double x)
{
    return isinf(x) != 0;
}

static double count_bits(double x)
{
    return __builtin_popcount((uint32_t)x);
}

static double highest_bit(double x)
{
    uint32_t bits = (uint32_t)(x < 0 ? -x - 1 : x);
    return bits ? 31 - __builtin_clz(bits) : -1;
}

static double lowest_bit(double x)
{
    uint32_t bits = (uint32_t)(int64_t)x;
    return bits ? __builtin_ctz(bits) : -1;
}

/* In strcmp's order. Names that start with "__" serve the formulas. */
/* clang-format off */
static const intrinsic intrinsics[] = {
#define ROW(name, signature, domain, shape, flags, formula) {name, signature, domain, shape, flags, formula, NULL, NULL}
#define MATH(name, function) {name, "TT", FLOATS, EACH, F, NULL, function, NULL}
#define BARRIER(name, stages) ROW(name, "v", ANYTHING, EACH, ALL | (stages), NULL)
#define LANES(name, signature, domain) ROW(name, signature, domain, EACH, WAVE, NULL)
#define SLOPE(name) ROW(name, "TT", FLOATS, EACH, F | PIXEL, NULL)
    BARRIER("AllMemoryBarrier", COMPUTE),
    BARRIER("AllMemoryBarrierWithGroupSync", COMPUTE),
    ROW("D3DCOLORtoUBYTE4", "IT", FLOATS, FOUR, 0, "a.zyxw * 255.001953"),
    BARRIER("DeviceMemoryBarrier", NOT_VERTEX),
    BARRIER("DeviceMemoryBarrierWithGroupSync", COMPUTE),
    BARRIER("GroupMemoryBarrier", COMPUTE),
    BARRIER("GroupMemoryBarrierWithGroupSync", COMPUTE),
    LANES("QuadReadAcrossDiagonal", "TT", NUMBERS),
    LANES("QuadReadAcrossX", "TT", NUMBERS),
    LANES("QuadReadAcrossY", "TT", NUMBERS),
    LANES("QuadReadLaneAt", "TTu", NUMBERS),
    ROW("WaveActiveAllEqual", "BT", NUMBERS, EACH, 0, "WaveActiveMin(a) == WaveActiveMax(a)"),
    LANES("WaveActiveAllEqualBool", "bb", BOOLS),
    LANES("WaveActiveAllTrue", "bb", BOOLS),
    LANES("WaveActiveAnyTrue", "bb", BOOLS),
    LANES("WaveActiveBallot", "4b", UINTS),
    LANES("WaveActiveBitAnd", "TT", INTEGERS),
    LANES("WaveActiveBitOr", "TT", INTEGERS),
    LANES("WaveActiveBitXor", "TT", INTEGERS),
    LANES("WaveActiveCountBits", "ub", BOOLS),
    LANES("WaveActiveMax", "TT", NUMBERS),
    LANES("WaveActiveMin", "TT", NUMBERS),
    LANES("WaveActiveProduct", "TT", NUMBERS),
    LANES("WaveActiveSum", "TT", NUMBERS),
    LANES("WaveGetLaneCount", "u", ANYTHING),
    LANES("WaveGetLaneIndex", "u", ANYTHING),
    LANES("WaveIsFirstLane", "b", ANYTHING),
    ROW("WavePrefixCountBits", "ub", BOOLS, EACH, 0, "WavePrefixSum((uint)a)"),
    LANES("WavePrefixProduct", "TT", NUMBERS),
    LANES("WavePrefixSum", "TT", NUMBERS),
    LANES("WaveReadLaneAt", "TTu", NUMBERS),
    LANES("WaveReadLaneFirst", "TT", NUMBERS),
    ROW("__hermite", "TT", FLOATS, EACH, 0, "a * a * (3 - 2 * a)"),
    {"__sign", "TT", NUMBERS, EACH, F | I, "a > 0 ? 1 : a < 0 ? -1 : 0", sign_of, NULL},
    ROW("abs", "TT", NUMBERS, EACH, F | I | D, "a > 0 ? a : 0 - a"),
    MATH("acos", acos),
    ROW("and", "TTT", BOOLS, EACH, 0, "a && b"),
    MATH("asin", asin),
    MATH("atan", atan),
    {"atan2", "TTT", FLOATS, EACH, F, NULL, NULL, atan2},
    MATH("ceil", ceil),
    ROW("clamp", "TTTT", NUMBERS, EACH, F | I | U, "min(max(a, b), c)"),
    MATH("cos", cos),
    MATH("cosh", cosh),
    {"countbits", "TT", UINTS, EACH, U, NULL, count_bits, NULL},
    ROW("cross", "TTT", FLOATS, THREE, F, "a.yzx * b.zxy - a.zxy * b.yzx"),
    SLOPE("ddx"),
    SLOPE("ddx_coarse"),
    SLOPE("ddx_fine"),
    SLOPE("ddy"),
    SLOPE("ddy_coarse"),
    SLOPE("ddy_fine"),
    ROW("degrees", "TT", FLOATS, EACH, F, "a * 57.29577951308232"),
    ROW("distance", "STT", FLOATS, VECTOR, F, "length(a - b)"),
    ROW("dot", "STT", NUMBERS, VECTOR, F | VECTORS_ONLY, "__sum(a * b)"),
    ROW("dst", "TTT", FLOATS, FOUR, 0, "T(1, a.y * b.y, a.z, b.w)"),
    MATH("exp", exp),
    MATH("exp2", exp2),
    ROW("f16tof32", "FT", UINTS, EACH, U | REPEATS, NULL),
    ROW("f32tof16", "UT", FLOATS, EACH, F | REPEATS, NULL),
    ROW("faceforward", "TTTT", FLOATS, VECTOR, F | VECTORS_ONLY, "dot(b, c) < 0 ? a : -a"),
    {"firstbithigh", "TT", INTEGERS, EACH, I | U, NULL, highest_bit, NULL},
    {"firstbitlow", "TT", INTEGERS, EACH, I | U, NULL, lowest_bit, NULL},
    MATH("floor", floor),
    ROW("fma", "TTTT", REALS, EACH, D, "a * b + c"),
    ROW("fmod", "TTT", FLOATS, EACH, 0, "a % b"),
    ROW("frac", "TT", FLOATS, EACH, F, "a - floor(a)"),
    ROW("frexp", "TTo", FLOATS, EACH, 0, "b = a == 0 ? 0 : (asint(a) >> 23 & 255) - 126, "
                                         "a == 0 ? 0 : asfloat(asint(a) & -2139095041 | 0x3F000000)"),
    SLOPE("fwidth"),
    ROW("isfinite", "BT", FLOATS, EACH, 0, "!(isnan(a) || isinf(a))"),
    {"isinf", "BT", FLOATS, EACH, F, NULL, is_infinite, NULL},
    ROW("isnan", "BT", FLOATS, EACH, F, "a != a"),
    ROW("ldexp", "TTT", FLOATS, EACH, 0, "a * exp2(b)"),
    ROW("length", "ST", FLOATS, VECTOR, F, "sqrt(dot(a, a))"),
    ROW("lerp", "TTTT", FLOATS, EACH, F, "a + (b - a) * c"),
    ROW("lit", "4TTT", FLOATS, SCALAR, 0, "float4(1, max(a, 0), a < 0 || b < 0 ? 0 : pow(b, c), 1)"),
    MATH("log", log),
    {"log10", "TT", FLOATS, EACH, 0, "log2(a) * 0.30102999566398120", log10, NULL},
    MATH("log2", log2),
    ROW("mad", "TTTT", NUMBERS, EACH, 0, "a * b + c"),
    {"max", "TTT", NUMBERS, EACH, F | I | U, "a > b ? a : b", NULL, fmax},
    {"min", "TTT", NUMBERS, EACH, F | I | U, "a < b ? a : b", NULL, fmin},
    ROW("modf", "TTo", FLOATS, EACH, 0, "b = trunc(a), a - b"),
    ROW("normalize", "TT", FLOATS, VECTOR, F | VECTORS_ONLY, "a / length(a)"),
    ROW("or", "TTT", BOOLS, EACH, 0, "a || b"),
    {"pow", "TTT", FLOATS, EACH, F, NULL, NULL, pow},
    ROW("radians", "TT", FLOATS, EACH, F, "a * 0.017453292519943295"),
    ROW("rcp", "TT", REALS, EACH, 0, "1 / a"),
    ROW("reflect", "TTT", FLOATS, VECTOR, F | VECTORS_ONLY, "a - 2 * dot(a, b) * b"),
    ROW("refract", "TTTf", FLOATS, VECTOR, F | VECTORS_ONLY,
        "1 - c * c * (1 - dot(a, b) * dot(a, b)) < 0 ? 0 : "
        "c * a - (c * dot(a, b) + sqrt(1 - c * c * (1 - dot(a, b) * dot(a, b)))) * b"),
    ROW("reversebits", "TT", UINTS, EACH, U, NULL),
    MATH("round", nearbyint),
    ROW("rsqrt", "TT", FLOATS, EACH, F, "1 / sqrt(a)"),
    ROW("saturate", "TT", REALS, EACH, F, "clamp(a, 0, 1)"),
    ROW("sign", "IT", NUMBERS, EACH, 0, "__sign(a)"),
    MATH("sin", sin),
    ROW("sincos", "vToo", FLOATS, EACH, 0, "b = sin(a), c = cos(a)"),
    MATH("sinh", sinh),
    ROW("smoothstep", "TTTT", FLOATS, EACH, F, "__hermite(saturate((c - a) / (b - a)))"),
    MATH("sqrt", sqrt),
    ROW("step", "TTT", FLOATS, EACH, F, "b >= a"),
    MATH("tan", tan),
    MATH("tanh", tanh),
    MATH("trunc", trunc),
};
/* clang-format on */

static int compare_name(const void *name, const void *row)
{
    return strcmp(name, ((const intrinsic *)row)->name);
}

static const intrinsic *intrinsic_named(const char *name)
{
    return bsearch(name, intrinsics, EFC_COUNT(intrinsics), sizeof *intrinsics, compare_name);
}

bool hl_is_intrinsic(const char *name)
{
    return intrinsic_named(name) || hl_special_named(name) || hl_is_legacy_sample(name);
}

const char *hl_intrinsic_name(size_t index)
{
    return index < EFC_COUNT(intrinsics) ? intrinsics[index].name : NULL;
}

static hl_scalar scalar_in(domain within, hl_scalar scalar)
{
    switch (within) {
    case FLOATS:
        return hl_is_half(scalar) ? scalar : HL_FLOAT;
    case REALS:
        return hl_is_float(scalar) ? scalar : HL_FLOAT;
    case NUMBERS:
        return scalar == HL_BOOL ? HL_INT : scalar;
    case INTEGERS:
        return hl_machine_scalar(scalar) == HL_UINT ? HL_UINT : HL_INT;
    case UINTS:
        return HL_UINT;
    case BOOLS:
        return HL_BOOL;
    default:
        return scalar;
    }
}

/* The type T, or NULL if the arguments give none. */
static hl_type *deduce(hl_unit *u, const intrinsic *row, const hl_call *call)
{
    hl_expr *shared[4];
    size_t count = 0;
    if (call->count != strlen(row->signature) - 1)
        return NULL;
    for (size_t i = 0; i < call->count; i++)
        if (row->signature[i + 1] == 'T')
            shared[count++] = call->args[i];
    const hl_type *type = count ? hl_common_type(u, shared, count) : hl_scalar_type(u, HL_FLOAT);
    if (!type || (row->shape == VECTOR && !hl_is_linear(type)))
        return NULL;
    const uint32_t sizes[] = {[SCALAR] = 1, [VECTOR] = type->components, [THREE] = 3, [FOUR] = 4};
    hl_scalar scalar = scalar_in(row->domain, type->scalar);
    return row->shape == EACH ? hl_with_scalar(u, type, scalar)
                              : hl_vector_type(u, scalar, sizes[row->shape]);
}

static hl_type *type_for(hl_unit *u, char letter, hl_type *shared)
{
    static const char letters[] = "BIUFbiuf";
    static const hl_scalar scalars[] = {HL_BOOL, HL_INT, HL_UINT, HL_FLOAT};
    const char *found = strchr(letters, letter);
    if (found)
        return hl_with_scalar(u, found - letters < 4 ? shared : hl_scalar_type(u, HL_FLOAT),
                              scalars[(found - letters) % 4]);
    if (letter == 'S' || letter == '4')
        return hl_vector_type(u, shared->scalar, letter == 'S' ? 1 : 4);
    return letter == 'v' ? u->void_type : shared;
}

static uint64_t cost_of(hl_unit *u, const intrinsic *row, const hl_call *call, hl_type *shared)
{
    uint64_t total = shared ? 0 : HL_IMPOSSIBLE;
    for (size_t i = 0; i < call->count && total != HL_IMPOSSIBLE; i++) {
        const hl_type *given = call->args[i]->type, *taken = type_for(u, row->signature[i + 1], shared);
        uint64_t cost = row->signature[i + 1] == 'o' ? hl_conversion_cost(taken, given)
                                                     : hl_conversion_cost(given, taken);
        total = cost == HL_IMPOSSIBLE ? cost : total + cost;
    }
    return total;
}

uint64_t hl_intrinsic_cost(hl_unit *u, const hl_call *call)
{
    /* These came with HLSL 2021, so older code has functions of its own with their names. */
    if (hl_is_listed(efc_str_of(call->name), "select and or "))
        return HL_IMPOSSIBLE;
    const intrinsic *row = intrinsic_named(call->name);
    if (row)
        return cost_of(u, row, call, deduce(u, row, call));
    if (!hl_special_takes(call->name, call->count))
        return HL_IMPOSSIBLE;
    /* The others take any numbers as they are. */
    for (size_t i = 0; i < call->count; i++)
        if (!hl_is_numeric(call->args[i]->type))
            return HL_IMPOSSIBLE;
    return 0;
}

static hl_expr *fold(hl_unit *u, const intrinsic *row, hl_type *result, hl_expr **args)
{
    double *values = EFC_NEW(&u->arena, double, result->components);
    for (uint32_t i = 0; i < result->components; i++) {
        double a = hl_value(args[0], i);
        double value = row->fold ? row->fold(a) : row->fold_two(a, hl_value(args[1], i));
        values[i] = hl_convert_value(value, result->scalar, result->scalar);
    }
    return hl_constant(u, result, values);
}

static bool is_native(const intrinsic *row, const hl_type *type)
{
    static const uint32_t bits[] = {
        [HL_BOOL] = B, [HL_INT] = I, [HL_UINT] = U, [HL_FLOAT] = F, [HL_DOUBLE] = D};
    return row->flags & bits[hl_machine_scalar(type->scalar)] &&
           !(row->flags & VECTORS_ONLY && type->components == 1);
}

static bool has_falling_edges(hl_expr *const *edges)
{
    for (uint32_t i = 0; hl_all_constant(edges, 2) && i < edges[0]->type->components; i++)
        if (hl_value(edges[0], i) > hl_value(edges[1], i))
            return true;
    return false;
}

static bool is_two(const hl_expr *e)
{
    bool is = e->kind == HL_CONSTANT;
    for (uint32_t i = 0; is && i < e->type->components; i++)
        is = hl_value(e, i) == 2;
    return is;
}

/* The formula to use, or NULL for glslang's function. */
static const char *formula_for(const intrinsic *row, const hl_type *shared, hl_expr **args, size_t count)
{
    /* Direct3D squares a negative number and takes edges in any order. The targets promise neither. */
    if (count == 2 && strcmp(row->name, "pow") == 0 && is_two(args[1]))
        return "a * a";
    if (count == 3 && strcmp(row->name, "smoothstep") == 0 && has_falling_edges(args))
        return row->formula;
    return hl_all_constant(args, count) || !is_native(row, shared) ? row->formula : NULL;
}

static hl_expr *build(hl_unit *u, hl_expr **args, size_t count, const void *context)
{
    const intrinsic *row = context;
    hl_type *shared = count && row->signature[1] == 'T' ? args[0]->type
                                                        : hl_scalar_type(u, scalar_in(row->domain, HL_FLOAT));
    hl_type *result = type_for(u, row->signature[0], shared);
    bool is_constant = hl_all_constant(args, count);
    if (is_constant && (row->fold || row->fold_two))
        return fold(u, row, result, args);
    if (shared->kind == HL_MATRIX || (row->flags & REPEATS && shared->kind == HL_VECTOR))
        return hl_by_parts(u, result, args, count, build, row);
    const char *formula = formula_for(row, shared, args, count);
    if (formula) {
        hl_expr *e = hl_formula(u, formula, args, count);
        return result->kind == HL_VOID ? hl_cast(u, e, result) : hl_convert(u, e, result);
    }
    /* Through a variable, a constant stays out of glslang's folder. */
    hl_exprs setup = {0};
    if (count && is_constant) {
        hl_expr *variable = hl_temporary(u, args[0]->type);
        HL_PUSH(u, setup, hl_store(u, variable, args[0]));
        args[0] = variable;
    }
    const char *name = efc_starts_with(row->name, "__") ? row->name + 2 : row->name;
    return hl_sequence(u, &setup, hl_native(u, HL_NATIVE, name, result, args, count));
}

/* Whether Direct3D would work on a whole uint64_t, for which glslang has no functions. */
static bool needs_64_bits(const intrinsic *row, const hl_call *call, const hl_type *shared)
{
    bool on_bits = row->domain == INTEGERS || row->domain == UINTS;
    for (size_t i = 0; on_bits && i < call->count; i++)
        if (call->args[i]->type->scalar == HL_UINT64)
            return true;
    return shared->scalar == HL_UINT64;
}

hl_expr *hl_call_intrinsic(hl_unit *u, const hl_call *call)
{
    const intrinsic *row = intrinsic_named(call->name);
    if (!row)
        return hl_is_legacy_sample(call->name) ? hl_call_legacy_sample(u, call)
                                               : hl_special_named(call->name)(u, call);
    hl_type *shared = deduce(u, row, call);
    if (cost_of(u, row, call, shared) == HL_IMPOSSIBLE) {
        size_t wanted = strlen(row->signature) - 1;
        hl_fail_arguments(u, call,
                          wanted == call->count ? NULL : efc_arena_printf(&u->arena, "it takes %zu", wanted));
    }
    if (needs_64_bits(row, call, shared))
        hl_fail_arguments(u, call, "it does not take a uint64_t; use operators, or pass each half as a uint");
    if (row->flags & (PIXEL | COMPUTE | NOT_VERTEX))
        hl_require_stage(u, (row->flags & COMPUTE ? 0 : HL_PS) | (row->flags & PIXEL ? 0 : HL_CS), row->name,
                         NULL);
    u->has_waves |= (row->flags & WAVE) == WAVE && !u->context.dropped;
    hl_outputs outputs = {0};
    hl_expr *args[4];
    for (size_t i = 0; i < call->count; i++) {
        hl_type *type = type_for(u, row->signature[i + 1], shared);
        args[i] = row->signature[i + 1] == 'o' ? hl_output(u, &outputs, call->args[i], type, false)
                                               : hl_convert(u, call->args[i], type);
    }
    return hl_with_outputs(u, &outputs, build(u, args, call->count, row));
}
