// Each way of reading each shape of texture, checked at the pixel (4, 4). All are 4 texels a side and read by point.
// A texel holds 40 times its x, y and layer, and 10 * (x + 4 * y). A depth is (x + 4 * y + 16 * layer) / 128.
#include "../conformance/check.hlsl"

Texture1D Line;
Texture2D Image;
Texture2DArray Layers;
Texture3D Volume;
TextureCube Cube;
Texture2D<float> Depth;
Texture2DArray<float> DepthLayers;
TextureCube<float> DepthCube;
SamplerState Point;
SamplerComparisonState AtMost;
sampler1D OldLine;
sampler2D OldImage;
sampler3D OldVolume;
samplerCUBE OldCube;

#define AT(x) (((x) + 0.5) / 4)
#define BYTES(read, ...) CHECK(abs((read) * 255 - float4(__VA_ARGS__)) < 1.5)
#define TEXEL(read, x, y, layer) BYTES(read, 40 * float3(x, y, layer), 10 * ((x) + 4 * (y)))

static const float2 Spot = AT(float2(1, 2));
// Through texel (1, 2) of the face +z, and texel (2, 1) of the face -x.
static const float3 Front = float3(-0.25, -0.25, 1), Left = float3(-1, 0.25, 0.25);

// Level 1 averages the texels 0 and 1 across, and 2 and 3 down. `slope` is 0 here, and grows by 1 a pixel.
void Levels(float2 slope)
{
    TEXEL(Image.SampleLevel(Point, Spot, 1), 0.5, 2.5, 0);
    TEXEL(Image.SampleLevel(Point, Spot, 1, int2(1, -1)), 2.5, 0.5, 0);
    TEXEL(Image.Sample(Point, Spot + slope / 2), 0.5, 2.5, 0);
    TEXEL(Image.SampleBias(Point, Spot + slope / 4, 1), 0.5, 2.5, 0);
    TEXEL(Image.SampleBias(Point, Spot + slope / 2, -1, int2(2, -1)), 3, 1, 0);
    TEXEL(Image.SampleGrad(Point, Spot, float2(0.5, 0), float2(0, 0.5)), 0.5, 2.5, 0);
    TEXEL(Image.SampleGrad(Point, Spot, 0, 0, int2(1, 1)), 2, 3, 0);
    TEXEL(Image.Load(int3(0, 1, 1)), 0.5, 2.5, 0);
    TEXEL(Image.mips[1][int2(1, 0)], 2.5, 0.5, 0);
    TEXEL(Layers.SampleLevel(Point, float3(Spot, 3), 1), 0.5, 2.5, 3);
    TEXEL(Layers.SampleGrad(Point, float3(Spot, 2), float2(0.5, 0), float2(0, 0.5)), 0.5, 2.5, 2);
    TEXEL(Layers.Load(int4(0, 1, 2, 1)), 0.5, 2.5, 2);
    TEXEL(Cube.SampleLevel(Point, Front, 1), 0.5, 2.5, 4);
    TEXEL(Line.SampleLevel(Point, AT(3), 1), 2.5, 0, 0);
    NEAR(float4(ddx(slope * 3), ddy(slope * 3)), float4(3, 0, 0, 3));
    NEAR(float4(ddx_coarse(slope.x), ddy_coarse(slope.y), ddx_fine(slope.x), ddy_fine(slope.y)), 1);
    NEAR(fwidth(slope.x - 2 * slope.y), 3);
}

void Shapes()
{
    TEXEL(Line.Sample(Point, AT(1), 2), 3, 0, 0);
    TEXEL(Line[2], 2, 0, 0);
    TEXEL(Layers.Sample(Point, float3(Spot, 1), int2(-1, 1)), 0, 3, 1);
    TEXEL(Layers.Load(int4(1, 2, 3, 0), int2(1, -2)), 2, 0, 3);
    TEXEL(Layers[uint3(3, 1, 2)], 3, 1, 2);
    TEXEL(Volume.Sample(Point, float3(Spot, AT(3)), int3(1, -1, -2)), 2, 1, 1);
    TEXEL(Volume.Load(int4(1, 2, 3, 0), int3(1, -2, -1)), 2, 0, 2);
    TEXEL(Cube.Sample(Point, Front), 1, 2, 4);
    TEXEL(Cube.SampleGrad(Point, Left, 0, 0), 2, 1, 1);
}

void Direct3D9(float2 slope)
{
    TEXEL(tex1D(OldLine, AT(2)), 2, 0, 0);
    TEXEL(tex1Dproj(OldLine, float4(AT(2) * 3, 9, 9, 3)), 2, 0, 0);
    TEXEL(tex2Dgrad(OldImage, Spot, float2(0.5, 0), float2(0, 0.5)), 0.5, 2.5, 0);
    TEXEL(tex2Dbias(OldImage, float4(Spot + slope / 4, 9, 1)), 0.5, 2.5, 0);
    TEXEL(tex3D(OldVolume, AT(float3(1, 2, 3))), 1, 2, 3);
    TEXEL(tex3Dproj(OldVolume, float4(AT(float3(1, 2, 3)), 1) * 2), 1, 2, 3);
    TEXEL(texCUBE(OldCube, Left), 2, 1, 1);
    TEXEL(texCUBElod(OldCube, float4(Front, 1)), 0.5, 2.5, 4);
}

// A gather gives the texels at the lower left, lower right, upper right and upper left of a corner.
void Gathers()
{
    const float2 corner = float2(0.5, 0.25);
    BYTES(Image.Gather(Point, corner), 40, 80, 80, 40);
    BYTES(Image.GatherRed(Point, corner, int2(1, 0)), 80, 120, 120, 80);
    BYTES(Image.GatherGreen(Point, corner, int2(0, 2)), 120, 120, 80, 80);
    BYTES(Image.GatherAlpha(Point, corner), 50, 60, 20, 10);
    BYTES(Layers.GatherBlue(Point, float3(corner, 2)), 80, 80, 80, 80);
    BYTES(Layers.GatherAlpha(Point, float3(corner, 1), int2(-1, 1)), 80, 90, 50, 40);
    NEAR(Depth.GatherCmp(AtMost, corner, 5.5 / 128), float4(0, 1, 0, 0));
    NEAR(Depth.GatherCmpRed(AtMost, corner, 6.5 / 128, int2(1, 1)), float4(1, 1, 1, 0));
    NEAR(DepthLayers.GatherCmp(AtMost, float3(corner, 1), 17.5 / 128), float4(1, 1, 1, 0));
}

#define DEPTH_IS(method, position, depth, ...) \
    NEAR(float2(method(AtMost, position, (depth - 0.5) / 128 __VA_ARGS__), \
                method(AtMost, position, (depth + 0.5) / 128 __VA_ARGS__)), float2(1, 0))

void Comparisons()
{
    DEPTH_IS(Depth.SampleCmp, Spot, 9);
    DEPTH_IS(Depth.SampleCmp, Spot, 14, , int2(1, 1));
    DEPTH_IS(Depth.SampleCmpLevelZero, Spot, 4, , int2(-1, -1));
    DEPTH_IS(DepthLayers.SampleCmp, float3(Spot, 2), 41);
    DEPTH_IS(DepthLayers.SampleCmpLevelZero, float3(Spot, 1), 26, , int2(1, 0));
    DEPTH_IS(DepthCube.SampleCmp, Front, 73);
    DEPTH_IS(DepthCube.SampleCmpLevelZero, Left, 22);
}

void Sizes()
{
    uint3 size;
    Layers.GetDimensions(size.x, size.y, size.z);
    CHECK(size == 4);
    size = 0;
    Cube.GetDimensions(size.x, size.y);
    Line.GetDimensions(size.z);
    CHECK(size == 4);
}

float4 Main(float4 position : SV_Position) : SV_Target
{
    float2 slope = position.xy - 4.5;
    Levels(slope);
    Shapes();
    Direct3D9(slope);
    Gathers();
    Comparisons();
    Sizes();
    return Verdict();
}

// What OpenGL ES and OpenGL 3.3 lack.
float4 Queries(float4 position : SV_Position) : SV_Target
{
    uint4 size;
    Layers.GetDimensions(1, size.x, size.y, size.z, size.w);
    CHECK(size == uint4(2, 2, 4, 3));
    CHECK(abs(Image.CalculateLevelOfDetail(Point, position.xy / 2) - 1) < 0.1);
    CHECK(abs(Image.CalculateLevelOfDetail(Point, position.xy * 4) - 2) < 0.1);
    CHECK(abs(Image.CalculateLevelOfDetailUnclamped(Point, position.xy * 4) - 4) < 0.1);
    BYTES(Cube.GatherAlpha(Point, float3(0, 0.5, 1)), 50, 60, 20, 10);
    return Verdict();
}
