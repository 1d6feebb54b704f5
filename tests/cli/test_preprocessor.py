"""The preprocessor, against the system's cpp and against C's rules."""
import random
import unicodedata

import pytest
from c_tokens import system_cpp, tokens

KEYWORDS = [["__", "K0"], ["__", "K1"], ["N=0", "N=2", "N=7"]]


def preprocess(work, source, keywords=(), status=0):
    work.effect("e", source, multiCompile=KEYWORDS)
    chosen = ["--keywords", ",".join(keywords)] if keywords else []
    return work.run("preprocess", "e.effect", *chosen, status=status)


def assert_like_cpp(work, source, keywords=("N=0",), spell=tokens):
    done = preprocess(work, source, keywords, status=None)
    expected = system_cpp(work.folder / "e.ps.hlsl", keywords)
    assert done.returncode == (1 if expected is None else 0), f"{done.stderr}\n{source}"
    assert spell(done.stdout) == spell(expected or ""), source
    return expected is not None


@pytest.mark.parametrize("source", [
    "#define b (b * 2)\n#define ID(x) x\nID(ID(b))",
    "#define f(a) a * g\n#define g(a) f(a)\nf(2)(9)",
    "#define A B\n#define B A\nA B",
    "#define F(x) x\n#define G F\nG\n(1) G G(2) F",
    "#define O(x) x\n#define P O(P\nP)",
    "#define J(a, b) a##b\n#define K(a, b) J(a, b)\n#define X 5\nJ(X, 1) K(X, 1) J(, x) J(x,) J(,) J(0.2, f) J(<, <=)",
    "#define T(a, b, c) a ## b ## c\nT(1,,3) T(,,3) T(,2,) T(,,) T(a b, c d, e f)",
    '#define S(x) #x\n#define X(x) S(x)\nS( a  +  b ) S("q\\n" \'"\') S() X(N) S(a\nb) S(a/**/b)',
    "#define V(a, ...) a(__VA_ARGS__) #__VA_ARGS__\nV(f) V(f, 1) V(f, 1, (2, 3), 4)",
    "#define L(f, ...) g(f, ## __VA_ARGS__)\n#define M(rest...) h(rest)\nL(1) L(1, 2) M(3, 4)",
    "#define E()\n#define D(x) x E()\n#define X(x) x\n#define A() 1\nD(A)() X(D(A)())",
    "#define F(a, b) a + b\nF(1,\n#ifdef K0\n2\n#else\n3\n#endif\n)",
    "#define NOT_CALL (x) y\nNOT_CALL(1)",
    "#define LONG 1 + \\\n 2 /* a\n b */ + 3\nLO\\\nNG // comment \\\n still comment\nend",
    "#if 0\nit's #unused\n#bogus\n#if 1/0\n#endif\n#elif 1\nyes\n#elif 1/0\n#endif trailing",
    "#define D defined(N)\n#if D && defined N && !defined(K1)\nyes\n#endif",
    "#if -1 < 0u || (1 ? -1 : 0u) < 0 || 7 / -2 != -3 || -7 % 2 != -1 || -8 >> 1 != -4\nno\n#else\nyes\n#endif",
    "#if 0x10 == 16 && 010 == 8 && 'a' == 97 && '\\n' == 10 && 1ULL << 63 > 0 && true == 0\nyes\n#endif",
    "__LINE__\n#define HERE __LINE__\n\nHERE\n#line 100\n__LINE__ __COUNTER__ __COUNTER__",
    "#undef N\nN\n#define N 5\nN\n#\n  #  define  Z  z\nZ",
    "a+++b 1e+5 1.e-x .5f 1..2 a.b x<<=1 a::b",
])
def test_rules_of_c(work, source):
    assert assert_like_cpp(work, source + "\n")


class RandomSource:
    """Macros that call, paste and quote one another, under conditions on the keywords."""

    OBJECTS, FUNCTIONS = ["A", "B", "C", "xA"], {"F": 1, "G": 2, "H": 0, "xF": 1}

    def __init__(self, seed):
        self.random = random.Random(seed)

    def phrase(self, names, depth=2):
        return " ".join(self.item(names, depth) for _ in range(self.random.randrange(4)))

    def item(self, names, depth):
        name, count = self.random.choice(list(self.FUNCTIONS.items()))
        if depth and self.random.random() < 0.35:
            return f"{name}({', '.join(self.phrase(names, depth - 1) for _ in range(count))})"
        return self.random.choice([*names, *names, *self.OBJECTS, "K0", "N", "x", "1", "+", "(y)", "F", "xF"])

    def define(self):
        if self.random.random() < 0.4:
            return f"#define {self.random.choice(self.OBJECTS)} {self.phrase([])}"
        name, count = self.random.choice(list(self.FUNCTIONS.items()))
        names = ["p", "q"][:count]
        extra = self.random.choice(["", "", "x ## A", "K ## 0", *(["#p"] if names else [])])
        return f"#define {name}({', '.join(names)}) {self.phrase(names)} {extra} {self.phrase(names, 1)}"

    def condition(self, depth=3):
        pick = self.random.choice
        if not depth:
            return pick(["K0", "defined(K1)", "defined A", "N", "0", "1", "3", "2u", "UNKNOWN"])
        a, b, c = (self.condition(self.random.randrange(depth)) for _ in range(3))
        operator = pick("+ - * && || && || == != < > <= >= & | ^".split())
        return pick([f"{a} {operator} {b}", f"({a} {operator} {b})", f"!{a}", f"- {a}", f"~{a}",
                     f"({a} ? {b} : {c})", f"(N && {a} / N)", f"({a} << 2 >> 1) % 5"])

    def lines(self, depth=2):
        for _ in range(self.random.randrange(3, 9)):
            kind = self.random.random()
            if kind < 0.35:
                yield self.define()
            elif kind < 0.4:
                yield f"#undef {self.random.choice([*self.OBJECTS, 'K0'])}"
            elif kind < 0.6 and depth:
                for directive in (f"#if {self.condition()}", f"#elif {self.condition()}", "#else"):
                    yield directive
                    yield from self.lines(depth - 1)
                yield "#endif"
            else:
                yield self.phrase([], 3) + " ;"


def without_spaces(text):
    """C leaves open whether a macro that expands to nothing leaves a space in a quoted argument."""
    return [token.replace(" ", "") for token in tokens(text)]


def test_random_sources_match_cpp(work):
    accepted = 0
    for seed in range(150):
        generator = RandomSource(seed)
        source = "\n".join([*(generator.define() for _ in range(6)), *generator.lines()]) + "\n"
        keywords = [keyword for axis in KEYWORDS if (keyword := generator.random.choice(axis)) != "__"]
        accepted += assert_like_cpp(work, source, keywords, without_spaces)
    assert accepted > 100


@pytest.mark.parametrize("source, line, cause", [
    ("\n#if 1\n", 2, "no #endif"),
    ("#endif\n", 1, "no #if"),
    ("#if 1\n#else\n#else\n#endif\n", 3, "may follow #else"),
    ("\n\n/* open\n", 3, "never closed"),
    ("#if 1 +\n#endif\n", 1, "expected a value"),
    ("#if 1.5\n#endif\n", 1, "whole number"),
    ("#if 4 / N\n#endif\n", 1, "division by zero"),
    ("#define F(a, a) a\n", 1, "one name"),
    ("#define F(a) a\nF(1, 2)\n", 2, "takes 1 argument, not 2"),
    ("#define F(a) a\nF(1\n", 2, "no closing"),
    ("#frobnicate\n", 1, "unknown directive"),
    ("#error stop 'here\n", 1, "stop 'here"),
    ('#include "absent.h"\n', 1, "absent.h"),
    ('#include "e.ps.hlsl"\n', 1, "limit of 200"),
    ("#define F(a) a\n" + "F(" * 1000 + ")" * 1000, 2, "limit of 256"),
    ("#if " + "(" * 100000 + "\n#endif", 1, "limit of 256"),
    ("#define M0 x x\n" + "".join(f"#define M{i + 1} M{i} M{i}\n" for i in range(60)) + "M60", 62, "limit of"),
    ("#define P(a) a##a\n#define D(a) P(a)\n" + "D(" * 60 + "x" + ")" * 60, 3, "limit of"),
], ids=lambda value: str(value)[:24])
def test_faults_name_their_place(work, source, line, cause):
    first = preprocess(work, source, status=1).stderr.splitlines()[0]
    assert first.startswith(f"e.ps.hlsl:{line}:") and cause in first


@pytest.mark.parametrize("saved", [
    b"\xef\xbb\xbf#define A 1\nA\nend\n",
    b"#define A \\\r\n 1\r\nA\r\nend",
    b"#define A 1\rA // old Mac\rend\r",
    "#define A 1\nA\nend\n".encode("utf-16"),
    b"\xfe\xff" + "#define A 1\nA\nend\n".encode("utf-16-be"),
    "#define A 1\nA // 表\nend\n".encode("shift_jis"),
    "#define A 1 /* é */\nA\nend\n\x1a".encode("latin-1"),
    b"#define A \\  \n 1\nA\nend\n",
])
def test_files_as_people_save_them(work, saved):
    assert tokens(preprocess(work, saved).stdout) == ["1", "end"]


UNICODE_SPACES = [chr(code) for code in range(0x80, 0x10000) if unicodedata.category(chr(code)) == "Zs"]


@pytest.mark.parametrize("space", [*UNICODE_SPACES, "\u200B", "\u2060", "\uFEFF"])
def test_a_pasted_space_is_a_space(work, space):
    source = "#if K0 && N > 1\n yes 1 é \n#endif\n#ifdef K0 \nagain\n#endif\n".replace(" ", space)
    assert preprocess(work, source, ["K0", "N=2"]).stdout.split()[-4:] == ["yes", "1", "é", "again"]


def test_elifdef(work):
    source = "#if 0\n#elifdef K1\nno\n#elifndef N\nno\n#elifdef K0\nyes\n#else\nno\n#endif\n"
    assert tokens(preprocess(work, source, ["K0"]).stdout) == ["yes"]


@pytest.mark.parametrize("source, advice", [
    ("#pragma multi_compile_local _ FOG\n", "multiCompile"), ("#if true\n#endif\n", "write 1"),
    ("#pragma pack_matrix(rows)\n", "row_major")])
def test_what_would_silently_do_nothing_warns(work, source, advice):
    warning = preprocess(work, source).stderr
    assert warning.startswith("e.ps.hlsl:1:") and advice in warning


def test_include_search(work):
    work.write("lib/a.h", '#pragma once\n#include "b.h"\n#include "top.h"\n#include <b.h>\n')
    work.write("lib/b.h", "beside")
    work.write("top.h", "up_the_chain")
    work.write("path/b.h", "on_path")
    work.effect("e", '#define NAME "lib\\a.h"\n#include NAME\n#include "lib/../lib/a.h"\n#include "LIB/B.h"\n')
    done = work.run("preprocess", "e.effect", "-I", "path")
    assert tokens(done.stdout) == ["beside", "up_the_chain", "on_path", "beside"]
    assert done.stderr.startswith("e.ps.hlsl:4:1: warning: the letter case of 'LIB/B.h'")

    work.write("lib/B.H", "rival")
    assert "only in letter case" in work.run("preprocess", "e.effect", "-I", "path", status=1).stderr


def test_line_directive_and_include_chain_in_diagnostics(work):
    work.write("a.h", '#line 40 "generated.hlsl"\n\n  #error no\n')
    assert preprocess(work, '\n#include "a.h"\n', status=1).stderr.splitlines() == [
        "generated.hlsl:41:3: error: #error no", "      #error no", "      ^", "  included from e.ps.hlsl:2"]


def test_predefined_macros(work):
    work.effect("e", "EFFECTC_STAGE_PS EFFECTC_STAGE_VS EFFECTC_TARGET_MSL EFFECTC_CLIP_NATIVE __FILE__ VULKAN")
    done = work.run("preprocess", "e.effect", "--target", "msl", "--clip-space", "native")
    assert tokens(done.stdout) == ["1", "EFFECTC_STAGE_VS", "1", "1", '"e.ps.hlsl"', "VULKAN"]
