// The colour that Unlit's own properties describe.
#pragma once

#include <effectc/texture.hlsl>
#include <template/input.hlsl>

cbuffer EfcUnlitSurface
{
    float4 _Color;
    float4 _MainTex_ST;
}

DECLARE_TEXTURE(_MainTex);

float4 StandardSurface(SurfaceInput In)
{
    return SAMPLE_TEXTURE(_MainTex, TRANSFER_TEXCOORD(In.uv, _MainTex_ST)) * _Color * In.color;
}
