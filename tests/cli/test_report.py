"""`effectc report`: its figures, and the page in a browser."""
import html
import json
import re

from browser import dump_dom
from effect_files import PS, switches

# Pixel programs: {plain, TINT} x LEVEL {0, 1}, as LEVEL=2 repeats LEVEL=0, but for TINT with LEVEL=1, which is skipped.
TINTED = """float4 Main(float4 at : SV_Position) : SV_Target
{
    float4 colour = at * (LEVEL == 1 ? 1111 : 2222);
#ifdef TINT
    colour = sin(colour) * 3333;
#endif
    return colour;
}
"""
HOSTILE = "<img src=x onerror=document.title='owned'><!--<script>@SCRIPT@ &amp; \"'"


def write_effects(work):
    work.effect("tinted", TINTED, skipVariants=["TINT && LEVEL == 1", "NEVER"],
                multiCompile=switches("TINT", "UNUSED", "NEVER") + [["LEVEL=0", "LEVEL=1", "LEVEL=2"]])
    work.effect(HOSTILE, PS, lightMode="</script><script>document.title='owned'</script>", multiCompile=[["ONLY"]])


def data_of(work, *args):
    work.run("report", *args, "-o", "r.html")
    page = (work.folder / "r.html").read_text()
    return json.loads(re.search(r'<script type="application/json" id="data">(.*?)</script>', page, re.S)[1])


def dump(work, keywords, target, text=True):
    return work.run("dump", "out.shadermap", "--effect", "tinted", "--keywords", keywords, "--stage", "ps",
                    "--target", target, text=text).stdout


def test_figures(work):
    write_effects(work)
    data = data_of(work, ".", "--target", "spirv,glsl")
    stats = work.build(".", "--target", "spirv,glsl")
    assert stats["compiled"] == 0
    assert (data["variants"], data["programs"], data["archiveBytes"]) == ("11", 5, stats["archiveBytes"])
    assert sum(part["bytes"] for part in data["parts"]) == stats["archiveBytes"]
    keywords = {row["name"]: row for row in data["keywords"]}
    assert {name: (row["variants"], row["programs"], row["state"]) for name, row in keywords.items()} == {
        "TINT": ("4", 1, "active"), "UNUSED": ("5", 0, "idle"), "NEVER": ("0", 0, "absent"), "ONLY": ("1", 0, "always"),
        "LEVEL=0": ("4", 0, "active"), "LEVEL=1": ("2", 1, "active"), "LEVEL=2": ("4", 0, "idle")}
    assert keywords["TINT"]["bytes"] == sum(len(dump(work, "TINT", t, text=False)) for t in ("spirv", "glsl"))
    assert 0 < keywords["TINT"]["microseconds"] < data["microseconds"] and data["hasTimes"]

    from_archive = data_of(work, "out.shadermap", "--code", "none")
    assert not from_archive["hasTimes"] and from_archive["code"] == []
    assert [row["bytes"] for row in from_archive["keywords"]] == [row["bytes"] for row in data["keywords"]]


def test_a_program_that_another_effect_needs_is_not_added_by_a_keyword(work):
    work.effect("a", TINTED, defines=["LEVEL=0"], multiCompile=switches("TINT"))
    work.effect("b", TINTED, defines=["LEVEL=0", "TINT"])
    data = data_of(work, ".", "--target", "glsl")
    assert data["effects"][0]["keywords"][0]["programs"] == 1
    assert data["keywords"][0]["programs"] == 0


def test_a_huge_space_and_a_blown_budget(work):
    work.effect("e", TINTED, defines=["LEVEL=0"], multiCompile=switches("TINT", *(f"K{i}" for i in range(54))))
    work.write("effectc.json", {"targets": "glsl", "budgets": {"variants": 1, "archiveBytes": 1}})
    data = data_of(work)
    assert data["variants"] == str(2 ** 55)
    assert [row["name"] for row in data["keywords"] if row["state"] != "idle"] == ["TINT"]


def test_failures_leave_the_old_page(work):
    work.write("r.html", "old")
    work.write("bad.shadermap", "this is not an archive" * 20)
    work.effect("e", "syntax error")
    assert "bad.shadermap: error" in work.run("report", "bad.shadermap", "-o", "r.html", status=1).stderr
    work.run("report", "e.effect", "-o", "r.html", status=1)
    work.run("report", "e.effect", "-o", "bad.shadermap", status=2)
    assert (work.folder / "r.html").read_text() == "old"


PROBE = """<script>
const choose = (select, label) => {
  select.value = [...select.options].find(option => option.text === label).value;
  select.onchange();
};
const cells = id => [...byId(id).querySelectorAll('tbody tr')].map(row => row.cells[0].textContent);
const seen = { effects: cells('effect-table'), idle: cells('idle-table'), images: document.images.length };
choose(byId('effect'), 'tinted');
choose(byId('target'), 'glsl');
choose(byId('axes').children[3], 'LEVEL=1');
seen.level = byId('listing').textContent;
choose(byId('axes').children[0], 'TINT');
seen.skipped = byId('status').textContent;
byId('search').value = '3333.';
byId('search').oninput();
seen.matches = byId('matches').firstChild.textContent;
byId('matches').querySelector('tbody tr').click();
seen.tint = byId('listing').textContent;
seen.marked = byId('listing').querySelector('mark').textContent;
choose(byId('target'), 'spirv');
seen.spirv = byId('listing').textContent;
seen.title = document.title;
document.body.replaceChildren(element('output', {}, JSON.stringify(seen)));
</script>"""


def test_the_page_in_chromium(work, tmp_path):
    write_effects(work)
    work.build(".", "--target", "spirv,glsl")
    work.run("report", "out.shadermap", "-o", "r.html")
    page = work.write("probe.html", (work.folder / "r.html").read_text().replace("</body>", PROBE))
    dom = dump_dom(page.as_uri(), tmp_path / "browser", "--disable-gpu")
    seen = json.loads(html.unescape(re.search(r"<output>(.*)</output>", dom, re.S)[1]))
    assert seen["effects"] == ["tinted", HOSTILE]
    assert (seen["title"], seen["images"]) == ("effectc report", 0)
    assert seen["idle"] == ["LEVEL=2", "UNUSED"]
    assert seen["level"] == dump(work, "LEVEL=1", "glsl").removesuffix("\n")
    assert seen["skipped"] == "TINT LEVEL=1: this variant was not built"
    assert (seen["matches"], seen["marked"]) == ("1 of 5 programs match.", "3333.")
    assert seen["tint"] == dump(work, "TINT", "glsl").removesuffix("\n")
    assert "OpEntryPoint Fragment" in seen["spirv"]


def test_the_page_replaces_no_source(work):
    shader = "float4 Main() : SV_Target { return 1; }"
    work.effect("e", shader)
    work.run("report", ".", "-o", "e.ps.hlsl", status=2)
    assert (work.folder / "e.ps.hlsl").read_text() == shader
