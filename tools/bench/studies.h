// Benchmarks that time something other than a plain step. Each adds rows of its own making.
#pragma once

#include "bench/finding.h"

enum {
    MAX_STUDY_ROWS = 16
};

// One run of a study, on `host.threads` threads.
typedef struct inquiry {
    silt_host host;
    uint32_t cores;
    uint32_t repeat;
    uint32_t peers; // a bit for each place in PEERS
    finding blank;  // has the study's name, and the threads and steps asked for
    finding rows[MAX_STUDY_ROWS];
    size_t row_count;
    uint32_t simd; // that its world used
} inquiry;

typedef struct study {
    const char *name;
    uint32_t steps;
    // SILT_ERROR_MEMORY may be the study's own. Any other failure is the library's, and has its message.
    silt_status (*run)(inquiry *inquiry);
    const char *yardstick; // null, or the workload that its first row is compared with
} study;

// The list ends with a null name.
extern const study STUDIES[];

// Null if there is none of that name.
const study *study_find(const char *name);

// Makes a world on the inquiry's host. The caller destroys it.
silt_status inquiry_create_world(inquiry *inquiry, const silt_world_config *config, silt_world **world);
// The same, for a world seen from above: no gravity, no sleep and open edges.
silt_status inquiry_create_field(inquiry *inquiry, int32_t width, int32_t height, silt_world **world);

finding *inquiry_add(inquiry *inquiry, const char *engine, uint64_t items);

// Gives `row` the mean time of its `steps` calls of `job`, in the fastest of the repeats.
typedef silt_status timed_job(void *context);
silt_status inquiry_time(const inquiry *inquiry, finding *row, timed_job *job, void *context);

silt_status study_rollback(inquiry *inquiry);

static inline void compare_rows(finding *row, const finding *with)
{
    row->ratio_to = with->engine;
    row->ratio = row->ms_per_step / with->ms_per_step;
}

silt_status study_rays(inquiry *inquiry);
silt_status study_targets(inquiry *inquiry);
silt_status study_battle(inquiry *inquiry);
silt_status study_layers(inquiry *inquiry);
silt_status study_pairs(inquiry *inquiry);
