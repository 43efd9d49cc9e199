// A grab, which draws a point of a body to its anchor on a spring of limited strength.
#include "bodies/joints/kinds.h"

// In 1/s. The grip damps spin at this rate, so that a crate held by its corner soon hangs still.
static const float GRIP_DAMPING = 8;

void sl_grab_rows(joint_constraint *constraint)
{
    const bool has_mass = constraint->inverse_masses[0] > 0;
    joint_row *point = sl_add_point_rows(constraint);
    for (int i = 0; i < 2; i++) {
        sl_make_soft(&point[i], has_mass ? 1 / constraint->inverse_masses[0] : 1);
        point[i].max_impulse = constraint->joint->motor_torque * constraint->seconds;
        point[i].min_impulse = -point[i].max_impulse;
    }
    sl_make_damper(sl_add_angular_row(constraint, NULL),
                   has_mass ? end_inertia(constraint, 0) * GRIP_DAMPING * constraint->seconds : 0);
}
