// The arrays that hold a world's particles.
#pragma once

#include "particles/area_index.h"
#include "terrain/terrain.h"

enum {
    BLOCK_SHIFT = 3,
    // The number of cells along each side of a block of the pressure grid; a cell is two particles wide.
    BLOCK = 1 << BLOCK_SHIFT
};

// In px/s along each axis. It bounds the work of one move.
#define MAX_PARTICLE_SPEED 30000.0F

typedef struct particle_payload {
    uint32_t packed_color; // of its pixels, whose state is 0 but for the age of a gas
    uint8_t material;
    uint8_t pixels; // 0: the particle is gone, and the next step drops it
    // Below WAITING, the number of steps for which it has hardly moved. From WAITING on, it counts the steps
    // in which it tried to become pixels and found no space.
    uint8_t rest_steps;
    uint8_t cell; // its cell in its block, which each step sets before reading it
} particle_payload;

enum {
    MAX_REST_STEPS = 127,
    WAITING = 128
};

// Adds one step to `rest_steps`. Both of its ranges saturate at their upper ends.
static inline uint8_t count_rest_step(uint8_t rest_steps)
{
    return rest_steps + ((rest_steps & MAX_REST_STEPS) != MAX_REST_STEPS);
}

// The result of the last pressure solve in one block, which warm starts the next. The masks have a bit for
// each cell, row by row.
typedef struct cached_pressure {
    uint64_t key;  // see block_key
    uint64_t wet;  // full of particle liquid
    uint64_t fast; // part of a current that is fast enough to turn pixel liquid into particles
    vec current;   // px/s: the mean velocity of its liquid, or zero if that is stagnant
    vec drift; // px/s: how fast its particles have really been moving, as a mean over them and over a moment
    float calm_seconds; // for which that has been slow, up to twice STAGNANT_SECONDS
    uint32_t unused;
    float pressure[BLOCK * BLOCK];
    uint8_t materials[BLOCK * BLOCK]; // the liquid that each wet cell holds most of
} cached_pressure;

// Liquid that has had no current for this long is stagnant. Whatever still moves in it is the grid's noise,
// or an exchange with the pixels beside it that feeds itself. So it settles sooner, and lifts nothing.
#define STAGNANT_SECONDS 2.0F

static inline bool is_stagnant(const cached_pressure *block)
{
    return block->calm_seconds >= STAGNANT_SECONDS;
}

// Returns a key that sorts blocks by row and then by column. The grid reaches one block beyond the world.
static inline uint64_t block_key(cell block)
{
    return (uint64_t)(uint32_t)(block.y + 1) << 32 | (uint32_t)(block.x + 1);
}

static inline cell key_block(uint64_t key)
{
    return (cell){(int32_t)(uint32_t)key - 1, (int32_t)(key >> 32) - 1};
}

// The state is `motions` and `payloads`, which are of one length and whose order matters, and
// `pressure_cache`, which are sorted by key. Everything else is rebuilt by each step.
typedef struct particles {
    const terrain *terrain;
    int32_t size; // px: a full particle carries the square of this
    ARRAY(particle_motion) motions;
    ARRAY(particle_payload) payloads;
    ARRAY(cached_pressure) pressure_cache;
    uint32_t living;
    area_index *area_index; // apart, because queries of a constant world build it
    struct fluid *fluid;
    // Those outside the active regions, which are never stepped and have no fluid. In them it is null, so a
    // query can go through both groups in one loop.
    struct particles *frozen;
} particles;

// Reserves memory for `extra` more particles. Returns false if memory runs out.
bool sl_particles_reserve(particles *particles, uint32_t extra);

static inline void particles_add(particles *particles, particle_motion motion, particle_payload payload)
{
    particles->motions.at[particles->motions.count++] = motion;
    particles->payloads.at[particles->payloads.count++] = payload;
    particles->living++;
}

// Removes some of a particle's pixels. A particle with none left is dead.
static inline void particles_take_pixels(particles *particles, uint32_t index, uint32_t pixels)
{
    particles->payloads.at[index].pixels -= (uint8_t)pixels;
    particles->living -= pixels > 0 && particles->payloads.at[index].pixels == 0;
}

static inline cell particle_pixel(const particle_motion *motion)
{
    return (cell){motion->x >> PARTICLE_SHIFT, motion->y >> PARTICLE_SHIFT};
}

static inline position particle_position(const particle_motion *motion)
{
    return (position){motion->x * (INT64_C(1) << (32 - PARTICLE_SHIFT)),
                      motion->y * (INT64_C(1) << (32 - PARTICLE_SHIFT))};
}

static inline particle_motion particle_at(position at, vec velocity)
{
    return (particle_motion){(int32_t)(at.x >> (32 - PARTICLE_SHIFT)),
                             (int32_t)(at.y >> (32 - PARTICLE_SHIFT)), velocity};
}
