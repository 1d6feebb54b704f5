#include "../check.hlsl"

typedef row_major float2x3 RowMajor;
struct Inner { float x; float3 y; bool on; RowMajor rows; row_major float2x3 more[2]; };
cbuffer Mixed
{
    float Lead;
    float2 Pair;
    bool3 Flags;
    Inner Items[2];
    int2x3 Ints;
    float1x3 Row;
    float3x1 Column;
    bool FlagArray[2];
    float Grid[2][2];
#pragma pack_matrix(row_major)
    float3x2 ByPragma;
#pragma pack_matrix(column_major)
};
cbuffer Placed
{
    float4 Last : packoffset(c5);
    float3 Shifted : packoffset(c1.y);
    float Before : packoffset(c1.x);
    int2 Middle : packoffset(c2.y);
};
ConstantBuffer<Inner> Whole;
float3 Direction = normalize(float3(3, 0, 4));
float2x3 DefaultMatrix = {1, 2, 3, 4, 5, 6};
row_major float2x3 DefaultRows = {1, 2, 3, 4, 5, 6};
const int DefaultArray[] = {7, -8};
Inner DefaultStruct = (Inner)2;
bool DefaultFlag = true;
float4 Legacy : register(c30) <string UIName = "Legacy";> = 0.5;

float Pick(Inner item) { return item.on ? item.more[IntOne]._23 : item.y.z; }
float Last2(float values[2]) { return values[IntOne]; }

float4 Main(uniform float Parameter = 3) : SV_Target
{
    CHECK(Lead == 1 && Pair == float2(2, 3));
    CHECK(Flags == bool3(true, false, true));
    CHECK(Items[IntOne].rows == float2x3(1, 2, 3, 4, 5, 6));
    CHECK(Pick(Items[IntOne]) == 12 && Pick(Items[0]) == 7 && Pick(Whole) == 9);
    CHECK(Whole.rows._21_13 == float2(4, 3));
    CHECK(Ints == int2x3(1, 2, 3, 4, 5, 6) && Ints[IntOne].y == 5);
    CHECK(Row == float3(1, 2, 3) && Column[IntOne] == 5);
    bool flags[2] = FlagArray;
    CHECK(flags[IntOne] && !FlagArray[0] && Last2(Grid[IntOne]) == 4);
    CHECK(mul(ByPragma, float2(1, 10)) == float3(21, 43, 65));
    CHECK(Last == float4(1, 2, 3, 4));
    CHECK(Shifted == float3(5, 6, 7) && Before == 8 && Middle[IntOne] == 10);
    NEAR(Direction, float3(0.6, 0, 0.8));
    CHECK(DefaultMatrix == float2x3(1, 2, 3, 4, 5, 6) && DefaultRows == DefaultMatrix);
    CHECK(DefaultArray[IntOne] == -8 && Pick(DefaultStruct) == 2 && DefaultFlag && Legacy == 0.5 && Parameter == 3);
    return Verdict();
}

technique Ignored { pass P0 { PixelShader = compile ps_3_0 Main(); } }
