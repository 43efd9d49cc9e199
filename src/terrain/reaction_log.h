// A record of the last step's reactions, which is kept only if the game asks for it. It is not part of the
// world's state.
#pragma once

#include "base/array.h"
#include "base/maths.h"
#include "base/sort.h"

#include <silt/event.h>

typedef struct reaction_log {
    bool recording;
    atomic_flag busy; // workers take turns to add to it
    // A key holds the four materials in its high half and x in its low half, and the value is y.
    ARRAY(sort_entry) entries, scratch;
} reaction_log;

// One side of a reaction.
typedef struct reactant {
    uint32_t material, into;
} reactant;

void sl_reaction_log_add(reaction_log *log, heap *heap, cell at, reactant first, reactant second);

// Records that one pair of pixels has reacted. Workers may call it.
static inline void log_reaction(reaction_log *log, heap *heap, cell at, reactant first, reactant second)
{
    if (log->recording)
        sl_reaction_log_add(log, heap, at, first, second);
}

// Groups the entries by their materials, once the step is over.
void sl_reaction_log_sort(reaction_log *log, heap *heap);

// Sums the next group that has entries in a box. `cursor` starts at 0. Returns false after the last.
bool sl_reaction_log_next(const reaction_log *log, box pixels, uint32_t *cursor, silt_reaction_tally *tally);

void sl_reaction_log_free(reaction_log *log, heap *heap);
