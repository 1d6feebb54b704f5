"""The stock effects and <common.inc> in a real browser, from `effectc export`."""
import functools
import html
import http.server
import json
import math
import re
import shutil
import threading

import pytest

from browser import dump_dom
from conftest import ROOT

# The last three only save time.
SOFTWARE_WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-gpu-compositing",
                  "--disable-gpu-program-cache", "--disable-angle-features=warmUpPipelineCacheAtLink"]

IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
COLOR, LIGHT, SMOOTHNESS = [0.8, 0.4, 0.2], [0, 0.6, 0.8], 0.4

# The triangle reaches the only pixel once u_world has moved it. The camera is orthographic.
JOB = {
    "effect": "Lit",
    "attributes": {
        "a_position": [[4, -1, 0], [8, -1, 0], [4, 3, 0]],
        "a_normal": [[0, 0, 1]] * 3,
        "a_tangent": [[1, 0, 0, 1]] * 3,
        "a_texCoord": [[0.5, 0.5]] * 3,
    },
    "uniforms": {
        "u_world": [1, 0, 0, -5, 0, 1, 0, 0, 0, 0, 1, 0.5, 0, 0, 0, 1],
        "u_view": IDENTITY, "u_viewInverse": IDENTITY, "u_projection": IDENTITY,
        "u_lightDir": LIGHT, "u_lightColor": [1, 1, 1],
        "_Color": COLOR + [1], "_Smoothness": [SMOOTHNESS], "_Metallic": [0.5],
    },
}


def expected_pixel():
    halfway = math.cos(math.acos(LIGHT[2]) / 2)  # both N.H and L.H, as the viewer is along the normal
    r = (1 - SMOOTHNESS) ** 2
    strength = r * r / ((halfway ** 2 * (r * r - 1) + 1.0001) ** 2 * halfway ** 2 * (4 * r + 2))
    return [255 * LIGHT[2] * ((0.04 + c) / 2 * strength + c * 0.48) for c in COLOR] + [255]


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def test_every_shader_links_and_lit_draws(work, tmp_path):
    work.build("--project", ROOT / "tests/stock/effectc.json", "--profile", "portable", "--target", "essl,essl100")
    work.run("export", "out.shadermap", "-o", "site")
    site = work.folder / "site"
    shutil.copytree(ROOT / "tests/cli/webgl", site, dirs_exist_ok=True)
    work.write("site/job.json", JOB)

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            page = dump_dom(f"http://127.0.0.1:{server.server_port}/index.html", tmp_path / "profile", *SOFTWARE_WEBGL)
        finally:
            server.shutdown()

    results = json.loads(html.unescape(re.search(r'<pre id="result">(.*?)</pre>', page, re.S)[1]))
    shader_count = len(json.loads((site / "index.json").read_text())["shaders"])
    for target in "essl", "essl100":
        result = results[target]
        assert result["failures"] == [], target
        assert result["shaders"] == shader_count > 100
        assert result["glError"] == 0
        assert result["pixel"] == pytest.approx(expected_pixel(), abs=1.5), target
