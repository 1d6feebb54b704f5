// One triangle that covers the target at the far plane: three vertices and no vertex buffer.
#include <effectc/camera.hlsl>

float4 efc_full_screen_corner(uint vertex)
{
    return float4(vertex == 1 ? 3.0 : -1.0, vertex == 2 ? 3.0 : -1.0, 1.0, 1.0);
}

float4 Main(uint vertex : SV_VertexID) : SV_Position
{
    return efc_full_screen_corner(vertex);
}

// The same, with the world-space direction in which the camera looks through each pixel.
float4 MainWithRay(uint vertex : SV_VertexID, out float3 ray : TEXCOORD0) : SV_Position
{
    float4 corner = efc_full_screen_corner(vertex);
    float2 scale = mul(u_projection, float4(1.0, 1.0, 0.0, 0.0)).xy;
    float2 shift = mul(u_projection, float4(0.0, 0.0, 1.0, 0.0)).xy;
    ray = mul(u_viewInverse, float4((corner.xy + shift) / scale, -1.0, 0.0)).xyz;
    return corner;
}
