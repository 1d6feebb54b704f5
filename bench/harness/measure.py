"""Runs commands, and measures their time and memory."""
import contextlib
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

Command = Sequence[str | Path]
# A user's own settings must not reach a measured build.
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith(("EFFECTC_", "MAKEFLAGS"))}
POLL_SECONDS = 0.02


class Failure(Exception):
    """A case cannot be measured."""


def output_of(command: Command, folder: Path) -> bytes:
    done = subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, check=False)
    if done.returncode:
        raise Failure(f"{' '.join(map(str, command))}: {(done.stderr or done.stdout).decode(errors='replace')[-2000:]}")
    return done.stdout


def seconds_of(command: Command, folder: Path) -> float:
    """Wall time, start-up included."""
    start = time.perf_counter()
    output_of(command, folder)
    return time.perf_counter() - start


def median_of(measure: Callable[[], float], seconds: float) -> float:
    """Repeats a timing until the runs add up to `seconds`, or there are enough of them."""
    times = [measure()]
    while sum(times) < seconds and len(times) < 51:
        times.append(measure())
    return statistics.median(times)


def _family_of(root: int) -> list[int]:
    parents = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError, IndexError):
            parents[int(stat.parent.name)] = int(stat.read_bytes().rpartition(b")")[2].split()[1])
    family = [root]
    for member in family:
        family += [pid for pid, parent in parents.items() if parent == member]
    return family


def _resident_bytes(pid: int) -> int:
    with contextlib.suppress(OSError):
        for line in Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines():
            if line.startswith("Pss:"):
                return int(line.split()[1]) * 1024
    return 0


def peak_bytes_of(command: Command, folder: Path) -> int:
    """The largest sum of proportional set sizes over a command's processes. Sampling slows it, so it is not timed."""
    peak = 0
    with tempfile.TemporaryFile() as log:
        with subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, stdout=log, stderr=log) as process:
            while process.poll() is None:
                peak = max(peak, sum(map(_resident_bytes, _family_of(process.pid))))
                time.sleep(POLL_SECONDS)
        if process.returncode:
            log.seek(0)
            raise Failure(log.read().decode(errors="replace")[-2000:])
    return peak
