// Lit's standard surface, with a raised metal inlay where a gyroid cuts through it.
#include <lit/standard.hlsl>

cbuffer Material
{
    float4 _InlayColor;
    float3 _InlayGlow;
    float _InlayWidth;
    float _InlayScale;
    float _Studio; // how brightly the studio is mirrored
}

float Lamp(float3 direction, float3 towards, float size, float blur)
{
    return smoothstep(size - blur, size + blur, dot(direction, towards)) / (1.0 + 6.0 * blur);
}

// A photographer's studio, which stands in for a reflection map.
float3 Studio(float3 direction, float smoothness)
{
    float blur = 0.012 + 0.7 * (1.0 - smoothness) * (1.0 - smoothness);
    float3 room = lerp(float3(0.02, 0.015, 0.01), float3(0.3, 0.34, 0.42), smoothstep(-0.1 - blur, 0.9, direction.y));
    return room + float3(7.0, 6.6, 6.0) * Lamp(direction, float3(-0.577, 0.577, 0.577), 0.955, blur) +
           float3(0.9, 1.5, 2.6) * Lamp(direction, float3(0.86, 0.1, -0.5), 0.86, blur + 0.1) +
           float3(1.3, 0.8, 0.45) * Lamp(direction, float3(-0.2, -0.82, -0.54), 0.8, blur + 0.2);
}

LitSurface Surface(SurfaceInput In)
{
    float3 s = sin(In.position * _InlayScale);
    float3 c = cos(In.position * _InlayScale);
    float3 gradient = c * c.yzx - s * s.zxy;
    float3 slope = gradient - In.normal * dot(gradient, In.normal);
    // -1 and 1 at the inlay's two edges.
    float across = dot(s, c.yzx) / max(_InlayWidth * (length(slope) + 0.3), 1e-6);
    float inlay = 1.0 - smoothstep(0.85, 1.0, abs(across));

    LitSurface surface = StandardSurface(In);
    surface.color = lerp(surface.color, _InlayColor.rgb, inlay);
    surface.alpha = lerp(surface.alpha, _InlayColor.a, inlay);
    surface.metallic = lerp(surface.metallic, 1.0, inlay);
    surface.smoothness = lerp(surface.smoothness, 0.62, inlay);
    surface.normal = normalize(surface.normal + SafeNormalize(slope) * (0.8 * clamp(across, -1.0, 1.0) * inlay));
    surface.emission += _InlayGlow * (inlay * saturate(1.0 - across * across));
    surface.reflection = _Studio * Studio(reflect(-In.view, surface.normal), surface.smoothness);
    return surface;
}
