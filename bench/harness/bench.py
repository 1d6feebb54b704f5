"""What the cases share: settings, workloads, and measurements that several of them need."""
import json
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from . import workloads
from .chain import Chain
from .measure import Command, median_of, output_of, peak_bytes_of, seconds_of


@dataclass(frozen=True)
class Settings:
    build_folder: Path
    scratch: Path
    jobs: int
    sample: int  # the most variants that the chain builds
    shrink: int  # what the sizes of the generated workloads are divided by
    seconds: float  # how long a short timing is repeated for

    @property
    def effectc(self) -> Path:
        return self.build_folder / "effectc"


class Workload:
    """A folder of sources, with an archive and a cache beside it."""

    def __init__(self, settings: Settings, name: str, write: Callable[[Path], None]):
        self.settings, self.folder = settings, Path(tempfile.mkdtemp(prefix=name, dir=settings.scratch))
        self.sources, self.archive = self.folder / "sources", self.folder / f"{name}.shadermap"
        self.cache = self.folder / "cache"
        write(self.sources)

    def command(self, *options: str) -> Command:
        jobs = [] if "-j" in options else ["-j", str(self.settings.jobs)]
        return [self.settings.effectc, "build", "sources", "-o", self.archive, "--cache-dir", self.cache,
                "--stats-json", "stats.json", *jobs, *options]

    def build(self, *options: str) -> float:
        return seconds_of(self.command(*options), self.folder)

    def forget(self) -> None:
        shutil.rmtree(self.cache, ignore_errors=True)
        self.archive.unlink(missing_ok=True)

    def median(self, measure: Callable[[], float]) -> float:
        return median_of(measure, self.settings.seconds)

    def cold(self, *options: str) -> float:
        """The time of a build with an empty cache, which it fills."""
        def once() -> float:
            self.forget()
            return self.build(*options)
        return self.median(once)

    def cold_peak_bytes(self) -> int:
        self.forget()
        return peak_bytes_of(self.command(), self.folder)

    def statistic(self, name: str) -> int:
        """From the last build."""
        return int(json.loads((self.folder / "stats.json").read_text())[name])

    def run(self, *arguments: str | Path) -> bytes:
        return output_of([self.settings.effectc, *arguments], self.folder)

    def time(self, *arguments: str | Path) -> float:
        return self.median(partial(seconds_of, [self.settings.effectc, *arguments], self.folder))

    @cached_property
    def cold_seconds(self) -> float:
        """With default options."""
        return self.cold()

    def built(self) -> "Workload":
        self.build()
        return self

    @cached_property
    def chain(self) -> Chain:
        return Chain(self.sources, self.folder / "chain", self.settings.jobs, self.settings.sample)


class Bench:
    """Makes each workload when it is first needed."""

    def __init__(self, settings: Settings):
        self.settings = settings
        self.project_size = 100 // settings.shrink

    def workload(self, write: Callable[..., None], **sizes: int) -> Workload:
        name = "-".join([write.__name__, *map(str, sizes.values())])
        return Workload(self.settings, name, partial(write, **sizes))

    @cached_property
    def forward(self) -> Workload:
        return self.workload(workloads.forward)

    @cached_property
    def wide(self) -> Workload:
        return self.workload(workloads.wide)

    @cached_property
    def project(self) -> Workload:
        return self.workload(workloads.project, count=self.project_size)

    @cached_property
    def small(self) -> Workload:
        return self.workload(workloads.small)

    @cached_property
    def distinct(self) -> Workload:
        return self.workload(workloads.distinct)
