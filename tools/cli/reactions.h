// The CSV file of a run's reactions, which is written as the run goes.
#pragma once

#include "cli/events.h"

// These work as those of events.h do, and the log is closed by event_log_close.
bool reaction_log_open(event_log *log, silt_world *world, const char *path);
bool reaction_log_add_step(event_log *log, const silt_world *world, uint64_t step);
