"""effectc.json, and `effectc new`."""
import json

import pytest

from effect_files import PS, built_sets, first_pass, refusal, switches, variants


def test_new_makes_a_project_that_builds_without_a_warning(work):
    work.run("new", "my game")
    work.folder /= "my game"
    work.run("build", "-Werror", "--target", "spirv")
    work.run("verify", "build/shaders.shadermap")
    assert variants(work)["materials"] == 2
    assert variants(work, "--profile", "mobile")["variants"] < variants(work, "--profile", "desktop")["variants"]


def test_new_overwrites_nothing(work):
    work.write("materials/Mint.mat", "mine")
    assert "exists already" in work.run("new", status=1).stderr
    assert [path.name for path in work.folder.rglob("*.*")] == ["Mint.mat"]
    assert (work.folder / "materials/Mint.mat").read_text() == "mine"


def has_target(work, path, target):
    return work.run("dump", path, "--effect", "e", "--stage", "ps", "--target", target, status=None).returncode == 0


def test_paths_start_from_the_project_and_flags_override_it(work):
    work.write("p/inc/colour.hlsl", "#define COLOUR 1\n")
    work.effect("p/fx/e", '#include "colour.hlsl"\nfloat4 Main() : SV_Target { return COLOUR; }')
    work.effect("p/elsewhere/broken", "no shader")
    work.write("p/effectc.json", {"inputs": "fx", "output": "out\\a.shadermap", "includeFolders": ["inc"],
                                  "targets": ["glsl"], "cache": "kept", "profiles": {"m": {"targets": ["essl"]}}})
    work.run("build", "--project", "p")
    assert has_target(work, "p/out/a.shadermap", "glsl") and not has_target(work, "p/out/a.shadermap", "essl")
    assert (work.folder / "p/kept").is_dir()
    work.run("build", "--project", "p/effectc.json", "--profile", "m", "-o", "m.shadermap")
    assert has_target(work, "m.shadermap", "essl") and not has_target(work, "m.shadermap", "glsl")
    work.run("build", "--project", "p", "--profile", "m", "--target", "msl", "-o", "f.shadermap")
    assert has_target(work, "f.shadermap", "msl") and not has_target(work, "f.shadermap", "essl")


def test_profiles_pin_and_limit_axes(work):
    work.effect("e", PS, multiCompile=[["Q=0", "Q=1", "Q=2"], ["__", "HARD", "SOFT"]])
    work.write("effectc.json", {"axes": {"Q": 2}, "defaultProfile": "desktop", "profiles": {
        "mobile": {"axes": {"Q": [0, 1], "SOFT": False}}, "desktop": {"axes": {"SOFT": True}}}})
    assert built_sets(work) == {"Q=2,SOFT"}
    assert built_sets(work, "--profile", "mobile") == {"Q=0", "Q=1", "HARD,Q=0", "HARD,Q=1"}
    assert 'no profile "web"; the project has mobile, desktop' in refusal(work, "--profile", "web")


def test_a_pinned_feature_is_built_for_materials_that_leave_it_open(work):
    work.effect("e", PS, shaderFeatures=[["Q=0", "Q=1"], ["__", "F"]])
    work.write("m.mat", {"effect": "e", "keywords": ["F"]})
    work.write("effectc.json", {"axes": {"Q": 1}})
    assert built_sets(work) == {"F,Q=1"}


def test_project_conditions_spare_passes_that_lack_their_keywords(work):
    work.effect("a", PS, multiCompile=[["Q=0", "Q=1", "Q=2"]])
    work.effect("b", PS, multiCompile=switches("X"))
    work.write("effectc.json", {"skipVariants": ["Q < 1"], "axes": {"QUALITY": 1}})
    assert [effect["variants"] for effect in variants(work)["effects"]] == [2, 2]
    assert 'no effect has an axis that defines "QUALITY"' in work.run("variants").stderr


def test_a_project_declares_flags(work):
    work.write("effectc.json", {"compileFlags": {
        "Wind": switches("WIND"), "Fog": [["__", "THIN", "THICK"]],
        "Decals": {"multiCompile": switches("DECALS"), "defines": ["CAP=1"], "skipVariants": ["DECALS + WIND > CAP"]}}})
    work.effect("e", PS, compileFlags=["wind", "Decals", "Fog", "Wind"])
    result = first_pass(work)
    assert result["axes"] == [["", "WIND"], ["", "DECALS"], ["", "THIN", "THICK"]]
    assert result["variants"] == 9


def test_the_variant_budget_fails_a_build_and_keeps_the_archive(work):
    work.write("effectc.json", {"output": "a.shadermap", "targets": "spirv", "budgets": {"variants": 4}})
    work.effect("e", PS, multiCompile=switches("A", "B"))
    work.run("build")
    before = (work.folder / "a.shadermap").read_bytes()
    work.effect("e", PS, multiCompile=switches("A", "B", "C"))
    assert "8 variants are over the budget of 4" in work.run("build", status=1).stderr
    assert (work.folder / "a.shadermap").read_bytes() == before
    assert json.loads(work.run("variants", "--json", status=1).stdout)["variants"] == 8


def test_the_size_budget(work):
    work.effect("e", PS)
    size = work.build(".")["archiveBytes"]
    for budget, status in ((size, 0), (size - 1, 1), ("1 MiB", 0), ("0.1 KiB", 1)):
        work.write("effectc.json", {"budgets": {"archiveBytes": budget}})
        work.run("build", "-o", "out.shadermap", status=status)


@pytest.mark.parametrize("project, message", [
    ({"targets": ["hlsl"]}, 'unknown target "hlsl"'),
    ({"targets": []}, "at least one target"),
    ({"inputs": ["nowhere"]}, 'cannot find "nowhere"'),
    ({"clipSpace": "gl"}, "one of portable, native"),
    ({"budgets": {"variants": -1}}, "a whole number from 1"),
    ({"budgets": {"archiveBytes": "big"}}, "a size above zero"),
    ({"axes": {"Q": 5}}, 'no member that gives "Q" such a value'),
    ({"defines": ["1X"]}, "is not a macro"),
    ({"bindings": {"resources": {"A": 1, "B": {"binding": 1}}}}, '"A" and "B" overlap'),
    ({"bindings": {"vertexInputs": {"POSITION": 0, "NORMAL": 0}}}, "both are pinned to location 0"),
    ({"bindings": {"reservedMslBuffers": [31]}}, "from 0 to 30"),
])
def test_bad_projects_are_refused(work, project, message):
    work.effect("e", PS, multiCompile=[["Q=0", "Q=1"]])
    work.write("effectc.json", project)
    error = refusal(work)
    assert error.startswith("effectc.json:") and message in error


def test_usage_errors(work):
    assert "effectc.json" in work.run("variants", status=2).stderr
    work.effect("e", PS)
    assert "-D takes" in work.run("variants", ".", "-D", "=1", status=2).stderr
    assert "--profile needs a project" in refusal(work, ".", "--profile", "mobile")
    assert "missing.json: error: cannot read it" in refusal(work, "--project", "missing.json")


def test_a_project_that_is_named_as_a_folder_gets_a_note(work):
    work.run("new", "game")
    assert "give '--project game'" in work.run("variants", "game").stderr
    assert work.run("variants", "--project", "game").stderr == ""
