// The geometry of a joint's rows.
#include "bodies/joints/constraint.h"

#include "bodies/joints/arm.h"

joint_constraint sl_make_constraint(const bodies *bodies, joint *joint, float substep_seconds)
{
    joint_constraint constraint = {.joint = joint, .seconds = substep_seconds};
    position centers[2] = {joint->anchor, joint->anchor};
    for (int end = 0; end < 2 && joint->ends[end] != NO_SLOT; end++) {
        const body *body = bodies_at(bodies, joint->ends[end]);
        centers[end] = body->at;
        constraint.start_angles[end] = body->angle;
        constraint.inverse_masses[end] = body->inverse_mass;
        constraint.inverse_radii[end] = 1 / body_rim_radius(bodies, body);
    }
    constraint.center_offset = position_sub(centers[1], centers[0]);
    return constraint;
}

void sl_pose_constraint(joint_constraint *constraint, f32x4 first_delta, f32x4 second_delta)
{
    constraint->apart = constraint->center_offset;
    for (int end = 0; end < 2; end++) {
        const f32x4 delta = end ? second_delta : first_delta;
        constraint->angles[end] = constraint->start_angles[end] + delta[2] * constraint->inverse_radii[end];
        constraint->arms[end] = joint_arm(constraint->joint->offsets[end], constraint->angles[end]);
        constraint->apart = vec_add_scaled(
            constraint->apart, vec_add(constraint->arms[end], (vec){delta[0], delta[1]}), end ? 1 : -1);
    }
    constraint->row_count = 0;
}

float sl_constraint_angle(const joint_constraint *constraint)
{
    const joint *joint = constraint->joint;
    const bool limited = joint->kind == SILT_JOINT_HINGE && joint->flags & JOINT_LIMITED;
    const float middle = limited ? (joint->limits[0] + joint->limits[1]) / 2 : 0;
    return middle + wrap_angle(constraint->angles[0] - constraint->angles[1] - joint->angle - middle);
}

vec sl_constraint_axis(const joint_constraint *constraint)
{
    return joint_arm(constraint->joint->axis, constraint->angles[1]);
}

float sl_constraint_translation(const joint_constraint *constraint)
{
    return -vec_dot(constraint->apart, sl_constraint_axis(constraint));
}

// `levers` are the rates of the coordinate for a unit spin of each end, apart from their signs.
static joint_row *add_row(joint_constraint *constraint, row_axis axis, vec direction, const float levers[2],
                          float *force)
{
    joint_row *row = &constraint->rows[constraint->row_count++];
    row->constraint = constraint;
    row->force = force;
    row->law = ROW_RIGID;
    row->axis = axis;
    row->error = vec_dot(constraint->apart, direction);
    row->bias = row->compliance = row->inverse_mass = 0;
    row->max_impulse = MAX_JOINT_FORCE / 2 * constraint->seconds;
    row->min_impulse = -row->max_impulse;
    for (int end = 0; end < 2; end++) {
        const f32x4 jacobian = {direction.x, direction.y, levers[end] * constraint->inverse_radii[end], 0};
        row->jacobians[end] = end ? jacobian : -jacobian;
        row->inverse_mass += velocity_along(row->jacobians[end], impulse_response(row, end));
    }
    return row;
}

joint_row *sl_add_linear_row(joint_constraint *constraint, row_axis axis, vec direction, float *force)
{
    // A track that belongs to end 1 is pushed where end 0 now is on it.
    const vec second_arm =
        axis == AXIS_OF_OTHER ? vec_sub(constraint->arms[1], constraint->apart) : constraint->arms[1];
    const float levers[2] = {vec_dot(vec_perp(constraint->arms[0]), direction),
                             vec_dot(vec_perp(second_arm), direction)};
    return add_row(constraint, axis, direction, levers, force);
}

joint_row *sl_add_angular_row(joint_constraint *constraint, float *torque)
{
    return add_row(constraint, AXIS_SPIN, (vec){0, 0}, (const float[2]){1, 1}, torque);
}

joint_row *sl_add_point_rows(joint_constraint *constraint)
{
    joint_row *first = sl_add_linear_row(constraint, AXIS_FIXED, (vec){1, 0}, &constraint->joint->forces[0]);
    sl_add_linear_row(constraint, AXIS_FIXED, (vec){0, 1}, &constraint->joint->forces[1]);
    return first;
}

void sl_make_motor(joint_row *row, const float *position)
{
    const joint *joint = row->constraint->joint;
    const float seconds = row->constraint->seconds;
    row->law = ROW_MOTOR;
    row->bias = joint->motor_speed;
    row->max_impulse = joint->motor_torque * seconds;
    row->min_impulse = -row->max_impulse;
    // A motor that drove on into its limit would fight it with all of its strength.
    if (position && joint->flags & JOINT_LIMITED)
        row->bias = clamp_f(row->bias, min_f(joint->limits[0] - *position, 0) / seconds,
                            max_f(joint->limits[1] - *position, 0) / seconds);
}

void sl_make_limit(joint_row *row, float position)
{
    const float *limits = row->constraint->joint->limits;
    const bool lower = position < (limits[0] + limits[1]) / 2;
    row->error = limits[!lower] - position;
    if (limits[0] == limits[1])
        return;
    if (lower)
        row->min_impulse = 0;
    else
        row->max_impulse = 0;
}

void sl_make_soft(joint_row *row, float mass)
{
    const joint *joint = row->constraint->joint;
    const float seconds = row->constraint->seconds;
    const float omega = 2 * PI * joint->hertz * seconds, resistance = 2 * joint->damping_ratio + omega;
    row->law = ROW_SOFT;
    row->bias = clamp_f(row->error * omega / resistance / seconds, -SILT_MAX_SPEED, SILT_MAX_SPEED);
    row->compliance = 1 / (mass * omega * resistance);
}

void sl_make_damper(joint_row *row, float resistance)
{
    row->law = ROW_SOFT;
    if (resistance > 0)
        row->compliance = 1 / resistance;
    else
        row->min_impulse = row->max_impulse = 0;
}

joint_load sl_constraint_load(const joint_constraint *constraint)
{
    // The squares of the greatest forces need the range of a double.
    double x = 0, y = 0, torque = 0;
    for (uint32_t i = 0; i < constraint->row_count; i++) {
        const joint_row *row = &constraint->rows[i];
        x += (double)row->jacobians[1][0] * row->impulse;
        y += (double)row->jacobians[1][1] * row->impulse;
        if (row->axis == AXIS_SPIN && row->force)
            torque += row->impulse;
    }
    return (joint_load){(float)(sqrt(x * x + y * y) / constraint->seconds),
                        (float)(torque / constraint->seconds)};
}
