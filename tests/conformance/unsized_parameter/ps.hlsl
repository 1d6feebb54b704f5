#include "../check.hlsl"

float Sum(float items[])
{
    float sum = 0;
    for (uint i = 0; i < items.Length; i++)
        sum += items[i];
    return sum;
}

float SumAfterBump(inout float items[])
{
    items[1] += 10;
    return Sum(items);
}

float Corner(float rows[][2])
{
    return rows[2][1];
}

float4 Main() : SV_Target
{
    float two[] = {One, 2}, three[] = {One, 2, 4}, grid[3][2] = {1, 2, 3, 4, 5, 6 * One};
    int whole[] = {IntOne, 2, 3, 4};
    CHECK(Sum(two) == 3 && Sum(three) == 7 && Sum(whole) == 10);
    CHECK(SumAfterBump(three) == 17);
    CHECK(three[1] == 12 && Corner(grid) == 6);
    return Verdict();
}
