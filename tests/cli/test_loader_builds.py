"""The loader's sources alone: other compilers and platforms, sanitizers and the manual's example."""
import re
import shutil
import subprocess

import pytest

from conftest import ROOT

SOURCES = sorted((ROOT / "src/shadermap").glob("*.c"))
STRICT = ["-Wall", "-Wextra", "-pedantic", "-Werror", f"-I{ROOT}/include"]
LIBRARIES = ["-lzstd", "-lxxhash"]


def run(*args, cwd):
    done = subprocess.run(list(map(str, args)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def objects(tmp_path_factory):
    folder = tmp_path_factory.mktemp("loader")
    run("cc", "-std=c99", "-O2", *STRICT, "-c", *SOURCES, cwd=folder)
    return sorted(folder.glob("*.o"))


@pytest.mark.parametrize("compiler", ["x86_64-w64-mingw32-gcc", "aarch64-linux-gnu-gcc"])
def test_the_loader_compiles_for_other_platforms(tmp_path, compiler):
    for header in ("zstd.h", "xxhash.h"):
        shutil.copy(f"/usr/include/{header}", tmp_path)
    run(compiler, "-std=c99", *STRICT, "-isystem.", "-c", *SOURCES, cwd=tmp_path)
    symbols = run(compiler.replace("gcc", "nm"), "mapping.o", cwd=tmp_path)
    assert ("MapViewOfFile" if "mingw" in compiler else "mmap") in symbols


def test_the_loader_has_no_global_state_and_never_prints_or_exits(objects):
    symbols = [line.split() for line in run("nm", "--format=sysv", *objects, cwd=ROOT).replace("|", " ").splitlines()]
    assert [s for s in symbols if s and re.fullmatch(r"\.t?(bss|data)(\.rel)?(\.local)?", s[-1])] == []
    called = {s[0] for s in symbols if s and s[-1] == "*UND*"}
    assert "malloc" in called
    assert [name for name in called if re.search("printf|puts|write|exit|abort|assert", name)] == []


@pytest.mark.parametrize("compiler", [("cc", "-std=c99"), ("c++", "-std=c++11")])
def test_the_manuals_example_prints_a_shader(work, objects, compiler):
    work.write("example.c", re.search(r"```c\n(.*?)```", (ROOT / "docs/loader.md").read_text(), re.S)[1])
    run(*compiler, *STRICT, "example.c", *objects, *LIBRARIES, "-o", "example", cwd=work.folder)
    ps = "float4 tint;\nfloat4 Main() : SV_Target {\n#if DIM\nreturn tint * 0.125;\n#endif\nreturn 1; }"
    work.effect("lamp", ps, multiCompile=[["__", "DIM"]])
    work.build("lamp.effect")
    printed = run("./example", "out.shadermap", "lamp", "DIM", cwd=work.folder)
    assert printed.startswith("#version 330") and "0.125" in printed and "// uses $Globals" in printed


@pytest.mark.parametrize("sanitizers, tests", [("address,undefined", "*"), ("thread", "threads_*")])
def test_damage_and_threads_under_sanitizers(tmp_path, sanitizers, tests):
    """The test's packing half is never called, so the linker drops it with all that it needs."""
    others = ["tests/unit/test_loader_damage.c", "tests/unit/archive_fixture.c", "src/pack/encode.c",
              "src/pack/unpack.c", *(f"src/base/{name}.c" for name in ("bytes", "file", "hash", "memory", "system"))]
    run("cc", f"-fsanitize={sanitizers}", "-fno-sanitize-recover=all", "-D_GNU_SOURCE", "-Iinclude", "-Isrc",
        *SOURCES, *others, "-ffunction-sections", "-Wl,--gc-sections", *LIBRARIES, "-lcmocka", "-pthread",
        "-o", tmp_path / "damage", cwd=ROOT)
    assert "threads_share" in run(tmp_path / "damage", tests, cwd=ROOT)
