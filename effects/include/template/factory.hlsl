// The stock vertex factories: static, skinned and instanced. A project's own factory is a file that
// declares FactoryInput and FetchVertex in their place.
#pragma once

// With the other uniforms, 64 bones fit the 256 vectors that mobile GPUs give a vertex shader.
#ifndef BONE_NUM
#define BONE_NUM 64
#endif

#include <effectc/mesh.hlsl>

// In object space.
struct FactoryVertex
{
    float3 position;
    float3 normal;
    float4 tangent; // w is the bitangent's sign
    float2 uv;
    float4 color;
};

struct MeshInput
{
#include <effectc/mesh_inputs.hlsl>
    INSTANCE_INPUTS
};

FactoryVertex FetchMeshVertex(MeshInput In)
{
    SETUP_INSTANCE(In);
#if EFC_SKINNED
    efc_skin(In.Position, In.Normal, In.Tangent, In.BoneWeight, In.BoneIndex);
#endif
    FactoryVertex vertex = { In.Position.xyz, In.Normal, In.Tangent, In.TexCoord, float4(1.0, 1.0, 1.0, 1.0) };
#ifdef __USE_MESH_COLOR
    vertex.color = In.Color;
#endif
    return vertex;
}

#ifdef VERTEX_FACTORY
#include VERTEX_FACTORY
#else
#define FactoryInput MeshInput
#define FetchVertex FetchMeshVertex
#endif
