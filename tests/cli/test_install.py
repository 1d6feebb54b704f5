"""effectc as its users get it: built once from a clone, then installed by meson and from the .deb."""
import fcntl
import os
import re
import shutil
import subprocess
import time

import pytest
from PIL import Image

from cached_project import edit, uncached, write_project
from conftest import ROOT

# A sanitizer's flags are for the build under test, and make's jobs are not ours to take.
ENV = {name: value for name, value in os.environ.items()
       if not name.startswith(("EFFECTC", "MAKE", "CFLAGS", "CXXFLAGS", "LDFLAGS"))}


def run(*command, cwd=None, **env):
    done = subprocess.run(list(map(str, command)), cwd=cwd, env={**ENV, **{k: str(v) for k, v in env.items()}},
                          capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr
    return done.stdout


def install(folder):
    """Make two prefixes. The clone and its build are gone, and neither prefix is where it was made."""
    clone = folder / "clone"
    run("git", "clone", ROOT.as_uri(), clone)
    run("meson", "setup", "build", "--optimization=0", "-Dtests=false", "--prefix", folder / "first", cwd=clone)
    run("meson", "install", "-C", "build", cwd=clone)
    (folder / "first").rename(folder / "meson")
    shutil.move(run(clone / "packaging" / "build-deb").strip(), folder / "effectc.deb")
    run("dpkg-deb", "--extract", folder / "effectc.deb", folder / "deb")
    shutil.rmtree(clone)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Parallel test processes share one build."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "installed"
    with open(folder.with_suffix(".lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            install(folder)
    return folder


@pytest.fixture
def prefix(installed):
    return installed / "deb" / "usr"


def libdir(prefix):
    return next(prefix.rglob("libshadermap.so")).parent


@pytest.mark.parametrize("place", ["meson", "deb/usr"])
def test_a_new_project_builds_and_draws(installed, place, work):
    effectc, project = installed / place / "bin" / "effectc", work.folder / "game"
    run(effectc, "new", project)
    run(effectc, "build", "-o", "game.shadermap", cwd=project, EFFECTC_CACHE_DIR=work.cache)
    material = next(project.rglob("*.mat")).stem
    run(effectc, "render", "game.shadermap", "--material", material, "-o", "game.png", cwd=project)
    assert len(set(Image.open(project / "game.png").getdata())) > 20


def test_the_stock_effects_and_schemas_are_installed(prefix, work):
    share = prefix / "share" / "effectc"
    run(prefix / "bin" / "effectc", "build", share / "effects" / "Unlit.effect", "--target", "spirv",
        "-o", work.folder / "stock.shadermap", EFFECTC_CACHE_DIR=work.cache)
    for folder, pattern in [("effects", "*.effect"), ("effects", "*.hlsl"), ("schemas", "*.json")]:
        names = {path.name for path in (share / folder).rglob(pattern)}
        assert names and names == {path.name for path in (ROOT / folder).rglob(pattern)}


def test_the_packages_dependencies_can_be_met(installed):
    depends = run("dpkg-deb", "--field", installed / "effectc.deb", "Depends")
    assert "libc6" in depends and "libzstd1" in depends and "curl" not in depends and "vulkan" not in depends
    run("dpkg-checkbuilddeps", "-I", "-d", depends, "/dev/null")


@pytest.mark.parametrize("library, header", [("libshadermap", "shadermap.h"), ("libshadermap-draw", "draw.h")])
@pytest.mark.parametrize("suffix, table", [(".so", "--dynamic"), (".a", "--extern-only")])
def test_a_library_exports_its_header_and_nothing_else(prefix, library, header, suffix, table):
    declared = re.findall(r"^SMAP_API [^(]*?(\w+)\(", (prefix / "include" / "shadermap" / header).read_text(), re.M)
    symbols = run("nm", table, "--defined-only", libdir(prefix) / (library + suffix))
    exported = re.findall(r"^\w+ \w (\w+)", symbols, re.M)
    assert declared and sorted(exported) == sorted(declared)


@pytest.fixture
def consumer(work):
    work.folder = work.folder / "my game"
    shutil.copytree(ROOT / "tests" / "consumers", work.folder)
    write_project(work)
    return work


@pytest.mark.parametrize("package, source, static",
                         [("shadermap", "game.c", True), ("shadermap-draw", "viewer.c", False)])
def test_pkg_config_is_enough_to_link(prefix, consumer, package, source, static):
    flags = run("pkg-config", "--cflags", "--libs", package, *["--static"] * static,
                PKG_CONFIG_LIBDIR=libdir(prefix) / "pkgconfig")
    run("cc", source, *flags.split(), *["-static"] * static, "-o", "program", cwd=consumer.folder)
    consumer.build("fx", "-I", "lib")
    run("./program", "out.shadermap", cwd=consumer.folder, LD_LIBRARY_PATH=libdir(prefix))


@pytest.mark.parametrize("configure, tool", [
    (["cmake", "-G", "Ninja", "-B"], "ninja"),
    (["cmake", "-G", "Unix Makefiles", "-B"], "make"),
    (["meson", "setup"], "ninja"),
], ids=["cmake-ninja", "cmake-make", "meson"])
def test_a_consumer_rebuilds_when_it_must_and_only_then(prefix, consumer, configure, tool):
    build = consumer.folder / "build"
    env = {"CMAKE_PREFIX_PATH": prefix, "PKG_CONFIG_PATH": libdir(prefix) / "pkgconfig",
           "EFFECTC_CACHE_DIR": consumer.cache, "PATH": f"{prefix / 'bin'}:{ENV['PATH']}"}
    run(*configure, build, cwd=consumer.folder, **env)

    def compiles():
        log = run(tool, cwd=build, **env)
        time.sleep(0.015)  # files' times move in ticks of up to 10 ms
        return "game.shadermap" in log

    for change, effects in [
        (lambda: None, 1),
        (lambda: edit(consumer, "lib/lib.hlsl", "0.75", "MAX_LIGHTS"), 1),
        ((consumer.folder / "lib/lib.hlsl").touch, 1),
        (lambda: consumer.effect("fx/new/flat", "float4 Main() : SV_Target { return 0.5; }"), 2),
        ((build / "game.shadermap").unlink, 2),
        (lambda: shutil.rmtree(consumer.folder / "fx/new"), 1),
    ]:
        change()
        assert compiles() and not compiles()
        assert run("./game", "game.shadermap", cwd=build, LD_LIBRARY_PATH=libdir(prefix)) == f"{effects}\n"
    assert (build / "game.shadermap").read_bytes() == uncached(consumer, "fx", "-I", "lib", "--target", "spirv,glsl",
                                                               "-DMAX_LIGHTS=4")
    if configure[0] == "cmake":
        run(build / "viewer")


def test_cmake_takes_its_sources_from_a_project_file(prefix, consumer):
    consumer.write("effectc.json", {"inputs": ["fx"]})
    edit(consumer, "CMakeLists.txt", "  SOURCES fx\n", "")
    build, env = consumer.folder / "build", {"CMAKE_PREFIX_PATH": prefix, "EFFECTC_CACHE_DIR": consumer.cache}
    run("cmake", "-G", "Ninja", "-B", build, cwd=consumer.folder, **env)
    for _ in range(2):
        assert "game.shadermap" in run("ninja", "shaders", cwd=build, **env)
        assert "no work to do" in run("ninja", "shaders", cwd=build, **env)
        time.sleep(0.015)
        (consumer.folder / "effectc.json").touch()


def test_as_a_subproject_the_loader_builds_alone(prefix, consumer):
    (consumer.folder / "subprojects").mkdir()
    (consumer.folder / "subprojects" / "effectc").symlink_to(ROOT)
    packages = consumer.folder / "packages"
    packages.mkdir()
    for name in ("libzstd", "libxxhash"):
        shutil.copy(run("pkg-config", "--path", name).strip(), packages)
    env = {"PKG_CONFIG_LIBDIR": packages, "CXX": "false", "EFFECTC_CACHE_DIR": consumer.cache,
           "PATH": f"{prefix / 'bin'}:{ENV['PATH']}"}
    log = run("meson", "setup", "build", "--force-fallback-for=shadermap", cwd=consumer.folder, **env)
    log += run("ninja", "-v", "-C", "build", cwd=consumer.folder, **env)
    assert not re.search("glslang|SPIRV-Tools|spirv-cross|cjson|epoxy|src/base", log)
    assert run("./game", "game.shadermap", cwd=consumer.folder / "build") == "1\n"
    assert run("meson", "introspect", "--installed", "build", cwd=consumer.folder).strip() == "{}"


def test_the_man_page_has_every_option_of_every_command(prefix):
    page, effectc = prefix / "share" / "man" / "man1" / "effectc.1.gz", prefix / "bin" / "effectc"
    run("mandoc", "-T", "lint", "-W", "error", page)
    text = " ".join(re.sub(".\b", "", run("mandoc", "-T", "ascii", "-O", "width=500", page)).split())
    commands = re.findall(r"^  (\w+) ", run(effectc, "--help"), re.M)
    assert {"build", "cache"} < set(commands)
    for command in commands:
        for line in run(effectc, command, "--help").replace("Usage:", "").replace("Options:", "").splitlines():
            assert " ".join(line.split()) in text


BASH = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
_effectc "$1" "${@: -1}" "${@: -2:1}"; echo ${COMPREPLY[@]}"""
# zsh completes only on a terminal.
ZSH = """zmodload zsh/zpty; zpty shell zsh -f -i
zpty -w shell "fpath=(${0:h} \\$fpath); autoload compinit; compinit -u -D; bindkey -e"
zpty -w shell "show() { print -r \\"<\\$BUFFER>\\"; exit }; zle -N show; bindkey '^T' show; print re''ady"
zpty -r shell line '*ready*'; zpty -w -n shell "$*"$'\\t\\C-T'; zpty -r shell line '*<effectc*>*'
print -r ${${line##*<}%%>*}"""


@pytest.mark.parametrize("line, word", [
    ("effectc bui", "build"), ("effectc build --keep", "--keep-going"), ("effectc cache tr", "trim"),
    ("effectc build --target spi", "spirv"), ("effectc inspect gam", "game.shadermap"),
])
def test_each_shell_completes(prefix, work, line, word):
    work.write("game.shadermap", "")
    share = prefix / "share"
    for command in [
        ["bash", "-c", BASH, share / "bash-completion/completions/effectc", *line.split()],
        ["zsh", "-f", "-c", ZSH, share / "zsh/vendor-completions/_effectc", line],
        ["fish", "--no-config", "-c", "source $argv[1]; complete -C $argv[2]",
         share / "fish/vendor_completions.d/effectc.fish", line],
    ]:
        assert word in run("timeout", "60", *command, cwd=work.folder, HOME=work.folder,
                           PATH=f"{prefix / 'bin'}:{ENV['PATH']}").split(), command[0]
