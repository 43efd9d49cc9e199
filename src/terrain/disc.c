#include "terrain/disc.h"

// Without SSE4, floor() is a call.
static int32_t round_down(double value)
{
    const int32_t whole = (int32_t)value;
    return whole - (value < whole);
}

box sl_disc_row(disc disc, int32_t y)
{
    const double dy = y + 0.5 - disc.center.y;
    const double half_squared = (double)disc.radius * (double)disc.radius - dy * dy;
    if (half_squared < 0)
        return (box){0};
    const double half = sqrt(half_squared);
    const int32_t first = -round_down(-(disc.center.x - half - 0.5)); // rounds up
    const int32_t last = round_down(disc.center.x + half - 0.5);
    return (box){first, y, last + 1, y + 1};
}

box sl_disc_bounds(disc disc)
{
    return box_around(position_from_point(disc.center), disc.radius);
}
