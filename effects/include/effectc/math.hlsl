// Small functions that need no uniforms.
#pragma once

float3 SafeNormalize(float3 direction)
{
    return direction * rsqrt(max(dot(direction, direction), 1e-5));
}

// Spreads 0..1 over four 8-bit channels, the most significant in alpha.
float4 packDepth(float depth)
{
    // Each channel is a whole number of 255ths, so an 8-bit target stores it exactly.
    float rest = saturate(depth) * 255.0;
    float4 bytes;
    bytes.a = floor(rest);
    rest = (rest - bytes.a) * 256.0;
    bytes.b = floor(rest);
    rest = (rest - bytes.b) * 256.0;
    bytes.g = floor(rest);
    bytes.r = floor((rest - bytes.g) * 256.0);
    return bytes / 255.0;
}

float efc_unpack_depth(float4 channels)
{
    return dot(channels, float4(1.0 / 16777216.0, 1.0 / 65536.0, 1.0 / 256.0, 1.0));
}

// How much each of four keys, in rising order, gives to a linear ramp at `position`.
float4 efc_ramp_weights(float4 keys, float position)
{
    float3 passed = saturate((position - keys.xyz) / max(keys.yzw - keys.xyz, 1e-5));
    // Keys that do not rise, such as unused ones left at zero, end the ramp.
    passed *= step(keys.xyz, keys.yzw);
    passed.y *= step(1.0, passed.x);
    passed.z *= step(1.0, passed.y);
    return float4(1.0, passed) - float4(passed, 0.0);
}

// The ramp through an array of four keys, each of which holds its position in x.
#define EFC_RAMP(keys, position) \
    efc_weigh(efc_ramp_weights(float4(keys[0].x, keys[1].x, keys[2].x, keys[3].x), position), \
              efc_key(keys[0]), efc_key(keys[1]), efc_key(keys[2]), efc_key(keys[3]))

float efc_key(float2 key) { return key.y; }
float efc_key(float3 key) { return key.y; }
float3 efc_key(float4 key) { return key.yzw; }

float efc_weigh(float4 weights, float a, float b, float c, float d)
{
    return dot(weights, float4(a, b, c, d));
}

float3 efc_weigh(float4 weights, float3 a, float3 b, float3 c, float3 d)
{
    return a * weights.x + b * weights.y + c * weights.z + d * weights.w;
}

float3 efc_linear_to_srgb(float3 color)
{
    float3 held = saturate(color);
    return lerp(held * 12.92, 1.055 * pow(held, 1.0 / 2.4) - 0.055, step(0.0031308, held));
}
