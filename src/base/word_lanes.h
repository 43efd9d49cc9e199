// Four words of 64 bits at once, such as four rows of a mask.
#pragma once

#include "base/lanes.h"

typedef uint64_t u64x4 __attribute__((vector_size(32), aligned(32)));

// The words that have their lowest 0 to 64 bits set. Looking them up needs no branch for the last.
extern const uint64_t sl_low_bits[65];

// Returns the bits from each of `firsts` on, which lie from 0 to 64. It takes the low half of them, or the
// high.
LANE_FUNCTION u64x4 bits_from(i32x8 firsts, int half)
{
    const i32x4 four = (i32x4)(half ? high_half((f32x8)firsts) : low_half((f32x8)firsts));
#ifdef __AVX2__
    return (u64x4)_mm256_sllv_epi64(_mm256_set1_epi64x(-1), _mm256_cvtepu32_epi64((__m128i)four));
#else
    return ~(u64x4){sl_low_bits[four[0]], sl_low_bits[four[1]], sl_low_bits[four[2]], sl_low_bits[four[3]]};
#endif
}

// The same for the bits from `firsts` up to `ends`.
LANE_FUNCTION u64x4 bit_spans(i32x8 firsts, i32x8 ends, int half)
{
    return bits_from(firsts, half) & ~bits_from(ends, half);
}

// Loads and stores need no alignment.
LANE_FUNCTION u64x4 load_words(const uint64_t *from)
{
    u64x4 words;
    memcpy(&words, from, sizeof words);
    return words;
}

LANE_FUNCTION void store_words(uint64_t *to, u64x4 words)
{
    memcpy(to, &words, sizeof words);
}
