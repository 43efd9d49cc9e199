// Macros, unit conversions and the clock that every tool uses.
#pragma once

#include <stdint.h>
#include <time.h>

#define LENGTH_OF(items) (sizeof(items) / sizeof *(items))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

#define NS_PER_MS 1e6
#define BYTES_PER_MIB 1048576

// Returns the time on the same clock that silt_trace_block uses.
static inline uint64_t monotonic_ns(void)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}
