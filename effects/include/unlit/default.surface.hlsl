// Unlit's surface function, until an effect that extends it supplies another.
#include <unlit/standard.hlsl>

float4 Surface(SurfaceInput In)
{
    return StandardSurface(In);
}
