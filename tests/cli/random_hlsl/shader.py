"""A pixel shader that holds many cases, and the picture that it must draw.

A column of the picture is a case. It has a band of rows for each set of inputs, and in a band one pixel holds the bits
of each scalar of the result, and the last those of the trace."""
import struct
from dataclasses import dataclass
from random import Random

from .expressions import Expressions
from .scalars import Real, Undefined
from .statements import STRUCTS, TRACE, Function, Statement, Statements, sequence
from .values import Array, Numeric

INPUT_SETS, BAND = 3, 17
INPUTS = {
    "fa": Numeric("float", (4,)), "fb": Numeric("float", (4,)), "ia": Numeric("int", (4,)), "ib": Numeric("int", (4,)),
    "ua": Numeric("uint", (4,)), "ma": Numeric("float", (4, 4)),
}
# These are the same in every set, and are read straight from the uniform block.
UNIFORMS = {"Table": Array(Numeric("float", (3,)), 3), "Basis": Numeric("float", (3, 4)), "Flag": Numeric("bool")}
ENCODINGS = {"bool": "(uint){}", "int": "asuint({})", "uint": "{}", "float": "asuint({})"}

MAIN = """
float4 Main(float4 position : SV_Position) : SV_Target
{{
    int band = (int)position.y / {band}, lane = (int)position.y % {band};
{inputs}
    uint bits = 0;
{cases}
    if (lane == {band} - 1) bits = {trace};
    return float4(bits & 255, bits >> 8 & 255, bits >> 16 & 255, bits >> 24) / 255.0;
}}
"""


@dataclass(frozen=True)
class Case:
    functions: list  # the last is the one to call
    expected: list  # for each set of inputs, the scalars by their row in the band

    def text(self):
        return "\n".join(function.definition() for function in self.functions)

    def dispatch(self, column):
        result = self.functions[-1].result
        picks = "".join(f"        if (lane == {lane}) bits = {ENCODINGS[result.base].format('r' + name)};\n"
                        for lane, name in enumerate(result.lane_names()))
        call = f"        {result} r = {self.functions[-1].name}();\n"
        return f"    if ((int)position.x == {column}) {{\n{call}{picks}    }}"


def expression_case(random, name):
    maker = Expressions(random, {**UNIFORMS, **INPUTS}, constants=random.choice([0, 0.4, 0.4, 1]))
    value = maker.make(maker.numeric(), random.randint(1, 4))
    body = Statement(f"return {value.text};", lambda env: env.update(result=value.evaluate(env)))
    return [Function(name, value.type, [], sequence([body]))]


def statement_case(random, name):
    maker = Statements(random, {**UNIFORMS, **INPUTS}, f"{name}_")
    for _ in range(random.randint(0, 2)):
        maker.function(random.randint(1, 3), depth=2)
    maker.function(0, depth=3)
    return maker.functions


def decode(expected, pixel):
    return struct.unpack("<f" if isinstance(expected, Real) else "<i", pixel)[0]


def matches(expected, pixel):
    if isinstance(expected, Real):
        return abs(decode(expected, pixel) - expected.value) <= expected.error
    return (decode(expected, pixel) - expected) % 2 ** 32 == 0


class Shader:
    def __init__(self, seed, write_case, count):
        random = Random(seed)

        def draw(types):
            scalar = Expressions(random, {}, 1).scalar
            return {name: [scalar(base)[0] for base in type_.bases] for name, type_ in types.items()}
        self.uniforms, self.inputs, self.cases = draw(UNIFORMS), [draw(INPUTS) for _ in range(INPUT_SETS)], []
        while len(self.cases) < count:
            functions = write_case(random, f"Case{len(self.cases)}")
            try:
                self.cases.append(Case(functions, [self.evaluate(functions[-1], inputs) for inputs in self.inputs]))
            except Undefined:
                pass

    def evaluate(self, function, inputs):
        env = {**self.uniforms, **inputs, TRACE: [0]}
        function.body.run(env)
        return {**dict(enumerate(env["result"])), BAND - 1: env[TRACE][0]}

    def text(self):
        return "\n".join([
            *(f"{type_.declare(name)};" for name, type_ in UNIFORMS.items()),
            *(f"{type_} {name}Sets[{INPUT_SETS}]; static {type_} {name};" for name, type_ in INPUTS.items()),
            f"static uint {TRACE};",
            *(type_.definition() for type_ in STRUCTS),
            *(case.text() for case in self.cases),
            MAIN.format(band=BAND, trace=TRACE, inputs="\n".join(f"    {name} = {name}Sets[band];" for name in INPUTS),
                        cases="\n".join(case.dispatch(column) for column, case in enumerate(self.cases))),
        ])

    def render_options(self):
        sets = {f"{name}Sets": [x for inputs in self.inputs for x in inputs[name]] for name in INPUTS}
        options = ["--mesh", "none", "--size", f"{len(self.cases)}x{INPUT_SETS * BAND}"]
        for name, scalars in {**self.uniforms, **sets}.items():
            options += ["--set", f"{name}={','.join(str(x.value if isinstance(x, Real) else int(x)) for x in scalars)}"]
        return options

    def mistakes(self, image):
        """A description of each case that the picture has wrong."""
        for column, case in enumerate(self.cases):
            for band, expected in enumerate(case.expected):
                drawn = {lane: bytes(image.getpixel((column, band * BAND + lane))) for lane in expected}
                wrong = {lane: (expected[lane], decode(expected[lane], pixel))
                         for lane, pixel in drawn.items() if not matches(expected[lane], pixel)}
                if wrong:
                    yield f"{case.text()}\n(expected, drawn) by lane: {wrong}\nwith {self.inputs[band]} {self.uniforms}"
                    break
