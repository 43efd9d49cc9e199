// Filling the hollows of a terrain, as it is made row by row from the bottom up, so that all in them is at
// rest.
#pragma once

#include "scene/document.h"

// What would fill a hollow whose lowest point is at some place.
typedef struct filling {
    uint8_t material; // air leaves it dry
    int32_t depth;
} filling;

// The open pixels [from, to) of a row.
typedef struct open_run {
    int32_t from, to;
    uint32_t lake;
    uint8_t material; // that fills it, or air
} open_run;

// A zeroed one, given its first three members, is ready.
typedef struct flood {
    const document *doc; // for errors
    filling (*choose)(const void *context, int32_t x, int32_t y);
    const void *context;
    struct lake *lakes;
    open_run *runs, *runs_below;
    size_t lake_count, lake_capacity, run_count, below_count;
} flood;

// Lists the runs of air in row `y` as `runs`. Every row must have the same width.
bool flood_row(flood *flood, const silt_pixel *row, int32_t width, int32_t y);

void flood_free(flood *flood);
