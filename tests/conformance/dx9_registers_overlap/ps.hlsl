// Direct3D 9 gives World only the three registers that are read.
float4x4 World : register(c0);
float3 Offset : register(c3);
float Alpha : register(c8);

float4 Main() : SV_Target
{
    return float4(mul(float4(1, 0, 0, 1), World).xyz + Offset, Alpha);
}
