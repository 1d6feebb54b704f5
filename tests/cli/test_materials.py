"""What effects and materials put in the archive."""
import re

import pytest

from effect_files import PS, inspect, refusal, switches, variants

EFFECT = {
    "name": "System::Effect::BlinnPhong",
    "defaultRenderQueue": 2499,
    "shaderProperties": [{"key": "_Color", "type": "Vector4", "default": [0.5, 0.5, 0.5, 0.25]},
                         {"key": "_Bright", "type": "Float", "default": [1], "keyword": "GLOW"}],
    "textures": [{"key": "_MainTex", "type": "Texture2D", "default": "white"},
                 {"key": "_Sky", "type": "TextureCube", "filter": "trilinear", "wrap": "clamp", "wrapV": "mirror",
                  "compare": "GREATER_EQUAL"}],
    "presets": {
        "Fade": {"renderStates": {"blendOn": True, "depthWrite": False}, "renderQueue": 3000, "sortMode": "depth",
                 "shaderParams": {"_Bright": 3}, "keywords": ["THIN", "Q=2"], "useInstance": True,
                 "textures": {"_MainTex": {"image": "black", "wrap": "repeat"}}},
        "Late": {"renderQueue": 4000}},
}


def write_effect(work, name="fx/e"):
    work.effect(name, "float _Hidden;\n" + PS, effect=EFFECT,
                multiCompile=switches("GLOW") + [["__", "THIN", "THICK"], ["Q=0", "Q=1", "Q=2"]])


def packed(work, **keys):
    write_effect(work)
    work.write("m.mat", {"effect": "fx/e", **keys})
    (material,) = inspect(work, ".")["materials"]
    return material


def values(record):
    return {each["name"]: each["values"] for each in record["properties"]}


def test_an_effect_s_description(work):
    write_effect(work)
    work.write("fx/e.effect.meta", {"uuid": "c7fb21R"})
    (effect,) = inspect(work, ".")["effects"]
    assert (effect["aliases"], effect["renderQueue"]) == (["System::Effect::BlinnPhong", "c7fb21R"], 2499)
    assert values(effect) == {"_Color": [0.5, 0.5, 0.5, 0.25], "_Bright": [1]}
    assert effect["textures"] == [
        {"name": "_MainTex", "dimension": "2D", "image": "white"},
        {"name": "_Sky", "dimension": "cube", "filter": "trilinear", "wrapU": "clamp", "wrapV": "mirror",
         "compare": "GEQUAL"}]
    assert [preset["name"] for preset in effect["presets"]] == ["Fade", "Late"]


def test_render_states_and_their_defaults(work):
    given = {
        "blendOn": True, "blendSrc": "DST_COLOR", "blendDst": "SRC_COLOR", "blendSrcAlpha": "CONSTANT_ALPHA",
        "blendDstAlpha": "DST_ALPHA", "blendFunc": "MAX", "cullOn": False, "cullFace": "FRONT", "frontFace": "CW",
        "depthTestOn": False, "depthWrite": False, "depthTestComp": "GREATER", "depthBias": -2, "depthBiasSlope": 1.5,
        "stencilTestOn": True, "stencilComp": "EQUAL", "stencilPass": "REPLACE", "stencilFail": "INVERT",
        "stencilZFail": "DECR_WRAP", "stencilRef": 7, "stencilReadMask": 15, "stencilWriteMask": 240,
        "colorWrite": "GA", "primitiveType": "LINE_STRIP"}
    work.effect("a", PS, renderStates=given, useMaterialRenderStates=False)
    work.effect("b", PS, renderStates={})
    a, b = (effect["passes"][0] for effect in inspect(work, ".")["effects"])
    assert a["renderStates"] == given and not a["useMaterialRenderStates"]
    assert b["renderStates"] == {
        "blendOn": False, "blendSrc": "ONE", "blendDst": "ZERO", "blendSrcAlpha": "ZERO", "blendDstAlpha": "ONE",
        "blendFunc": "ADD", "cullOn": True, "cullFace": "BACK", "frontFace": "CCW", "depthTestOn": True,
        "depthWrite": True, "depthTestComp": "LEQUAL", "depthBias": 0, "depthBiasSlope": 0, "stencilTestOn": False,
        "stencilComp": "ALWAYS", "stencilPass": "KEEP", "stencilFail": "KEEP", "stencilZFail": "KEEP", "stencilRef": 0,
        "stencilReadMask": 255, "stencilWriteMask": 255, "colorWrite": "RGBA", "primitiveType": "TRIANGLES"}


def test_a_material_as_the_editor_saves_it(work):
    material = packed(work, shaderParams={"_Color": [1, 0, 0], "_Bright": "2", "_Hidden": [4]},
                      textures={"_MainTex": "Assets\\a.png"}, renderQueue=2450, useInstance=False, version=2,
                      shaderDefinations={"THIN": True, "THICK": False, "Q": 2.0, "GLOW": 0.0, "USE_LIGHTING": True})
    assert values(material) == {"_Color": [1, 0, 0, 0.25], "_Bright": [2], "_Hidden": [4]}
    assert material["textures"] == [{"name": "_MainTex", "dimension": "2D", "image": "Assets/a.png"}]
    assert material["keywords"] == {"THIN": True, "THICK": False, "Q=2": True, "GLOW": False, "USE_LIGHTING": True}
    assert (material["name"], material["effect"], material["renderQueue"]) == ("m", "fx/e", 2450)
    assert material["renderStates"] == {}


# For each name, its number in the newer and in the older numbering.
NUMBERS = {
    "blendDst": {"ZERO": (0, 1), "ONE": (1, 2), "SRC_COLOR": (2, 3), "ONE_MINUS_SRC_COLOR": (3, 4), "SRC_ALPHA": (4, 5),
                 "ONE_MINUS_SRC_ALPHA": (5, 6), "DST_ALPHA": (6, 9), "ONE_MINUS_DST_ALPHA": (7, 10),
                 "DST_COLOR": (8, 7), "ONE_MINUS_DST_COLOR": (9, 8), "SRC_ALPHA_SATURATE": (10, 11),
                 "CONSTANT_COLOR": (11, 12), "ONE_MINUS_CONSTANT_COLOR": (12, 13), "CONSTANT_ALPHA": (None, 14),
                 "ONE_MINUS_CONSTANT_ALPHA": (None, 15)},
    "blendFunc": {"ADD": (0, 1), "SUBTRACT": (1, 2), "REVERSE_SUBTRACT": (2, 3), "MIN": (3, None), "MAX": (4, None)},
    "cullFace": {"NONE": (0, 1), "FRONT": (1, 2), "BACK": (2, 3)},
    "depthTestComp": {"LESS": (1, 2), "LEQUAL": (2, 4), "EQUAL": (3, 3), "GEQUAL": (4, 7), "GREATER": (5, 5),
                      "NOTEQUAL": (6, 6), "NEVER": (7, 1), "ALWAYS": (8, 8)},
    "stencilPass": {"ZERO": (0, 2), "KEEP": (1, 1), "REPLACE": (2, 3), "INCR_WRAP": (3, 7), "INCR": (4, 4),
                    "DECR_WRAP": (5, 8), "DECR": (6, 5), "INVERT": (7, 6)},
    "primitiveType": {"TRIANGLES": (0, 4), "TRIANGLE_STRIP": (1, 5), "LINES": (2, 2), "LINE_STRIP": (3, 3),
                      "POINTS": (4, 1)},
}


def test_both_numberings_of_every_enum(work):
    work.effect("e", PS)
    expected = {}
    for key, names in NUMBERS.items():
        for name, (new, old) in names.items():
            for version, number in ((4, new), (3, old), (None, old)):
                if number is not None:
                    expected[f"{key}-{name}-{version}"] = {key: name}
                    work.write(f"{key}-{name}-{version}.mat",
                               {"effect": "e", "renderStates": {key: number}, "editorInfo": {"assetVersion": version}})
    assert {each["name"]: each["renderStates"] for each in inspect(work, ".")["materials"]} == expected


def test_a_material_wins_over_its_presets_and_a_later_preset_over_an_earlier(work):
    material = packed(work, preset=["fade", "Late"], renderStates={"depthWrite": True, "blendSrcRGB": "ONE"},
                      keywords=["THICK"], shaderParams={"_Color": [0, 1, 0, 1]}, useInstance=False,
                      textures={"_MainTex": {"filter": "point"}})
    assert material["renderStates"] == {"blendOn": True, "depthWrite": True, "blendSrc": "ONE"}
    assert material["keywords"] == {"THICK": True, "Q=2": True}
    assert values(material) == {"_Bright": [3], "_Color": [0, 1, 0, 1]}
    assert material["textures"] == [{"name": "_MainTex", "dimension": "2D", "image": "black", "filter": "point",
                                     "wrapU": "repeat", "wrapV": "repeat"}]
    assert (material["renderQueue"], material["sortMode"], material["useInstance"]) == (4000, "depth", False)


def test_every_way_of_naming_an_effect(work):
    write_effect(work, "assets/Resources/e")
    work.write("assets/Resources/e.effect.meta", {"uuid": "c7fb21R"})
    references = ["assets/Resources/e", "Resources/e.effect", "..\\Resources\\e.effect", "e", "c7fb21R",
                  "System::Effect::BlinnPhong", "@system/blinnPhongNew"]
    for i, reference in enumerate(references):
        work.write(f"assets/mats/{i}.mat", {"effect": reference})
    assert [each["effect"] for each in inspect(work, ".")["materials"]] == ["assets/Resources/e"] * len(references)


def test_a_material_brings_its_effect_along(work):
    write_effect(work)
    work.write("mats/a.mat", {"effect": "../fx/e.effect"})
    work.write("mats/b.mat", {"effect": "<Unlit.effect>"})
    assert [effect["name"] for effect in variants(work, "mats")["effects"]] == ["Unlit", "e"]
    work.effect("mats/Unlit", PS)
    assert 'two effects are named "Unlit"' in refusal(work, "mats")


def test_a_material_of_an_absent_framework_effect_is_skipped(work):
    write_effect(work)
    work.write("m.mat", {"effect": "@system/particle3d"})
    assert variants(work, ".")["materials"] == 0
    assert "m.mat:2:3: warning: this material is skipped" in work.run("variants", ".").stderr


def test_unknown_names_are_warnings(work):
    write_effect(work)
    work.write("m.mat", {"effect": "e", "shaderParams": {"_Colour": 1, "_Hidden": 1}, "textures": {"_Maintex": "whit"},
                         "shaderDefinations": {"THINN": True, "OLD": False}})
    said = work.run("variants", ".").stderr
    assert sorted(re.findall(r'warning: .*mean "(\w+)"', said)) == ["THIN", "_Color", "_MainTex", "white"]
    assert said.count("warning") == 4


@pytest.mark.parametrize("keys, message", [
    ({"effect": None}, 'needs the key "effect"'),
    ({"effect": "fx/ee"}, 'not among the inputs; did you mean "fx/e"?'),
    ({"preset": "Fog"}, "it has Fade, Late"),
    ({"shaderParams": {"_Bright": [1, 2]}}, "its type holds 1"),
    ({"shaderParams": {"_Bright": "1,5"}}, "a number"),
    ({"shaderParams": {"_Bright": []}}, "a number"),
    ({"shaderParams": {"_MainTex": 1}}, "is a texture"),
    ({"textures": {"_Color": "white"}}, "is not a texture"),
    ({"keywords": ["THIN", "THICK"]}, "members of one axis"),
    ({"keywords": ["Q", "Q=2"]}, "members of one axis"),
    ({"shaderDefinations": {"Q": 7}}, 'no keyword "Q=7"'),
    ({"renderStates": {"cullFace": 0}}, "no value 0 in the older numbering"),
    ({"renderStates": {"blendSrc": "ONE", "blendSrcRGB": "ZERO"}}, "contradicts"),
    ({"renderQueue": 1.5}, "a whole number"),
])
def test_bad_materials_are_refused_at_their_line(work, keys, message):
    write_effect(work)
    work.write("m.mat", {"effect": "fx/e", **keys})
    error = refusal(work, ".")
    assert re.match(r"m\.mat:\d+:\d+: error: ", error) and message in error


def test_ambiguous_names_are_refused(work):
    for folder in "ab":
        work.effect(f"{folder}/{folder}/e", PS)
        work.write(f"{folder}/m.mat", {"effect": f"{folder}/e"})
    assert 'two materials are named "m"' in refusal(work, "a", "b")
    work.write("m.mat", {"effect": "e"})
    assert 'could be the effect "a/a/e" or "b/b/e"' in refusal(work, ".")


def test_errors_among_many_files_come_in_order(work):
    work.effect("e", PS)
    for i in range(600):
        work.write(f"m{i:03}.mat", "{,}" if i % 100 == 7 else {"effect": "e", "renderQueue": "x" if i == 300 else i})
    said = work.run("variants", ".", status=1).stderr
    assert re.findall(r"^m(\d+)\.mat", said, re.M) == ["007", "107", "207", "300", "307", "407", "507"]


UUIDS = ["c7fb21R-abb109E-a8e91bS-54b4baR", "f75b6eR-26db4aE-74d251S-b121f3R", "d08196R-9a6914E-21f968S-ef5e28R"]


def write_copies(work, paths, name):
    for path, uuid in zip(paths, UUIDS):
        work.effect(path, PS, effect={"name": name})
        work.write(f"{path}.effect.meta", {"uuid": uuid})


def test_the_editor_s_copies_may_share_a_name_that_no_material_uses(work):
    name = "System::Effect::BlinnPhong"
    write_copies(work, ["+early", ".buildin/own", "late"], name)
    work.write("a.mat", {"effect": UUIDS[2]})
    work.write("b.mat", {"effect": "@system/blinnPhongNew"})
    found = inspect(work, ".")
    assert [effect["aliases"] for effect in found["effects"]] == [[uuid] for uuid in UUIDS]
    assert [material["effect"] for material in found["materials"]] == ["late", ".buildin/own"]
    work.write("c.mat", {"effect": name})
    assert "several effects are named" in refusal(work, ".")


@pytest.mark.parametrize("copy", ["water copy", "water2"])
def test_a_file_s_name_beats_a_copy_s_name_key(work, copy):
    write_copies(work, ["water", copy], "water")
    work.write("m.mat", {"effect": "water"})
    found = inspect(work, ".")
    assert [effect["aliases"] for effect in found["effects"]] == [[UUIDS[0]], [UUIDS[1]]]
    assert found["materials"][0]["effect"] == "water"
    work.write(f"{copy}.effect.meta", {"uuid": UUIDS[0]})
    assert f'two effects are named "{UUIDS[0]}"' in refusal(work, ".")


def test_a_material_of_an_absent_uuid_is_skipped(work):
    write_effect(work)
    work.write("m.mat", {"effect": UUIDS[0]})
    assert "m.mat:2:3: warning: this material is skipped" in work.run("variants", ".").stderr
    assert variants(work, ".")["materials"] == 0
