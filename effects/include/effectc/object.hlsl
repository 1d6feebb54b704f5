// The object's place in the world, from a uniform or from the instance's attributes.
#pragma once

#include <effectc/camera.hlsl>

cbuffer EfcObject
{
    float4x4 u_world;
    float4 u_lightMapScaleOffset = float4(1.0, 1.0, 0.0, 0.0);
}

// INSTANCE_INPUTS goes in a vertex input struct, and SETUP_INSTANCE(In) before the first use of
// u_world, which then names the instance's matrix.
#if defined(USE_INSTANCING) && defined(EFFECTC_STAGE_VS)
static float4x4 efc_instance_world = u_world;
#define u_world efc_instance_world

#define INSTANCE_INPUTS \
    float4 InstanceRow0 : a_instanceRow0; \
    float4 InstanceRow1 : a_instanceRow1; \
    float4 InstanceRow2 : a_instanceRow2;
#define SETUP_INSTANCE(In) u_world = efc_matrix_from_rows((In).InstanceRow0, (In).InstanceRow1, (In).InstanceRow2)
#else
#define INSTANCE_INPUTS
#define SETUP_INSTANCE(In)
#endif

float4x4 efc_matrix_from_rows(float4 x, float4 y, float4 z)
{
#ifdef EFFECTC_MATRIX_COLUMN
    return float4x4(x.x, y.x, z.x, 0.0, x.y, y.y, z.y, 0.0, x.z, y.z, z.z, 0.0, x.w, y.w, z.w, 1.0);
#else
    return float4x4(x, y, z, float4(0.0, 0.0, 0.0, 1.0));
#endif
}

float4 ObjectToWorldPosition(float4 position)
{
    float4 world = mul(u_world, position);
    efc_last_world_position = world.xyz;
    return world;
}

float3 efc_object_to_world_vector(float3 direction)
{
    return mul(u_world, float4(direction, 0.0)).xyz;
}

// Right for tangents, and for normals unless the scale is uneven.
float3 ObjectToWorldNormal(float3 normal)
{
    return normalize(efc_object_to_world_vector(normal));
}

// Takes a normal and a tangent to world space under any scale, mirrored ones included.
void efc_object_to_world_frame(inout float3 normal, inout float4 tangent)
{
    float3 x = efc_object_to_world_vector(float3(1.0, 0.0, 0.0));
    float3 y = efc_object_to_world_vector(float3(0.0, 1.0, 0.0));
    float3 z = efc_object_to_world_vector(float3(0.0, 0.0, 1.0));
    float handedness = dot(cross(x, y), z) < 0.0 ? -1.0 : 1.0;
    // The matrix of cofactors is the inverse transpose, times the determinant.
    normal = normalize(cross(y, z) * normal.x + cross(z, x) * normal.y + cross(x, y) * normal.z) * handedness;
    tangent = float4(efc_object_to_world_vector(tangent.xyz), tangent.w * handedness);
}
