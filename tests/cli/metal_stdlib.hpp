// Enough of Metal's types and functions, declared in C++, for clang to parse generated MSL and lay
// out its structs. Sizes and alignments are those of the Metal Shading Language specification.
#pragma once

#define vertex
#define fragment
#define kernel
#define thread
#define device
#define threadgroup
#define constant const

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef decltype(sizeof 0) size_t;
typedef _Float16 half;

namespace metal {

template <typename T, int N> using vec = T __attribute__((ext_vector_type(N)));

template <typename T> struct traits {
    using scalar = T;
    using mask = bool;
    static constexpr int size = 1;
};
template <typename T, int N> struct traits<vec<T, N>> {
    using scalar = T;
    using mask = vec<int, N>;
    static constexpr int size = N;
};

template <bool Condition, typename T = void> struct enable_if {};
template <typename T> struct enable_if<true, T> { using type = T; };
template <typename T> struct is_integral {
    static constexpr bool value = __is_integral(typename traits<T>::scalar);
};

template <typename T, int N> struct packed_vec {
    T components[N];
    packed_vec() = default;
    packed_vec(vec<T, N>);
    operator vec<T, N>() const;
    T &operator[](int);
    T operator[](int) const;
};
template <typename T, int N> struct traits<packed_vec<T, N>> : traits<vec<T, N>> {};

template <typename T, int C, int R> struct matrix {
    vec<T, R> columns[C];
    matrix() = default;
    template <typename... Columns> constexpr explicit matrix(Columns...) : columns{} {}
    vec<T, R> &operator[](int);
    const vec<T, R> &operator[](int) const;
};
template <typename T, int C, int R> vec<T, R> operator*(matrix<T, C, R>, vec<T, C>);
template <typename T, int C, int R> vec<T, C> operator*(vec<T, R>, matrix<T, C, R>);
template <typename T, int C, int R> matrix<T, C, R> operator*(matrix<T, C, R>, float);
template <typename T, int C, int K, int R> matrix<T, C, R> operator*(matrix<T, K, R>, matrix<T, C, K>);
template <typename T, int C, int R> matrix<T, R, C> transpose(matrix<T, C, R>);
template <typename T, int N> T determinant(matrix<T, N, N>);

// A vector's constructor takes one scalar, or exactly its components.
template <typename V, typename... Parts> constexpr V construct(Parts...)
{
    constexpr int count = (0 + ... + traits<Parts>::size);
    static_assert(count == 1 || count == traits<V>::size, "wrong number of components");
    return V{};
}

#define VECTORS(name, scalar)                                                                                \
    typedef vec<scalar, 2> name##2;                                                                          \
    typedef vec<scalar, 3> name##3;                                                                          \
    typedef vec<scalar, 4> name##4;                                                                          \
    typedef packed_vec<scalar, 2> packed_##name##2;                                                          \
    typedef packed_vec<scalar, 3> packed_##name##3;                                                          \
    typedef packed_vec<scalar, 4> packed_##name##4;
VECTORS(float, float)
VECTORS(half, half)
VECTORS(int, int)
VECTORS(uint, uint)
VECTORS(bool, int) // what clang's vector comparisons give
#define MATRICES(columns)                                                                                    \
    typedef matrix<float, columns, 2> float##columns##x2;                                                    \
    typedef matrix<float, columns, 3> float##columns##x3;                                                    \
    typedef matrix<float, columns, 4> float##columns##x4;
MATRICES(2)
MATRICES(3)
MATRICES(4)

#define float2(...) construct<float2>(__VA_ARGS__)
#define float3(...) construct<float3>(__VA_ARGS__)
#define float4(...) construct<float4>(__VA_ARGS__)
#define half2(...) construct<half2>(__VA_ARGS__)
#define half3(...) construct<half3>(__VA_ARGS__)
#define half4(...) construct<half4>(__VA_ARGS__)
#define int2(...) construct<int2>(__VA_ARGS__)
#define int3(...) construct<int3>(__VA_ARGS__)
#define int4(...) construct<int4>(__VA_ARGS__)
#define uint2(...) construct<uint2>(__VA_ARGS__)
#define uint3(...) construct<uint3>(__VA_ARGS__)
#define uint4(...) construct<uint4>(__VA_ARGS__)
#define bool2(...) construct<bool2>(__VA_ARGS__)
#define bool3(...) construct<bool3>(__VA_ARGS__)
#define bool4(...) construct<bool4>(__VA_ARGS__)

// Operands must have one type. The test reads literals as floats, as Metal does.
#define UNARY(name) template <typename T> T name(T);
#define BINARY(name) template <typename T> T name(T, T);
#define TERNARY(name) template <typename T> T name(T, T, T);
#define FUNCTIONS                                                                                            \
    UNARY(abs)             UNARY(floor) UNARY(ceil) UNARY(fract) UNARY(trunc) UNARY(round) UNARY(rint)       \
    UNARY(sqrt) UNARY(rsqrt) UNARY(exp) UNARY(exp2) UNARY(log) UNARY(log2) UNARY(sin) UNARY(cos) UNARY(tan)  \
    UNARY(asin) UNARY(acos) UNARY(atan) UNARY(sinh) UNARY(cosh) UNARY(tanh) UNARY(normalize) BINARY(min)     \
    BINARY(max) BINARY(pow) BINARY(powr) BINARY(atan2) TERNARY(clamp)
FUNCTIONS
namespace fast { FUNCTIONS }
namespace precise { FUNCTIONS }
UNARY(dfdx) UNARY(dfdy) UNARY(fwidth) UNARY(popcount) UNARY(reverse_bits) UNARY(clz) UNARY(ctz) UNARY(simd_sum)
BINARY(step) BINARY(cross) BINARY(reflect) TERNARY(mix) TERNARY(smoothstep) TERNARY(fma) TERNARY(faceforward)
template <typename T> typename enable_if<!is_integral<T>::value, T>::type sign(T);
template <typename T> T refract(T, T, typename traits<T>::scalar);
template <typename T> T select(T, T, typename traits<T>::mask);
template <typename T> typename traits<T>::scalar dot(T, T);
template <typename T> typename traits<T>::scalar distance(T, T);
template <typename T> typename traits<T>::scalar length(T);
template <typename T> typename traits<T>::mask isnan(T);
template <typename T> typename traits<T>::mask isinf(T);
template <typename T> bool any(T);
template <typename T> bool all(T);
template <typename To, typename From> To as_type(From)
{
    static_assert(sizeof(To) == sizeof(From), "as_type changes the size");
    return To{};
}
template <typename T> bool is_function_constant_defined(T);
void discard_fragment();
bool simd_is_helper_thread();

enum class mem_flags { mem_none, mem_device, mem_threadgroup, mem_texture };
mem_flags operator|(mem_flags, mem_flags);
void threadgroup_barrier(mem_flags);
enum memory_order { memory_order_relaxed };
struct atomic_int;
struct atomic_uint;
int atomic_fetch_add_explicit(volatile atomic_int *, int, memory_order);
uint atomic_fetch_add_explicit(volatile atomic_uint *, uint, memory_order);

template <typename T, size_t N> struct array {
    T elements[N];
    const T &operator[](size_t) const;
};

struct sampler {};
struct level { explicit level(float); };
struct bias { explicit bias(float); };
struct gradient2d { gradient2d(float2, float2); };
struct gradient3d { gradient3d(float3, float3); };
struct gradientcube { gradientcube(float3, float3); };
enum class component { x, y, z, w };
enum class access { sample, read, write, read_write };

// Options that follow a coordinate are not checked.
template <typename Texel, typename Coordinate> struct any_texture {
    template <typename... Options> Texel sample(sampler, Coordinate, Options...) const;
    template <typename... Options> float4 gather(sampler, Coordinate, Options...) const;
    template <typename... Options> Texel read(Options...) const;
    template <typename... Options> void write(Texel, Options...) const;
    float calculate_clamped_lod(sampler, Coordinate) const;
    float calculate_unclamped_lod(sampler, Coordinate) const;
    uint get_width(uint = 0) const, get_height(uint = 0) const, get_depth(uint = 0) const;
    uint get_array_size() const, get_num_mip_levels() const, get_num_samples() const;
};
template <typename Coordinate> struct any_depth : any_texture<float, Coordinate> {
    template <typename... Options> float sample_compare(sampler, Coordinate, Options...) const;
    template <typename... Options> float4 gather_compare(sampler, Coordinate, Options...) const;
};
#define TEXTURE(name, Coordinate)                                                                            \
    template <typename T, access = access::sample>                                                           \
    struct texture##name : any_texture<vec<T, 4>, Coordinate> {};                                            \
    template <typename T, access = access::sample> struct depth##name : any_depth<Coordinate> {};
TEXTURE(1d, float) TEXTURE(1d_array, float) TEXTURE(2d, float2) TEXTURE(2d_array, float2)
TEXTURE(2d_ms, float2) TEXTURE(3d, float3) TEXTURE(cube, float3) TEXTURE(cube_array, float3)
TEXTURE(_buffer, float)

} // namespace metal

// SPIRV-Cross's own definition overloads on address spaces, which C++ lacks; the test removes it.
template <typename T, size_t N> struct spvUnsafeArray {
    T elements[N];
    T &operator[](size_t);
    const T &operator[](size_t) const;
};
