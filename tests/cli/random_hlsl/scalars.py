"""HLSL's scalar arithmetic. A bool, int or uint is a Python value; a float is a Real, which bounds a GPU's error."""
import math
from dataclasses import dataclass

BASES = ("bool", "int", "uint", "float")  # in order of promotion


class Undefined(Exception):
    """The language or a GPU's precision leaves the result open, so the program is no test."""


def require(condition):
    if not condition:
        raise Undefined


@dataclass(frozen=True)
class Real:
    value: float
    error: float = 0.0

    def __add__(self, other):
        return rounded(self.value + other.value, self.error + other.error)

    def __neg__(self):
        return Real(-self.value, self.error)

    def __sub__(self, other):
        return self + -other

    def __mul__(self, other):
        spread = abs(self.value) * other.error + abs(other.value) * self.error + self.error * other.error
        return rounded(self.value * other.value, spread)

    def __truediv__(self, other):
        require(abs(other.value) > 4 * other.error)
        exact = not other.error and abs(math.frexp(other.value)[0]) == 0.5
        return self * (Real(1 / other.value) if exact else smooth(lambda x: 1 / x, other, tolerance=1e-6))


ZERO, ONE = Real(0.0), Real(1.0)


def rounded(value, error):
    """Small multiples of 1/1024 are exact in whatever order a driver does the arithmetic."""
    if error or abs(value) >= 4096 or value * 1024 != int(value * 1024):
        error += abs(value) * 2 ** -21 + 1e-9
    require(abs(value) < 1e6 and error < 0.02 * max(1, abs(value)))
    return Real(value, error)


def _corners(function, args):
    points = [[]]
    for arg in args:
        points = [point + [x] for point in points for x in {arg.value - arg.error, arg.value + arg.error}]
    try:
        return function(*(arg.value for arg in args)), [function(*point) for point in points]
    except (ValueError, ZeroDivisionError, OverflowError) as error:
        raise Undefined from error


def smooth(function, *args, tolerance=1e-3):
    """A continuous function, which a GPU computes to within `tolerance`."""
    value, corners = _corners(function, args)
    return rounded(value, max(abs(corner - value) for corner in corners) + tolerance * max(1, abs(value)))


def stepped(function, *args):
    """A function with jumps, none of which may be within the arguments' error."""
    value, corners = _corners(function, args)
    require(all(corner == value for corner in corners))
    return value


def order(a, b):
    """-1, 0 or 1, as a is below, at or above b."""
    def sign(x, y):
        return (x > y) - (x < y)
    return stepped(sign, a, b) if isinstance(a, Real) else sign(a, b)


def fit(value, base):
    """The result of integer arithmetic."""
    if base == "uint":
        return value % 2 ** 32
    require(-2 ** 31 < value < 2 ** 31)
    return value


def reinterpret(bits, base):
    return bits % 2 ** 32 if base == "uint" else (bits + 2 ** 31) % 2 ** 32 - 2 ** 31


def convert(value, base):
    is_real = isinstance(value, Real)
    if base == "float":
        return value if is_real else rounded(float(value), 0.0)
    if base == "bool":
        return order(value, ZERO if is_real else 0) != 0
    if is_real:
        require(base == "int" or value.value - value.error >= 0)
        return stepped(math.trunc, value)
    return reinterpret(int(value), base)


def quotient(a, b):
    """Rounded towards zero."""
    if isinstance(a, Real):
        return Real(float(stepped(math.trunc, a / b)))
    require(b != 0)
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def remainder(a, b):
    return a - b * quotient(a, b)


ARITHMETIC = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "/": lambda a, b: a / b if isinstance(a, Real) else quotient(a, b),
    "%": remainder,
}
BITWISE = {
    "&": lambda a, b: a & b,
    "|": lambda a, b: a | b,
    "^": lambda a, b: a ^ b,
    "<<": lambda a, b: a << (b & 31),
    ">>": lambda a, b: a >> (b & 31),
}
COMPARISONS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}


def operate(operator, a, b, base):
    result = {**ARITHMETIC, **BITWISE}[operator](convert(a, base), convert(b, base))
    return result if base == "float" else fit(result, base)


def _choose(function, a, b):
    return Real(function(a.value, b.value), max(a.error, b.error)) if isinstance(a, Real) else function(a, b)


def clamp(x, low, high):
    require(order(low, high) <= 0)
    return _choose(min, _choose(max, x, low), high)


def _smoothstep(low, high, x):
    require(order(low, high) < 0)
    t = clamp((x - low) / (high - low), ZERO, ONE)
    return t * t * (Real(3.0) - Real(2.0) * t)


def _whole(function):
    return lambda x: Real(float(stepped(function, x)))


def _smooth(function):
    return lambda *args: smooth(function, *args)


def _within(low, high, function):
    def limited(x, *others):
        require(low < x.value < high)
        return smooth(function, x, *others)
    return limited


def _atan2(y, x):
    require(order(y, ZERO) != 0)
    return smooth(math.atan2, y, x)


# Intrinsics that work lane by lane: their number of arguments, and their function.
NUMBER_INTRINSICS = {
    "min": (2, lambda a, b: _choose(min, a, b)),
    "max": (2, lambda a, b: _choose(max, a, b)),
    "clamp": (3, clamp),
    "mad": (3, lambda a, b, c: a * b + c),
}
INTRINSICS = {
    "int": {**NUMBER_INTRINSICS, "abs": (1, abs)},
    "uint": {
        **NUMBER_INTRINSICS,
        "countbits": (1, lambda x: bin(x).count("1")),
        "reversebits": (1, lambda x: int(f"{x:032b}"[::-1], 2)),
        "firstbithigh": (1, lambda x: x.bit_length() - 1),
        "firstbitlow": (1, lambda x: (x & -x).bit_length() - 1),
    },
    "float": {
        **NUMBER_INTRINSICS,
        "abs": (1, lambda x: Real(abs(x.value), x.error)),
        "floor": (1, _whole(math.floor)),
        "ceil": (1, _whole(math.ceil)),
        "trunc": (1, _whole(math.trunc)),
        "round": (1, _whole(round)),
        "frac": (1, lambda x: x - _whole(math.floor)(x)),
        "saturate": (1, lambda x: clamp(x, ZERO, ONE)),
        "step": (2, lambda edge, x: Real(float(order(x, edge) >= 0))),
        "fmod": (2, remainder),
        "lerp": (3, lambda a, b, t: a + (b - a) * t),
        "smoothstep": (3, _smoothstep),
        "rcp": (1, _smooth(lambda x: 1 / x)),
        "rsqrt": (1, _smooth(lambda x: 1 / math.sqrt(x))),
        "exp2": (1, _smooth(lambda x: math.pow(2, x))),
        "ldexp": (2, _smooth(lambda x, exponent: x * math.pow(2, exponent))),
        "pow": (2, _within(0.1, 50, math.pow)),
        "atan2": (2, _atan2),
        **{name: (1, _smooth(getattr(math, name))) for name in "sqrt exp log log2 log10 atan radians degrees".split()},
        **{name: (1, _within(-8, 8, getattr(math, name))) for name in "sin cos sinh cosh tanh".split()},
        **{name: (1, _within(-1, 1, getattr(math, name))) for name in "tan asin acos".split()},
    },
}
