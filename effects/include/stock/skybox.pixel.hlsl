// A cube map behind everything else.
#include <effectc/texture.hlsl>

cbuffer Material
{
    float3 _Tint;
    float _Rotation; // radians, counter-clockwise as seen from above
}

DECLARE_CUBEMAP(_Sky);

float4 Main(float3 ray : TEXCOORD0) : SV_Target0
{
    float c = cos(_Rotation);
    float s = sin(_Rotation);
    float3 direction = float3(c * ray.x - s * ray.z, ray.y, s * ray.x + c * ray.z);
    return float4(SAMPLE_CUBEMAP(_Sky, direction).rgb * _Tint, 1.0);
}
