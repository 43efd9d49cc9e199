#include "terrain/overlap.h"

#include "terrain/row_scan.h"

// Steps through the rows from the middle outward: 0, -1, 1, -2, 2 and so on.
static int32_t next_row_outward(int32_t row)
{
    return row < 0 ? -row : -row - 1;
}

bool sl_terrain_overlaps(const terrain *terrain, mask_kind mask, position center, float radius, cell *pixel)
{
    if (!sl_terrain_may_have(terrain, 1U << mask, box_around(center, radius)))
        return false;
    const cell center_pixel = position_pixel(center);
    const vec subpixel = position_fraction(center);
    for (int32_t row = 0; (float)(row < 0 ? -row : row) < radius + 1; row = next_row_outward(row)) {
        const float half_width_squared = square(radius) - square(axis_offset(row, subpixel.y));
        if (half_width_squared <= 0)
            continue;
        const int32_t end = -floor_i(-subpixel.x - sqrtf(half_width_squared));
        for (int32_t x = floor_i(subpixel.x - sqrtf(half_width_squared)); x < end; x += 64) {
            const uint64_t bits =
                terrain_bits(terrain, mask, center_pixel.x + x, center_pixel.y + row) & bit_span(0, end - x);
            if (bits) {
                *pixel = (cell){center_pixel.x + x + lowest_bit(bits), center_pixel.y + row};
                return true;
            }
        }
    }
    return false;
}

bool sl_terrain_nearest_open(const terrain *terrain, cell from, int32_t reach, cell *open)
{
    int32_t best = reach * reach + 1;
    // Rows are tried from the middle outward, the upper one first, so the upper pixel wins a tie.
    for (int32_t row = 0; row * row < best; row = next_row_outward(row)) {
        for (int32_t first = -reach; first <= reach; first += 64) {
            const uint64_t bits = ~terrain_bits(terrain, MASK_SOLID, from.x + first, from.y + row);
            const uint64_t left = bits & bit_span(0, -first), right = bits & ~left;
            const int32_t sides[2] = {left ? first + highest_bit(left) : reach + 1,
                                      right ? first + lowest_bit(right) : reach + 1};
            for (int side = 0; side < 2; side++) {
                const int32_t distance_squared = sides[side] * sides[side] + row * row;
                if (distance_squared < best) {
                    best = distance_squared;
                    *open = (cell){from.x + sides[side], from.y + row};
                }
            }
        }
    }
    return best <= reach * reach;
}
