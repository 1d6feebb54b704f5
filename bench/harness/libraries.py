"""The cases that are C programs in bench/. Each prints a table of its own."""
from collections.abc import Iterator
from pathlib import Path

from . import workloads
from .bench import Bench
from .measure import output_of

EFFECTS = Path(__file__).resolve().parents[2] / "effects"


def _run(bench: Bench, name: str, *arguments: Path) -> str:
    folder = bench.settings.build_folder
    output_of(["ninja", f"bench/{name}"], folder)
    return "\n" + output_of([folder / "bench" / name, *arguments], bench.settings.scratch).decode()


def loader(bench: Bench) -> Iterator[str]:
    """opening archives, finding variants and fetching code"""
    sizes = (bench.forward, bench.wide, bench.project, bench.workload(workloads.project, count=10 * bench.project_size))
    yield _run(bench, "loader", *(workload.built().archive for workload in sizes))


def draw(bench: Bench) -> Iterator[str]:
    """the draw library's calls"""
    archive = bench.settings.scratch / "lit.shadermap"
    output_of([bench.settings.effectc, "build", "Lit.effect", "--target", "spirv", "--no-cache", "-o", archive],
              EFFECTS)
    yield _run(bench, "draw", archive)
