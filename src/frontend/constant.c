/* Constants, and arithmetic on them as a GPU does it. A double holds every constant. */
#include "frontend/expr.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

hl_expr *hl_constant(hl_unit *u, hl_type *type, const double *values)
{
    hl_expr *e = hl_node(u, HL_CONSTANT, type, NULL, 0);
    e->values = values;
    return e;
}

hl_expr *hl_number(hl_unit *u, hl_scalar scalar, double value)
{
    double *kept = HL_NEW(u, double);
    *kept = value;
    return hl_constant(u, hl_scalar_type(u, scalar), kept);
}

hl_expr *hl_wide_number(hl_unit *u, uint64_t value)
{
    hl_expr *low = hl_number(u, HL_UINT64, (uint32_t)value);
    return value <= UINT32_MAX
               ? low
               : hl_formula(u, "a << 32 | b", HL_ARGS(hl_number(u, HL_UINT64, (uint32_t)(value >> 32)), low));
}

hl_expr *hl_zero(hl_unit *u, hl_type *type)
{
    return hl_constant(u, type, NULL);
}

bool hl_all_constant(hl_expr *const *args, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (args[i]->kind != HL_CONSTANT)
            return false;
    return true;
}

double hl_value(const hl_expr *constant, uint32_t index)
{
    return constant->values ? constant->values[constant->type->components == 1 ? 0 : index] : 0;
}

uint32_t hl_value_bits(double value, hl_scalar scalar)
{
    if (!hl_is_float(scalar))
        return (uint32_t)(int64_t)value;
    float single = (float)value;
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    return bits;
}

double hl_value_of_bits(uint32_t bits, hl_scalar scalar)
{
    if (!hl_is_float(scalar))
        return hl_machine_scalar(scalar) == HL_INT ? (double)(int32_t)bits : (double)bits;
    float single;
    memcpy(&single, &bits, sizeof single);
    return single;
}

double hl_convert_value(double value, hl_scalar from, hl_scalar to)
{
    to = hl_machine_scalar(to);
    if (to == HL_BOOL)
        return value != 0;
    if (hl_is_float(to))
        return to == HL_FLOAT ? (float)value : value;
    if (!hl_is_float(from))
        return hl_value_of_bits(hl_value_bits(value, from), to);
    /* Direct3D saturates, and makes NaN zero. Adding zero turns -0 into 0. */
    double low = to == HL_INT ? INT32_MIN : 0, high = to == HL_INT ? (double)INT32_MAX : (double)UINT32_MAX;
    return isnan(value) ? 0 : trunc(fmin(fmax(value, low), high)) + 0.0;
}

static uint32_t fold_integer(hl_unit *u, hl_operator op, int64_t a, int64_t b)
{
    uint32_t x = (uint32_t)a, y = (uint32_t)b;
    if ((op == HL_DIVIDE || op == HL_REMAINDER) && b == 0) {
        hl_warn(u, "integer division by zero");
        return UINT32_MAX;
    }
    switch (op) {
    case HL_BIT_OR:
        return x | y;
    case HL_BIT_XOR:
        return x ^ y;
    case HL_BIT_AND:
        return x & y;
    case HL_SHIFT_LEFT:
        return x << (y & 31);
    case HL_SHIFT_RIGHT:
        return (uint32_t)((uint64_t)a >> (y & 31));
    case HL_ADD:
        return x + y;
    case HL_SUBTRACT:
        return x - y;
    case HL_MULTIPLY:
        return x * y;
    case HL_DIVIDE:
        return (uint32_t)(a / b);
    case HL_REMAINDER:
        return (uint32_t)(a % b);
    case HL_NEGATE:
        return 0 - x;
    default:
        return ~x;
    }
}

static double fold_float(hl_operator op, double a, double b)
{
    switch (op) {
    case HL_ADD:
        return a + b;
    case HL_SUBTRACT:
        return a - b;
    case HL_MULTIPLY:
        return a * b;
    case HL_DIVIDE:
        return a / b;
    case HL_REMAINDER:
        return fmod(a, b);
    default:
        return -a;
    }
}

double hl_fold(hl_unit *u, hl_operator op, hl_scalar scalar, double a, double b)
{
    switch (op) {
    case HL_OR:
        return a != 0 || b != 0;
    case HL_AND:
        return a != 0 && b != 0;
    case HL_NOT:
        return a == 0;
    case HL_EQUAL:
        return a == b;
    case HL_NOT_EQUAL:
        return a != b;
    case HL_LESS:
        return a < b;
    case HL_GREATER:
        return a > b;
    case HL_LESS_EQUAL:
        return a <= b;
    case HL_GREATER_EQUAL:
        return a >= b;
    default:
        if (hl_is_float(scalar))
            return fold_float(op, a, b);
        return hl_value_of_bits(fold_integer(u, op, (int64_t)a, (int64_t)b), scalar);
    }
}

static hl_expr *as_literal(hl_expr *e)
{
    e->literal = true;
    return e;
}

static hl_expr *float_literal(hl_unit *u, const char *text)
{
    char *suffix;
    double value = strtod(text, &suffix);
    if (efc_starts_with(text, "1.#INF")) {
        value = INFINITY;
        suffix += strlen("#INF");
    }
    efc_str rest = efc_str_of(suffix);
    if (!rest.size)
        return as_literal(hl_number(u, HL_FLOAT, value));
    if (hl_is_listed(rest, "l L lf LF "))
        return hl_number(u, HL_DOUBLE, value);
    if (!hl_is_listed(rest, "f F h H "))
        hl_fail(u, "'%s' is not a number", text);
    return hl_number(u, (*suffix | ' ') == 'f' ? HL_FLOAT : HL_HALF, (float)value);
}

static hl_expr *integer_literal(hl_unit *u, const char *text)
{
    char *suffix;
    errno = 0;
    unsigned long long value = strtoull(text, &suffix, 0);
    efc_str rest = efc_str_of(suffix);
    if (hl_equal_any_case(rest, "ull")) {
        if (errno)
            hl_fail(u, "'%s' does not fit in 64 bits", text);
        return hl_wide_number(u, value);
    }
    bool is_unsigned = hl_is_listed(rest, "u U ul UL uL Ul lu LU ");
    if (rest.size && !is_unsigned && !hl_is_listed(rest, "l L "))
        hl_fail(u, "'%s' is not a 32-bit number", text);
    if (errno || value > UINT32_MAX) {
        if (rest.size || *text == '0')
            hl_fail(u, "'%s' does not fit in 32 bits; a uint64_t ends in 'ull'", text);
        hl_warn(u, "'%s' does not fit in 32 bits, so it is a float; a uint64_t ends in 'ull'", text);
        return float_literal(u, text);
    }
    hl_expr *e = hl_number(u, is_unsigned || value > INT32_MAX ? HL_UINT : HL_INT, (double)value);
    return is_unsigned ? e : as_literal(e);
}

static hl_expr *character_literal(hl_unit *u, const char *text)
{
    static const char escapes[] = "abfnrtv0", meanings[] = "\a\b\f\n\r\t\v";
    size_t size = strlen(text);
    if (*text != '\'')
        hl_fail(u, "a string cannot be used as a value");
    if (size == 3)
        return hl_number(u, HL_UINT, (unsigned char)text[1]);
    if (size != 4 || text[1] != '\\')
        hl_fail(u, "%s is not one character", text);
    const char *escape = strchr(escapes, text[2]);
    return hl_number(u, HL_UINT, (unsigned char)(escape ? meanings[escape - escapes] : text[2]));
}

hl_expr *hl_literal(hl_unit *u, const hl_token *token)
{
    const char *text = hl_string(u, token->text);
    if (token->kind == HL_QUOTED)
        return character_literal(u, text);
    bool is_hex = text[0] == '0' && (text[1] | ' ') == 'x';
    return !is_hex && strpbrk(text, ".eEfFhH") ? float_literal(u, text) : integer_literal(u, text);
}
