// Gravity, applied forces and damping.
#pragma once

#include "bodies/solver/stepper.h"

// The acceleration that gravity and applied forces give a body throughout a step.
typedef struct body_acceleration {
    vec linear;    // px/s^2
    float angular; // rad/s^2
} body_acceleration;

// Returns a body's acceleration. It also applies the step's damping and clears the body's forces, so it must
// be called exactly once a step for each body.
static inline body_acceleration consume_forces(const stepper *stepper, body *body)
{
    if (!(body->flags & (BODY_HAS_FORCES | BODY_KINEMATIC)))
        return (body_acceleration){stepper->rules.gravity, 0};
    if (body->flags & BODY_KINEMATIC)
        return (body_acceleration){{0, 0}, 0};
    cold_data *cold = &stepper->bodies->cold.at[body->slot];
    const float seconds = stepper->rules.seconds, max = SILT_MAX_SPEED / seconds;
    const vec weight = vec_scale(stepper->rules.gravity, cold->gravity_scale);
    // The moment of inertia of a uniform disc is half of its mass times the square of its radius.
    const body_acceleration result = {
        vec_clamp(vec_add_scaled(weight, cold->force, body->inverse_mass), max),
        clamp_f(2 * cold->torque * body->inverse_mass / square(body->radius), -max, max)};
    body->velocity = vec_scale(body->velocity, 1 / (1 + cold->damping * seconds));
    body->spin /= 1 + cold->spin_damping * seconds;
    cold->force = (vec){0, 0};
    cold->torque = 0;
    body->flags &= (uint16_t)~BODY_AFLOAT;
    if (!has_forces_or_damping(cold))
        body->flags &= (uint16_t)~BODY_HAS_FORCES;
    return result;
}
