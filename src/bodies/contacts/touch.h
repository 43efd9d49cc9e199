// When and where two moving circles first touch.
#pragma once

#include "base/maths.h"

// Two bodies are tangled if their centres are nearer than this fraction of their summed radii. They do not
// bounce and are not warm started, because either would throw them apart.
#define DEEP_OVERLAP 0.5F

// A time that is later than the end of any step.
#define NEVER_TOUCHES INFINITY

// Returns the fraction of `move` at which two circles first touch, which may exceed 1. `offset` leads from
// the first centre to the second, `move` is the second's displacement as the first sees it, and `radii` is
// the sum of their radii. Circles that overlap touch at once, unless they are parting.
static inline float time_of_touch(vec offset, vec move, float radii)
{
    const float closing = -vec_dot(offset, move), gap = vec_dot(offset, offset) - square(radii);
    if (closing <= 0)
        return NEVER_TOUCHES;
    // This form of the discriminant does not cancel when the circles are small and far apart.
    const float discriminant = vec_dot(move, move) * square(radii) - square(vec_dot(vec_perp(offset), move));
    return discriminant > 0 ? max_f(gap, 0) / (closing + sqrtf(discriminant)) : NEVER_TOUCHES;
}

// A quick test without branches. It is true whenever time_of_touch is at most `end`, and seldom otherwise.
static inline bool may_touch_within(vec offset, vec move, float radii, float end)
{
    // The circles close most quickly at the start.
    const float closing = -vec_dot(offset, move), gap = vec_dot(offset, offset) - square(radii);
    const float discriminant = vec_dot(move, move) * square(radii) - square(vec_dot(vec_perp(offset), move));
    return min_f(min_f(closing, discriminant), 2 * closing * end - gap) >= 0;
}

// Returns the fraction of `move`, from 0 to `end`, at which the centres are nearest.
static inline float time_of_closest_approach(vec offset, vec move, float end)
{
    const float closing = -vec_dot(offset, move), squared = vec_dot(move, move);
    return closing >= end * squared ? end : max_f(closing, 0) / squared;
}
