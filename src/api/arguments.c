// Checks the arguments that several files of the API take.
#include "api/arguments.h"

enum {
    // px. A rectangle may lie far outside the world, but sums of its coordinates must not overflow 32 bits.
    MAX_RECT_COORDINATE = 100000000
};

// px. A circle of this radius covers the largest world from well outside it.
static const double MAX_CIRCLE_RADIUS = 4.0 * SILT_MAX_WORLD_SIZE;

silt_status sl_check_pitch(size_t pitch, int32_t width, size_t pixel_size)
{
    if (pitch < (size_t)width * pixel_size)
        return FAIL(SILT_ERROR_ARGUMENT, "pitch is %zu bytes, less than a row of %d pixels", pitch, width);
    return SILT_OK;
}

silt_status sl_check_rect(silt_rect rect)
{
    TRY(sl_check_range("the rectangle's x", rect.x, -MAX_RECT_COORDINATE, MAX_RECT_COORDINATE));
    TRY(sl_check_range("the rectangle's y", rect.y, -MAX_RECT_COORDINATE, MAX_RECT_COORDINATE));
    TRY(sl_check_range("the rectangle's width", rect.width, 0, MAX_RECT_COORDINATE));
    return sl_check_range("the rectangle's height", rect.height, 0, MAX_RECT_COORDINATE);
}

silt_status sl_check_in_world(const silt_world *world, const char *name, silt_point point)
{
    TRY(sl_check_range(name, point.x, 0, world->config.width));
    return sl_check_range(name, point.y, 0, world->config.height);
}

silt_status sl_check_circle(silt_point center, float radius)
{
    TRY(sl_check_point("center", center));
    return sl_check_range("radius", radius, 0, MAX_CIRCLE_RADIUS);
}

silt_status sl_find_body(const silt_world *world, silt_body id, uint32_t *slot)
{
    *slot = bodies_slot(&world->bodies, id);
    if (*slot != NO_SLOT)
        return SILT_OK;
    return FAIL(SILT_ERROR_STALE, "body %#llx does not exist: it is null or was removed",
                (unsigned long long)id);
}

silt_status sl_find_optional_body(const silt_world *world, silt_body id, uint32_t *slot)
{
    *slot = NO_SLOT;
    return id ? sl_find_body(world, id, slot) : SILT_OK;
}
