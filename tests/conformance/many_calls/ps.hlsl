#include "../check.hlsl"

struct Pair
{
    float items[2];
};

struct Twin
{
    float2 both;
};

static Pair Shared;

float Bump(inout float x) { return ++x; }
float Spoil() { return Shared.items[0] = 50; }
float Sum(float items[2], float more) { return items[0] + items[1] + more; }
float First(Pair pair, float unused) { return pair.items[0]; }

void Swap(inout Twin twin) { twin.both = twin.both.yx; }

// Older code has its own functions with the names of intrinsics.
float select(float a, float b, bool second) { return second ? b : a; }
float3 and(float3 a, float3 b) { return a * b; }
float mul(float a, float b, float c) { return a * b * c; }
float noise(float2 p) { return p.x; }

const int Count = 2;
const float Half = 0.5;
const float2 Quarters = float2(Half / 2, Half * 1.5);

float4 Main() : SV_Target
{
    // An argument is copied before the next one is evaluated.
    float items[Count] = {One, One};
    CHECK(Sum(items, Bump(items[0])) == 4 && items[0] == 2);
    Shared = (Pair)One;
    CHECK(First(Shared, Spoil()) == 1);

    // Aggregates that flatten to the same scalars need no cast.
    Pair pair = {One, 2};
    Swap(pair);
    Twin twin = pair;
    CHECK(twin.both == float2(2, 1) && First(twin, 0) == 2 && Sum(twin, 0) == 3);

    CHECK(select(7, 2, IntOne) == 2);
    CHECK(and(2 * One > 0, true) * 0.5 == 0.5 && and(2 * One, 3) == 6);
    CHECK(mul(IntOne, 2, 3) == 6);
    CHECK(noise(One) == 1);
    CHECK(Quarters == float2(0.25, 0.75));

    CHECK(uint3(float3(-300, -1.5, 2.5) * One) == uint3(0, 0, 2));
    CHECK(pow(float2(-3, 2) * One, 2) == float2(9, 4));
    NEAR(pow(2 * One, float2(2, 3)), float2(4, 8));
    NEAR(smoothstep(float2(0, 1), float2(1, 0), 0.25 * One), float2(0.15625, 0.84375));
    return Verdict();
}
