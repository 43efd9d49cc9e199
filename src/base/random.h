// Counter-based random numbers. Each is a hash of a key and a place, so it does not matter which thread asks,
// or in what order.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A bijection in which every input bit affects every output bit.
static inline uint64_t hash_mix(uint64_t value)
{
    value = (value ^ (value >> 32)) * UINT64_C(0xd6e8feb86659fd93);
    value = (value ^ (value >> 32)) * UINT64_C(0xd6e8feb86659fd93);
    return value ^ (value >> 32);
}

// Folds a value into a key or a running hash.
static inline uint64_t hash_join(uint64_t key, uint64_t value)
{
    return hash_mix(hash_mix(key + UINT64_C(0x9e3779b97f4a7c15)) ^ value);
}

static inline uint64_t random_at(uint64_t key, int32_t x, int32_t y)
{
    return hash_mix(key ^ ((uint64_t)(uint32_t)y << 32 | (uint32_t)x));
}

// A probability, in steps of 2^-31.
typedef uint32_t chance;

static inline chance chance_of(float probability)
{
    return probability >= 1 ? 0x80000000U : (chance)(probability * 0x1p31F);
}

// Returns true with the given probability. It uses the high half of `random`, and leaves the low half for
// other choices.
static inline bool happens(chance chance, uint64_t random)
{
    return random >> 33 < chance;
}

// Returns a number from -1 to 1, made from the low 16 bits of `random`.
static inline float random_signed(uint64_t random)
{
    return (float)(random & 0xffff) / 32767.5F - 1;
}
