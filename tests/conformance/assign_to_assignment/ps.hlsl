#include "../check.hlsl"

void Double(inout int n)
{
    n *= 2;
}

float4 Main() : SV_Target
{
    int a = IntOne;
    (a += 2) = 7;
    CHECK(a == 7);
    (a += 2) *= 3;
    CHECK(a == 27);
    ++(++a);
    CHECK(a == 29);
    CHECK((a = 4)++ == 4);
    Double(a += 1);
    CHECK(a == 12);
    ((a = 1) += 2) <<= 2;
    CHECK(a == 12);

    // The index is evaluated once.
    float2 items[2] = {One, 2, 3, 4};
    int i = IntOne - 1;
    (items[i++] += 10).y = 5;
    CHECK(i == 1 && items[0] == float2(11, 5) && items[1] == float2(3, 4));
    (items[--i].yx = float2(8, 9))[1] -= 2;
    CHECK(i == 0 && items[0] == float2(7, 8));
    return Verdict();
}
