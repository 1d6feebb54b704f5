"""Random functions: assignments, branches, loops, switches, early exits and calls, over structs and arrays too."""
from dataclasses import dataclass
from typing import Callable

from . import scalars
from .expressions import Expressions
from .values import Array, Expression, Numeric, Struct, as_type, promoted, whole

BOOL, INT = Numeric("bool"), Numeric("int")
PART = Struct("Part", (("weight", Numeric("float", (2,))), ("counts", Array(INT, 3)), ("on", BOOL)))
ASSEMBLY = Struct("Assembly", (("parts", Array(PART, 2)), ("basis", Numeric("float", (2, 2))),
                               ("code", Numeric("uint", (3,)))))
STRUCTS = (PART, ASSEMBLY)
# A static variable in which statements leave their mark, so that the path taken shows in the result.
TRACE = "trace"


@dataclass(frozen=True)
class Statement:
    text: str
    run: Callable  # returns None, "break", "continue" or "return"


@dataclass(frozen=True)
class Function:
    name: str
    result: Numeric
    parameters: list  # of (direction, name, type)
    body: Statement

    def definition(self):
        parameters = ", ".join(f"{direction} {type_.declare(name)}" for direction, name, type_ in self.parameters)
        return f"{self.result} {self.name}({parameters})\n{self.body.text}"


def sequence(statements):
    def run(env):
        return next(filter(None, (statement.run(env) for statement in statements)), None)
    lines = [line for statement in statements for line in statement.text.splitlines()]
    return Statement("{\n" + "".join(f"    {line}\n" for line in lines) + "}", run)


def assignment(text, place, value):
    return Statement(text, lambda env: place.write(env, place.locate(env), as_type(value, place.type).evaluate(env)))


class Statements(Expressions):
    """Writes the functions of one case. Names are never reused, so one table of values serves all their calls."""

    def __init__(self, random, variables, prefix):
        super().__init__(random, dict(variables), constants=0.3, exact=True)
        self.prefix, self.serial = prefix, 0
        self.functions, self.writable, self.result = [], [], None

    def fresh(self, stem):
        self.serial += 1
        return f"{stem}{self.serial}"

    def any_type(self):
        array = Array(self.numeric(), self.random.randint(2, 5))
        return self.random.choice([self.numeric(), self.numeric(), INT, BOOL, array, Array(Array(INT, 2), 3), *STRUCTS])

    def value(self, type_):
        """One that is converted to the type when it is assigned."""
        return self.make(type_.of(self.random.choice([type_.base] * 5 + ["int", "bool"])), self.random.randint(0, 2))

    def initialiser(self, type_):
        if isinstance(type_, Numeric):
            return as_type(self.value(type_), type_)
        alike = [name for name, other in self.variables.items() if other == type_]
        if alike and self.random.random() < 0.5:
            return whole(self.random.choice(alike), type_).read()
        members = [type_.element] * type_.count if isinstance(type_, Array) else [member for _, member in type_.members]
        parts = [self.make(part, 0) if isinstance(part, Numeric) else self.initialiser(part) for part in members]
        return Expression(f"{{ {', '.join(part.text for part in parts)} }}", type_,
                          lambda env: [scalar for part in parts for scalar in part.evaluate(env)])

    def declare(self, value):
        name = self.fresh("v")
        self.variables[name] = value.type
        self.writable.append(name)
        return Statement(f"{value.type.declare(name)} = {value.text};",
                         lambda env: env.update({name: value.evaluate(env)}))

    def declaration(self, *_):
        return self.declare(self.initialiser(self.any_type()))

    def assign(self, *_):
        name = self.random.choice(self.writable)
        twins = [other for other, type_ in self.variables.items() if type_ == self.variables[name] and other != name]
        if twins and self.random.random() < 0.2:
            twin = whole(self.random.choice(twins), self.variables[name]).read()
            return assignment(f"{name} = {twin.text};", whole(name, twin.type), twin)
        place = self.place(name)
        value, old = self.value(place.type), place.read()
        if place.type.base == "bool" or self.random.random() < 0.5:
            return assignment(f"{place.text} = {value.text};", place, value)
        operator, text = self.random.choice("+-*" if place.type.base == "float" else "+-*^|&"), None
        if operator in "+-" and self.random.random() < 0.3:
            value, text = Expression("1", INT, lambda env: [1]), f"{place.text}{operator * 2};"
        type_ = place.type.of(promoted(place.type.base, value.type.base))
        result = Expression("", type_, lambda env: [scalars.operate(operator, a, b, type_.base) for a, b in zip(
            old.evaluate(env), as_type(value, type_).evaluate(env))])
        return assignment(text or f"{place.text} {operator}= {value.text};", place, result)

    def observe(self, *_):
        seen = self.leaf(INT)

        def run(env):
            env[TRACE][0] = (env[TRACE][0] * 31 + seen.evaluate(env)[0] + 1) % 2 ** 32
        return Statement(f"{TRACE} = {TRACE} * 31u + (uint){seen.text} + 1u;", run)

    def leave(self, how):
        if how != "return":
            return Statement(f"{how};", lambda env: how)
        value = as_type(self.value(self.result), self.result)
        return Statement(f"return {value.text};", lambda env: env.update(result=value.evaluate(env)) or how)

    def block(self, depth, exits, leaving=0.0, count=None):
        """`exits` are the ways out that are allowed, and `leaving` is the chance that it ends with one."""
        variables, writable = dict(self.variables), list(self.writable)
        statements = [self.statement(depth, exits) for _ in range(count or self.random.randint(0, 3))]
        if self.random.random() < leaving:
            statements.append(self.leave(self.random.choice(exits)))
        self.variables, self.writable = variables, writable
        return sequence(statements)

    def branch(self, depth, exits):
        condition, hint = self.make(BOOL, 1), self.random.choice(["", "", "", "[branch] ", "[flatten] "])
        yes = self.block(depth, exits, 0.45)
        no = self.block(depth, exits, 0.25) if self.random.random() < 0.5 else None
        return Statement(f"{hint}if ({condition.text}) {yes.text}" + (f" else {no.text}" if no else ""),
                         lambda env: yes.run(env) if condition.evaluate(env)[0] else no and no.run(env))

    def loop(self, depth, _):
        i, bound = self.fresh("i"), self.index(5)
        limit = self.fresh("n")
        self.variables[i] = INT
        body = self.block(depth, ["break", "continue", "break", "continue", "return"], 0.05, self.random.randint(1, 3))
        del self.variables[i]
        hint = self.random.choice(["", "", "[unroll] ", "[loop] "])
        text, counts = self.random.choice([
            (f"for (int {i} = 0; {i} < {limit}; {i}++) {body.text}", range),
            (f"for (int {i} = 0; {i} < {limit}; {i}++) {body.text}", range),
            (f"for (int {i} = {limit}; {i} >= 0; {i} -= 2) {body.text}", lambda n: range(n, -1, -2)),
            (f"while ({i}++ < {limit}) {body.text}", lambda n: range(1, n + 1)),
            (f"do {body.text} while (++{i} < {limit});", lambda n: range(max(n, 1))),
        ])

        def run(env):
            for count in counts(bound.evaluate(env)[0]):
                env[i] = [count]
                how = body.run(env)
                if how in ("break", "return"):
                    return how if how == "return" else None
        counter = "" if text.startswith("for") else f"int {i} = 0;\n"
        return Statement(f"const int {limit} = {bound.text};\n{counter}{hint}{text}", run)

    def switch(self, depth, exits):
        selector, labels = self.make(INT, 1), self.random.sample([0, 1, 2, 3, None], self.random.randint(1, 4))
        arms = [self.block(depth, [*exits, "break", "break", "break"], 0.8) for _ in labels]

        def run(env):
            chosen = selector.evaluate(env)[0] & 3
            first = labels.index(chosen) if chosen in labels else labels.index(None) if None in labels else len(labels)
            how = sequence(arms[first:]).run(env)
            return None if how == "break" else how
        lines = [f"{'default' if label is None else f'case {label}'}: {arm.text}\n" for label, arm in zip(labels, arms)]
        return Statement(f"switch ({selector.text} & 3) {{\n{''.join(lines)}}}", run)

    def call(self, *_):
        function, before, arguments, unused = self.random.choice(self.functions), [], [], list(self.writable)
        for direction, _, type_ in function.parameters:
            places = [place for name in unused for place in (whole(name, self.variables[name]), self.place(name))
                      if place.type == type_]
            if not places:
                before.append(self.declare(self.initialiser(type_)))
                places = [whole(self.writable[-1], type_)]
            arguments.append(self.random.choice(places))
            unused = [name for name in unused if direction == "in" or name != arguments[-1].variable]

        def evaluate(env):
            positions = [argument.locate(env) for argument in arguments]
            for argument, (_, name, _) in zip(arguments, function.parameters):
                env[name] = argument.read().evaluate(env)
            function.body.run(env)
            for argument, at, (direction, name, _) in zip(arguments, positions, function.parameters):
                if direction != "in":
                    argument.write(env, at, env[name])
            return env["result"]
        text = f"{function.name}({', '.join(argument.text for argument in arguments)})"
        statements = [*before, self.declare(Expression(text, function.result, evaluate))]
        return Statement("\n".join(statement.text for statement in statements), sequence(statements).run)

    def statement(self, depth, exits):
        weights = {self.declaration: 1, self.assign: 5, self.observe: 3, self.call: 1.5 * bool(self.functions),
                   self.branch: 5 * (depth > 0), self.loop: 3 * (depth > 0), self.switch: depth > 0}
        return self.random.choices(list(weights), list(weights.values()))[0](depth - 1, exits)

    def function(self, parameter_count, depth):
        """Adds a function, which later ones may call."""
        outer, self.result, self.writable = dict(self.variables), self.numeric(), []
        parameters, statements = [], []
        for _ in range(parameter_count):
            direction, name, type_ = self.random.choice(["in", "inout", "out"]), self.fresh("p"), self.any_type()
            parameters.append((direction, name, type_))
            if direction == "out":
                statements.append(self.declare(self.initialiser(type_)))
                first = whole(self.writable[-1], type_).read()
                statements.append(assignment(f"{name} = {first.text};", whole(name, type_), first))
            self.variables[name] = type_
            self.writable.append(name)
        statements += [self.declaration(), self.declare(self.make(INT, 0))]
        statements += [self.statement(depth, ["return"]) for _ in range(self.random.randint(2, 4))]
        statements += [self.observe(), self.observe(), self.leave("return")]
        self.variables = outer
        self.functions.append(Function(self.fresh(self.prefix), self.result, parameters, sequence(statements)))
        return self.functions[-1]
