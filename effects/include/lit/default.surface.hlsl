// Lit's surface function, until an effect that extends it supplies another.
#include <lit/standard.hlsl>

LitSurface Surface(SurfaceInput In)
{
    return StandardSurface(In);
}
