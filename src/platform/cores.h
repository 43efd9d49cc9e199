// How many cores the process may use.
#pragma once

#include <stdint.h>

// Returns the number of cores that this process may run on, or its CPU quota in cores if that is less. The
// result is at least 1.
uint32_t sl_usable_cores(void);

// Returns the CPU quota of the process in cores, rounded up, or UINT32_MAX if it has none. The system's files
// are looked for under the folder `root`, which is empty for the real ones.
uint32_t sl_cpu_quota(const char *root);
