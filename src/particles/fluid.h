// The working memory of the particles' step.
#pragma once

#include "base/rules.h"
#include "base/sort.h"
#include "particles/block.h"
#include "particles/collider.h"
#include "particles/interaction.h"
#include "particles/materials.h"

enum {
    MAX_MULTIGRID_LEVELS = 12, // bounds the cost of a V-cycle when pools lie far apart
    // These make a job long enough to be worth handing to a worker.
    LEVEL_BLOCKS_PER_JOB = 8,
    BLOCKS_PER_JOB = 4,
    BODIES_PER_JOB = 32
};

// The sums that each job of the pressure solve contributes to.
enum {
    SUM_R_Z,        // the dot product of the residual and z
    SUM_Z_A_Z,      // the dot product of A z and z
    SUM_CELLS,      // the number of cells that are solved for
    SUM_DEEP_CELLS, // the number of a coarse level's cells that lie far from any surface
    SUM_COUNT
};

typedef struct child_blocks {
    uint32_t at[CORNERS];
} child_blocks;

typedef struct multigrid_level {
    // These two have an entry for each block but block 0. In the finest level, a key's value is the block of
    // the grid, and there are no children.
    ARRAY(sort_entry) keys;
    ARRAY(child_blocks) children;
    ARRAY(level_block) blocks; // sorted by key, after a block 0 of zeros
} multigrid_level;

// The consecutive particles that lie in the area of one block.
typedef struct particle_run {
    uint64_t key;
    span particles;
    uint32_t block;   // 0 if the grid has no block there
    uint8_t material; // of all its particles, or air if they differ
    // The blocks that its pressure needs: bit 3 y + x stands for the one x - 1 to the right and y - 1 below.
    // It is 0 for a run without pressure.
    uint16_t needed_blocks;
} particle_run;

// One number for each of a body's three degrees of freedom.
typedef struct rigid_vector {
    vec linear;
    float angular;
} rigid_vector;

// A row of cells on the boundary of a body. The dot product of a cell's outflow and the velocity of the body
// there is the flow out of the cell, and the cell's pressure pushes the body along the same vector.
typedef struct boundary_row {
    f32x8 outflow_x, outflow_y;
} boundary_row;

// The boundary that one body has in one block.
typedef struct boundary_patch {
    struct boundary_patch *next; // of the same body
    boundary_row *boundary;      // one for each of `rows`; it is set once the workspace's list is complete
    const field *result;         // z in its block, during the solve
    span rows;                   // of the block
    vec offset;                  // px from the body's centre to that of the block's first cell
    uint32_t block, slot;
    uint32_t body; // its index in `coupled_bodies`
    float inverse_mass, inverse_inertia;
} boundary_patch;

// A body that takes part in the pressure solve.
typedef struct coupled_body {
    boundary_patch *patches;
    float perimeter;       // the length of its boundary, wet or dry
    rigid_vector response; // its change of velocity and spin under the field that was last applied to it
    immersion immersion;   // its density is zero if no liquid touches the body
} coupled_body;

// The scratch memory and the results of one job.
typedef struct workspace {
    // The blocks that one batch of the sort goes to. Each has a count of particles, and later an offset.
    alignas(CACHE_LINE) ARRAY(sort_entry) destinations;
    colliders colliders;
    pebbles pebbles;
    ARRAY(boundary_row) boundary_rows; // of the patches, in their order
    ARRAY(boundary_patch) patches;
    bool has_bodies; // some block of the job has
    bool refused;    // memory ran out during the job
    ARRAY(particle_command) commands;
    uint32_t lost; // the particles that left by an open edge
    float sums[SUM_COUNT];
} workspace;

typedef struct fluid {
    particles *particles;
    heap *heap;
    step_rules rules;
    collider_source colliders;
    bool settle;
    int32_t width, shift; // a cell's width in px, and its base 2 logarithm

    ARRAY(uint16_t) destinations; // for each particle, an index in its batch's destinations
    // Once the grid is built, `order` has the key of each block but block 0. From the time that the
    // coefficients are found, the key's value is 1 if the block has a liquid cell.
    ARRAY(sort_entry) order, scratch;
    ARRAY(particle_run) runs;
    ARRAY(span) run_jobs; // the runs that each job works on
    ARRAY(block) blocks;
    ARRAY(sort_entry) wall_keys, old_wall_keys; // a block's key and its place in `walls`
    ARRAY(walls) walls;
    index_array free_walls;
    walls open_walls, closed_walls;
    body_cover no_cover;
    ARRAY(cached_pressure) next_pressure_cache;
    ARRAY(workspace) workspaces;
    uint32_t command_workspaces; // how many of them hold this step's commands

    multigrid_level levels[MAX_MULTIGRID_LEVELS];
    uint32_t level_count;
    uint32_t current_level; // the level that the running kernel works on
    float alpha, beta;      // of conjugate gradients
    ARRAY(coupled_body) coupled_bodies;
    index_array body_of_slot; // an index in `coupled_bodies` plus 1; all zeros between uses
    ARRAY(float) body_sums;   // for each job of bodies, its part of the dot product of A z and z

    material_table materials;
} fluid;

// Prepares the particles' working memory for a step.
void sl_fluid_begin_step(particles *particles, const step_rules *rules, collider_source source);

// Frees the working memory. The next step allocates it again.
void sl_fluid_release(fluid *fluid, heap *heap);

// Reserves this many blocks after block 0, and may discard their contents. Returns false if memory runs out.
bool sl_reserve_blocks(fluid *fluid, uint32_t count);

// Returns the blocks of the grid that one job works on.
static inline span job_blocks(const fluid *fluid, uint32_t job)
{
    const span own = block_span(job, BLOCKS_PER_JOB, fluid->blocks.count - 1);
    return (span){own.first + 1, own.end + 1};
}

static inline uint32_t block_jobs(const fluid *fluid)
{
    return divide_up(fluid->blocks.count - 1, BLOCKS_PER_JOB);
}

static inline workspace *workspace_of_block(const fluid *fluid, uint32_t index)
{
    return &fluid->workspaces.at[(index - 1) / BLOCKS_PER_JOB];
}

static inline box block_pixels(const fluid *fluid, uint64_t key)
{
    const cell at = key_block(key);
    const int32_t size = fluid->width * BLOCK;
    return (box){at.x * size, at.y * size, at.x * size + size, at.y * size + size};
}
