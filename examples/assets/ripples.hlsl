cbuffer Material
{
    float3 Trough;
    float3 Crest;
    float Frequency;
};

// One triangle that covers the target. `place` runs from -1 to 1, with y up.
float4 Cover(uint id : SV_VertexID, out float2 place : TEXCOORD0) : SV_Position
{
    place = float2(id == 1 ? 3.0 : -1.0, id == 2 ? 3.0 : -1.0);
    return float4(place, 0.0, 1.0);
}

float Wave(float2 offset)
{
    return cos(length(offset) * Frequency) * exp(-length(offset));
}

float4 Shade(float2 place : TEXCOORD0) : SV_Target
{
    float height = Wave(place - float2(-0.25, 0.25));
#ifdef TWO_SOURCES
    height += Wave(place - float2(0.25, -0.25));
#endif
    return float4(lerp(Trough, Crest, saturate(0.5 + 0.5 * height)), 1.0);
}
