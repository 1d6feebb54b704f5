"""The cases that time cold builds and weigh their code."""
from array import array
import statistics
from collections.abc import Iterator

from . import workloads
from .bench import Bench, Workload
from .chain import STAGES, Chain
from .table import Row, as_bytes, as_time, at_most, bytes_within, faster, time_within, within

OP_FUNCTION, HEADER_WORDS = 54, 5


def _against_chain(what: str, workload: Workload, times: float) -> Row:
    return faster(what, workload.cold_seconds, workload.chain.cold_seconds, workload.chain.label, times)


def forward(bench: Bench) -> Iterator[Row]:
    """`forward`, cold, to four targets"""
    yield _against_chain("forward, cold, four targets (goal: 40x)", bench.forward, 25)
    yield at_most("forward, distinct programs", bench.forward.statistic("programs"), 240)


def spirv(bench: Bench) -> Iterator[Row]:
    """`forward`, cold, to SPIR-V alone"""
    workload = bench.workload(workloads.forward)
    chain = Chain(workload.sources, workload.folder / "chain", bench.settings.jobs, bench.settings.sample, targets=[])
    yield faster("forward, cold, SPIR-V alone", workload.cold("--target", "spirv"), chain.cold_seconds, chain.label, 20)


def project(bench: Bench) -> Iterator[Row]:
    """100 effects that share a library, cold and after one edit"""
    workload = bench.project
    yield _against_chain(f"project ({bench.project_size} effects), cold", workload, 30)
    shader = workload.built().sources / "m1.pixel.hlsl"

    def edit() -> float:
        shader.write_text(shader.read_text().replace("    return ", "    color.r += 0.01;\n    return "))
        return workload.build()
    original = shader.read_text()
    yield faster("project, one shader edited", workload.median(edit), workload.cold_seconds, "our cold build", 25)
    shader.write_text(original)


def scale(bench: Bench) -> Iterator[Row]:
    """1,000 effects against 100"""
    few, count = bench.project_size, 10 * bench.project_size
    many = bench.workload(workloads.project, count=count)
    yield time_within(f"{count} effects, time", many.cold_seconds, bench.project.cold_seconds, f"{few} effects", 11)
    yield bytes_within(f"{count} effects, memory", many.cold_peak_bytes(), bench.project.cold_peak_bytes(),
                       f"{few} effects", 4)


def distinct(bench: Bench) -> Iterator[Row]:
    """an effect whose every variant has its own pixel program"""
    yield _against_chain("all pixel programs distinct, cold", bench.distinct, 8)


def small(bench: Bench) -> Iterator[Row]:
    """one variant, start-up included"""
    workload = bench.small
    yield faster("one variant, cold", workload.cold_seconds, workload.median(workload.chain.rebuild), "chain", 2)


def jobs(bench: Bench) -> Iterator[Row]:
    """-j2 against -j1"""
    # In turns, since a machine's speed drifts by more than the few percent that this looks for.
    rounds = [(bench.forward.cold("-j", "1"), bench.forward.cold("-j", "2")) for _ in range(5)]
    one, two = (statistics.median(times) for times in zip(*rounds))
    yield faster("forward, -j2", two, one, "-j1", 1.85)
    yield Row("forward, serial share by Amdahl's law", f"{2 * two / one - 1:.1%}")


def wide(bench: Bench) -> Iterator[Row]:
    """1,327,104 variants"""
    yield time_within("wide, cold", bench.wide.cold_seconds, bench.forward.cold_seconds, "forward", 5)
    peak = bench.wide.cold_peak_bytes()
    yield Row("wide, memory over all processes", as_bytes(peak), target="under 500 MB", met=peak < 500e6)


def features(bench: Bench) -> Iterator[Row]:
    """40 shaderFeatures with 50 materials, and counting 2^40 variants"""
    ours, plain = bench.workload(workloads.features), bench.workload(workloads.fifty)
    yield time_within("40 shaderFeatures, 50 materials", ours.cold_seconds, plain.cold_seconds, "50 variants", 1.25)
    seconds = bench.workload(workloads.vast).time("variants", "sources")
    yield Row("variants, 2^40 of them", as_time(seconds), target="under 0.1 s", met=seconds < 0.1)


def _body_instructions(module: bytes) -> int:
    words, at, count = array("I", module), HEADER_WORDS, 0
    while at < len(words):
        count += count > 0 or words[at] & 0xffff == OP_FUNCTION
        at += words[at] >> 16
    return count


def quality(bench: Bench) -> Iterator[Row]:
    """SPIR-V instructions in function bodies, against glslc -O"""
    for name, workload in (("forward", bench.forward.built()), ("distinct", bench.distinct.built())):
        theirs_by_ours = {}
        for variant in workload.chain.variants:
            keywords = ["--keywords", ",".join(variant.keywords)] if variant.keywords else []
            for stage in STAGES:
                module = workload.run("dump", workload.archive, "--effect", variant.effect, "--stage", stage,
                                      "--pass", str(variant.pass_index), "--target", "spirv", *keywords)
                theirs_by_ours[module] = (workload.chain.folder / f"{variant.stem(stage)}.spv").read_bytes()
        ours = sum(map(_body_instructions, theirs_by_ours))
        theirs = sum(map(_body_instructions, theirs_by_ours.values()))
        yield within(f"{name}, instructions in {len(theirs_by_ours)} programs", f"{ours:,}", f"{theirs:,} (glslc -O)",
                     ours / theirs, 1.03)
