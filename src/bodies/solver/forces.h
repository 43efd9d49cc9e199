// Gravity, applied forces and damping.
#pragma once

#include "bodies/solver/stepper.h"

// What gravity, applied forces and damping do to a body in one step.
typedef struct body_forces {
    vec linear;    // px/s^2
    float angular; // rad/s^2
    vec velocity;  // this and the spin are the body's own after damping, from which it accelerates
    float spin;
} body_forces;

static inline body_forces forces_on(const stepper *stepper, const body *body)
{
    if (!(body->flags & (BODY_HAS_FORCES | BODY_KINEMATIC)))
        return (body_forces){stepper->rules.gravity, 0, body->velocity, body->spin};
    if (body->flags & BODY_KINEMATIC)
        return (body_forces){{0, 0}, 0, body->velocity, body->spin};
    const cold_data *cold = &stepper->bodies->cold.at[body->slot];
    const float seconds = stepper->rules.seconds, max = SILT_MAX_SPEED / seconds;
    const vec weight = vec_scale(stepper->rules.gravity, cold->gravity_scale);
    return (body_forces){vec_clamp(vec_add_scaled(weight, cold->force, body->inverse_mass), max),
                         clamp_f(cold->torque * body_inverse_inertia(stepper->bodies, body), -max, max),
                         vec_scale(body->velocity, 1 / (1 + cold->damping * seconds)),
                         body->spin / (1 + cold->spin_damping * seconds)};
}

// Clears the forces that were applied to a body for this step.
static inline void clear_forces(const stepper *stepper, body *body)
{
    if ((body->flags & (BODY_HAS_FORCES | BODY_KINEMATIC)) != BODY_HAS_FORCES)
        return;
    cold_data *cold = &stepper->bodies->cold.at[body->slot];
    cold->force = (vec){0, 0};
    cold->torque = 0;
    body->flags &= (uint16_t)~BODY_AFLOAT;
    if (!has_forces_or_damping(cold))
        body->flags &= (uint16_t)~BODY_HAS_FORCES;
}

// Returns a body's forces. It also applies the step's damping and clears the forces, so it must be called at
// most once a step for each body.
static inline body_forces consume_forces(const stepper *stepper, body *body)
{
    const body_forces forces = forces_on(stepper, body);
    body->velocity = forces.velocity;
    body->spin = forces.spin;
    clear_forces(stepper, body);
    return forces;
}
