"""Each folder under tests/conformance draws its colour on every back end, or is refused as it expects."""
import pytest
from PIL import Image

from conftest import ROOT

CASES = ROOT / "tests" / "conformance"
BACKENDS = ("vulkan", "gl", "gles")


def expectations(case):
    lines = (line.partition("=") for line in (case / "expect.txt").read_text().splitlines() if line[:1] != "#")
    return {key.strip(): value.split() for key, _, value in lines if value}


def needs_the_c_api(case):
    """A depth texture or a first instance. tests/unit/test_draw.c draws those cases."""
    return any(key.startswith(("depth ", "first_instance")) for key in expectations(case))


def render_options(work, expect):
    options = []
    for key, values in expect.items():
        kind, _, name = key.rpartition(" ")
        if kind == "texture":
            width, height, *texels = map(int, values)
            Image.frombytes("RGBA", (width, height), bytes(texels)).save(work.folder / f"{name}.png")
            options += ["--texture", f"{name}={name}.png"]
        elif not kind and name != "rgba":
            options += ["--set", f"{name}={','.join(values)}"]
    return options


@pytest.mark.parametrize("name", sorted(path.parent.name for path in CASES.glob("*/expect.txt")))
def test_case(work, name):
    case = CASES / name
    expect = expectations(case)
    states = {"cullOn": False, "frontFace": "CW"}
    work.write("case.effect",
               {"passes": [{"vs": str(case / "vs.hlsl"), "ps": str(case / "ps.hlsl"), "renderStates": states}]})
    built = work.run("build", "case.effect", "-I", case, "--no-cache", "-o", "case.shadermap",
                     status=1 if "error" in expect else 0)
    if "error" in expect:
        assert " ".join(expect["error"]).lower() in built.stderr.lower()
        assert ".hlsl" in built.stderr
        return
    options, want = render_options(work, expect), list(map(int, expect["rgba"]))
    for backend in () if needs_the_c_api(case) else BACKENDS:
        work.run("render", "case.shadermap", "--effect", "case", "--backend", backend, "--mesh", "none",
                 "--size", "4x4", *options, "-o", "out.png")
        for got in set(Image.open(work.folder / "out.png").convert("RGBA").getdata()):
            assert all(abs(a - b) <= 1 for a, b in zip(got, want)), f"{backend} draws {got}"
