// The attributes of a mesh. This file is included inside a vertex input struct.
float4 Position : a_position;
float2 TexCoord : a_texCoord;
float3 Normal : a_normal;
float4 Tangent : a_tangent;
#if EFC_SKINNED
float4 BoneWeight : a_boneWeight;
float4 BoneIndex : a_boneIndex;
#endif
#ifdef __USE_MESH_COLOR
float4 Color : a_color;
#endif
