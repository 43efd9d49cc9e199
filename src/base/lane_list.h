// Finding lanes, and turning a mask of them into a list of indices without a branch.
#pragma once

#include "base/lanes.h"
#include "base/maths.h"

LANE_FUNCTION i32x8 equal_i(i32x8 a, i32x8 b)
{
#ifdef __AVX2__
    return a == b;
#else
    return is_zero_i(a ^ b);
#endif
}

// Writes `first` plus the number of each lane in `bits` to a list, and returns how many those are. It may
// overwrite eight entries, whatever their number.
LANE_FUNCTION uint32_t list_lanes(uint32_t *list, uint32_t bits, uint32_t first)
{
    static const i32x4 SET_BITS[16] = {{0},    {0},       {1},       {0, 1},      {2},    {0, 2},
                                       {1, 2}, {0, 1, 2}, {3},       {0, 3},      {1, 3}, {0, 1, 3},
                                       {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    const i32x4 low = SET_BITS[bits & 15] + (int32_t)first;
    const i32x4 high = SET_BITS[bits >> 4] + (int32_t)first + 4;
    memcpy(list, &low, sizeof low);
    memcpy(list + count_bits(bits & 15), &high, sizeof high);
    return (uint32_t)count_bits(bits);
}
