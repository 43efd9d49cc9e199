// Picks the hits of projectiles out of a step's events.
#pragma once

#include <silt/silt.h>

// Finds the first projectile hit among the last step's events from index `*next` on, and moves `*next` past
// it. Returns false if there are no more.
bool next_projectile_hit(const silt_world *world, uint32_t *next, silt_event *hit);
