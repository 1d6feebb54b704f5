"""The JSON Schemas accept every such file that we ship, and agree with the reader."""
import json
import re

import jsonschema
import pytest

from conftest import ROOT
from effect_files import PS

PATTERNS = {"effect": "*.effect", "material": "*.mat", "project": "effectc.json"}


def schema(kind):
    return json.loads((ROOT / "schemas" / f"{kind}.schema.json").read_text())


def is_valid(kind, content):
    return jsonschema.Draft7Validator(schema(kind)).is_valid(content)


@pytest.mark.parametrize("kind", PATTERNS)
def test_every_file_in_the_repository_and_from_new(work, kind):
    jsonschema.Draft7Validator.check_schema(schema(kind))
    work.run("new")
    folders = [ROOT / name for name in ("effects", "examples", "tests", "bench", "docs", "packaging", "ci")]
    files = [path for folder in [work.folder, *folders] for path in folder.rglob(PATTERNS[kind])]
    assert len(files) > 1
    for path in files + list(ROOT.glob(PATTERNS[kind])):
        errors = list(jsonschema.Draft7Validator(schema(kind)).iter_errors(json.loads(path.read_text())))
        assert not errors, f"{path}: {errors[0].message}"


@pytest.mark.parametrize("kind, content", [
    ("effect", {}),
    ("effect", {"passes": [{"ps": "a"}]}),
    ("effect", {"passes": [{"vs": "a", "cs": "b"}]}),
    ("effect", {"passes": [{"vs": "a", "multiCompile": ["A"]}]}),
    ("effect", {"passes": [{"vs": "a", "renderStates": {"blendSrc": 4}}]}),
    ("effect", {"passes": [{"vs": "a"}], "texture": []}),
    ("material", {"renderQueue": 1}),
    ("material", {"effect": "e", "renderStates": {"cullFace": "UP"}}),
    ("project", {"targets": ["hlsl"]}),
    ("project", {"profiles": {"m": {"budgets": {"variants": 0}}}}),
])
def test_mistakes_are_rejected(kind, content):
    assert not is_valid(kind, content)


def test_the_reader_knows_every_key_that_a_schema_has(work):
    def blank(part):
        return dict.fromkeys(part["properties"])

    effect = schema("effect")
    parts = effect["definitions"]
    work.write("s.hlsl", PS)
    work.write("e.effect", {
        **blank(effect), "presets": {"P": blank(effect["properties"]["presets"]["additionalProperties"])},
        "textures": [{**blank(effect["properties"]["textures"]["items"]), "key": "_T"}],
        "passes": [{**blank(parts["pass"]), "vs": "s.hlsl", "renderStates": blank(parts["renderStates"])}]})
    work.write("m.mat", {**blank(schema("material")), "effect": "e"})
    project = schema("project")
    work.write("effectc.json", {**blank(project), "bindings": blank(project["definitions"]["bindings"])})
    assert work.run("variants").stderr == ""


@pytest.mark.parametrize("page, kind, frame", [
    ("effects", "effect", {"passes": [{"vs": "a"}]}), ("project", "project", {}), ("materials", "material", {}),
])
def test_the_manual_s_examples(page, kind, frame):
    examples = re.findall(r"```json\n(.*?)```", (ROOT / "docs" / f"{page}.md").read_text(), re.S)
    assert examples
    for example in map(json.loads, examples):
        if "presets" in example:
            assert is_valid("effect", {"abstract": True, **example})
        else:
            assert is_valid(kind, {**frame, **example}), example
