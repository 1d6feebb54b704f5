"""effectc build --watch."""
import contextlib
import os
import shutil
import time

import pytest

from cached_project import ARGS, LIBRARY, PIXEL, archive, edit, start, uncached, wait_until, workers, write_project
from servers import MockServer


class Watch:
    def __init__(self, work, output):
        self.work, self.output, self.log = work, output, work.folder.parent / "watch.log"

    def builds(self):
        return self.log.read_text().count("watching for changes")

    def catches_up(self):
        expected, output = uncached(self.work), self.work.folder / self.output
        wait_until(lambda: output.exists() and output.read_bytes() == expected, 20)

    def reports(self, text):
        wait_until(lambda: text in self.log.read_text(), 20)


@contextlib.contextmanager
def watching(work, *args, output="out.shadermap"):
    watch = Watch(work, output)
    with open(watch.log, "w") as log, start(work, "build", *ARGS, "-o", output, "--watch", *args, stderr=log) as build:
        try:
            wait_until(watch.builds)
            yield watch
            assert build.poll() is None
        finally:
            build.terminate()
    assert not workers(build)


@pytest.fixture(autouse=True)
def project(work):
    write_project(work)


def test_every_way_of_saving_rebuilds(work):
    header = work.folder / "lib/lib.hlsl"

    def in_place_keeping_the_time(text):
        before = header.stat()
        header.write_text(text)
        os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))

    def by_rename(text):
        work.write("lib/.lib.hlsl.new", text).rename(header)

    def after_moving_the_old_away(text):
        header.rename(work.folder / "lib/lib.hlsl~")
        header.write_text(text)

    def with_a_new_folder(text):
        shutil.rmtree(header.parent)
        work.write("lib/lib.hlsl", text)

    def through_a_link(text):
        header.unlink()
        header.symlink_to(work.write("far/lib.hlsl", text))

    with watching(work) as watch:
        for digit, save in enumerate([header.write_text, in_place_keeping_the_time, by_rename, by_rename,
                                      after_moving_the_old_away, with_a_new_folder, through_a_link, header.write_text]):
            save(LIBRARY.replace("0.75", f"0.{digit}1"))
            watch.catches_up()


def test_errors_are_survived(work):
    work.write("fx/lit.ps.hlsl", '#include "later/new.hlsl"\n' + PIXEL)
    with watching(work) as watch:
        watch.reports("later/new.hlsl")
        work.write("lib/later/new.hlsl", "\n")
        watch.catches_up()
        good = archive(work)
        edit(work, "lib/lib.hlsl", "0.75", "oops")
        watch.reports("oops")
        work.write("fx/lit.effect", "{")
        watch.reports("lit.effect:")
        assert archive(work) == good
        write_project(work)
        edit(work, "lib/lib.hlsl", "0.75", "0.25")
        watch.catches_up()


def test_new_includes_effects_and_shadowing_headers_are_noticed(work):
    with watching(work) as watch:
        for change in [
            lambda: (work.write("lib/deep/scale.hlsl", "#define SCALE 5.0\n"),
                     work.write("fx/lit.ps.hlsl", '#include "deep/scale.hlsl"\n' + PIXEL.replace("2.0", "SCALE"))),
            lambda: work.write("lib/deep/scale.hlsl", "#define SCALE 6.0\n"),
            lambda: work.write("fx/deep/scale.hlsl", "#define SCALE 7.0\n"),
            lambda: work.effect("fx/new/flat", "float4 Main() : SV_Target { return 0.5; }"),
            lambda: shutil.rmtree(work.folder / "fx/new"),
        ]:
            change()
            watch.catches_up()


def test_an_edit_during_a_build_is_not_lost(work):
    with MockServer() as server:
        server.on_next_request(lambda: edit(work, "lib/lib.hlsl", "0.75", "0.25"))
        with watching(work, "--remote-cache", server.url) as watch:
            watch.catches_up()
            server.on_next_request(lambda: edit(work, "lib/lib.hlsl", "0.5", "0.625"))
            edit(work, "lib/lib.hlsl", "0.25", "0.5")
            wait_until(lambda: "0.625;" in (work.folder / "lib/lib.hlsl").read_text().replace("0.0625", ""))
            watch.catches_up()


def test_its_own_output_does_not_keep_it_building(work):
    with watching(work, "--depfile", "fx/d", "--stamp", "fx/s", "--stats-json", "fx/j", output="fx/out.bin") as watch:
        time.sleep(1.2)
        assert watch.builds() <= 2
