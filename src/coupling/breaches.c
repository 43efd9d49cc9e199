#include "coupling/breaches.h"

#include "terrain/window.h"

enum {
    MIN_BREACH = 4,  // px; drops and gaps under this, or under a pressure cell, stay pixels
    MAX_BREACH = 16, // px: the cell of the largest particles
    // In px. Air that is no longer than this in any direction is a bubble, or a small drain. Pixels fill it
    // at once, whereas the pressure grid would hardly see it.
    MAX_BUBBLE = 16,
    // A breach draws on its lake to this many times its depth on each side. The surface would cave in over it
    // if that stayed pixels.
    SUPPLY_DEPTHS = 2,
    MAX_SUPPLY_DEPTH = 256, // px that count; beyond that, lifting follows the current
    SUPPLY_SLOPE = 3        // px sideways for each px that the lower edge of the supply rises
};

void sl_select_liquid_around(selection *selection, cell center, cell reach, int32_t size)
{
    const terrain *terrain = selection->terrain;
    const box area = {(center.x - reach.x) & -size, (center.y - reach.y) & -size,
                      (center.x + reach.x + size) & -size, (center.y + reach.y + size) & -size};
    if (!sl_terrain_may_have(terrain, 1 << MASK_LIQUID, area))
        return;
    const uint64_t window = bit_span(0, area.x1 - area.x0);
    uint64_t solid[WINDOW_WIDTH], liquid[WINDOW_WIDTH];
    sl_terrain_read_window(terrain, MASK_SOLID, area, solid);
    sl_terrain_read_window(terrain, MASK_LIQUID, area, liquid);
    for (int32_t step = -1; step <= 1; step += 2) {
        uint64_t reached = bit(center.x - area.x0);
        for (int32_t y = center.y; y >= area.y0 && y < area.y1 && reached; y += step) {
            const uint64_t open = window & ~solid[y - area.y0];
            reached = reached == open ? open : runs_touching(reached, open);
            if (reached & liquid[y - area.y0])
                sl_select_row(selection, area.x0, y, reached & liquid[y - area.y0]);
        }
    }
}

// The search of one tile.
typedef struct search {
    const coupling *coupling;
    int32_t side; // px: of the squares that are compared
    selection *outflow;
    bool found;
    cell last; // the breach that was found last, which is the lowest
} search;

// Gives the pixels of a box that are neither solid nor loose.
static void read_air(const terrain *terrain, box pixels, uint64_t *rows)
{
    uint64_t loose[2 * MAX_BUBBLE + 1];
    sl_terrain_read_window(terrain, MASK_SOLID, pixels, rows);
    sl_terrain_read_window(terrain, MASK_LOOSE, pixels, loose);
    for (int32_t y = 0; y < pixels.y1 - pixels.y0; y++)
        rows[y] = ~(rows[y] | loose[y]) & bit_span(0, pixels.x1 - pixels.x0);
}

static bool is_bubble(const terrain *terrain, cell at)
{
    uint64_t air[2 * MAX_BUBBLE + 1];
    read_air(terrain, box_grow(cell_box(at), MAX_BUBBLE), air);
    const uint64_t middle = bit(MAX_BUBBLE);
    int32_t height = 1;
    for (int32_t step = -1; step <= 1; step += 2)
        for (int32_t y = MAX_BUBBLE + step; height <= MAX_BUBBLE && air[y] & middle; y += step)
            height++;
    return count_bits(runs_touching(middle, air[MAX_BUBBLE])) <= MAX_BUBBLE && height <= MAX_BUBBLE;
}

static box square_at(cell corner, int32_t side)
{
    return (box){corner.x, corner.y, corner.x + side, corner.y + side};
}

// True if the square at `liquid` is all liquid, and the one at `air` is empty of everything.
static bool borders_air(const search *search, cell liquid, cell air)
{
    const terrain *terrain = search->coupling->terrain;
    const particles *particles = search->coupling->particles;
    const int32_t side = search->side;
    const uint64_t row = bit_span(0, side);
    if (row & sl_particles_wet_bits(particles, air.x, air.y) ||
        row & sl_particles_wet_bits(particles, air.x, air.y + side - 1))
        return false;
    uint64_t full[MAX_BREACH], empty[MAX_BREACH];
    sl_terrain_read_window(terrain, MASK_LIQUID, square_at(liquid, side), full);
    read_air(terrain, square_at(air, side), empty);
    for (int32_t y = 0; y < side; y++)
        if (row & ~(full[y] & empty[y]))
            return false;
    if (is_bubble(terrain, (cell){air.x + side / 2, air.y + side / 2}))
        return false;
    uint64_t skin[MAX_BREACH];
    sl_find_skin(search->coupling->bodies, square_at(air, side), skin);
    for (int32_t y = 0; y < side; y++)
        if (skin[y] & row)
            return false;
    return true;
}

static void test_breach(search *search, cell at, cell liquid, cell air)
{
    if (!borders_air(search, liquid, air))
        return;
    search->found = true;
    search->last = at;
    sl_select_liquid_around(search->outflow, at, (cell){MAX_DISTURBANCE_REACH, MAX_DISTURBANCE_REACH},
                            search->coupling->particles->size);
}

// Selects the lower edge of the supply, since all that stands on it will be lifted too.
static void select_supply(selection *supply, cell breach)
{
    const terrain *terrain = supply->terrain;
    int32_t depth = 0;
    while (depth < MAX_SUPPLY_DEPTH && terrain_has(terrain, MASK_LIQUID, (cell){breach.x, breach.y - depth}))
        depth++;
    for (int32_t side = -1; side <= 1; side += 2) {
        for (int32_t distance = 1; distance < SUPPLY_DEPTHS * depth; distance++) {
            const cell at = {breach.x + side * distance, breach.y - distance / SUPPLY_SLOPE};
            if (terrain_has(terrain, MASK_SOLID, at))
                break;
            sl_select_row(supply, at.x, at.y, terrain_has(terrain, MASK_LIQUID, at));
        }
    }
}

// The air in a page's row. Unlike read_air, it does not know of the walls around the world.
static uint64_t page_air(const page *page, int32_t y)
{
    return ~(page->masks[MASK_SOLID][y] | page->masks[MASK_LOOSE][y]);
}

// Returns the bits at which a run of `length` set ones starts, as far as the word tells. `length` is a power
// of two.
static uint64_t run_starts(uint64_t bits, int32_t length)
{
    uint64_t gaps = ~bits;
    for (int32_t shift = 1; shift < length; shift *= 2)
        gaps |= gaps >> shift;
    return ~gaps;
}

// The pixels of one row of a tile that have air under them, on their left and on their right.
typedef struct exposure {
    uint64_t under, left, right;
} exposure;

// Tests those of a row's exposed pixels that the tile's own masks do not rule out.
static void test_row(search *search, const tile *tile, int32_t row, exposure exposed)
{
    const int32_t side = search->side, left = tile->at.x * TILE, y = tile->at.y * TILE + row,
                  top = y + 1 - side;
    uint64_t deep = UINT64_MAX, empty = UINT64_MAX;
    for (int32_t above = max_i(row + 1 - side, 0); above <= row; above++) {
        deep &= tile->page->masks[MASK_LIQUID][above];
        empty &= page_air(tile->page, above);
    }
    const uint64_t full = run_starts(deep, side), open = run_starts(empty, side);
    EACH_BIT (i, exposed.under & full)
        test_breach(search, (cell){left + i, y}, (cell){left + i, top}, (cell){left + i, y + 1});
    EACH_BIT (i, exposed.left & full & ~(~open << side))
        test_breach(search, (cell){left + i, y}, (cell){left + i, top}, (cell){left + i - side, top});
    EACH_BIT (i, exposed.right & ~(~full << (side - 1)) & ~(~open >> 1))
        test_breach(search, (cell){left + i, y}, (cell){left + i + 1 - side, top}, (cell){left + i + 1, top});
}

void sl_find_breaches(const coupling *coupling, const tile *tile, selection *outflow, selection *supply)
{
    const terrain *terrain = coupling->terrain;
    const int32_t side = max_i(2 * coupling->particles->size, MIN_BREACH);
    search search = {.coupling = coupling, .side = side, .outflow = outflow};
    const page *own = tile->page, *left = terrain_page(terrain, tile->at.x - 1, tile->at.y),
               *right = terrain_page(terrain, tile->at.x + 1, tile->at.y),
               *below = terrain_page(terrain, tile->at.x, tile->at.y + 1);
    // Only every few pixels of the liquid's outline are tried.
    const int32_t stride = side / 2;
    const uint64_t sampled = UINT64_MAX / (bit(stride) - 1);
    for (int32_t row = 0; row < TILE; row++) {
        const uint64_t liquid = own->masks[MASK_LIQUID][row];
        if (!liquid)
            continue;
        const uint64_t under = row + 1 < TILE ? page_air(own, row + 1) : page_air(below, 0);
        exposure exposed = {.under = liquid & under ? liquid & sampled & run_starts(under, side) : 0};
        if ((row & (stride - 1)) == 0) {
            exposed.left = liquid & (page_air(own, row) << 1 | page_air(left, row) >> (TILE - 1));
            exposed.right = liquid & (page_air(own, row) >> 1 | page_air(right, row) << (TILE - 1));
        }
        if (exposed.under | exposed.left | exposed.right)
            test_row(&search, tile, row, exposed);
    }
    if (search.found && supply)
        select_supply(supply, search.last);
}
