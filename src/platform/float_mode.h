// The processor's floating-point mode. A host may change the rounding or flush denormals to zero. Either
// would change Silt's results, so Silt sets the IEEE 754 defaults while it runs.
#pragma once

#include <stdint.h>

typedef uint64_t float_mode;

// Sets the defaults on this thread, and returns the host's mode for sl_float_mode_leave to restore.
float_mode sl_float_mode_enter(void);
void sl_float_mode_leave(const float_mode *host_mode);

// Gives the rest of the enclosing scope the IEEE 754 defaults.
#define STANDARD_FLOATS                                                                                      \
    __attribute__((cleanup(sl_float_mode_leave), unused)) const float_mode host_mode = sl_float_mode_enter()
