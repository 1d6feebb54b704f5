"""What the shaker keeps. In each case the kept parts are marked with + and the dropped with -."""
import pytest
from c_tokens import tokens
from pictures import colour

CASES = {
    "functions and overloads": """
        + float f(float x) { return x; }
        + float f(int x);
        - float g() { return f(1); }
        - float uv(float x) { return x; }
        + float4 Main(float uv : TEXCOORD) : SV_Target { return f(uv); }
        - float4 Other() : SV_Target { return g(); }""",
    "types": """
        + struct A { float x; };
        - struct B { A a; };
        + typedef A C;
        + struct D : A { float y; };
        - static const float xx = 1;
        + enum { ONE, TWO };
        + float Main(C c, D d) { return d.xx + TWO; }""",
    "a block stays whole": """
        + static const int COUNT = 2;
        + cbuffer Used : register(b1) { float a, b; float4 c[COUNT] : packoffset(c1); }
        - cbuffer Material { float d; }
        + struct Material { float e; };
        + float Main(Material m) { return b; }""",
    "loose globals are one block": """
        + float4 a = float4(1, 2, 3, 4);
        + uniform float b < string name = "x"; >;
        + const float c;
        - Texture2D<float4> unused : register(t0);
        - static float d;
        - sampler2D s = sampler_state { Texture = <unused>; };
        + float Main() { return b; }""",
    "resources go one by one": """
        - float4 loose;
        + Texture2D<vector<float, 4>> t[2], u;
        + SamplerState s { Filter = MIN_MAG_MIP_POINT; };
        - [[vk::constant_id(0)]] const int n = 1;
        + [[vk::binding(3)]] StructuredBuffer<float> b;
        + float4 Main() { return u.Sample(s, b[0]); }""",
    "initialisers with side effects": """
        + static float total;
        + float add() { return total += 1; }
        - float pure() { return 2; }
        + float stop() { discard; return 0; }
        + static float a = add();
        + static float b = total++;
        + static float c = stop();
        - static float d = pure();
        - static float e = sin(total);
        + float Main() { return 1; }""",
    "namespaces": """
        + namespace N {
        - float g() { return 2; }
        + namespace M { float f() { return 1; } }
        + }
        - namespace O { float h() { return 3; } }
        + float Main() { return N::M::f(); }""",
    "effect framework": """
        + [numthreads(1, 1, 1)] void Main() {}
        - VertexShader all[1] = { compile vs_2_0 Main() };
        - technique T < int x = 1; > { pass { VertexShader = (all[0]); } }""",
}


def shake(work, source, status=0):
    work.effect("e", source)
    return work.run("preprocess", "e.effect", "--shake", status=status)


@pytest.mark.parametrize("name", CASES)
def test_keeps_what_is_reached(work, name):
    lines = [line.strip() for line in CASES[name].strip().splitlines()]
    kept = " ".join(line[1:] for line in lines if line[0] == "+")
    assert tokens(shake(work, "\n".join(line[1:] for line in lines)).stdout) == tokens(kept)


def test_pragma_outlives_the_code_around_it(work):
    shaken = shake(work, "void f() {\n#pragma pack_matrix(row_major)\n}\nvoid Main() {}\n").stdout
    assert tokens(shaken) == tokens("#pragma pack_matrix(row_major) void Main() {}")


def test_unclosed_brace_is_reported_where_it_opens(work):
    work.effect("e", "void f()\n{ if (true) {\n}\nfloat4 Main() : SV_Target { return 1; }\n")
    error = work.run("build", "e.effect", "-o", "out", status=1).stderr
    assert error.startswith("e.ps.hlsl:2:1: error: this '{' is never closed")


# After a stage's first variant, functions that it has not called are stepped over. Each text has one that looks
# unused but is not. It defines VALUE, which is 1 where A is undefined and 2 where it is defined.
LOOKS_UNUSED = {
    "called in a later variant": """
        float inner() { return 2; }
        float outer() { return inner(); }
        #define VALUE PICK(1, outer())""",
    "a better overload": """
        float f(float x) { return 1; }
        #ifdef A
        float f(int x) { return 2; }
        #endif
        #define VALUE f(0)""",
    "called by an initialiser with a side effect": """
        static float total = 1;
        float bump() { return total += 1; }
        static float unused = PICK(0, bump());
        #define VALUE total""",
    "its name is a macro": """
        #define Fancy PICK(other, get)
        float Fancy(int x) { return 2; }
        float get(float x) { return 1; }
        #define VALUE get(0)""",
    "a macro before its name declares more": """
        #define PREFIX static float value = PICK(1, 2); float
        PREFIX unused() { return 0; }
        #define VALUE value""",
    "a macro ends it early": """
        #define NEXT(type) } type get() {
        #define INDIRECT NEXT(float)
        void unused() { INDIRECT return PICK(1, 2); }
        #define VALUE get()""",
    "a pasted macro ends it early": """
        #define NEXT } float get() {
        #define JOIN(a, b) a##b
        void unused() { JOIN(NE, XT) return PICK(1, 2); }
        #define VALUE get()""",
    "it defines a macro": """
        void unused() {
        #define VALUE PICK(1, 2)
        }""",
    "it counts": """
        float unused() { return __COUNTER__; }
        #define VALUE (__COUNTER__ * PICK(1, 2))""",
    "it has an attribute": """
        #if 1
        [[vk::push_constant]]
        #endif
        void unused() {}
        static float value = PICK(1, 2);
        #define VALUE value""",
    "it is a method": """
        struct S { float x; float first() { return 1; } float second() { return 2; } };
        #define VALUE ((S)0).PICK(first, second)()""",
    "it is a macro's argument": """
        #define AROUND(text) static float value = PICK(1, 2); text
        AROUND(; float get() { return value; })
        #define VALUE PICK(1, get())""",
}
PICK = "#ifdef A\n#define PICK(a, b) b\n#else\n#define PICK(a, b) a\n#endif\n#ifdef B\n#define AGAIN\n#endif\n"


@pytest.mark.parametrize("name", LOOKS_UNUSED)
def test_a_function_is_stepped_over_only_if_that_changes_nothing(work, name):
    source = PICK + LOOKS_UNUSED[name] + "\nfloat4 Main() : SV_Target { return VALUE / 255.0; }"
    work.effect("e", source, multiCompile=[["__", "A"], ["__", "B"]])
    assert work.build("e.effect", "--target", "glsl")["programs"] == 1 + 2
    assert [colour(work, "gl", "--keywords", keywords)[0] for keywords in ("B", "A,B")] == [1, 2]


def test_a_warning_keeps_its_place_after_a_function_that_is_stepped_over(work):
    source = "void unused() {}\nfloat4 Main() : SV_Target {\nPICK(, [odd]) if (true) return 0; return 1; }"
    work.effect("e", PICK + source, multiCompile=[["__", "A"]])
    warnings = work.run("build", "e.effect", "-o", "out").stderr
    assert warnings.startswith("e.ps.hlsl:11:9: warning: the unknown attribute")
