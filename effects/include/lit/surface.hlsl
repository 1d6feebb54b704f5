// What Lit's surface function returns: `LitSurface Surface(SurfaceInput In)`.
#pragma once

#include <effectc/texture.hlsl>
#include <template/input.hlsl>

// Colours are linear.
struct LitSurface
{
    float3 color;
    float alpha;
    float3 normal; // in world space, with length 1
    float metallic;
    float smoothness;
    float occlusion;   // the share of ambient light and reflections that arrives
    float3 emission;
    float3 reflection; // light from the mirror direction, besides the scene's
};

// White, opaque and half smooth.
LitSurface DefaultSurface(SurfaceInput In)
{
    LitSurface surface = (LitSurface)0;
    surface.color = float3(1.0, 1.0, 1.0);
    surface.alpha = 1.0;
    surface.normal = In.normal;
    surface.smoothness = 0.5;
    surface.occlusion = 1.0;
    return surface;
}
