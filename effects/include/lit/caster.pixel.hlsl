// Lit's ShadowCaster pass.
#include <effectc/shadow.hlsl>
#include <lit/surface.hlsl>
#include <template/output.hlsl>

#include EFFECT_SURFACE

float4 Main(EfcVaryings In) : SV_Target0
{
#ifdef _CLIPPING
    efc_clip_alpha(Surface(efc_surface_input(In)).alpha);
#endif
    return packDepth(efc_shadow_depth(In.clip_zw.x / In.clip_zw.y));
}
