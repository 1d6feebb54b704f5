"""A figure beside its baseline and its target, and the table of them."""
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    what: str
    ours: str
    baseline: str = ""
    ratio: str = ""
    target: str = ""
    met: bool | None = None  # None where there is no target

    def __str__(self) -> str:
        verdict = {None: "", True: "met", False: "MISSED"}[self.met]
        return f"| {self.what:<46} | {self.ours:>10} | {self.baseline:<34} | {self.ratio:>14} | {self.target:<14} " \
               f"| {verdict:<6} |"


HEADING = Row("figure", "effectc", "baseline", "ratio", "target")
RULE = "".join(character if character == "|" else "-" for character in str(HEADING))


def as_time(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms"


def as_bytes(count: float) -> str:
    return f"{count / 1e6:.1f} MB" if count >= 1e7 else f"{count:,.0f} B"


def faster(what: str, ours: float, baseline: float, name: str, times: float) -> Row:
    return Row(what, as_time(ours), f"{as_time(baseline)} ({name})", f"{baseline / ours:.2f}x as fast",
               f"at least {times:g}x", baseline / ours >= times)


def within(what: str, ours: str, baseline: str, ratio: float, times: float) -> Row:
    return Row(what, ours, baseline, f"{ratio:.3f}x", f"at most {times:g}x", ratio <= times)


def time_within(what: str, ours: float, baseline: float, name: str, times: float) -> Row:
    return within(what, as_time(ours), f"{as_time(baseline)} ({name})", ours / baseline, times)


def bytes_within(what: str, ours: int, baseline: int, name: str, times: float) -> Row:
    return within(what, as_bytes(ours), f"{as_bytes(baseline)} ({name})", ours / baseline, times)


def at_most(what: str, count: int, limit: int) -> Row:
    return Row(what, f"{count:,}", target=f"at most {limit:,}", met=count <= limit)
