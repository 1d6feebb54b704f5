"""Each folder under tests/conformance draws its colour on every back end, or is refused as it expects."""
import pytest

from conformance_cases import CASES, expectations, render_options
from pictures import BACKENDS, draw


def needs_the_c_api(case):
    """A depth texture or a first instance. tests/unit/test_draw.c draws those cases."""
    return any(key.startswith(("depth ", "first_instance")) for key in expectations(case))


@pytest.mark.parametrize("name", sorted(path.parent.name for path in CASES.glob("*/expect.txt")))
def test_case(work, name):
    case = CASES / name
    expect = expectations(case)
    states = {"cullOn": False, "frontFace": "CW"}
    work.write("case.effect",
               {"passes": [{"vs": str(case / "vs.hlsl"), "ps": str(case / "ps.hlsl"), "renderStates": states}]})
    built = work.run("build", "case.effect", "-I", case, "--no-cache", "-o", "out.shadermap",
                     status=1 if "error" in expect else 0)
    if "error" in expect:
        assert " ".join(expect["error"]).lower() in built.stderr.lower()
        assert ".hlsl" in built.stderr
        return
    options, want = render_options(work, expect), list(map(int, expect["rgba"]))
    for backend in () if needs_the_c_api(case) else BACKENDS:
        for got in set(draw(work, backend, *options, effect="case", size="4x4").getdata()):
            assert all(abs(a - b) <= 1 for a, b in zip(got, want)), f"{backend} draws {got}"
