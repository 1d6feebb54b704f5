// Type names from Cg and GLSL that the dialect accepts. All are 32-bit floats.
#pragma once

#define fixed float
#define fixed2 float2
#define fixed3 float3
#define fixed4 float4
#define fixed2x2 float2x2
#define fixed2x3 float2x3
#define fixed2x4 float2x4
#define fixed3x2 float3x2
#define fixed3x3 float3x3
#define fixed3x4 float3x4
#define fixed4x2 float4x2
#define fixed4x3 float4x3
#define fixed4x4 float4x4
#define vec2 float2
#define vec3 float3
#define vec4 float4
