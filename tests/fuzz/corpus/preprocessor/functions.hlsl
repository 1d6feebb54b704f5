#define real float
#define BEGIN(name) cbuffer name {
#define END }
#define JOIN(a, b) a##b
BEGIN(Block) real tint; END
static real total;
real Bump() { return total += tint; }
real Unused(real x) { return JOIN(x, ) * B; }
struct S { real x; real Get() { return x; } };
real Twice(real x)
{
#if A
    return Bump();
#endif
    return 2 * x;
}
#ifdef B
static real once = Bump();
#endif
real Main(S s) { return Twice(s.Get()); }
void Last() {}
