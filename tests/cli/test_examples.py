"""The programs in examples/, and the one in docs/draw.md."""
import contextlib
import math
import os
import re
import struct
import subprocess
import time

import pytest
from PIL import Image

from conftest import EFFECTC, ROOT

PROGRAMS = EFFECTC.parent / "examples"


def run(*command):
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True, timeout=240).stdout


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def test_own_gl_draws_the_variant_that_it_is_asked_for(work):
    work.build(ROOT / "examples/assets/Ripples.effect")
    for keywords, sources in (([], [(-0.25, 0.25)]), (["TWO_SOURCES"], [(-0.25, 0.25), (0.25, -0.25)])):
        run(PROGRAMS / "own_gl", work.folder / "out.shadermap", work.folder / "out.png", *keywords)
        image = Image.open(work.folder / "out.png")
        for x, y in ((190, 190), (100, 333), (400, 301)):
            distances = [math.dist(((x + 0.5) / 256 - 1, 1 - (y + 0.5) / 256), source) for source in sources]
            share = min(max(0.5 + 0.5 * sum(math.cos(40 * d) * math.exp(-d) for d in distances), 0), 1)
            assert image.getpixel((x, y))[1] == pytest.approx(255 * (0.1 + 0.8 * share), abs=2)


def test_the_four_cameras_draw_the_picture_in_the_docs(work):
    work.build(ROOT / "examples/assets", "--target", "spirv")
    run(PROGRAMS / "cameras", work.folder / "out.shadermap", work.folder / "out.png", "vulkan", 160)
    image = Image.open(work.folder / "out.png").convert("RGB")

    def from_above(x, z):
        """The right half shows 8.4 units in its 160 rows."""
        return image.getpixel((round(270 + x * 160 / 8.4), round(80 + z * 160 / 8.4)))

    red, green, blue = from_above(2.3, -0.7)
    assert red > 2 * green and red > 2 * blue, "the lacquered sphere"
    assert sum(from_above(1.2, -2.2)) < 0.7 * sum(from_above(-3, 0)), "a light tile in shadow, and one lit"
    on_light, on_dark = from_above(2.2, 2.2), from_above(2.75, 2.2)
    assert on_light[1] > on_light[0] > on_dark[0] + 15, "tiles show through the green glass"

    published = Image.open(ROOT / "docs/images/cameras.png").convert("RGB")
    coarse = [picture.resize((45, 20), Image.BOX).tobytes() for picture in (image, published)]
    assert max(abs(a - b) for a, b in zip(*coarse)) < 24


def screen_pixel(path, x, y):
    """From the XWD file in which Xvfb keeps its screen."""
    data = path.read_bytes()
    header = struct.unpack(">25I", data[:100])
    at = header[0] + 12 * header[19] + y * header[12] + 4 * x
    return tuple(reversed(data[at:at + 3]))


def test_the_window_shows_an_upright_picture_and_reloads(work):
    def build(top, bottom):
        work.effect("live", f"float4 Main(float y : HEIGHT) : SV_Target {{ return y > 0 ? {top} : {bottom}; }}",
                    "float4 Main(float3 p : POSITION, out float y : HEIGHT) : SV_Position"
                    "{ y = p.y; return float4(p.xy, 0.5, 1); }")
        work.build("live.effect", "--target", "glsl")

    def wait_for(window, top, bottom):
        deadline, seen = time.monotonic() + 60, None
        while seen != [top, bottom]:
            assert window.poll() is None and time.monotonic() < deadline, seen
            time.sleep(0.1)
            seen = [screen_pixel(work.folder / "Xvfb_screen0", 320, y) for y in (120, 360)]

    build("float4(1, 0, 0, 1)", "float4(0, 1, 0, 1)")
    with running("Xvfb", "-displayfd", 1, "-screen", 0, "640x480x24", "-nolisten", "tcp", "-fbdir", work.folder,
                 stdout=subprocess.PIPE, text=True) as server:
        environment = {**os.environ, "DISPLAY": f":{int(server.stdout.readline())}"}
        with running(PROGRAMS / "window", work.folder / "out.shadermap", "live", env=environment) as window:
            wait_for(window, (255, 0, 0), (0, 255, 0))
            build("float4(0, 0, 1, 1)", "float4(1, 1, 0, 1)")
            wait_for(window, (0, 0, 255), (255, 255, 0))


def test_the_program_in_the_docs_draws_a_lit_sphere(work):
    source = work.write("sphere.c", re.search(r"```c\n(.*?)```", (ROOT / "docs/draw.md").read_text(), re.S)[1])
    libraries = [*(ROOT / "src/draw").glob("*.c"), *(ROOT / "src/shadermap").glob("*.c")]
    run("cc", "-std=c11", "-D_GNU_SOURCE", "-Wall", "-Werror", "-I", ROOT / "include", "-I", ROOT / "src", source,
        *libraries, "-lepoxy", "-lzstd", "-lxxhash", "-lm", "-ldl", "-o", work.folder / "sphere")
    work.build(ROOT / "effects/Lit.effect", "--target", "spirv")
    run(work.folder / "sphere", work.folder / "out.shadermap", work.folder / "sphere.ppm")
    image = Image.open(work.folder / "sphere.ppm")
    lit, shaded = image.getpixel((100, 100)), image.getpixel((170, 170))
    assert image.getpixel((0, 0)) == (0, 0, 0) and lit[0] > shaded[0] > 0 and lit[0] > lit[2]
