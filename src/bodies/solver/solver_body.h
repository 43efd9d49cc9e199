// A body as the solver sees it.
//
// Its velocity is one vector of four floats, so that it is loaded and stored at once. Spin is held as the
// speed of the rim, in px/s, which takes the radius out of the contact equations. The rim of a shape is that
// of the disc with the same inertia (see body_rim_radius), so every rim responds twice as much as its centre.
// Position deltas and changes of velocity have the same layout, and make no use of the last element.
#pragma once

#include "bodies/solver/forces.h"

enum {
    MOTION_X,
    MOTION_Y,
    MOTION_RIM,
    MOTION_INVERSE_MASS
};

static inline vec linear_part(f32x4 motion)
{
    return (vec){motion[MOTION_X], motion[MOTION_Y]};
}

static inline float rim_part(f32x4 motion)
{
    return motion[MOTION_RIM];
}

static inline float solver_inverse_mass(const stepper *stepper, uint32_t index)
{
    return stepper->velocities.at[index][MOTION_INVERSE_MASS];
}

static inline float awake_rim_radius(const stepper *stepper, const body *body, uint32_t index)
{
    return body->flags & BODY_SHAPE ? stepper->stances.at[index].rim_radius : body->radius;
}

// Empties a band's list of solver bodies, and puts its ground body at rest.
static inline void reset_solver_bodies(const stepper *stepper, band *band)
{
    stepper->velocities.at[band->ground] = stepper->position_deltas.at[band->ground] =
        stepper->warm_starts.at[band->ground] = (f32x4){0};
    band->members.count = 0;
}

// What it takes to add bodies to the solver. A loop keeps a copy, which its stores cannot make stale.
typedef struct solver_entry {
    const stepper *stepper;
    body *bodies;
    f32x4 *velocities, *position_deltas, *warm_starts;
    f32x4 fall; // what gravity adds to a velocity in one substep
} solver_entry;

static inline solver_entry solver_entry_of(const stepper *stepper)
{
    const vec gravity = stepper->rules.gravity;
    return (solver_entry){stepper,
                          awake_set(stepper)->bodies.at,
                          stepper->velocities.at,
                          stepper->position_deltas.at,
                          stepper->warm_starts.at,
                          (f32x4){gravity.x, gravity.y, 0, 0} * stepper->substep_seconds};
}

// Adds an awake body to the solver as a member of this band, unless some band has already added it.
LANE_FUNCTION void enter_solver(const solver_entry *entry, band *band, uint32_t index)
{
    body *body = &entry->bodies[index];
    if (body->flags & BODY_IN_SOLVER)
        return;
    float radius = body->radius;
    f32x4 gain = entry->fall;
    if (body->flags & (BODY_HAS_FORCES | BODY_KINEMATIC | BODY_SHAPE)) {
        const body_forces external = consume_forces(entry->stepper, body);
        radius = awake_rim_radius(entry->stepper, body, index);
        gain = (f32x4){external.linear.x, external.linear.y, external.angular * radius, 0} *
               entry->stepper->substep_seconds;
    }
    body->flags |= BODY_IN_SOLVER;
    body->cached_count = 0;
    band->members.at[band->members.count++] = index;
    entry->velocities[index] =
        (f32x4){body->velocity.x, body->velocity.y, body->spin * radius, body->inverse_mass};
    entry->position_deltas[index] = (f32x4){0};
    entry->warm_starts[index] = gain;
}

static inline void add_solver_body(const stepper *stepper, band *band, uint32_t index)
{
    const solver_entry entry = solver_entry_of(stepper);
    enter_solver(&entry, band, index);
}
