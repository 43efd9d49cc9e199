// Fills the hollows of a terrain with lakes that start at rest. It takes the terrain row by row, from the
// bottom up.
#pragma once

#include "scene/document.h"

// What a hollow is filled with, and how deep in px.
typedef struct lake_fill {
    uint8_t material; // air leaves it dry
    int32_t depth;
} lake_fill;

// The open pixels [from, to) of a row.
typedef struct open_run {
    int32_t from, to;
    uint32_t lake;
    uint8_t material; // the material that fills it, or air
} open_run;

// To start, set the first three members and zero the rest. `choose` is given the lowest point of each new
// hollow.
typedef struct lake_filler {
    const document *doc; // for errors
    lake_fill (*choose)(const void *context, int32_t x, int32_t y);
    const void *context;
    struct lake *lakes;
    open_run *runs, *runs_below;
    size_t lake_count, lake_capacity, run_count, below_count;
} lake_filler;

// Lists the runs of air in row `y`, each with its material, in `runs`. Every row must have the same width.
bool lake_filler_add_row(lake_filler *filler, const silt_pixel *row, int32_t width, int32_t y);

void lake_filler_free(lake_filler *filler);
