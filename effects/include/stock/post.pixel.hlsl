// Takes a frame of linear light to the display: exposure, vignette, tone mapping, saturation, sRGB.
#include <effectc/math.hlsl>
#include <effectc/post.hlsl>

cbuffer Material
{
    float _Exposure; // in stops
    float _Vignette; // the share of light lost in the corners
    float _Saturation;
    float _EncodeSRGB;
}

float3 efc_tone_map(float3 color)
{
#if defined(TONEMAP_REINHARD)
    return color / (color + 1.0);
#elif defined(TONEMAP_ACES)
    // Krzysztof Narkowicz's fit to the ACES curve.
    return saturate(color * (2.51 * color + 0.03) / (color * (2.43 * color + 0.59) + 0.14));
#else
    return color;
#endif
}

float4 Main(float4 pixel : SV_Position) : SV_Target0
{
    // Pixels and texels count rows the same way under every API and clip space.
    float2 coord = pixel.xy / float2(u_width, u_height);
    float4 source = SAMPLE_TEXTURE(sourceTex, coord);
    float2 from_center = coord - 0.5;
    float gain = exp2(_Exposure) * (1.0 - _Vignette * 2.0 * dot(from_center, from_center));
    float3 color = efc_tone_map(source.rgb * gain);
    color = lerp((float3)dot(color, float3(0.2126, 0.7152, 0.0722)), color, _Saturation);
    return float4(_EncodeSRGB != 0.0 ? efc_linear_to_srgb(color) : color, source.a);
}
