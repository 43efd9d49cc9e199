#include "terrain/clearance.h"

#include "terrain/row_scan.h"

// Of pixels that stop a circle within this many px of each other, it rests on the one most squarely under it.
static const float SAME_HEIGHT = 0.01F;

// The nearest solid pixel to a centre in one row, within `reach` px along it. Gives how far aside it is, or
// -1.
static float nearest_in_row(const terrain *terrain, position center, float reach, cell *pixel)
{
    const int32_t x = position_pixel(center).x;
    const float subpixel = position_fraction(center).x;
    const int32_t right = solid_to_right(terrain, x, pixel->y, floor_i(subpixel + reach));
    const int32_t left = right == 0 ? -1 : solid_to_left(terrain, x, pixel->y, -floor_i(subpixel - reach));
    const float to_right = right < 0 ? INFINITY : -axis_offset(right, subpixel);
    const float to_left = left < 0 ? INFINITY : axis_offset(-left, subpixel);
    pixel->x = to_left < to_right ? x - left : x + right;
    return min_f(to_left, to_right) < reach ? min_f(to_left, to_right) : -1;
}

// How far a circle can move along y, down for a `side` of 1 and up for -1, up to `max` px.
static float free_travel(const terrain *terrain, position center, float radius, int32_t side, float max,
                         cell *met)
{
    const float subpixel = position_fraction(center).y;
    // A row is on the side that its middle is on.
    for (int32_t row = (subpixel > 0.5F) - (side < 0);; row += side) {
        const float ahead = side > 0 ? (float)row - subpixel : subpixel - (float)row - 1;
        if (ahead - radius >= max + SAME_HEIGHT)
            return max;
        cell pixel = {0, position_pixel(center).y + row};
        const float aside = nearest_in_row(terrain, center, radius, &pixel);
        const float travel = ahead - sqrtf(max_f(square(radius) - square(aside), 0));
        if (aside >= 0 && travel < max + SAME_HEIGHT)
            max = min_f(max, travel), *met = pixel;
    }
}

vertical_clearance sl_terrain_vertical_clearance(const terrain *terrain, position center, float radius,
                                                 float reach)
{
    vertical_clearance room = {0};
    cell roof;
    room.floor = free_travel(terrain, center, radius, 1, reach + 1, &room.support);
    room.ceiling = -free_travel(terrain, center, radius, -1, reach + 1, &roof);
    return room;
}
