#include "coupling/breaches.h"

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
    for (int32_t step = -1; step <= 1; step += 2) {
        uint64_t reached = bit(center.x - area.x0);
        for (int32_t y = center.y; y >= area.y0 && y < area.y1 && reached; y += step) {
            reached = runs_touching(reached, window & ~terrain_bits(terrain, MASK_SOLID, area.x0, y));
            sl_select_row(selection, area.x0, y, reached & terrain_bits(terrain, MASK_LIQUID, area.x0, y));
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

static uint64_t air_bits(const terrain *terrain, int32_t x, int32_t y)
{
    return ~(terrain_bits(terrain, MASK_SOLID, x, y) | terrain_bits(terrain, MASK_LOOSE, x, y));
}

static bool is_bubble(const terrain *terrain, cell at)
{
    const uint64_t row = runs_touching(bit(MAX_BUBBLE), air_bits(terrain, at.x - MAX_BUBBLE, at.y));
    int32_t height = 1;
    for (int32_t step = -1; step <= 1; step += 2)
        for (int32_t y = at.y + step; height <= MAX_BUBBLE && air_bits(terrain, at.x, y) & 1; y += step)
            height++;
    return count_bits(row) <= MAX_BUBBLE && height <= MAX_BUBBLE;
}

// True if the square at `liquid` is all liquid, and the one at `air` is empty of everything.
static bool borders_air(const search *search, cell liquid, cell air)
{
    const terrain *terrain = search->coupling->terrain;
    const particles *particles = search->coupling->particles;
    const int32_t side = search->side;
    const uint64_t row = bit_span(0, side);
    for (int32_t y = 0; y < side; y++)
        if (row & ~terrain_bits(terrain, MASK_LIQUID, liquid.x, liquid.y + y) ||
            row & ~air_bits(terrain, air.x, air.y + y))
            return false;
    if (row & (sl_particles_wet_bits(particles, air.x, air.y) |
               sl_particles_wet_bits(particles, air.x, air.y + side - 1)))
        return false;
    if (is_bubble(terrain, (cell){air.x + side / 2, air.y + side / 2}))
        return false;
    uint64_t skin[MAX_BREACH];
    sl_find_skin(search->coupling->bodies, (box){air.x, air.y, air.x + side, air.y + side}, skin);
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

// The pixels of a row that could be the lower left and the lower right corner of a square of liquid.
typedef struct corners {
    uint64_t left, right;
} corners;

// What lies beyond the tile is taken for liquid.
static corners square_corners(const uint64_t liquid[TILE], int32_t row, int32_t side)
{
    uint64_t gaps = 0;
    for (int32_t y = max_i(row + 1 - side, 0); y <= row; y++)
        gaps |= ~liquid[y];
    corners found = {~gaps, ~gaps};
    for (int32_t x = 1; x < side; x++) {
        found.left &= ~(gaps >> x);
        found.right &= ~(gaps << x);
    }
    return found;
}

void sl_find_breaches(const coupling *coupling, const tile *tile, selection *outflow, selection *supply)
{
    const int32_t side = max_i(2 * coupling->particles->size, MIN_BREACH), left = tile->at.x * TILE;
    search search = {.coupling = coupling, .side = side, .outflow = outflow};

    // Only every few pixels of the liquid's outline are tried.
    const int32_t stride = side / 2;
    const uint64_t sampled = UINT64_MAX / (bit(stride) - 1);
    const uint64_t *liquid = tile->page->masks[MASK_LIQUID], *solid = tile->page->masks[MASK_SOLID];
    for (int32_t row = 0; row < TILE; row++) {
        if (!liquid[row])
            continue;
        const int32_t y = tile->at.y * TILE + row, top = y + 1 - side;
        const corners corners = square_corners(liquid, row, side);
        const uint64_t under =
            row + 1 < TILE ? liquid[row + 1] | solid[row + 1] : ~air_bits(coupling->terrain, left, y + 1);
        EACH_BIT (i, corners.left & ~under & sampled)
            test_breach(&search, (cell){left + i, y}, (cell){left + i, top}, (cell){left + i, y + 1});
        if (row % stride != 0)
            continue;
        const uint64_t filled = liquid[row] | solid[row];
        EACH_BIT (i, corners.left & ~(filled << 1))
            test_breach(&search, (cell){left + i, y}, (cell){left + i, top}, (cell){left + i - side, top});
        EACH_BIT (i, corners.right & ~(filled >> 1))
            test_breach(&search, (cell){left + i, y}, (cell){left + i + 1 - side, top},
                        (cell){left + i + 1, top});
    }
    if (search.found)
        select_supply(supply, search.last);
}
