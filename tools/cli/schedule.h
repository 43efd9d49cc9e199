// What a step's traced blocks say about more cores than this machine has.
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
    uint64_t outside;                // while no phase was running
    uint64_t in_blocks;              // over all workers
    uint64_t longest_blocks;         // of each run of each phase
    uint64_t projected[PROJECTIONS]; // the phases alone, if each core took the next block when it fell free
} schedule;

// The blocks of the run that `blocks` starts with.
uint32_t blocks_in_run(const silt_trace_block *blocks, uint32_t count);
uint64_t longest_block(const silt_trace_block *blocks, uint32_t count);

// The part of a step in which no phase was running.
uint64_t time_outside(const silt_trace_block *blocks, uint32_t count, uint64_t step_ns);

void schedule_add_step(schedule *schedule, const silt_trace_block *blocks, uint32_t count,
                       uint64_t outside_ns);

// The shortest that each of a series of times has been. Every run of an input has the same blocks, and one
// interrupt in any of them would pass for a long block. A zeroed series is empty; free `at`.
typedef struct shortest_times {
    uint64_t *at;
    size_t count, capacity;
    size_t next; // set this to 0 to go through the series again
} shortest_times;

uint64_t keep_shortest(shortest_times *times, uint64_t ns);

// The part of the work that no number of cores can shorten: each phase's longest block, and all time outside
// blocks. Its inverse bounds the speed-up.
double serial_share(const schedule *schedule);

// Over one core.
double projected_speedup(const schedule *schedule, size_t projection);
