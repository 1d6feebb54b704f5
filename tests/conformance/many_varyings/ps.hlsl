#include "../check.hlsl"

struct Inner { float2 a; int b; };
struct In
{
    float4 position : POSITION;
    float2 first : TEXCOORD0;
    float2 second : TEXCOORD1;
    float2x3 matrix23 : BASIS;
    float2 lastColumn : COLUMNS2;
    float3 lastRow : ROWS1;
    Inner inner : NESTED;
    bool2 flags : FLAGS;
};

float4 Main(In input, float2 pixel : VPOS, float4 centre : SV_Position) : COLOR
{
    NEAR(float4(input.first, input.second), float4(1, 2, 3, 4));
    NEAR(input.matrix23, float2x3(1, 2, 3, 4, 5, 6));
    NEAR(input.lastColumn, float2(3, 6));
    NEAR(input.lastRow, float3(4, 5, 6));
    NEAR(float3(input.inner.a, input.inner.b), float3(7, 8, 9));
    CHECK(input.flags == bool2(true, false));
    NEAR(centre.xy - pixel, 0.5);
    return Verdict();
}
