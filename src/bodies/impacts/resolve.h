// Continuous collision between bodies.
#pragma once

#include "bodies/solver/stepper.h"

// Resolves the step's impacts in order of time. It runs after the solver, and leaves a struck body for each
// body whose motion it changes. Returns false if memory runs out, and then drops the later impacts.
bool sl_resolve_impacts(stepper *stepper);
