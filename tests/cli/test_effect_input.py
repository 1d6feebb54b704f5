"""Files as people save them, and files that are wrong."""
import json
import re

import pytest

from conftest import FULL_SCREEN_VS
from effect_files import PS, archive, refusal, variants

CLEAN = {
    "effectc.json": '{\n"inputs": ["fx"],\n"includeFolders": ["fx/lib"],\n"clipSpace": "native"\n}\n',
    "fx/e.effect": """{
"shaderProperties": [{"key": "_A", "type": "Float", "default": [0.5]},
  {"key": "_B", "type": "Vector2", "default": [1, 2]}],
"textures": [{"key": "_T", "type": "Texture2D", "default": "white", "filter": "point"}],
"passes": [{"vs": "lib/v.hlsl", "ps": "./lib/note.hlsl", "compileFlags": ["Fog"],
  "renderStates": {"blendOn": true, "blendSrc": "SRC_ALPHA"}}]
}
""",
    "fx/mats/m.mat": """{
"effect": "../e.effect",
"shaderParams": {"_A": [2], "_B": [3, 4]},
"textures": {"_T": "art/wood.png"},
"renderStates": {"cullFace": "FRONT"}
}
""",
}
ENUMS = r'"(Float|Vector2|Texture2D|white|point|Fog|SRC_ALPHA|FRONT|native)"'

HABITS = {
    "bom": lambda text: "\ufeff" + text,
    "utf-16": lambda text: text.encode("utf-16"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "one line": lambda text: text.replace("\n", ""),
    "comments": lambda text: "// \"a\" {\n" + text.replace(",\n", ", // it's, \"b\n/* c, ] \n */") + "// end",
    "latin-1 comment": lambda text: b"/* caf\xe9 */" + text.encode(),
    "trailing commas": lambda text: re.sub(r'(["\d\]}e])(\s*)(?=[\]}])', r"\1, /**/\2", text),
    "backslashes": lambda text: text.replace("/", "\\\\"),
    "single backslashes": lambda text: text.replace("/", "\\"),
    "letter case of enums": lambda text: re.sub(ENUMS, lambda match: match[0].swapcase(), text),
    "spaces in values": lambda text: re.sub(r': "([^"]*)"', r': " \1 "', text),
    "bare numbers": lambda text: re.sub(r"\[([\d.]+)\]", r"\1", text),
    "quoted values": lambda text: text.replace("[2]", '"2"').replace("true", '"true"'),
    "key order": lambda text: json.dumps(json.loads(text, object_pairs_hook=lambda pairs: dict(pairs[::-1]))),
    "nulls": lambda text: text.replace('"textures"', '"renderQueue": null, "textures"').replace(
        '"renderQueue": null, "textures": [', '"name": null, "textures": ['),
}


def write_project(work, folder, habit=str):
    for name, text in CLEAN.items():
        work.write(f"{folder}/{name}", habit(text))
    work.write(f"{folder}/fx/lib/v.hlsl", FULL_SCREEN_VS)
    work.write(f"{folder}/fx/lib/note.hlsl", PS)


@pytest.mark.parametrize("habit", HABITS)
def test_habits_give_the_clean_archive(work, habit):
    write_project(work, "clean")
    write_project(work, "mein Spiel/着色器", HABITS[habit])
    assert archive(work, "--project", "mein Spiel/着色器", "-Werror") == archive(work, "--project", "clean", "-Werror")


def test_wrong_letter_case_resolves_with_a_warning_unless_ambiguous(work):
    write_project(work, "clean")
    write_project(work, "p", lambda text: text.replace("lib/v", "LIB/V").replace('"fx"', '"FX"').replace("e.e", "E.e"))
    assert archive(work, "--project", "p") == archive(work, "--project", "clean")
    assert work.run("variants", "--project", "p").stderr.count("has the wrong letter case") == 3
    work.write("p/fx/lib/V.HLSL", FULL_SCREEN_VS)
    assert "several files differ" in refusal(work, "--project", "p")


def test_unknown_keys_are_warnings_with_the_nearest(work):
    work.effect("e", PS, multiCompil=[], renderStates={"depthTest": True},
                effect={"comment": "注", "hideInEdtior": True, "editorInfo": {"assetVersion": 2}, "Textures": []})
    said = work.run("variants", ".").stderr
    assert set(re.findall(r'warning: unknown key "(\w+)".*mean "(\w+)"', said)) == {
        ("multiCompil", "multiCompile"), ("depthTest", "depthTestOn"), ("Textures", "textures")}
    assert said.count("warning") == 3


@pytest.mark.parametrize("text, place, message", [
    ("", "1:1", "the file is empty"),
    ("[]", "1:1", "should hold a JSON object"),
    ("{}", "1:1", 'needs "passes"'),
    ('{"passes": []}', "1:12", "at least one pass"),
    ('{\n  "passes": [\n', "2:14", "ends before"),
    ('{\n  "name": "a"\n  "passes": []\n}', "3:3", "expected ','"),
    ("{ passes: [] }", "1:3", "double quotes"),
    ("{ 'passes': [] }", "1:3", "double quotes"),
    ('{"name": True}', "1:10", "double quotes"),
    ('{"passes": [,]}', "1:13", "unexpected character"),
    ('{"name": "a\n}', "1:10", "no closing quote"),
    ('{} /* x', "1:4", "comment has no end"),
    ('{} {}', "1:4", "invalid JSON"),
    ('{"name": "a\\u0000b"}', "1:12", "cannot hold"),
    ('{"name": "a\\ud83d"}', "1:12", "half of a surrogate pair"),
    ('{"passes": [{"vs": "C:\\game\\\\"}]}', "1:20", 'cannot find "C:/game"'),
    ('{"a": ' + "[" * 100000, "1:70", "limit of 64"),
    ('{"name": "a",\n /* c */ "name": "b"}', "2:18", 'duplicate key "name"; it is first given on line 1'),
    ('{"defines": {%s,\n"K3": 1}}' % ",".join(f'"K{i}": 1' for i in range(20)), "2:7", 'duplicate key "K3"'),
    ('{"passes": [{"vs": "gone.hlsl"}]}', "1:20", 'cannot find "gone.hlsl"'),
    ('{"passes": [{"vs": "<gone.hlsl>"}]}', "1:20", "no built-in file"),
    ('{"passes": [{"vs": 3}]}', "1:20", '"vs" should be text'),
    ('{"passes": [{"ps": "s.hlsl"}]}', "1:13", 'needs "vs"'),
    ('{"passes": [{"vs": "s.hlsl", "cs": "s.hlsl"}]}', "1:13", "cannot also have"),
    ('{"passes": [{"vs": "s.hlsl", "vsEntry": "a b"}]}', "1:41", "the name of a function"),
    ('{"passes": [{"vs": "s.hlsl", "renderStates": {"cullFace": "UP"}}]}', "1:59", 'NONE, FRONT, BACK, not "UP"'),
    ('{"passes": [{"vs": "s.hlsl", "renderStates": {"cullFace": 2}}]}', "1:59", "one of NONE, FRONT, BACK"),
    ('{"passes": [{"vs": "s.hlsl", "renderStates": {"stencilRef": 256}}]}', "1:61", "from 0 to 255"),
    ('{"shaderProperties": [{"key": "a", "type": "Float", "default": [1, 2]}]}', "1:64", "its type holds 1"),
    ('{"shaderProperties": [{"key": "a", "type": "Float", "default": 1e39}]}', "1:64", "32-bit float"),
    ('{"textures": [{"key": "a"}, {"key": "a"}]}', "1:37", 'duplicate key "a"'),
    ('{"extends": "e.effect"}', "1:13", "in a circle"),
], ids=lambda value: value[:24])
def test_errors_give_line_and_column(work, text, place, message):
    work.write("s.hlsl", PS)
    work.write("e.effect", text)
    error = refusal(work, "e.effect")
    assert error.startswith(f"e.effect:{place}: error: ") and message in error


def test_an_oversized_file_is_refused(work):
    with open(work.folder / "e.effect", "wb") as file:
        file.truncate(1 << 32)
    assert "16 MiB" in refusal(work, ".")


def test_two_effects_of_one_name(work):
    work.effect("a/e", PS)
    work.effect("b/e", PS)
    assert [effect["name"] for effect in variants(work, ".")["effects"]] == ["a/e", "b/e"]
    assert 'two effects are named "e"; the other is a/e.effect' in refusal(work, "a", "b")
    work.effect("a/f", PS, effect={"name": "e"})
    assert 'two effects are named "e"' in refusal(work, "a")


def test_folders_are_searched_once_and_foreign_files_skipped(work):
    compiled = {"passes": [{"macros": {}, "variants": {"0": 0}}], "shaders": []}
    work.effect("assets/.buildin/E", PS).rename(work.folder / "assets/.buildin/E.EFFECT")
    work.write("temp/1.effect", compiled)
    work.write("unity/a.mat", "%YAML 1.1\n--- !u!21\n")
    work.write("unity/b.mat", b"\0\0\1\2")
    work.write("assets/empty.mat", {"editorInfo": {"assetVersion": 2}})
    work.write("assets/._E.effect", b"\0\5")
    work.write("node_modules/x.effect", "not ours")
    (work.folder / "assets/loop").symlink_to("..")
    done = work.run("variants", ".", "assets/.buildin/E.EFFECT", "--json")
    assert [effect["name"] for effect in json.loads(done.stdout)["effects"]] == ["assets/.buildin/E"]
    assert done.stderr.count(": note: skipped") == 4
    assert "compiled effect" in refusal(work, "temp/1.effect")


def test_bad_inputs(work):
    assert "there is no effect to build" in refusal(work, ".")
    assert refusal(work, "gone.effect").startswith("gone.effect: error: there is no such file")
    assert "an input is an .effect" in refusal(work, work.write("s.hlsl", PS).name)


@pytest.mark.parametrize("keys, ending", [
    ({"fs": "a"}, 'did you mean "ps"?'),
    ({"keywords": []}, 'did you mean "multiCompile"?'),
    ({"renderStates": {"ZWrite": False}}, 'did you mean "depthWrite"?'),
    ({"gs": "a"}, "the keys here are lightMode, vs, ps, cs,"),
])
def test_an_unknown_key_always_leads_to_a_known_one(work, keys, ending):
    work.effect("e", PS, **keys)
    assert f"is ignored; {ending}" in work.run("variants", ".").stderr


def test_enums_as_unity_spells_them(work):
    work.effect("e", PS, renderStates={"blendDst": "ONE_MINUS_SRC_ALPHA", "cullFace": "NONE"})
    clean = archive(work, ".")
    work.effect("e", PS, renderStates={"blendDst": "OneMinusSrcAlpha", "cullFace": "Off"})
    assert archive(work, ".") == clean


@pytest.mark.parametrize("kind, message", [("Range", "Matrix4x4, Int, Color, not"), ("Texture2D", 'under "textures"')])
def test_a_wrong_property_type(work, kind, message):
    work.effect("e", PS, effect={"shaderProperties": [{"key": "_A", "type": kind}]})
    assert message in refusal(work, ".")
