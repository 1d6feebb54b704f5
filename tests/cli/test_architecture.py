"""The source keeps to the rules of docs/architecture.md."""
import re

from conftest import ROOT

SOURCES = {path.relative_to(ROOT / "src").as_posix(): path.read_text()
           for path in (ROOT / "src").rglob("*") if path.suffix in (".c", ".h", ".cpp")}
SYSTEM_HEADER = re.compile(r"#include <(sys/\w+|unistd|fcntl|dirent|dlfcn|poll|pthread|sched|signal|spawn|windows)\.h>")


def test_includes_point_one_way():
    sentence = re.search(r"includes only those before it in (.*?)\.", (ROOT / "docs/architecture.md").read_text(), re.S)
    order = re.findall(r"`(\w+)`", sentence[1])
    assert set(order) == {name.split("/")[0] for name in SOURCES}
    backwards = [(name, folder) for name, text in SOURCES.items() for folder in re.findall(r'#include "(\w+)/', text)
                 if order.index(folder) > order.index(name.split("/")[0])]
    assert not backwards


def test_only_base_and_one_file_of_each_library_call_the_system():
    callers = {name for name, text in SOURCES.items() if SYSTEM_HEADER.search(text) and not name.startswith("base/")}
    assert callers == {"shadermap/mapping.c", "draw/os.c"}


def test_the_build_lists_every_test_and_stock_file():
    """A source that the build lacks fails to link, but one of these would silently be left out."""
    tests, stock = ((ROOT / folder / "meson.build").read_text() for folder in ("tests", "effects"))
    programs = [*ROOT.glob("tests/unit/test_*.c"), *ROOT.glob("tests/fuzz/fuzz_*.c")]
    assert [path.name for path in programs if f"'{path.stem[5:]}'" not in tests] == []
    files = [str(path.relative_to(ROOT / "effects")) for path in ROOT.glob("effects/**/*.*")]
    assert [name for name in files if name != "meson.build" and f"'{name}'" not in stock] == []
