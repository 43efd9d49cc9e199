// What a walker's gait allows.
#pragma once

#include "bodies/store/bodies.h"

enum {
    WALKERS_PER_BLOCK = 256 // enough to be worth a dispatch
};

// Cosines are compared with this much slack, so that a slope exactly at the limit is walkable.
#define SLOPE_TOLERANCE 1e-4F

// Returns the cosine and the sine of the slope limit, as x and y.
static inline vec slope_of(const walker *walker)
{
    return vec_from_angle(walker->slope_limit * PI / 180);
}

static inline bool is_walkable(const walker *walker, vec normal)
{
    return -normal.y >= slope_of(walker).x - SLOPE_TOLERANCE;
}

// Moves `value` toward `goal` by at most `max`.
static inline float approach(float value, float goal, float max)
{
    return value + clamp_f(goal - value, -max, max);
}
