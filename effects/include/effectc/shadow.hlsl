// The main light's shadows: up to four cascades, as tiles of one map of packed depth.
#pragma once

#include <effectc/camera.hlsl>
#include <effectc/math.hlsl>
#include <effectc/texture.hlsl>

#define EFC_SHADOW_BIAS 0.001

cbuffer EfcShadow
{
    float4x4 u_lightSpaceMatrix; // from the world to the light's clip space, while casters are drawn
    float3 u_shadowColor;
    float u_shadowStrength = 1.0;
    float4 u_csmFarBounds;              // the view depth at which each cascade ends
    float4 u_shadowTilingOffsets[4];    // each cascade's tile: scale, then offset
    float4x4 u_csmLightSpaceMatrices[4]; // the u_lightSpaceMatrix that drew each cascade
    float u_shadowMapSize;              // in texels; 0 stands for 2048
}

DECLARE_TEXTURE(u_shadowMapTex);

#define ShadowStrength (u_shadowStrength)
#define ShadowColor (u_shadowColor)

// What the map holds for a clip-space z. Casters and receivers share this, so it does not matter
// whether z starts at -1 or at 0.
float efc_shadow_depth(float clip_z)
{
    return clip_z * 0.5 + 0.5;
}

// Where a clip-space position was drawn in its target.
float2 efc_clip_to_texcoord(float2 position)
{
#ifndef EFFECTC_CLIP_NATIVE
    return position * float2(0.5, -0.5) + 0.5;
#elif defined(EFFECTC_TARGET_MSL)
    return position * float2(0.5, -0.5) + 0.5;
#else
    return position * 0.5 + 0.5;
#endif
}

// Four comparisons, blended bilinearly. Packed depth cannot go through a filter, so each one reads
// the centre of a texel.
float efc_filter_shadow(float2 coord, float depth)
{
    float size = u_shadowMapSize > 0.0 ? u_shadowMapSize : 2048.0;
    float2 texel = coord * size - 0.5;
    float2 share = frac(texel);
    float4 corners = (floor(texel).xyxy + float4(0.5, 0.5, 1.5, 1.5)) / size;
    float4 casters = float4(efc_unpack_depth(SAMPLE_TEXTURE(u_shadowMapTex, corners.xy)),
                            efc_unpack_depth(SAMPLE_TEXTURE(u_shadowMapTex, corners.zy)),
                            efc_unpack_depth(SAMPLE_TEXTURE(u_shadowMapTex, corners.xw)),
                            efc_unpack_depth(SAMPLE_TEXTURE(u_shadowMapTex, corners.zw)));
    float4 reached = step(depth - EFC_SHADOW_BIAS, casters);
    float2 rows = lerp(reached.xz, reached.yw, share.x);
    return lerp(rows.x, rows.y, share.y);
}

// 1 where the main light reaches a place in the world, and 0 where it does not.
float efc_shadow_attenuation(float3 position)
{
    // WebGL 1 lets a pixel shader index uniforms only with constants.
    float view_depth = -efc_world_to_view(position).z;
    float4 world = float4(position, 1.0);
    float4 seen = float4(0.0, 0.0, 2.0, 1.0); // beyond the far plane, unless a cascade holds it
    float4 tile = u_shadowTilingOffsets[0];
    if (view_depth < u_csmFarBounds.x) {
        seen = mul(u_csmLightSpaceMatrices[0], world);
    } else if (view_depth < u_csmFarBounds.y) {
        seen = mul(u_csmLightSpaceMatrices[1], world);
        tile = u_shadowTilingOffsets[1];
    } else if (view_depth < u_csmFarBounds.z) {
        seen = mul(u_csmLightSpaceMatrices[2], world);
        tile = u_shadowTilingOffsets[2];
    } else if (view_depth < u_csmFarBounds.w) {
        seen = mul(u_csmLightSpaceMatrices[3], world);
        tile = u_shadowTilingOffsets[3];
    }
    float2 coord = efc_clip_to_texcoord(seen.xy / seen.w);
    float depth = efc_shadow_depth(seen.z / seen.w);
    // Sampling stays outside any branch, where derivatives are defined.
    float reached = efc_filter_shadow(coord * tile.xy + tile.zw, depth);
    bool outside = min(coord.x, coord.y) < 0.001 || max(coord.x, coord.y) > 0.999 || depth > 1.0;
    return outside ? 1.0 : reached;
}

// The oldest shaders list USE_RECEIVE_SHADOW themselves, and give TRANSFER_SHADOW no position.
#if defined(__USE_RECEIVE_SHADOW) || defined(USE_RECEIVE_SHADOW)
#define SHADOW_COORDS(index) float3 ShadowPosition : EFC_TEXCOORD(index);
#define TRANSFER_SHADOW(...) EFC_TRANSFER_SHADOW(__VA_ARGS__, efc_last_world_position, )
#define SHADOW_ATTENUATION(In) efc_shadow_attenuation((In).ShadowPosition)
#else
#define SHADOW_COORDS(index)
#define TRANSFER_SHADOW(...)
#define SHADOW_ATTENUATION(In) (1.0)
#endif

#define EFC_TRANSFER_SHADOW(Out, position, ...) Out.ShadowPosition = (position).xyz
