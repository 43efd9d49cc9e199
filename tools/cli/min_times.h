// Keeps the minimum of each time in a series, over repeated runs.
//
// Every run of an input has the same blocks. Without this, one interrupt in any run would look like a long
// block.
#pragma once

#include <stddef.h>
#include <stdint.h>

// A zeroed series is empty. The owner frees `items`.
typedef struct min_times {
    uint64_t *items;
    size_t count, capacity;
    size_t next; // set this to 0 to go through the series again
} min_times;

// Records the next time of the series, and returns the minimum so far at that position.
uint64_t min_times_update(min_times *times, uint64_t ns);
