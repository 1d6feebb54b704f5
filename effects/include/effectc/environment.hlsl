// Light from all around: spherical harmonics, and a reflection map whose levels grow rougher.
#pragma once

#include <effectc/lights.hlsl>
#include <effectc/texture.hlsl>

DECLARE_CUBEMAP(u_speCube);
DECLARE_TEXTURE(u_environmentMap); // for shaders that keep a panorama and sample it themselves

#define EnvironmentMap u_speCube

// The basis functions' constants are part of the coefficients, and x runs the other way.
float3 efc_harmonics(float3 average, float3 normal)
{
    float x = -normal.x;
    float y = normal.y;
    float z = normal.z;
    float3 sum = average + u_SH[1] * y + u_SH[2] * z + u_SH[3] * x + u_SH[4] * (x * y) + u_SH[5] * (y * z) +
                 u_SH[6] * (3.0 * z * z - 1.0) + u_SH[7] * (z * x) + u_SH[8] * (x * x - y * y);
    return max(sum, 0.0);
}

float3 ShadeSH9(float3 normal)
{
    return efc_harmonics(u_SH[0], normal);
}

float3 SampleEnvironmentMap(float3 direction, float lod)
{
    return SAMPLE_CUBEMAP_LOD(EnvironmentMap, direction, lod).rgb;
}
