// Turning a vector of a body's local frame into the world's.
#pragma once

#include "base/maths.h"

// Returns a joint's lever arm: its offset, rotated by the body's angle.
static inline vec joint_arm(vec offset, float angle)
{
    if (offset.x == 0 && offset.y == 0)
        return offset;
    const vec turn = vec_from_angle(angle);
    return vec_add_scaled(vec_scale(offset, turn.x), vec_perp(offset), turn.y);
}
