#include "base/check.h"

// Points may lie well outside any world, but must stay clear of overflow in 32-bit pixel arithmetic.
static const double MAX_COORDINATE = 1e8; // px

void sl_set_range_message(const char *name, double value, double min, double max)
{
    sl_set_message("%s is %.7g, not from %.7g to %.7g", name, value, min, max);
}

silt_status sl_check_point(const char *name, silt_point point)
{
    TRY(sl_check_range(name, point.x, -MAX_COORDINATE, MAX_COORDINATE));
    return sl_check_range(name, point.y, -MAX_COORDINATE, MAX_COORDINATE);
}

silt_status sl_check_vec(const char *name, silt_vec vec, double max)
{
    TRY(sl_check_range(name, vec.x, -max, max));
    return sl_check_range(name, vec.y, -max, max);
}
