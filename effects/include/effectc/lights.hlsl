// The scene's light, in linear colour. Every direction points towards its light.
#pragma once

#define MAX_LIGHT_NUM_FA 4
#define MAX_LIGHT_NUM MAX_LIGHT_NUM_FA
#define EFC_MAX_EXTRA_LIGHTS 3

cbuffer EfcLighting
{
    float4 u_fogInfos; // mode, start, end, density
    float3 u_fogColor;
    float3 u_ambientLight;
    float3 u_lightDir; // the main light, which casts the shadows
    float3 u_lightColor;
    float3 u_SH[9];
}

// Directional lights after the main one. A base pass that does not use this block gets them as
// additive lights.
cbuffer EfcExtraLights
{
    float u_extraLightCount;
    float3 u_extraLightDirs[EFC_MAX_EXTRA_LIGHTS];
    float3 u_extraLightColors[EFC_MAX_EXTRA_LIGHTS];
}

// The lights of one ForwardAdd draw.
cbuffer EfcAdditiveLights
{
    float u_lightCountFA;
    float4 u_lightPosFA[MAX_LIGHT_NUM_FA]; // a direction if w is 1
    float4 u_lightColorFA[MAX_LIGHT_NUM_FA];
    float4 u_lightAttenFA[MAX_LIGHT_NUM_FA]; // scale and offset for the squared distance, then for the cone
    float4 u_spotDirFA[MAX_LIGHT_NUM_FA];
}

#define WorldSpaceLightDir (u_lightDir)
#define LightColor (u_lightColor)
#define AmbientLight (u_ambientLight)
#define LIGHT_NUM ((int)u_lightCountFA)

struct Light
{
    float3 color;
    float3 direction;
    float attenuation;
};

Light GetAdditionalLight(int index, float3 position)
{
    float4 place = u_lightPosFA[index];
    float4 falloff = u_lightAttenFA[index];
    float3 offset = place.xyz - position;
    float squared = max(dot(offset, offset), 1.0 / 16384.0);
    float3 direction = offset * rsqrt(squared);
    float range = saturate(squared * falloff.x + falloff.y);
    float cone = saturate(dot(u_spotDirFA[index].xyz, direction) * falloff.z + falloff.w);

    bool directional = place.w > 0.1;
    Light light;
    light.color = u_lightColorFA[index].rgb;
    light.direction = directional ? place.xyz : direction;
    light.attenuation = directional ? 1.0 : range * cone * cone / squared;
    return light;
}
