float4 Surface(SurfaceInput In)
{
    return float4(In.uv, In.localPosition.z, 1.0);
}
