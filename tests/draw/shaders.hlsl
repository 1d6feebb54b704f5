// The entry points of the draw library's test effects.

cbuffer Camera
{
    float4x4 u_vp;
};

cbuffer Object
{
    float4x4 u_world;
};

cbuffer Material
{
    float4 Color;
    float Digit;
};

Texture2D Tex;
SamplerState Smp;

struct Instance
{
    float3 position : POSITION;
#ifdef USE_INSTANCING
    float4 row0 : a_instanceRow0;
    float4 row1 : a_instanceRow1;
    float4 row2 : a_instanceRow2;
#endif
};

float3 ToWorld(Instance v, float4 p)
{
#ifdef USE_INSTANCING
    return float3(dot(v.row0, p), dot(v.row1, p), dot(v.row2, p));
#else
    return mul(u_world, p).xyz;
#endif
}

float4 Place(Instance v, float2 uv : TEXCOORD0, out float2 outUv : TEXCOORD0) : SV_Position
{
    outUv = uv;
    return mul(u_vp, float4(ToWorld(v, float4(v.position, 1.0)), 1.0));
}

float4 Cover(uint id : SV_VertexID) : SV_Position
{
    return float4(id == 1 ? 3.0 : -1.0, id == 2 ? 3.0 : -1.0, 0.5, 1.0);
}

float4 Paint(float2 uv : TEXCOORD0) : SV_Target
{
    return Color * Tex.Sample(Smp, uv);
}

// ---- Order: blending appends a decimal digit, the object's height, to the target's value ----

#ifndef PLUS
#define PLUS 0
#endif

float4 CoverWithDigit(Instance v, out float digit : TEXCOORD0) : SV_Position
{
    digit = ToWorld(v, float4(0.0, 0.0, 0.0, 1.0)).y;
    return float4(v.position.xy, 0.5, 1.0);
}

float4 AppendDigit(float digit : TEXCOORD0) : SV_Target
{
    float value = floor(digit + 0.5) + Digit + PLUS;
#ifdef OTHER_PROGRAM
    value = max(value, 0.0);
#endif
    return float4(value, 0.0, 0.0, 10.0 * Tex.Sample(Smp, float2(0.5, 0.5)).a);
}

// ---- Keywords ----

float4 ShowKeywords() : SV_Target
{
    float4 shown = float4(0.0, 0.0, 0.2 * LEVEL, 1.0);
#if defined(A)
    shown.r = 0.2;
#elif defined(B)
    shown.r = 0.4;
#endif
#ifdef _CLIPPING
    shown.g = 1.0;
#endif
    return shown;
}

// ---- Lights ----

cbuffer Lights
{
    float u_lightCountFA;
    float4 u_lightColorFA[4];
};

float4 SumLights() : SV_Target
{
    float3 sum = 0.0;
    for (int i = 0; i < 4; i++)
        sum += i < u_lightCountFA ? u_lightColorFA[i].rgb : 0.0;
    return float4(sum, 0.0);
}

Texture2D u_shadowMapTex;

float4 ShowShadowMap(float2 uv : TEXCOORD0) : SV_Target
{
    return u_shadowMapTex.Sample(Smp, uv);
}

// ---- Several targets ----

void PaintTwo(out float4 first : SV_Target0, out float4 third : SV_Target2)
{
    first = Color;
    third = Color.abgr;
}

// ---- Vertices ----

float4 PassOn(float3 position : POSITION, float4 color : COLOR0, out nointerpolation float4 outColor : COLOR0) : SV_Position
{
    outColor = color;
    return float4(position.xy, 0.5, 1.0);
}

float4 ShowFlat(nointerpolation float4 color : COLOR0) : SV_Target
{
    return color;
}

float4 Columns(float3 position : POSITION, float shade : SHADE, uint4 bytes : BYTES, uint instance : SV_InstanceID,
               out nointerpolation float4 color : COLOR0) : SV_Position
{
    color = float4(shade, 0.2 * instance, bytes.z / 255.0, 1.0);
    return float4(position.x * 0.25 - 0.75 + 0.5 * instance, position.y, 0.5, 1.0);
}

float4 KeepRight(float3 position : POSITION, out float distance : SV_ClipDistance0,
                 out nointerpolation float4 color : COLOR0) : SV_Position
{
    distance = position.x;
    color = 1.0;
    return float4(position.xy, 0.5, 1.0);
}

// ---- Textures of each shape ----

Texture1D Line;
Texture3D Volume;
TextureCube Cube;
Texture2DArray Layers;
Texture2D Pair[2];
Texture2D<uint> Integers;

float4 ShowShapes(float4 position : SV_Position) : SV_Target
{
    float4 shown[8] = {
        Line.SampleLevel(Smp, 0.75, 0.0),
        Volume.SampleLevel(Smp, float3(0.5, 0.5, 0.75), 0.0),
        Cube.SampleLevel(Smp, float3(0.0, -1.0, 0.0), 0.0),
        Layers.SampleLevel(Smp, float3(0.5, 0.5, 1.0), 0.0),
        Pair[0].SampleLevel(Smp, float2(0.5, 0.5), 0.0),
        Pair[1].SampleLevel(Smp, float2(0.5, 0.5), 0.0),
        float4(Integers.Load(int3(0, 0, 0)) / 255.0, 0.0, 0.0, 1.0),
        Tex.SampleLevel(Smp, float2(0.25, 0.25), 1.0),
    };
    return shown[(int)position.x];
}

// ---- Uniforms of each type ----

struct Lamp
{
    float power;
    float2 place;
};

cbuffer Values
{
    int Whole;
    bool Flag;
    float3 Short = float3(0.2, 0.4, 0.6);
    float Steps[3];
    float3x3 ByColumns;
    row_major float2x3 ByRows;
    Lamp Lamps[2];
};

[[vk::push_constant]] cbuffer Pushed
{
    float PushedValue;
};

float4 ShowValues(float4 position : SV_Position) : SV_Target
{
    if (position.x < 1.0)
        return float4(Whole / -10.0, Flag ? 1.0 : 0.0, PushedValue, 1.0);
    if (position.x < 2.0)
        return float4(Short, 1.0);
    if (position.x < 3.0)
        return float4(Steps[0], Steps[1], Steps[2], 1.0);
    if (position.x < 4.0)
        return float4(ByColumns[1], 1.0);
    if (position.x < 5.0)
        return float4(ByRows[1], 1.0);
    return float4(Lamps[1].power, Lamps[1].place, 1.0);
}

// ---- Compute ----

cbuffer Job
{
    uint Offset;
};

StructuredBuffer<uint> Numbers;
RWStructuredBuffer<uint> Squares;
RWTexture2D<float4> Picture;

[numthreads(4, 1, 1)] void Square(uint3 id : SV_DispatchThreadID)
{
    Squares[id.x] = Numbers[id.x] * Numbers[id.x] + Offset;
}

[numthreads(4, 1, 1)] void Plot(uint3 id : SV_DispatchThreadID)
{
    Picture[id.xy] = float4(id.x / 10.0, (Squares[id.x] - Offset) / 255.0, 0.0, 1.0);
}
