// The camera, the target and the clock. View space looks down -z.
//
// These headers touch a matrix only through mul(matrix, vector), which means the same under both
// matrix rules.
#pragma once

cbuffer EfcCamera
{
    float4x4 u_view;
    float4x4 u_viewInverse;
    float4x4 u_vp;
    float4x4 u_projection;
    float u_width; // of the target, in pixels
    float u_height;
    float u_nearClipPlane;
    float u_farClipPlane;
    float u_gameTime; // in seconds
}

#define WorldSpaceViewPosition (mul(u_viewInverse, float4(0.0, 0.0, 0.0, 1.0)).xyz)
#define GameTime (u_gameTime)

float3 efc_world_to_view(float3 position)
{
    return mul(u_view, float4(position, 1.0)).xyz;
}

// Points from a place in the world to the viewer, with no particular length. An orthographic
// camera, whose clip w does not depend on depth, sees everything along its own axis.
float3 efc_towards_viewer(float3 position)
{
    bool orthographic = mul(u_projection, float4(0.0, 0.0, 1.0, 0.0)).w == 0.0;
    float4 viewer = mul(u_viewInverse, orthographic ? float4(0.0, 0.0, 1.0, 0.0) : float4(0.0, 0.0, 0.0, 1.0));
    return viewer.xyz - position * viewer.w;
}

// For the oldest shaders, whose TRANSFER_SHADOW is not told where the vertex is.
static float3 efc_last_world_position;

float4 WorldToClipPosition(float4 position)
{
    efc_last_world_position = position.xyz;
    return mul(u_projection, mul(u_view, position));
}
