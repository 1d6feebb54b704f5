"""The manual works as written: its commands run, its programs compile, and its links lead somewhere."""
import json
import re
import subprocess

import pytest
from conftest import EFFECTC, ROOT
from PIL import Image

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:Save\sthis\sas\s`([^`]+)`:\s+)?^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def test_tutorial(work):
    env = {**work.env, "PATH": f"{EFFECTC.parent}:{work.env['PATH']}"}
    printed = ""
    for name, language, text in BLOCK.findall((ROOT / "docs" / "tutorial.md").read_text()):
        if name:
            work.write(name, text)
            continue
        assert language == "sh"
        done = subprocess.run(["sh", "-e", "-c", text], cwd=work.folder, env=env, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        printed += done.stdout
    assert f"{2 ** 4} variants, {2 ** 3 + 2 ** 2} programs" in printed and f"{2 ** 3} variants" in printed
    red, green, blue, alpha = Image.open(work.folder / "brick.png").getpixel((256, 256))
    assert red > green > blue > 0 and alpha == 255


@each_page
def test_commands_have_the_options_shown(work, page):
    for command, rest in re.findall(r"(?:^\s*|`|build/)effectc ([a-z]+)([^`\n#|]*)", page.read_text(), re.MULTILINE):
        options = re.findall(r"(?<= )--[a-z-]+", rest)
        if options:
            usage = work.run(command, "--help").stdout
            assert all(f"  {option} " in usage for option in options), f"effectc {command}{rest}"


def test_the_command_line_page_is_complete(work):
    page = (ROOT / "docs" / "command-line.md").read_text()
    commands = re.findall(r"^  ([a-z]+) ", work.run("--help").stdout, re.MULTILINE)
    options = re.findall(r"^  (-[\w-]+) ", work.run("build", "--help").stdout, re.MULTILINE)
    assert len(commands) > 10 and len(options) > 20
    assert [word for word in commands + options if not re.search(f"[` ]{word}[` ]", page)] == []


@each_page
def test_examples_are_well_formed(tmp_path, page):
    for _, language, text in BLOCK.findall(page.read_text()):
        if language == "json":
            json.loads(text)
        elif language == "c" and "int main(" in text:
            subprocess.run(["cc", "-std=c11", "-Wall", "-Wextra", "-Werror", "-I", ROOT / "include", "-x", "c", "-c",
                            "-o", tmp_path / "example.o", "-"], input=text, text=True, check=True)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@each_page
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text())):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in PAGES[2:] if f"(docs/{page.name})" not in readme] == []
