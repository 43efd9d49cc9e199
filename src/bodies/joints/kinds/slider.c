// A slider, which lets a body move along a track on the other, without turning.
#include "bodies/joints/kinds.h"

void sl_slider_rows(joint_constraint *constraint)
{
    joint *joint = constraint->joint;
    const vec axis = sl_constraint_axis(constraint);
    const float translation = -vec_dot(constraint->apart, axis);
    sl_add_linear_row(constraint, AXIS_OF_OTHER, vec_perp(axis), &joint->forces[0]);
    sl_add_angular_row(constraint, &joint->torque)->error = -sl_constraint_angle(constraint);
    if (joint->flags & JOINT_MOTORIZED)
        sl_make_motor(sl_add_linear_row(constraint, AXIS_OF_OTHER, axis, &joint->motor_force), &translation);
    if (joint->flags & JOINT_LIMITED)
        sl_make_limit(sl_add_linear_row(constraint, AXIS_OF_OTHER, axis, &joint->limit_force), translation);
}
