// What a job needs while it moves particles.
#pragma once

#include "particles/fluid.h"

typedef struct move_worker {
    const fluid *fluid;
    workspace *space; // its `colliders` are the bodies near the particles that are being moved
} move_worker;

// A mask of candidates has bit `i % CANDIDATE_BITS` set if a particle may touch collider i.
enum {
    CANDIDATE_BITS = 32
};

// In px. A body this much further from a particle's path is also a candidate, because a collision may deflect
// the particle into it.
#define CANDIDATE_MARGIN 3.0F

#define EACH_CANDIDATE(index, bodies, candidates)                                                            \
    EACH_BIT (index##_first, candidates)                                                                     \
        for (uint32_t index = (uint32_t)index##_first; (index) < (bodies)->count; (index) += CANDIDATE_BITS)

// In px/s. A particle is at rest while it moves less far than this speed would take it. Its velocity is no
// guide, because a drop that is stuck in a crevice keeps a false one for ever.
#define REST_SPEED 14.0F

static inline void defer_command(const move_worker *worker, particle_command command)
{
    worker->space->refused |= !ARRAY_PUSH(worker->fluid->heap, worker->space->commands, command);
}
