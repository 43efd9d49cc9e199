// Walkers: characters that walk over rough terrain and stand on other bodies.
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

// Finds the body, if any, under each walker that is not on the terrain. It runs after all bodies have moved.
void sl_find_ground_bodies(struct stepper *stepper);

// How a body is about to move, if nothing stops it.
typedef struct body_intent {
    vec velocity;
    float wading; // as in silt_gait; 1 for any other body
    bool on_foot; // it is a walker on the terrain, and the rest apply
    float step;   // px that it can step up
    float ankle;  // px under its centre, below which it steps onto what it meets
} body_intent;

body_intent sl_body_intent(const bodies *bodies, const body *body, const step_rules *rules);

// True if a walker is off the ground and is pressing against terrain in the direction that it wants to go.
bool sl_walker_seeks_bank(const bodies *bodies, const body *body);

// Has such a walker, which lies `depth` px deep in liquid, spring up onto the bank if that is low enough.
void sl_walker_climb_bank(const bodies *bodies, body *body, const step_rules *rules, float depth);
