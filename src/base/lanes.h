// Eight-lane arithmetic. A kernel is written once against these and compiled for each SIMD level.
//
// Without AVX2, operations that compilers would otherwise take apart lane by lane work on two halves.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#else
#error "Silt needs SSE2, NEON or WebAssembly SIMD"
#endif

enum {
    LANES = 8
};

typedef float f32x8 __attribute__((vector_size(32), aligned(32)));
typedef int32_t i32x8 __attribute__((vector_size(32), aligned(32))); // also a mask: all ones or all zeros
typedef uint32_t u32x8 __attribute__((vector_size(32), aligned(32)));
typedef float f32x4 __attribute__((vector_size(16)));
typedef int32_t i32x4 __attribute__((vector_size(16)));

#define LANE_FUNCTION static inline __attribute__((always_inline))

// Picks four lanes out of `a`, numbered from 0, and `b`, numbered from 4.
#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (i32x4){__VA_ARGS__})
#endif

typedef union halves {
    f32x8 whole;
    i32x8 whole_i;
    f32x4 f[2];
    i32x4 i[2];
} halves;

// Copies one value to all lanes.
LANE_FUNCTION f32x8 splat(float value)
{
#ifdef __AVX2__
    return (f32x8){value, value, value, value, value, value, value, value};
#else
    const f32x4 half = {value, value, value, value};
    return (halves){.f = {half, half}}.whole;
#endif
}

LANE_FUNCTION i32x8 splat_i(int32_t value)
{
#ifdef __AVX2__
    return (i32x8){value, value, value, value, value, value, value, value};
#else
    const i32x4 half = {value, value, value, value};
    return (halves){.i = {half, half}}.whole_i;
#endif
}

// Loads and stores need no alignment.
LANE_FUNCTION f32x8 load8(const float *from)
{
    f32x8 lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

LANE_FUNCTION i32x8 load8_i(const void *from)
{
    i32x8 lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

LANE_FUNCTION void store8(float *to, f32x8 lanes)
{
    memcpy(to, &lanes, sizeof lanes);
}

LANE_FUNCTION void store8_i(void *to, i32x8 lanes)
{
    memcpy(to, &lanes, sizeof lanes);
}

LANE_FUNCTION f32x8 to_float(i32x8 a)
{
    return __builtin_convertvector(a, f32x8);
}

// Rounds toward zero.
LANE_FUNCTION i32x8 to_int(f32x8 a)
{
    return __builtin_convertvector(a, i32x8);
}

LANE_FUNCTION f32x8 join(f32x4 low, f32x4 high)
{
#ifdef __AVX2__
    return _mm256_set_m128(high, low);
#else
    return (halves){.f = {low, high}}.whole;
#endif
}

LANE_FUNCTION f32x4 low_half(f32x8 a)
{
#ifdef __AVX2__
    return _mm256_castps256_ps128(a);
#else
    return (halves){a}.f[0];
#endif
}

LANE_FUNCTION f32x4 high_half(f32x8 a)
{
#ifdef __AVX2__
    return _mm256_extractf128_ps(a, 1);
#else
    return (halves){a}.f[1];
#endif
}

LANE_FUNCTION i32x8 less(f32x8 a, f32x8 b)
{
#ifdef __AVX2__
    return a < b;
#else
    return (halves){.i = {low_half(a) < low_half(b), high_half(a) < high_half(b)}}.whole_i;
#endif
}

LANE_FUNCTION i32x8 less_i(i32x8 a, i32x8 b)
{
#ifdef __AVX2__
    return a < b;
#else
    const halves x = {.whole_i = a}, y = {.whole_i = b};
    return (halves){.i = {x.i[0] < y.i[0], x.i[1] < y.i[1]}}.whole_i;
#endif
}

LANE_FUNCTION i32x8 is_zero_i(i32x8 a)
{
#ifdef __AVX2__
    return a == 0;
#else
    const halves x = {.whole_i = a};
    return (halves){.i = {x.i[0] == 0, x.i[1] == 0}}.whole_i;
#endif
}

// Selects `yes` in the lanes where the mask is set, and `no` in the others.
LANE_FUNCTION f32x8 choose(i32x8 mask, f32x8 yes, f32x8 no)
{
#ifdef __AVX2__
    return _mm256_blendv_ps(no, yes, (f32x8)mask);
#else
    return (f32x8)((mask & (i32x8)yes) | (~mask & (i32x8)no));
#endif
}

LANE_FUNCTION i32x8 choose_i(i32x8 mask, i32x8 yes, i32x8 no)
{
    return (i32x8)choose(mask, (f32x8)yes, (f32x8)no);
}

// `a` where the mask is set, and 0 elsewhere.
LANE_FUNCTION f32x8 only(i32x8 mask, f32x8 a)
{
    return (f32x8)(mask & (i32x8)a);
}

// These return `b` on a tie, as min_f and max_f do, so the sign of a zero is the same everywhere.
LANE_FUNCTION f32x8 min8(f32x8 a, f32x8 b)
{
#ifdef __AVX2__
    return _mm256_min_ps(a, b);
#elif defined(__x86_64__)
    return join(_mm_min_ps(low_half(a), low_half(b)), _mm_min_ps(high_half(a), high_half(b)));
#elif defined(__wasm__)
    return join((f32x4)wasm_f32x4_pmin((v128_t)low_half(b), (v128_t)low_half(a)),
                (f32x4)wasm_f32x4_pmin((v128_t)high_half(b), (v128_t)high_half(a)));
#else
    return choose(less(a, b), a, b);
#endif
}

LANE_FUNCTION f32x8 max8(f32x8 a, f32x8 b)
{
#ifdef __AVX2__
    return _mm256_max_ps(a, b);
#elif defined(__x86_64__)
    return join(_mm_max_ps(low_half(a), low_half(b)), _mm_max_ps(high_half(a), high_half(b)));
#elif defined(__wasm__)
    return join((f32x4)wasm_f32x4_pmax((v128_t)low_half(b), (v128_t)low_half(a)),
                (f32x4)wasm_f32x4_pmax((v128_t)high_half(b), (v128_t)high_half(a)));
#else
    return choose(less(b, a), a, b);
#endif
}

LANE_FUNCTION f32x8 clamp8(f32x8 a, f32x8 min, f32x8 max)
{
    return min8(max8(a, min), max);
}

LANE_FUNCTION f32x8 abs8(f32x8 a)
{
    return (f32x8)((i32x8)a & INT32_MAX);
}

// Bit i is lane i's sign.
LANE_FUNCTION uint32_t lane_bits(i32x8 mask)
{
#if defined(__AVX2__)
    return (uint32_t)_mm256_movemask_ps((f32x8)mask);
#elif defined(__x86_64__)
    return (uint32_t)(_mm_movemask_ps(low_half((f32x8)mask)) | _mm_movemask_ps(high_half((f32x8)mask)) << 4);
#elif defined(__wasm__)
    const halves x = {.whole_i = mask};
    return (uint32_t)(wasm_i32x4_bitmask(x.i[0]) | wasm_i32x4_bitmask(x.i[1]) << 4);
#else
    const halves x = {.whole_i = (mask >> 31) & (i32x8){1, 2, 4, 8, 16, 32, 64, 128}};
    return (uint32_t)vaddvq_s32((int32x4_t)(x.i[0] | x.i[1]));
#endif
}

// The inverse of lane_bits.
LANE_FUNCTION i32x8 lane_mask(uint32_t bits)
{
    return is_zero_i(~splat_i((int32_t)bits) & (i32x8){1, 2, 4, 8, 16, 32, 64, 128});
}

// Sums the lanes in one fixed order, so that every SIMD level rounds alike.
LANE_FUNCTION float sum8(f32x8 a)
{
    const f32x4 pairs = low_half(a) + high_half(a);
    return (pairs[0] + pairs[2]) + (pairs[1] + pairs[3]);
}

// Each lane gets its neighbour on the left. The first gets the last of `before`.
LANE_FUNCTION f32x8 from_left(f32x8 before, f32x8 a)
{
#ifdef __AVX2__
    return _mm256_permutevar8x32_ps(_mm256_blend_ps(a, before, 0x80),
                                    _mm256_setr_epi32(7, 0, 1, 2, 3, 4, 5, 6));
#else
    return join(SHUFFLE(high_half(before), low_half(a), 3, 4, 5, 6),
                SHUFFLE(low_half(a), high_half(a), 3, 4, 5, 6));
#endif
}

// Each lane gets its neighbour on the right. The last gets the first of `after`.
LANE_FUNCTION f32x8 from_right(f32x8 a, f32x8 after)
{
#ifdef __AVX2__
    return _mm256_permutevar8x32_ps(_mm256_blend_ps(a, after, 0x01),
                                    _mm256_setr_epi32(1, 2, 3, 4, 5, 6, 7, 0));
#else
    return join(SHUFFLE(low_half(a), high_half(a), 1, 2, 3, 4),
                SHUFFLE(high_half(a), low_half(after), 1, 2, 3, 4));
#endif
}

LANE_FUNCTION f32x4 even_lanes(f32x8 a)
{
    return SHUFFLE(low_half(a), high_half(a), 0, 2, 4, 6);
}

// Adds each even lane to the odd lane after it.
LANE_FUNCTION f32x4 pair_sums(f32x8 a)
{
    return even_lanes(a) + SHUFFLE(low_half(a), high_half(a), 1, 3, 5, 7);
}

// Turns (a, b, c, d) into (a, a, b, b, c, c, d, d).
LANE_FUNCTION f32x8 each_twice(f32x4 a)
{
    return join(SHUFFLE(a, a, 0, 0, 1, 1), SHUFFLE(a, a, 2, 2, 3, 3));
}

LANE_FUNCTION f32x8 sqrt8(f32x8 a)
{
#if defined(__AVX2__)
    return _mm256_sqrt_ps(a);
#elif defined(__x86_64__)
    return join(_mm_sqrt_ps(low_half(a)), _mm_sqrt_ps(high_half(a)));
#elif defined(__wasm__)
    return join((f32x4)wasm_f32x4_sqrt((v128_t)low_half(a)), (f32x4)wasm_f32x4_sqrt((v128_t)high_half(a)));
#else
    return join(vsqrtq_f32(low_half(a)), vsqrtq_f32(high_half(a)));
#endif
}

// Four fields of eight records, or eight records of four fields.
typedef struct quad {
    f32x8 x, y, z, w;
} quad;

// Transposes the low halves as one 4x4 matrix, and the high halves as another.
LANE_FUNCTION quad transpose_halves(quad in)
{
#ifdef __AVX2__
    const f32x8 a = _mm256_unpacklo_ps(in.x, in.y), b = _mm256_unpackhi_ps(in.x, in.y);
    const f32x8 c = _mm256_unpacklo_ps(in.z, in.w), d = _mm256_unpackhi_ps(in.z, in.w);
    return (quad){_mm256_shuffle_ps(a, c, 0x44), _mm256_shuffle_ps(a, c, 0xee), _mm256_shuffle_ps(b, d, 0x44),
                  _mm256_shuffle_ps(b, d, 0xee)};
#else
    const halves x = {in.x}, y = {in.y}, z = {in.z}, w = {in.w};
    halves out[4];
    for (int half = 0; half < 2; half++) {
        const f32x4 a = SHUFFLE(x.f[half], y.f[half], 0, 4, 1, 5),
                    b = SHUFFLE(x.f[half], y.f[half], 2, 6, 3, 7);
        const f32x4 c = SHUFFLE(z.f[half], w.f[half], 0, 4, 1, 5),
                    d = SHUFFLE(z.f[half], w.f[half], 2, 6, 3, 7);
        out[0].f[half] = SHUFFLE(a, c, 0, 1, 4, 5);
        out[1].f[half] = SHUFFLE(a, c, 2, 3, 6, 7);
        out[2].f[half] = SHUFFLE(b, d, 0, 1, 4, 5);
        out[3].f[half] = SHUFFLE(b, d, 2, 3, 6, 7);
    }
    return (quad){out[0].whole, out[1].whole, out[2].whole, out[3].whole};
#endif
}

// Loads eight records of four floats by index, and returns one vector for each field.
LANE_FUNCTION quad gather_quad(const f32x4 *records, const uint32_t index[LANES])
{
    return transpose_halves(
        (quad){join(records[index[0]], records[index[4]]), join(records[index[1]], records[index[5]]),
               join(records[index[2]], records[index[6]]), join(records[index[3]], records[index[7]])});
}

// The same for the four words at `offset` bytes in each of eight records, which need no alignment.
LANE_FUNCTION quad gather_quad_at(const void *const records[LANES], size_t offset)
{
    f32x4 r[LANES];
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++)
        memcpy(&r[lane], (const char *)records[lane] + offset, sizeof(f32x4));
    return transpose_halves((quad){join(r[0], r[4]), join(r[1], r[5]), join(r[2], r[6]), join(r[3], r[7])});
}

// Loads eight consecutive records of four floats, and returns one vector for each field.
LANE_FUNCTION quad load_quad(const void *records)
{
    f32x4 r[LANES];
    memcpy(r, records, sizeof r);
    return transpose_halves((quad){join(r[0], r[4]), join(r[1], r[5]), join(r[2], r[6]), join(r[3], r[7])});
}

LANE_FUNCTION void scatter_quad(f32x4 *records, const uint32_t index[LANES], quad fields)
{
    const quad rows = transpose_halves(fields);
    records[index[0]] = low_half(rows.x), records[index[4]] = high_half(rows.x);
    records[index[1]] = low_half(rows.y), records[index[5]] = high_half(rows.y);
    records[index[2]] = low_half(rows.z), records[index[6]] = high_half(rows.z);
    records[index[3]] = low_half(rows.w), records[index[7]] = high_half(rows.w);
}

LANE_FUNCTION void store_quad(f32x4 *records, quad fields)
{
    scatter_quad(records, (const uint32_t[LANES]){0, 1, 2, 3, 4, 5, 6, 7}, fields);
}

// Byte i is all ones where bit i of the eight is set.
LANE_FUNCTION uint64_t byte_mask(uint32_t bits)
{
    const uint64_t spread = (bits * UINT64_C(0x0101010101010101)) & UINT64_C(0x8040201008040201);
    return ((spread + UINT64_C(0x7f7f7f7f7f7f7f7f)) >> 7 & UINT64_C(0x0101010101010101)) * 0xff;
}

// Bit i is set where byte i of the eight is not zero.
LANE_FUNCTION uint32_t nonzero_bytes(uint64_t bytes)
{
    const uint64_t low7 = UINT64_C(0x7f7f7f7f7f7f7f7f);
    const uint64_t signs = (((bytes & low7) + low7) | bytes) & ~low7;
    return (uint32_t)((signs * UINT64_C(0x0002040810204081)) >> 56);
}
