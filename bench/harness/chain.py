"""The build that people use today: ninja, with a process of glslc -O or spirv-cross for each stage and target.

Only `multiCompile` is expanded, so it takes effects without `compileFlags`."""
import itertools
import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from .measure import output_of, seconds_of

CROSS = {"glsl": "--version 330 --no-420pack-extension", "essl": "--es --version 300", "msl": "--msl"}
STAGES = {"vs": "vert", "ps": "frag"}
RULES = """\
rule glslc
  command = glslc -x hlsl -fshader-stage=$stage -fentry-point=Main -fauto-bind-uniforms -O $flags $
      -MD -MF $out.d $in -o $out
  depfile = $out.d
  deps = gcc
rule cross
  command = spirv-cross $in $flags --output $out
"""


@dataclass(frozen=True)
class Variant:
    effect: str
    pass_index: int
    number: int
    keywords: list[str]
    sources: dict[str, Path]  # by stage

    def stem(self, stage: str) -> str:
        return f"{self.effect}/{self.pass_index}-{self.number}.{STAGES[stage]}"


def variants_of(effect: Path) -> Iterator[Variant]:
    for index, pass_ in enumerate(json.loads(effect.read_text())["passes"]):
        sources = {stage: (effect.parent / pass_[stage]).resolve() for stage in STAGES}
        for number, choice in enumerate(itertools.product(*pass_.get("multiCompile", []))):
            yield Variant(effect.stem, index, number, [name for name in choice if name.strip("_")], sources)


def _edges(variant: Variant, targets: Sequence[str]) -> Iterator[str]:
    flags = " ".join(f"-D{name}=1" for name in variant.keywords)
    for stage, source in variant.sources.items():
        stem, path = variant.stem(stage), str(source).replace("$", "$$").replace(" ", "$ ").replace(":", "$:")
        yield f"build {stem}.spv: glslc {path}\n  stage = {STAGES[stage]}\n  flags = {flags}\n"
        for target in targets:
            yield f"build {stem}.{target}: cross {stem}.spv\n  flags = {CROSS[target]}\n"


class Chain:
    """Builds the effects in `sources` into `folder`. Of more than `limit` variants it builds a seeded sample."""

    def __init__(self, sources: Path, folder: Path, jobs: int, limit: int, targets: Sequence[str] = tuple(CROSS)):
        everything = [variant for effect in sorted(sources.glob("*.effect")) for variant in variants_of(effect)]
        self.variants = random.Random(0).sample(everything, limit) if len(everything) > limit else everything
        self.scale = len(everything) / len(self.variants)
        self.label = "chain" if self.scale == 1 else f"chain, scaled from {limit} of {len(everything)} variants"
        self.folder, self.jobs = folder, jobs
        folder.mkdir()
        edges = [edge for variant in self.variants for edge in _edges(variant, targets)]
        (folder / "build.ninja").write_text(RULES + "".join(edges))
        self.cold_seconds = self.build()

    def run_ninja(self) -> float:
        return seconds_of(["ninja", f"-j{self.jobs}"], self.folder)

    def build(self) -> float:
        """The time to bring it up to date, scaled to all the variants."""
        return self.run_ninja() * self.scale

    def rebuild(self) -> float:
        output_of(["ninja", "-t", "clean"], self.folder)
        return self.build()

    def packed_size(self) -> int:
        """Its output under tar and zstd -19."""
        names = sorted({variant.effect for variant in self.variants})
        output_of(["tar", "--sort=name", "--mtime=@0", "-cf", "output.tar", *names], self.folder)
        return len(output_of(["zstd", "-19", "--stdout", "output.tar"], self.folder))
