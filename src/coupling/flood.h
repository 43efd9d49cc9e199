// A breadth-first search for the nearest pixel that suits some purpose, in a window that is one word wide.
//
// The flood grows by one pixel in each round, a row at a time, and never passes a body or the world's edge.
// It only reads, so workers may run it.
#pragma once

#include "coupling/cover.h"

enum {
    MAX_FLOOD_ROWS = 192
};

// What the masks tell of one row of a tile.
typedef struct flood_row {
    uint64_t passable;
    uint64_t doubtful; // passable only if `may_pass` says so
    uint64_t goals;    // the flood ends at one of these, if `suits` agrees
} flood_row;

typedef struct flood {
    cover_reader *reader;
    const void *context;
    int32_t above, below; // how many rows it may cover over its start, and from there down
    int32_t side;         // -1 or 1: where it looks first, among goals that are equally near
    bool for_powder;      // no goal may lie in the skin of a body
    flood_row (*read_row)(const struct flood *flood, const page *page, int32_t y);
    bool (*may_pass)(const struct flood *flood, cell at); // may be null if no pixel is doubtful
    bool (*suits)(const struct flood *flood, cell at);    // may be null if every goal does
} flood;

// Returns false if no goal can be reached. The start itself is never one.
bool sl_flood(const flood *flood, cell from, cell *found);
