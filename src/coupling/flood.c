#include "coupling/flood.h"

#include "terrain/read.h"

#include <string.h>

// Only the rows from `top` to `bottom` are set. The frontiers have an empty row beyond each end of those.
typedef struct window {
    cell corner;
    int32_t top, bottom;
    int32_t first, last;           // the rows that hold the frontier
    uint64_t open[MAX_FLOOD_ROWS]; // passable or doubtful, and not touched yet
    uint64_t doubtful[MAX_FLOOD_ROWS], goals[MAX_FLOOD_ROWS];
    uint64_t frontiers[2][MAX_FLOOD_ROWS + 2]; // what the last round reached, and what this one does
} window;

static uint64_t join_words(uint64_t left, uint64_t right, int32_t shift)
{
    return left >> shift | right << 1 << (TILE - 1 - shift);
}

static void read_row(const flood *flood, window *window, int32_t row)
{
    const terrain *terrain = flood->reader->cover->bodies->terrain;
    const cell first = {window->corner.x, window->corner.y + row};
    const int32_t y = first.y & (TILE - 1), shift = first.x & (TILE - 1);
    flood_row halves[2];
    for (int32_t i = 0; i < 2; i++) {
        const cell tile = tile_of((cell){first.x + i * TILE, first.y});
        const cover_tile *cover = cover_read(flood->reader, tile);
        const uint64_t free = ~(cover->cover[y] | terrain_outside(terrain, tile.x, first.y));
        const flood_row own = flood->read_row(flood, terrain_page(terrain, tile.x, tile.y), y);
        halves[i] = (flood_row){(own.passable | own.doubtful) & free, own.doubtful,
                                own.goals & ~(flood->for_powder ? cover->skin[y] : 0)};
    }
    window->open[row] = join_words(halves[0].passable, halves[1].passable, shift);
    window->doubtful[row] = join_words(halves[0].doubtful, halves[1].doubtful, shift);
    window->goals[row] = join_words(halves[0].goals, halves[1].goals, shift);
}

// Reads one more row at each end that the frontier has reached.
static void widen(const flood *flood, window *window, const uint64_t *frontier)
{
    if (window->top > 0 && frontier[window->top]) {
        read_row(flood, window, --window->top);
        window->frontiers[0][window->top] = window->frontiers[1][window->top] = 0;
    }
    if (window->bottom + 1 < flood->above + flood->below && frontier[window->bottom]) {
        read_row(flood, window, ++window->bottom);
        window->frontiers[0][window->bottom + 2] = window->frontiers[1][window->bottom + 2] = 0;
    }
}

// Takes the pixels that may not be passed out of those that a row has just had touched. Returns true if one
// of the rest ends the flood.
static bool examine(const flood *flood, const window *window, int32_t row, uint64_t *touched, cell *found)
{
    const cell first = {window->corner.x, window->corner.y + row};
    EACH_BIT (x, *touched & window->doubtful[row])
        if (!flood->may_pass(flood, (cell){first.x + x, first.y}))
            *touched &= ~bit(x);
    for (uint64_t goals = *touched & window->goals[row]; goals;) {
        const int32_t x = flood->side > 0 ? highest_bit(goals) : lowest_bit(goals);
        *found = (cell){first.x + x, first.y};
        if (!flood->suits || flood->suits(flood, *found))
            return true;
        goals &= ~bit(x);
    }
    return false;
}

typedef struct growth {
    uint64_t touched, notable; // the union of all rows; the notable pixels are doubtful or goals
} growth;

// It has no branch, since the frontier of a flood among bodies is too ragged to predict.
static growth grow(window *window, const uint64_t *restrict frontier, uint64_t *restrict next)
{
    growth all = {0, 0};
    window->first = max_i(window->first - 1, window->top);
    window->last = min_i(window->last + 1, window->bottom);
    for (ptrdiff_t y = window->first; y <= window->last; y++) {
        next[y] = (frontier[y - 1] | frontier[y] << 1 | frontier[y] >> 1 | frontier[y + 1]) & window->open[y];
        window->open[y] &= ~next[y];
        all.touched |= next[y];
        all.notable |= next[y] & (window->doubtful[y] | window->goals[y]);
    }
    return all;
}

// Clears the old frontier, and leaves out the rows that the flood has finished with.
static void narrow(window *window, uint64_t *old, const uint64_t *frontier)
{
    memset(&old[window->first], 0, (size_t)(window->last + 1 - window->first) * sizeof *old);
    while (window->first < window->last && !frontier[window->first])
        window->first++;
    while (window->first < window->last && !frontier[window->last])
        window->last--;
}

bool sl_flood(const flood *flood, cell from, cell *found)
{
    window window;
    window.corner = (cell){from.x - TILE / 2, from.y - flood->above};
    window.top = window.bottom = window.first = window.last = flood->above;
    uint64_t *frontier = &window.frontiers[0][1], *next = &window.frontiers[1][1];
    for (int32_t y = window.top - 1; y <= window.top + 1; y++)
        frontier[y] = next[y] = 0;
    read_row(flood, &window, window.top);
    frontier[window.top] = bit(TILE / 2);
    window.open[window.top] &= ~bit(TILE / 2);
    for (;;) {
        widen(flood, &window, frontier);
        const growth grown = grow(&window, frontier, next);
        if (!grown.touched)
            return false;
        for (int32_t y = window.first; y <= window.last && grown.notable; y++)
            if (next[y] & (window.doubtful[y] | window.goals[y]) &&
                examine(flood, &window, y, &next[y], found))
                return true;
        narrow(&window, frontier, next);
        SWAP(frontier, next);
    }
}
