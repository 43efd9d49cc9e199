// Explicit springs. An implicit spring damps, so one that must keep its energy has an explicit elastic force,
// and only its damper is solved.
#pragma once

#include "bodies/solver/stepper.h"

// Each of these takes the constraints of one block, and acts on the springs among them.

// Sets their stiffness and damping. It must come before the joints are warm started.
void sl_prepare_springs(const stepper *stepper, span constraints);

// Returns the impulse of a spring's elastic force over one substep.
float sl_elastic_impulse(const joint_constraint *constraint);

void sl_solve_dampers(const stepper *stepper, span constraints);

// Brings the velocities of the bodies that move on springs alone to the step's end.
void sl_finish_springs(const stepper *stepper, span constraints);

static inline bool is_spring(const joint_constraint *constraint)
{
    return constraint->rows[0].law == ROW_SPRING;
}
