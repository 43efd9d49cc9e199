// Replays traced blocks on simulated cores, with greedy list scheduling.
#include "cli/schedule.h"

#include <stdlib.h>

enum {
    MAX_CORES = 4 << (PROJECTIONS - 1)
};

static uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static uint64_t length_of(const silt_trace_block *block)
{
    return block->end_ns - block->start_ns;
}

uint32_t blocks_in_run(const silt_trace_block *blocks, uint32_t count)
{
    uint32_t length = 0;
    while (length < count && blocks[length].run == blocks[0].run)
        length++;
    return length;
}

uint64_t longest_block(const silt_trace_block *blocks, uint32_t count)
{
    uint64_t longest = 0;
    for (uint32_t i = 0; i < count; i++)
        longest = larger(longest, length_of(&blocks[i]));
    return longest;
}

static uint64_t replay(const silt_trace_block *blocks, uint32_t count, uint32_t cores)
{
    uint64_t free_at[MAX_CORES] = {0}, end = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first_free = 0;
        for (uint32_t core = 1; core < cores; core++)
            first_free = free_at[core] < free_at[first_free] ? core : first_free;
        free_at[first_free] += length_of(&blocks[i]);
        end = larger(end, free_at[first_free]);
    }
    return end;
}

// Returns the time from the first block's start to the last block's end.
static uint64_t span_of(const silt_trace_block *blocks, uint32_t count)
{
    uint64_t start = UINT64_MAX, end = 0;
    for (uint32_t i = 0; i < count; i++) {
        start = blocks[i].start_ns < start ? blocks[i].start_ns : start;
        end = larger(end, blocks[i].end_ns);
    }
    return end - start;
}

uint64_t time_outside(const silt_trace_block *blocks, uint32_t count, uint64_t step_ns)
{
    uint64_t in_phases = 0;
    for (uint32_t first = 0, length; first < count; first += length) {
        length = blocks_in_run(blocks + first, count - first);
        in_phases += span_of(blocks + first, length);
    }
    return larger(step_ns, in_phases) - in_phases;
}

void schedule_add_step(schedule *schedule, const silt_trace_block *blocks, uint32_t count,
                       uint64_t outside_ns)
{
    schedule->outside += outside_ns;
    for (uint32_t i = 0; i < count; i++)
        schedule->in_blocks += length_of(&blocks[i]);
    for (uint32_t first = 0, length; first < count; first += length) {
        length = blocks_in_run(blocks + first, count - first);
        schedule->longest_blocks += longest_block(blocks + first, length);
        for (size_t i = 0; i < PROJECTIONS; i++)
            schedule->projected[i] += replay(blocks + first, length, projected_cores(i));
    }
}

static double total_work(const schedule *schedule)
{
    return (double)larger(schedule->outside + schedule->in_blocks, 1);
}

double serial_fraction(const schedule *schedule)
{
    return (double)(schedule->outside + schedule->longest_blocks) / total_work(schedule);
}

double projected_speedup(const schedule *schedule, size_t projection)
{
    return total_work(schedule) / (double)larger(schedule->outside + schedule->projected[projection], 1);
}
