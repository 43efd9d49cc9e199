// Moving one particle that may hit terrain or bodies.
#pragma once

#include "particles/worker.h"

// The move that one particle is about to make.
typedef struct planned_move {
    vec move; // px
    candidate_masks candidates;
    bool in_bulk;   // it is part of a body of liquid, and not spray
    bool by_pebble; // it ends close to one
} planned_move;

// Moves a particle around bodies and as far as the terrain lets it. Defers a command if it reacts or settles.
void sl_move_with_collisions(const move_worker *worker, uint32_t index, planned_move plan);
