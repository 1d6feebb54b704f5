"""Sharing and shaking change nothing.

Each variant is compared with the same variant built alone: preprocessed by the system's cpp, with no
keywords left, with every declaration compiled, and with its slots pinned to those of the full build.
"""
import itertools
import json
import random
import re
import subprocess

import pytest
from c_tokens import system_cpp
from conftest import ROOT

ID = re.compile(r"%\d+")


def canonical_spirv(binary):
    """The live instructions, with ids numbered in order of use. A varying's location, which no project can pin,
    becomes its rank."""
    text = subprocess.run(["spirv-dis", "--raw-id", "--no-header", "--no-indent", "-"], input=binary,
                          capture_output=True, check=True).stdout.decode()
    start = re.search(r"^%\d+ = OpFunction ", text, re.MULTILINE).start()
    head, body = text[:start].splitlines(), text[start:]
    definitions = {line.split()[0]: line for line in head if line.startswith("%")}
    numbers = {}

    def number(name):
        if name not in numbers:
            numbers[name] = f"%{len(numbers)}"
            for operand in ID.findall(definitions.get(name, "")):
                number(operand)
        return numbers[name]

    def renumber(code):
        return ID.sub(lambda found: number(found[0]), code)

    body = renumber(body)
    varyings = "Output" if "OpEntryPoint Vertex" in text else "Input"
    located = [line for line in head if " Location " in line and definitions[line.split()[1]].endswith(varyings)]
    ranked = [f"{line.rpartition(' ')[0]} rank {rank}"
              for rank, line in enumerate(sorted(located, key=lambda line: int(line.split()[-1])))]
    kept = [line for line in head if line not in located and not line.startswith("OpEntryPoint")] + ranked
    return sorted(renumber(line) for line in kept if all(name in numbers for name in ID.findall(line))), body


def spirv(work, archive, effect, pass_number, keywords, stage):
    chosen = ["--keywords", ",".join(keywords)] if keywords else []
    return canonical_spirv(work.run("dump", archive, "--effect", effect, "--pass", pass_number, *chosen,
                                    "--stage", stage, "--target", "spirv", text=False).stdout)


def pins(stages):
    resources = [resource for stage in stages.values() for resource in stage["resources"]]
    return {"resources": {each["name"]: {"set": each["set"], "binding": each["binding"]} for each in resources},
            "vertexInputs": {f"{each['semantic']}{each['semanticIndex']}": each["location"]
                             for each in stages["vs"].get("inputs", [])}}


def assert_same_alone(work, effect, pass_number, choose):
    """Check the variants that `choose` picks from a list of them all."""
    pass_ = json.loads(effect.read_text())["passes"][pass_number]
    reflections = work.reflections("all.shadermap", pass_number=pass_number)
    variants = [[name for name in choice if name != "__"] for choice in itertools.product(*pass_["multiCompile"])]
    for keywords in choose(variants):
        work.effect("alone/e", *(system_cpp(effect.parent / pass_[stage], keywords) for stage in ("ps", "vs")))
        work.write("alone/effectc.json", {"bindings": pins(reflections[frozenset(keywords)])})
        work.run("build", "--project", "alone/effectc.json", "--no-cache", "--no-shake", "--target", "spirv",
                 "-o", "alone.shadermap")
        for stage in ("vs", "ps"):
            shared = spirv(work, "all.shadermap", effect.stem, pass_number, keywords, stage)
            assert shared == spirv(work, "alone.shadermap", "e", 0, [], stage), f"{stage} of {keywords}"


def test_a_sample_of_forward(work):
    effect = ROOT / "bench" / "workloads" / "forward" / "forward.effect"
    work.run("build", effect, "--target", "spirv", "-o", "all.shadermap")
    assert_same_alone(work, effect, 0, lambda variants: [variants[-1], *random.Random(1).sample(variants, 11)])
    assert_same_alone(work, effect, 1, lambda variants: variants[::3])


class RandomShader:
    """A library of functions, macros and globals, with keywords tested at every level, of which Main reaches a part."""

    AXES = [["__", "A", "B"], ["__", "C"], ["N=1", "N=2", "N=3"], ["__", "USE_D"]]

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.values = ["x", "Tint.x", "N", "JOIN(N,) * 0.5", "Image.SampleLevel(Point, x, 0).g", "loose", "total"]

    def condition(self):
        atoms = ["defined(A)", "B", "!C", "N > 1", "N == 3", "JOIN(USE_, D)"]
        return self.random.choice([" && ", " || "]).join(self.random.sample(atoms, self.random.randint(1, 2)))

    def either(self, make):
        return f"#if {self.condition()}\n{make()}\n#else\n{make()}\n#endif"

    def expression(self):
        return f"({self.random.choice(self.values)} * {self.random.randint(2, 9)} + {self.random.choice(self.values)})"

    def body(self):
        def statement():
            return f"    x += {self.expression()};"
        parts = (self.random.choice([statement, lambda: self.either(statement)])() for _ in range(2))
        return "{\n" + "\n".join(parts) + "\n    return x;\n}"

    def declaration(self, name):
        """The text, and an expression that uses it."""
        return self.random.choice([
            lambda: (f"float {name}(float x)\n{self.body()}", f"{name}(x)"),
            lambda: (self.either(lambda: f"float {name}(float x)\n{self.body()}"), f"{name}(x)"),
            lambda: (f"float {name}(float x)\n{self.body()}\n#if {self.condition()}\n"
                     f"float {name}(int x) {{ return 7; }}\n#endif", f"{name}(3)"),
            lambda: (self.either(lambda: f"#define {name}(x) {self.expression()}"), f"{name}(x)"),
            lambda: (f"cbuffer {name}_block {{\n#if {self.condition()}\n float4 {name}_first;\n#endif\n"
                     f" float {name};\n}}", name),
            lambda: (f"struct {name} {{\n{self.either(lambda: f'float{self.random.randint(2, 4)} v;')}\n}};",
                     f"length((({name})x).v)"),
            lambda: (f"float {name}_make(float x) {{\n#if {self.condition()}\n total += Tint.y;\n#endif\n"
                     f" return x;\n}}\nstatic float {name} = {name}_make(2);", name),
        ])()

    def library(self):
        lines = ["#define JOIN(a, b) a##b", "cbuffer Material { float4 Tint; }", "Texture2D Image;",
                 "SamplerState Point;", "float spare, loose;", "static float total;"]
        for index in range(10):
            text, use = self.declaration(f"item{index}")
            lines.append(text)
            self.values.append(use)
        return "\n".join(lines) + "\n"

    def stage(self, result):
        self.values = self.values[-10:] + ["total"]
        return (f'#include "library.hlsl"\nfloat shade(float x)\n{self.body()}\n'
                f"float4 Main(float x : TEXCOORD0{result} {{ return shade(x); }}\n")


@pytest.mark.parametrize("seed", range(8))
def test_random_shaders(work, seed):
    shader = RandomShader(seed)
    work.write("library.hlsl", shader.library())
    vs = shader.stage(", out float y : TEXCOORD0) : SV_Position")
    effect = work.effect("all", shader.stage(") : SV_Target"), vs, multiCompile=shader.AXES)
    stats = work.build(effect, "--target", "spirv", output="all.shadermap")
    assert 2 < stats["programs"] < 2 * stats["variants"]
    assert_same_alone(work, effect, 0, lambda variants: shader.random.sample(variants, 6))
