// A motor, which drives the relative spin of its bodies and nothing else.
#include "bodies/joints/kinds.h"

void sl_motor_rows(joint_constraint *constraint)
{
    sl_make_motor(sl_add_angular_row(constraint, &constraint->joint->forces[0]), NULL);
}
