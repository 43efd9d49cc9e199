#include "coupling/flood.h"

#include "terrain/read.h"

typedef struct window_row {
    flood_row pixels;
    uint64_t reached;
} window_row;

// The 64 pixels from (x, y) rightward that lie under a body or beyond the world.
static uint64_t barred_bits(cover_reader *reader, int32_t x, int32_t y)
{
    const int32_t shift = x & (TILE - 1);
    uint64_t words[2];
    for (int32_t i = 0; i < 2; i++) {
        const cell tile = tile_of((cell){x + i * TILE, y});
        words[i] = cover_read(reader, tile)->cover[y & (TILE - 1)] |
                   terrain_outside(reader->cover->bodies->terrain, tile.x, y);
    }
    return shift ? words[0] >> shift | words[1] << (TILE - shift) : words[0];
}

static window_row read_row(const flood *flood, int32_t x, int32_t y)
{
    const flood_row row = flood->read_row(flood, x, y);
    const uint64_t free = ~barred_bits(flood->reader, x, y);
    return (window_row){.pixels = {row.passable & free, row.doubtful & free, row.goals}};
}

// Lets the flood into the pixels of a row that it touches. Returns true if one of them ends it.
static bool spread(const flood *flood, window_row *row, cell first, uint64_t touched, cell *found)
{
    EACH_BIT (x, touched & row->pixels.doubtful)
        if (flood->may_pass(flood, (cell){first.x + x, first.y}))
            row->pixels.passable |= bit(x);
    row->pixels.doubtful &= ~touched;
    const uint64_t entered = touched & row->pixels.passable & ~row->reached;
    row->reached |= entered;
    for (uint64_t goals = entered & row->pixels.goals; goals;) {
        const int32_t x = flood->side > 0 ? highest_bit(goals) : lowest_bit(goals);
        *found = (cell){first.x + x, first.y};
        if (!flood->suits || flood->suits(flood, *found))
            return true;
        goals &= ~bit(x);
    }
    return false;
}

bool sl_flood(const flood *flood, cell from, cell *found)
{
    const cell corner = {from.x - TILE / 2, from.y - flood->above};
    window_row rows[MAX_FLOOD_ROWS]; // only those from `top` to `bottom` are set
    int32_t top = flood->above, bottom = top;
    rows[top] = read_row(flood, corner.x, from.y);
    rows[top].reached = bit(TILE / 2);
    for (bool grew = true; grew;) {
        if (top > 0 && rows[top].reached) {
            top--;
            rows[top] = read_row(flood, corner.x, corner.y + top);
        }
        if (bottom + 1 < flood->above + flood->below && rows[bottom].reached) {
            bottom++;
            rows[bottom] = read_row(flood, corner.x, corner.y + bottom);
        }
        grew = false;
        uint64_t above = 0;
        for (int32_t y = top; y <= bottom; y++) {
            window_row *row = &rows[y];
            const uint64_t old = row->reached, below = y < bottom ? row[1].reached : 0;
            const uint64_t touched =
                (above | old << 1 | old >> 1 | below) & ~old & (row->pixels.passable | row->pixels.doubtful);
            if (touched && spread(flood, row, (cell){corner.x, corner.y + y}, touched, found))
                return true;
            grew |= row->reached != old;
            above = old;
        }
    }
    return false;
}
