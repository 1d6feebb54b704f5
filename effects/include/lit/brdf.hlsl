// How a metallic-smoothness surface reflects light.
#pragma once

#include <effectc/math.hlsl>
#include <lit/surface.hlsl>

#define EFC_LEAST_REFLECTANCE 0.04

struct EfcBrdf
{
    float3 normal;
    float3 view;
    float3 diffuse;
    float3 specular;
    float roughness;
    float grazing; // the reflectance when seen edge on
};

EfcBrdf efc_brdf(LitSurface surface, float3 view)
{
    float diffused = (1.0 - EFC_LEAST_REFLECTANCE) * (1.0 - surface.metallic);
    EfcBrdf brdf;
    brdf.normal = surface.normal;
    brdf.view = view;
    brdf.diffuse = surface.color * diffused;
#ifdef _PREMULTIPLY_ALPHA
    brdf.diffuse *= surface.alpha;
#endif
    brdf.specular = lerp((float3)EFC_LEAST_REFLECTANCE, surface.color, surface.metallic);
    brdf.roughness = (1.0 - surface.smoothness) * (1.0 - surface.smoothness);
    brdf.grazing = saturate(surface.smoothness + 1.0 - diffused);
    return brdf;
}

// The light that leaves for the viewer, of `color` that arrives from `direction`.
float3 efc_reflect_light(EfcBrdf brdf, float3 direction, float3 color)
{
    float3 halfway = SafeNormalize(direction + brdf.view);
    float nh = saturate(dot(brdf.normal, halfway));
    float lh = saturate(dot(direction, halfway));
    float r2 = brdf.roughness * brdf.roughness;
    float d = nh * nh * (r2 - 1.0) + 1.0001;
    float strength = r2 / (d * d * max(0.1, lh * lh) * (4.0 * brdf.roughness + 2.0));
    return (brdf.specular * strength + brdf.diffuse) * color * saturate(dot(brdf.normal, direction));
}

// The same for light from all around: `around` the normal, and along the `mirror` direction.
float3 efc_reflect_environment(EfcBrdf brdf, float3 around, float3 mirror)
{
    float edge = 1.0 - saturate(dot(brdf.normal, brdf.view));
    float3 reflectance = lerp(brdf.specular, (float3)brdf.grazing, edge * edge * edge * edge);
    return around * brdf.diffuse + mirror * reflectance / (brdf.roughness * brdf.roughness + 1.0);
}
