"""Slots: the same across stages and variants, an engine's own where it asks, and never overlapping."""
import re
import subprocess

import pytest

from pictures import colour


def vertex(declarations="", term="0", inputs="", outputs="", body=""):
    return (f"{declarations}\nfloat4 Main(uint id : SV_VertexID{inputs}{outputs}) : SV_Position\n{{\n{body}\n"
            f"    return float4(id == 2 ? 3.0 : -1.0, id == 1 ? 3.0 : -1.0, 0.5, 1.0) + {term};\n}}\n")


def pixel(declarations="", term="1", inputs=""):
    return f"{declarations}\nfloat4 Main({inputs}) : SV_Target\n{{\n    return {term};\n}}\n"


def slots(reflection, *fields):
    return {each["name"]: tuple(each[field] for field in fields) for each in reflection["resources"]}


def build(work, ps, vs=None, bindings=None, status=0, **pass_keys):
    work.effect("e", ps, vs or vertex(), **pass_keys)
    work.write("effectc.json", {"bindings": bindings or {}})
    done = work.run("build", "-o", "out.shadermap", status=status)
    return done.stderr if status else work.reflections()


def test_a_resource_has_one_slot_in_every_stage_and_variant(work):
    shared = "cbuffer Both { float4 b; }\ncbuffer Early { float4 e; }\nTexture2D Image;\nSamplerState Point;\n"
    optional = "#ifdef A\n#define MORE e + Image.SampleLevel(Point, 0, 0)\n#else\n#define MORE 0\n#endif\n"
    variants = build(work, pixel(shared + optional + "cbuffer Late { float4 z; }", "b + z + MORE"),
                     vertex(shared + optional, "b + MORE"), multiCompile=[["__", "A"]])
    expected = {"Both": (0, 0, 0), "Early": (0, 1, 1), "Image": (0, 2, 0), "Late": (0, 3, 2), "Point": (0, 4, 0)}
    for stages in variants.values():
        for reflection in stages.values():
            assert slots(reflection, "set", "binding", "mslIndex").items() <= expected.items()
    assert len(variants[frozenset(["A"])]["ps"]["resources"]) == 5

    code = work.run("dump", "out.shadermap", "--effect", "e", "--stage", "ps", "--target", "spirv", text=False).stdout
    text = subprocess.run(["spirv-dis", "-"], input=code, capture_output=True, check=True).stdout.decode()
    assert sorted(re.findall(r" Binding (\d+)", text)) == ["0", "3"]


REGISTERS = ("cbuffer C : register(b2) { float4 c; }\nTexture2D T : register(t2);\nSamplerState S : register(s2);\n"
             "Texture2D U : register(t0, space3);\n[[vk::binding(7, 1)]] Texture2D V;\n")
USES = "c + T.Sample(S, 0) + U.Sample(S, 0) + V.Sample(S, 0)"


@pytest.mark.parametrize("bindings, expected", [
    ({}, {"C": (0, 2), "T": (0, 18), "S": (0, 146), "U": (3, 16), "V": (1, 7)}),
    ({"shifts": {"b": 0, "t": 100, "s": 200}}, {"C": (0, 2), "T": (0, 102), "S": (0, 202), "U": (3, 100), "V": (1, 7)}),
    ({"resources": {"T": {"set": 2, "binding": 5}}},
     {"C": (0, 2), "T": (2, 5), "S": (0, 146), "U": (3, 16), "V": (1, 7)}),
])
def test_an_engines_bindings(work, bindings, expected):
    stages = build(work, pixel(REGISTERS, USES), bindings=bindings)[frozenset()]
    assert slots(stages["ps"], "set", "binding") == expected


def test_metal_keeps_registers_and_leaves_reserved_buffers(work):
    source = pixel(REGISTERS + "cbuffer D { float4 d; }", USES + " + d")
    found = slots(build(work, source, bindings={"reservedMslBuffers": [0, 1]})[frozenset()]["ps"], "mslIndex")
    assert found == {"C": (2,), "D": (3,), "T": (2,), "U": (0,), "V": (1,), "S": (2,)}


@pytest.mark.parametrize("declarations, bindings", [
    ("Texture2D A : register(t1);\nTexture2D B : register(t1);", {}),
    ("[[vk::binding(1)]] Texture2D A;\n[[vk::binding(1)]] Texture2D B;", {}),
    ("[[vk::binding(17)]] Texture2D A;\nTexture2D B : register(t1);", {}),
    ("Texture2D A : register(t0);\nTexture2D B;", {"shifts": {"t": 1}, "resources": {"B": {"binding": 1}}}),
])
def test_an_overlap_is_an_error(work, declarations, bindings):
    message = build(work, pixel(declarations, "A.Load(0) + B.Load(0)"), bindings=bindings, status=1)
    assert "'A'" in message and "'B'" in message and "overlap" in message


@pytest.mark.parametrize("backend", ["vulkan", "gl", "gles"])
@pytest.mark.parametrize("vs_block, ps_block", [
    ("cbuffer V : register(b0) { float4 v; }", "cbuffer P : register(b0) { float4 p; }"),
    ("cbuffer M { float4 v; }", "cbuffer M { float4 p; }"),
    ("cbuffer M { float4 v; }", "cbuffer M { float4 v, p; }"),
    ("cbuffer M { float4 p, v; }", "cbuffer M { float4 p; }"),
])
def test_each_stage_sees_its_own_block(work, backend, vs_block, ps_block):
    build(work, pixel(ps_block, "c + p", "float4 c : COLOR"),
          vertex(vs_block, outputs=", out float4 c : COLOR", body="c = v;"))
    assert colour(work, backend, "--set", "v=0.2,0.4,0,0", "--set", "p=0,0,0.6,1") == (51, 102, 153, 255)


def test_vertex_inputs_keep_their_locations(work):
    inputs = (", float4 a : POSITION\n#ifdef A\n, float4 b : NORMAL\n#endif\n, float4 c : texcoord"
              ", [[vk::location(1)]] float4 d : COLOR1")
    variants = build(work, pixel(), vertex(term="a + c + d", inputs=inputs), {"vertexInputs": {"TEXCOORD0": 9}},
                     multiCompile=[["__", "A"]])
    found = {keywords: {each["semantic"]: each["location"] for each in stages["vs"]["inputs"]}
             for keywords, stages in variants.items()}
    common = {"POSITION": 0, "COLOR": 1, "texcoord": 9}
    assert found == {frozenset(): common, frozenset(["A"]): {**common, "NORMAL": 2}}


@pytest.mark.parametrize("backend", ["vulkan", "gl", "gles"])
def test_varyings_that_never_meet_share_locations(work, backend):
    """Forty varyings over the pass, which no device has, but two in each variant."""
    values = [f"SLOT={i}" for i in range(40)]
    macro = "#define JOIN(a, b) a##b\n#define NAMED(i) JOIN(VALUE, i)"
    build(work, pixel(macro, "a + b", "float4 b : NAMED(SLOT), float4 a : COLOR"),
          vertex(macro, outputs=", out float4 a : COLOR, out float2 b : NAMED(SLOT)",
                 body="a = float4(0, 0, 0.6, 1); b = float2(0.2, 0.4);"), multiCompile=[values])
    assert colour(work, backend, "--keywords", "SLOT=39") == (51, 102, 153, 255)


@pytest.mark.parametrize("backend", ["vulkan", "gl", "gles"])
def test_varyings_of_different_semantics_link_by_location(work, backend):
    build(work, pixel("", "float4(a, b)", "[[vk::location(3)]] float2 b : UV, [[vk::location(1)]] float2 a : COLOR"),
          vertex(outputs=", [[vk::location(1)]] out float2 a : TINT, [[vk::location(3)]] out float3 b : NORMAL",
                 body="a = float2(0.2, 0.4); b = float3(0.6, 1, 0);"))
    assert colour(work, backend) == (51, 102, 153, 255)


@pytest.mark.parametrize("outputs, message", [
    ("[[vk::location(1)]] out float4 a : A, [[vk::location(1)]] out float4 b : B", "overlap at location 1"),
    ("[[vk::location(1)]] out float4 a : A, [[vk::location(2)]] out float4 b : COLOR", "another [[vk::location]]"),
    ("[[vk::location(1)]] out int4 a : A", "outputs it as int"),
])
def test_a_location_links_nothing_that_is_ambiguous(work, outputs, message):
    source = pixel("", "c", "[[vk::location(1)]] float4 c : COLOR")
    assert message in build(work, source, vertex(outputs=", " + outputs), status=1)


def test_a_register_may_be_written_with_an_offset(work):
    variants = build(work, pixel("Texture2D T : register(t[2]), U : register(t3[4]);", "T[0..xx] + U[0..xx]"))
    assert slots(variants[frozenset()]["ps"], "binding") == {"T": (16 + 2,), "U": (16 + 7,)}


def test_an_array_of_buffers_takes_a_slot_for_each(work):
    source = pixel("StructuredBuffer<float4> B[2] : register(t3);", "B[0][1] + B[1][0]")
    variants = build(work, source, targets=["spirv", "msl"])
    assert slots(variants[frozenset()]["ps"], "binding") == {"B[0]": (16 + 3,), "B[1]": (16 + 4,)}


def test_only_a_varying_that_is_read_must_be_written(work):
    source = pixel("#ifdef A\n#define V c\n#else\n#define V 1\n#endif", "V", "float4 c : TEXCOORD3")
    build(work, source)
    message = build(work, source, status=1, multiCompile=[["__", "A"], ["__", "B"]])
    assert message.startswith("e.ps.hlsl:6:") and "TEXCOORD3" in message and "in 2 variants" in message
