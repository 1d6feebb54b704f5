"""effectc under Make and Ninja: depfiles, stamps and the jobserver."""
import fcntl
import os
import signal
import struct
import subprocess
import termios
import time

import pytest

from cached_project import (ARGS, BUILD, LIBRARY, PIXEL, archive, edit, start, uncached, wait_until, workers,
                            write_long_project, write_project)
from conftest import EFFECTC

COMMAND = f"echo ran >> ../runs && '{EFFECTC}' build {' '.join(ARGS)}"
RULES = {
    "make": ("Makefile", f"out.stamp:\n\t+{COMMAND} -o out.shadermap --depfile out.d --stamp $@\n-include out.d\n"),
    "ninja": ("build.ninja", f"builddir = ../ninja\nrule effectc\n  command = {COMMAND} -o $out --depfile $out.d\n"
              "  depfile = $out.d\n  deps = gcc\n  restat = 1\nbuild out.shadermap: effectc\n"),
}


class Driver:
    def __init__(self, work, tool):
        self.work, self.tool = work, tool
        write_project(work)
        work.write(*RULES[tool])

    def ran(self):
        """Run the tool. True if it ran effectc."""
        log = self.work.folder.parent / "runs"
        log.write_text("")
        done = subprocess.run([self.tool], cwd=self.work.folder, env=self.work.env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        time.sleep(0.015)  # files' times move in ticks of up to 10 ms
        return bool(log.read_text())

    def builds_once(self):
        assert self.ran() and not self.ran()
        assert archive(self.work) == uncached(self.work)


@pytest.fixture(params=RULES)
def driver(request, work):
    return Driver(work, request.param)


def test_a_change_builds_once(driver):
    work = driver.work
    more = {"passes": [{"vs": "../lit.vs.hlsl", "ps": "../lit.ps.hlsl"}]}
    driver.builds_once()
    for change in [
        lambda: edit(work, "lib/lib.hlsl", "0.75", "0.25"),
        lambda: edit(work, "lib/lib.hlsl", "static", "// the archive stays the same\nstatic"),
        lambda: work.write("fx/more/one.effect", more),
        lambda: work.write("fx/more/two.effect", more),
        lambda: (work.folder / "fx/more/one.effect").unlink(),
        lambda: work.write("fx/lib.hlsl", LIBRARY),
        lambda: (work.folder / "fx/lib.hlsl").unlink(),
    ]:
        change()
        driver.builds_once()


@pytest.mark.parametrize("name", ["plain", "with space", "no#tes", "$(HOME)", "c:d", "été", "(x86) [1]"])
def test_a_header_of_one_variant_is_tracked_until_it_is_deleted(driver, name):
    work, header = driver.work, f"lib/{name}/{name}.h"
    work.write(header, "#define RIM_SCALE 2.0\n")
    work.write("fx/lit.ps.hlsl", f'#if RIM && HIGH\n#include "{name}/{name}.h"\n#endif\n{PIXEL}')
    driver.builds_once()
    work.write(header, "#define RIM_SCALE 3.0\n")
    driver.builds_once()
    work.write("fx/lit.ps.hlsl", PIXEL)
    (work.folder / header).unlink()
    driver.builds_once()


@pytest.mark.parametrize("name", ["a;touch pwned;b", "a!=touch pwned", "$(shell touch pwned)", "a|b", "50%", "R&D's",
                                  "k=v", "copy (2)"])
def test_any_folder_name_stays_a_name(driver, name):
    work = driver.work
    work.effect(f"fx/{name}/odd", "float4 Main() : SV_Target { return 0.5; }")
    assert driver.ran()
    assert not driver.ran() or (driver.tool == "ninja" and set(name) & set(";|&)"))
    edit(work, f"fx/{name}/odd.ps.hlsl", "0.5", "0.25")
    assert driver.ran() and archive(work) == uncached(work)
    assert not (work.folder / "pwned").exists()


@pytest.mark.parametrize("name", ["label=linux", "line\n\tbreak"])
def test_a_project_in_an_odd_folder(work, name):
    driver = Driver(work, "make")
    odd = work.folder.parent / name
    odd.symlink_to(work.folder)
    work.env["ODD"] = str(odd)
    work.write("Makefile", RULES["make"][1].replace("fx -I lib", '"$$ODD/fx" -I "$$ODD/lib"'))
    driver.builds_once()
    edit(work, "lib/lib.hlsl", "0.75", "0.25")
    driver.builds_once()


def test_an_output_in_the_scanned_folder_does_not_build_for_ever(driver):
    name, text = RULES[driver.tool]
    driver.work.write(name, text.replace("build fx", "build ."))
    assert driver.ran()
    if driver.tool == "ninja":
        driver.ran()  # Ninja deleted the depfile, which may have left the folder newer than the archive
    assert not driver.ran()


def test_a_hit_writes_the_depfile_and_touches_the_stamp(work):
    write_project(work)
    options = ("--depfile", "out.d", "--stamp", "out.stamp")
    work.build(*ARGS, *options)
    depfile = (work.folder / "out.d").read_text()
    assert {"fx", "fx/lit.effect", "fx/lit.vs.hlsl", "fx/lit.ps.hlsl", "lib/lib.hlsl"} <= set(depfile.split())
    (work.folder / "out.d").unlink()
    os.utime(work.folder / "out.stamp", (1000, 1000))
    assert work.build(*ARGS, *options)["compiled"] == 0
    assert (work.folder / "out.d").read_text() == depfile
    assert (work.folder / "out.stamp").stat().st_mtime > 1000


def test_a_failed_build_is_tried_again(driver):
    driver.builds_once()
    edit(driver.work, "lib/lib.hlsl", "0.75", "oops")
    for _ in range(2):
        with pytest.raises(AssertionError, match="oops"):
            driver.ran()


class Pool:
    """The server's side of the jobserver protocol."""

    def __init__(self, work, style, tokens):
        self.work = work
        if style == "fifo":
            os.mkfifo(work.folder / "job pool")
            self.ends = (os.open(work.folder / "job pool", os.O_RDWR),) * 2
            self.flags = "-j4 --jobserver-auth=0,1 --jobserver-auth=fifo:job\\ pool -- X=--jobserver-auth=0,1"
        else:
            self.ends = os.pipe()
            self.flags = "s -j4 --jobserver-auth=%d,%d" % self.ends
        os.write(self.ends[1], tokens)
        write_long_project(work)

    def start(self):
        return start(self.work, *BUILD, env={"MAKEFLAGS": self.flags}, pass_fds=self.ends)

    def free(self):
        return struct.unpack("i", fcntl.ioctl(self.ends[0], termios.FIONREAD, b"\0" * 4))[0]

    def drain(self):
        assert os.get_blocking(self.ends[0])
        tokens = os.read(self.ends[0], self.free())
        for end in set(self.ends):
            os.close(end)
        return bytes(sorted(tokens))


@pytest.mark.parametrize("style", ["pipe", "fifo"])
@pytest.mark.parametrize("tokens", [b"", b"a"])
def test_the_jobserver_bounds_the_workers(work, style, tokens):
    pool, most = Pool(work, style, tokens), 0
    with pool.start() as build:
        while build.poll() is None:
            most = max(most, len(workers(build)))
            time.sleep(0.01)
    assert build.returncode == 0 and most == 1 + len(tokens)
    assert pool.drain() == tokens


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_tokens_go_back_on_a_signal(work, number):
    pool = Pool(work, "pipe", b"abc")
    with pool.start() as build:
        wait_until(lambda: pool.free() < 3)
        build.send_signal(number)
    assert build.returncode != 0 and pool.drain() == b"abc"


@pytest.mark.parametrize("address", ["3,4", "-2,-2", "0,1", "fifo:fx/lit.effect", "fifo:", "x"])
def test_a_jobserver_that_is_not_there_is_ignored(work, address):
    write_project(work)
    work.build(*ARGS, env={"MAKEFLAGS": f"-j4 --jobserver-auth={address}"})
    assert archive(work) == uncached(work)


@pytest.mark.parametrize("prefix, option, is_told", [("", "", True), ("+", "", False), ("", "-j2", False)])
def test_a_recipe_that_gets_no_jobserver_is_told(work, prefix, option, is_told):
    write_project(work)
    work.write("Makefile", f"all:\n\t{prefix}'{EFFECTC}' build {' '.join(ARGS)} {option} -Werror -o a.shadermap\n")
    # From 4.4, make gives every recipe a fifo.
    work.write("Flags", "all:\n\t@echo $(MAKEFLAGS)\n")
    flags, done = (subprocess.run(["make", "-j4", "-f", name], cwd=work.folder, env=work.env, capture_output=True,
                                  text=True, check=True) for name in ("Flags", "Makefile"))
    assert ("start the recipe with '+'" in done.stderr) == (is_told and "fifo:" not in flags.stdout)


def test_make_gets_all_its_tokens_back(work):
    write_long_project(work, axes=5)
    work.write("Makefile", f"all: 1.shadermap 2.shadermap\n%.shadermap:\n\t+'{EFFECTC}' build fx --no-cache -o $@\n")
    done = subprocess.run(["make", "-j4"], cwd=work.folder, env=work.env, capture_output=True, text=True)
    assert done.returncode == 0 and "jobserver" not in done.stderr
    assert archive(work, "1.shadermap") == archive(work, "2.shadermap") == uncached(work)
