// A weld, which holds two points together and keeps the angle between the bodies.
#include "bodies/joints/kinds.h"

void sl_weld_rows(joint_constraint *constraint)
{
    sl_add_point_rows(constraint);
    sl_add_angular_row(constraint, &constraint->joint->torque)->error = -sl_constraint_angle(constraint);
}
