// What a job needs while it moves particles.
#pragma once

#include "particles/fluid.h"

typedef struct move_worker {
    const fluid *fluid;
    workspace *space; // its `colliders` and `pebbles` are the bodies near the particles that are being moved
    const block *block; // of the grid that they are in, or block 0
    bool may_react;     // false if no pixel near them can react with them
    float rest_move;    // px: the particles are at rest if they move less than this in the step
    int32_t steps_to_settle;
} move_worker;

enum {
    SEARCH_MARGIN = 4 // px beyond a cell: how far from the particles' paths bodies are looked for
};

// A mask of candidates has bit `i % CANDIDATE_BITS` set if a particle may touch collider i.
enum {
    CANDIDATE_BITS = 32
};

// In px. A body this much further from a particle's path is also a candidate, because a collision may deflect
// the particle into it.
#define CANDIDATE_MARGIN 3.0F
// In px: the same for the close candidates, which are enough for most deflections.
#define CLOSE_MARGIN 1.0F

// The colliders that a particle may touch, as masks.
typedef struct candidate_masks {
    uint32_t all, close;
} candidate_masks;

#define EACH_CANDIDATE(index, bodies, candidates)                                                            \
    EACH_BIT (index##_first, candidates)                                                                     \
        for (uint32_t index = (uint32_t)index##_first; (index) < (bodies)->count; (index) += CANDIDATE_BITS)

// Lists the bodies that may matter to particles whose paths lie in a box. Returns false if there are none.
static inline bool list_nearby_bodies(const move_worker *worker, box paths)
{
    const collider_source *source = &worker->fluid->colliders;
    if (!source->find)
        return false;
    workspace *space = worker->space;
    space->colliders.count = space->pebbles.list.count = 0;
    space->refused |= !source->find(source, box_grow(paths, worker->fluid->width + SEARCH_MARGIN),
                                    &space->colliders, &space->pebbles);
    return space->colliders.count > 0 || space->pebbles.list.count > 0;
}

static inline void defer_command(const move_worker *worker, particle_command command)
{
    worker->space->refused |= !ARRAY_PUSH(worker->fluid->heap, worker->space->commands, command);
}
