// Projects the speed-up on more cores from the traced blocks of each step.
#pragma once

#include <silt/silt.h>

enum {
    PROJECTIONS = 5
};

static inline uint32_t projected_cores(size_t projection)
{
    return 4U << projection;
}

// Sums over steps, in ns.
typedef struct schedule {
    uint64_t outside;        // time in which no phase was running
    uint64_t in_blocks;      // time in blocks, summed over all workers
    uint64_t longest_blocks; // the longest block of each run of each phase
    // The time of the phases on each projected core count, if an idle core always took the next block.
    uint64_t projected[PROJECTIONS];
} schedule;

// Returns how many blocks belong to the same run of a phase as the first.
uint32_t blocks_in_run(const silt_trace_block *blocks, uint32_t count);
uint64_t longest_block(const silt_trace_block *blocks, uint32_t count);

// The part of a step in which no phase was running.
uint64_t time_outside(const silt_trace_block *blocks, uint32_t count, uint64_t step_ns);

void schedule_add_step(schedule *schedule, const silt_trace_block *blocks, uint32_t count,
                       uint64_t outside_ns);

// Returns the fraction of the work that no number of cores can shorten: each phase's longest block, and all
// time outside blocks. Its inverse bounds the speed-up.
double serial_fraction(const schedule *schedule);

// Returns the speed-up relative to one core.
double projected_speedup(const schedule *schedule, size_t projection);
