// Undo. Each edit is kept as what it replaced, and the edits of one stroke are undone together.
#pragma once

#include "kit.h"

typedef struct history_entry history_entry;

typedef struct history {
    history_entry *entries;
    size_t count, capacity;
    size_t bytes;
    uint32_t stroke; // raise this to start a new one
} history;

// Paints a disc, or digs it if `brush` is null.
silt_status history_dab(history *history, silt_world *world, silt_point centre, float radius,
                        const silt_brush *brush);

silt_status history_create_body(history *history, silt_world *world, const silt_body_def *def);
silt_status history_destroy_body(history *history, silt_world *world, silt_body body);

// Call it before changing a body.
silt_status history_keep_body(history *history, const silt_world *world, silt_body body);

// Takes back the last stroke. What fails to be undone stays in the history.
silt_status history_undo(history *history, silt_world *world);

void history_clear(history *history);
