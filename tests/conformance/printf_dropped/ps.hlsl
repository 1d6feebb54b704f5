#include "../check.hlsl"

const string Format = "%d";

float4 Main() : SV_Target
{
    int n = IntOne;
    printf("nothing");
    printf("%d, " "%s %f", n++, "text", One);
    printf(Format, n *= 5);
    CHECK(n == 10);
    for (int i = 0; i < 2 * IntOne; errorf("%d", i++))
        n++;
    CHECK(n == 12);
    return Verdict();
}
