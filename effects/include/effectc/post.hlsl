// What post-process shaders share: the frame so far, and helpers for blurs.
#pragma once

#include <effectc/camera.hlsl>
#include <effectc/texture.hlsl>

DECLARE_TEXTURE(sourceTex);

// A function, not a macro: shaders also give this name to their variables.
float2 uv(float dx, float dy, float2 base)
{
    return base + float2(dx / u_width, dy / u_height);
}

float radiusToSD(float radius)
{
    return radius * 0.5;
}

// The bell curve with 1 at its peak.
float gaussian(float x, float sd)
{
    return exp(-x * x / (2.0 * sd * sd));
}
