// Moving a particle that may meet bodies other than pebbles.
#pragma once

#include "particles/sweep.h"
#include "particles/worker.h"

// Makes the move nearest to `wanted`, in px, that crosses neither a body nor the terrain. The bodies that it
// meets change the particle's velocity. Returns what it met of the terrain.
wall_hit sl_move_among_bodies(const move_worker *worker, particle_motion *motion, vec wanted,
                              candidate_masks candidates);
