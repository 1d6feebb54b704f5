#define F(a, b) a + b
cbuffer C { float a; }
static float s;
namespace N { float g() { return s++; } }
static float t = N::g();
struct S {
#ifdef A
    float x;
#endif
};
float unused() {
#ifndef B
    return F(A, __LINE__);
#else
    return B;
#endif
}
Texture2D<float4> T < int u = 1; >;
float4 Main() : SV_Target { return F(a, __COUNTER__); }
technique X { }
