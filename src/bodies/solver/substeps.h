// The order in which the bands take their substeps.
#pragma once

#include "bodies/solver/stepper.h"

// Runs all scheduled bands at once, for a phase in which a band writes only to its own members.
void sl_run_bands(stepper *stepper, const char *name, job_function *function);

// Runs the bands pass by pass, for a phase in which a band writes to every body that it touches.
void sl_run_passes(stepper *stepper, const char *name, job_function *function);

// Prepares the scheduled bands, takes them through all substeps, and caches their impulses. It leaves no room
// for joints between its stages.
void sl_solve_contacts(stepper *stepper);
