"""What every command-line test shares: the program under test and a private folder to run it in."""
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
EFFECTC = Path(os.environ.get("EFFECTC", ROOT / "build" / "effectc")).resolve()

# A shell starts a background job with SIGINT ignored, which effectc would inherit and respect.
signal.signal(signal.SIGINT, signal.default_int_handler)

FULL_SCREEN_VS = """float4 Main(uint id : SV_VertexID) : SV_Position
{
    return float4(id == 2 ? 3.0 : -1.0, id == 1 ? 3.0 : -1.0, 0.5, 1.0);
}
"""


class Workspace:
    """A folder with a cache of its own, in which effectc runs."""

    def __init__(self, folder, cache):
        self.folder, self.cache = folder, cache
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(("EFFECTC_", "MAKEFLAGS"))}
        self.env["EFFECTC_CACHE_DIR"] = str(cache)

    def write(self, name, content):
        """Write text, bytes, or anything else as JSON."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, (str, bytes)):
            content = json.dumps(content, indent=2)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def effect(self, name, ps, vs=FULL_SCREEN_VS, effect=None, **pass_keys):
        """Write a one-pass effect that draws both faces, with its two shaders."""
        self.write(f"{name}.vs.hlsl", vs)
        self.write(f"{name}.ps.hlsl", ps)
        stem = Path(name).name
        pass_ = {"vs": f"{stem}.vs.hlsl", "ps": f"{stem}.ps.hlsl", "renderStates": {"cullOn": False}, **pass_keys}
        return self.write(f"{name}.effect", {"passes": [pass_], **(effect or {})})

    def run(self, *args, status=0, env=None, text=True, timeout=120):
        """Run effectc and check its exit status, unless `status` is None."""
        done = subprocess.run([EFFECTC, *map(str, args)], cwd=self.folder, env={**self.env, **(env or {})},
                              capture_output=True, timeout=timeout, errors="replace" if text else None)
        assert status is None or done.returncode == status, f"exit {done.returncode}: {done.stderr}"
        return done

    def build(self, *args, output="out.shadermap", **options):
        """Build, and return the statistics."""
        self.run("build", *args, "-o", output, "--stats-json", "stats.json", **options)
        return json.loads((self.folder / "stats.json").read_text())

    def reflections(self, archive="out.shadermap", target="spirv", effect=0, pass_number=0):
        """For each variant of a pass, by the set of its keywords: each stage's reflection."""
        found = json.loads(self.run("inspect", archive, "--json").stdout)
        return {frozenset(variant["keywords"]): {
            stage: found["reflections"][found["shaders"][variant[stage]][target]["reflection"]]
            for stage in ("vs", "ps", "cs") if stage in variant
        } for variant in found["effects"][effect]["passes"][pass_number]["variants"]}


@pytest.fixture
def work(tmp_path):
    (tmp_path / "work").mkdir()
    return Workspace(tmp_path / "work", tmp_path / "cache")
