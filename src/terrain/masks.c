#include "terrain/masks.h"

#include "base/lanes.h"

uint64_t sl_bit_plane(const uint8_t bytes[TILE], int plane)
{
    uint64_t bits = 0;
    for (int32_t x = 0; x < TILE; x += 8) {
        uint64_t eight;
        memcpy(&eight, bytes + x, sizeof eight);
        bits |= ((eight >> plane & UINT64_C(0x0101010101010101)) * UINT64_C(0x0102040810204080)) >> 56 << x;
    }
    return bits;
}

uint64_t sl_summarize(const uint64_t rows[TILE])
{
    uint64_t summary = 0;
    for (int32_t top = 0; top < TILE; top += SUBCELL) {
        uint64_t any = 0;
        for (int32_t y = top; y < top + SUBCELL; y++)
            any |= rows[y];
        summary |= (uint64_t)nonzero_bytes(any) << top;
    }
    return summary;
}
