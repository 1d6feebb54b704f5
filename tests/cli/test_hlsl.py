"""The HLSL front end: what it refuses and how it says so, layouts, matrix rules, precision and debug information."""
import re
import subprocess

import pytest

from pictures import colour

CHAIN = "".join(f"float F{i + 1}(float x) {{ return F{i}(x) + F{i}(x + 1); }} " for i in range(40))

# Declarations, the entry point's statements, and words of the message. "@" marks the place of the error.
REFUSALS = [
    ("", "float4 v = @{1, 2};", "too few values in the initializer of 'float4': it needs 4 and has 2"),
    ("", "float2 v[] = @{1, 2, 3};", "too few values in the initializer of 'float2[2]'"),
    ("", "float3x3 m = @float3x3(A, A);", "too few values in the constructor"),
    ("", "float4 v = @A.xy;", "cannot convert from 'float2' to 'float4'"),
    ("", "float2 v = A.xy @* (float2x2)A;", "write mul() for a matrix product"),
    ("", "float x = A.x @& 1;", "'&' cannot be applied to 'float' and 'int'"),
    ("", "A.xy.@z;", "'z' is not a swizzle of 'float2'"),
    ("", "float4 v; v.xx @= 1;", "its swizzle repeats a component"),
    ("", "float v[2]; v@[2] = 1;", "index 2 is out of bounds for 'float[2]'"),
    ("", "const float x = A.x; x@++;", "it is const"),
    ("", "if (@A > 0) discard;", "use any() or all()"),
    ("", "float colour = 1; return @color;", "undeclared identifier 'color'; did you mean 'colour'?"),
    ("", "@flaot4 v;", "unknown type 'flaot4'; did you mean 'float4'?"),
    ("", "float mid = 1; return @mix(A, A, mid);", "unknown function 'mix'; that is GLSL, and HLSL has lerp"),
    ("", "float saturaze = 1; return @saturat(A);", "unknown function 'saturat'; did you mean 'saturate'?"),
    ("struct Lamp { float x; }; float Lamps;", "Lamp l; @Lampz m; return Lamps;", "did you mean 'Lamp'?"),
    ("Texture2D T; SamplerState S;", "T.@SampleLevel(S, A.xy);", "it takes (SamplerState, float2, float)"),
    ("", "float x = @1 float y;", "expected ';' after '1', found 'float'"),
    ("", "float x = 1; float @x = 2;", "redefinition of 'x'"),
    ("", "float x = 1; x++ @= 2;", "it is not a variable"),
    ("", "float @F() { return 1; }", "a function cannot be defined inside another"),
    ("", "float2 @v(1, 2);", "neither a variable nor a prototype"),
    ("float F() { return 1; }", "int @F(); F();", "is declared elsewhere with the result 'float'"),
    ("", "float F(); @F();", "'F' is declared but never defined"),
    ("float F(float a[]) { return a@[2]; }", "float v[2]; F(v);", "index 2 is out of bounds for 'float[2]'"),
    ("", "@break;", "'break' is not inside a loop or a switch"),
    ("", "switch (A.x) { case 1: @case 3 - 2: break; }", "already has this label"),
    ("", "switch (A.x) { case A.@y: break; }", "a case label must be a constant"),
    ("", "@lerp(A, A);", "'lerp' cannot be called with (float4, float4): it takes 3"),
    ("", "@noise(A);", "'noise' is not supported; read noise from a texture"),
    ("", "@GroupMemoryBarrier();", "cannot be used in a pixel shader"),
    ("", "int n; @InterlockedAdd(n, 1);", "groupshared, or in a RW buffer or texture"),
    ("", "uint n = @0x100000000;", "does not fit in 32 bits; a uint64_t ends in 'ull'"),
    ("", "uint64_t n = A.x; @countbits(n);", "it does not take a uint64_t"),
    ("", "uint64_t n = A.x; switch (@n) {}", "a switch cannot choose by a uint64_t"),
    ("", "uint64_t n = A.x; n @+ uint2(1, 2);", "vectors and matrices of uint64_t are not supported"),
    ("int N = 2;", "float v[@N];", "a global is a uniform unless it is declared 'static const'"),
    ("float4 B = @A;", "return B;", "must be a constant; declare it 'static'"),
    ("struct S { float size; };", "S s; s.@sise = 1;", "'S' has no member 'sise'; did you mean 'size'?"),
    ("struct S { S @inner; };", "S s;", "'S' is not completely defined"),
    ("struct S { uint n @: 3; };", "S s;", "bit-fields are not supported"),
    ("struct S { float x; }; struct T { int x; };", "S s; T t = @s;", "cannot convert from 'S' to 'T'"),
    ("float F(float2 a);", "@F(1);", "'F' is declared but never defined"),
    ("float F(float3 a) { return 1; }", "@F(A.xy);", "'F' cannot be called with (float2): it takes (float3)"),
    ("void F(int a, float b) {} void F(float a, int b) {}", "@F(1, 1);", "fit equally well"),
    ("void F(out float a) { a = 1; }", "@F(A.x + 1);", "it is not a variable"),
    ("float G(); float @F() { return G(); } float G() { return F(); }", "F();", "HLSL has no recursion"),
    ("float F() { return @G(); } float G() { return 1; }", "F();", "unknown function 'G'; it is declared further down"),
    ("float F(int n) { switch (n) { case 0: return 1; } @}", "F(0);", "can reach its end without a return"),
    ("float F() { while (true) { if (A.x) break; return 1; } @}", "F();", "can reach its end without a return"),
    ("@template <typename T> T F(T x) { return x; }", "F(1);", "templates are not supported"),
    ("StructuredBuffer<int> B;", "B[0] @= 1;", "the buffer is read-only"),
    ("StructuredBuffer<int> B;", "StructuredBuffer<int> @c; c = B;", "use the global itself"),
    ("StructuredBuffer<int> B[2];", "B@[A.x][0];", "an array of buffers needs a constant index"),
    ("StructuredBuffer<int> @B[];", "B[0][0];", "unbounded arrays of resources are not supported"),
    ("Texture2D T; SamplerState S;", "T.@SampleCmp(S, A.xy, 0);", "it needs a SamplerComparisonState"),
    ("Texture2D T; SamplerState S;", "T.@Sample(S, A.xy, 0, 1);", "a level clamp or a status is not supported"),
    ("Texture2D T, U;", "(A.x @? T : U)[uint2(0, 0)];", "read from both and choose between the results"),
    ("Texture2D @T[];", "T[0][uint2(0, 0)];", "unbounded arrays of resources are not supported"),
    ("sampler2D S;", "@texCUBE(S, A.xyz);", "reads a Texture2D, so it cannot read a TextureCube"),
    ("cbuffer C { float a[2] : packoffset(c0); float @b : packoffset(c1.y); };", "return b;", "ends at 32"),
    ("cbuffer @C { float4 a[4097]; };", "return a[0];", "a cbuffer holds at most 65536"),
    ("", "float v[999][999@];", "this type is too large"),
]

LIMITS = [
    ("", "return " + "(" * 5000 + "A" + ")" * 5000 + ";", "nested more than 1000 deep"),
    ("", "{" * 5000 + "}" * 5000, "nested more than 1000 deep"),
    ("", "return A" + " + A" * 20000 + ";", "more than 4000 operations deep"),
    ("static const float T[16385] = (float[16385])1;", "return T[A.x];", "at most 16384 numbers"),
    ("", "float v[65536]; return v[A.x];", "at most 65000 elements"),
    ("struct S { int v[65536]; }; static S s;", "return s.v[A.x];", "at most 65000 elements"),
    ("float F0(float x) { return x; } " + CHAIN, "return F40(A.x);", "with its calls inlined"),
]


def pixel_shader(declarations, statements):
    return f"float4 A;\n{declarations}\nfloat4 Main() : SV_Target {{\n{statements}\nreturn A;\n}}\n"


def all_of(checks):
    """Statements that return the number of the first false check as red."""
    return "".join(f"if (!all({check})) return float4({i} / 255.0, 0, 0, 1);" for i, check in enumerate(checks))


def members(work, block):
    resources = work.reflections()[frozenset()]["ps"]["resources"]
    return {member["name"]: member for resource in resources if resource["name"] == block
            for member in resource["members"]}


def disassembly(work, stage="ps"):
    code = work.run("dump", "out.shadermap", "--effect", "e", "--stage", stage, "--target", "spirv", text=False).stdout
    return subprocess.run(["spirv-dis", "-"], input=code, capture_output=True, check=True).stdout.decode()


@pytest.mark.parametrize("declarations, statements, message", REFUSALS, ids=[row[2][:40] for row in REFUSALS])
def test_a_refusal_names_its_place_and_cause(work, declarations, statements, message):
    before, _, after = pixel_shader(declarations, statements).partition("@")
    work.effect("e", before + after)
    errors = work.run("build", "e.effect", "-o", "out.shadermap", status=1).stderr
    line, column = before.count("\n") + 1, len(before) - before.rfind("\n")
    assert re.search(rf"e\.ps\.hlsl:{line}:{column}: error: .*{re.escape(message)}", errors), errors


@pytest.mark.parametrize("declarations, statements, message", LIMITS, ids=range(len(LIMITS)))
def test_input_past_a_limit_is_refused(work, declarations, statements, message):
    work.effect("e", pixel_shader(declarations, statements))
    assert message in work.run("build", "e.effect", "-o", "out.shadermap", status=1).stderr


def test_input_just_inside_the_limits_compiles(work):
    nested = "(" * 900 + "A" + " - A.wzyx)" * 900
    work.effect("e", pixel_shader("", f"float4 v = {nested}; return v" + " + A.wzyx" * 3900 + " - 3000 * A.wzyx;"))
    work.build("e.effect", "--target", "spirv")
    assert colour(work, "vulkan", "--set", "A=0,1,0,1") == (0, 255, 0, 255)


def test_printf_is_dropped_with_a_warning(work):
    work.effect("e", pixel_shader("", 'printf("%f", A.x);'))
    warnings = work.run("build", "e.effect", "-o", "out.shadermap").stderr
    assert "e.ps.hlsl:4:1: warning: 'printf' prints nothing" in warnings


def test_uint64_has_all_its_bits(work):
    checks = ["one << 40 == 0x10000000000ull", "(uint)(big >> 32) == 0x12345678 && (uint)big == 0x9ABCDEF1",
              "(one << 32) - 1 == 0xFFFFFFFFu", "one << 97 == 2ull << 32", "(uint64_t)-small == ~0ull",
              "(uint64_t)-2 == -one - 1", "(uint64_t)(0u - small) == 0xFFFFFFFFu", "big % 16 == 1",
              "big / (one << 60) == 1", "(one << 63) > 5", "(bool)(one << 32)", "0xFFFFFFFFull * 2 == 0x1FFFFFFFEull",
              "(float)(one << 40) == 1099511627776.0", "(uint64_t)(A.x * 8589934592.0) == Top >> 30",
              "(uint64_t)-A.x == 0", "(small > 0 ? big : 0) == big", "(uint64_t)(small > 0) == 1",
              "table[small] == big + 1", "(int)~one == -2", "sizeof(uint64_t) == 8",
              "(uint64_t)(min16int)-small == ~0ull", "((float2)one).y == 1", "(uint64_t)uint2(small, 2) == 1",
              "Steps[small] << 32 == 7ull << 32", "(uint64_t)(small * 4294967297.0L) == (one << 32) + 1",
              "(double)(big >> 24) == 78187493530.0L", "Next(5) == 6 && Next(big) - big == 1", "zeros[small] == 0"]
    statements = ("int small = A.x; uint64_t one = small, big = 0x123456789ABCDEF0ull + one, table[2] = {1, big};"
                  "table[one]++; uint64_t zeros[2];")
    statements += all_of(checks)
    work.effect("e", pixel_shader("static const uint64_t Top = 1ull << 63, Steps[] = {3, 7};"
                                  "uint64_t Next(uint64_t n) { return ++n; }", statements))
    work.build("e.effect", "--target", "spirv")
    assert colour(work, "vulkan", "--set", "A=1,1,0,1") == (255, 255, 0, 255)


def test_uint64_takes_eight_bytes(work):
    work.effect("e", pixel_shader("cbuffer C { float a; uint64_t b; float c; };", "return b;"))
    work.build("e.effect", "--target", "spirv")
    assert {name: member["offset"] for name, member in members(work, "C").items()} == {"a": 0, "b": 8, "c": 16}


def test_doubles_pass_between_stages_exactly(work):
    work.write("vs.hlsl", """void Main(uint id : SV_VertexID, out float4 p : SV_Position, out double3 d : D,
                                       out float after : E) {
        p = float4(id == 2 ? 3.0 : -1.0, id == 1 ? 3.0 : -1.0, 0.5, 1.0);
        d = 1 + double3(1, 2, 3) / 1099511627776.0L; after = 1; }""")
    work.write("ps.hlsl", """float4 Main(float after : E, double3 d : D) : SV_Target {
        return float4((d - 1) * 1099511627776.0L / 5, after); }""")
    work.write("e.effect", {"passes": [{"vs": "vs.hlsl", "ps": "ps.hlsl", "renderStates": {"cullOn": False}}]})
    work.build("e.effect", "--target", "spirv")
    assert colour(work, "vulkan") == (51, 102, 153, 255)


@pytest.mark.parametrize("target, backend", [("spirv", "vulkan"), ("glsl430", "gl")])
def test_a_double_and_its_words_convert_exactly(work, target, backend):
    """1 is 0x3FF00000 00000000, so a low word of n adds n / 2^52; -2.5 is 0xC0040000 00000000."""
    checks = ["asdouble(0u, 0xC0040000u) == -2.5", "(asdouble(n, 0x3FF00000u) - 1) * 4503599627370496.0L == 3",
              "all(asdouble(n - 3, uint2(0x3FF00000, 0xC0040000)) == double2(1, -2.5))",
              "all(low == uint2(3, 0))", "all(high == uint2(0x3FF00000, 0xC0040000))", "a == 0 && b == 0x40080000"]
    statements = ("uint n = A.x * 3, a; int b; uint2 low, high; asuint((double)n, a, b);"
                  "asuint(double2(1 + n / 4503599627370496.0L, -2.5), low, high);")
    statements += all_of(checks)
    work.effect("e", pixel_shader("", statements))
    work.build("e.effect", "--target", target)
    assert colour(work, backend, "--set", "A=1,1,0,1") == (255, 255, 0, 255)


@pytest.mark.parametrize("target, backend", [("spirv", "vulkan"), ("glsl430", "gl")])
def test_doubles_keep_their_precision(work, target, backend):
    """`e` is 2^-40, which a float would lose beside 1."""
    checks = ["x - 1 == e", "abs(-x) == x", "min(x, 1) == 1 && max(x, 1) == x", "clamp(x + e, 0, x) == x",
              "saturate(1 - e) == 1 - e && saturate(x) == 1", "fma(x, 2.0L, -e) == 2 + e", "mad(x, 2, -e) == 2 + e",
              "x * 4 / 4 == x", "rcp(e) == 1099511627776.0L", "sign(1 - x) == -1", "(x > 1 ? x : 0) == x",
              "(double2(x, 0) > 1 ? x : e) == double2(x, e)", "dot(double2(x, 1), double2(1, -1)) == e",
              "mul(m, double2(1, -1)) == double2(e, -1)", "mul(m, m)._m10 == 2 * x + 6", "transpose(m)[0].x == x",
              "(m * 2 + m)[0].x == 3 + 3 * e", "(int)(3 - e) == 2 && (uint)(4e9L + e) == 4000000000u",
              "(int)(e - 3) == -2 && (uint)-x == 0", "(double)(16777216 + (int)A.x) == 16777217.0L", "(bool)(e * e)",
              "(float)x == 1", "table[(int)A.x] == 0.1L && table[(int)A.x] != 0.1f", "++x == 2 + e"]
    statements = "double e = A.x / 1099511627776.0L, x = 1 + e, table[] = {0, 0.1L}; double2x2 m = {x, 1, 2, 3};"
    work.effect("e", pixel_shader("", statements + all_of(checks)))
    work.build("e.effect", "--target", target)
    assert colour(work, backend, "--set", "A=1,1,0,1") == (255, 255, 0, 255)


def test_each_function_reports_its_first_error(work):
    work.effect("e", pixel_shader("void F() { a = 1; b = 1; }\nvoid G() { c = 1; }", "F(); G();"))
    errors = work.run("build", "e.effect", "-o", "out.shadermap", status=1).stderr
    assert re.findall(r"undeclared identifier '(\w)'", errors) == ["a", "c"]


def test_reflection_gives_std140_offsets_and_direct3ds(work):
    work.effect("e", pixel_shader("""struct S { float3 v; };
        cbuffer C { float a; float3 b; float c[3]; float d; float3x3 e; float f; S g; float h;
                    row_major float2x3 i; float2 j; };""", "return a;"))
    work.build("e.effect", "--target", "spirv")
    assert {name: (member["offset"], member["d3dOffset"]) for name, member in members(work, "C").items()} == {
        "a": (0, 0), "b": (16, 4), "c": (32, 16), "d": (80, 52), "e": (96, 64), "f": (144, 108), "g.v": (160, 112),
        "h": (176, 124), "i": (192, 128), "j": (224, 160)}


def test_reflection_gives_a_structured_buffers_std430_offsets(work):
    work.effect("e", pixel_shader("struct S { float a; float3 b; float c[2]; float2x2 d; }; StructuredBuffer<S> B;",
                                  "return B[1].a;"))
    work.build("e.effect", "--target", "spirv")
    assert {name: (member["offset"], member["d3dOffset"]) for name, member in members(work, "B").items()} == {
        "a": (0, 0), "b": (16, 4), "c": (28, 16), "d": (40, 24)}
    assert "ArrayStride 64" in disassembly(work)
    assert "B: 64 bytes (Direct3D would pack it into 40)" in work.run("inspect", "out.shadermap").stdout


def test_uniforms_with_no_register_follow_those_that_have_one(work):
    work.effect("e", pixel_shader("float4 b[2] : register(c1);", "return A + b[1];"))
    work.build("e.effect", "--target", "spirv")
    found = members(work, "$Globals")
    assert {name: (member["offset"], member["d3dOffset"]) for name, member in found.items()} == {
        "b": (16, 16), "A": (48, 48)}


@pytest.mark.parametrize("backend", ["vulkan", "gl"])
@pytest.mark.parametrize("rules, indexed, built", [("hlsl", 4, 3), ("column", 2, 4)])
def test_matrix_rules_change_only_building_and_indexing(work, backend, rules, indexed, built):
    work.write("effectc.json", {"matrixRules": rules})
    work.effect("e", """float2x3 M; row_major float3x2 N;
        float4 Main() : SV_Target {
            return float4(mul(M, float3(1, 2, 3)).y, mul(float2(0, 1), mul(M, N)).x, M[1][0],
                          mul(float2x2(1, 2, 3, 4), float2(1, 1)).x) / 255;
        }""")
    work.build("e.effect")
    assert colour(work, backend, "--set", "M=1,2,3,4,5,6", "--set", "N=1,2,3,4,5,6") == (32, 49, indexed, built)


@pytest.mark.parametrize("half, relaxed", [("float", []), ("mediump", ["OpFMul"])])
def test_only_arithmetic_among_halves_is_relaxed(work, half, relaxed):
    work.write("effectc.json", {"half": half})
    work.effect("e", "half4 H; float4 F; float4 Main() : SV_Target { return H * H.wzyx + F; }")
    work.build("e.effect", "--target", "spirv")
    text = disassembly(work)
    assert [op for result, op in re.findall(r"(%\w+) = (OpF(?:Mul|Add))", text)
            if f"{result} RelaxedPrecision" in text] == relaxed


def test_what_the_targets_leave_undefined_is_spelled_out(work):
    work.effect("e", pixel_shader("", "return pow(A, 2) + smoothstep(1, 0, A);"))
    work.build("e.effect", "--target", "spirv")
    assert not re.search("Pow|SmoothStep", disassembly(work))


def test_a_pixel_shader_cannot_skip_a_clip_distance(work):
    work.effect("e", "float4 Main(float d : SV_ClipDistance1) : SV_Target { return d; }")
    assert "SV_ClipDistance0 is missing" in work.run("build", "e.effect", "-o", "out.shadermap", status=1).stderr


# The stage, a parameter, a statement that uses it, and the SPIR-V built-in that must then be in use.
SYSTEM_VALUES = [
    ("ps", "uint v : SV_SampleIndex", "return v;", "SampleId"),
    ("ps", "uint v : SV_PrimitiveID", "return v;", "PrimitiveId"),
    ("ps", "uint v : SV_Coverage", "return v;", "SampleMask"),
    ("ps", "out uint v : SV_Coverage", "v = 1;", "SampleMask"),
    ("ps", "uint v : SV_RenderTargetArrayIndex", "return v;", "Layer"),
    ("ps", "uint v : SV_ViewportArrayIndex", "return v;", "ViewportIndex"),
    ("ps", "float2 v : SV_CullDistance", "return v.y;", "CullDistance"),
    ("ps", "out float v : SV_DepthGreaterEqual", "v = 1;", "FragDepth"),
    ("ps", "out float v : SV_DepthLessEqual", "v = 1;", "FragDepth"),
    ("vs", "out uint v : SV_RenderTargetArrayIndex", "v = 1;", "Layer"),
    ("vs", "out uint v : SV_ViewportArrayIndex", "v = 1;", "ViewportIndex"),
    ("vs", "out float2 v : SV_CullDistance", "v = 1;", "CullDistance"),
    ("vs", "out float v : PSIZE", "v = 2;", "PointSize"),
]


@pytest.mark.parametrize("stage, parameter, statement, built_in", SYSTEM_VALUES)
def test_a_system_value_reaches_its_built_in(work, stage, parameter, statement, built_in):
    work.effect("e", pixel_shader("", ""))
    result = "SV_Target" if stage == "ps" else "SV_Position"
    work.write(f"e.{stage}.hlsl", f"float4 Main({parameter}) : {result} {{ {statement} return 0; }}")
    work.build("e.effect", "--target", "spirv")
    text = disassembly(work, stage)
    variable = re.search(rf"OpDecorate (%\w+) BuiltIn {built_in}$", text, re.M)[1]
    assert re.search(rf"Op(Load \S+|AccessChain \S+|Store) {variable}\b", text)


@pytest.mark.parametrize("target, backend", [("spirv", "vulkan"), ("glsl430", "gl")])
def test_a_covered_pixel_has_its_one_sample_in_its_mask(work, target, backend):
    work.effect("e", "float4 Main(inout uint mask : SV_Coverage) : SV_Target { return mask; }")
    work.build("e.effect", "--target", target)
    assert colour(work, backend) == (255, 255, 255, 255)


def test_a_pixel_shader_reads_its_lane(work):
    work.effect("e", pixel_shader("", "return WaveGetLaneIndex() + WaveGetLaneCount();"))
    work.build("e.effect", "--target", "spirv")
    assert disassembly(work).count(" Flat") == 2


@pytest.mark.parametrize("count, samples", [("3", 3), ("A.x", 1)])
def test_a_loop_over_textures_is_unrolled_where_it_can_be(work, count, samples):
    work.effect("e", pixel_shader("Texture2D T[3]; SamplerState S; float4 Tap(int i) { return T[i].Sample(S, A.xy); }",
                                  f"float4 sum = 0; for (int i = 0; i < {count}; i++) sum += Tap(i); return sum;"))
    work.build("e.effect", "--target", "spirv,glsl,essl" if samples == 3 else "spirv")
    assert disassembly(work).count("OpImageSample") == samples


def test_a_refusal_offers_only_targets_that_have_all_that_the_program_needs(work):
    work.effect("e", pixel_shader("StructuredBuffer<int> B;", "uint n, size; B.GetDimensions(n, size); return n;"))
    errors = work.run("build", "e.effect", "-o", "out.shadermap", "--target", "msl", status=1).stderr
    assert "(spirv, glsl430, essl310)" in errors


def test_precise_forbids_contraction(work):
    work.effect("e", pixel_shader("", "precise float4 v = A * A.wzyx + A; return v;"))
    work.build("e.effect", "--target", "spirv")
    assert disassembly(work).count("NoContraction") == 2


def test_debug_information_is_the_users_own(work):
    work.write("wave.hlsl", "// Ripples.\n\nfloat4 Wave(float4 phase)\n{\n    return sin(phase);\n}\n")
    work.effect("e", pixel_shader('#include "wave.hlsl"', "float4 height = Wave(A);\nreturn cos(height);"))
    work.build("e.effect", "--target", "spirv", "-g")
    text = disassembly(work)
    files = dict(re.findall(r'(%\w+) = OpString "(.*)"', text))
    places = {name: (files[file], int(line)) for file, line, name in
              re.findall(r"OpLine (%\w+) (\d+) 0(?:\n(?!.*OpLine).*)*?\n.*OpExtInst .* (Sin|Cos) ", text)}
    assert places == {"Sin": ("wave.hlsl", 5), "Cos": ("e.ps.hlsl", 5)}
    assert "// Ripples." in text and "float4 height = Wave(A);" in text
