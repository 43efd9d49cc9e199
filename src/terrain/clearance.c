#include "terrain/clearance.h"

#include "terrain/row_scan.h"

// Pixels that stop a circle within this many px of each other count as equally high. The circle then rests on
// the one most directly under it.
static const float SAME_HEIGHT = 0.01F;

// Finds the solid pixel of row `pixel->y` that is nearest to a centre, and sets `pixel->x`. Returns the
// horizontal distance, or -1 if it is not under `reach` px.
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
                         cell *touched)
{
    const float subpixel = position_fraction(center).y;
    // A row counts as below the centre if its middle is below it.
    for (int32_t row = (subpixel > 0.5F) - (side < 0);; row += side) {
        const float ahead = side > 0 ? (float)row - subpixel : subpixel - (float)row - 1;
        if (ahead - radius >= max + SAME_HEIGHT)
            return max;
        cell pixel = {0, position_pixel(center).y + row};
        const float horizontal = nearest_in_row(terrain, center, radius, &pixel);
        const float travel = ahead - sqrtf(max_f(square(radius) - square(horizontal), 0));
        if (horizontal >= 0 && travel < max + SAME_HEIGHT) {
            max = min_f(max, travel);
            *touched = pixel;
        }
    }
}

vertical_clearance sl_terrain_vertical_clearance(const terrain *terrain, position center, float radius,
                                                 float reach)
{
    vertical_clearance room = {0};
    cell ceiling_pixel;
    room.floor = free_travel(terrain, center, radius, 1, reach + 1, &room.support);
    room.ceiling = -free_travel(terrain, center, radius, -1, reach + 1, &ceiling_pixel);
    return room;
}
