// Baked light.
#pragma once

#include <effectc/lights.hlsl>
#include <effectc/object.hlsl>
#include <effectc/shadow.hlsl>
#include <effectc/texture.hlsl>

DECLARE_TEXTURE(u_lightMap);

// Takes the main light's share out of baked light, where a moving object's shadow falls.
float3 MixLightmapWithRealtimeAttenuation(float3 baked, float attenuation, float3 normal)
{
    float3 blocked = LightColor * saturate(dot(normal, WorldSpaceLightDir)) * (1.0 - attenuation);
    float3 shadowed = max(baked - blocked, ShadowColor);
    return min(baked, lerp(baked, shadowed, ShadowStrength));
}

#ifdef USE_LIGHTMAP
#define LIGHTMAP_COORDS(index) float2 LightMapCoord : EFC_TEXCOORD(index);
#define TRANSFER_LIGHTMAP(In, Out) Out.LightMapCoord = TRANSFER_TEXCOORD((In).LightMapCoord, u_lightMapScaleOffset)
#define SAMPLE_LIGHTMAP(In) (SAMPLE_TEXTURE(u_lightMap, (In).LightMapCoord).rgb * 2.0)
#else
#define LIGHTMAP_COORDS(index)
#define TRANSFER_LIGHTMAP(In, Out)
#define SAMPLE_LIGHTMAP(In) float3(0.0, 0.0, 0.0)
#endif
