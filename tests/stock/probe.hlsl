#include <common.inc>

cbuffer Material
{
    float Show;
    float4 Argument;
}

struct FVertexOutput
{
    float4 Position : SV_Position;
    fixed2 uv : TEXCOORD0;
    half3 Normal : TEXCOORD1;
    float3 Tangent : TEXCOORD2;
    fixed4 Color : COLOR0;
    FOG_COORDS(3)
    SHADOW_COORDS(5)
    LIGHTMAP_COORDS(8)
};

void Vertex(in FEffect3DVertexInput In, out FVertexOutput Out)
{
    FVertexProcessOutput vertex;
    Effect3DVertexProcess(In, vertex);
    Out.Position = WorldToClipPosition(vertex.WorldPosition);
    Out.uv = vertex.TexCoord;
    Out.Normal = ObjectToWorldNormal(vertex.Normal);
    Out.Tangent = normalize(mul(u_world, float4(vertex.Tangent.xyz, 0.0)).xyz);
    Out.Color = vertex.Color;
    TRANSFER_FOG(Out, vertex.WorldPosition.xyz);
    TRANSFER_SHADOW(Out, vertex.WorldPosition.xyz);
    TRANSFER_LIGHTMAP(In, Out);
}

float3 Functions()
{
    if (Show == 0.0)
        return ShadeSH9(Argument.xyz);
    if (Show == 1.0)
        return SampleEnvironmentMap(Argument.xyz, Argument.w);
    if (Show == 2.0)
        return MixLightmapWithRealtimeAttenuation(float3(0.9, 0.5, 0.1), Argument.w, Argument.xyz);
    if (Show == 3.0)
        return float3(uv(Argument.x, Argument.y, vec2(0.25, 0.5)), gaussian(Argument.z, radiusToSD(Argument.w)));
    if (Show == 4.0)
        return float3(TRANSFER_TEXCOORD(float2(0.25, 0.5), Argument), GameTime);
    if (Show == 5.0)
        return WorldSpaceViewPosition.xyz * 0.25;
    if (Show == 6.0)
        return packDepth(Argument.x).abg;
    return SafeNormalize(Argument.xyz) + AmbientLight;
}

float4 Pixel(in FVertexOutput In) : SV_Target0
{
#ifdef SHOW_FUNCTIONS
    return float4(Functions(), 1.0);
#else
    if (Show == 1.0)
        return float4(In.uv, 1.0, 1.0);
    if (Show == 2.0)
        return float4(In.Normal * 0.5 + 0.5, 1.0);
    if (Show == 3.0)
        return float4(In.Tangent * 0.5 + 0.5, 1.0);
    float3 color = In.Color.rgb * SHADOW_ATTENUATION(In);
#ifdef USE_LIGHTMAP
    color *= SAMPLE_LIGHTMAP(In);
#endif
    APPLY_FOG(In, color);
    return float4(color, In.Color.a);
#endif
}

float4 CasterVertex(in FEffect3DVertexInput In, out float z : TEXCOORD0) : SV_Position
{
    FVertexProcessOutput vertex;
    Effect3DVertexProcess(In, vertex);
    float4 position = mul(u_lightSpaceMatrix, vertex.WorldPosition);
    z = position.z;
    return position;
}

float4 CasterPixel(float z : TEXCOORD0) : SV_Target0
{
    return packDepth(z * 0.5 + 0.5);
}
