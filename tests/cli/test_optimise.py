"""The shape of optimised code. test_random_programs.py checks its values at large."""
import re
import subprocess

import pytest

from pictures import colour

HEAD = """float4 A, B; int Count; float4 Rows[4];
Texture2D First, Second; SamplerState Point;
"""


def write(work, body, functions=""):
    work.effect("e", f"{HEAD}{functions}\nfloat4 Main(float4 p : SV_Position) : SV_Target\n{{\n{body}\n}}\n")


def dump(work, target):
    return work.run("dump", "out.shadermap", "--effect", "e", "--stage", "ps", "--target", target, text=False).stdout


def assembly(work, body, functions="", options=()):
    write(work, body, functions)
    work.build("e.effect", "--target", "spirv", *options)
    return subprocess.check_output(["spirv-dis", "-"], input=dump(work, "spirv")).decode()


def opcodes(text):
    """Those of the function, without its frame."""
    return re.findall(r"\bOp(\w+)", text[text.index("OpFunction "):])[2:-2]


def test_constant_work_leaves_one_store(work):
    text = assembly(work, """
        Pair pairs[3];
        [unroll] for (int i = 0; i < 3; i++) Fill(pairs[i], i);
        switch (pairs[2].n) { case 4: return float4(pairs[1].v, sqrt(pairs[2].v.y), 0); default: return A; }""", """
        struct Pair { float2 v; int n; };
        void Fill(out Pair pair, int i) { pair.v = float2(i, 8 * i); pair.n = i * i; }""")
    assert opcodes(text) == ["Store"]
    assert "OpConstantComposite %v4float %float_1 %float_8 %float_4 %float_0\n" in text


def test_equal_work_is_done_once(work):
    found = opcodes(assembly(work, "return Tap(p.xy) + Tap(float2(p.x, p.y)) + A * B + B * A;",
                             "float4 Tap(float2 uv) { return First.Sample(Point, uv); }"))
    assert (found.count("ImageSampleImplicitLod"), found.count("FMul")) == (1, 1)


@pytest.mark.parametrize("options", [[], ["-O0"], ["-g"]])
def test_resources_that_reach_no_result_are_gone(work, options):
    text = assembly(work, """
        float4 unused = 0;
        for (int i = 0; i < Count; i++) if (p.x > i) unused += Second.SampleLevel(Point, p.xy, i);
        return First.Sample(Point, 0.5);""", options=options)
    variables = re.findall(r"%(\w+) = OpVariable \S+ Uniform", text)
    assert len(variables) == 2 and "OpLoopMerge" not in text


def test_what_is_never_written_is_zero(work):
    text = assembly(work, "float4 color; color.y = 3; return color;")
    assert "OpConstantComposite %v4float %float_0 %float_3 %float_0 %float_0\n" in text


@pytest.mark.parametrize("qualifier, expected", [("", 0), ("precise", 2)])
def test_precise_keeps_its_operations(work, qualifier, expected):
    text = assembly(work, f"{qualifier} float4 sum = A * 0.0 + B; return sum;")
    assert len({"FAdd", "FMul", "VectorTimesScalar"} & set(opcodes(text))) == text.count("NoContraction") == expected


def test_early_returns_become_selects(work):
    found = opcodes(assembly(work, "return Ramp(p.x);",
                             "float Ramp(float x) { if (x < 0) return 0; if (x > 9) return 2; return x * x; }"))
    assert found.count("Select") == 2 and "Label" not in found


def test_a_branch_that_is_asked_for_stays(work):
    assert "BranchConditional" in opcodes(assembly(work, "float4 c = 0; [branch] if (p.x > 1) c = A; return c;"))


def test_a_copy_of_a_uniform_array_is_read_in_place(work):
    found = opcodes(assembly(work, "return Pick(Rows, Count);", "float4 Pick(float4 v[4], int i) { return v[i]; }"))
    assert found == ["AccessChain", "Load", "AccessChain", "Load", "Store"]


@pytest.mark.parametrize("body", [
    "sum += Rows[i];",
    "if (p.x < i) continue; sum += Rows[i];",
    "sum += Rows[i]; if (sum.x > 2) break;",
    "if (Rows[i].x > p.x) return Rows[i]; sum = sum.yzwx + 1;",
    "for (int k = 3; k > 0; k -= 2) { sum += Rows[k] * i; if (sum.x > 9) return A; }",
])
def test_plain_loops_stay_plain(work, body):
    write(work, f"float4 sum = B; for (int i = 0; i < 4; i++) {{ {body} }} return sum;")
    work.build("e.effect", "--target", "glsl")
    heads = re.findall(r"for \((.*)\)", dump(work, "glsl").decode())
    assert len(heads) == 1 + body.count("for (")
    assert all(re.fullmatch(r"int (\w+) = \d; \1 [<>] \d; \1(\+\+| -= 2)", head) for head in heads), heads


@pytest.mark.parametrize("loops, kept", [
    ("[unroll] for (int i = 0; i < 300; i++)", 0),
    ("[unroll] for (int i = 0; i < 4 && sum.x < 9; i++)", 0),
    ("[unroll] for (int i = 0; i < Count; i++)", 1),
    ("[unroll] for (int i = 0; i < 2000000000; i++)", 1),
    ("[unroll] for (int i = 0; i < 4000; i++) if (sum.x > i) break; else", 1),
    ("[unroll] for (int i = 0; i < 900; i++) [unroll] for (int j = 0; j < 900; j++)", 1),
    ("".join(f"for (int i{n} = 0; i{n} < Count; i{n}++) " for n in range(30)), 30),
])
def test_loops_unroll_only_where_that_ends_soon(work, loops, kept):
    found = opcodes(assembly(work, f"float4 sum = B; {loops} sum = sin(sum); return sum;"))
    assert found.count("LoopMerge") == kept


def test_a_loop_is_unrolled_to_make_its_offsets_and_textures_constant(work):
    text = assembly(work, """
        float4 sum = 0;
        Texture2D source = First;
        for (int i = 0; i < 3; i++) { sum += source.Sample(Point, p.xy, int2(i + 1, 0)); source = Second; }
        return sum;""")
    assert text.count(" ConstOffset ") == 3 and "ImageGatherExtended" not in text


@pytest.mark.parametrize("body, functions, message", [
    ("Texture2D t = First; if (p.x > 1) t = Second; return t.Sample(Point, p.xy);", "", "chosen at run time"),
    ("Texture2D t; return t.Sample(Point, p.xy);", "", "before it is given a value"),
    ("return F40(p);", "float4 F0(float4 x) { return sin(x); }\n" + "\n".join(
        f"float4 F{n + 1}(float4 x) {{ return F{n}(F{n}(x)); }}" for n in range(40)), "inlined"),
], ids=["chosen", "unset", "exponential"])
def test_what_no_gpu_could_run_is_refused(work, body, functions, message):
    write(work, body, functions)
    errors = work.run("build", "e.effect", "-o", "out.shadermap", status=1).stderr
    assert message in errors and "e.ps.hlsl" in errors


def test_debug_information_changes_no_code(work):
    body = "float4 tinted = A * p;\nif (Count > 0) tinted += First.Sample(Point, p.xy);\nreturn tinted;"
    plain, debug = assembly(work, body), assembly(work, body, options=["-g"])
    assert "tinted" not in plain and "OpLine" not in plain
    assert re.search(r'OpName %\w+ "tinted', debug) and "OpLine" in debug
    assert opcodes(re.sub(r".*OpLine.*", "", debug)) == opcodes(plain)


def test_a_choice_between_arrays_is_made_element_by_element(work):
    found = opcodes(assembly(work, "int2x2 m = p.x > 1 ? (int2x2)A : (int2x2)B; return (float4)m;"))
    assert found.count("Select") == 2


def test_an_array_that_is_indexed_at_run_time_starts_at_zero(work):
    text = assembly(work, "float a[3]; a[Count] = 1; return a[0];")
    initial = re.search(r"OpVariable \S+ Function (\S+)", text)[1]
    assert re.search(rf"{initial} = OpConstantComposite \S+ %float_0 %float_0 %float_0\n", text)


@pytest.mark.parametrize("backend", ["vulkan", "gl", "gles"])
def test_a_swizzle_of_a_uniform_is_indexed_at_run_time(work, backend):
    write(work, "return float4(M._m02_m03[Count], M._m13_m12_m10[Count], M._m21_m23[1 - Count], 0) / 255;",
          "float3x4 M;")
    work.build("e.effect")
    assert colour(work, backend, "--set", "M=1,2,3,4,5,6,7,8,9,10,11,12", "--set", "Count=1") == (4, 7, 10, 0)
