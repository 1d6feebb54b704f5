"""The cases that weigh archives and the loader, and time the commands that read them."""
import hashlib
import shutil
from collections.abc import Iterator
from pathlib import Path

from . import workloads
from .bench import Bench, Workload
from .measure import output_of
from .table import Row, as_bytes, as_time, bytes_within


def _size(workload: Workload) -> int:
    return workload.built().archive.stat().st_size


def size(bench: Bench) -> Iterator[Row]:
    """the sizes of archives and of the loader"""
    ours, chain = _size(bench.forward), bench.forward.chain
    if chain.scale == 1:
        theirs = chain.packed_size()
        yield Row("forward, archive", as_bytes(ours), f"{as_bytes(theirs)} (chain, tar, zstd -19)",
                  f"1/{theirs / ours:.1f}", "at most 1/12", ours * 12 <= theirs)
    else:
        yield Row("forward, archive", as_bytes(ours), "none: the chain built a sample")
    yield bytes_within("wide, archive", _size(bench.wide), ours, "forward", 5)
    yield Row(f"project ({bench.project_size} effects), archive", as_bytes(_size(bench.project)))
    sizes = output_of(["size", "--totals", "libshadermap-code.a"], bench.settings.build_folder)
    code = sum(map(int, sizes.splitlines()[-1].split()[:2]))
    yield Row("loader, code and data", as_bytes(code), target="under 40 KB", met=code < 40_000)


def _time_commands(name: str, workload: Workload, effect: str) -> Iterator[Row]:
    archive = workload.built().archive
    commands: dict[str, list[str | Path]] = {
        "variants": ["sources"],
        "inspect": [archive],
        "dump": [archive, "--effect", effect, "--stage", "ps", "--target", "glsl", "--nearest"],
        "verify": [archive],
        "diff": [archive, archive],
        "header": [archive, "-o", "shaders.h"],
        "report": [archive, "-o", "report.html"],
    }
    for command, arguments in commands.items():
        yield Row(f"{command}, {name}", as_time(workload.time(command, *arguments)))


def commands(bench: Bench) -> Iterator[Row]:
    """every other command, on tiny and on large inputs"""
    count = 5000 // bench.settings.shrink
    materials = bench.workload(workloads.features, materials=count)
    yield Row(f"build, {count} materials, cold", as_time(materials.cold_seconds))
    yield Row(f"build, {count} materials, nothing changed", as_time(materials.median(materials.build)))
    headers = 200 // bench.settings.shrink
    tree = bench.workload(workloads.include_tree, headers=headers)
    yield Row(f"build, forward with {headers * 100} more lines", as_time(tree.cold_seconds),
              f"{as_time(bench.forward.cold_seconds)} (forward)")
    for name, workload, effect in (("one variant", bench.small, "small"), ("wide", bench.wide, "wide"),
                                   ("project", bench.project, "m0"), (f"{count} materials", materials, "features")):
        yield from _time_commands(name, workload, effect)
    for backend in ("vulkan", "gl", "gles"):
        seconds = bench.small.time("render", bench.small.archive, "--effect", "small", "--backend", backend,
                                   "-o", "small.png")
        yield Row(f"render, one variant, {backend}", as_time(seconds))


def crowded(bench: Bench) -> Iterator[Row]:
    """a cache with 200,000 entries"""
    workload, count = bench.workload(workloads.small).built(), 200_000 // bench.settings.shrink
    alone = workload.median(workload.build)
    entry = min(workload.cache.rglob("*.efc"), key=lambda path: path.stat().st_size)
    for number in range(count):
        key = hashlib.blake2b(str(number).encode(), digest_size=16).hexdigest()
        shelf = entry.parent.parent / key[0]
        shelf.mkdir(exist_ok=True)
        shutil.copyfile(entry, shelf / f"{key}.efc")
    yield Row(f"build, nothing changed, {count} entries", as_time(workload.median(workload.build)),
              f"{as_time(alone)} (own entries only)")
    for action in ("stats", "trim"):
        seconds = workload.time("cache", action, "--cache-dir", workload.cache)
        yield Row(f"cache {action}, {count} entries", as_time(seconds))
