// What the particles of a block read of its cells.
#pragma once

#include "particles/fluid.h"

// A block's cells, laid out so that a particle loads four values of its cell at once.
typedef struct cell_records {
    f32x4 velocities[CELLS]; // at the end of the step, in the order of face_values
    f32x4 changes[CELLS];    // of those velocities, by pressure
    f32x4 properties[CELLS]; // in the order of cell_properties
    uint64_t fast;           // see cached_pressure
    vec current;             // the mean velocity of the liquid
} cell_records;

// Fills the records from a run's block.
void KERNEL(sl_record_cells)(const fluid *fluid, const particle_run *run, cell_records *records);
