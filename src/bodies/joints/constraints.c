// Joints in the solver.
//
// Each awake joint becomes a tie: one row that limits the speed of its two bodies along an axis. A rod of no
// length is a pin, and takes two. Ties are solved one after another, between the passes over the contacts,
// and their bodies belong to one extra band that has no contacts.
#include "bodies/stepper.h"

static const float DAMPING_RATIO = 2;
static const float FASTEST_PULL = 1000; // px/s: a joint takes up its length no faster

static float along(f32x4 row, f32x4 velocity)
{
    return row[0] * velocity[0] + row[1] * velocity[1] + row[2] * velocity[2];
}

// What a unit impulse adds to a body's velocity.
static f32x4 response(f32x4 row, f32x4 velocity)
{
    return row * (f32x4){1, 1, 2, 0} * velocity[3];
}

// Finds the axis and the stretch, from where the bodies now are.
static void aim(const stepper *stepper, tie *tie)
{
    const joint *joint = tie->joint;
    vec arms[2], apart = tie->apart;
    for (int end = 0; end < 2; end++) {
        const f32x4 shift = stepper->shifts.at[tie->ends[end]];
        arms[end] = joint_arm(joint->offsets[end], tie->angles[end] + shift[2] * tie->inverse_radii[end]);
        apart = vec_add_scaled(apart, vec_add(arms[end], (vec){shift[0], shift[1]}), end ? 1 : -1);
    }
    const bool motor = joint->kind == SILT_JOINT_MOTOR;
    const vec axis = motor         ? (vec){0, 0}
                     : tie->pinned ? (vec){!tie->row, tie->row}
                                   : vec_unit_or(apart, (vec){0, 1});
    tie->stretch = vec_dot(apart, axis) - (tie->pinned ? 0 : joint->length);
    float yield = 0;
    for (int end = 0; end < 2; end++) {
        const float lever = motor ? 1 : vec_dot(vec_perp(arms[end]), axis);
        tie->rows[end] = (f32x4){axis.x, axis.y, lever * tie->inverse_radii[end], 0};
        yield += along(tie->rows[end], response(tie->rows[end], stepper->velocities.at[tie->ends[end]]));
    }
    tie->mass = yield > 0 ? 1 / yield : 0;
}

// Replaces what a tie has added to `changes`, which are velocities or changes of them. A substep begins by
// repeating the last one's additions, so this also turns them to the present axis.
static void set_impulse(const stepper *stepper, tie *tie, float impulse, f32x4 *changes)
{
    tie->impulse = impulse;
    for (int end = 0; end < 2; end++) {
        const uint32_t body = tie->ends[end];
        const f32x4 added =
            response(tie->rows[end], stepper->velocities.at[body]) * (end ? -impulse : impulse);
        changes[body] += added - tie->added[end];
        tie->added[end] = added;
    }
}

static void solve_tie(const stepper *stepper, tie *tie, bool biased)
{
    const joint *joint = tie->joint;
    f32x4 *velocities = stepper->velocities.at;
    set_impulse(stepper, tie, tie->impulse, velocities);
    const float parting =
        along(tie->rows[1], velocities[tie->ends[1]]) - along(tie->rows[0], velocities[tie->ends[0]]);
    float impulse = tie->impulse;
    if (joint->kind == SILT_JOINT_MOTOR) {
        const float max = joint->motor_torque * stepper->substep_seconds;
        impulse = clamp_f(impulse + tie->mass * (parting + joint->motor_speed), -max, max);
    } else if (joint->kind == SILT_JOINT_ROPE && tie->stretch < 0) {
        impulse += tie->mass * (parting + tie->stretch / stepper->substep_seconds);
    } else if (biased) {
        const float max = joint->kind == SILT_JOINT_SPRING ? SILT_MAX_SPEED : FASTEST_PULL;
        const float bias = clamp_f(tie->stretch * tie->softness.bias_rate, -max, max);
        impulse +=
            tie->mass * tie->softness.mass_scale * (parting + bias) - impulse * tie->softness.impulse_scale;
    } else {
        impulse += tie->mass * parting;
    }
    set_impulse(stepper, tie, joint->kind == SILT_JOINT_ROPE ? max_f(impulse, 0) : impulse, velocities);
}

void sl_solve_ties(void *context, uint32_t block)
{
    const stepper *stepper = context;
    (void)block;
    for (uint32_t i = 0; i < stepper->ties.count; i++)
        solve_tie(stepper, &stepper->ties.at[i], true);
}

void sl_relax_ties(void *context, uint32_t block)
{
    const stepper *stepper = context;
    (void)block;
    for (uint32_t i = 0; i < stepper->ties.count; i++) {
        tie *tie = &stepper->ties.at[i];
        aim(stepper, tie);
        if (tie->joint->kind != SILT_JOINT_SPRING)
            solve_tie(stepper, tie, false);
        tie->peak = max_f(tie->peak, fabsf(tie->impulse));
    }
}

static bool is_awake(const bodies *bodies, uint32_t slot)
{
    return slot != NO_SLOT && bodies_set_of(bodies, slot) == SET_AWAKE;
}

static tie tie_for(const stepper *stepper, band *band, joint *joint)
{
    const bodies *bodies = stepper->bodies;
    const float seconds = stepper->substep_seconds;
    tie tie = {.joint = joint,
               .pinned = joint_is_pin(joint),
               .softness = joint->kind == SILT_JOINT_SPRING
                               ? soften(joint->hertz * seconds, joint->damping_ratio, seconds)
                               : soften(STIFFEST_SPRING, DAMPING_RATIO, seconds)};
    position centers[2] = {joint->anchor, joint->anchor};
    for (int end = 0; end < 2; end++) {
        tie.ends[end] = band->ground;
        if (joint->ends[end] == NO_SLOT)
            continue;
        body *body = bodies_at(bodies, joint->ends[end]);
        centers[end] = body->at;
        tie.angles[end] = body->angle;
        tie.inverse_radii[end] = 1 / body->radius;
        if (!is_awake(bodies, body->slot))
            continue;
        tie.ends[end] = bodies_index_of(bodies, body->slot);
        enroll(stepper, band, tie.ends[end]);
        if (joint->kind == SILT_JOINT_MOTOR && joint->motor_speed != 0)
            body->still_steps = 0;
    }
    tie.apart = position_sub(centers[1], centers[0]);
    return tie;
}

void sl_prepare_ties(void *context, uint32_t block)
{
    stepper *stepper = context;
    const bodies *bodies = stepper->bodies;
    band *band = running_band(stepper, block);
    open_band(stepper, band);
    for (uint32_t i = 0; i < bodies->components.joints.count; i++) {
        joint *joint = &bodies->components.joints.at[i];
        if (!is_awake(bodies, joint->ends[0]) && !is_awake(bodies, joint->ends[1]))
            continue;
        if (!ARRAY_RESERVE(bodies->heap, stepper->ties, stepper->ties.count + 2) ||
            !ARRAY_RESERVE(bodies->heap, band->members, band->members.count + 2))
            return;
        const tie shared = tie_for(stepper, band, joint);
        for (uint32_t row = 0; row <= shared.pinned; row++) {
            tie *tie = &stepper->ties.at[stepper->ties.count++];
            *tie = shared;
            tie->row = row;
            aim(stepper, tie);
            set_impulse(stepper, tie, joint->forces[row] * stepper->substep_seconds, stepper->history.at);
        }
    }
}

void sl_remember_ties(const stepper *stepper)
{
    for (uint32_t i = 0; i < stepper->ties.count; i++) {
        const tie *tie = &stepper->ties.at[i];
        tie->joint->forces[tie->row] = tie->mass > 0 ? tie->impulse / stepper->substep_seconds : 0;
    }
}

void sl_break_joints(const stepper *stepper)
{
    bodies *bodies = stepper->bodies;
    for (uint32_t i = 0; i < stepper->ties.count; i += 1 + stepper->ties.at[i].pinned) {
        const tie *tie = &stepper->ties.at[i];
        const joint *joint = tie->joint;
        const float peak = vec_length((vec){tie->peak, tie->pinned ? tie[1].peak : 0});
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
