#include "../check.hlsl"

float Classify(int n)
{
    float sum = 0;
    switch (n) {
    case 1 - 2:
        sum += 1;
    case 0:
        float local = 2;
        sum += local;
        break;
    default:
        return 9;
    case 5:
    case 6:
        sum = 4;
    }
    return sum;
}

int FirstAbove(int limit)
{
    for (int n = 1;; n *= 2)
        if (n > limit)
            return n;
}

float Kept(float x)
{
    if (x > 0)
        return x;
    else
        discard;
}

float4 Main() : SV_Target
{
    CHECK(Classify(-IntOne) == 3 && Classify(0) == 2 && Classify(6 * IntOne) == 4 && Classify(IntOne) == 9);
    CHECK(FirstAbove(5 * IntOne) == 8 && Kept(One) == 1);
    int sum = 0;
    for (int i = 0, j = 10; i < 3; i++, j--)
        sum += j;
    CHECK(sum == 27 && i == 3 && j == 7);
    for (int i = 0; i < 2; i++) {}
    CHECK(i == 2);
    sum = 0;
    [unroll(3)] for (i = 0; i < 9 * IntOne; i++) {
        if (i == 1)
            continue;
        sum += 10;
    }
    CHECK(sum == 20 && i == 3);
    [unroll(2)] for (int k = 0; k < 5; k++)
        sum++;
    [unroll(8)] for (int m = 0; m < 3; m++)
        sum++;
    [unroll(2)] while (sum < 99 * IntOne)
        sum++;
    [unroll(4)] do
        sum++;
    while (One > 0);
    CHECK(sum == 31);
    static const float only[1] = {5};
    if (only.Length > 1)
        sum = only[1];
    [branch] if (float twice = 2 * One)
        sum += twice;
    CHECK(sum == 33);
    float unset, unsetArray[2];
    CHECK(unset == 0 && unsetArray[IntOne] == 0);
    clip(float2x2(1, 0, 2, 3) * One), clip(IntOne);
    return Verdict();
}
