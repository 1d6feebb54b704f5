// Blue stone with veins of gold. Edit it while the window example runs.
LitSurface Surface(SurfaceInput In)
{
    float3 p = In.localPosition * 2.2;
    for (int i = 1; i <= 4; i++)
        p += 0.62 * sin(p.yzx * (1.0 + 0.55 * i) + 1.7 * i) / i;
    float band = sin(p.x + 1.4 * p.y);
    float vein = 1.0 - smoothstep(0.07, 0.11, abs(band));

    LitSurface surface = DefaultSurface(In);
    float3 stone = lerp(float3(0.005, 0.04, 0.2), float3(0.1, 0.42, 0.62), pow(1.0 - abs(band), 2.0));
    surface.color = lerp(stone, float3(1.0, 0.68, 0.24), vein);
    surface.metallic = 0.35 * vein;
    surface.smoothness = 0.86 - 0.25 * vein;
    return surface;
}
