"""The folders under tests/conformance, and what their expect.txt says."""
from PIL import Image

from conftest import ROOT

CASES = ROOT / "tests" / "conformance"


def expectations(case):
    lines = (line.partition("=") for line in (case / "expect.txt").read_text().splitlines() if line[:1] != "#")
    return {key.strip(): value.split() for key, _, value in lines if value}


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
