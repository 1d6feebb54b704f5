// The vertices of a mesh: plain, skinned or instanced.
#pragma once

#include <effectc/object.hlsl>
#include <effectc/skin.hlsl>

// What every kind of geometry becomes.
struct FVertexProcessOutput
{
    float4 Position; // this, Normal and Tangent are in object space, after skinning
    float4 WorldPosition;
    float3 Normal;
    float4 Tangent; // w is the bitangent's sign
    float2 TexCoord;
    float4 Color;
};

FVertexProcessOutput efc_mesh_vertex(float4 position, float3 normal, float4 tangent, float2 coord)
{
    FVertexProcessOutput vertex;
    vertex.Position = position;
    vertex.WorldPosition = ObjectToWorldPosition(position);
    vertex.Normal = normal;
    vertex.Tangent = tangent;
    vertex.TexCoord = coord;
    vertex.Color = float4(1.0, 1.0, 1.0, 1.0);
    return vertex;
}

// A vertex of a ribbon or sprite that was laid out in world space.
FVertexProcessOutput efc_world_vertex(float3 position, float3 normal, float3 tangent, float2 coord, float4 color)
{
    FVertexProcessOutput vertex;
    vertex.Position = float4(position, 1.0);
    vertex.WorldPosition = vertex.Position;
    vertex.Normal = normal;
    vertex.Tangent = float4(tangent, 1.0);
    vertex.TexCoord = coord;
    vertex.Color = color;
    return vertex;
}
