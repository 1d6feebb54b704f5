"""Random expressions of a wanted type. Each has no side effect, so the order of evaluation does not matter."""
import math

from . import scalars
from .scalars import BASES, ZERO, Real, convert, fit, order, require
from .values import Array, Expression, Numeric, Struct, as_type, lanewise, promoted, whole


def dot(a, b):
    return sum((x * y for x, y in zip(a, b)), ZERO)


def length(a):
    return scalars.smooth(math.sqrt, dot(a, a))


def determinant(m):
    size = math.isqrt(len(m))
    if size == 1:
        return m[0]
    minors = [[m[i] for i in range(size, len(m)) if i % size != column] for column in range(size)]
    return dot([m[i] if i % 2 == 0 else -m[i] for i in range(size)], map(determinant, minors))


def vector_of(base, size):
    return Numeric(base, (size,) if size > 1 else ())


def call(name, type_, function, *args):
    return Expression(f"{name}({', '.join(arg.text for arg in args)})", type_,
                      lambda env: function(*(arg.evaluate(env) for arg in args)))


class Expressions:
    """`variables` are the names in scope, with their types. `constants` is the share of leaves that are literals."""

    def __init__(self, random, variables, constants, exact=False):
        self.random, self.variables, self.constants, self.exact = random, variables, constants, exact

    def shape(self):
        size = self.size
        return self.random.choice([(), (), (size(),), (size(),), (size(),), (size(), size())])

    def size(self):
        return self.random.randint(2, 4)

    def numeric(self):
        return Numeric(self.random.choice(BASES + ("int", "float", "float")), self.shape())

    def scalar(self, base):
        """A random value, and its spelling."""
        if base == "bool":
            value = self.random.random() < 0.5
            return value, str(value).lower()
        number = self.random.choice([0, 1, self.random.randint(-9, 9), self.random.randint(-9, 9)])
        if base == "uint":
            number = self.random.choice([abs(number)] * 7 + [self.random.getrandbits(32)])
            return number, f"{number}u"
        if base == "float":
            number /= self.random.choice([1, 2, 4])
        return Real(number) if base == "float" else number, f"({number})" if number < 0 else str(number)

    def literal(self, type_):
        values, texts = zip(*(self.scalar(base) for base in type_.bases))
        return Expression(f"{type_}({', '.join(texts)})" if type_.shape else texts[0], type_, lambda env: list(values))

    def index(self, count):
        if self.random.random() < 0.6:
            number = self.random.randrange(count)
            return Expression(str(number), Numeric("int"), lambda env: [number])
        inner = self.make(Numeric("int"), 0)
        return Expression(f"(uint){inner.text} % {count}u", Numeric("uint"),
                          lambda env: [inner.evaluate(env)[0] % 2 ** 32 % count])

    def element(self, place, element, count):
        index, size = self.index(count), len(element.bases)

        def pick(env):
            first = index.evaluate(env)[0] * size
            return range(first, first + size)
        return place.part(f"[{index.text}]", element, pick)

    def step_into(self, place):
        """A member, element, row or swizzle that names no scalar twice."""
        type_ = place.type
        if isinstance(type_, Struct):
            chosen = self.random.randrange(len(type_.members))
            name, member = type_.members[chosen]
            first = sum(len(earlier.bases) for _, earlier in type_.members[:chosen])
            return place.part(f".{name}", member, lambda env: range(first, first + len(member.bases)))
        if isinstance(type_, Array):
            return self.element(place, type_.element, type_.count)
        if self.random.random() < 0.5:
            return self.element(place, Numeric(type_.base, type_.shape[1:]), type_.shape[0])
        lanes = self.random.sample(range(len(type_.bases)), self.random.randint(1, min(4, len(type_.bases))))
        names = [f"_m{lane // type_.shape[1]}{lane % type_.shape[1]}" if len(type_.shape) == 2 else "xyzw"[lane]
                 for lane in lanes]
        return place.part("." + "".join(names), vector_of(type_.base, len(lanes)), lambda env: lanes)

    def place(self, name):
        """A numeric part of a variable."""
        place = whole(name, self.variables[name])
        while not isinstance(place.type, Numeric) or (place.type.shape and self.random.random() < 0.45):
            place = self.step_into(place)
        return place

    def leaf(self, type_):
        if self.random.random() < self.constants:
            return self.literal(type_)
        for _ in range(6):
            names = list(self.variables)
            found = self.place(self.random.choice(names + names[-4:])).read()
            have, want = found.type.shape, type_.shape
            if found.type == type_:
                return found
            if len(have) == len(want) and all(a >= b for a, b in zip(have, want)):
                return as_type(found, type_, f"(({type_}){found.text})")
        return self.construct(type_, 0) if type_.shape else self.literal(type_)

    def operand(self, type_, depth, bases):
        """One that an operator converts to this shape."""
        shape = self.random.choice([type_.shape] * 3 + [()])
        return self.make(Numeric(self.random.choice(bases), shape), depth)

    def pair(self, type_, depth, bases):
        """Two operands in either order, one of which has just this type."""
        operands = [self.make(type_, depth), self.operand(type_, depth, bases)]
        self.random.shuffle(operands)
        return operands

    def cast(self, type_, depth):
        shape = self.random.choice([(), type_.shape, tuple(self.random.randint(n, 4) for n in type_.shape)])
        inner = self.make(Numeric(self.random.choice(BASES), shape), depth)
        return as_type(inner, type_, f"(({type_}){inner.text})")

    def construct(self, type_, depth):
        parts, left = [], len(type_.bases)
        while left:
            size = self.random.randint(1, min(left, 4))
            base = self.random.choice([type_.base, type_.base, self.random.choice(BASES)])
            parts.append(self.make(vector_of(base, size), depth))
            left -= size
        return call(str(type_), type_, lambda *lists: [convert(x, type_.base) for part in lists for x in part], *parts)

    def swizzle(self, type_, depth):
        size = self.size()
        inner = self.make(Numeric(type_.base, (size,)), depth)
        lanes, letters = [self.random.randrange(size) for _ in type_.bases], self.random.choice(["xyzw", "rgba"])
        return Expression(f"{inner.text}.{''.join(letters[lane] for lane in lanes)}", type_,
                          lambda env: [inner.evaluate(env)[lane] for lane in lanes])

    def select(self, type_, depth):
        condition = self.operand(type_, depth, ["bool", "bool", "int"])
        yes, no = self.pair(type_, depth, [type_.base])
        return lanewise(f"({condition.text} ? {yes.text} : {no.text})", type_,
                        lambda c, a, b: a if c else b, condition, yes, no)

    def arithmetic(self, type_, depth):
        operator = self.random.choice([*"+-*+-*/%", *(scalars.BITWISE if type_.base != "float" else [])])
        bases = [type_.base] if operator in ("<<", ">>") else BASES[:BASES.index(type_.base) + 1]
        a, b = self.pair(type_, depth, bases)
        return lanewise(f"({a.text} {operator} {b.text})", type_,
                        lambda x, y: scalars.operate(operator, x, y, type_.base), a, b)

    def unary(self, type_, depth):
        if type_.base == "bool":
            inner = self.make(type_.of(self.random.choice(BASES)), depth)
            return lanewise(f"(!{inner.text})", type_, lambda x: not convert(x, "bool"), inner)
        inner = self.make(type_, depth)
        if type_.base != "float" and self.random.random() < 0.5:
            return lanewise(f"(~{inner.text})", type_, lambda x: fit(~x, type_.base), inner)
        return lanewise(f"(-{inner.text})", type_,
                        lambda x: -x if type_.base == "float" else fit(-x, type_.base), inner)

    def compare(self, type_, depth):
        operator, accepted = self.random.choice(list(scalars.COMPARISONS.items()))
        a, b = self.pair(type_.of(self.random.choice(BASES[1:])), depth, BASES)
        base = promoted(a.type.base, b.type.base)
        return lanewise(f"({a.text} {operator} {b.text})", type_,
                        lambda x, y: order(convert(x, base), convert(y, base)) in accepted, a, b)

    def logic(self, type_, depth):
        operator, combine = self.random.choice([("&&", all), ("||", any)])
        a, b = self.pair(type_, depth, BASES)
        return lanewise(f"({a.text} {operator} {b.text})", type_,
                        lambda *both: combine([convert(x, "bool") for x in both]), a, b)

    def intrinsic(self, type_, depth):
        table = scalars.INTRINSICS[type_.base]
        # Only these take matrices in Direct3D, and only these are exact.
        limited = self.exact or (type_.base == "uint" and len(type_.shape) == 2)
        name = self.random.choice(list(scalars.NUMBER_INTRINSICS if limited else table))
        count, function = table[name]
        args = [self.make(type_, depth)] + [self.operand(type_, depth, [type_.base]) for _ in range(count - 1)]
        return lanewise(f"{name}({', '.join(arg.text for arg in args)})", type_,
                        function if type_.base == "float" else lambda *lane: fit(function(*lane), type_.base), *args)

    def sign(self, type_, depth):
        inner = self.make(type_.of(self.random.choice(["int", "float"])), depth)
        return lanewise(f"sign({inner.text})", type_, lambda x: order(convert(x, "float"), ZERO), inner)

    def any_or_all(self, type_, depth):
        function = self.random.choice([any, all])
        return call(function.__name__, type_, lambda v: [function([convert(x, "bool") for x in v])],
                    self.make(self.numeric(), depth))

    def transpose(self, type_, depth):
        rows, columns = type_.shape
        return call("transpose", type_, lambda m: [x for row in range(rows) for x in m[row::rows]],
                    self.make(Numeric(type_.base, (columns, rows)), depth))

    def product(self, type_, depth):
        """`mul`, in which a vector is a row on the left and a column on the right."""
        split = len(type_.shape) // 2 if len(type_.shape) != 1 else self.random.randint(0, 1)
        rows, columns, inner = type_.shape[:split], type_.shape[split:], self.size()
        width = math.prod(columns)

        def multiply(a, b):
            return [dot(a[at:at + inner], b[column::width]) for at in range(0, len(a), inner)
                    for column in range(width)]
        return call("mul", type_, multiply, self.make(Numeric("float", (*rows, inner)), depth),
                    self.make(Numeric("float", (inner, *columns)), depth))

    def geometry(self, type_, depth):
        def normalize(v):
            require(length(v).value > 0.1)
            return [x / length(v) for x in v]

        size = self.size()
        vector, square = Numeric("float", type_.shape or (size,)), Numeric("float", (size, size))
        choices = [
            ("normalize", normalize, vector),
            ("reflect", lambda v, n: [x - Real(2.0) * dot(v, n) * y for x, y in zip(v, n)], vector, vector),
        ] if type_.shape else [
            ("dot", lambda a, b: [dot(a, b)], vector, vector),
            ("length", lambda v: [length(v)], vector),
            ("distance", lambda a, b: [length([x - y for x, y in zip(a, b)])], vector, vector),
            ("determinant", lambda m: [determinant(m)], square),
        ]
        if type_.shape == (3,):
            choices.append(("cross", lambda a, b: [a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)],
                            vector, vector))
        name, function, *types = self.random.choice(choices)
        return call(name, type_, function, *(self.make(argument, depth) for argument in types))

    def make(self, type_, depth):
        if depth <= 0 or self.random.random() < 0.1:
            return self.leaf(type_)
        base, rank = type_.base, len(type_.shape)
        weights = {
            self.cast: 2, self.select: 1, self.unary: 1,
            self.construct: rank > 0, self.swizzle: rank < 2, self.transpose: rank == 2,
            self.compare: 6 * (base == "bool"), self.logic: 2 * (base == "bool"),
            self.any_or_all: 2 * (base == "bool" and rank == 0),
            self.arithmetic: 6 * (base != "bool"), self.intrinsic: {"bool": 0, "float": 7}.get(base, 2),
            self.sign: base == "int", self.product: base == "float",
            self.geometry: 2 * (base == "float" and rank < 2 and not self.exact),
        }
        return self.random.choices(list(weights), list(weights.values()))[0](type_, depth - 1)
