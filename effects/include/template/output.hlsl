// The last steps of a template's pixel shader: clipping, fog and encoding.
#pragma once

#include <effectc/fog.hlsl>
#include <effectc/math.hlsl>

cbuffer EfcTemplate
{
    float _Cutoff;
    float _EncodeSRGB;
    float _Fade;         // the base pass blends by source alpha, so additive light must fade too
    float _ShadowOffset; // how far along the normal shadows are looked up
}

void efc_clip_alpha(float alpha)
{
#ifdef _CLIPPING
    clip(alpha - _Cutoff);
#endif
}

float3 efc_fog_at(float3 color, float3 position, float3 fog_color)
{
#ifdef USE_FOG
    return lerp(fog_color, color, efc_fog_visibility(efc_world_to_view(position)));
#else
    return color;
#endif
}

// For targets that cannot encode by themselves, such as a WebGL canvas.
float3 efc_encode(float3 color)
{
    return _EncodeSRGB != 0.0 ? efc_linear_to_srgb(color) : color;
}
