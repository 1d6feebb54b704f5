"""The local cache: what is compiled again, and that the archive is always the one --no-cache gives."""
import json
import os
import random
import shutil
import signal
import time

import pytest

from cached_project import (ARGS, AXES, BUILD, FOG_PROGRAMS, FORWARD, LIBRARY, PIXEL, PROGRAMS, archive, edit, entries,
                            forget, run_under, start, uncached, wait_until, without_privilege, workers,
                            write_long_project, write_project)
from conftest import Workspace
from servers import MockServer


@pytest.fixture
def built(work):
    write_project(work)
    assert work.build(*ARGS)["compiled"] == PROGRAMS
    return work


def rebuild(work, *args):
    """Build, check the archive, and return how many programs were compiled."""
    compiled = work.build(*ARGS, *args)["compiled"]
    assert archive(work) == uncached(work, *ARGS, *args)
    return compiled


@pytest.mark.parametrize("old, new, compiled", [
    ("static", "// a note\n\n\nstatic", 0),
    ("\n", "\r\n", 0),
    ("x * 1.5", "x * 2.5", 0),
    ("x * 0.75", "x * 0.25", FOG_PROGRAMS),
    ("0.125", "0.375", PROGRAMS - 1),
])
def test_an_edit_compiles_only_the_programs_that_it_reaches(built, old, new, compiled):
    edit(built, "lib/lib.hlsl", old, new)
    assert rebuild(built) == compiled
    built.write("lib/lib.hlsl", LIBRARY)
    assert rebuild(built) == 0


def test_an_unchanged_archive_is_not_rewritten(built):
    output = built.folder / "out.shadermap"
    os.utime(output, (1000, 1000))
    edit(built, "lib/lib.hlsl", "static", "/* a note */ static")
    assert rebuild(built) == 0
    assert output.stat().st_mtime == 1000


@pytest.mark.parametrize("damage", [os.remove, lambda path: path.write_bytes(path.read_bytes()[:-1] + b"?")])
def test_a_lost_or_changed_archive_is_made_again(built, damage):
    damage(built.folder / "out.shadermap")
    assert rebuild(built) == 0


@pytest.mark.parametrize("option", [["-O0"], ["-g"], ["-D", "RIM2", "-D", "fog=rim"], ["--target", "essl310"],
                                    ["--target", "spirv"], ["--clip-space", "native"], ["--no-shake"]],
                         ids=" ".join)
def test_options_are_part_of_the_key(work, option):
    write_project(work)
    edit(work, "lib/lib.hlsl", "float fog(float x) { return x * 0.75; }",
         "#ifndef RIM2\nfloat fog(float x) { return x * 0.75; }\n#endif")
    rebuild(work)
    plain = archive(work)
    assert rebuild(work, *option) > 0 or archive(work) != plain
    assert rebuild(work) == 0


@pytest.mark.parametrize("option", [[], ["-g"]])
def test_another_checkout_compiles_nothing(work, tmp_path, option):
    write_project(work)
    work.build(work.folder / "fx", "-I", work.folder / "lib", *option)
    other = Workspace(tmp_path / "else" / "where", work.cache)
    write_project(other)
    assert other.build(other.folder / "fx", "-I", other.folder / "lib", *option)["compiled"] == 0
    assert archive(other) == archive(work)
    assert str(tmp_path).encode() not in archive(work)


def test_a_new_header_shadows_the_old_one(built):
    built.write("fx/lib.hlsl", LIBRARY.replace("0.75", "0.5"))
    assert rebuild(built) == FOG_PROGRAMS
    (built.folder / "fx/lib.hlsl").unlink()
    assert rebuild(built) == 0


def test_an_edit_that_keeps_size_and_time_is_seen(built):
    path = built.folder / "lib/lib.hlsl"
    for old, new in [("0.75", "0.25"), ("0.25", "0.55")]:
        before = path.stat()
        edit(built, "lib/lib.hlsl", old, new)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert rebuild(built) == FOG_PROGRAMS


def test_a_file_edited_during_the_build_poisons_nothing(work):
    write_project(work)
    with MockServer() as server:
        remote = ("--remote-cache", server.url)
        server.on_next_request(lambda: edit(work, "lib/lib.hlsl", "0.75", "0.25"))
        work.build(*ARGS, *remote)
        assert work.build(*ARGS, *remote)["compiled"] == FOG_PROGRAMS
        assert archive(work) == uncached(work)
        work.write("lib/lib.hlsl", LIBRARY)
        assert rebuild(work) == 0


def test_warnings_are_replayed_where_the_code_stands_now(work):
    source = "float4 Main(float4 p : SV_Position) : SV_Target\n{\n    [hurry] if (p.x) discard;\n    return p;\n}\n"
    work.effect("fx/warns", source)
    first = work.run("build", "fx", "-o", "out.shadermap").stderr
    assert "warns.ps.hlsl:3:" in first and "warning" in first
    assert "warns.ps.hlsl:3:" in work.run("build", "fx", "-o", "out.shadermap").stderr
    work.write("fx/warns.ps.hlsl", "// two\n// lines\n" + source)
    moved = work.run("build", "fx", "-o", "out.shadermap", "--stats-json", "stats.json").stderr
    assert "warns.ps.hlsl:5:" in moved and "warns.ps.hlsl:3:" not in moved
    assert json.loads((work.folder / "stats.json").read_text())["compiled"] == 0
    work.run("build", "fx", "-o", "out.shadermap", "-Werror", status=1)


def random_edit(work, rng):
    def number():
        return rng.choice(["0.25", "0.5", "0.75"])

    def toggle(name, content):
        path = work.folder / name
        path.unlink() if path.exists() else work.write(name, content)

    uniform = f"cbuffer {rng.choice('AZ')} {{ float4 tint; }};\n"
    rng.choice([
        lambda: work.write("lib/lib.hlsl", "\n" * rng.randrange(3) + LIBRARY.replace("0.75", number())),
        lambda: work.write("lib/lib.hlsl", uniform + LIBRARY.replace("0.0625", rng.choice(["tint.x", "0.5"]))),
        lambda: toggle("fx/lib.hlsl", LIBRARY.replace("0.125", number())),
        lambda: work.effect("fx/lit", PIXEL.replace("3.0", number()), multiCompile=rng.sample(AXES, rng.randint(1, 3))),
        lambda: work.effect("fx/lit", PIXEL, multiCompile=AXES, renderStates={"cullOn": rng.random() < 0.5}),
        lambda: work.write("fx/lit.vs.hlsl", "cbuffer M { float4 offset; };\n"
                           f"float4 Main(float4 at : POSITION) : SV_Position {{ return at + offset * {number()}; }}"),
        lambda: toggle("fx/more/copy.effect", {"passes": [{"vs": "../lit.vs.hlsl", "ps": "../lit.ps.hlsl"}]}),
        lambda: toggle("fx/red.mat", {"effect": "lit", "shaderMacros": {"FOG": True}}),
        lambda: [path.unlink() for path in entries(work) if rng.random() < 0.3],
    ])()


def test_random_edits_give_what_no_cache_gives(built):
    rng = random.Random(os.environ.get("EFFECTC_TEST_SEED", "1"))
    seen = set()
    for _ in range(30):
        random_edit(built, rng)
        rebuild(built, *rng.choice([[], [], [], ["-g"], ["--target", "spirv,glsl430"]]))
        seen.add(archive(built))
    assert len(seen) > 10


def test_explain_names_the_file_that_changed(built):
    edit(built, "lib/lib.hlsl", "0.75", "0.25")
    done = built.run(*BUILD, "--explain")
    assert "lib/lib.hlsl" in done.stdout + done.stderr


def test_any_number_of_jobs_gives_the_same_bytes(built):
    assert {uncached(built, *ARGS, "-j", jobs) for jobs in (1, 2, 7)} == {archive(built)}


@pytest.mark.parametrize("shards", [1, 3, 5])
def test_shards_share_the_work_evenly_and_leave_none(built, shards):
    expected = archive(built)
    forget(built)
    (built.folder / "out.shadermap").unlink()
    shares = [built.build(*ARGS, "--shard", f"{k}/{shards}")["compiled"] for k in range(shards, 0, -1)]
    assert sum(shares) == PROGRAMS and max(shares) - min(shares) <= 2
    assert built.build(*ARGS)["compiled"] == 0
    assert archive(built) == expected


@pytest.mark.parametrize("shard", ["0/2", "3/2", "1/0", "2", "a/b", "1/2/3", "-1/2"])
def test_a_shard_that_cannot_be_is_wrong_usage(work, shard):
    write_project(work)
    assert "--shard" in work.run(*BUILD, "--shard", shard, status=2).stderr


def test_the_benchmark_effect_in_shards(work):
    shutil.copytree(FORWARD, work.folder / "forward")
    shares = [work.build("forward", "--shard", f"{k}/3")["compiled"] for k in (1, 2, 3)]
    stats = work.build("forward")
    assert stats["compiled"] == 0 and sum(shares) == stats["programs"]
    assert max(shares) < 1.2 * min(shares)


@pytest.mark.parametrize("damage", [
    lambda data, other: b"",
    lambda data, other: data[:len(data) // 2],
    lambda data, other: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:],
    lambda data, other: other,
], ids=["empty", "cut", "flipped", "swapped"])
def test_a_damaged_entry_is_a_miss_and_is_mended(built, damage):
    contents = {path: path.read_bytes() for path in entries(built)}
    others = list(contents.values())
    for index, (path, data) in enumerate(contents.items()):
        path.write_bytes(damage(data, others[index - 1]))
    assert rebuild(built) == PROGRAMS
    (built.folder / "out.shadermap").unlink()
    assert rebuild(built) == 0


def test_kill_9_at_random_moments_loses_nothing(work):
    write_project(work)
    work.build(*ARGS)
    old = archive(work)
    write_long_project(work)
    new, rng = uncached(work), random.Random(9)
    for _ in range(10):
        goal = len(entries(work)) + rng.randrange(40)
        with start(work, *BUILD) as build:
            wait_until(lambda: build.poll() is not None or len(entries(work)) >= goal)
            time.sleep(rng.random() * 0.005)
            if build.poll() is None:
                rng.choice([os.kill, os.killpg])(build.pid, signal.SIGKILL)
        wait_until(lambda: not workers(build))
        assert archive(work) in (old, new)
    stats = work.build(*ARGS)
    assert archive(work) == new and stats["compiled"] < stats["programs"]


@pytest.mark.parametrize("meddling", [False, True])
def test_eight_builds_share_one_cache(work, meddling):
    write_long_project(work, axes=5)
    builds = [start(work, "build", *ARGS, "-o", f"{i % 4}.shadermap") for i in range(8)]
    while meddling and any(build.poll() is None for build in builds):
        work.run("cache", "trim", "--cache-size", "20K")
        time.sleep(0.02)
    for build in builds:
        assert "warning" not in build.communicate()[1] and build.returncode == 0
    assert {archive(work, f"{i}.shadermap") for i in range(4)} == {uncached(work)}
    assert meddling or work.build(*ARGS)["compiled"] == 0


def test_a_full_cache_disk_does_not_fail_the_build(work):
    write_project(work)
    done = run_under(work, ["prlimit", "--fsize=100"], "build", *ARGS, "-o", "/dev/stdout", "-Werror", "--quiet")
    assert done.stdout == uncached(work) and done.stderr.count(b"warning") == 1
    assert rebuild(work) == PROGRAMS


def test_a_read_only_cache_still_gives_hits(built):
    for path in [built.cache, *built.cache.rglob("*")]:
        path.chmod(0o555)
    edit(built, "lib/lib.hlsl", "0.75", "0.25")
    done = run_under(built, without_privilege(), *BUILD, "--stats-json", "stats.json")
    assert done.stderr.count(b"warning") == 1
    assert json.loads((built.folder / "stats.json").read_text())["compiled"] == FOG_PROGRAMS
    assert archive(built) == uncached(built)
    assert b"Permission denied" in run_under(built, without_privilege(), "cache", "clear", status=1).stderr


@pytest.mark.parametrize("variables, folder", [
    ({"EFFECTC_CACHE_DIR": "{}/own", "XDG_CACHE_HOME": "{}/xdg"}, "own"),
    ({"XDG_CACHE_HOME": "{}/xdg"}, "xdg/effectc"),
    ({"XDG_CACHE_HOME": "relative"}, "home/.cache/effectc"),
])
def test_the_folder_comes_from_the_environment(work, tmp_path, variables, folder):
    write_project(work)
    variables = {"EFFECTC_CACHE_DIR": "", "HOME": "{}/home", **variables}
    work.run(*BUILD, env={name: value.format(tmp_path) for name, value in variables.items()})
    assert {path.parents[2] for path in tmp_path.rglob("*.efc")} == {tmp_path / folder}


def test_no_cache_neither_reads_nor_writes(built):
    before = {path: path.stat().st_mtime_ns for path in entries(built)}
    assert built.build(*ARGS, "--no-cache")["compiled"] == PROGRAMS
    assert before == {path: path.stat().st_mtime_ns for path in entries(built)}


def test_a_limit_smaller_than_one_build_is_kept(work):
    write_project(work)
    work.build(*ARGS, env={"EFFECTC_CACHE_SIZE": "8K"})
    assert 0 < sum(path.stat().st_size for path in entries(work)) <= 8192
    assert archive(work) == uncached(work)


def test_stats_count_the_entries(built):
    stats = json.loads(built.run("cache", "stats", "--json", env={"EFFECTC_CACHE_SIZE": "1.5M"}).stdout)
    assert stats["entries"] == len(entries(built)) >= PROGRAMS
    assert stats["bytes"] == sum(path.stat().st_size for path in entries(built))
    assert stats["limitBytes"] == 1572864


@pytest.mark.parametrize("action", [["clear"], ["trim", "--cache-size", "0"]])
def test_only_our_own_files_are_deleted(built, action):
    shelf = entries(built)[0].parent
    outside = built.write(f"kept/{shelf.name * 32}.efc", "mine")
    foreign = [built.cache / "notes.txt", built.cache / outside.name, shelf.parent / "x", shelf / "a.efc",
               shelf / (shelf.name * 32), shelf / (outside.name + ".bak"), outside]
    for path in foreign:
        path.write_text("mine")
    (shelf / outside.name).symlink_to(outside)
    built.run("cache", *action)
    assert all(path.read_text() == "mine" for path in foreign)
    assert rebuild(built) == PROGRAMS


@pytest.mark.parametrize("words", [[], ["purge"], ["trim", "--cache-size", "lots"]])
def test_wrong_usage_of_the_cache_command(work, words):
    assert "error" in work.run("cache", *words, status=2).stderr
