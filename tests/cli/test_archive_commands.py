"""inspect, dump, verify, diff, header, embed and export, on archives that effectc has built."""
import json
import re
import subprocess

import pytest

PS = """
struct Light { float3 direction; float range; float2 cone; };
cbuffer Surface { float glow; float2 scroll; float weights[3]; row_major float3x4 skin;
                  Light lights[2]; int register_; };
float4 _Tint = float4(0.25, 0.5, 0.1, 1);
Texture2D _MainTex;
SamplerState sampler_MainTex;

float4 Main(float4 at : SV_Position) : SV_Target
{
    float4 color = _Tint * glow * weights[2] * skin[1] * lights[1].range * register_;
#if FOG_LINEAR
    color *= 0.125;
#elif FOG_EXP2
    color *= 0.375;
#endif
#if TEXTURED
    color *= _MainTex.Sample(sampler_MainTex, at.xy + scroll);
#endif
    return color;
}
"""
AXES = [["__", "FOG_LINEAR", "FOG_EXP2"], ["__", "TEXTURED"]]
HOSTILE = 'a*\\ b"??=;%s é $(x) <i>'


def build(work, output="out.shadermap", ps=PS, axes=AXES, name="lit", effect=None, **pass_keys):
    work.effect(name, ps, effect=effect, multiCompile=axes, skipVariants=["FOG_EXP2 && TEXTURED"], **pass_keys)
    work.build(f"{name}.effect", output=output)


@pytest.fixture
def lit(work):
    build(work, lightMode="Forward", effect={"name": "System::Lit"})
    return work


def dump(work, *args, **options):
    return work.run("dump", "out.shadermap", "--effect", "lit", "--stage", "ps", "--target", "glsl", *args, **options)


def run_c(work, source, *args, compiler=("cc", "-std=c99")):
    """Compile a program with every warning as an error, and return what it prints."""
    work.write("main.c", source)
    subprocess.run([*compiler, "-Wall", "-Wextra", "-pedantic", "-Werror", "main.c", *args, "-o", "main"],
                   cwd=work.folder, check=True)
    return subprocess.run(["./main"], cwd=work.folder, check=True, capture_output=True, text=True).stdout


def test_dump_gives_the_variant_that_was_asked_for(lit):
    assert "0.125" in dump(lit, "--keywords", "FOG_LINEAR").stdout
    assert "0.375" in dump(lit, "--keywords", "FOG_EXP2", "--pass", "forward", "--effect", "System::Lit").stdout
    assert "0.125" not in dump(lit).stdout
    assert dump(lit, "--target", "spirv", text=False).stdout[:4] == b"\x03\x02\x23\x07"
    assert "no keyword 'FGO'" in dump(lit, "--keywords", "FGO").stderr
    assert "was not built" in dump(lit, "--keywords", "FOG_EXP2,TEXTURED", "--nearest").stderr


@pytest.mark.parametrize("args, message", [
    (["--keywords", "TEXTURED,FOG_EXP2"], "variant [FOG_EXP2,TEXTURED] of effect 'lit' pass 0 was not built"),
    (["--keywords", "FOG_LINEAR,FOG_EXP2"], "one axis"),
    (["--effect", "lot"], "did you mean 'lit'"),
    (["--pass", "1"], "no pass '1'"),
    (["--stage", "cs"], "no cs stage"),
    (["--target", "essl100"], "not built for essl100"),
])
def test_dump_says_what_is_missing(lit, args, message):
    done = dump(lit, *args, status=1)
    assert message in done.stderr and done.stdout == ""


def test_every_command_names_a_bad_file_and_its_fault(lit):
    good = (lit.folder / "out.shadermap").read_bytes()
    assert lit.run("verify", "out.shadermap").stdout.startswith(f"ok: {len(good)} bytes, 1 effect")
    files = {"missing": "No such file", "cut": "truncated", "foreign": "not a ShaderMap", "newer": "newer",
             "bent": "corrupt"}
    lit.write("cut", good[:-1])
    lit.write("foreign", "float4 Main();")
    lit.write("newer", good[:8] + b"\2" + good[9:])
    lit.write("bent", good[:300] + bytes(len(good) - 300))
    for name, fault in files.items():
        for command in (["verify"], ["inspect"], ["inspect", "--json"], ["header"], ["embed"], ["export", "-o", "web"],
                        ["diff", "out.shadermap"], ["dump", "--effect", "lit", "--stage", "ps", "--target", "msl"]):
            done = lit.run(*command, name, status=1)
            assert re.fullmatch(f"{name}: error: .*{fault}.*\n", done.stderr) and done.stdout == ""
    assert not (lit.folder / "web").exists()


def test_inspect_shows_states_reflection_and_the_direct3d_layout(lit):
    text = lit.run("inspect", "out.shadermap").stdout
    for expected in ("effect lit", "pass 0: 5 variants", "[_, FOG_LINEAR, FOG_EXP2]", "cullOn: false", "ps: 5 shaders",
                     "texture _MainTex: 2D", "float4 _Tint = [0.25, 0.5, 0.1, 1]", "0  float glow\n",
                     "8  float2 scroll  (Direct3D would put it at 4)"):
        assert expected in text


def test_export_writes_each_program_and_an_index_that_leads_to_it(lit):
    lit.write("web/essl/mine.frag.glsl", "kept")
    lit.run("export", "out.shadermap", "-o", "web")
    doc = json.loads((lit.folder / "web/index.json").read_text())
    pass_ = doc["effects"][0]["passes"][0]
    assert pass_["variantCount"] == len(pass_["variants"]) == 5 and len(doc["shaders"]) == 6

    def find(keywords):
        step = pass_["index"]["ps"]
        while step is not None and step < 0:
            node = pass_["index"]["nodes"][-1 - step]
            step = node["next"][max([m for m, k in enumerate(pass_["axes"][node["axis"]]) if k in keywords], default=0)]
        return step

    assert find(["FOG_EXP2", "TEXTURED"]) is None
    for variant in pass_["variants"]:
        assert find(variant["keywords"]) == variant["ps"]
        for target in ("spirv", "msl"):
            code = doc["shaders"][variant["ps"]][target]
            keywords = ",".join(variant["keywords"]) or ","
            dumped = dump(lit, "--target", target, "--keywords", keywords, text=False).stdout
            assert (lit.folder / "web" / code["file"]).read_bytes() == dumped and code["size"] == len(dumped)
            used = {r["name"] for r in doc["reflections"][code["reflection"]]["resources"] if r["used"]}
            assert ("_MainTex" in used) == ("TEXTURED" in variant["keywords"])
    assert json.loads(lit.run("inspect", "out.shadermap", "--json").stdout)["effects"] == doc["effects"]

    build(lit, ps=PS.replace("0.125", "0.625"))
    lit.run("export", "out.shadermap", "-o", "web", "--target", "essl")
    listed = {shader["essl"]["file"] for shader in json.loads((lit.folder / "web/index.json").read_text())["shaders"]}
    assert {f"essl/{path.name}" for path in (lit.folder / "web/essl").iterdir()} == listed | {"essl/mine.frag.glsl"}
    refused = lit.run("export", "out.shadermap", "-o", "web", "--target", "essl100", status=1)
    assert "not built for essl100" in refused.stderr


def test_diff_lists_the_variants_and_fields_that_changed(work):
    build(work, output="old")
    assert work.run("diff", "old", "old", "--exit-code").stdout == "no differences\n"
    build(work, output="new", ps=PS.replace("0.125", "0.625"), renderStates={"cullOn": True})
    assert work.run("diff", "old", "new").stdout == (
        "effect lit: changed\n  pass 0: changed\n    renderStates.cullOn: false -> true\n"
        "    2 variants with a changed ps\n      [FOG_LINEAR]\n      [FOG_LINEAR,TEXTURED]\n")
    work.run("diff", "old", "new", "--exit-code", status=1)
    build(work, output="other", name="matte")
    assert work.run("diff", "old", "other").stdout == "effect lit: removed\neffect matte: added\n"


def test_diff_matches_variants_by_keywords_when_axes_move(work):
    build(work, output="old")
    build(work, output="new", axes=[["__", "TEXTURED"], ["__", "UNUSED"], ["__", "FOG_EXP2"]])
    variants = json.loads(work.run("diff", "old", "new", "--json").stdout)["effects"]["lit"]["passes"]["0"]["variants"]
    assert variants == {
        "removed": {"count": 2, "keywords": ["FOG_LINEAR", "FOG_LINEAR,TEXTURED"]},
        "added": {"count": 3, "keywords": ["UNUSED", "UNUSED,FOG_EXP2", "TEXTURED,UNUSED"]},
    }


@pytest.mark.parametrize("compiler", [("cc", "-std=c99"), ("cc", "-std=c11"), ("c++", "-std=c++11")])
def test_header_has_keys_and_std140_structs(lit, compiler):
    lit.run("header", "out.shadermap", "-o", "game.h", "--prefix", "game")
    assert run_c(lit, """
        #include "game.h"
        #include <stdio.h>
        int main(void)
        {
            game_lit_pass0_keywords k = {GAME_LIT_PASS0_FOG_LINEAR, true};
            printf("%s %d %d %d %d %d", GAME_LIT_NAME, (int)game_lit_pass0_key(k),
                   (int)offsetof(game_Surface, weights[2]),
                   (int)offsetof(game_Surface, skin[1][3]), (int)offsetof(game_lit_Surface, lights[1].cone),
                   (int)sizeof(game_Globals));
        }""", compiler=compiler) == "lit 5 48 92 160 16"


def test_header_names_each_layout_of_a_block(work):
    vs = "float4 shift;\nfloat4 Main() : SV_Position { return shift; }"
    ps = """struct Item { float3 at; float2 uv[2]; };
        StructuredBuffer<Item> items;
        cbuffer Placed { float late : packoffset(c2.y); float2 early : packoffset(c0.z); };
        float level;
        #if MORE
        float2x3 turn;
        #endif
        float4 Main() : SV_Target { return level * late * early.x * items[1].uv[1].x; }"""
    work.effect("fx", ps, vs, multiCompile=[["__", "MORE"]])
    work.build("fx.effect", "--target", "spirv")
    work.run("header", "out.shadermap", "-o", "game.h")
    assert run_c(work, """
        #include "game.h"
        #include <stdio.h>
        int main(void)
        {
            printf("%d %d %d %d %d", (int)offsetof(out_fx_vs_Globals, shift[1]), (int)sizeof(out_fx_ps_Globals),
                   (int)offsetof(out_fx_ps_Globals_2, turn[2]), (int)offsetof(out_fx_Placed, late),
                   (int)offsetof(out_Placed, early));
        }""") == "4 16 48 36 8"


def test_the_headers_asserts_catch_another_layout(lit):
    header = lit.run("header", "out.shadermap").stdout
    lit.write("bent.c", header.replace("float glow;", "double glow;"))
    for standard in ("c99", "c11"):
        assert subprocess.run(["cc", f"-std={standard}", "-fsyntax-only", "bent.c"], cwd=lit.folder,
                              capture_output=True).returncode != 0


def test_users_names_stay_text(work):
    ps = "cbuffer int_ { float errno, padding; float4 linux; }; float4 Main() : SV_Target { return errno + linux; }"
    axes = [["__", "class"], ["__", "CLASS"], ["__", "x", "X"], ["FOG_EXP2"], ["TEXTURED", "N"]]
    work.effect("fx/plain", ps, multiCompile=axes, lightMode="*/ #error ??/")
    for name in (HOSTILE, "PLAIN", "9"):
        work.write(f"fx/{name}.effect", (work.folder / "fx/plain.effect").read_bytes())
    work.build("fx", output="1 x.shadermap")
    work.run("header", "1 x.shadermap", "-o", "game.h")
    macro = re.search(r'#define (\w+) "a\*', (work.folder / "game.h").read_text())[1]
    for compiler in (("cc", "-std=c99"), ("c++", "-std=gnu++17")):
        source = '#include <errno.h>\n#include <stdio.h>\n#include "game.h"\nint main(void) { fputs(%s, stdout); }\n'
        assert run_c(work, source % macro, compiler=compiler) == HOSTILE
    work.write("\x1b[2J", (work.folder / "1 x.shadermap").read_bytes())
    assert "\x1b" not in work.run("inspect", "\x1b[2J").stdout

    work.run("export", "1 x.shadermap", "-o", "web")
    for path in (work.folder / "web").glob("*/*"):
        assert re.fullmatch(r"[0-9a-f]{32}\.(vert|frag)\.(spv|glsl|metal)", path.name)
    assert HOSTILE in [effect["name"] for effect in json.loads((work.folder / "web/index.json").read_text())["effects"]]
    work.run("embed", "1 x.shadermap", "--name", "x[]={0};", status=2)
    work.run("header", "1 x.shadermap", "--prefix", "a b", status=2)


def test_embed_holds_the_archive(lit):
    lit.run("embed", "out.shadermap", "-o", "data.c")
    assert run_c(lit, """
        #include <stdio.h>
        extern const unsigned char out_shadermap[];
        extern const size_t out_shadermap_size;
        int main(void)
        {
            for (size_t i = 0; i < out_shadermap_size; i++)
                printf("%02x", out_shadermap[i]);
        }""", "data.c") == (lit.folder / "out.shadermap").read_bytes().hex()
    assert "archive itself" in lit.run("embed", "out.shadermap", "-o", "./out.shadermap", status=1).stderr


def test_a_slip_in_a_name_gets_a_hint(lit):
    assert "did you mean 'TEXTURED'?" in dump(lit, "--keywords", "textured").stderr
    assert "'effectc build' makes one" in lit.run("inspect", "lit.effect", status=1).stderr
