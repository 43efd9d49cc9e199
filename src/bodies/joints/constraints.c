// Solving joints.
//
// Each awake joint becomes a scalar constraint on the relative velocity of its two bodies along one axis. A
// pin takes two constraints, one for x and one for y. The constraints are solved one after another, between
// the passes over the contacts. Their bodies belong to one extra band that has no contacts.
//
// A kind of joint is defined by its axis, in update_jacobians, and by its impulse, in next_impulse.
#include "bodies/joints/constraints.h"

#include "bodies/joints/joints.h"
#include "bodies/solver/solver_body.h"
#include "bodies/store/events.h"

// Rods, ropes and pins are the stiffest stable springs. They are overdamped, so that they do not ring.
static const float DAMPING_RATIO = 2;

// In px/s. A joint corrects its length no faster than this, so that a large error does not fling its bodies.
static const float MAX_PULL_SPEED = 1000;

// Returns a body's velocity along a constraint.
static float velocity_along(f32x4 jacobian, f32x4 velocity)
{
    return jacobian[MOTION_X] * velocity[MOTION_X] + jacobian[MOTION_Y] * velocity[MOTION_Y] +
           jacobian[MOTION_RIM] * velocity[MOTION_RIM];
}

// Returns what a unit impulse adds to a body's velocity. The rim of a uniform disc responds twice as much as
// its centre.
static f32x4 impulse_response(f32x4 jacobian, f32x4 velocity)
{
    return jacobian * (f32x4){1, 1, 2, 0} * velocity[MOTION_INVERSE_MASS];
}

// `apart` leads from the first attachment point to the second.
static vec constraint_axis(const joint_constraint *constraint, vec apart)
{
    if (constraint->joint->kind == SILT_JOINT_MOTOR)
        return (vec){0, 0}; // it acts only on spin
    if (constraint->pinned)
        return constraint->row == 0 ? (vec){1, 0} : (vec){0, 1};
    return vec_unit_or(apart, (vec){0, 1});
}

// Updates a constraint's Jacobians, error and effective mass from where its bodies are now.
static void update_jacobians(const stepper *stepper, joint_constraint *constraint)
{
    const joint *joint = constraint->joint;
    vec arms[2], apart = constraint->center_offset;
    for (int end = 0; end < 2; end++) {
        const f32x4 delta = stepper->position_deltas.at[constraint->ends[end]];
        arms[end] = joint_arm(joint->offsets[end],
                              constraint->angles[end] + rim_part(delta) * constraint->inverse_radii[end]);
        apart = vec_add_scaled(apart, vec_add(arms[end], linear_part(delta)), end ? 1 : -1);
    }
    const bool motor = joint->kind == SILT_JOINT_MOTOR;
    const vec axis = constraint_axis(constraint, apart);
    constraint->error = vec_dot(apart, axis) - (constraint->pinned ? 0 : joint->length);
    float inverse_mass = 0;
    for (int end = 0; end < 2; end++) {
        const float lever = motor ? 1 : vec_dot(vec_perp(arms[end]), axis);
        constraint->jacobians[end] = (f32x4){axis.x, axis.y, lever * constraint->inverse_radii[end], 0};
        inverse_mass += velocity_along(
            constraint->jacobians[end],
            impulse_response(constraint->jacobians[end], stepper->velocities.at[constraint->ends[end]]));
    }
    constraint->mass = inverse_mass > 0 ? 1 / inverse_mass : 0;
}

// Sets a constraint's accumulated impulse, and replaces its earlier effect on `changes`, which holds
// velocities or changes of velocity. Each substep begins by repeating the last one's effect, so this also
// turns that effect to the current axis.
static void set_impulse(const stepper *stepper, joint_constraint *constraint, float impulse, f32x4 *changes)
{
    constraint->impulse = impulse;
    for (int end = 0; end < 2; end++) {
        const uint32_t body = constraint->ends[end];
        const f32x4 added = impulse_response(constraint->jacobians[end], stepper->velocities.at[body]) *
                            (end ? -impulse : impulse);
        changes[body] += added - constraint->applied[end];
        constraint->applied[end] = added;
    }
}

// Returns the accumulated impulse that a constraint needs, given the speed at which its ends move apart.
static float next_impulse(const stepper *stepper, const joint_constraint *constraint, float separating_speed,
                          bool use_bias)
{
    const joint *joint = constraint->joint;
    const float impulse = constraint->impulse, mass = constraint->mass;
    if (joint->kind == SILT_JOINT_MOTOR) {
        const float max = joint->motor_torque * stepper->substep_seconds;
        return clamp_f(impulse + mass * (separating_speed + joint->motor_speed), -max, max);
    }
    // A slack rope may become taut within the substep, and no more.
    if (joint->kind == SILT_JOINT_ROPE && constraint->error < 0)
        return impulse + mass * (separating_speed + constraint->error / stepper->substep_seconds);
    if (!use_bias)
        return impulse + mass * separating_speed;
    const softness soft = constraint->softness;
    const float max = joint->kind == SILT_JOINT_SPRING ? SILT_MAX_SPEED : MAX_PULL_SPEED;
    const float bias = clamp_f(constraint->error * soft.bias_rate, -max, max);
    return impulse + (mass * soft.mass_scale * (separating_speed + bias) - impulse * soft.impulse_scale);
}

static void solve_constraint(const stepper *stepper, joint_constraint *constraint, bool use_bias)
{
    f32x4 *velocities = stepper->velocities.at;
    set_impulse(stepper, constraint, constraint->impulse, velocities);
    const float separating_speed = velocity_along(constraint->jacobians[1], velocities[constraint->ends[1]]) -
                                   velocity_along(constraint->jacobians[0], velocities[constraint->ends[0]]);
    float impulse = next_impulse(stepper, constraint, separating_speed, use_bias);
    if (constraint->joint->kind == SILT_JOINT_ROPE)
        impulse = max_f(impulse, 0); // a rope can only pull
    set_impulse(stepper, constraint, impulse, velocities);
}

void sl_solve_joints(void *context, uint32_t block)
{
    const stepper *stepper = context;
    (void)block;
    for (uint32_t i = 0; i < stepper->joint_constraints.count; i++)
        solve_constraint(stepper, &stepper->joint_constraints.at[i], true);
}

void sl_relax_joints(void *context, uint32_t block)
{
    const stepper *stepper = context;
    (void)block;
    for (uint32_t i = 0; i < stepper->joint_constraints.count; i++) {
        joint_constraint *constraint = &stepper->joint_constraints.at[i];
        update_jacobians(stepper, constraint);
        if (constraint->joint->kind != SILT_JOINT_SPRING)
            solve_constraint(stepper, constraint, false);
        constraint->peak_impulse = max_f(constraint->peak_impulse, fabsf(constraint->impulse));
    }
}

static bool is_awake(const bodies *bodies, uint32_t slot)
{
    return slot != NO_SLOT && bodies_set_of(bodies, slot) == SET_AWAKE;
}

static joint_constraint make_constraint(const stepper *stepper, band *band, joint *joint)
{
    const bodies *bodies = stepper->bodies;
    const float seconds = stepper->substep_seconds;
    joint_constraint constraint = {
        .joint = joint,
        .pinned = joint_is_pin(joint),
        .softness = joint->kind == SILT_JOINT_SPRING
                        ? make_softness(joint->hertz * seconds, joint->damping_ratio, seconds)
                        : make_softness(STIFFEST_SPRING, DAMPING_RATIO, seconds)};
    position centers[2] = {joint->anchor, joint->anchor};
    for (int end = 0; end < 2; end++) {
        constraint.ends[end] = band->ground;
        if (joint->ends[end] == NO_SLOT)
            continue;
        body *body = bodies_at(bodies, joint->ends[end]);
        centers[end] = body->at;
        constraint.angles[end] = body->angle;
        constraint.inverse_radii[end] = 1 / body->radius;
        if (!is_awake(bodies, body->slot))
            continue;
        constraint.ends[end] = bodies_index_of(bodies, body->slot);
        add_solver_body(stepper, band, constraint.ends[end]);
        if (joint->kind == SILT_JOINT_MOTOR && joint->motor_speed != 0)
            body->still_steps = 0;
    }
    constraint.center_offset = position_sub(centers[1], centers[0]);
    return constraint;
}

void sl_prepare_joints(void *context, uint32_t block)
{
    stepper *stepper = context;
    const bodies *bodies = stepper->bodies;
    band *band = running_band(stepper, block);
    reset_solver_bodies(stepper, band);
    for (uint32_t i = 0; i < bodies->components.joints.count; i++) {
        joint *joint = &bodies->components.joints.at[i];
        if (!is_awake(bodies, joint->ends[0]) && !is_awake(bodies, joint->ends[1]))
            continue;
        if (!ARRAY_RESERVE(bodies->heap, stepper->joint_constraints, stepper->joint_constraints.count + 2) ||
            !ARRAY_RESERVE(bodies->heap, band->members, band->members.count + 2))
            return;
        const joint_constraint shared = make_constraint(stepper, band, joint);
        const uint32_t row_count = shared.pinned ? 2 : 1;
        for (uint32_t row = 0; row < row_count; row++) {
            joint_constraint *constraint = &stepper->joint_constraints.at[stepper->joint_constraints.count++];
            *constraint = shared;
            constraint->row = row;
            update_jacobians(stepper, constraint);
            set_impulse(stepper, constraint, joint->forces[row] * stepper->substep_seconds,
                        stepper->warm_starts.at);
        }
    }
}

void sl_store_joint_forces(const stepper *stepper)
{
    for (uint32_t i = 0; i < stepper->joint_constraints.count; i++) {
        const joint_constraint *constraint = &stepper->joint_constraints.at[i];
        constraint->joint->forces[constraint->row] =
            constraint->mass > 0 ? constraint->impulse / stepper->substep_seconds : 0;
    }
}

void sl_break_joints(const stepper *stepper)
{
    bodies *bodies = stepper->bodies;
    for (uint32_t i = 0; i < stepper->joint_constraints.count;
         i += stepper->joint_constraints.at[i].pinned ? 2 : 1) {
        const joint_constraint *constraint = &stepper->joint_constraints.at[i];
        const joint *joint = constraint->joint;
        const float peak =
            vec_length((vec){constraint->peak_impulse, constraint->pinned ? constraint[1].peak_impulse : 0});
        if (joint->kind == SILT_JOINT_MOTOR || peak <= joint->break_force * stepper->substep_seconds)
            continue;
        const uint32_t index = (uint32_t)(joint - bodies->components.joints.at);
        silt_event event =
            sl_bodies_event(bodies, SILT_EVENT_JOINT_BROKEN, bodies_at(bodies, joint->ends[0]),
                            joint->ends[1] == NO_SLOT ? NULL : bodies_at(bodies, joint->ends[1]));
        event.joint = joint_id(&bodies->components, index);
        (void)ARRAY_PUSH(bodies->heap, bodies->events, event);
        sl_joint_destroy(bodies, index);
    }
}
