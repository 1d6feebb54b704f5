// Unlit's only pass. Its surface function is `float4 Surface(SurfaceInput In)`.
#include <effectc/texture.hlsl>
#include <template/input.hlsl>
#include <template/output.hlsl>

#include EFFECT_SURFACE

float4 Main(EfcVaryings In) : SV_Target0
{
    float4 color = Surface(efc_surface_input(In));
    efc_clip_alpha(color.a);
    return float4(efc_encode(efc_fog_at(color.rgb, In.position, u_fogColor)), color.a);
}
