#include "terrain/clearance.h"

#include "terrain/row_scan.h"

// Pixels that stop a circle within this many px of each other count as equally high. The circle then rests on
// the one most directly under it.
static const float SAME_HEIGHT = 0.01F;

// Finds the solid pixel of a scan's row that is nearest to a centre, which lies `subpixel` px into its own.
// Returns the horizontal distance, or -1 if it is not under `reach` px.
static float nearest_in_row(const row_scan *scan, int32_t row, float subpixel, float reach, cell *pixel)
{
    const int32_t furthest = (int32_t)reach + 1;
    const int32_t right = scan_right(scan, row, furthest), left = scan_left(scan, row, furthest);
    const float to_right = -axis_offset(right, subpixel), to_left = axis_offset(-left, subpixel);
    *pixel = (cell){to_left < to_right ? scan->x - left : scan->x + right, scan->top + row};
    return min_f(to_left, to_right) < reach ? min_f(to_left, to_right) : -1;
}

// How far a circle can move along y, down for a `side` of 1 and up for -1, up to `max` px.
static float free_travel(const terrain *terrain, position center, float radius, int32_t side, float max,
                         cell *touched)
{
    const vec subpixel = position_fraction(center);
    const cell center_pixel = position_pixel(center);
    const int32_t count = (int32_t)min_f(radius + max_f(max, 0) + 2, WINDOW_HEIGHT);
    row_scan scan;
    scan.top = INT32_MAX; // no row has been read
    // A row counts as below the centre if its middle is below it.
    for (int32_t row = (subpixel.y > 0.5F) - (side < 0);; row += side) {
        const float ahead = side > 0 ? (float)row - subpixel.y : subpixel.y - (float)row - 1;
        if (ahead - radius >= max + SAME_HEIGHT)
            return max;
        const int32_t y = center_pixel.y + row;
        if (y < scan.top || y >= scan.top + count)
            open_row_scan(&scan, terrain, (cell){center_pixel.x, side > 0 ? y : y + 1 - count}, count,
                          radius);
        if (!(scan.occupied >> (y - scan.top) & 1))
            continue;
        cell pixel;
        const float horizontal = nearest_in_row(&scan, y - scan.top, subpixel.x, radius, &pixel);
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
