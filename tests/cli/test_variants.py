"""Axes and pruning, as `effectc variants` and the build see them."""
import itertools
import json
import random
import re

import pytest

from effect_files import PS, built_sets, first_pass, left_after_each_rule, refusal, switches, variants

LIT = ["Fog", "Shadow", "Skin"]


@pytest.mark.parametrize("flags, groups, keys", [
    ([], 0, 2),
    (["Shadow"], 0, 4),
    (["Skin", "SkinnedAnimation"], 0, 8),
    (["Particle", "Line", "Trail", "Skin"], 0, 20),
    (["Particle", "Line", "Trail", "Skin", "SkinnedAnimation"], 0, 22),
    (LIT + ["SkinnedAnimation", "LightMap"], 4, 1024),
    (LIT + ["SkinnedAnimation"], 4, 512),
    (LIT + ["LightMap"], 5, 1536),
    (LIT + ["LightMap"], 9, 24576),
    (["Fog", "Skin"], 9, 6144),
])
def test_counts_are_those_of_the_mini_game_framework(work, flags, groups, keys):
    work.effect("e", "#include <common.inc>\n" + PS, compileFlags=flags,
                multiCompile=[[f"K{i}", "__"] for i in range(groups)])
    assert variants(work, ".")["variants"] == keys


def test_mesh_colour_is_an_axis_only_where_the_source_asks(work):
    work.effect("e", PS)
    assert first_pass(work, ".")["axes"] == []
    work.write("colour.hlsl", "#ifdef __USE_MESH_COLOR\n#endif\n")
    work.effect("e", '#include "colour.hlsl"\n' + PS)
    assert first_pass(work, ".")["axes"] == [["", "__USE_MESH_COLOR"]]


def test_member_forms(work):
    work.effect("e", PS, multiCompile=[["A", "_"], ["N=0", "N = 2"], {"name": "F", "values": ["Box", 3]},
                                       ["LOW", {"keyword": "HIGH", "defines": {"TAPS": 9}}]])
    assert first_pass(work, ".")["axes"] == [["", "A"], ["N=0", "N=2"], ["F=Box", "F=3"], ["LOW", "HIGH"]]


def constant_of(work, *keywords, stage="ps", target="glsl"):
    """The one four-digit constant in a shader."""
    code = work.run("dump", "out.shadermap", "--effect", "e", "--stage", stage, "--target", target,
                    *(["--keywords", ",".join(keywords)] if keywords else [])).stdout
    (constant,) = set(re.findall(r"\b(\d{4})\.0?\b", code))
    return int(constant)


def test_members_set_values_several_defines_and_entry_points(work):
    ps = """float4 Main() : SV_Target { return 1000 + LEVEL + TAPS + SOFT; }
            float4 Other() : SV_Target { return 2000 + LEVEL; }"""
    work.effect("e", ps, multiCompile=[["LEVEL=0", "LEVEL=7"], [
        {"keyword": "LOW", "defines": ["TAPS=10", "SOFT=0"]},
        {"keyword": "HIGH", "defines": {"TAPS": 40, "SOFT": 300}},
        {"keyword": "OTHER", "defines": ["TAPS=0", "SOFT=0"], "psEntry": "Other"}]])
    assert work.build(".", "--target", "glsl")["variants"] == 6
    assert constant_of(work) == 1010
    assert constant_of(work, "LEVEL=7", "HIGH") == 1347
    assert constant_of(work, "LEVEL=7", "OTHER") == 2007


def test_the_narrower_define_wins(work):
    value = "A + B + C + D + T"
    work.write("effectc.json", {"defines": {"A": 9, "B": 9, "C": 9, "D": 9}, "targetDefines": {"glsl": ["T=0"]}})
    work.effect("e", f"float4 Shade() : SV_Target {{ return {value}; }}",
                vs=f"float4 Place() : SV_Position {{ return {value}; }}", effect={"defines": ["B=100", "C=8"]},
                defines={"C": 20}, psDefines=["D=3"], vsDefines={"D": 4}, targetDefines={"msl": {"T": 5000}},
                vsEntry="Place", psEntry="Shade")
    work.build("-D", "A=1000", "--target", "glsl,msl")
    assert constant_of(work) == 1123
    assert constant_of(work, stage="vs") == 1124
    assert constant_of(work, target="msl") == 6123


def test_a_number_in_a_define_keeps_its_spelling(work):
    work.effect("e", "float4 Main() : SV_Target { return 1 / HALVES * 3000 + 1000; }", defines={"HALVES": 2.0})
    work.build(".", "--target", "glsl")
    assert constant_of(work) == 2500


def test_skip_conditions_agree_with_trying_every_variant(work):
    rng = random.Random(6)
    axes = switches("A", "B", "C") + [["__", "D", "E"], ["Q=0", "Q=1", "Q=2"]]
    terms = ["A", "B", "C", "D", "E", "Q", "Q == 1", "Q + A > 1"]
    for _ in range(8):
        conditions = [" {} ".format(rng.choice(["and", "and", "or"])).join(
            rng.choice(["({})", "(not ({}))"]).format(term) for term in rng.sample(terms, 3)) for _ in range(3)]
        left = [dict(A=a, B=b, C=c, D=g == 1, E=g == 2, Q=q)
                for a, b, c, g, q in itertools.product(*map(range, (2, 2, 2, 3, 3)))]
        expected = []
        for condition in conditions:
            left = [variant for variant in left if not eval(condition, {}, variant)]
            expected.append(("skipVariants", len(left)))
        work.effect("e", PS, multiCompile=axes,
                    skipVariants=[c.replace("and", "&&").replace("or", "||").replace("not", "!") for c in conditions])
        assert left_after_each_rule(work, ".") == expected


def test_huge_spaces_are_counted_exactly(work):
    work.effect("e", PS, multiCompile=switches(*(f"K{i}" for i in range(60))), skipVariants=["K0 && K59", "K7 && !K8"])
    result = first_pass(work, ".")
    assert result["declared"] == 2 ** 60
    assert result["variants"] == 2 ** 60 * 9 // 16


def test_features_are_built_only_as_materials_use_them(work):
    names = [f"F{i}" for i in range(40)]
    work.effect("e", PS, shaderFeatures=switches(*names), multiCompile=switches("FOG"))
    assert left_after_each_rule(work, ".") == [("shaderFeatures", 2)]
    rng = random.Random(1)
    used = [sorted(rng.sample(names, 12)) for _ in range(50)]
    for i, keywords in enumerate(used + used[:5]):
        work.write(f"m{i}.mat", {"effect": "e", "keywords": keywords})
    assert first_pass(work, ".")["declared"] == 2 ** 41
    assert work.build(".", "--target", "spirv")["variants"] == 100
    assert first_pass(work, ".", "--why", ",".join(used[9] + ["FOG"]))["built"]
    assert first_pass(work, ".", "--why", ",".join(used[9][1:]))["removedBy"]["rule"] == "shaderFeatures"


def test_properties_and_presets_choose_features(work):
    work.effect("e", PS, shaderFeatures=switches("CLIP", "WET") + [["Q=0", "Q=2"]], effect={
        "shaderProperties": [{"key": "_Clip", "default": 0, "keyword": "CLIP"},
                             {"key": "_Wet", "default": 1, "keyword": "WET"}],
        "presets": {"Cut": {"shaderParams": {"_Clip": 1}, "keywords": ["Q=2"]}}})
    assert built_sets(work, ".") == {"Q=0,WET"}
    work.write("a.mat", {"effect": "e", "preset": "Cut"})
    work.write("b.mat", {"effect": "e", "preset": "Cut", "shaderParams": {"_Wet": 0}, "shaderDefinations": {"Q": 0}})
    assert built_sets(work, ".") == {"CLIP,Q=2,WET", "CLIP,Q=0"}


def test_a_material_s_switch_beats_a_default_one_on_the_same_axis(work):
    work.effect("e", PS, shaderFeatures=[["__", "A", "B"]], effect={"shaderProperties": [
        {"key": "_A", "default": 0, "keyword": "A"}, {"key": "_B", "default": 1, "keyword": "B"}]})
    work.write("m.mat", {"effect": "e", "shaderParams": {"_A": 1}})
    assert built_sets(work, ".") == {"A"}


def test_a_pass_lists_its_variants(work):
    work.effect("e", PS, multiCompile=switches("A", "B"), shaderFeatures=switches("F"),
                variants=["", ["A", "F"], "B,*"], skipVariants="A && B")
    assert built_sets(work, ".") == {"", "A,F", "B"}


def test_usage_logs_restrict_the_build(work):
    work.effect("e", PS, multiCompile=switches("A", "B"), shaderFeatures=switches("F"), effect={"name": "Alias"})
    work.effect("unused", PS)
    work.write("one.log", "e\t0\t\ne\t0\tA,F\ne\t0\tA,F\n")
    work.write("two.log", "\ufeff# by hand\r\nAlias  ForwardBase  B, *\r\n\r\n")
    assert built_sets(work, "e.effect", "--variants", "one.log") == {"", "A,F"}
    assert built_sets(work, "e.effect", "--variants", "one.log", "--variants", "two.log") == {"", "A,F", "B", "A,B"}
    assert work.build(".", "--variants", "one.log", "--target", "spirv")["variants"] == 2


def test_stale_lines_of_a_log_are_warnings(work):
    work.effect("my effect", PS, multiCompile=[["__", "A", "B"]])
    work.write("play.log", "gone\t0\t\nmy effect\t4\t\nmy effect\t0\tA,OLD\nmy effect\t0\tA,B\n")
    done = work.run("variants", ".", "--variants", "play.log", "--json")
    assert json.loads(done.stdout)["variants"] == 1
    assert re.findall(r"^play.log:(\d): warning", done.stderr, re.M) == ["1", "2", "3", "4"]
    work.write("play.log", "")
    assert "names no variant" in work.run("variants", ".", "--variants", "play.log").stderr
    work.write("play.log", "\nnonsense\n")
    assert refusal(work, ".", "--variants", "play.log").startswith("play.log:2: error: a line should hold")


def test_text_shows_each_rule_and_why(work):
    work.effect("e", PS, multiCompile=switches("SKINNED", "LIGHTMAP") + [["X", "Y", "Z"]],
                skipVariants=["SKINNED && LIGHTMAP"])
    assert re.search(r"12  declared\n +9  left, 3 removed by skipVariants: SKINNED && LIGHTMAP \(e.effect:\d+\)",
                     work.run("variants", ".").stdout)
    assert "not built: removed by skipVariants" in work.run("variants", ".", "--why", "LIGHTMAP,SKINNED").stdout
    assert "X and Z are members of one axis" in work.run("variants", ".", "--why", "X,Z").stdout
    assert work.run("variants", ".", "--why", "LIGHTMAP").stdout.endswith(": built\n")
    assert 'did you mean "SKINNED"?' in refusal(work, ".", "--why", "SKINED")
    assert 'no effect "f"' in refusal(work, ".", "--effect", "f")


def test_slips_in_conditions_and_pruned_materials_are_warnings(work):
    work.effect("e", PS, multiCompile=switches("SKINNED", "FOG"), skipVariants=["SKINED", "FOG"])
    work.write("foggy.mat", {"effect": "e", "keywords": ["FOG"]})
    work.write("clear.mat", {"effect": "e", "keywords": ["SKINNED"]})
    said = work.run("variants", ".").stderr
    assert '"SKINED" is not a keyword, so it counts as 0; did you mean "SKINNED"?' in said
    assert "foggy.mat: warning: every variant" in said and "clear.mat" not in said


def test_a_pass_restricts_its_targets(work):
    work.effect("e", PS, targets=["MSL", "spirv"])
    work.build(".", "--target", "spirv,glsl")
    assert "not built for glsl" in work.run("dump", "out.shadermap", "--effect", "e", "--stage", "ps",
                                            "--target", "glsl", status=1).stderr
    assert work.build(".", "--target", "glsl")["variants"] == 0


@pytest.mark.parametrize("keys, message", [
    ({"multiCompile": switches("A", "B", "A")}, '"A" is in two axes'),
    ({"multiCompile": switches("USE_FOG"), "compileFlags": ["Fog"]}, '"USE_FOG" is in two axes'),
    ({"multiCompile": [["Q=1", "Q=2"]], "shaderFeatures": [["Q=3", "__"]]}, '"Q" is in two axes'),
    ({"multiCompile": [[{"keyword": "A", "defines": ["T"]}], ["T", "__"]]}, '"T" is in two axes'),
    ({"multiCompile": [["A", "__", "A"]]}, "in this axis twice"),
    ({"multiCompile": ["A"]}, "an array of keywords"),
    ({"multiCompile": [["A B"]]}, "is not a keyword"),
    ({"multiCompile": switches("A"), "psDefines": ["A"]}, "also given as a fixed define"),
    ({"multiCompile": [[{"keyword": k, "psEntry": k}] for k in "AB"]}, 'two axes choose "psEntry"'),
    ({"multiCompile": switches(*(f"K{i}" for i in range(70)))}, "past a limit"),
    ({"multiCompile": [["__", f"A{i}", f"B{i}"] for i in range(33)]}, "64 bits in a key"),
    ({"multiCompile": [[f"K{i}" for i in range(65)]]}, "limit of 64"),
    ({"compileFlags": ["Fogg"]}, 'did you mean "Fog"?'),
    ({"vertexFactories": ["Wave"]}, 'vertex factory "Wave"'),
    ({"skipVariants": ["A &&"]}, "expected a value"),
    ({"multiCompile": switches("FOG"), "variants": ["FGO"]}, 'no keyword "FGO"'),
    ({"defines": ["A"], "targetDefines": {"msl": {"A": False}}}, "cannot take back"),
])
def test_bad_axes_are_refused_at_their_line(work, keys, message):
    work.effect("e", PS, **keys)
    error = refusal(work, ".")
    assert re.match(r"e\.effect:\d+:\d+: error: ", error) and message in error


def test_conditions_tell_tokens_apart(work):
    axes = [{"name": "FILTER", "values": ["Box", "Tent", 0]}, ["__", "A"]]
    work.effect("e", PS, multiCompile=axes, skipVariants=["FILTER == Box", "A && FILTER != Tent"])
    assert work.run("variants", ".").stderr == ""
    assert built_sets(work, ".") == {"FILTER=Tent", "A,FILTER=Tent", "FILTER=0"}


def test_an_unknown_name_that_empties_a_pass_is_a_warning(work):
    work.effect("other", PS)
    work.effect("e", PS, multiCompile=switches("A"), skipVariants=["!SKINNED"])
    assert '"SKINNED" is not a keyword, so it counts as 0, and the pass has no' in work.run("variants", ".").stderr
    work.effect("e", PS, multiCompile=switches("A"), skipVariants=["!defined(SKINNED)"])
    assert work.run("variants", ".").stderr == ""
    assert "warning: every variant is pruned" in work.run("variants", "e.effect").stderr


def test_slips_in_the_project_s_conditions(work):
    work.effect("e", PS, multiCompile=[["__", "SKINNED"], ["Q=0", "Q=1"]])
    work.write("effectc.json", {"skipVariants": ["SKINED", "SOMETHING_ELSE"]})
    assert re.findall(r'warning: "(\w+)".*mean "(\w+)"', work.run("variants").stderr) == [("SKINED", "SKINNED")]
    work.write("effectc.json", {"skipVariants": ["Q=1"]})
    assert "compares with ==" in work.run("variants", status=1).stderr


def test_an_axis_that_no_shader_mentions_is_marked(work):
    work.effect("e", "#ifdef RIM\n#endif\n" + PS, multiCompile=switches("RIM", "RIMM"))
    assert re.findall(r"(\w+)  \(no shader mentions it\)", work.run("variants", ".").stdout) == ["RIMM"]


def test_a_long_disjunction_is_counted_without_walking_its_cases(work):
    condition = " || ".join(f"(F{i} && F{i + 1})" for i in range(0, 40, 2))
    work.effect("e", PS, multiCompile=switches(*(f"F{i}" for i in range(40))), skipVariants=[condition])
    assert left_after_each_rule(work, ".") == [("skipVariants", 3 ** 20)]


@pytest.mark.parametrize("condition, built", [
    ("A || B ? 0 : 1", {"A", "B", "A,B"}),
    ("A || NOT_B", {"A", "B", "A,B"}),
    ("!(A || B) || A && B", {"A", "B"}),
    ("!A || 1 % A", {"A", "A,B"}),
    ("A || !A || 1 % A", set()),
])
def test_alternatives_keep_the_rules_of_if(work, condition, built):
    defines = {"NOT_B": "B ? 0 : 1"} if "NOT_B" in condition else {}
    work.effect("e", PS, multiCompile=switches("A", "B"), defines=defines, skipVariants=[condition])
    assert built_sets(work, ".") == built


@pytest.mark.parametrize("condition", ["A ||", "|| A", "1 || (A", "A) || (A"])
def test_a_broken_alternative_is_an_error(work, condition):
    work.effect("e", PS, multiCompile=switches("A"), skipVariants=[condition])
    assert refusal(work, ".").startswith("e.effect:")
