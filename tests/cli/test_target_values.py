"""Polyfills and lowerings draw the values that HLSL defines, on the targets that need them."""
import math
import struct

import pytest
from PIL import Image

import pictures
from conformance_cases import CASES, expectations, render_options

BACKENDS = {"spirv": "vulkan", "glsl": "gl", "essl": "gles", "essl100": "gles"}
MASK = 0xFFFFFFFF


def draw(work, target, size, *options):
    """Return the rows of pixels that the effect "e" draws."""
    work.build("e.effect", "--target", target)
    image = pictures.draw(work, BACKENDS[target], *options, size="%dx%d" % size)
    return [[image.getpixel((x, y)) for x in range(size[0])] for y in range(size[1])]


def evaluate(work, target, declarations, bodies, inputs):
    """Run each body, which returns a uint, on each float4 `v`. Return a row of results for each body."""
    functions = "\n".join(f"uint F{i}(float4 v) {{ {body} }}" for i, body in enumerate(bodies))
    choices = "\n".join(f"if (row == {i}) r = F{i}(v);" for i in range(len(bodies)))
    work.effect("e", f"""float4 In[{len(inputs)}];\n{declarations}\n{functions}
        float4 Main(float4 p : SV_Position) : SV_Target {{
            float4 v = In[(int)p.x]; int row = (int)p.y; uint r = 0;
            {choices}
            return float4(r % 256, r / 256 % 256, r / 65536 % 256, r / 16777216) / 255;
        }}""")
    values = ",".join(repr(float(number)) for four in inputs for number in four)
    rows = draw(work, target, (len(inputs), len(bodies)), "--set", f"In={values}")
    return [[int.from_bytes(bytes(pixel), "little") for pixel in row] for row in rows]


def signed(x):
    return x - (x >> 31 << 32)


def half_bits(x):
    return struct.unpack("<H", struct.pack("<e", x))[0] if abs(x) < 65520 else 0x7C00 | (x < 0) << 15


WORDS = [(0, 1), (7, 3), (0x12345678, 16), (0x80000000, 5), (0xFFFFFFFF, 0xFFFFFFFE), (0xFFFFFFF9, 3),
         (5, 0x80000001), (0xDEADBEEF, 0x7FFFFFFF), (0x00F00000, 0xFFFFFFFD)]
INTEGER = {
    "a / b": lambda a, b: a // b, "a % b": lambda a, b: a % b, "a & b": lambda a, b: a & b,
    "a | b": lambda a, b: a | b, "a ^ b": lambda a, b: a ^ b, "~a": lambda a, b: ~a,
    "a << (b & 31)": lambda a, b: a << (b & 31), "a >> (b & 31)": lambda a, b: a >> (b & 31),
    "(int)a >> (b & 31)": lambda a, b: signed(a) >> (b & 31), "a < b": lambda a, b: a < b,
    "a > b": lambda a, b: a > b, "a <= b": lambda a, b: a <= b, "a >= b": lambda a, b: a >= b,
    "min(uint2(a, b), uint2(b, a)).x": min, "max(a, b)": max,
    "clamp(a, 6u, 0x90000000u)": lambda a, b: min(max(a, 6), 0x90000000),
    "min((int)a, (int)b)": lambda a, b: min(signed(a), signed(b)),
    "max((int)a, (int)b)": lambda a, b: max(signed(a), signed(b)),
    "clamp((int)a, -3, 6)": lambda a, b: min(max(signed(a), -3), 6), "abs((int)b)": lambda a, b: abs(signed(b)),
    "sign((int)a)": lambda a, b: (signed(a) > 0) - (signed(a) < 0),
    "(int)a % (int)b": lambda a, b: int(math.fmod(signed(a), signed(b))),
    "(uint)(float)(a & 0xFFFF0000u)": lambda a, b: a & 0xFFFF0000,
}
BIT_SCANS = {
    "countbits(uint2(a, b)).x": lambda a, b: bin(a).count("1"),
    "reversebits(a)": lambda a, b: int(f"{a:032b}"[::-1], 2),
    "firstbithigh(a)": lambda a, b: a.bit_length() - 1, "firstbitlow(a)": lambda a, b: (a & -a).bit_length() - 1,
    "firstbithigh((int)a)": lambda a, b: (~a & MASK if a >> 31 else a).bit_length() - 1,
}


@pytest.mark.parametrize("target", ["glsl", "essl", "essl100"])
def test_integer_operations(work, target):
    operations = INTEGER if target == "essl100" else {**INTEGER, **BIT_SCANS}
    join = "uint a = (uint)v.x * 65536 + (uint)v.y, b = (uint)v.z * 65536 + (uint)v.w;"
    rows = evaluate(work, target, "", [f"{join} return {text};" for text in operations],
                    [(a >> 16, a & 0xFFFF, b >> 16, b & 0xFFFF) for a, b in WORDS])
    assert dict(zip(operations, rows)) == {text: [rule(a, b) & MASK for a, b in WORDS]
                                           for text, rule in operations.items()}


def test_half_packing_on_glsl_330(work):
    floats = [0, 1, -2.5, 65504, 65520, -1e9, 2.0 ** -14, 3 * 2.0 ** -25, 2.0 ** -25,
              1 + 2.0 ** -11, 1 + 3 * 2.0 ** -11]
    halves = [0, 1, 0x3FF, 0x400, 0x3C00, 0xC100, 0x7BFF, 0x7C00, 0xFC00, 0x8001, 0x3555]
    packed, unpacked = evaluate(work, "glsl", "", ["return f32tof16(v.x);", "return asuint(f16tof32((uint)v.y));"],
                                [(x, h, 0, 0) for x, h in zip(floats, halves)])
    assert packed == [half_bits(x) for x in floats]
    assert unpacked == [struct.unpack("<I", struct.pack("<f", *struct.unpack("<e", struct.pack("<H", h))))[0]
                        for h in halves]


FLOAT = {
    "round(v).x": lambda x, y: round(x), "trunc(v.x)": lambda x, y: math.trunc(x),
    "sinh(v.x)": lambda x, y: math.sinh(x),
    "cosh(v.x)": lambda x, y: math.cosh(x), "tanh(v.x * 40)": lambda x, y: math.tanh(x * 40),
    "fmod(v.x, v.y)": math.fmod,
    "isinf(v.x / v.z)": lambda x, y: 1, "isinf(v.x)": lambda x, y: 0, "isnan(v.x)": lambda x, y: 0,
    "determinant(float2x2(v.x, 2, 3, v.y))": lambda x, y: x * y - 6,
    "determinant(float3x3(v.x, 1, 0, 0, v.y, 2, 3, 0, 1))": lambda x, y: x * y + 6,
    "determinant(float4x4(v.x, 1, 0, 0, 0, v.y, 2, 0, 0, 0, 1, 3, 4, 0, 0, 1))": lambda x, y: x * y - 24,
    "mul(float2x3(v.x, 1, 2, 3, v.y, 5), float3(1, 2, v.x)).y": lambda x, y: 3 + 2 * y + 5 * x,
    "mul(v.xy, float2x3(v.x, 1, 2, 3, v.y, 5)).z": lambda x, y: 2 * x + 5 * y,
    "mul(float2x3(v.x, 1, 2, 3, v.y, 5), transpose(float2x3(1, v.x, 0, 2, 0, v.y)))._21": lambda x, y: 3 + x * y,
    "(float3x2(v.x, 1, 2, 3, v.y, 5) * v.x)[(int)v.w + 2].x": lambda x, y: x * y,
}


def test_float_operations_on_essl_100(work):
    pairs = [(0.5, 2), (1.5, -1), (2.5, 0.75), (-0.5, 3), (-1.5, 1.25), (-2.75, -2), (0.25, 1), (3.625, 1.5)]
    rows = evaluate(work, "essl100", "", [f"return (int)floor(({text}) * 4096.0 + 0.5);" for text in FLOAT],
                    [(x, y, 0, 0) for x, y in pairs])
    for (text, rule), row in zip(FLOAT.items(), rows):
        assert [signed(r) / 4096 for r in row] == pytest.approx([rule(x, y) for x, y in pairs], abs=1e-3), text


TABLES = """static const int Primes[5] = { 2, 3, 5, 7, 11 };
static int Grid[2][3] = { { 1, 2, 3 }, { 4, 5, 6 } };
struct Pair { int values[2]; float2x3 m; };"""
CONTROL = {
    "int s = 0; for (int i = 0; i < n; i++) s += i; return s;": lambda n: sum(range(n)),
    "int s = 0; for (int i = 4; i >= 0; i -= 2) s += Primes[i] * n; return s;": lambda n: 18 * n,
    "int s = 0; for (uint i = 1; i < 3; i++) for (int j = 0; j < 2; j++) s += Primes[i * 2 - j] + n; return s;":
        lambda n: 26 + 4 * n,
    "int i = 0; for (; i < 4; i++) if (i == n) break; return Primes[i];": lambda n: [2, 3, 5, 7, 11][n],
    "int s = 1; do s *= 2; while (s < n * 3); return s;": lambda n: [2, 4, 8, 16, 16][n],
    "int s = 0; while (n > 0) { n--; if (n == 2) continue; s += n; } return s;": lambda n: sum(set(range(n)) - {2}),
    "int s = 0; for (int i = 0; i <= n; i++) { switch (i) { case 1: continue; case 2: s += 10; "
    "case 3: s += 100; break; default: s += 1000; } s++; } return s;":
        lambda n: sum([1001, 0, 111, 101, 1001][:n + 1]),
    "for (int i = 0; i < 3; i++) if (Primes[i] > n) return i; return 9;": lambda n: [0, 0, 1, 2, 2][n],
    "int a[5] = Primes; a[n] = 100; return a[1] + a[4 - n];": lambda n: [14, 107, 103, 6, 5][n],
    "Grid[n % 2][n / 2] += 10; return Grid[1][0] + Grid[n % 2][1];": lambda n: [6, 19, 16, 19, 6][n],
    "int4 a = int4(1, 2, 3, 4); a[n % 4] = 9; return a[1] + a[3 - n % 4];": lambda n: [6, 12, 4, 3, 6][n],
    "Pair p = (Pair)1, q = (Pair)2; for (int i = 0; i < n; i++) { Pair t = p; p = q; q = t; q.values[1] += i; } "
    "return p.values[1] * 10 + p.m[1][2];": lambda n: [11, 22, 11, 32, 31][n],
}


@pytest.mark.parametrize("target", ["glsl", "essl100"])
def test_loops_and_indices(work, target):
    rows = evaluate(work, target, TABLES, [f"int n = (int)v.x; {body}" for body in CONTROL],
                    [(n, 0, 0, 0) for n in range(5)])
    assert dict(zip(CONTROL, rows)) == {body: [rule(n) for n in range(5)] for body, rule in CONTROL.items()}


@pytest.mark.parametrize("target", ["glsl", "essl"])
def test_gather(work, target):
    image = Image.new("RGBA", (3, 3))
    image.putdata([(0, 10 * i + 10, 0, 255) for i in range(9)])
    image.save(work.folder / "t.png")
    work.effect("e", """Texture2D T; SamplerState S;
        float4 Main(float4 p : SV_Position) : SV_Target {
            if (p.x < 1) return T.GatherGreen(S, float2(0.3, 0.4));
            return T.GatherGreen(S, float2(0.3, 0.4), int2(2, 1));
        }""")
    assert draw(work, target, (2, 1), "--texture", "T=t.png") == [[(40, 50, 20, 10), (90, 90, 60, 60)]]


def test_1d_textures_on_es(work):
    image = Image.new("RGBA", (4, 1))
    image.putdata([(10 * i + 10, 0, 0, 255) for i in range(4)])
    image.save(work.folder / "t.png")
    work.effect("e", """Texture1D T; SamplerState S;
        float4 Main() : SV_Target {
            uint width; T.GetDimensions(width);
            return float4(T.Sample(S, 0.3, 1).r, T.SampleGrad(S, 0.9, 0, 0).r, T.Load(int2(1, 0)).r, width / 255.0);
        }""")
    assert draw(work, "essl", (1, 1), "--texture", "T=t.png") == [[(30, 40, 20, 4)]]


# A triangle over the screen whose left edge is four times as far away as its right corner.
SLANTED = """void Main(uint id : SV_VertexID, out float4 position : SV_Position, out float x : X, out %s)
{
    float2 corner = float2(id == 2 ? 3.0 : -1.0, id == 1 ? 3.0 : -1.0);
    position = float4(corner, 0.5, 1) * (id == 2 ? 1 : 4);
    x = corner.x * 0.5 + 0.5;
    more = %s;
}"""


@pytest.mark.parametrize("target", ["essl", "essl100"])
def test_noperspective_on_es(work, target):
    work.effect("e", "float4 Main(noperspective float x : X) : SV_Target { return x; }",
                SLANTED % ("float more : Y", "0"))
    assert [pixel[0] for pixel in draw(work, target, (4, 1))[0]] == pytest.approx([32, 96, 159, 223], abs=1)


@pytest.mark.parametrize("target", BACKENDS)
def test_clip_distances(work, target):
    work.effect("e", "float4 Main() : SV_Target { return 1; }",
                SLANTED % ("float2 more : SV_ClipDistance0", "position.xy"))
    drawn = [[pixel[0] == 255 for pixel in row] for row in draw(work, target, (2, 2))]
    assert drawn == [[False, True], [False, False]]


def test_plain_uniforms_on_essl_100(work):
    work.effect("e", """struct Light { float2 input; float2x3 m; };
        cbuffer A { Light Lights[2]; float4x3 Bones[2]; uint3 Counts; bool On; float2x2 mix; };
        cbuffer B { float First : packoffset(c0.x); float3 Rest : packoffset(c0.y); };
        float4 Main(float4 p : SV_Position) : SV_Target {
            int i = (int)p.x;
            return float4(Lights[i].input.y + Lights[i].m._23, Bones[i]._42, Counts[i] + On + mix._21, Rest.z) / 255;
        }""")
    values = {"Lights[0].input": "0,1", "Lights[1].input": "0,2", "Lights[1].m": "0,0,0,0,0,10", "Counts": "30,40,50",
              "Bones": ",".join(map(str, range(24))), "On": "1", "mix": "0,0,100,0", "Rest": "7,8,9"}
    options = [word for name, value in values.items() for word in ("--set", f"{name}={value}")]
    assert draw(work, "essl100", (2, 1), *options) == [[(1, 10, 131, 9), (12, 22, 141, 9)]]


@pytest.mark.parametrize("target", ["glsl", "essl100"])
@pytest.mark.parametrize("rules", ["hlsl", "column"])
def test_matrix_uniforms(work, rules, target):
    work.write("effectc.json", {"matrixRules": rules})
    work.effect("e", """struct S { row_major float3x2 m; float2x2 n; };
        float2x2 A; float2x3 B[2]; S C; float3x1 D; float1x3 E;
        float4 Main(float4 p : SV_Position) : SV_Target {
            int i = (int)p.x;
            if (p.y < 1) return float4(mul(C.n, float2(1, 2)), mul(float2(1, 2), B[i]).z, mul(B[1], C.m)[1][1]) / 255;
            return float4(A[i], mul(float3(1, 2, 3), D).x, mul(E, float3(3, 2, 1)).x) / 255;
        }""")
    values = {"A": "1,2,3,4", "B": "1,2,3,4,5,6,7,8,9,10,11,12", "C.n": "1,2,3,4", "C.m": "1,2,3,4,5,6",
              "D": "1,2,4", "E": "1,2,4"}
    options = [word for name, value in values.items() for word in ("--set", f"{name}={value}")]
    first, second = ((1, 2), (3, 4)) if rules == "hlsl" else ((1, 3), (2, 4))
    assert draw(work, target, (2, 2), *options) == [[(5, 11, 15, 136), (5, 11, 33, 136)],
                                                    [(*first, 17, 11), (*second, 17, 11)]]


@pytest.mark.parametrize("name", sorted(path.name for path in CASES.glob("es100_*")))
def test_conformance_on_essl_100(work, name):
    case, expect = CASES / name, expectations(CASES / name)
    work.effect("e", (case / "ps.hlsl").read_text(), (case / "vs.hlsl").read_text())
    [[drawn]] = draw(work, "essl100", (1, 1), *render_options(work, expect))
    assert drawn == pytest.approx(tuple(map(int, expect["rgba"])), abs=1)
