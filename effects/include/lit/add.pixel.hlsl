// Lit's ForwardAdd pass: up to four more lights a draw, added to what the base pass left.
#include <effectc/lights.hlsl>
#include <lit/brdf.hlsl>
#include <template/output.hlsl>

#include EFFECT_SURFACE

float4 Main(EfcVaryings In) : SV_Target0
{
    SurfaceInput place = efc_surface_input(In);
    LitSurface surface = Surface(place);
    efc_clip_alpha(surface.alpha);

    EfcBrdf brdf = efc_brdf(surface, place.view);
    float3 sum = float3(0.0, 0.0, 0.0);
    for (int i = 0; i < MAX_LIGHT_NUM_FA; i++) {
        if (i >= LIGHT_NUM)
            break;
        Light light = GetAdditionalLight(i, place.position);
        sum += efc_reflect_light(brdf, light.direction, light.color * light.attenuation);
    }
    // The base pass has added the fog's own colour.
    float3 color = efc_encode(efc_fog_at(sum, place.position, float3(0.0, 0.0, 0.0)));
    return float4(_Fade != 0.0 ? color * surface.alpha : color, 0.0);
}
