"""Effects that extend others, and vertex factories."""
import re

from conftest import FULL_SCREEN_VS
from effect_files import PS, refusal, switches, variants

VS = """#ifdef VERTEX_FACTORY
#include VERTEX_FACTORY
#else
#define OFFSET 1000
#endif
float4 Main() : SV_Position { return OFFSET; }
"""


def write_template(work):
    work.write("lib/v.hlsl", VS)
    work.write("lib/p.hlsl", "#include EFFECT_SURFACE\nfloat4 Main() : SV_Target { return Surface() + BIAS; }")
    work.write("lib/depth.hlsl", FULL_SCREEN_VS)
    work.write("lib/base.effect", {"abstract": True, "defines": {"BIAS": 1}, "passes": [
        {"vs": "v.hlsl", "ps": "p.hlsl", "multiCompile": switches("FOG"), "vertexFactories": ["Static", "Skinned"]},
        {"lightMode": "ShadowCaster", "vs": "depth.hlsl"}]})


def constants(work, effect, stage, *args):
    code = work.run("dump", "out.shadermap", "--effect", effect, "--stage", stage, "--target", "glsl", *args).stdout
    return set(re.findall(r"\b(\d{4})\.0?\b", code))


def test_each_effect_supplies_its_own_surface(work):
    write_template(work)
    for name, value, more in (("a", 2000, {}), ("b", 3000, {"defines": ["BIAS=5"]})):
        work.write(f"{name}/s.hlsl", f"float4 Surface() {{ return {value}; }}")
        work.write(f"{name}/e.effect", {"extends": "../lib/base.effect", "surface": "s.hlsl", **more})
    work.write("c.effect", {"extends": "b/e.effect", "passes": [{"psDefines": ["BIAS=70"]}]})
    assert work.build(".", "--target", "glsl", "--depfile", "out.d")["effects"] == 3
    assert [constants(work, name, "ps") for name in ("a/e", "b/e", "c")] == [{"2001"}, {"3005"}, {"3070"}]
    work.build("c.effect", "--target", "glsl", "--depfile", "out.d")
    assert "lib/base.effect" in (work.folder / "out.d").read_text()


def test_passes_are_inherited_changed_added_and_removed(work):
    write_template(work)
    work.write("s.hlsl", PS)
    work.write("e.effect", {"extends": "lib/base.effect", "multiCompile": switches("ALL"), "passes": [
        {"lightMode": "ShadowCaster", "remove": True},
        {"lightMode": "Outline", "vs": "s.hlsl"},
        {"lightMode": "ForwardBase", "compileFlags": ["Particle"]}]})
    assert [(each["lightMode"], each["axes"]) for each in variants(work, ".")["effects"][0]["passes"]] == [
        ("ForwardBase", [["", "ALL"], ["", "FOG"], ["", "__PARTICLE", "__USE_SKIN_LOCAL"]]), ("Outline", [["", "ALL"]])]
    work.write("e.effect", {"extends": "lib/base.effect", "passes": [{"lightMode": "Shadow", "remove": True}]})
    assert "no inherited pass" in refusal(work, ".")


def test_a_project_s_factories_supply_their_files(work):
    write_template(work)
    work.write("s.hlsl", "float4 Surface() { return 0; }")
    work.write("factories/wave.hlsl", "#define OFFSET (2000 + HEIGHT)")
    work.write("grass.hlsl", "#define OFFSET 3000")
    work.write("effectc.json", {"vertexFactories": {
        "Wave": {"keyword": "WAVE", "file": "factories/wave.hlsl", "defines": ["HEIGHT=4"]}}})
    work.write("e.effect", {"extends": "lib/base.effect", "surface": "s.hlsl", "vertexFactories": [
        "Instanced", "Static", "Wave", {"keyword": "GRASS", "file": "grass.hlsl"}]})
    assert variants(work)["effects"][0]["passes"][0]["axes"][1] == ["", "USE_INSTANCING", "WAVE", "GRASS"]
    work.build("--target", "glsl")
    assert [constants(work, "e", "vs", "--keywords", k) for k in ("FOG", "WAVE", "GRASS")] == [
        {"1000"}, {"2004"}, {"3000"}]


def test_stock_effects_extend_from_any_folder(work):
    work.write("e.effect", {"extends": "<Sprite.effect>", "skipVariants": ["__USE_MESH_COLOR"]})
    assert work.build(".", "--target", "spirv", "-Werror")["variants"] > 0


def test_a_fault_in_a_template_is_reported_once_at_its_own_line(work):
    work.write("base.effect", '{"passes": [\n{"vs": "gone.hlsl"}]}')
    for name in "ab":
        work.write(f"{name}.effect", {"extends": "base.effect"})
    assert refusal(work, ".").startswith('base.effect:2:8: error: cannot find "gone.hlsl"')


def test_a_stock_effect_is_an_input_and_near_misses_lead_to_it(work):
    assert [effect["name"] for effect in variants(work, "<Unlit.effect>")["effects"]] == ["Unlit"]
    hint = 'the stock effect is "<Unlit.effect>"'
    assert hint in refusal(work, "Unlit")
    for near in ("Unlit", "<Unlit>", "Unlit.effect"):
        work.write("e.effect", {"extends": near})
        work.write("m.mat", {"effect": near})
        assert hint in refusal(work, "e.effect") and hint in refusal(work, "m.mat")


def test_a_surface_that_nothing_includes_is_a_warning(work):
    work.effect("e", "", effect={"surface": "e.ps.hlsl"})
    assert '"surface" is ignored' in work.run("variants", ".").stderr
