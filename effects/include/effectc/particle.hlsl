// Particles: quads that face the camera. Each is placed from its birth values and the clock alone,
// so its vertices are written once.
#pragma once

#include <effectc/math.hlsl>
#include <effectc/mesh.hlsl>

// Each key's x is a share of the particle's life, from 0 to 1. The ramps multiply the birth values.
cbuffer EfcParticle
{
    float3 u_particleGravity;                  // in world space
    float u_particleSpin;                      // radians a second, counter-clockwise
    float2 u_particleSheet = float2(1.0, 1.0); // columns and rows of frames, played once over the life
    float2 u_particleSizeByLife[4] = { float2(0, 1), float2(1, 1), float2(1, 1), float2(1, 1) };
    float4 u_particleColorByLife[4] = { float4(0, 1, 1, 1), float4(1, 1, 1, 1),
                                        float4(1, 1, 1, 1), float4(1, 1, 1, 1) };
    float2 u_particleAlphaByLife[4] = { float2(0, 1), float2(1, 1), float2(1, 1), float2(1, 1) };
}

struct EfcParticleBirth
{
    float3 position; // this and the velocity are in the emitter's space
    float3 velocity;
    float2 size;
    float rotation;
    float4 color;
    float time;
    float lifetime;
};

// `corner` is (0, 0) at the quad's top left and (1, 1) at its bottom right.
FVertexProcessOutput efc_particle_vertex(EfcParticleBirth birth, float2 corner)
{
    float age = GameTime - birth.time;
    float life = saturate(age / max(birth.lifetime, 1e-5));
    float3 center = ObjectToWorldPosition(float4(birth.position + birth.velocity * age, 1.0)).xyz +
                    u_particleGravity * (0.5 * age * age);

    float angle = birth.rotation + u_particleSpin * age;
    float3 right = mul(u_viewInverse, float4(cos(angle), sin(angle), 0.0, 0.0)).xyz;
    float3 up = mul(u_viewInverse, float4(-sin(angle), cos(angle), 0.0, 0.0)).xyz;

    // A particle that is not alive has no area, and so no pixels.
    float scale = age >= 0.0 && age < birth.lifetime ? EFC_RAMP(u_particleSizeByLife, life) : 0.0;
    float2 offset = float2(corner.x - 0.5, 0.5 - corner.y) * birth.size * scale;
    float4 tint = float4(EFC_RAMP(u_particleColorByLife, life), EFC_RAMP(u_particleAlphaByLife, life));
    float2 coord = efc_sheet_texcoord(corner, u_particleSheet, life * u_particleSheet.x * u_particleSheet.y);
    return efc_world_vertex(center + right * offset.x + up * offset.y, cross(right, up), right, coord,
                            birth.color * tint);
}
