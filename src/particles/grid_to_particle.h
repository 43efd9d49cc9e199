// The grid-to-particle transfer.
#pragma once

#include "particles/cell_records.h"

enum {
    BATCH = 384, // the particles that share one search for terrain and bodies; a full block has fewer
    BATCH_GROUPS = BATCH / LANES
};

// The new velocities and the moves of eight particles.
typedef struct move_lanes {
    i32x8 x, y, tags; // before the moves
    f32x8 move_x, move_y, velocity_x, velocity_y;
} move_lanes;

// Up to BATCH particles of one run. The lanes after the last one repeat it.
typedef struct batch {
    span particles;
    uint32_t group_count;
    box reach;                       // the pixels that their paths lie in
    uint8_t in_bulk[BATCH_GROUPS];   // a bit for each particle that is not spray
    uint8_t by_pebble[BATCH_GROUPS]; // and for each that is near a pebble
    move_lanes groups[BATCH_GROUPS];
} batch;

// Fills a batch for the particles `own` of a run. If `records` is null, they fall freely.
void KERNEL(sl_grid_to_particles)(const fluid *fluid, const cell_records *records, const particle_run *run,
                                  span own, batch *batch);
