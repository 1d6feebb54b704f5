#include "optimise/fold.h"

#include <float.h>
#include <math.h>

enum { MAX_OPERANDS = 3 };

typedef union number {
    uint32_t u;
    int32_t i;
    float f;
} number;

/* Each of the next functions gives NAN for an operation that it does not know or that is undefined.
 * A double holds any 32-bit result, and rounding it to float hides the differences between libms. */

static double compare(uint32_t op, number a, number b)
{
    // clang-format off
    switch (op) {
    case SpvOpLogicalEqual: case SpvOpIEqual: return a.u == b.u;
    case SpvOpLogicalNotEqual: case SpvOpINotEqual: return a.u != b.u;
    case SpvOpLogicalNot: return !a.u;
    case SpvOpUGreaterThan: return a.u > b.u;
    case SpvOpSGreaterThan: return a.i > b.i;
    case SpvOpUGreaterThanEqual: return a.u >= b.u;
    case SpvOpSGreaterThanEqual: return a.i >= b.i;
    case SpvOpULessThan: return a.u < b.u;
    case SpvOpSLessThan: return a.i < b.i;
    case SpvOpULessThanEqual: return a.u <= b.u;
    case SpvOpSLessThanEqual: return a.i <= b.i;
    case SpvOpFOrdEqual: case SpvOpFUnordEqual: return a.f == b.f;
    case SpvOpFOrdNotEqual: case SpvOpFUnordNotEqual: return a.f != b.f;
    case SpvOpFOrdLessThan: case SpvOpFUnordLessThan: return a.f < b.f;
    case SpvOpFOrdGreaterThan: case SpvOpFUnordGreaterThan: return a.f > b.f;
    case SpvOpFOrdLessThanEqual: case SpvOpFUnordLessThanEqual: return a.f <= b.f;
    case SpvOpFOrdGreaterThanEqual: case SpvOpFUnordGreaterThanEqual: return a.f >= b.f;
    case SpvOpIsNan: case SpvOpIsInf: return false;
    case SpvOpLogicalOr: return a.u || b.u;
    case SpvOpLogicalAnd: return a.u && b.u;
    default: return NAN;
    }
    // clang-format on
}

static double integer_result(uint32_t op, number a, number b, number c)
{
    bool divides = b.i != 0 && (a.i != INT32_MIN || b.i != -1), shifts = b.u < 32;
    // clang-format off
    switch (op) {
    case SpvOpConvertFToU: return a.f > -1 && a.f < 0x1p32 ? trunc((double)a.f) : NAN;
    case SpvOpConvertFToS: return a.f >= -0x1p31 && a.f < 0x1p31 ? trunc((double)a.f) : NAN;
    case SpvOpSNegate: return 0U - a.u;
    case SpvOpIAdd: return a.u + b.u;
    case SpvOpISub: return a.u - b.u;
    case SpvOpIMul: return a.u * b.u;
    case SpvOpUDiv: return b.u ? floor((double)a.u / b.u) : NAN;
    case SpvOpSDiv: return divides ? trunc((double)a.i / b.i) : NAN;
    case SpvOpUMod: return b.u ? (double)(a.u % b.u) : NAN;
    case SpvOpSRem: return divides ? (double)(a.i % b.i) : NAN;
    case SpvOpSMod: return a.i >= 0 && b.i > 0 ? (double)(a.i % b.i) : NAN;
    case SpvOpShiftRightLogical: return shifts ? (double)(a.u >> b.u) : NAN;
    case SpvOpShiftRightArithmetic: return shifts ? floor(ldexp(a.i, -b.i)) : NAN;
    case SpvOpShiftLeftLogical: return shifts ? (double)(a.u << b.u) : NAN;
    case SpvOpBitwiseOr: return a.u | b.u;
    case SpvOpBitwiseXor: return a.u ^ b.u;
    case SpvOpBitwiseAnd: return a.u & b.u;
    case SpvOpNot: return ~a.u;
    case SpvOpBitCount: return __builtin_popcount(a.u);
    case OPT_GLSL + GLSLstd450SAbs: return fabs((double)a.i);
    case OPT_GLSL + GLSLstd450SSign: return (a.i > 0) - (a.i < 0);
    case OPT_GLSL + GLSLstd450UMin: return fmin(a.u, b.u);
    case OPT_GLSL + GLSLstd450SMin: return fmin(a.i, b.i);
    case OPT_GLSL + GLSLstd450UMax: return fmax(a.u, b.u);
    case OPT_GLSL + GLSLstd450SMax: return fmax(a.i, b.i);
    case OPT_GLSL + GLSLstd450UClamp: return fmin(fmax(a.u, b.u), c.u);
    case OPT_GLSL + GLSLstd450SClamp: return fmin(fmax(a.i, b.i), c.i);
    default: return NAN;
    }
    // clang-format on
}

static double smooth_step(double low, double high, double x)
{
    double t = fmin(fmax((x - low) / (high - low), 0), 1);
    return low < high ? t * t * (3 - 2 * t) : NAN;
}

static double float_result(uint32_t op, double a, double b, double c)
{
    static double (*const unary[GLSLstd450Count])(double) = {
        [GLSLstd450RoundEven] = nearbyint,
        [GLSLstd450Trunc] = trunc,
        [GLSLstd450FAbs] = fabs,
        [GLSLstd450Floor] = floor,
        [GLSLstd450Ceil] = ceil,
        [GLSLstd450Sin] = sin,
        [GLSLstd450Cos] = cos,
        [GLSLstd450Tan] = tan,
        [GLSLstd450Asin] = asin,
        [GLSLstd450Acos] = acos,
        [GLSLstd450Atan] = atan,
        [GLSLstd450Sinh] = sinh,
        [GLSLstd450Cosh] = cosh,
        [GLSLstd450Tanh] = tanh,
        [GLSLstd450Exp] = exp,
        [GLSLstd450Log] = log,
        [GLSLstd450Exp2] = exp2,
        [GLSLstd450Log2] = log2,
        [GLSLstd450Sqrt] = sqrt,
    };
    if (op >= OPT_GLSL && op < OPT_GLSL + GLSLstd450Count && unary[op - OPT_GLSL])
        return unary[op - OPT_GLSL](a);
    // clang-format off
    switch (op) {
    case SpvOpFNegate: return -a;
    case SpvOpFAdd: return a + b;
    case SpvOpFSub: return a - b;
    case SpvOpFMul: case SpvOpVectorTimesScalar: return a * b;
    case SpvOpFDiv: return b != 0 ? a / b : NAN;
    case OPT_GLSL + GLSLstd450FSign: return (a > 0) - (a < 0);
    case OPT_GLSL + GLSLstd450Fract: return (float)(a - floor(a)) < 1 ? a - floor(a) : NAN;
    case OPT_GLSL + GLSLstd450Radians: return a * (M_PI / 180);
    case OPT_GLSL + GLSLstd450Degrees: return a * (180 / M_PI);
    case OPT_GLSL + GLSLstd450Atan2: return a != 0 || b > 0 ? atan2(a, b) : NAN;
    case OPT_GLSL + GLSLstd450Pow: return a > 0 || (a == 0 && b > 0) ? pow(a, b) : NAN;
    case OPT_GLSL + GLSLstd450InverseSqrt: return a > 0 ? 1 / sqrt(a) : NAN;
    case OPT_GLSL + GLSLstd450FMin: case OPT_GLSL + GLSLstd450NMin: return fmin(a, b);
    case OPT_GLSL + GLSLstd450FMax: case OPT_GLSL + GLSLstd450NMax: return fmax(a, b);
    case OPT_GLSL + GLSLstd450FClamp: case OPT_GLSL + GLSLstd450NClamp: return b > c || a > c ? c : a < b ? b : a;
    case OPT_GLSL + GLSLstd450FMix: return a * (1 - c) + b * c;
    case OPT_GLSL + GLSLstd450Step: return b >= a;
    case OPT_GLSL + GLSLstd450SmoothStep: return smooth_step(a, b, c);
    case OPT_GLSL + GLSLstd450Fma: return a * b + c;
    default: return NAN;
    }
    // clang-format on
}

static bool is_float(opt_node *type)
{
    return opt_lane_type(type)->op == SpvOpTypeFloat;
}

static bool takes_floats(const opt_node *form)
{
    uint32_t op = form->op;
    return is_float(form->type) || op == SpvOpConvertFToU || op == SpvOpConvertFToS || op == SpvOpIsNan ||
           op == SpvOpIsInf || (op >= SpvOpFOrdEqual && op <= SpvOpFUnordGreaterThanEqual);
}

static number operand(const opt_node *form, uint32_t index, uint32_t lane)
{
    return (number){.u = index < form->arg_count ? opt_bits(form->args[index], lane) : 0};
}

/* The sum over the lanes of the products of two operands. */
static double dot(const opt_node *form, uint32_t left, uint32_t right)
{
    double sum = 0;
    for (uint32_t lane = 0; lane < opt_lane_count(form->args[left]->type); lane++)
        sum += (double)operand(form, left, lane).f * operand(form, right, lane).f;
    return sum;
}

static uint32_t true_lanes(const opt_node *vector)
{
    uint32_t count = 0;
    for (uint32_t lane = 0; lane < opt_lane_count(vector->type); lane++)
        count += opt_bits(vector, lane);
    return count;
}

static double lane_result(const opt_node *form, uint32_t lane)
{
    number a = operand(form, 0, lane), b = operand(form, 1, lane), c = operand(form, 2, lane);
    // clang-format off
    switch (form->op) {
    case SpvOpAny: return true_lanes(form->args[0]) != 0;
    case SpvOpAll: return true_lanes(form->args[0]) == opt_lane_count(form->args[0]->type);
    case SpvOpDot: return dot(form, 0, 1);
    case OPT_GLSL + GLSLstd450Length: return sqrt(dot(form, 0, 0));
    case OPT_GLSL + GLSLstd450Normalize: return dot(form, 0, 0) > 0 ? a.f / sqrt(dot(form, 0, 0)) : NAN;
    case SpvOpConvertSToF: return a.i;
    case SpvOpConvertUToF: return a.u;
    case SpvOpBitcast: return is_float(form->type) ? (double)a.f : (double)a.u;
    default: break;
    }
    // clang-format on
    /* Operands of the wrong kind are invalid SPIR-V, which the validator must get to see. */
    for (uint32_t i = 0; i < form->arg_count; i++)
        if (is_float(form->args[i]->type) != takes_floats(form))
            return NAN;
    if (is_float(form->type))
        return float_result(form->op, a.f, b.f, c.f);
    bool tests = opt_lane_type(form->type)->op == SpvOpTypeBool;
    return tests ? compare(form->op, a, b) : integer_result(form->op, a, b, c);
}

/* A finite plain constant that has a value for each lane of the result. */
static bool is_foldable(const opt_node *arg, uint32_t lanes)
{
    if (!opt_is_constant(arg) || !opt_is_plain(arg->type))
        return false;
    for (uint32_t lane = 0; lane < opt_lane_count(arg->type) && is_float(arg->type); lane++)
        if (!isfinite((number){.u = opt_bits(arg, lane)}.f))
            return false;
    return !opt_is_vector(arg->type) || opt_lane_count(arg->type) >= lanes;
}

opt_node *opt_fold(opt_ir *ir, const opt_node *form)
{
    if (!form->arg_count || form->arg_count > MAX_OPERANDS || !opt_is_plain(form->type))
        return NULL;
    uint32_t lanes = opt_lane_count(form->type), bits[OPT_MAX_LANES];
    for (uint32_t i = 0; i < form->arg_count; i++)
        if (!is_foldable(form->args[i], lanes))
            return NULL;
    for (uint32_t lane = 0; lane < lanes; lane++) {
        double result = lane_result(form, lane);
        if (isnan(result) || fabs(result) > FLT_MAX)
            return NULL;
        bits[lane] = is_float(form->type) ? (number){.f = (float)result}.u : (uint32_t)(int64_t)result;
    }
    return opt_constant(ir, form->type, bits);
}
