// Finding a new place for a grain, a drop or a puff of gas that a body has run into.
//
// The pixel leaves the body by the side that it was on. If that place is taken, it goes on up and away
// through other loose pixels, as the wedge before a blade rises, to the first room. It never passes a wall or
// another body. Planning only reads, so it runs on the pool.
#pragma once

#include "coupling/coupling.h"

typedef struct eviction {
    cell from;
    cell to;      // has room, or is part of a lake, which can make room
    vec normal;   // of the body's surface, where it met the pixel
    int32_t side; // -1 or 1: the way in which it goes on if `to` is taken
    uint32_t kind;
    const lake *full; // a lake that is known to have no room, or null
    // Its body is a pebble, which covers few pixels. If it loses its room, it leaves a wide search for
    // another to the next step's plan.
    bool can_wait;
} eviction;

// Plans the move of the pixel `from`, which a body has just covered. False means no room.
bool sl_plan_eviction(cover_reader *reader, const footprint *body, cell from, const lake *full,
                      eviction *plan);

// Moves `to` on if an earlier pixel has taken it. False means no room.
bool sl_resume_eviction(cover_reader *reader, eviction *plan);
