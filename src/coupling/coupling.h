// What the phases of the coupling layer work on. layer.h says what they are.
#pragma once

#include "base/error.h"
#include "base/random.h"
#include "bodies/bodies.h"
#include "coupling/blast_log.h"
#include "coupling/cover.h"
#include "coupling/destruction/data.h"
#include "particles/particles.h"
#include "sand/lakes/accounts.h"
#include "sand/sand.h"

#include <silt/particle.h>

// A body that a game has put among loose pixels since the last step.
typedef struct arrival {
    silt_body id; // may be stale
} arrival;

// A recent blast. Only drawing reads it, but it is state so that a rollback takes it back.
typedef struct flash {
    uint64_t step;
    cell at;
    float radius;
    uint32_t unused; // keeps the record free of padding
} flash;

enum {
    MAX_FLASHES = 128 // A further one replaces the oldest.
};

typedef struct coupling {
    heap *heap;
    jobs *jobs;
    const silt_world_config *config;
    const uint64_t *step; // how many steps the world has taken
    terrain *terrain;
    sand *sand;
    bodies *bodies;
    particles *particles;

    ARRAY(arrival) arrivals;
    uint32_t quiet_steps; // for which nothing has moved, and every particle has been stuck
    destruction destruction;
    blast_log blast_log;
    ARRAY(flash) flashes; // oldest first

    // The rest is not part of the world's state.
    cover cover; // empty between steps
    lake_accounts accounts;
    // What each block of a phase finds. The memory is kept from step to step, while the phase has work.
    ARRAY(struct force_block) force_blocks;
    ARRAY(struct intruders) intruder_blocks;
} coupling;

// The batch through which the layer writes pixels. Each phase publishes it before it ends.
static inline write_batch *coupling_batch(const coupling *coupling)
{
    return &coupling->sand->mover.batch;
}

// Returns the kind of a pixel's material. Beyond the world it is solid.
static inline uint32_t kind_at(const terrain *terrain, cell at)
{
    return box_holds(terrain->bounds, at) ? terrain->materials.kinds[terrain_pixel(terrain, at).material]
                                          : SILT_KIND_SOLID;
}

// Each use of chance in a step has its own stream of numbers.
typedef enum random_stream {
    RANDOM_PACKING,
    RANDOM_EROSION,
    RANDOM_LANDING,
    RANDOM_REACTION,
    RANDOM_BLAST,
    RANDOM_CORROSION
} random_stream;

static inline uint64_t step_key(const coupling *coupling, random_stream stream)
{
    return hash_join(hash_join(coupling->config->seed, *coupling->step), stream);
}

// Returns how many bodies go in each block of a phase: few while that is needed to feed many cores.
static inline uint32_t bodies_per_block(const coupling *coupling, uint32_t count, uint32_t min, uint32_t max)
{
    const uint32_t wanted_blocks = 96;
    return min_u(max_u(count / wanted_blocks, set_equivalent_count(&coupling->bodies->sets[SET_AWAKE], min)),
                 max);
}

// Pixels become particles by themselves only while there are fewer particles than this.
static inline uint32_t splash_limit(const coupling *coupling)
{
    return min_u(coupling->config->splash_budget, coupling->config->particle_limit);
}
