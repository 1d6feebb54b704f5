// Textured particles, lines and trails: both stages.
#include <common.inc>

cbuffer Material
{
    float4 _Color;
    float4 _MainTex_ST;
}

DECLARE_TEXTURE(_MainTex);

struct FVertexOutput
{
    float4 Position : SV_Position;
    float2 TexCoord : TEXCOORD0;
    float4 Color : COLOR0;
    FOG_COORDS(1)
};

void VertexMain(in FEffect3DVertexInput In, out FVertexOutput Out)
{
    FVertexProcessOutput vertex;
    Effect3DVertexProcess(In, vertex);
    Out.Position = WorldToClipPosition(vertex.WorldPosition);
    Out.TexCoord = TRANSFER_TEXCOORD(vertex.TexCoord, _MainTex_ST);
    Out.Color = vertex.Color * _Color;
    TRANSFER_FOG(Out, vertex.WorldPosition.xyz);
}

float4 PixelMain(in FVertexOutput In) : SV_Target0
{
    float4 color = SAMPLE_TEXTURE(_MainTex, In.TexCoord) * In.Color;
    APPLY_FOG(In, color);
    return color;
}
