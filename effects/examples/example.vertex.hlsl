#include <common.inc>

struct FVertexOutput
{
    float4 Position : SV_Position;
    float2 TexCoord : TEXCOORD0;
    float3 Normal : TEXCOORD1;
    FOG_COORDS(2)
};

void Main(in FEffect3DVertexInput In, out FVertexOutput Out)
{
    FVertexProcessOutput vertex;
    Effect3DVertexProcess(In, vertex);
    Out.Position = WorldToClipPosition(vertex.WorldPosition);
    Out.TexCoord = vertex.TexCoord;
    Out.Normal = ObjectToWorldNormal(vertex.Normal);
    TRANSFER_FOG(Out, vertex.WorldPosition.xyz);
}
