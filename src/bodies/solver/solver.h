// The stages of one substep, in order. In the kernels each block is a band, and the context is the stepper.
#pragma once

#include "bodies/solver/stepper.h"

// Integrates the velocities of some solver bodies, and warm starts their contacts and joints.
//
// Warm starting applies the last substep's impulses again. Together with gravity and forces, those impulses
// are all that changed a body's velocity in that substep. So it is enough to repeat the change, and no
// contact has to be visited.
static inline void accelerate_bodies(const stepper *stepper, index_array bodies, bool first_substep)
{
    f32x4 *velocities = stepper->velocities.at, *warm_starts = stepper->warm_starts.at;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < bodies.count; i++) {
        const uint32_t body = bodies.at[i];
        const f32x4 velocity = velocities[body];
        velocities[body] = velocity + (first_substep ? warm_starts[body] : velocity - warm_starts[body]);
        warm_starts[body] = velocity;
    }
}

// Solves the contacts along their normals, with a bias that pushes overlaps apart.
DECLARE_KERNEL(sl_solve_band);

// Integrates the position deltas of some solver bodies.
static inline void move_bodies(const stepper *stepper, index_array bodies)
{
    f32x4 *position_deltas = stepper->position_deltas.at;
    const f32x4 *velocities = stepper->velocities.at;
    const float seconds = stepper->substep_seconds;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < bodies.count; i++)
        position_deltas[bodies.at[i]] += velocities[bodies.at[i]] * seconds;
}

// Solves the contacts again without the bias, and applies friction and rolling resistance.
DECLARE_KERNEL(sl_relax_band);
