// Writes each step's events as CSV.
#pragma once

#include "cli/command.h"

// A zeroed log is disabled: adding steps to it and closing it write nothing.
typedef struct event_log {
    const char *path;
    output out;
} event_log;

bool event_log_open(event_log *log, const char *path);
bool event_log_add_step(event_log *log, const silt_world *world, uint64_t step);
// Keeps the file only if the run was `complete`. Returns whether it was complete and the file was written.
bool event_log_close(event_log *log, bool complete);
