// Destroying the joints that give way, each with an event.
#pragma once

#include "bodies/solver/stepper.h"

// Breaks the joints whose force or torque exceeded their limit in any substep.
void sl_break_overloaded_joints(const stepper *stepper);

// Breaks the joints that need terrain and whose anchor is no longer in a solid pixel, asleep or not.
void sl_break_unearthed_joints(bodies *bodies);
