// Undo and rewind. Both go back to a checkpoint: one is taken before each stroke, and one every few steps.
#pragma once

#include "kit.h"

enum {
    HISTORY_MAX_MOMENTS = 512
};

typedef struct moment {
    silt_checkpoint checkpoint;
    uint64_t step;
    bool before_stroke;
} moment;

// A zeroed history is empty. Its checkpoints go with their world.
typedef struct history {
    moment moments[HISTORY_MAX_MOMENTS]; // oldest first
    int count;
    uint64_t first_bytes; // that the world held without it
} history;

// Keeps the present moment, unless it is too soon after the last.
silt_status history_pass_time(history *history, silt_world *world);
silt_status history_begin_stroke(history *history, silt_world *world);

// Each gives the place of the moment that it would go back to, or -1.
int history_last_stroke(const history *history);
int history_moment_before(const history *history, uint64_t step);

// Restores a moment, and forgets all after it.
silt_status history_go_back(history *history, silt_world *world, int place);
