// Soft constraints, which remove an error as a damped spring would.
#pragma once

#include "base/maths.h"

// The coefficients of a soft constraint. `bias_rate`, in 1/s, turns its error into a bias velocity.
typedef struct softness {
    float bias_rate, mass_scale, impulse_scale;
} softness;

// In cycles per substep. A stiffer spring than this is not stable.
#define STIFFEST_SPRING 0.25F

// Returns the coefficients of a spring whose frequency is `cycles` per substep.
static inline softness make_softness(float cycles, float damping_ratio, float substep_seconds)
{
    const float omega = 2 * PI * cycles, stiffness = omega * (2 * damping_ratio + omega);
    return (softness){.bias_rate = omega / (2 * damping_ratio + omega) / substep_seconds,
                      .mass_scale = stiffness / (1 + stiffness),
                      .impulse_scale = 1 / (1 + stiffness)};
}
