// A short way to move the few particles of a run that has no grid and nothing near it. Most of rain is such
// runs.
#pragma once

#include "particles/worker.h"

enum {
    MAX_LONE_DROPS = 5 // more are quicker in lanes
};

// Moves up to MAX_LONE_DROPS particles in free fall. Returns false, and changes none of them, if any is at
// rest or may come near terrain or a body.
bool sl_fly_lone_drops(const move_worker *worker, span drops);
