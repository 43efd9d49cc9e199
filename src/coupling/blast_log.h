// The blasts that have gone off, with the bodies that they reached. They wait for the end of a step, because
// the game may set one off between two steps.
#pragma once

#include "bodies/store/bodies.h"

typedef struct logged_blast {
    position center;
    float radius;
    uint32_t material;
    uint32_t hit_count; // its hits follow those of the blasts before it
    uint32_t unused;    // keeps the record free of padding
} logged_blast;

typedef ARRAY(silt_blast_hit) blast_hit_array;

typedef struct blast_log {
    ARRAY(logged_blast) blasts;
    blast_hit_array hits;

    // The rest belongs to the last step's events, and is not part of the world's state.
    blast_hit_array reported_hits;
    index_array first_hits; // for each blast, where its hits start
} blast_log;

// Makes room for one more blast. False means no memory.
bool sl_blast_log_reserve(blast_log *log, heap *heap, uint32_t hit_count);

// There must be room for it.
void sl_blast_log_add(blast_log *log, logged_blast blast, const silt_blast_hit *hits);

// Adds an event for each blast, and empties the log. False means no memory, and then the blasts stay in it.
bool sl_blast_log_report(blast_log *log, heap *heap, event_array *events);

// Returns the hits of the event at `index`, which must be a blast with some. The events must be sorted.
const silt_blast_hit *sl_blast_log_hits(const blast_log *log, const event_array *events, uint32_t index);

// Frees what is not part of the world's state.
void sl_blast_log_free(blast_log *log, heap *heap);
