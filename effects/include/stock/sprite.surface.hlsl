// One frame of a sprite sheet.
#include <unlit/standard.hlsl>

cbuffer EfcSprite
{
    float2 _Sheet; // columns and rows
    float _Frame;
}

float4 Surface(SurfaceInput In)
{
    In.uv = efc_sheet_texcoord(In.uv, _Sheet, _Frame);
    return StandardSurface(In);
}
