#define J(a, b) a##b
#define S(x, ...) #x, ## __VA_ARGS__
#pragma pack_matrix(row_major)
#line 7 "x"
#if defined(A) && 8 / A > 1u || ('a' ? 1 << 2 : ~0)
#warning w
#elif B
#undef B
#endif
#include <effectc/absent.hlsl>
