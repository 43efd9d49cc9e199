// Rods, ropes and springs, which act along the line between their ends.
#include "bodies/joints/joints.h"
#include "bodies/joints/kinds.h"

static joint_row *add_length_row(joint_constraint *constraint)
{
    joint_row *row = sl_add_linear_row(constraint, AXIS_BETWEEN, vec_unit_or(constraint->apart, (vec){0, 1}),
                                       &constraint->joint->forces[0]);
    row->error -= constraint->joint->length;
    return row;
}

void sl_rod_rows(joint_constraint *constraint)
{
    if (joint_is_pin(constraint->joint))
        sl_add_point_rows(constraint);
    else
        add_length_row(constraint);
}

void sl_rope_rows(joint_constraint *constraint)
{
    add_length_row(constraint)->min_impulse = 0; // a rope can only pull
}

void sl_spring_rows(joint_constraint *constraint)
{
    add_length_row(constraint)->law = ROW_SPRING;
}
