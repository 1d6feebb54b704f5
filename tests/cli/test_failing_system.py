"""Full disks, closed pipes and signals: a clear result, the old archive intact, nothing left behind."""
import os
import signal

import pytest

from cached_project import (ARGS, BUILD, archive, edit, entries, run_under, start, uncached, wait_until,
                            without_privilege, workers, write_long_project, write_project)


@pytest.fixture
def stale(work):
    """A project whose archive is out of date, and must stay as it is, in a folder that gains no file."""
    write_project(work)
    work.run(*BUILD)
    edit(work, "lib/lib.hlsl", "0.75", "0.25")
    old, files = archive(work), set(work.folder.rglob("*"))
    yield work
    assert archive(work) == old and set(work.folder.rglob("*")) == files


def test_a_disk_that_fills_up(stale):
    message = run_under(stale, ["prlimit", "--fsize=200"], *BUILD, status=1).stderr
    assert b"out.shadermap: error" in message and b"File too large" in message


@pytest.mark.parametrize("option", ["-o", "--depfile", "--stats-json"])
def test_no_room_for_an_output(stale, option):
    message = stale.run(*BUILD, option, "/dev/full", status=1).stderr
    assert "/dev/full: error" in message and "No space left" in message


def test_an_unwritable_folder(stale):
    stale.folder.chmod(0o555)
    message = run_under(stale, without_privilege(), *BUILD, status=1).stderr
    assert b"out.shadermap: error" in message and b"Permission denied" in message


@pytest.mark.parametrize("output, cause", [("fx", "directory"), ("fx/lit.effect/out.shadermap", "Not a directory")])
def test_an_output_that_cannot_be_a_file(stale, output, cause):
    message = stale.run("build", *ARGS, "-o", output, status=1).stderr
    assert f"{output}: error" in message and cause in message


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


@pytest.mark.parametrize("command", [
    ["inspect", "out.shadermap"], ["variants", "fx"], ["cache", "stats"], ["--help"],
    ["dump", "out.shadermap", "--effect", "lit", "--stage", "ps", "--target", "glsl"],
], ids=lambda command: command[0])
def test_a_closed_standard_output(stale, closed_pipe, command):
    assert b"Broken pipe" in run_under(stale, [], *command, stdout=closed_pipe, status=1).stderr


def test_a_closed_standard_error_changes_no_result(work, closed_pipe):
    write_project(work)
    run_under(work, [], *BUILD, stderr=closed_pipe)
    assert archive(work) == uncached(work)
    edit(work, "lib/lib.hlsl", "0.75", "oops")
    run_under(work, [], *BUILD, stderr=closed_pipe, status=1)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda number: number.name)
@pytest.mark.parametrize("send", [os.kill, os.killpg], ids=["process", "group"])
def test_a_signal_ends_the_build_and_its_workers(stale, number, send):
    write_long_project(stale, axes=10)
    before = len(entries(stale))
    with start(stale, *BUILD, "-j", 2) as build:
        wait_until(lambda: len(entries(stale)) > before + 4)
        send(build.pid, number)
        assert "crash" not in build.communicate(timeout=30)[1]
    assert build.returncode == -number
    wait_until(lambda: not workers(build), 5)
