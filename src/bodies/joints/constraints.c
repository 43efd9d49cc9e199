// Solving joints.
//
// Each awake joint becomes a scalar constraint on the relative velocity of its two bodies along one axis. A
// pin takes two constraints, one for x and one for y. The constraints are solved one after another, between
// the passes over the contacts. Their bodies belong to one extra band that has no contacts.
//
// Nothing here takes energy that it was not asked to. Both solves of a substep use the axes from its start,
// and aim at the length that the joint will have at its end, as the SHAKE method does. Removing the velocity
// along each new axis instead would slow every swing. A spring's elastic force is explicit, since an implicit
// one damps.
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

// The greatest square of a spring's frequency, in radians per substep, when it has its bodies to itself. An
// explicit spring is unstable from 4, and from 2 its overtones can resonate with the substeps.
static const float MAX_SPRING_STIFFNESS = 1.5F;

// In radians per substep. The curve of a faster turn is taken to be this, and the bias corrects the rest.
static const float MAX_TURN = 0.5F;

// A spring whose damper takes less than this fraction of its speed in a substep is lightly damped.
static const float LIGHT_DAMPING = 0.25F;

// While the joints are prepared, a body's entry in the stepper's `colors` counts its springs. This bit is set
// if anything but lightly damped springs acts on it.
#define CONSTRAINED 0x80000000U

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
    constraint->arms[0] = arms[0];
    constraint->arms[1] = arms[1];
    constraint->distance = vec_length(apart);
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
    if (joint->kind == SILT_JOINT_SPRING)
        return impulse +
               mass * separating_speed * (1 - 1 / sqrtf(1 + constraint->damping)); // one of two sweeps
    // A slack rope may become taut within the substep, and no more.
    if (joint->kind == SILT_JOINT_ROPE && constraint->error < 0)
        return impulse + mass * (separating_speed + constraint->error / stepper->substep_seconds);
    if (!use_bias)
        return impulse + mass * separating_speed;
    const softness soft = constraint->softness;
    const float bias = clamp_f(constraint->error * soft.bias_rate, -MAX_PULL_SPEED, MAX_PULL_SPEED);
    return impulse + (mass * soft.mass_scale * (separating_speed + bias) - impulse * soft.impulse_scale);
}

// Returns the speed at which a joint lengthens over the substep because its ends move on curves, and its axis
// turns.
static float curving_speed(const stepper *stepper, const joint_constraint *constraint)
{
    const float seconds = stepper->substep_seconds;
    const vec axis = linear_part(constraint->jacobians[0]);
    float along = 0, across = 0;
    for (int end = 0; end < 2; end++) {
        const f32x4 velocity = stepper->velocities.at[constraint->ends[end]];
        const float turn =
            clamp_f(rim_part(velocity) * constraint->inverse_radii[end] * seconds, -MAX_TURN, MAX_TURN);
        const vec arm = constraint->arms[end];
        // These are the series of the cosine less 1, and of the sine less its angle.
        const float inward = -square(turn) / 2 * (1 - square(turn) / 12), back = -turn * square(turn) / 6;
        const vec curve = vec_add_scaled(vec_scale(arm, inward), vec_perp(arm), back);
        const vec move =
            vec_add_scaled(vec_add_scaled(curve, linear_part(velocity), seconds), vec_perp(arm), turn);
        along += vec_dot(curve, axis) * (end ? 1.0F : -1.0F);
        across += vec_dot(move, vec_perp(axis)) * (end ? 1.0F : -1.0F);
    }
    const float distance = constraint->distance;
    if (!constraint->pinned && distance > MAX_PIN_LENGTH) {
        const float squared = min_f(square(across), square(MAX_TURN * distance));
        along += squared / (distance + sqrtf(square(distance) - squared));
    }
    return along / seconds;
}

// Returns the impulse of a spring's elastic force over one substep.
static float elastic_impulse(const stepper *stepper, const joint_constraint *constraint)
{
    const float speed = constraint->stiffness * constraint->error / stepper->substep_seconds;
    return constraint->mass * clamp_f(speed, -SILT_MAX_SPEED, SILT_MAX_SPEED);
}

static bool is_spring(const joint_constraint *constraint)
{
    return constraint->joint->kind == SILT_JOINT_SPRING;
}

static void solve_constraint(const stepper *stepper, joint_constraint *constraint, bool use_bias)
{
    f32x4 *velocities = stepper->velocities.at;
    float separating_speed = velocity_along(constraint->jacobians[1], velocities[constraint->ends[1]]) -
                             velocity_along(constraint->jacobians[0], velocities[constraint->ends[0]]);
    if (!is_spring(constraint) && constraint->joint->kind != SILT_JOINT_MOTOR)
        separating_speed += curving_speed(stepper, constraint);
    float impulse = next_impulse(stepper, constraint, separating_speed, use_bias);
    if (constraint->joint->kind == SILT_JOINT_ROPE)
        impulse = max_f(impulse, 0); // a rope can only pull
    set_impulse(stepper, constraint, impulse, velocities);
}

void sl_solve_joints(void *context, uint32_t block)
{
    const stepper *stepper = context;
    (void)block;
    // Every known force is applied first, so that the dampers see only the motion that is left.
    for (uint32_t i = 0; i < stepper->joint_constraints.count; i++) {
        joint_constraint *constraint = &stepper->joint_constraints.at[i];
        set_impulse(stepper, constraint,
                    is_spring(constraint) ? elastic_impulse(stepper, constraint) : constraint->impulse,
                    stepper->velocities.at);
    }
    // The dampers are swept forward and then back. One sweep alone would pump energy along a chain.
    joint_constraint *constraints = stepper->joint_constraints.at;
    const uint32_t count = stepper->joint_constraints.count;
    for (uint32_t i = 0; i < 2 * count; i++) {
        joint_constraint *constraint = &constraints[i < count ? i : 2 * count - 1 - i];
        if (is_spring(constraint))
            solve_constraint(stepper, constraint, true);
    }
    for (uint32_t i = 0; i < count; i++)
        if (!is_spring(&constraints[i]))
            solve_constraint(stepper, &constraints[i], true);
}

void sl_relax_joints(void *context, uint32_t block)
{
    const stepper *stepper = context;
    (void)block;
    for (uint32_t i = 0; i < stepper->joint_constraints.count; i++) {
        joint_constraint *constraint = &stepper->joint_constraints.at[i];
        if (!is_spring(constraint))
            solve_constraint(stepper, constraint, false);
        update_jacobians(stepper, constraint);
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
    joint_constraint constraint = {.joint = joint,
                                   .pinned = joint_is_pin(joint),
                                   .softness = make_softness(STIFFEST_SPRING, DAMPING_RATIO, seconds)};
    if (joint->kind == SILT_JOINT_SPRING) {
        const float frequency = 2 * PI * min_f(joint->hertz * seconds, STIFFEST_SPRING);
        constraint.stiffness = square(frequency);
        constraint.damping = 2 * joint->damping_ratio * frequency;
    }
    position centers[2] = {joint->anchor, joint->anchor};
    for (int end = 0; end < 2; end++) {
        constraint.ends[end] = band->ground;
        if (joint->ends[end] == NO_SLOT)
            continue;
        body *body = bodies_at(bodies, joint->ends[end]);
        centers[end] = body->at;
        constraint.angles[end] = body->angle;
        constraint.inverse_radii[end] = 1 / body_rim_radius(bodies, body);
        if (!is_awake(bodies, body->slot))
            continue;
        constraint.ends[end] = bodies_index_of(bodies, body->slot);
        uint32_t *springs = &stepper->colors.at[constraint.ends[end]];
        const bool has_contacts = body->flags & BODY_IN_SOLVER && *springs == 0;
        if (has_contacts || joint->kind != SILT_JOINT_SPRING || constraint.damping > LIGHT_DAMPING)
            *springs |= CONSTRAINED;
        *springs += joint->kind == SILT_JOINT_SPRING;
        add_solver_body(stepper, band, constraint.ends[end]);
        if (joint->kind == SILT_JOINT_MOTOR && joint->motor_speed != 0)
            body->still_steps = 0;
    }
    constraint.center_offset = position_sub(centers[1], centers[0]);
    return constraint;
}

// Softens a spring that would be unstable together with the others on its bodies, and notes which of them
// move on springs alone.
static void share_bodies(const stepper *stepper, joint_constraint *constraint)
{
    float crowding = 0;
    for (int end = 0; end < 2; end++) {
        const uint32_t body = constraint->ends[end], springs = stepper->colors.at[body];
        const f32x4 jacobian = constraint->jacobians[end];
        crowding += (float)(springs & ~CONSTRAINED) * constraint->mass *
                    velocity_along(jacobian, impulse_response(jacobian, stepper->velocities.at[body]));
        constraint->swings_freely[end] = springs > 0 && !(springs & CONSTRAINED);
        if (constraint->swings_freely[end])
            constraint->external[end] = stepper->warm_starts.at[body] / (float)springs;
    }
    if (crowding > 0)
        constraint->stiffness =
            min_f(constraint->stiffness, MAX_SPRING_STIFFNESS / crowding + min_f(constraint->damping, 1) / 2);
}

// The solver's velocities lag half a substep behind its positions. On a spring that would show as energy that
// comes and goes. So a body that moves on springs alone is set back by half a substep before the solver, and
// forward after it, which makes the method velocity Verlet.
static void shift_velocities(const stepper *stepper, const joint_constraint *constraint, float substeps)
{
    for (int end = 0; end < 2; end++) {
        if (!constraint->swings_freely[end])
            continue;
        f32x4 *velocity = &stepper->velocities.at[constraint->ends[end]];
        const float impulse = elastic_impulse(stepper, constraint) * (end ? -1.0F : 1.0F);
        *velocity +=
            (constraint->external[end] + impulse_response(constraint->jacobians[end], *velocity) * impulse) *
            substeps;
    }
}

static void warm_start(const stepper *stepper)
{
    joint_constraint *constraints = stepper->joint_constraints.at;
    const uint32_t count = stepper->joint_constraints.count;
    for (uint32_t i = 0; i < count; i++)
        if (is_spring(&constraints[i]))
            share_bodies(stepper, &constraints[i]);
    for (uint32_t i = 0; i < count; i++) {
        joint_constraint *constraint = &constraints[i];
        stepper->colors.at[constraint->ends[0]] = stepper->colors.at[constraint->ends[1]] = 0;
        shift_velocities(stepper, constraint, -0.5F);
        set_impulse(stepper, constraint,
                    constraint->joint->forces[constraint->row] * stepper->substep_seconds,
                    stepper->warm_starts.at);
    }
}

void sl_prepare_joints(void *context, uint32_t block)
{
    stepper *stepper = context;
    const bodies *bodies = stepper->bodies;
    band *band = running_band(stepper, block);
    reset_solver_bodies(stepper, band);
    if (!sl_list_awake_joints(stepper->bodies, &stepper->awake_joints))
        return;
    for (uint32_t i = 0; i < stepper->awake_joints.count; i++) {
        joint *joint = &bodies->components.joints.at[stepper->awake_joints.at[i]];
        if (!ARRAY_RESERVE(bodies->heap, stepper->joint_constraints, stepper->joint_constraints.count + 2) ||
            !ARRAY_RESERVE(bodies->heap, band->members, band->members.count + 2))
            break;
        const joint_constraint shared = make_constraint(stepper, band, joint);
        const uint32_t row_count = shared.pinned ? 2 : 1;
        for (uint32_t row = 0; row < row_count; row++) {
            joint_constraint *constraint = &stepper->joint_constraints.at[stepper->joint_constraints.count++];
            *constraint = shared;
            constraint->row = row;
            update_jacobians(stepper, constraint);
        }
    }
    warm_start(stepper);
}

void sl_finish_joints(const stepper *stepper)
{
    for (uint32_t i = 0; i < stepper->joint_constraints.count; i++) {
        const joint_constraint *constraint = &stepper->joint_constraints.at[i];
        shift_velocities(stepper, constraint, 0.5F);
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
