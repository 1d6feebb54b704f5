// The surface that Lit's own properties describe. A surface function may start from it.
#pragma once

#include <lit/surface.hlsl>

cbuffer EfcStandardSurface
{
    float4 _Color;
    float4 _MainTex_ST;
    float3 _EmissionColor;
    float _Metallic;
    float _Smoothness;
    float _NormalScale;
}

DECLARE_TEXTURE(_MainTex);
DECLARE_TEXTURE(_MaskMap); // metallic in red, occlusion in green, smoothness in alpha
DECLARE_TEXTURE(_NormalMap);
DECLARE_TEXTURE(_EmissionMap);

float3 efc_decode_normal(float3 texel, float scale)
{
    float3 normal = texel * 2.0 - 1.0;
    // No real normal points into the surface, so the default black texture can stand for a flat one.
    return normal.z < -0.5 ? float3(0.0, 0.0, 1.0) : float3(normal.xy * scale, normal.z);
}

LitSurface StandardSurface(SurfaceInput In)
{
    float2 coord = TRANSFER_TEXCOORD(In.uv, _MainTex_ST);
    float4 base = SAMPLE_TEXTURE(_MainTex, coord) * _Color * In.color;
    float4 mask = SAMPLE_TEXTURE(_MaskMap, coord);

    LitSurface surface = DefaultSurface(In);
    surface.color = base.rgb;
    surface.alpha = base.a;
    surface.metallic = _Metallic * mask.r;
    surface.occlusion = mask.g;
    surface.smoothness = _Smoothness * mask.a;
    surface.emission = SAMPLE_TEXTURE(_EmissionMap, coord).rgb * _EmissionColor;
#ifdef _NORMAL_MAP
    surface.normal = TangentToWorld(In, efc_decode_normal(SAMPLE_TEXTURE(_NormalMap, coord).rgb, _NormalScale));
#endif
    return surface;
}
