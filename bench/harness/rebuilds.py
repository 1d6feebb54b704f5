"""The cases that time builds of `forward` with a warm cache."""
import itertools
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from . import workloads
from .bench import Bench, Workload
from .measure import Failure
from .table import Row, at_most, faster

NGINX_CONFIG = Path(__file__).resolve().parents[2] / "cache" / "nginx.conf"
# Longer than any file system's tick, so that a build need not distrust the times of the sources.
SETTLING_SECONDS = 2.5


def unchanged(bench: Bench) -> Iterator[Row]:
    """nothing changed"""
    workload = bench.forward
    chain = workload.chain
    chain.build()
    time.sleep(SETTLING_SECONDS)
    ours = workload.median(workload.built().build)
    name = "ninja" if chain.scale == 1 else f"ninja, on {len(chain.variants)} variants only"
    yield faster("forward, nothing changed", ours, workload.median(chain.run_ninja), name, 2)


def _from_cache(what: str, workload: Workload, seconds: float, bench: Bench, times: float) -> Iterator[Row]:
    yield faster(what, seconds, bench.forward.chain.cold_seconds, f"cold {bench.forward.chain.label}", times)
    yield at_most("  programs compiled", workload.statistic("compiled"), 0)


def checkout(bench: Bench) -> Iterator[Row]:
    """a fresh checkout in another folder"""
    first = bench.workload(workloads.forward).built()
    copies = []

    def once() -> float:
        copies.append(bench.workload(workloads.forward))
        shutil.copytree(first.cache, copies[-1].cache)
        return copies[-1].build()
    seconds = first.median(once)
    yield from _from_cache("forward, fresh checkout, warm cache", copies[-1], seconds, bench, 300)


def _edit(bench: Bench, what: str, old: str, new: str, programs: int, times: float) -> Iterator[Row]:
    """`new` holds {n}, which differs each time, so that no edit has been seen before."""
    workload, chain, numbers = bench.forward.built(), bench.forward.chain, itertools.count(1)
    header = workload.sources / "lib" / "lighting.hlsl"
    original = header.read_text()
    if old not in original:
        raise Failure(f"{header.name} no longer holds '{old}'")

    def once() -> float:
        header.write_text(original.replace(old, new.format(n=next(numbers))))
        return workload.build()
    ours, compiled = workload.median(once), workload.statistic("compiled")
    yield faster(what, ours, chain.build(), chain.label, times)
    yield at_most("  programs compiled", compiled, programs)
    header.write_text(original)


def comment(bench: Bench) -> Iterator[Row]:
    """a comment, blank lines and an unused function added to a shared header"""
    yield from _edit(bench, "forward, comment and unused code edited", "float3 AddFog(",
                     "// Note {n}.\n\nfloat Unused(float x) {{ return x * {n}.0; }}\n\nfloat3 AddFog(", 0, 150)


def branch(bench: Bench) -> Iterator[Row]:
    """an edit inside the FOG_EXP2 branch"""
    yield from _edit(bench, "forward, FOG_EXP2 branch edited", "depth * FogRange.z",
                     "depth * FogRange.z * 1.{n}1", 72, 50)


@contextmanager
def _nginx(folder: Path) -> Iterator[str]:
    """Serves the project's own configuration on a free loopback port, and gives its address."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    folder.mkdir()
    config = folder / "nginx.conf"
    config.write_text(NGINX_CONFIG.read_text().replace("127.0.0.1:8080", f"127.0.0.1:{port}"))
    # One process, as whoever runs this, so that it can write to the private scratch folder.
    command = [shutil.which("nginx") or "/usr/sbin/nginx", "-p", str(folder), "-c", str(config), "-e", "stderr",
               "-g", "daemon off; master_process off;"]
    with subprocess.Popen(command) as server:
        try:
            while not (folder / "nginx.pid").exists():
                if server.poll() is not None:
                    raise Failure("nginx did not start")
                time.sleep(0.01)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def remote(bench: Bench) -> Iterator[Row]:
    """an empty local cache and a warm nginx"""
    workload = bench.workload(workloads.forward)
    with _nginx(workload.folder / "server") as address:
        workload.build("--remote-cache", address)
        seconds = workload.cold("--remote-cache", address)
    yield from _from_cache("forward, empty local cache, warm nginx", workload, seconds, bench, 100)
