// The clock that times the profile and the workers' waits. No result of the simulation depends on it.
#pragma once

#include <stdint.h>

// Returns the nanoseconds since an arbitrary moment. The value never decreases.
uint64_t sl_clock_ns(void);
