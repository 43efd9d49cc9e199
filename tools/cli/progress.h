// A progress bar on standard error, drawn only on a terminal and only for work that takes a while.
#pragma once

#include <stdint.h>

// `label` must outlive the bar. There is one bar at a time.
void progress_start(const char *label, uint64_t total);
void progress_advance(void);

// Clears the bar's line, before a message or at the end. The next advance may draw it again.
void progress_erase(void);
