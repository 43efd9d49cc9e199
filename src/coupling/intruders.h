// Finding the loose pixels that a body has run into, and the holes that it has left in lakes. This only
// reads, so it runs on the pool.
#pragma once

#include "coupling/eviction.h"
#include "coupling/tile_notes.h"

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
    tile_notes uncovered; // tiles in which a body's mask has changed, so that pixels may be free to move
    bool failed;          // memory ran out, so some are missing
} intruders;

void sl_intruders_free(intruders *found, heap *heap);

// Replaces the findings with those of some bodies. If they have `arrived`, they have not moved there, but
// were put there by the game.
void sl_find_intruders(const coupling *coupling, const uint32_t *slots, uint32_t count, bool arrived,
                       intruders *found);
