#include "../check.hlsl"

float4 Main() : SV_Target
{
    // Once on constants, and once on values that are known only at run time.
    {
        const float f = 1;
        const int i = 1;
#include "checks.hlsl"
    }
    {
        const float f = One;
        const int i = IntOne;
#include "checks.hlsl"
    }
    return Verdict();
}
