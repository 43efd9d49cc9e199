// All of a world's particles: liquid, and debris.
#pragma once

#include "base/rules.h"
#include "terrain/terrain.h"

enum {
    PARTICLE_SHIFT = 10, // a particle's coordinates are in 1/1024 px, which is as fine in the far corner
    PARTICLE_ONE = 1 << PARTICLE_SHIFT,
    BLOCK = 8 // cells along each side of a block of the pressure grid; a cell is two particles wide
};

#define MAX_PARTICLE_SPEED 30000.0F

typedef struct particle_motion {
    alignas(16) int32_t x;
    int32_t y;
    vec velocity;
} particle_motion;

typedef struct particle_payload {
    uint32_t packed_color; // of its pixels, without state
    uint8_t material;
    uint8_t pixels;     // 0: the particle is gone, and the next step drops it
    uint8_t rest_steps; // for how many steps it has hardly moved; from WAITING on, for how many it has found
                        // no room
    uint8_t cell;       // scratch, set by each step before it is read
} particle_payload;

enum {
    MAX_REST_STEPS = 127,
    WAITING = 128
};

// One step later. Each of the two counts stops at its end.
static inline uint8_t count_rest_step(uint8_t rest_steps)
{
    return rest_steps + ((rest_steps & MAX_REST_STEPS) != MAX_REST_STEPS);
}

// What one step leaves the next about a block of the grid. The masks have a bit for each cell, row by row.
typedef struct cached_pressure {
    uint64_t key; // see block_key
    uint64_t wet; // full of particle liquid
    uint64_t fast;
    float pressure[BLOCK * BLOCK];
} cached_pressure;

// Orders blocks by row. The grid reaches one block beyond the world.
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
    struct fluid *fluid;
} particles;

// The struct must be zeroed. It can be freed after a failure.
silt_status sl_particles_init(particles *particles, const terrain *terrain, int32_t size);
void sl_particles_free(particles *particles);

// Makes room for `extra` more.
bool sl_particles_reserve(particles *particles, uint32_t extra);

static inline void particles_add(particles *particles, particle_motion motion, particle_payload payload)
{
    particles->motions.at[particles->motions.count++] = motion;
    particles->payloads.at[particles->payloads.count++] = payload;
    particles->living++;
}

// Takes some of a particle's pixels away. With the last it is gone.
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

// The 64 pixels from (x, y) on that lay in particle liquid at the last step, to the nearest cell.
uint64_t sl_particles_wet_bits(const particles *particles, int32_t x, int32_t y);

// The side of an aligned square around a pixel that has no such bit, or 0 if the pixel has one.
int32_t sl_particles_dry_square(const void *context, cell at);

// Sets the same bits for all rows of a tile.
void sl_particles_mark_wet(const particles *particles, cell tile, uint64_t rows[TILE]);

// A body, as the particles see it.
typedef struct collider {
    position at;
    vec velocity;
    float radius;
    float inverse_mass; // 0 if pressure does not move it
    uint32_t slot;
} collider;

typedef ARRAY(collider) colliders;

typedef struct collider_source {
    // Appends the bodies that may touch a box of pixels. Workers call it. Null if there are none at all.
    void (*find)(const void *context, box pixels, colliders *found);
    const void *context;
    uint32_t slot_count;
} collider_source;

// What the liquid does to one body in a step.
typedef struct immersion {
    uint32_t slot;
    vec impulse;   // of the pressure
    vec current;   // the liquid's velocity around it
    float density; // of the liquid, times the share of the body's rim that is in it
    float viscosity;
} immersion;

// What a particle has come to, that only the world can carry out.
typedef enum command_kind {
    COMMAND_SETTLE,             // it is ready to become pixels, or is in pixel liquid or in solid and must
    COMMAND_REACT_WITH_PIXEL,   // it can react with the pixel `at`
    COMMAND_REACT_WITH_PARTICLE // it can react with the particle `other`
} command_kind;

typedef struct particle_command {
    command_kind kind;
    uint32_t index, other;
    cell at;
} particle_command;

// The step has two halves, so that bodies can move between them. This one finds the pressure. If it lacks
// memory it gives false, and the other half must be skipped. The obstacles' velocities are those that they
// would have at the step's end without the liquid.
bool sl_particles_solve_pressure(particles *particles, const step_rules *rules, collider_source source);
void sl_particles_visit_immersions(const particles *particles,
                                   void (*visit)(void *context, const immersion *), void *context);

// Moves the particles. Their fates, in a fixed order, hold until the next step.
void sl_particles_move(particles *particles, bool settle, collider_source source);
void sl_particles_visit_commands(const particles *particles,
                                 void (*visit)(void *context, const particle_command *), void *context);

// The reaction between two materials, with `between` in that order, if there is one. As of the last step.
bool sl_particles_reaction(const particles *particles, uint32_t a, uint32_t b, silt_reaction *reaction);

uint64_t sl_particles_hash(const particles *particles);
