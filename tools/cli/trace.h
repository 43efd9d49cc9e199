// Reading the blocks of each step, and writing them as a Chrome trace, which Perfetto opens.
#pragma once

#include "cli/command.h"

// A zeroed list is empty. Free `at`.
typedef struct block_list {
    silt_trace_block *at;
    uint32_t count, capacity;
} block_list;

// Replaces the list with the blocks of the last step.
bool read_blocks(const silt_world *world, block_list *blocks);

// A zeroed trace is off, and the calls after trace_open then do nothing.
typedef struct trace {
    const char *path;
    output out;
    uint64_t origin_ns;
    block_list blocks;
} trace;

bool trace_open(trace *trace, silt_world *world, const char *path);
bool trace_add_step(trace *trace, const silt_world *world, uint64_t step, uint64_t start_ns);
// Keeps the file only if the run was `complete`, and says whether both went well.
bool trace_close(trace *trace, bool complete);
