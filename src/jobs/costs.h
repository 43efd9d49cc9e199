// What a block of each kind of job has cost lately. It decides only who runs a phase, and so affects no
// result.
#pragma once

#include "jobs/kernel.h"

enum {
    COST_SLOT_BITS = 9 // several times as many slots as there are kinds of job, so that few share one
};

typedef struct job_cost {
    job_function *function;
    uint64_t block_ns;
} job_cost;

// A table that is all zeros knows nothing yet.
typedef struct job_costs {
    job_cost slots[1 << COST_SLOT_BITS];
} job_costs;

// Returns the ns that some blocks would take on one thread, or UINT64_MAX if that is not known.
uint64_t sl_expected_cost(job_costs *costs, job_function *function, uint32_t blocks);

// Notes that one thread took `nanoseconds` for some blocks.
void sl_note_cost(job_costs *costs, job_function *function, uint32_t blocks, uint64_t nanoseconds);
