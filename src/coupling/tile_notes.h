// The tiles that one job has noted for the thread that follows it.
#pragma once

#include "base/array.h"
#include "base/maths.h"

enum {
    RECENT_NOTES = 4 // a job goes through neighbours, so looking this far back leaves few repeats
};

// A tile may be in it more than once.
typedef ARRAY(cell) tile_notes;

static inline bool is_noted_lately(const tile_notes *notes, cell tile)
{
    for (uint32_t i = notes->count; i > notes->count - min_u(notes->count, RECENT_NOTES); i--)
        if (notes->at[i - 1].x == tile.x && notes->at[i - 1].y == tile.y)
            return true;
    return false;
}
