// Undo and rewind. Both go back to a checkpoint: one is taken before each stroke, and one every few steps.
#pragma once

#include "util.h"

enum {
    HISTORY_MAX_ENTRIES = 512
};

typedef struct history_entry {
    silt_checkpoint checkpoint;
    uint64_t step;
    bool before_stroke;
} history_entry;

// A zeroed history is empty. Its checkpoints are destroyed with their world.
typedef struct history {
    history_entry entries[HISTORY_MAX_ENTRIES]; // oldest first
    int count;
    uint64_t baseline_bytes; // the world's memory use when the history was empty
} history;

// Takes a checkpoint, unless the last one is only a few steps old.
silt_status history_record(history *history, silt_world *world);
silt_status history_begin_stroke(history *history, silt_world *world);

// Each of these returns the index of the entry to go back to, or -1 if there is none.
int history_last_stroke(const history *history);
int history_entry_before(const history *history, uint64_t step);

// Restores an entry and discards all later ones.
silt_status history_restore(history *history, silt_world *world, int index);
