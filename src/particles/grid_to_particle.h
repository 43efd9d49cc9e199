// The grid-to-particle transfer.
#pragma once

#include "particles/fluid.h"

enum {
    BATCH = 64, // the particles that share one search for terrain and bodies
    BATCH_GROUPS = BATCH / LANES
};

// A block's cells, laid out so that a particle loads four values of its cell at once.
typedef struct cell_records {
    f32x4 velocities[CELLS]; // on the four faces, at the end of the step
    f32x4 changes[CELLS];    // of those velocities, by gravity and pressure
    f32x4 properties[CELLS]; // in the order of cell_properties
    uint64_t fast;           // see cached_pressure
    vec current;             // the mean velocity of the liquid
} cell_records;

// The new velocities and the moves of up to BATCH particles.
typedef struct batch {
    f32x8 move_x[BATCH_GROUPS], move_y[BATCH_GROUPS], velocity_x[BATCH_GROUPS], velocity_y[BATCH_GROUPS];
    i32x8 x[BATCH_GROUPS], y[BATCH_GROUPS], rest_steps[BATCH_GROUPS]; // before the moves
    uint64_t in_bulk; // a bit for each particle that is not spray
} batch;

// Fills the records from block `index` of the grid.
void KERNEL(sl_record_cells)(const fluid *fluid, uint32_t index, cell_records *records);

// Fills a batch for the particles `own` of the block that covers `pixels`. If `records` is null, they fall
// freely.
void KERNEL(sl_grid_to_particles)(const fluid *fluid, const cell_records *records, box pixels, span own,
                                  batch *batch);
