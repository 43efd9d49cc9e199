// Comparing 64 bytes at once. Each comparison returns a word with a bit for each byte.
#pragma once

#include "base/lane_list.h"
#include "base/word_lanes.h"

typedef int8_t i8x16 __attribute__((vector_size(16)));
typedef uint64_t u64x2 __attribute__((vector_size(16)));

// The bytes are held in the widest vectors that the SIMD level has.
#ifdef __AVX2__
typedef int8_t byte_vector __attribute__((vector_size(32)));
#else
typedef i8x16 byte_vector;
#endif

enum {
    BYTE_VECTORS = 64 / sizeof(byte_vector)
};

typedef struct bytes64 {
    byte_vector parts[BYTE_VECTORS];
} bytes64;

// Bit i is the sign of byte i, which must be all ones or all zeros.
LANE_FUNCTION uint64_t byte_bits(byte_vector mask)
{
#if defined(__AVX2__)
    return (uint32_t)_mm256_movemask_epi8((__m256i)mask);
#elif defined(__x86_64__)
    return (uint32_t)_mm_movemask_epi8((__m128i)mask);
#elif defined(__wasm__)
    return wasm_i8x16_bitmask((v128_t)mask);
#else
    const uint8x16_t weights =
        (uint8x16_t)(mask & (i8x16){1, 2, 4, 8, 16, 32, 64, -128, 1, 2, 4, 8, 16, 32, 64, -128});
    return vaddv_u8(vget_low_u8(weights)) | (uint64_t)vaddv_u8(vget_high_u8(weights)) << 8;
#endif
}

LANE_FUNCTION bytes64 load_bytes(const void *from)
{
    bytes64 bytes;
    for (size_t i = 0; i < BYTE_VECTORS; i++)
        memcpy(&bytes.parts[i], (const char *)from + i * sizeof(byte_vector), sizeof(byte_vector));
    return bytes;
}

// Loads eight groups of eight bytes that lie `stride` bytes apart.
LANE_FUNCTION bytes64 gather_bytes(const uint8_t *first, size_t stride)
{
    u64x2 pairs[4];
    for (size_t i = 0; i < 4; i++) {
        uint64_t low, high;
        memcpy(&low, first + 2 * i * stride, sizeof low);
        memcpy(&high, first + (2 * i + 1) * stride, sizeof high);
        pairs[i] = (u64x2){low, high};
    }
#ifdef __AVX2__
    return (bytes64){{(byte_vector)join((f32x4)pairs[0], (f32x4)pairs[1]),
                      (byte_vector)join((f32x4)pairs[2], (f32x4)pairs[3])}};
#else
    return (bytes64){{(i8x16)pairs[0], (i8x16)pairs[1], (i8x16)pairs[2], (i8x16)pairs[3]}};
#endif
}

// Views two vectors of eight lanes as their bytes.
LANE_FUNCTION bytes64 bytes_of_lanes(u32x8 low, u32x8 high)
{
    const union {
        u32x8 lanes[2];
        bytes64 bytes;
    } both = {{low, high}};
    return both.bytes;
}

LANE_FUNCTION uint64_t matching_bytes(bytes64 a, bytes64 b)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < BYTE_VECTORS; i++)
        bits |= byte_bits((byte_vector)(a.parts[i] == b.parts[i])) << i * sizeof(byte_vector);
    return bits;
}

LANE_FUNCTION uint64_t bytes_equal_to(bytes64 a, uint32_t value)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < BYTE_VECTORS; i++)
        bits |= byte_bits((byte_vector)(a.parts[i] == (int8_t)value)) << i * sizeof(byte_vector);
    return bits;
}

// Takes the bytes as signed.
LANE_FUNCTION uint64_t bytes_above(bytes64 a, int32_t value)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < BYTE_VECTORS; i++)
        bits |= byte_bits((byte_vector)(a.parts[i] > (int8_t)value)) << i * sizeof(byte_vector);
    return bits;
}

// Returns the mask of lanes for one of the eight bytes of a word. With a constant `group` it is quicker than
// lane_mask, because four groups share one broadcast.
LANE_FUNCTION i32x8 group_mask(uint64_t bits, int32_t group)
{
    const u32x8 places = (u32x8){1, 2, 4, 8, 16, 32, 64, 128} << group % 4 * LANES;
    return is_zero_i(splat_i((int32_t)(uint32_t)(~bits >> group / 4 * 32)) & (i32x8)places);
}
