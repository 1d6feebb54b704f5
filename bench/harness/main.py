"""Runs the benchmarks and prints each figure beside its baseline, from the same run, and its target."""
import argparse
import os
import platform
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from . import archives, builds, libraries, rebuilds
from .bench import Bench, Settings
from .measure import Failure, output_of
from .table import HEADING, RULE, Row

ROOT = Path(__file__).resolve().parents[2]
IN_ORDER: list[Callable[[Bench], Iterator[Row | str]]] = [
    builds.forward, builds.spirv, builds.project, builds.scale, builds.distinct, builds.small, builds.jobs, builds.wide,
    builds.features, builds.quality, archives.size, rebuilds.unchanged, rebuilds.checkout, rebuilds.remote,
    rebuilds.comment, rebuilds.branch, archives.commands, archives.crowded, libraries.loader, libraries.draw,
]
CASES = {case.__name__: case for case in IN_ORDER}


def parse_arguments() -> argparse.Namespace:
    cases = [f"  {name:<10} {case.__doc__}" for name, case in CASES.items()]
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__, epilog="\n".join(["cases:", *cases]),
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", metavar="CASE", help="default: all")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("-j", dest="jobs", type=int, default=len(os.sched_getaffinity(0)), help="for both sides")
    parser.add_argument("--sample", type=int, default=660, metavar="N",
                        help="the most variants that the chain builds; its time is scaled up from them (default 660)")
    parser.add_argument("--quick", action="store_true", help="tiny samples and no repeats, to try the harness")
    arguments = parser.parse_args()
    for name in arguments.cases:
        if name not in CASES:
            parser.error(f"no case is called '{name}'")
    if arguments.sample < 1 or arguments.jobs < 1:
        parser.error("--sample and -j must be at least 1")
    return arguments


def describe(settings: Settings) -> str:
    models = [line.partition(":")[2].strip() for line in Path("/proc/cpuinfo").read_text().splitlines()
              if line.startswith("model name")]
    version = output_of([settings.effectc, "--version"], ROOT).decode().splitlines()[0]
    return f"{version}, -j{settings.jobs}, {models[0] if models else platform.machine()}. " \
           f"Wall time: the median of the runs that fit in {settings.seconds:g} s.\n"


def run_case(name: str, bench: Bench) -> bool:
    """Returns whether it ran and met its targets."""
    met = True
    try:
        for row in CASES[name](bench):
            print(row, flush=True)
            met &= isinstance(row, str) or row.met is not False
    except (Failure, OSError) as error:
        print(f"{name} failed: {error}", flush=True)
        return False
    return met


def main() -> int:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory(prefix="effectc-bench-") as scratch:
        sample, shrink, seconds = (8, 50, 0) if arguments.quick else (arguments.sample, 1, 4)
        bench = Bench(Settings(arguments.build.resolve(), Path(scratch), arguments.jobs, sample, shrink, seconds))
        if not bench.settings.effectc.exists():
            raise SystemExit(f"bench/run: {bench.settings.effectc} is not built")
        print(describe(bench.settings), HEADING, RULE, sep="\n", flush=True)
        results = [run_case(name, bench) for name in CASES if name in arguments.cases or not arguments.cases]
    return 0 if all(results) else 1
