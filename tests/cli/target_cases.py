"""Shaders that between them use every feature that differs by target, with the targets that lack each."""
from typing import NamedTuple

ES = {"essl", "essl310", "essl100"}
GL = ES | {"glsl", "glsl430"}
ALL = GL | {"spirv", "msl"}
OLD = {"glsl", "essl", "essl100"}
WEBGL1 = {"essl100"}
BUT_430 = GL - {"glsl430"}

PLAIN_VS = """void Main(float4 p : POSITION, out float4 position : SV_Position, out float4 uv : TEXCOORD0)
{ position = p; uv = p.wzyx; }"""


class Case(NamedTuple):
    stages: dict
    lacking: set = set()
    word: str = ""  # that the error names


def pixel(declarations, body, lacking=frozenset(), word="", parameters="", attributes=""):
    source = (f"{declarations}\n{attributes} float4 Main(float4 uv : TEXCOORD0{parameters}) : SV_Target\n"
              f"{{ {body} }}\n")
    return Case({"vs": PLAIN_VS, "ps": source}, lacking, word)


def texture(kind, call, lacking=frozenset(), word=""):
    return pixel(f"{kind} T; SamplerState S; SamplerComparisonState C;", f"return {call};", lacking, word)


def varying(output, input_, lacking=frozenset(), word=""):
    vs = f"void Main(float4 p : POSITION, out float4 o : SV_Position, out {output}) {{ o = p; v = p.x; }}"
    return Case({"vs": vs, "ps": f"float4 Main({input_}) : SV_Target {{ return v.xxxx; }}"}, lacking, word)


def compute(declarations, body, lacking=frozenset(), word=""):
    source = f"{declarations}\n[numthreads(4, 2, 1)] void Main(uint3 id : SV_DispatchThreadID) {{ {body} }}\n"
    return Case({"cs": source}, OLD | lacking, word)


# Legal names in HLSL that GLSL, Metal, SPIRV-Cross or effectc itself uses.
TAKEN = ("input output common active filter flat smooth patch buffer attribute varying lowp superp mix mod fract "
         "inversesqrt texture2D textureCube texture2DLodEXT ivec2 mat3 main gl_Position a__b _1 _m0 webgl_x "
         "kernel vertex fragment device constant thread threadgroup and or not xor M_PI_F FLT_MAX NAN uchar "
         "spvMod v_TEXCOORD0 efcMark efcIndex0 efcLoop0 a b size low").split()

LAYOUTS = """struct Light { float3 direction; float range; float2 cone[2]; float3x4 frame; };
cbuffer Block { float A; float3 B; float2 C; float D[3]; float3x3 E; row_major float2x4 F; float4x3 G[2];
                Light H[2]; int2 I; bool J; uint K; float3 L; float M; };
cbuffer Packed { float4 P : packoffset(c2); float Q : packoffset(c0.x); float3 R : packoffset(c0.y); };"""

CASES = {
    "uint64": pixel("", "return ((uint64_t)uv.y << (uint)uv.x) % 0x100000001ull;", GL, "64-bit integers"),
    "uint64_in_buffer": pixel("uint64_t N;", "return N >> 40;", GL | {"msl"}, "64-bit integers"),
    "varying_double": varying("double v : V", "double v : V", BUT_430 | {"msl"}, "double"),
    "stray_buffer_index": compute("RWStructuredBuffer<float> B; RWByteAddressBuffer R;"
                                  "float At(int i) { return B[i]; }",
                                  "if (id.x > 9) { B[-1] = At(-2) + At(sin(4.0) * 3); B[0xFFFFFFF0u] = R.Load(-4); }"
                                  "[unroll] for (int i = 0; i < 3; i++) if (id.y > 9) B[i] += B[i - 1];"),
    "stray_index": pixel("float4 U[2]; float4x4 M; static const float T[2] = {1, 2};"
                         "float4 At(float4 v, int i) { float a[2] = {v.xy}; a[i] = 1; v[i] = a[v.z];"
                         "return U[i] + M[i] + v[i] + T[i]; }",
                         "if (uv.x > 9) return At(uv, -1) + At(uv, 4); return uv;"),
    "layouts": pixel(LAYOUTS, """int i = (int)uv.x; Light light = H[i];
        return A + B.xyzz + C.xyxy + D[i] + mul(E, uv.xyz).xyzz + mul(uv.xy, F) + mul(G[i], uv.xyz) + light.range +
               light.cone[1].xyxy + mul(light.direction, light.frame) + I.xyxy + J + K +
               L.xyzz + M + P + Q + R.xyzz;"""),
    "taken_members": pixel("cbuffer Block { " + " ".join(f"float {name};" for name in TAKEN) + " };",
                           "float sum = 0; for (int i = 0; i < uv.y; i++) sum += round(uv.x * i);"
                           "return sum + " + " + ".join(TAKEN) + ";"),
    "taken_resources": pixel("cbuffer input { float4 X; }; cbuffer fast { float4 Y; }; Texture2D _kernel; "
                             "SamplerState _filter; Texture2D select; float4 Z;",
                             "return X + normalize(Y) + Z + _kernel.Sample(_filter, uv.xy) +"
                             "select.Sample(_filter, uv.zw);"),
    "blocks_of_one_type": pixel("struct S { float4 Color; }; ConstantBuffer<S> One; ConstantBuffer<S> Two;",
                                "S s = One; if (uv.x > 0) s = Two; return s.Color;"),
    "blocks_differ": Case({
        "vs": "struct A { float4 x; }; cbuffer Same { A a; }; cbuffer Other { float3 Tint; }; float4 Loose;"
              "float4 Main() : SV_Position { return a.x + Tint.xyzz + Loose; }",
        "ps": "struct B { float4 x; }; cbuffer Same { B a; }; cbuffer Other { float4 Tint; }; float2 More;"
              "float4 Main() : SV_Target { return a.x + Tint + More.xyxy; }"}),
    "vulkan_constants": pixel("struct P { float4 Color; float Scale[2]; };"
                              "[[vk::push_constant]] ConstantBuffer<P> Push;"
                              "[[vk::constant_id(3)]] const int Count = 2;",
                              "return Push.Color * Push.Scale[1] * Count;"),
    "hints": pixel("",
                   "[loop] for (int i = 0; i < 3; i++) { [branch] switch ((int)uv.x) { case 1: uv++; } } return uv;"),
    "nested_arrays": pixel("static const float W[2][2] = { { 1, 2 }, { 3, 4 } };",
                           "float a[2][2] = W; a[(uint)uv.z][1] = uv.w; return a[(int)uv.x][(int)uv.y];"),
    "functions": pixel("", """float4 w, e; float4 r = modf(uv, w) + round(uv) + trunc(uv) + sinh(uv) + cosh(uv) +
        tanh(uv) + fmod(uv, uv.yzwx) + ldexp(uv, uv) + mad(uv, uv, uv) + isnan(uv) + isinf(uv) + ddx_fine(uv) +
        ddy_coarse(uv) + fwidth(uv) + determinant(float2x2(uv)) + atan2(uv, w) + log10(uv) + rsqrt(uv) + frac(uv) +
        smoothstep(0, w, uv) + refract(uv, w, 0.5) + faceforward(uv, w, uv) + radians(uv) + (uv > w ? uv : w);
        int4 i = uv; uint4 u = uv; clip(r);
        return r + abs(i) + sign(i) + clamp(i, 1, 5) + i % 3 + min(u, 4) + u / 3 + (u & 5 | u >> 2) +
               (i < 2 ? i : ~i);"""),
    "bit_scans": pixel("", "uint4 u = uv; return countbits(u) + firstbithigh(u) + firstbitlow(u) + reversebits(u) +"
                           "firstbithigh((int4)uv);", WEBGL1, "countbits"),
    "float_bits": pixel("", "float4 e; return asfloat(asuint(uv) + 1) + frexp(uv, e) + e;", WEBGL1, "asuint"),
    "half_packing": pixel("", "return f16tof32(f32tof16(uv));", WEBGL1, "f32tof16"),
    "double": pixel("double D;", "return (float)(D * uv.x);", BUT_430 | {"msl"}, "double"),
    "wave": pixel("", "return WaveActiveSum(uv);", GL, "wave"),
    "texture_1d": texture("Texture1D", "T.Sample(S, uv.x)"),
    "texture_1d_forms": pixel("Texture1D T; Texture1DArray A; SamplerState S;", """uint w, n; T.GetDimensions(w);
        A.GetDimensions(w, n); return w + n + T.Load(int2(uv.xy), 1) + T.SampleLevel(S, uv.x, 1, 2) +
        A.Load(int3(uv.xyz)) + T.SampleGrad(S, uv.x, uv.y, uv.z) + A.Sample(S, uv.xy, 1);""",
                              WEBGL1 | {"msl"}, "offsets"),
    "texture_1d_compare": texture("Texture1D", "T.SampleCmp(C, uv.x, uv.y)", GL | {"msl"}, "SampleCmp"),
    "texture_levels": texture("Texture2D", "T.SampleBias(S, uv.xy, 1)"),
    "texture_cube": texture("TextureCube", "T.Sample(S, uv.xyz)"),
    "texture_3d": texture("Texture3D", "T.SampleGrad(S, uv.xyz, uv.yzw, uv.zwx)", WEBGL1, "3D"),
    "texture_integer": texture("Texture2D<uint2>", "T.Load(int3(uv.xyz)).xyxy", WEBGL1, "integer"),
    "texture_buffer": texture("Buffer<float4>", "T[(int)uv.x]", ES, "Buffer"),
    "texture_cube_array": texture("TextureCubeArray", "T.Sample(S, uv)", BUT_430, "TextureCubeArray"),
    "texture_multisample": texture("Texture2DMS<float4>", "T.Load(int2(uv.xy), 1)", {"essl", "essl100"}, "Texture2DMS"),
    "texture_offset": texture("Texture2D", "T.Sample(S, uv.xy, int2(1, -1)) + T.Load(int3(uv.xyz))", WEBGL1, "offsets"),
    "texture_lod": texture("Texture2D", "T.CalculateLevelOfDetail(S, uv.xy)", BUT_430, "CalculateLevelOfDetail"),
    "texture_list": pixel("Texture2D T[2]; SamplerState S;", "return T[0].Sample(S, uv.xy) + T[1].Sample(S, uv.zw);"),
    "texture_list_indexed": pixel("Texture2D T[2]; SamplerState S; int I;", "return T[I].Sample(S, uv.xy);",
                                  BUT_430, "constant count"),
    "sampler_list": pixel("Texture2D T; SamplerState S[2];", "return T.Sample(S[1], uv.xy);", GL, "samplers"),
    "compare": texture("Texture2D", "T.SampleCmp(C, uv.xy, uv.z) + T.SampleCmpLevelZero(C, uv.xy, uv.z, int2(1, 0)) + "
                                    "T.Sample(S, uv.xy)", WEBGL1, "SampleCmp"),
    "compare_array": texture("Texture2DArray", "T.SampleCmp(C, uv.xyz, uv.w) + T.SampleCmpLevelZero(C, uv.xyz, uv.w, "
                                               "int2(1, 1)) + T.GatherCmp(C, uv.xyz, uv.w)", WEBGL1, "SampleCmp"),
    "compare_cube": texture("TextureCube", "T.SampleCmpLevelZero(C, uv.xyz, uv.w)", WEBGL1, "SampleCmp"),
    "gather": texture("Texture2D", "T.Gather(S, uv.xy) + T.GatherBlue(S, uv.xy, int2(1, 0)) + "
                                   "T.GatherCmp(C, uv.xy, uv.z)", WEBGL1, "Gather"),
    "gather_offsets": texture("Texture2D", "T.GatherRed(S, uv.xy, int2(0, 0), int2(1, 0), int2(2, 0), int2(3, 0))",
                              WEBGL1, "Gather"),
    "gather_cube": texture("TextureCube", "T.Gather(S, uv.xyz)", OLD, "Gather"),
    "vertex_texture": Case({
        "vs": "Texture2D T; SamplerState S; float4 Main(uint4 i : a_boneIndex, uint v : SV_VertexID, "
              "uint n : SV_InstanceID) : SV_Position { return T.SampleLevel(S, i.xy + v + n, 0); }",
        "ps": "Texture2D T; SamplerState S;"
              "float4 Main(float4 p : SV_Position) : SV_Target { return T.Sample(S, p.xy); }"}),
    "varying_narrower": varying("float4 v : texcoord", "float2 v : TEXCOORD0"),
    "varying_scalar": varying("float3 v : My__Value_", "centroid float v : MY__VALUE_", WEBGL1, "centroid"),
    "varying_integer": varying("uint2 v : A", "uint2 v : A", WEBGL1, "nointerpolation"),
    "varying_flat": varying("float v : A", "nointerpolation float v : A", WEBGL1, "nointerpolation"),
    "varying_linear": varying("float2 v : A", "noperspective float2 v : A"),
    "varying_sample": varying("float4 v : A", "sample float2 v : A", BUT_430, "per-sample"),
    "clip_distance": varying("float2 v : SV_ClipDistance0", "float2 v : SV_ClipDistance0"),
    "cull_distance": varying("float v : SV_CullDistance0", "float4 v : SV_Position", GL | {"msl"}, "SV_CullDistance"),
    "front_face": pixel("", "return front ? uv : 0;", parameters=", bool front : SV_IsFrontFace"),
    "primitive": pixel("", "return id;", ES, "SV_PrimitiveID", ", uint id : SV_PrimitiveID"),
    "sample_index": pixel("", "return id;", BUT_430, "SV_SampleIndex", ", uint id : SV_SampleIndex"),
    "coverage": pixel("", "kept = covered & 1; return uv;", BUT_430, "SV_Coverage",
                      ", uint covered : SV_Coverage, out uint kept : SV_Coverage"),
    "depth": pixel("", "depth = uv.x; return uv;", parameters=", out float depth : SV_DepthGreaterEqual"),
    "targets": pixel("", "second = uv.xy; return uv;", parameters=", out float2 second : SV_Target1"),
    "integer_target": pixel("", "second = uv; return uv;", WEBGL1, "integer", ", out uint4 second : SV_Target1"),
    "early_tests": pixel("", "return uv;", OLD, "earlydepthstencil", attributes="[earlydepthstencil]"),
    "pixel_buffer": pixel("StructuredBuffer<float4> B;", "return B[(int)uv.x];", OLD, "structured"),
    "compute_buffers": compute(
        "struct Item { float3 p; float w; float2 q; }; StructuredBuffer<Item> In; RWStructuredBuffer<Item> Out; "
        "RWStructuredBuffer<Item> More; RWByteAddressBuffer Raw; groupshared float Shared[8];",
        "Shared[id.x] = In[id.x].w; GroupMemoryBarrierWithGroupSync(); Out[id.x] = In[id.y]; More[0].w = Shared[0];"
        "uint old; Raw.InterlockedAdd(0, 1, old); Raw.Store(4, old);", word="compute"),
    "compute_matrices": compute("struct S { row_major float2x3 a[2]; float2x3 b; }; RWStructuredBuffer<S> B;",
                                "B[0] = B[id.x]; B[1].a[id.y][1] = B[2].b[0]; B[3].a[1]._13 = 2;", word="compute"),
    "compute_length": compute("RWStructuredBuffer<uint> B;", "uint n, s; B.GetDimensions(n, s); B[0] = n;", {"msl"}),
    "compute_textures": compute("Texture2D In; RWTexture2D<float4> Out; RWTexture3D<float> Sum; RWTexture1D<int> Row;",
                                "Out[id.xy] = In[id.xy]; Sum[id] += 1; Row[id.x] = 2;", word="compute"),
    "compute_in_place": compute("RWTexture2D<float4> T;", "T[id.xy] += 1;", {"essl310"}),
    "compute_pairs": compute("RWTexture2D<float2> T;", "T[id.xy] = 1;", {"essl310"}),
    "compute_atomic": compute("RWTexture2D<uint> T;", "InterlockedAdd(T[id.xy], 1);", {"essl310", "msl"}),
}
