// What the stock templates tell a surface function about the point that it shades.
#pragma once

#include <effectc/camera.hlsl>
#include <effectc/math.hlsl>

// Every variant has the same varyings, so a vertex shader depends only on the geometry and a pixel
// shader never does.
struct EfcVaryings
{
    float4 clip_position : SV_Position;
    float3 position : TEXCOORD0;
    float3 local_position : TEXCOORD1;
    float3 normal : TEXCOORD2;
    float4 tangent : TEXCOORD3;
    float2 uv : TEXCOORD4;
    float4 color : COLOR0;
#ifdef EFC_SHADOW_CASTER
    float2 clip_zw : TEXCOORD5;
#endif
};

// In world space but for localPosition. The directions have length 1.
struct SurfaceInput
{
    float3 position;
    float3 localPosition;
    float3 normal;
    float3 tangent;
    float3 bitangent;
    float3 view; // towards the viewer
    float2 uv;
    float4 color;
};

SurfaceInput efc_surface_input(EfcVaryings In)
{
    SurfaceInput place;
    place.position = In.position;
    place.localPosition = In.local_position;
    place.normal = normalize(In.normal);
    place.tangent = SafeNormalize(In.tangent.xyz - place.normal * dot(In.tangent.xyz, place.normal));
    place.bitangent = cross(place.normal, place.tangent) * In.tangent.w;
    place.view = normalize(efc_towards_viewer(In.position));
    place.uv = In.uv;
    place.color = In.color;
    return place;
}

float3 TangentToWorld(SurfaceInput In, float3 direction)
{
    return normalize(In.tangent * direction.x + In.bitangent * direction.y + In.normal * direction.z);
}
