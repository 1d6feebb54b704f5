// Lit's ForwardBase pass: ambient light, up to four directional lights, and emission.
#include <effectc/environment.hlsl>
#include <effectc/shadow.hlsl>
#include <lit/brdf.hlsl>
#include <template/output.hlsl>

#include EFFECT_SURFACE

// The level of the reflection map that a wholly rough surface sees.
#ifndef ROUGHEST_REFLECTION_LOD
#define ROUGHEST_REFLECTION_LOD 6.0
#endif

float3 efc_ambient_light(EfcBrdf brdf, LitSurface surface)
{
    float3 mirror = reflect(-brdf.view, brdf.normal);
#ifdef _REFLECTIONS
    float3 mirrored = SampleEnvironmentMap(mirror, (1.0 - surface.smoothness) * ROUGHEST_REFLECTION_LOD);
#else
    float3 mirrored = efc_harmonics(AmbientLight, mirror);
#endif
    float3 around = efc_harmonics(AmbientLight, brdf.normal);
    return efc_reflect_environment(brdf, around, mirrored + surface.reflection) * surface.occlusion;
}

float3 efc_directional_lights(EfcBrdf brdf, SurfaceInput place)
{
    float3 main_color = LightColor;
#ifdef __USE_RECEIVE_SHADOW
    main_color *= lerp(1.0, efc_shadow_attenuation(place.position + place.normal * _ShadowOffset), ShadowStrength);
#endif
    float3 sum = efc_reflect_light(brdf, WorldSpaceLightDir, main_color);
    for (int i = 0; i < EFC_MAX_EXTRA_LIGHTS; i++) {
        if (i >= (int)u_extraLightCount)
            break;
        sum += efc_reflect_light(brdf, u_extraLightDirs[i], u_extraLightColors[i]);
    }
    return sum;
}

float4 Main(EfcVaryings In, bool front : SV_IsFrontFace) : SV_Target0
{
    // A material that culls nothing is lit on both sides. The winding alone would misjudge mirrored
    // objects, and the normal alone the outlines of smooth ones.
    float side = !front && dot(In.normal, efc_towards_viewer(In.position)) < 0.0 ? -1.0 : 1.0;
    In.normal *= side;
    In.tangent *= side;
    SurfaceInput place = efc_surface_input(In);
    LitSurface surface = Surface(place);
    EfcBrdf brdf = efc_brdf(surface, place.view);
    float3 color = efc_ambient_light(brdf, surface) + efc_directional_lights(brdf, place) + surface.emission;

    float3 fog_color = u_fogColor;
#ifdef _PREMULTIPLY_ALPHA
    fog_color *= surface.alpha;
#endif
    // Clipping comes after the last texture read, whose derivatives need the neighbouring pixels.
    efc_clip_alpha(surface.alpha);
    return float4(efc_encode(efc_fog_at(color, place.position, fog_color)), surface.alpha);
}
