// Moving the particles.
#pragma once

#include "jobs/jobs.h"

// Updates the velocities of a job's runs of particles, moves them, and lists their deferred commands.
DECLARE_KERNEL(sl_move_particles);
