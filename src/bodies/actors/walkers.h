// Walkers: characters that walk over rough terrain.
#pragma once

#include "bodies/store/bodies.h"

struct intended_move;

extern const silt_gait sl_default_gait;

static inline void walker_set_gait(walker *walker, const silt_gait *gait)
{
    walker->step_height = gait->step_height;
    walker->slope_limit = gait->slope_limit;
    walker->acceleration = gait->acceleration;
    walker->air_acceleration = gait->air_acceleration;
    walker->wading = gait->wading;
}

// Adds a walker component with the default gait if the body lacks one, and marks the walker as airborne.
// There must be room for the component.
void sl_walker_attach(bodies *bodies, uint32_t slot);

// Accelerates each awake walker toward the speed that it wants. It runs before contacts are found.
void sl_steer_walkers(struct stepper *stepper);

// Moves a walker after the solver, in place of sl_move_through_terrain.
void sl_move_walker(const struct stepper *stepper, body *body, struct intended_move intent);
