// A hinge, which holds two points together and lets the bodies turn about them.
#include "bodies/joints/kinds.h"

// The load is known only from the last substep, and may have grown by this factor when a chain snaps taut.
static const float DAMPING_MARGIN = 2;

// A load that pulls on a body's arm turns the body back in line, as a spring would. For a light link under a
// heavy load that spring is too stiff for a substep. Returns the damping that keeps it stable, which is 0
// until its frequency passes about a third of a radian per substep.
static float steadying_resistance(const joint_constraint *constraint, float impulse)
{
    float resistance = 0;
    for (int end = 0; end < 2; end++) {
        if (constraint->inverse_masses[end] == 0)
            continue;
        const float stiffness = impulse * vec_length(constraint->arms[end]) * constraint->seconds;
        resistance = max_f(resistance, DAMPING_MARGIN * stiffness - end_inertia(constraint, end) / 4);
    }
    return resistance;
}

void sl_hinge_rows(joint_constraint *constraint)
{
    joint *joint = constraint->joint;
    const joint_row *point = sl_add_point_rows(constraint);
    const float angle = sl_constraint_angle(constraint);
    if (joint->flags & JOINT_MOTORIZED)
        sl_make_motor(sl_add_angular_row(constraint, &joint->motor_force), &angle);
    if (joint->flags & JOINT_LIMITED)
        sl_make_limit(sl_add_angular_row(constraint, &joint->limit_force), angle);
    // The rows have no impulses yet in the first substep, so the last step's forces count too.
    const float impulse = max_f(fabsf(point[0].impulse) + fabsf(point[1].impulse),
                                (fabsf(joint->forces[0]) + fabsf(joint->forces[1])) * constraint->seconds);
    sl_make_damper(sl_add_angular_row(constraint, NULL), steadying_resistance(constraint, impulse));
}
