#include "../check.hlsl"

static int Calls;
int Next() { return Calls++; }
void Halve(inout float x) { x /= 2; }
void Give(out float3 x) { x.xy = float2(1.5, 2.5); }
void Swap(inout float a, inout float b) { float t = a; a = b; b = t; }
float Change(float x) { x += 1; return x; }
float Pair(float a, float b = 7) { return a * 10 + b; }
int Count() { static int count = 10 * IntOne; return ++count; }
float2 Written;

float4 Main() : SV_Target
{
    int n = 6 * IntOne;
    n *= 0.5;
    n += -0.5;
    CHECK(n == 2);
    n <<= 2;
    n %= 5;
    n /= 0.75;
    CHECK(n == 4);
    bool b = true;
    b &= One > 2;
    b |= 2;
    b ^= false;
    CHECK(b);
    float values[3] = {1, 2, 3};
    values[Next()] += 10;
    values[Next()]++;
    Halve(values[Next()]);
    CHECK(Calls == 3 && values[0] == 11 && values[1] == 3 && values[2] == 1.5);
    n = 7;
    Halve(n);
    CHECK(n == 3);
    int2 narrow;
    Give(narrow);
    CHECK(narrow == int2(1, 2));
    float4 v = 9;
    Give(v.wzy);
    CHECK(v == float4(9, 0, 2.5, 1.5));
    Swap(v.x, v[IntOne]);
    v.zw.yx -= float2(0.5, 1.5);
    v.wx[IntOne] = 4;
    CHECK(v == float4(4, 9, 1, 1));
    float x = One, y, z;
    y = z = x += 1;
    CHECK(Change(x) == 3 && x == 2 && y == 2 && z == 2);
    CHECK(Pair(x, x++) == 22 && Pair(x) == 37);
    CHECK(x-- == 3 && --x == 1);
    Calls = 0;
    b = false && Next() == 0;
    n = One > 0 ? Next() : Next();
    CHECK(Calls == 3 && n == 1);
    CHECK(lerp(Next(), 0, 0) == 3 && fmod(Next(), 9) == 4 && Next() % 9 == 5 && Calls == 6);
    n = false ? Next() : Next();
    CHECK(Calls == 8 && n == 7);
    CHECK(Count() == 11 && Count() == 12);
    CHECK(Written == float2(1, 2));
    Written.y += 3;
    CHECK(Written == float2(1, 5));
    return Verdict();
}
