#include "../check.hlsl"

int Next()
{
    static int count = 0;
    return ++count;
}

float4 Main() : SV_Target
{
    CHECK(Next() == 1);
    int Next(void);
    CHECK(Next() == 2);

    float Scale(float x, float by = 3);
    int Scale(int);
    void Unused();
    CHECK(Scale(2 * One) == 6 && Scale(One, 5.0) == 5 && Scale(IntOne) == -1);
    return Verdict();
}

float Scale(float x, float by)
{
    return x * by;
}

int Scale(int n)
{
    return -n;
}
