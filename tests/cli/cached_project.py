"""A small project for the tests of caching, and ways to judge what a build made of it."""
import os
import shutil
import subprocess
import time
from pathlib import Path

from conftest import EFFECTC, ROOT

FORWARD = ROOT / "bench" / "workloads" / "forward"

# One vertex program, and a pixel program for each of the 2 x 2 x 3 keyword sets.
PROGRAMS = 13
FOG_PROGRAMS = 6
AXES = [["_", "FOG"], ["_", "RIM"], ["LOW", "MID", "HIGH"]]

LIBRARY = """static const float BASE = 0.125;
float unused(float x) { return x * 1.5; }
float fog(float x) { return x * 0.75; }
float rim(float x) { return x + 0.0625; }
"""

PIXEL = """#include "lib.hlsl"
float4 Main(float4 at : SV_Position) : SV_Target
{
    float x = at.x * BASE;
#if FOG
    x = fog(x);
#endif
#if RIM
    x = rim(x);
#endif
#if LOW
    return x * 2.0;
#elif MID
    return x * 3.0;
#else
    return x * 4.0;
#endif
}
"""

ARGS = ("fx", "-I", "lib")
BUILD = ("build", *ARGS, "-o", "out.shadermap")


def write_project(work):
    work.write("lib/lib.hlsl", LIBRARY)
    work.effect("fx/lit", PIXEL, multiCompile=AXES)


def write_long_project(work, axes=7):
    """2 ** axes pixel programs: a build that lasts long enough to be interrupted."""
    write_project(work)
    body = "".join(f"#if K{i}\n    x = sin(x * {i + 2}.0);\n#endif\n" for i in range(axes))
    work.effect("fx/lit", f"float4 Main(float4 at : SV_Position) : SV_Target\n{{\n    float x = at.x;\n{body}"
                "    return x;\n}\n", multiCompile=[["_", f"K{i}"] for i in range(axes)])


def edit(work, name, old, new):
    text = (work.folder / name).read_text()
    assert old in text
    work.write(name, text.replace(old, new))


def archive(work, name="out.shadermap"):
    return (work.folder / name).read_bytes()


def uncached(work, *args):
    """The archive that the sources give as they stand now."""
    output = work.folder.parent / "uncached.shadermap"
    work.run("build", *(args or ARGS), "--no-cache", "-o", output)
    return output.read_bytes()


def entries(work):
    return sorted(work.cache.rglob("*.efc"))


def forget(work):
    shutil.rmtree(work.cache)


def start(work, *args, env=None, **options):
    """Start effectc at the head of a process group of its own."""
    options.setdefault("stderr", subprocess.PIPE)
    return subprocess.Popen([EFFECTC, *map(str, args)], cwd=work.folder, env={**work.env, **(env or {})},
                            text=True, start_new_session=True, **options)


def workers(build):
    """The live processes, other than itself, in the session of a build from start()."""
    found = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, _, session = path.read_text().rpartition(")")[2].split()[:4]
        except (OSError, ValueError):
            continue
        if int(session) == build.pid != int(path.parent.name) and state != "Z":
            found.append(int(path.parent.name))
    return found


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)


def without_privilege():
    """A prefix for a command that must obey permission bits, even if the tests run as root."""
    return ["setpriv", "--bounding-set=-dac_override,-dac_read_search,-fowner"] if os.geteuid() == 0 else []


def run_under(work, prefix, *args, status=0, **options):
    done = subprocess.run([*prefix, EFFECTC, *map(str, args)], cwd=work.folder, env=work.env, timeout=120,
                          **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options})
    assert done.returncode == status, done.stderr
    return done
