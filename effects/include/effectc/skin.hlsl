// Skinning with four bones a vertex, from uniforms or from a texture of baked frames.
#pragma once

#include <effectc/texture.hlsl>

#ifndef BONE_NUM
#define BONE_NUM 96
#endif

cbuffer EfcSkin
{
    float4 u_boneOffsetMatrix[BONE_NUM * 3];
#ifdef __USE_SKIN_WORLD
    float4x4 u_bindTargetWorldInverse;
#endif
}

cbuffer EfcSkinnedAnimation
{
    float4 u_skinnedAnimationMapInfo; // width, height, bones in a frame, the first frame's first texel
    float u_skinnedAnimationInfo;     // the frame
}

DECLARE_TEXTURE(u_skinnedAnimationMap);

struct FSkinning
{
    float4 Position;
    float3 Normal;
    float4 Tangent;
    float4 BoneWeight;
    float4 BoneIndex;
};

// The three xyz are the basis vectors, and the three w the translation.
struct EfcBone
{
    float4 x;
    float4 y;
    float4 z;
};

float4 efc_animation_texel(float index)
{
    float2 size = u_skinnedAnimationMapInfo.xy;
    float row = floor((index + 0.5) / size.x);
    return SAMPLE_TEXTURE_LOD(u_skinnedAnimationMap, (float2(index - row * size.x, row) + 0.5) / size, 0.0);
}

void efc_add_bone(inout EfcBone sum, float index, float weight)
{
#ifdef __USE_SKINNED_ANIMATION
    float bone = floor(u_skinnedAnimationInfo) * u_skinnedAnimationMapInfo.z + index;
    float first = u_skinnedAnimationMapInfo.w + bone * 3.0;
    sum.x += efc_animation_texel(first) * weight;
    sum.y += efc_animation_texel(first + 1.0) * weight;
    sum.z += efc_animation_texel(first + 2.0) * weight;
#else
    int first = (int)index * 3;
    sum.x += u_boneOffsetMatrix[first] * weight;
    sum.y += u_boneOffsetMatrix[first + 1] * weight;
    sum.z += u_boneOffsetMatrix[first + 2] * weight;
#endif
}

// `value` is a position if its w is 1, and a direction if it is 0.
float3 efc_apply_bone(EfcBone bone, float4 value)
{
    float3 moved = bone.x.xyz * value.x + bone.y.xyz * value.y + bone.z.xyz * value.z +
                   float3(bone.x.w, bone.y.w, bone.z.w) * value.w;
#ifdef __USE_SKIN_WORLD
    moved = mul(u_bindTargetWorldInverse, float4(moved, value.w)).xyz;
#endif
    return moved;
}

void efc_skin(inout float4 position, inout float3 normal, inout float4 tangent, float4 weights, float4 indices)
{
    EfcBone bone = (EfcBone)0;
    efc_add_bone(bone, indices.x, weights.x);
    efc_add_bone(bone, indices.y, weights.y);
    efc_add_bone(bone, indices.z, weights.z);
    efc_add_bone(bone, indices.w, weights.w);
    position.xyz = efc_apply_bone(bone, position);
    normal = efc_apply_bone(bone, float4(normal, 0.0));
    tangent.xyz = efc_apply_bone(bone, float4(tangent.xyz, 0.0));
}

// USE_SKIN and __USE_SKIN are older names of __USE_SKIN_LOCAL.
#define EFC_SKINNED (__USE_SKIN_LOCAL || __USE_SKIN_WORLD || __USE_SKINNED_ANIMATION || __USE_SKIN || USE_SKIN)

void TransformSkin(inout FSkinning vertex)
{
#if EFC_SKINNED
    efc_skin(vertex.Position, vertex.Normal, vertex.Tangent, vertex.BoneWeight, vertex.BoneIndex);
#endif
}
