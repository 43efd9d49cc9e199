// Finding the loose pixels that a body has run into, and the holes that it has left in lakes. This only
// reads, so it runs on the pool.
#pragma once

#include "coupling/eviction.h"

// A pixel of a lake that lies within a body.
typedef struct lake_intruder {
    part_handle part;
    cell at;
    uint32_t slot;
} lake_intruder;

// Any other loose pixel within a body, and where it can go.
typedef struct loose_intruder {
    eviction eviction;
    uint32_t slot;
} loose_intruder;

// What one block of bodies has found.
typedef struct intruders {
    alignas(CACHE_LINE) ARRAY(lake_intruder) in_lakes;
    ARRAY(loose_intruder) loose;
    ARRAY(lake_hole) holes;
    cell_map uncovered; // tiles in which a body's mask has changed, so that pixels may be free to move
    bool failed;        // memory ran out, so some are missing
} intruders;

void sl_intruders_free(intruders *found, heap *heap);

// Adds those of one body. One that has `arrived` has not moved there, but was put there by the game.
void sl_find_intruders(const coupling *coupling, cover_reader *reader, const body *body, bool arrived,
                       intruders *found);
