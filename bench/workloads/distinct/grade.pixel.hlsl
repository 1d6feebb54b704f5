cbuffer Grade
{
    float4 Texel; // xy: one texel, z: blur radius, w: time
    float4 Lens;  // x: barrel, y: colour fringe, z: vignette, w: exposure
    float4 Ink;   // rgb: outline colour, a: depth threshold
    float4 Palette[8];
    float4x4 Mixer;
    int TapCount;
};

Texture2D Scene;
Texture2D Depth;
SamplerState Linear;

float Brightness(float3 color) { return dot(color, float3(0.299, 0.587, 0.114)); }
float3 Fetch(float2 uv) { return Scene.SampleLevel(Linear, uv, 0.0).rgb; }

float2 Bend(float2 uv, float amount)
{
    float2 centred = uv - 0.5;
    return 0.5 + centred * (1.0 + amount * dot(centred, centred));
}

float3 Blurred(float2 uv)
{
    float3 sum = Fetch(uv);
    float weight = 1.0;
#if defined(BLUR_CROSS)
    [unroll] for (int i = 1; i <= 3; i++) {
        float2 reach = Texel.xy * Texel.z * i;
        float fade = exp2(-0.5 * i * i);
        sum += fade * (Fetch(uv + float2(reach.x, 0.0)) + Fetch(uv - float2(reach.x, 0.0)));
        sum += fade * (Fetch(uv + float2(0.0, reach.y)) + Fetch(uv - float2(0.0, reach.y)));
        weight += 4.0 * fade;
    }
#elif defined(BLUR_DISC)
    for (int tap = 1; tap <= TapCount; tap++) {
        float2 direction;
        sincos(tap * 2.39996, direction.y, direction.x);
        float2 at = uv + direction * sqrt((float)tap / TapCount) * Texel.xy * Texel.z;
        if (any(at != saturate(at)))
            continue;
        float3 color = Fetch(at);
        float glow = 1.0 + Brightness(color);
        sum += color * glow;
        weight += glow;
    }
#endif
    return sum / weight;
}

float Edge(float2 uv)
{
    float around[9];
    [unroll] for (int i = 0; i < 9; i++)
        around[i] = Depth.SampleLevel(Linear, uv + float2(i % 3 - 1, i / 3 - 1) * Texel.xy, 0.0).r;
    float across = around[2] + 2.0 * around[5] + around[8] - around[0] - 2.0 * around[3] - around[6];
    float down = around[6] + 2.0 * around[7] + around[8] - around[0] - 2.0 * around[1] - around[2];
    return smoothstep(Ink.a, 2.0 * Ink.a, length(float2(across, down)));
}

float Shoulder(float x)
{
    if (x <= 0.0)
        return 0.0;
    if (x < 0.6)
        return x;
    return 1.0 - 0.4 * exp((0.6 - x) * 2.5);
}

float3 Tone(float3 color)
{
#if defined(TONE_REINHARD)
    return color / (1.0 + Brightness(color));
#elif defined(TONE_LOG)
    return log2(1.0 + max(color, 0.0)) * 0.25;
#elif defined(TONE_CURVE)
    return float3(Shoulder(color.r), Shoulder(color.g), Shoulder(color.b));
#else
    return saturate(color);
#endif
}

float3 Nearest(float3 color)
{
    float3 best = color;
    float least = 1e9;
    for (int i = 0; i < 8; i++) {
        float gap = distance(color, Palette[i].rgb);
        if (gap < 0.004)
            return Palette[i].rgb;
        if (gap < least) {
            least = gap;
            best = Palette[i].rgb;
        }
    }
    return best;
}

float Noise(uint2 pixel, uint frame)
{
    uint bits = pixel.x * 1973u + pixel.y * 9277u + frame * 26699u;
    bits = (bits ^ (bits >> 15)) * 747796405u;
    return ((bits ^ (bits >> 13)) & 65535u) / 65535.0 - 0.5;
}

float4 Main(float4 position : SV_Position, float2 uv : TEXCOORD0) : SV_Target0
{
#ifdef LENS
    uv = Bend(uv, Lens.x);
#endif
    float3 color = Blurred(uv);
#ifdef LENS
    color.rb = lerp(color.rb, float2(Fetch(Bend(uv, Lens.y)).r, Fetch(Bend(uv, -Lens.y)).b), 0.5);
    color *= saturate(1.0 - Lens.z * length(uv - 0.5));
#endif
    color = Tone(mul(Mixer, float4(color * Lens.w, 1.0)).rgb);
#ifdef OUTLINE
    color = lerp(color, Ink.rgb, Edge(uv));
#endif
#ifdef PALETTE
    color = Nearest(color);
#endif
#ifdef GRAIN
    color += Noise((uint2)position.xy, (uint)(Texel.w * 60.0)) * 0.04 * (1.0 - Brightness(color));
#endif
    return float4(pow(saturate(color), 1.0 / 2.2), 1.0);
}
