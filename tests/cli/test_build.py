"""effectc build: what it shares, what it says, and what it leaves when it fails."""
import json
import os
import pty
import signal
import subprocess
import time
from pathlib import Path

import pytest
from cached_project import FORWARD
from conftest import EFFECTC
from effect_files import switches


def colour(expression):
    return f"float4 Main() : SV_Target\n{{\n    return {expression};\n}}\n"


# ---- Distinct programs ----

@pytest.mark.parametrize("source, pixel_programs", [
    (colour(1), 1),
    ("#if A && defined(B)\n#define V 1\n#else\n#define V 0\n#endif\n" + colour("V"), 2),
    ("static const int A_ = 0;\n#ifndef A\n#define A A_\n#endif\n" + colour("A"), 2),
    ("#define JOIN(a, b) a##b\n#if JOIN(LO, NG)\n#define V 1\n#else\n#define V 0\n#endif\n" + colour("V"), 2),
    ("#ifdef A\nfloat unused() { return 1; }\n#endif\n// A\n" + colour(1), 1),
], ids=["none", "condition", "value", "pasted", "unreached"])
def test_programs_follow_the_keywords_that_matter(work, source, pixel_programs):
    work.effect("e", source, multiCompile=switches("A", "B", "LONG"))
    stats = work.build("e.effect")
    assert (stats["variants"], stats["programs"], stats["compiled"]) == (8, 1 + pixel_programs, 1 + pixel_programs)


def test_programs_are_shared_across_passes_effects_and_paths(work):
    work.effect("a", colour(1))
    work.effect("deep/b", "// the same, laid out otherwise\nfloat4 Main():SV_Target{return 1;}")
    assert work.build(".")["compiled"] == 2


def test_keywords_in_dropped_bodies_cost_no_runs(work):
    names = [f"K{i}" for i in range(40)]
    body = "".join(f"#ifdef {name}\n    x += {name};\n#endif\n" for name in names)
    work.effect("e", f"float unused(float x)\n{{\n{body}    return x;\n}}\n" + colour(1), multiCompile=switches(*names))
    stats = work.build("e.effect")
    assert (stats["variants"], stats["programs"], stats["preprocessed"]) == (2 ** 40, 2, 2)


def test_a_body_that_a_keyword_can_close_is_not_taken_for_dropped(work):
    hidden = "float unused() {\n#ifdef A\n return 0; } float f(int x) { return 1;\n#endif\n return 0; }\n"
    work.effect("e", hidden + "float f(float x) { return 0; }\n" + colour("f(1)"), multiCompile=switches("A"))
    assert work.build("e.effect")["programs"] == 3


def test_target_macros_split_only_the_programs_that_use_them(work):
    work.effect("e", "#ifdef EFFECTC_TARGET_MSL\n#define V 0.25\n#else\n#define V 0.75\n#endif\n" + colour("V"))
    assert work.build("e.effect")["programs"] == 3
    for target, value in (("msl", "0.25"), ("glsl", "0.75"), ("essl", "0.75")):
        assert value in work.run("dump", "out.shadermap", "--effect", "e", "--stage", "ps", "--target", target).stdout


def test_forward_builds_to_all_targets(work):
    stats = work.build(FORWARD)
    assert stats["variants"] == 3 ** 4 * 2 ** 3 + 3 * 2 * 2
    assert stats["compiled"] == stats["programs"] <= 240
    assert stats["archiveBytes"] == (work.folder / "out.shadermap").stat().st_size
    work.run("verify", "out.shadermap")


def test_too_many_programs_are_refused(work):
    names = [f"K{i}" for i in range(30)]
    terms = "".join(f"#ifdef {name}\n+ {i}\n#endif\n" for i, name in enumerate(names))
    work.effect("e", colour(f"0\n{terms}"), multiCompile=switches(*names))
    assert "limit of 65536 distinct programs" in work.run("build", "e.effect", "-o", "out", status=1).stderr


# ---- Failures ----

@pytest.mark.parametrize("name, content, expected", [
    ("e.effect", '{"passes": [}', "e.effect:1:"),
    ("e.effect", {"passes": [{"vs": "e.vs.hlsl", "ps": "absent.hlsl"}]}, "absent.hlsl"),
    ("e.effect", {"passes": [{"vs": "e.vs.hlsl", "ps": "e.ps.hlsl", "renderStates": {"cullFace": "UP"}}]}, "UP"),
    ("e.ps.hlsl", colour("missing"), "e.ps.hlsl:3:12: error:"),
    ("e.ps.hlsl", colour(1).replace("Main", "main"), "no entry point 'Main'; did you mean 'main'?"),
])
def test_one_message_and_the_old_archive(work, name, content, expected):
    work.effect("e", colour(1))
    work.build("e.effect")
    before = (work.folder / "out.shadermap").read_bytes()
    work.write(name, content)
    message = work.run("build", "e.effect", "-o", "out.shadermap", status=1).stderr
    assert expected in message and message.count("error:") == 1
    assert (work.folder / "out.shadermap").read_bytes() == before


@pytest.mark.parametrize("outputs, cause", [
    (["-o", "./e.ps.hlsl"], "an input"), (["-o", "out", "--stamp", "e.effect"], "an input"),
    (["--output=out", "--depfile", "out"], "two outputs")])
def test_no_output_replaces_an_input_or_another_output(work, outputs, cause):
    work.effect("e", colour(1))
    before = {path: path.read_bytes() for path in work.folder.iterdir()}
    assert cause in work.run("build", "e.effect", *outputs, status=1).stderr
    assert {path: path.read_bytes() for path in work.folder.iterdir()} == before


def test_a_replaced_archive_keeps_its_mode(work):
    work.effect("e", colour(1))
    archive = work.write("out.shadermap", "old")
    archive.chmod(0o640)
    work.build("e.effect")
    assert archive.stat().st_mode & 0o777 == 0o640 and archive.read_bytes() != b"old"


def test_json_diagnostics_are_utf8(work):
    work.effect("e", b"#error caf\xe9 \xc3\xa9\n")
    printed = work.run("build", "e.effect", "-o", "out", "--diagnostics", "json", status=1, text=False).stderr
    assert json.loads(printed)["message"] == "#error caf é"


def shared_error(work):
    work.write("lib.h", "float f()\n{\n#if A || B\n\treturn missing;\n#else\n\treturn 0;\n#endif\n}\n")
    source = '\n#include "lib.h"\n#ifndef C\n#define C 2\n#endif\n' + colour("f() * C")
    work.effect("e", source, multiCompile=switches("A", "B", "C"))


def test_a_shared_error_is_printed_once(work):
    shared_error(work)
    lines = work.run("build", "e.effect", "-o", "out", status=1).stderr.splitlines()
    assert lines[0].startswith("lib.h:4:9: error:") and "missing" in lines[0]
    assert lines[1:] == ["    \treturn missing;", "    \t       ^", "  included from e.ps.hlsl:2",
                         "  in 6 variants, such as effect 'e', pass 0, keywords B"]


def test_msvc_and_json_forms(work):
    shared_error(work)
    build = ("build", "e.effect", "-o", "out", "--diagnostics")
    assert work.run(*build, "msvc", status=1).stderr.startswith("lib.h(4,9): error:")
    found = json.loads(work.run(*build, "json", status=1).stderr)
    assert (found["file"], found["line"], found["column"], found["severity"]) == ("lib.h", 4, 9, "error")
    assert (found["variants"], found["includedFrom"]) == (6, [{"file": "e.ps.hlsl", "line": 2}])


def test_keep_going_finds_every_error(work):
    work.write("a.effect", "{")
    work.effect("b", "#error second\n")
    work.effect("c", colour("third"))
    message = work.run("build", ".", "-o", "out", "--keep-going", status=1).stderr
    assert all(place in message for place in ("a.effect:1", "b.ps.hlsl:1", "c.ps.hlsl:3"))
    assert not (work.folder / "out").exists()


def test_no_shake_keeps_unused_resources(work):
    work.effect("e", "Texture2D Spare;\nfloat unused() { return missing; }\n" + colour(1))
    for flags, expected in (([], []), (["--no-shake"], [("Spare", False)])):
        work.build("e.effect", *flags)
        resources = work.reflections()[frozenset()]["ps"].get("resources", [])
        assert [(each["name"], each["used"]) for each in resources] == expected


def test_property_of_another_type_warns(work):
    properties = {"shaderProperties": [{"key": "Tint", "type": "Float", "default": [1]}]}
    work.effect("e", "cbuffer M { float4 Tint; }\n" + colour("Tint"), effect=properties)
    warning = work.run("build", "e.effect", "-o", "out").stderr
    assert warning.startswith("e.ps.hlsl:1:") and "warning" in warning and "'Tint'" in warning
    assert "[-Werror]" in work.run("build", "e.effect", "-o", "strict", "-Werror", status=1).stderr
    assert not (work.folder / "strict").exists()


@pytest.mark.parametrize("words", [
    [], ["bild"], ["build"], ["build", "e.effect"], ["build", "e.effect", "-o"], ["build", "-o", "x", "--frob", "."],
    ["build", ".", "-o", "x", "-j", "0"], ["build", ".", "-o", "x", "--target", "dxil"],
    ["build", ".", "--shard", "3/2"], ["build", ".", "--shard", "1/2", "--no-cache"],
])
def test_wrong_usage(work, words):
    work.effect("e", colour(1))
    assert "--help" in work.run(*words, status=2).stderr


def test_every_command_has_help(work):
    listed = work.run("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    commands = [line.split()[0] for line in listed.splitlines()]
    assert {"build", "variants", "inspect", "dump", "verify", "render", "cache"} <= set(commands)
    for command in commands:
        assert work.run(command, "--help").stdout.startswith(f"Usage: effectc {command} ")


# ---- Workers ----

def start_long_build(work, *flags):
    command = [EFFECTC, "build", FORWARD, "--no-cache", "-j", "2", "-o", "out", *flags]
    build = subprocess.Popen(command, cwd=work.folder, env=work.env, stderr=subprocess.PIPE, text=True)
    children = Path(f"/proc/{build.pid}/task/{build.pid}/children")
    while len(workers := [int(pid) for pid in children.read_text().split()]) < 2:
        assert build.poll() is None
    return build, workers


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("number, flags, cause", [
    (signal.SIGKILL, [], "crashed (Killed)"), (signal.SIGSTOP, ["--time-limit", "1"], "time limit of 1 s")])
def test_a_lost_worker_is_an_error_about_its_shader(work, number, flags, cause):
    build, workers = start_long_build(work, *flags)
    os.kill(workers[0], number)
    message = build.communicate(timeout=60)[1]
    assert build.returncode == 1 and cause in message and ".hlsl: error:" in message and "keywords" in message
    assert not any(map(is_running, workers))


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_the_build(work, number):
    build, workers = start_long_build(work)
    build.send_signal(number)
    build.communicate(timeout=60)
    deadline = time.monotonic() + 30
    while any(map(is_running, workers)):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    assert build.returncode == -number and not list(work.folder.iterdir())


# ---- Progress and the timeline ----

def test_a_terminal_gets_a_bar_with_an_estimate(work):
    screen, terminal = pty.openpty()
    command = [EFFECTC, "build", FORWARD, "-j", "1", "-o", "out", "--trace", "trace.json"]
    with subprocess.Popen(command, cwd=work.folder, env={**work.env, "TERM": "xterm"}, stderr=terminal) as build:
        os.close(terminal)
        shown = b""
        with pytest.raises(OSError):
            while True:
                shown += os.read(screen, 4096)
    os.close(screen)
    assert build.returncode == 0 and b"\r[#" in shown and b" s left" in shown and shown.endswith(b"\r\033[K")

    events = json.loads((work.folder / "trace.json").read_text())["traceEvents"]
    assert {"load", "scan", "compile", "link", "translate", "pack"} <= {event["name"] for event in events}
