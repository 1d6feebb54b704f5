#define BONE_NUM 4
#include <common.inc>

struct FVertexInput
{
    float4 Position : a_position;
    float2 TexCoord : a_texCoord;
#ifdef USE_SKIN
    float4 BoneWeight : a_boneWeight;
    float4 BoneIndex : a_boneIndex;
#endif
    INSTANCE_INPUTS
};

struct FVertexOutput
{
    float4 Position : SV_Position;
    float2 TexCoord : TEXCOORD0;
    SHADOW_COORDS(1)
};

FVertexOutput Vertex(FVertexInput In)
{
    SETUP_INSTANCE(In);
    FSkinning skinning = (FSkinning)0;
    skinning.Position = In.Position;
#ifdef USE_SKIN
    skinning.BoneWeight = In.BoneWeight;
    skinning.BoneIndex = In.BoneIndex;
#endif
    TransformSkin(skinning);

    FVertexOutput Out;
    Out.Position = WorldToClipPosition(ObjectToWorldPosition(skinning.Position));
    Out.TexCoord = In.TexCoord;
    TRANSFER_SHADOW(Out);
    return Out;
}

float4 Pixel(in FVertexOutput In) : SV_Target0
{
    return float4(In.TexCoord, SHADOW_ATTENUATION(In), 1.0);
}
