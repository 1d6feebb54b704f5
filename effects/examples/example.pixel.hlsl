#include <common.inc>

cbuffer Material
{
    float4 _Color;
}

DECLARE_TEXTURE(_MainTex);

struct FVertexOutput
{
    float4 Position : SV_Position;
    float2 TexCoord : TEXCOORD0;
    float3 Normal : TEXCOORD1;
    FOG_COORDS(2)
};

float4 Main(in FVertexOutput In) : SV_Target0
{
    float light = saturate(dot(normalize(In.Normal), WorldSpaceLightDir));
#ifdef USE_FEATURE_B
    light = ceil(light * 3.0) / 3.0; // in three bands, where USE_FEATURE_A is smooth
#endif
    float4 color = SAMPLE_TEXTURE(_MainTex, In.TexCoord) * _Color;
    color.rgb *= AmbientLight + LightColor * light;
    APPLY_FOG(In, color);
    return color;
}
