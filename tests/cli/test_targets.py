"""Every target's code is accepted by that target's checkers and agrees with its reflection, or is refused."""
import json
import re
import subprocess
from pathlib import Path

import gl_driver
import pytest
from conftest import Workspace
from target_cases import ALL, CASES, GL, pixel


def write_case(work, name, case, targets):
    for stage, source in case.stages.items():
        work.write(f"{name}.{stage}.hlsl", source)
    stages = {stage: f"{name}.{stage}.hlsl" for stage in case.stages}
    work.write(f"{name}.effect", {"passes": [{**stages, "targets": sorted(targets)}]})


def export(work, *options):
    """Build the folder. Return {(effect, target): {stage: (file, reflection)}}."""
    work.build(".", "--target", ",".join(sorted(ALL)), *options)
    work.run("export", "out.shadermap", "-o", "out")
    index = json.loads((work.folder / "out" / "index.json").read_text())
    programs = {}
    for effect in index["effects"]:
        pass_ = effect["passes"][0]
        for target in pass_["targets"]:
            code = {stage: index["shaders"][pass_["variants"][0][stage]][target] for stage in pass_["stages"]}
            programs[effect["name"], target] = {stage: (work.folder / "out" / entry["file"],
                                                        index["reflections"][entry["reflection"]])
                                                for stage, entry in code.items()}
    return programs


HALF = pixel("Texture2D<half4> T; SamplerState S; half4 Tint; float4 Exact;",
             "half4 c = T.Sample(S, uv.xy) * Tint; c.rgb = lerp(c.rgb, sqrt(c.gbr), c.a); return c * c + Exact;")


@pytest.fixture(scope="module", params=["plain", "debug and mediump"])
def programs(request, tmp_path_factory):
    work = Workspace(tmp_path_factory.mktemp("work"), tmp_path_factory.mktemp("cache"))
    for name, case in {**CASES, "half": HALF}.items():
        if request.param == "plain" or name in ("half", "layouts", "taken_members", "functions", "varying_linear",
                                                "stray_buffer_index", "stray_index"):
            write_case(work, name, case, ALL - case.lacking)
    if request.param == "plain":
        return export(work)
    work.write("effectc.json", {"half": "mediump"})
    return export(work, "-g", "-O0")


def shaders(programs, target):
    """Each distinct (file, stage, reflection) of a target."""
    found = {file: (file, stage, reflection) for (_, its_target), stages in programs.items() if its_target == target
             for stage, (file, reflection) in stages.items()}
    assert found
    return list(found.values())


def check(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_spirv_is_valid_and_bound_as_reflected(programs):
    for file, _, reflection in shaders(programs, "spirv"):
        check("spirv-val", "--target-env", "vulkan1.1", file)
        bindings = re.findall(r"OpDecorate \S+ Binding (\d+)", check("spirv-dis", file))
        assert sorted(map(int, bindings)) == sorted(r["binding"] for r in reflection["resources"]
                                                    if r["used"] and r["kind"] != "pushConstants")


@pytest.mark.parametrize("target", sorted(GL))
def test_glslang_accepts_the_text(programs, target, tmp_path):
    # The least that the language lets a driver offer, which is what WebGL 1 enforces.
    limits = check("glslangValidator", "-c")
    if target == "essl100":
        limits, count = re.subn(r"(?m)^(nonInductive\w+|\w*[wW]hileLoops|general\w+Indexing) 1$", r"\1 0", limits)
        assert count == 9
    (tmp_path / "limits.conf").write_text(limits)
    files = [file for file, _, _ in shaders(programs, target)
             if "GL_EXT_draw_buffers" not in file.read_text()]  # which glslang does not know
    log = subprocess.run(["glslangValidator", tmp_path / "limits.conf", *files], capture_output=True, text=True)
    assert log.returncode == 0, re.findall(r".*\nERROR.*", log.stdout)
    for file, _, reflection in shaders(programs, target):
        required = re.findall(r"^#extension (\w+)", file.read_text(), re.M)
        assert required == reflection.get("extensions", [])
        assert target == "essl100" or not required


def reflected_names(reflection):
    """Each (program interface, name) that the driver must know."""
    for resource in reflection["resources"]:
        if resource["used"] and "glName" in resource:
            yield {"storageBuffer": gl_driver.SHADER_STORAGE_BLOCK, "storageTexture": gl_driver.UNIFORM}.get(
                resource["kind"], gl_driver.UNIFORM_BLOCK), resource["glName"]
        yield from ((gl_driver.UNIFORM, m["glName"]) for m in resource.get("members", []) if "glName" in m)
    yield from ((gl_driver.UNIFORM, pair["glName"]) for pair in reflection.get("samplerPairs", []))
    yield from ((gl_driver.PROGRAM_INPUT, a["glName"]) for a in reflection.get("inputs", []) if a["used"])


@pytest.mark.parametrize("target", sorted(GL))
def test_the_driver_links_the_text_and_knows_the_reflected_names(programs, target):
    driver = gl_driver.Driver()
    for (name, its_target), stages in programs.items():
        if its_target != target:
            continue
        program = driver.link(target, {stage: file.read_text() for stage, (file, _) in stages.items()})
        for _, reflection in stages.values():
            for interface, gl_name in reflected_names(reflection):
                assert driver.has(program, interface, gl_name), (name, gl_name)


def as_cpp(text):
    """Drop what the stand-in header replaces, and make literals floats, as they are in Metal."""
    text = re.sub(r"^(#include|#pragma) .*", "", text, flags=re.M)
    text = re.sub(r"^template<typename T, size_t Num>\nstruct spvUnsafeArray\n.*?^};", "", text, flags=re.M | re.S)
    text = re.sub(r"\[\[function_constant\(\d+\)\]\]", "= {}", text)
    return re.sub(r"(?<![\w.])(\d+\.\d+(e[-+]\d+)?|\d+e[-+]\d+)(?![\w.])", r"\1f", text)


def layout_assertions(text, reflection):
    """C++ that compares each member's offset with reflection's."""
    for resource in reflection["resources"]:
        block = re.search(rf"(\w+)& \w+ \[\[buffer\({resource.get('mslIndex')}\)", text)
        if not resource["used"] or "members" not in resource:
            continue
        root = block[1]
        if resource["kind"] == "storageBuffer":
            yield f"static_assert(sizeof({root}::data[0]) == {resource['size']});"
            root = re.search(rf"struct {root}\n{{\n +(?:spvPaddedArrayElement<)?(\w+)", text)[1]
        for member in resource["members"]:
            last = re.split(r"[.\[]", member["name"])[-1]
            if last and re.search(rf"[\w>] {last}(\[\d+\])*;", text) and not last.startswith("_"):
                yield f"static_assert(__builtin_offsetof({root}, {member['name']}) == {member['offset']});"


def test_clang_parses_metal_and_lays_blocks_out_as_reflected(programs, tmp_path):
    unit = [f'#include "{Path(__file__).parent / "metal_stdlib.hpp"}"']
    for number, (file, _, reflection) in enumerate(shaders(programs, "msl")):
        text = file.read_text()
        assert text.startswith("// Metal Shading Language 2.2\n")
        unit += [f'namespace shader{number} {{\n#line 1 "{file}"', as_cpp(text)]
        unit += [*layout_assertions(text, reflection), "}"]
    assert sum("offsetof" in line for line in unit) > 20
    (tmp_path / "all.cpp").write_text("\n".join(unit))
    check("clang++", "-std=c++17", "-fsyntax-only", "-w", "--target=aarch64-linux-gnu",
          "-flax-vector-conversions=none", tmp_path / "all.cpp")


def test_metal_indices_are_those_of_reflection(programs):
    attribute = {"texture": "texture", "storageTexture": "texture", "sampler": "sampler"}
    for file, _, reflection in shaders(programs, "msl"):
        expected = [f"{attribute.get(r['kind'], 'buffer')}({r['mslIndex']})"
                    for r in reflection["resources"] if r["used"]]
        expected += [f"attribute({a['location']})" for a in reflection.get("inputs", []) if a["used"]]
        expected += [f"color({a['location']})" for a in reflection.get("outputs", [])]
        found = re.findall(r"\[\[((?:buffer|texture|sampler|attribute|color)\(\d+\))", file.read_text())
        assert sorted(found) == sorted(expected), file
        assert f" {reflection['entryPoint']}(" in file.read_text()


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case.lacking])
def test_a_lacking_feature_is_an_error_for_each_target_that_lacks_it(work, name):
    case = CASES[name]
    write_case(work, name, case, ALL)
    errors = work.run("build", ".", "-o", "out.shadermap", "--target", ",".join(sorted(ALL)), status=1).stderr
    assert set(re.findall(r"error: target (\w+) ", errors)) == case.lacking
    assert case.word in errors and '"targets"' in errors and "SPIRV-Cross" not in errors


@pytest.mark.parametrize("setting", ["float", "mediump"])
def test_half_is_narrow_only_when_asked(work, setting):
    write_case(work, "half", HALF, ALL)
    work.write("effectc.json", {"half": setting})
    built = export(work)
    essl, glsl, metal = (built["half", target]["ps"][0].read_text() for target in ("essl", "glsl", "msl"))
    assert ("mediump vec" in essl) == ("half4" in metal) == (setting == "mediump")
    assert "mediump" not in glsl and "    vec4 Tint;" in essl and "    float4 Tint;" in metal


def test_essl_100_uses_the_framework_s_own_names(work):
    work.effect("e", """#include <common.inc>
        cbuffer material { float4 _Color; }; DECLARE_TEXTURE(_MainTex);
        float4 Main() : SV_Target { return _Color * SAMPLE_TEXTURE(_MainTex, float2(0, 0)); }""",
                "float4 Main(float4 p : a_position, float4 q : a_texCoord1) : SV_Position { return p + q; }")
    (vs, _), (ps, _) = (export(work)["e", "essl100"][stage] for stage in ("vs", "ps"))
    assert "attribute vec4 a_position;" in vs.read_text() and "attribute vec4 a_texCoord1;" in vs.read_text()
    assert "uniform vec4 _Color;" in ps.read_text() and "sampler2D _MainTex;" in ps.read_text()


def test_a_specialisation_constant_is_a_macro_on_gl(work):
    work.effect("e", "[[vk::constant_id(3)]] const int N = 2; float4 Main() : SV_Target { return N; }")
    built = export(work)
    for target in GL:
        file, reflection = built["e", target]["ps"]
        assert "#ifndef SPIRV_CROSS_CONSTANT_ID_3\n#define SPIRV_CROSS_CONSTANT_ID_3 2\n" in file.read_text()
        assert [(constant["name"], constant["id"]) for constant in reflection["constants"]] == [("N", 3)]


def test_a_target_does_not_depend_on_the_others(work):
    write_case(work, "e", CASES["layouts"], ALL)
    dump = ("dump", "out.shadermap", "--effect", "e", "--stage", "ps", "--target", "glsl")
    work.build(".", "--no-cache")
    together = work.run(*dump).stdout
    work.build(".", "--no-cache", "--target", "glsl")
    assert work.run(*dump).stdout == together


@pytest.mark.parametrize("target", ["spirv", "glsl", "msl"])
def test_variants_share_their_names_and_ids(work, target):
    steps = "".join(f"v = sin(v * v.yzwx + {i}.5);" for i in range(30))
    work.effect("e", f"float4 Main(float4 v : SV_Position) : SV_Target {{\n#if EXTRA\nv = cos(v) * v;\n#endif\n"
                     f"{steps} return v; }}", multiCompile=[["__", "EXTRA"]])
    work.build(".", "--target", target)
    lines = []
    for keywords in ([], ["--keywords", "EXTRA"]):
        code = work.run("dump", "out.shadermap", "--effect", "e", "--stage", "ps", "--target", target, *keywords,
                        text=False).stdout
        if target == "spirv":
            code = subprocess.run(["spirv-dis", "--raw-id", "-"], input=code, capture_output=True, check=True).stdout
            assert b"OpName" not in code and b"OpMemberName" not in code
        lines.append(set(code.splitlines()))
    assert len(lines[0] & lines[1]) > 0.5 * len(lines[0])
