// Sunlight scattered once by the air, summed along each ray. The main light is the sun.
#include <effectc/lights.hlsl>

#if SAMPLELEVEL == 0
#define SAMPLES 3
#elif SAMPLELEVEL == 1
#define SAMPLES 8
#else
#define SAMPLES 32
#endif

// Lengths are in kilometres.
static const float PlanetRadius = 6360.0;
static const float AirHeight = 60.0;
static const float ScaleHeight = 8.0;                       // over which the density falls to 1/e
static const float3 Rayleigh = float3(0.0058, 0.0135, 0.0331); // scattered by air, for each kilometre
static const float Mie = 0.002;                             // and by haze
static const float Exposure = 2.0;

// How far a ray from the ground runs before it is `height` up.
float DistanceToHeight(float rise, float height)
{
    float along = PlanetRadius * rise;
    return sqrt(along * along + height * (2.0 * PlanetRadius + height)) - along;
}

float4 Main(float3 ray : TEXCOORD0) : SV_Target0
{
    float3 direction = normalize(ray);
    float rise = max(direction.y, 0.0);
    float reach = DistanceToHeight(rise, AirHeight);
    float sun_path = DistanceToHeight(WorldSpaceLightDir.y, ScaleHeight);
    float3 extinction = Rayleigh + Mie;

    float3 through = float3(1.0, 1.0, 1.0);
    float3 scattered = float3(0.0, 0.0, 0.0);
    for (int i = 0; i < SAMPLES; i++) {
        // Steps grow with distance, as the air thins.
        float share = (i + 0.5) / SAMPLES;
        float away = reach * share * share;
        float density = exp(-away * (rise + away / (2.0 * PlanetRadius)) / ScaleHeight);
        float3 kept = exp(-extinction * (density * reach * 2.0 * share / SAMPLES));
        scattered += through * (1.0 - kept) * exp(-extinction * (density * sun_path));
        through *= kept;
    }

    float facing = dot(direction, WorldSpaceLightDir);
    float3 phase = (Rayleigh * 0.75 * (1.0 + facing * facing) + Mie * 0.36 / pow(1.64 - 1.6 * facing, 1.5)) / extinction;
    float3 light = LightColor * (scattered * phase + through * 20.0 * smoothstep(0.9995, 0.9998, facing));
    float3 ground = LightColor * float3(0.05, 0.045, 0.04) * saturate(WorldSpaceLightDir.y + 0.2);
    return float4(1.0 - exp(-Exposure * lerp(light, ground, smoothstep(0.0, 0.02, -direction.y))), 1.0);
}
