#include "../check.hlsl"

Texture2D Tex;
Texture2D<float2> Narrow;
SamplerState Smp;
sampler Old;
sampler2D Flat : register(s3);
struct Pair { Texture2D image; SamplerState state; };
Pair MakePair(Texture2D image) { Pair pair = (Pair)0; pair.image = image; pair.state = Smp; return pair; }
float4 Read(Pair pair, float2 uv) { return pair.image.Sample(pair.state, uv); }
float4 ReadOld(sampler s, float2 uv) { return tex2D(s, uv); }
float4 ReadFlat(sampler2D s, float4 uv) { return tex2Dproj(s, uv); }
Texture2D Choose(bool first) { return first ? Tex : MakePair(Tex).image; }

float4 Main() : SV_Target
{
    const float4 corner = float4(0.6, 0.8, 1, 1);
    NEAR(Read(MakePair(Tex), 0.75), corner);
    NEAR(Choose(false).SampleLevel(Smp, float4(0.75, 0.25, 9, 9), 0), 0.2);
    NEAR(Tex.Sample(Smp, 0.25, int2(0, 1)), 0.4);
    NEAR(Tex.SampleGrad(Smp, 0.75, 0, 0) + Tex.SampleBias(Smp, 0.75, 0), 2 * corner);
    NEAR(Tex[uint2(1, 0)] + Tex.Load(int3(0, 0, 0), int2(0, IntOne)) + Tex.mips[0][int2(0, 1)], 1);
    NEAR(Narrow.Sample(Smp, 0.75) + Narrow[1], 2 * corner.xy);
    float sum = 0;
    [unroll] for (int x = 0; x < 2; x++)
        sum += Tex.Sample(Smp, 0.25, int2(x, 1)).r;
    NEAR(sum, 1);
    float2 size;
    int width;
    Tex.GetDimensions(size.y, size.x);
    Narrow.GetDimensions(width, size.x);
    CHECK(size == 2 && width == 2);
    NEAR(ReadOld(Old, 0.75), corner);
    NEAR(ReadFlat(Flat, float4(1.5, 0.5, 0, 2)), 0.2);
    NEAR(tex2Dlod(Flat, float4(0.25, 0.75, 0, 0)) + tex2Dbias(Flat, float4(0.75, 0.25, 0, 0)), 0.6);
    return Verdict();
}
