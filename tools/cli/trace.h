// Writes the blocks of each step as a Chrome trace, which Perfetto opens.
#pragma once

#include "cli/block_list.h"
#include "cli/command.h"

// A zeroed trace is disabled: adding steps to it and closing it write nothing.
typedef struct trace {
    const char *path;
    output out;
    uint64_t origin_ns;
    block_list blocks;
} trace;

bool trace_open(trace *trace, silt_world *world, const char *path);
bool trace_add_step(trace *trace, const silt_world *world, uint64_t step, uint64_t start_ns);
// Keeps the file only if the run was `complete`. Returns whether it was complete and the file was written.
bool trace_close(trace *trace, bool complete);
