// Distance fog. Its mode is a uniform, so all modes share one variant.
#pragma once

#include <effectc/camera.hlsl>
#include <effectc/lights.hlsl>
#include <effectc/texture.hlsl>

// The share of a surface's colour that reaches the camera.
float efc_fog_visibility(float3 view_position)
{
    float mode = u_fogInfos.x;
    float away = length(view_position);
    float thickness = u_fogInfos.w * away;
    float kept = 1.0;
    if (mode == 1.0)
        kept = (u_fogInfos.z - away) / (u_fogInfos.z - u_fogInfos.y);
    else if (mode == 2.0)
        kept = exp(-thickness);
    else if (mode == 3.0)
        kept = exp(-thickness * thickness);
    return saturate(kept);
}

float3 efc_apply_fog(float3 color, float3 view_position)
{
    return lerp(u_fogColor, color, efc_fog_visibility(view_position));
}

#ifdef USE_FOG
#define FOG_COORDS(index) float3 positionCamera_Fog : EFC_TEXCOORD(index);
#define TRANSFER_FOG(Out, position) Out.positionCamera_Fog = efc_world_to_view((position).xyz)
#define APPLY_FOG(In, color) color.rgb = efc_apply_fog(color.rgb, (In).positionCamera_Fog)
#else
#define FOG_COORDS(index)
#define TRANSFER_FOG(Out, position)
#define APPLY_FOG(In, color)
#endif
