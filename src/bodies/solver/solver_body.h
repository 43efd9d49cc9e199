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

// Adds an awake body to the solver as a member of this band, unless some band has already added it.
static inline __attribute__((always_inline)) void add_solver_body(const stepper *stepper, band *band,
                                                                  uint32_t index)
{
    body *body = &awake_set(stepper)->bodies.at[index];
    if (body->flags & BODY_IN_SOLVER)
        return;
    const body_forces external = consume_forces(stepper, body);
    body->flags |= BODY_IN_SOLVER;
    body->cached_count = 0;
    band->members.at[band->members.count++] = index;
    const float radius = awake_rim_radius(stepper, body, index);
    stepper->velocities.at[index] =
        (f32x4){body->velocity.x, body->velocity.y, body->spin * radius, body->inverse_mass};
    stepper->position_deltas.at[index] = (f32x4){0};
    stepper->warm_starts.at[index] =
        (f32x4){external.linear.x, external.linear.y, external.angular * radius, 0} *
        stepper->substep_seconds;
}
