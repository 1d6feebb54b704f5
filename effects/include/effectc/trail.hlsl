// Trails: ribbons through points in world space, with ramps along their length.
#pragma once

#include <effectc/math.hlsl>
#include <effectc/mesh.hlsl>

#define EFC_TRAIL (__TRAIL_USE_VIEW || __TRAIL_USE_LOCAL)

// Each key's x is its place on the trail, from 0 to 1.
cbuffer EfcTrail
{
    float3 u_widthByLength[4];      // y is the distance from the middle to an edge
    float4 u_colorRGBByLength[4];   // yzw
    float2 u_colorAlphaByLength[4]; // y
}

FVertexProcessOutput efc_trail_vertex(float3 position, float3 direction, float side, float along, float2 coord)
{
#ifdef __TRAIL_USE_VIEW
    float3 facing = efc_towards_viewer(position);
#else
    float3 facing = efc_object_to_world_vector(float3(0.0, 0.0, 1.0));
#endif
    float3 axis = SafeNormalize(direction);
    float3 across = SafeNormalize(cross(facing, axis));
    float4 color = float4(EFC_RAMP(u_colorRGBByLength, along), EFC_RAMP(u_colorAlphaByLength, along));
    return efc_world_vertex(position + across * (side * EFC_RAMP(u_widthByLength, along)), cross(axis, across), axis,
                            coord, color);
}
