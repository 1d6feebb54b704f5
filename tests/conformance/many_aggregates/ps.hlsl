#include "../check.hlsl"

struct Empty {};
struct Base
{
    float2 a;
    static const int Size = 2;
    static float Twice(float x) { return x * Size; }
    float Sum() { return a.x + a.y + Later(); }
    float Later() { return 0; }
    void Scale(float by);
};
void Base::Scale(float by) { this.a *= by; }
struct Derived : Base
{
    int n[Size];
    Empty nothing;
    bool flag;
    float Total() { return Sum() + n[0] + n[1]; }
};
typedef float2 Two[2];
Two Make(float x) { Two made = {x, x + 1, x + 2, x + 3}; return made; }
float Second(float2 items[2]) { return items[IntOne].x; }
void Clear(inout Base b) { b.a = 0; }
enum Mode { Off, Low = 5, High };
namespace Outer
{
static const float Value = 2;
namespace Inner { float Get() { return Value; } }
}
static const float Value = 3;
static const Derived Table[] = {1, 2, 3, 4, true, {{5, 6}, {7, 8}, false}};
static Derived Untouched[2];
static float Computed = Outer::Inner::Get() * One;
float Which(half x) { return 1; }
float Which(float x) { return 2; }
float Which(int x) { return 3; }
float Which(float3 x) { return 4; }
float3 saturate(float3 x) { return -x; }
float uv(float x) { return x + 1; }

float4 Main() : SV_Target
{
    Derived d = {float3(1, 2, 3.5) * One, 4, 2};
    CHECK(d.Total() == 10 && d.flag && Base::Twice(2) == 4 && d.Size == 2);
    d.Scale(2);
    Base b = d;
    CHECK(b.a == float2(2, 4));
    Clear(d);
    CHECK(d.a == 0 && d.n[1] == 4);
    d = (Derived)(2.5 * One);
    CHECK(d.a == 2.5 && d.n[IntOne] == 2 && d.flag);
    CHECK((float4)d == float4(2.5, 2.5, 2, 2));
    d = (Derived)0;
    CHECK(d.Total() == 0 && !d.flag && Untouched[IntOne].Total() == 0);
    d = One > 0 ? Table[IntOne] : d;
    CHECK(d.Total() == 26 && Table[0].n[IntOne] == 4 && !d.flag);
    CHECK(Make(One)[1].y == 4 && Second(Make(5)) == 7);
    float flat[4] = (float[4])Make(One);
    int grid[2][2] = {flat};
    CHECK(flat[2] == 3 && grid[IntOne][1] == 4);
    Mode mode = High;
    CHECK(mode == 6 && Mode::Low == 5 && Computed == 2 && ::Value == 3);
    CHECK(Which((fixed)1) == 1 && Which(1.0) == 2 && Which(1u) == 3 && Which(One.xxx) == 4 && Which(1.0h * 2.0) == 1);
    CHECK(saturate(One.xxx) == -1 && saturate(2 * One) == 1);
    // Names that glslang, GLSL or Metal reserve.
    float uv = uv(1), VULKAN = 1, sample = 2, line = 3, input = 4, texture = 5, main = 6, n1 = 7;
    CHECK(uv + VULKAN + sample + line + input + texture + main + n1 == 30);
    vector<float, 2> pair = vec2(1, 2);
    fixed3x3 wide = 1;
    unsigned int count = sizeof(pair);
    CHECK(pair.y + wide._33 + count == 11);
    return Verdict();
}
