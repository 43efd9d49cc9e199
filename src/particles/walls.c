// Measuring the open faces and the open volume of cells that terrain cuts.
#include "particles/walls.h"

#include "base/digest.h"
#include "base/random.h"
#include "terrain/active.h"
#include "terrain/read.h"

enum {
    CLOSING_MASKS = 1 << MASK_SOLID | 1 << MASK_LIQUID,
    MARGIN = 2 // cells: which cell a neighbour's sliver joins depends on that neighbour's neighbours
};

static const cell STEPS[4] = {[LEFT] = {-1, 0}, [RIGHT] = {1, 0}, [UP] = {0, -1}, [DOWN] = {0, 1}};

static int32_t region_area(const cell_region *region)
{
    int32_t area = 0;
    for (size_t i = 0; i < COUNT_OF(region->words); i++)
        area += region->words[i] ? count_bits(region->words[i]) : 0; // small cells use only the first word
    return area;
}

// Floods the first `count` words of `rest` from the pixels of `region`, one pixel further in each round.
LANE_FUNCTION void flood_words(cell_region *region, const cell_region *rest, int32_t count)
{
    const uint64_t first_column = UINT64_C(0x0001000100010001);
    for (uint64_t grown = 1; grown;) {
        grown = 0;
        for (int32_t i = 0; i < count; i++) {
            const uint64_t own = region->words[i];
            const uint64_t sideways = (own << 1 & ~first_column) | (own & ~first_column) >> 1;
            const uint64_t from_above =
                own << MAX_CELL_WIDTH | (i > 0 ? region->words[i - 1] >> 3 * MAX_CELL_WIDTH : 0);
            const uint64_t from_below =
                own >> MAX_CELL_WIDTH | (i + 1 < count ? region->words[i + 1] << 3 * MAX_CELL_WIDTH : 0);
            region->words[i] |= (sideways | from_above | from_below) & rest->words[i];
            grown |= region->words[i] ^ own;
        }
    }
}

// Removes the connected region that holds pixel (x, y) from `rest`, and returns it.
static cell_region take_region(cell_region *rest, int32_t width, int32_t x, int32_t y)
{
    cell_region region = {.words = {0}};
    const uint64_t seed = bit(y % 4 * MAX_CELL_WIDTH + x);
    if (width <= 4) {
        region.words[0] = seed & rest->words[0];
        flood_words(&region, rest, 1);
    } else {
        region.words[y / 4] = seed & rest->words[y / 4];
        flood_words(&region, rest, width / 4);
    }
    for (size_t i = 0; i < COUNT_OF(region.words); i++)
        rest->words[i] &= ~region.words[i];
    return region;
}

// Removes any one connected region from `rest`. Returns false if none is left.
static bool take_next_region(cell_region *rest, int32_t width, cell_region *region)
{
    for (int32_t i = 0; 4 * i < width; i++) {
        if (rest->words[i]) {
            const int32_t first = lowest_bit(rest->words[i]);
            *region = take_region(rest, width, first % MAX_CELL_WIDTH, 4 * i + first / MAX_CELL_WIDTH);
            return true;
        }
    }
    return false;
}

cell_region sl_main_region(const fluid *fluid, cell at, cell_region *open)
{
    const terrain *terrain = fluid->particles->terrain;
    const int32_t width = fluid->width, left = at.x * width, top = at.y * width;
    const page *page = terrain_page(terrain, left >> TILE_SHIFT, top >> TILE_SHIFT);
    const bool at_edge =
        terrain->walled && !box_contains(terrain->enclosure, (box){left, top, left + width, top + width});
    const uint64_t full = bit_span(0, width);
    cell_region rest = {0};
    uint64_t common = full, any = 0;
    // A frozen cell is closed, so that liquid stops at the border of an active region.
    const int32_t rows = terrain_is_active(terrain, cell_box((cell){left, top})) ? width : 0;
    for (int32_t y = 0; y < rows; y++) {
        const int32_t row = (top + y) & (TILE - 1);
        const uint64_t closed = page->masks[MASK_SOLID][row] | page->masks[MASK_LIQUID][row] |
                                (at_edge ? terrain_walls(terrain, left >> TILE_SHIFT, top + y) : 0);
        const uint64_t pixels = ~closed >> (left & (TILE - 1)) & full;
        rest.words[y / 4] |= pixels << y % 4 * MAX_CELL_WIDTH;
        common &= pixels;
        any |= pixels;
    }
    if (open)
        *open = rest;
    if (common == full || any == 0)
        return rest;
    cell_region largest = {0}, region;
    (void)take_next_region(&rest, width, &largest);
    while (take_next_region(&rest, width, &region))
        if (region_area(&region) > region_area(&largest))
            largest = region;
    return largest;
}

// Counts the pixels of `a` that touch `b`, which lies in the next square on one side.
static int32_t touching(const cell_region *a, const cell_region *b, side side, int32_t width)
{
    if (side == RIGHT || side == DOWN)
        SWAP(a, b);
    if (side == UP || side == DOWN)
        return count_bits(a->rows[0] & b->rows[width - 1]);
    int32_t count = 0;
    for (int32_t y = 0; y < width; y++)
        count += a->rows[y] & b->rows[y] >> (width - 1) & 1;
    return count;
}

// Returns the side of the cell that a sliver joins, or -1 if it touches none.
static int sliver_side(const fluid *fluid, cell at, const cell_region *sliver)
{
    int best = -1;
    int32_t max = 0;
    for (int side = LEFT; side <= DOWN; side++) {
        const cell_region other =
            sl_main_region(fluid, (cell){at.x + STEPS[side].x, at.y + STEPS[side].y}, NULL);
        const int32_t count = touching(sliver, &other, side, fluid->width);
        if (count > max) {
            best = side;
            max = count;
        }
    }
    return best;
}

bool sl_sliver_home(const fluid *fluid, cell pixel, cell *home)
{
    const cell at = {pixel.x >> fluid->shift, pixel.y >> fluid->shift};
    cell_region open;
    (void)sl_main_region(fluid, at, &open);
    const cell_region sliver =
        take_region(&open, fluid->width, pixel.x & (fluid->width - 1), pixel.y & (fluid->width - 1));
    const int side = sliver_side(fluid, at, &sliver);
    if (side >= 0)
        *home = (cell){at.x + STEPS[side].x, at.y + STEPS[side].y};
    return side >= 0;
}

// Adds a region to the open volume of the block's cell `home`. The region lies in the square that is `from`
// cells away from it.
static void add_open_volume(walls *walls, int32_t width, cell home, cell from, const cell_region *region)
{
    if (!box_holds((box){0, 0, BLOCK, BLOCK}, home))
        return;
    const float scale = 1 / (float)width;
    for (int32_t y = 0; y < width; y++) {
        const float down = clamp_f(((float)y + 0.5F) * scale + (float)from.y, 0, 1);
        float right = 0;
        EACH_BIT (x, region->rows[y])
            right += clamp_f(((float)x + 0.5F) * scale + (float)from.x, 0, 1);
        const float left = (float)count_bits(region->rows[y]) - right;
        const float weights[CORNERS] = {left * (1 - down), right * (1 - down), left * down, right * down};
        for (int corner = 0; corner < CORNERS; corner++)
            walls->open_volume[corner].at[home.y * BLOCK + home.x] += weights[corner] * square(scale);
    }
}

// Adds the open pixels of a square to the cells that they belong to, and returns its main region. `local` is
// the square's position in the block, and may lie just outside it.
static cell_region measure_square(const fluid *fluid, walls *walls, cell at, cell local)
{
    const int32_t width = fluid->width;
    cell_region rest, sliver;
    const cell_region own = sl_main_region(fluid, at, &rest);
    const int32_t area = region_area(&own);
    if (area == 0)
        return own;
    if (area == width * width) {
        for (int corner = 0; corner < CORNERS && box_holds((box){0, 0, BLOCK, BLOCK}, local); corner++)
            walls->open_volume[corner].at[local.y * BLOCK + local.x] += 1.0F / CORNERS;
        return own;
    }
    add_open_volume(walls, width, local, (cell){0, 0}, &own);
    for (size_t i = 0; i < COUNT_OF(rest.words); i++)
        rest.words[i] &= ~own.words[i];
    while (take_next_region(&rest, width, &sliver)) {
        const int side = sliver_side(fluid, at, &sliver);
        if (side >= 0)
            add_open_volume(walls, width, (cell){local.x + STEPS[side].x, local.y + STEPS[side].y},
                            (cell){-STEPS[side].x, -STEPS[side].y}, &sliver);
    }
    return own;
}

static box walls_reach(const fluid *fluid, uint64_t key)
{
    return box_grow(block_pixels(fluid, key), MARGIN * fluid->width);
}

bool sl_block_has_walls(const fluid *fluid, uint64_t key)
{
    const terrain *terrain = fluid->particles->terrain;
    const box reach = box_grow(block_pixels(fluid, key), 1 + fluid->width);
    return sl_terrain_may_have(terrain, CLOSING_MASKS, reach) || terrain_has_frozen(terrain, reach);
}

// Hashes the terrain masks under a block. This detects changes without any help from the code that writes
// pixels.
static uint64_t fingerprint(const fluid *fluid, uint64_t key)
{
    const box reach = walls_reach(fluid, key), tiles = tiles_of(reach);
    uint64_t hash = hash_join(0, key);
    for (int32_t y = tiles.y0; y < tiles.y1; y++) {
        for (int32_t x = tiles.x0; x < tiles.x1; x++) {
            const page *page = terrain_page(fluid->particles->terrain, x, y);
            const box part = box_in_tile(reach, (cell){x, y});
            if (!tile_is_active(fluid->particles->terrain, (cell){x, y}))
                hash += random_at(1, x, y);
            if (!((page->summary[MASK_SOLID] | page->summary[MASK_LIQUID]) & subcells_touching(part)))
                continue;
            // Only what is closed within reach counts, so neither a change elsewhere in the tile nor sand
            // that sinks through a lake causes a rebuild.
            uint64_t closed[TILE];
            const uint64_t columns = bit_span(part.x0, part.x1);
            for (int32_t row = part.y0; row < part.y1; row++)
                closed[row] = (page->masks[MASK_SOLID][row] | page->masks[MASK_LIQUID][row]) & columns;
            hash += hash_mix(random_at(0, x, y) ^
                             sl_digest(0, &closed[part.y0], (size_t)(part.y1 - part.y0) * sizeof *closed));
        }
    }
    return hash;
}

// Sets a left or top face for the cells on both sides of it.
static void open_face(walls *walls, cell at, side side, float fraction)
{
    const box block = {0, 0, BLOCK, BLOCK};
    const cell other = {at.x + STEPS[side].x, at.y + STEPS[side].y};
    if (box_holds(block, at))
        walls->open[side].at[at.y * BLOCK + at.x] = fraction;
    if (box_holds(block, other))
        walls->open[side + 1].at[other.y * BLOCK + other.x] = fraction;
}

void sl_update_walls(const fluid *fluid, uint64_t key, walls *walls)
{
    const uint64_t current = fingerprint(fluid, key);
    if (walls->fingerprint == current)
        return;
    *walls = (struct walls){.fingerprint = current};
    const cell block = key_block(key);
    const float scale = 1 / (float)fluid->width;
    cell_region above[BLOCK + 2] = {0};
    for (int32_t y = -1; y <= BLOCK; y++) {
        for (int32_t x = -1; x <= BLOCK; x++) {
            const cell_region own =
                measure_square(fluid, walls, (cell){block.x * BLOCK + x, block.y * BLOCK + y}, (cell){x, y});
            if (x >= 0 && y >= 0) {
                open_face(walls, (cell){x, y}, LEFT,
                          (float)touching(&own, &above[x], LEFT, fluid->width) * scale);
                open_face(walls, (cell){x, y}, UP,
                          (float)touching(&own, &above[x + 1], UP, fluid->width) * scale);
            }
            above[x + 1] = own; // the next square reads this as its left neighbour
        }
    }
}
