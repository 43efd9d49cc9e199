// Lakes: the connected bodies of resting pixel liquid.
//
// Each tile's liquid is labelled in parts, and a lake is a connected set of parts. Only tiles that have
// changed are labelled again, and a lake stays as it is until the links between its parts change. It lists
// the parts on its shore, so its level and its surface are found without visiting its depths. All of this is
// a cache of the pixels: no result depends on when it was built.
#pragma once

#include "sand/lakes/labels.h"

// How high a lake stands.
typedef struct lake_level {
    int32_t top;    // the row of its highest pixel
    float below;    // px: how far under that row's upper edge the level would be, were the row spread evenly
    uint32_t width; // px of surface in that row and the next
    bool layered;   // another liquid lies on it somewhere
} lake_level;

typedef struct lake {
    uint32_t references; // from parts
    uint32_t material;
    bool dissolved;           // its parts may no longer be connected
    bool shore_sorted;        // by place, so that its order does not depend on the lake's history
    ARRAY(part_handle) shore; // every part that has a boundary, and maybe some that have lost theirs
    lake_level level;
    uint64_t level_revision;
    uint64_t claim; // the last pass over lakes that numbered this one, and its number there
    uint32_t number;
} lake;

// A tile that is being labelled again.
typedef struct relabeling {
    tile *tile;
    tile_labels *labels;
    bool done;
} relabeling;

typedef struct lakes {
    terrain *terrain;
    uint64_t revision; // counts the updates that changed a label
    uint64_t pass;     // see lakes_claim
    ARRAY(relabeling) relabelings;
    ARRAY(tile *) linking;
    ARRAY(part_handle) flood;
} lakes;

void sl_lakes_free(lakes *lakes);

// Labels the tiles that have changed, on the pool. False means no memory, and then no label may be used.
bool sl_lakes_update(lakes *lakes);

// Returns a part's lake, with its level and its shore in order, until the next update. Null means no memory.
lake *sl_lake_of(lakes *lakes, part_handle part);

// Numbers the lakes that one piece of work meets. The work first increments `lakes->pass`. This returns true,
// and gives the lake `number`, if the work has not met it before.
static inline bool lakes_claim(const lakes *lakes, lake *lake, uint32_t number)
{
    if (lake->claim == lakes->pass)
        return false;
    lake->claim = lakes->pass;
    lake->number = number;
    return true;
}
