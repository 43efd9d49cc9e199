// The phase that turns particles at rest into pixels.
//
// A particle that finds no room keeps its pixels and waits. After two seconds it tries to seep out, and if
// that fails it is stuck. Powder tries sooner, by sifting. Stuck particles try again now and then, while
// anything in the world moves. Once nothing does, they sleep.
#pragma once

#include "coupling/coupling.h"

// Settles the particles that the last move found at rest, and those from `first_product` on that are gas.
// False means no memory, and then some have stayed particles.
bool sl_settle_particles(coupling *coupling, uint32_t first_product);

// True if there are particles, and every one is stuck.
bool sl_all_are_stuck(const particles *particles);

// Counts a step, and returns true if the particles are asleep, so that it can leave them out.
bool sl_update_particle_sleep(coupling *coupling);
