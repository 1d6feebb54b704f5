// Lines: ribbons whose vertices are a point on the line plus an offset.
#pragma once

#include <effectc/math.hlsl>
#include <effectc/mesh.hlsl>

#define EFC_LINE_FACES_VIEWER (__LINE_ALIGN_VIEW_SPACE_WORLD || __LINE_ALIGN_VIEW_SPACE_LOCAL)
#define EFC_LINE_FOLLOWS_OBJECT (__LINE_ALIGN_VIEW_SPACE_LOCAL || __LINE_ALIGN_LOCAL_SPACE_LOCAL)
#define EFC_LINE (EFC_LINE_FACES_VIEWER || __LINE_ALIGN_LOCAL_SPACE_WORLD || __LINE_ALIGN_LOCAL_SPACE_LOCAL)

float3 efc_line_position(float3 position)
{
#if EFC_LINE_FOLLOWS_OBJECT
    return ObjectToWorldPosition(float4(position, 1.0)).xyz;
#else
    return position;
#endif
}

float3 efc_line_vector(float3 direction)
{
#if EFC_LINE_FOLLOWS_OBJECT
    return efc_object_to_world_vector(direction);
#else
    return direction;
#endif
}

FVertexProcessOutput efc_fixed_line_vertex(float3 center, float3 offset, float2 coord, float4 color)
{
    return efc_world_vertex(efc_line_position(center + offset), float3(0.0, 0.0, 1.0), float3(1.0, 0.0, 0.0),
                            coord, color);
}

// Turns the offset about the line's direction, by the angle that points `normal` at the viewer.
FVertexProcessOutput efc_facing_line_vertex(float3 center, float3 offset, float3 direction, float3 normal,
                                            float2 coord, float4 color)
{
    float3 origin = efc_line_position(center);
    float3 axis = SafeNormalize(efc_line_vector(direction));
    float3 old_side = SafeNormalize(cross(efc_line_vector(normal), axis));
    float3 new_side = SafeNormalize(cross(efc_towards_viewer(origin), axis));
    float3 facing = cross(axis, new_side);
    float3 arm = efc_line_vector(offset);
    float3 turned = axis * dot(arm, axis) + new_side * dot(arm, old_side) + facing * dot(arm, cross(axis, old_side));
    return efc_world_vertex(origin + turned, facing, axis, coord, color);
}
