// One triangle that covers the target, drawn as three vertices with no vertex buffer.
#pragma once

float2 FullScreenCorner(uint vertex)
{
    return float2(vertex == 1 ? 3.0 : -1.0, vertex == 2 ? 3.0 : -1.0);
}
