#include "jobs/costs.h"

#include "base/random.h"

#include <stddef.h>

enum {
    MAX_PROBES = 8,
    // A block that turns out dearer is believed at once, but a cheaper one only over about this many runs.
    // Sharing a small phase wastes a microsecond, whereas keeping a large one can waste half of it.
    FALLING_RUNS = 4
};

// If the function has no slot and none nearby is free, this returns another function's.
static job_cost *slot_for(job_costs *costs, job_function *function)
{
    const uint64_t first = hash_mix((uintptr_t)function);
    job_cost *slot = NULL;
    for (uint64_t probe = 0; probe < MAX_PROBES; probe++) {
        slot = &costs->slots[(first + probe) % (1 << COST_SLOT_BITS)];
        if (slot->function == function || !slot->function)
            break;
    }
    return slot;
}

uint64_t sl_expected_cost(job_costs *costs, job_function *function, uint32_t blocks)
{
    const job_cost *slot = slot_for(costs, function);
    return slot->function == function ? slot->block_ns * blocks : UINT64_MAX;
}

void sl_note_cost(job_costs *costs, job_function *function, uint32_t blocks, uint64_t nanoseconds)
{
    if (blocks == 0)
        return;
    job_cost *slot = slot_for(costs, function);
    const uint64_t block_ns = nanoseconds / blocks;
    if (slot->function == function && block_ns < slot->block_ns)
        slot->block_ns -= (slot->block_ns - block_ns) / FALLING_RUNS;
    else
        *slot = (job_cost){function, block_ns};
}
