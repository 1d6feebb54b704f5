// One vertex input and one function for all of the dialect's geometry modes.
//
// Keywords are tested inside bodies, so they split only the programs that reach them.
#pragma once

#include <effectc/line.hlsl>
#include <effectc/mesh.hlsl>
#include <effectc/particle.hlsl>
#include <effectc/trail.hlsl>

struct FEffect3DVertexInput
{
#if __PARTICLE
    float4 Position : a_subCenter;
    float2 TexCoord : a_texCoord;
    float3 StartSpeed : a_startSpeed;
    float2 StartSize : a_startSize;
    float StartRotation : a_startRotation;
    float4 Color : a_startColor;
    float StartTime : a_startTime;
    float StartLifeTime : a_startLifeTime;
#elif EFC_LINE
    float4 Position : a_subCenter;
    float2 TexCoord : a_texCoord;
    float3 SubPosition : a_subPosition;
    float4 Color : a_color;
#if EFC_LINE_FACES_VIEWER
    float3 Speed : a_speed;
    float3 SpeedNormal : a_speedNormal;
#endif
#elif EFC_TRAIL
    float4 Position : a_position;
    float2 TexCoord : a_texCoord;
    float3 Direction : a_direction;
    float Sign : a_sign;
    float LengthPercent : a_lengthPercent;
#else
#include <effectc/mesh_inputs.hlsl>
#endif
#ifdef USE_LIGHTMAP
    float2 LightMapCoord : a_lightMapCoord;
#endif
    INSTANCE_INPUTS
};

void Effect3DVertexProcess(in FEffect3DVertexInput In, out FVertexProcessOutput Out)
{
    SETUP_INSTANCE(In);
#if __PARTICLE
    EfcParticleBirth birth = { In.Position.xyz, In.StartSpeed, In.StartSize, In.StartRotation,
                               In.Color, In.StartTime, In.StartLifeTime };
    Out = efc_particle_vertex(birth, In.TexCoord);
#elif EFC_LINE_FACES_VIEWER
    Out = efc_facing_line_vertex(In.Position.xyz, In.SubPosition, In.Speed, In.SpeedNormal, In.TexCoord, In.Color);
#elif EFC_LINE
    Out = efc_fixed_line_vertex(In.Position.xyz, In.SubPosition, In.TexCoord, In.Color);
#elif EFC_TRAIL
    Out = efc_trail_vertex(In.Position.xyz, In.Direction, In.Sign, In.LengthPercent, In.TexCoord);
#else
#if EFC_SKINNED
    efc_skin(In.Position, In.Normal, In.Tangent, In.BoneWeight, In.BoneIndex);
#endif
    Out = efc_mesh_vertex(In.Position, In.Normal, In.Tangent, In.TexCoord);
#ifdef __USE_MESH_COLOR
    Out.Color = In.Color;
#endif
#endif
}
