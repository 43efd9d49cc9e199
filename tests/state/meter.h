// An allocator that counts what is held, and refuses on request. It needs no test framework.
#pragma once

#include <silt/silt.h>

typedef struct meter {
    size_t bytes, peak;
    uint64_t calls;
    uint64_t refuse_from, refuse_to; // the calls refused, counted from 1 and both included
    size_t most_bytes;               // 0 for no limit
    bool refused;
} meter;

// The defaults, but for the allocator and the threads.
silt_host metered_host(meter *meter, uint32_t threads);

// Refuses `count` calls, once `skipped` more have been granted.
void meter_refuse(meter *meter, uint64_t skipped, uint64_t count);
