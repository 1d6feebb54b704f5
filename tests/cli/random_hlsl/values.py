"""Types, and the expressions that have them. Any value is a flat list of scalars; a matrix's is row by row."""
import math
from dataclasses import dataclass
from typing import Callable

from .scalars import BASES, convert


@dataclass(frozen=True)
class Numeric:
    base: str
    shape: tuple = ()  # (), (lanes,) or (rows, columns)

    def __str__(self):
        return self.base + "x".join(map(str, self.shape))

    @property
    def bases(self):
        return [self.base] * math.prod(self.shape)

    def declare(self, name):
        return f"{self} {name}"

    def of(self, base):
        return Numeric(base, self.shape)

    def lane_names(self):
        """What follows a value's name to pick each of its scalars."""
        names = [""]
        for count in self.shape:
            names = [f"{name}[{i}]" for name in names for i in range(count)]
        return names


@dataclass(frozen=True)
class Array:
    element: object
    count: int

    @property
    def bases(self):
        return self.element.bases * self.count

    def declare(self, name):
        return self.element.declare(f"{name}[{self.count}]")


@dataclass(frozen=True)
class Struct:
    name: str
    members: tuple  # of (name, type)

    @property
    def bases(self):
        return [base for _, member in self.members for base in member.bases]

    def declare(self, name):
        return f"{self.name} {name}"

    def definition(self):
        return f"struct {self.name} {{ {' '.join(member.declare(name) + ';' for name, member in self.members)} }};"


@dataclass(frozen=True)
class Expression:
    text: str
    type: object
    evaluate: Callable  # takes the variables' values, by name


@dataclass(frozen=True)
class Place:
    """Part of a variable."""
    text: str
    type: object
    variable: str
    locate: Callable  # gives the positions of its scalars in the variable

    def read(self):
        return Expression(self.text, self.type, lambda env: [env[self.variable][i] for i in self.locate(env)])

    def write(self, env, positions, scalars):
        for position, scalar in zip(positions, scalars, strict=True):
            env[self.variable][position] = scalar

    def part(self, suffix, type_, pick):
        """`pick` gives positions within this place."""
        def locate(env):
            positions = self.locate(env)
            return [positions[i] for i in pick(env)]
        return Place(self.text + suffix, type_, self.variable, locate)


def whole(name, type_):
    return Place(name, type_, name, lambda env: range(len(type_.bases)))


def promoted(*bases):
    """The type in which arithmetic on these is done."""
    return max("int", *bases, key=BASES.index)


def coerce(scalars, source, target):
    """A conversion by HLSL's rules: a scalar is spread, and a vector or a matrix is cut down."""
    if not isinstance(target, Numeric):
        return list(scalars)
    if len(source.shape) == len(target.shape) == 2:
        scalars = [scalars[row * source.shape[1] + column]
                   for row in range(target.shape[0]) for column in range(target.shape[1])]
    return [convert(scalars[i if source.shape else 0], base) for i, base in enumerate(target.bases)]


def as_type(expression, target, text=None):
    """The expression, converted implicitly unless `text` spells a cast."""
    return Expression(text or expression.text, target,
                      lambda env: coerce(expression.evaluate(env), expression.type, target))


def lanewise(text, type_, function, *operands):
    """`function` of each lane of the operands, which may also be scalars."""
    def evaluate(env):
        spread = [as_type(operand, type_.of(operand.type.base)).evaluate(env) for operand in operands]
        return [function(*lane) for lane in zip(*spread)]
    return Expression(text, type_, evaluate)
