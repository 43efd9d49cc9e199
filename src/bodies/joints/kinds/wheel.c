// A wheel, which turns freely and rides on a spring along a track on the other body.
#include "bodies/joints/kinds.h"

// The spring is tuned to the heavier end, so that a chassis sags the same whatever its wheels weigh.
static float sprung_mass(const joint_constraint *constraint)
{
    const float first = constraint->inverse_masses[0], second = constraint->inverse_masses[1];
    const float inverse_mass = first > 0 && second > 0 ? min_f(first, second) : first + second;
    return inverse_mass > 0 ? 1 / inverse_mass : 1;
}

void sl_wheel_rows(joint_constraint *constraint)
{
    joint *joint = constraint->joint;
    const vec axis = sl_constraint_axis(constraint);
    sl_add_linear_row(constraint, AXIS_OF_OTHER, vec_perp(axis), &joint->forces[0]);
    sl_make_soft(sl_add_linear_row(constraint, AXIS_OF_OTHER, axis, &joint->forces[1]),
                 sprung_mass(constraint));
    if (joint->flags & JOINT_MOTORIZED)
        sl_make_motor(sl_add_angular_row(constraint, &joint->motor_force), NULL);
    if (joint->flags & JOINT_LIMITED)
        sl_make_limit(sl_add_linear_row(constraint, AXIS_OF_OTHER, axis, &joint->limit_force),
                      -vec_dot(constraint->apart, axis));
}
