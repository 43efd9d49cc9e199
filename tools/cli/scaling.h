// The results of `silt scale`, and their text formats.
#pragma once

#include "cli/command.h"
#include "cli/min_times.h"
#include "cli/schedule.h"

enum {
    MAX_SCALING_PHASES = 128
};

// The aim is a speed-up of this times N on N cores.
#define TARGET_EFFICIENCY 0.85
#define PROJECTION_CAVEAT "a projection from traced blocks, which ignores memory bandwidth"

// One thread count. Times are in ms a step.
typedef struct scaling_run {
    uint32_t threads;
    uint64_t hash;
    double mean, median, p99;
    double memory_mib; // the most that the world held after any step
    double phases[MAX_SCALING_PHASES];
    double outside;                            // time outside all phases
    double longest_blocks[MAX_SCALING_PHASES]; // each phase's part of the serial time
    schedule schedule;
} scaling_run;

typedef struct scaling {
    const char *input;
    uint32_t steps, cores, simd;
    const char *phases[MAX_SCALING_PHASES];
    size_t phase_count;
    scaling_run runs[MAX_LIST_LENGTH];
    size_t run_count;
    min_times min_times; // for the thread count that is being traced
} scaling;

// Speed-up and efficiency are relative to the first run.
static inline double speedup_of(const scaling *scaling, const scaling_run *run)
{
    return scaling->runs[0].mean / run->mean;
}

static inline double efficiency_of(const scaling *scaling, const scaling_run *run)
{
    return speedup_of(scaling, run) * scaling->runs[0].threads / run->threads;
}

static inline bool is_over_cores(const scaling *scaling, const scaling_run *run)
{
    return run->threads > scaling->cores;
}

// Returns the run with the fewest threads. Projections use it, because its blocks disturbed one another
// least.
static inline const scaling_run *fewest_threads_run(const scaling *scaling)
{
    const scaling_run *fewest = scaling->runs;
    for (const scaling_run *run = scaling->runs; run < scaling->runs + scaling->run_count; run++)
        fewest = run->threads < fewest->threads ? run : fewest;
    return fewest;
}

typedef void scaling_writer(output *out, const scaling *scaling);
scaling_writer scaling_write_table, scaling_write_json, scaling_write_csv;
