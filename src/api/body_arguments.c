// Reading and checking the definitions of bodies that callers give.
#include "api/body_arguments.h"

#include "bodies/store/body_def.h"

// A body lives on beyond an open edge until its rim has left too, so it may be put back there. It may also
// stay where it is, whatever its new radius. `present` is null for a new body.
static silt_status check_position(const silt_world *world, const silt_body_def *def, const body *present)
{
    const silt_point at = def->position, now = present ? position_to_point(present->at) : at;
    if (present && at.x == now.x && at.y == now.y)
        return SILT_OK;
    const box walls = world->terrain.enclosure;
    if (world->terrain.leaky && at.x >= walls.x0 && at.x <= walls.x1 && at.y >= walls.y0 &&
        at.y <= walls.y1 && sl_check_point("position", at) == SILT_OK &&
        !is_out_of_bounds(&world->terrain, &(body){.at = position_from_point(at), .radius = def->radius}))
        return SILT_OK;
    TRY(sl_check_range("the position's x", at.x, 0, world->config.width));
    return sl_check_range("the position's y", at.y, 0, world->config.height);
}

silt_status sl_check_motion(const silt_world *world, const silt_body_def *def, const body *present)
{
    TRY(check_position(world, def, present));
    TRY(sl_check_vec("velocity", def->velocity, SILT_MAX_SPEED));
    TRY(sl_check_range("angle", def->angle, -MAX_ANGLE, MAX_ANGLE));
    return sl_check_range("spin", def->spin, -SILT_MAX_SPEED, SILT_MAX_SPEED);
}

silt_status sl_read_body_def(const silt_world *world, const void *given, const body *present, bool has_shape,
                             silt_body_def *def)
{
    *def = sl_default_body_def;
    TRY(sl_struct_in("def", def, sizeof *def, given));
    if (has_shape && def->type == SILT_BODY_PROJECTILE)
        return FAIL(SILT_ERROR_ARGUMENT, "a shape cannot be a projectile");
    if (has_shape)
        def->radius = present ? min_f(present->radius, SILT_MAX_RADIUS) : SILT_MIN_RADIUS;
    TRY(sl_check_body_settings(def));
    return sl_check_motion(world, def, present);
}
