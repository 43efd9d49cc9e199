// What the air does to particles. It carries gases and light powders, and the wind pushes spray and debris.
#pragma once

#include "particles/worker.h"

// A quick test of whether the air can matter to a run.
static inline bool feels_air(const fluid *fluid, const particle_run *run)
{
    return run->material == SILT_AIR || fluid->materials.of[run->material].airborne ||
           fluid->rules.wind.x != 0 || fluid->rules.wind.y != 0;
}

// Changes the velocities of a run before it moves. Returns true if it has any gas.
bool sl_drag_by_air(const fluid *fluid, const particle_run *run);

// Ages the gas of a run that has moved, and asks for that which the air has slowed to become pixels. The
// commands from `first_command` on are those that the move has deferred.
void sl_age_gas(const move_worker *worker, span particles, uint32_t first_command);
