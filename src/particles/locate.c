// The kernel that finds the particles' cells. A particle's coordinates give its cell, unless it is in a
// sliver. Consecutive particles are close together, so what is looked up for one is cached for the next.
#include "particles/locate.h"

#include "particles/cell_regions.h"
#include "particles/particle_lanes.h"
#include "particles/prefetch.h"
#include "terrain/read.h"

enum {
    // The cache of blocks is direct mapped, by the low bits of both coordinates.
    CACHED_COLUMNS = 16,
    CACHED_ROWS = 4
};

// What is known about a block that some particles are in. The masks have a bit for each square.
typedef struct cached_block {
    uint64_t key;
    uint64_t cut;       // they may have closed pixels
    uint64_t connected; // they are known to have no slivers
    uint32_t destination;
    uint32_t count; // of particles that have not been added to the destination's yet
} cached_block;

typedef struct locator {
    const fluid *fluid;
    workspace *space;
    cached_block blocks[CACHED_COLUMNS * CACHED_ROWS];
} locator;

// Returns the squares of a block that share a sub-cell with anything closed.
static uint64_t squares_near_terrain(const fluid *fluid, uint64_t key)
{
    const terrain *terrain = fluid->particles->terrain;
    const box pixels = block_pixels(fluid, key);
    if (fluid->width > SUBCELL)
        return sl_terrain_may_have(terrain, 1 << MASK_SOLID | 1 << MASK_LIQUID, pixels) ? UINT64_MAX : 0;
    const page *page = terrain_page(terrain, pixels.x0 >> TILE_SHIFT, pixels.y0 >> TILE_SHIFT);
    const uint64_t closed = page->summary[MASK_SOLID] | page->summary[MASK_LIQUID];
    if (!closed || fluid->width == SUBCELL)
        return closed;
    // A sub-cell is 2 or 4 squares wide.
    const int32_t wide = SUBCELL >> fluid->shift;
    const uint64_t first = (bit(wide) - 1) * ((bit(wide * BLOCK) - 1) / UINT8_MAX);
    const box part = box_in_tile(pixels, tile_of((cell){pixels.x0, pixels.y0}));
    uint64_t squares = 0;
    EACH_BIT (subcell, (closed & subcells_touching(part)) >> subcell_index(part.x0, part.y0))
        squares |= first << subcell * wide;
    return squares;
}

static void flush_count(const locator *locator, const cached_block *block)
{
    if (block->count > 0)
        locator->space->destinations.at[block->destination].value += block->count;
}

// Adds a block to the destinations. Listing one twice is harmless. Returns false if memory runs out.
static bool list_block(locator *locator, uint64_t key, cached_block *cached)
{
    workspace *space = locator->space;
    flush_count(locator, cached);
    *cached = (cached_block){.key = key,
                             .cut = squares_near_terrain(locator->fluid, key),
                             .destination = space->destinations.count};
    return ARRAY_PUSH(locator->fluid->heap, space->destinations, (sort_entry){key, 0});
}

// Returns null if memory runs out.
LANE_FUNCTION cached_block *find_block(locator *locator, cell square)
{
    const cell at = {square.x >> BLOCK_SHIFT, square.y >> BLOCK_SHIFT};
    cached_block *cached =
        &locator->blocks[(at.y & (CACHED_ROWS - 1)) * CACHED_COLUMNS + (at.x & (CACHED_COLUMNS - 1))];
    return cached->key == block_key(at) || list_block(locator, block_key(at), cached) ? cached : NULL;
}

static uint8_t cell_index(cell square)
{
    return (uint8_t)((square.y & (BLOCK - 1)) * BLOCK + (square.x & (BLOCK - 1)));
}

static bool region_holds(const cell_region *region, int32_t width, cell pixel)
{
    return region->rows[pixel.y & (width - 1)] >> (pixel.x & (width - 1)) & 1;
}

static bool is_closed(const terrain *terrain, cell pixel)
{
    const page *page = terrain_page(terrain, pixel.x >> TILE_SHIFT, pixel.y >> TILE_SHIFT);
    const int32_t row = pixel.y & (TILE - 1);
    return (page->masks[MASK_SOLID][row] | page->masks[MASK_LIQUID][row]) >> (pixel.x & (TILE - 1)) & 1;
}

// Changes `square` to the cell that a pixel in it belongs to. Returns false if there is none.
static bool find_home(const fluid *fluid, cached_block *block, cell pixel, cell *square)
{
    const uint64_t own = bit(cell_index(*square));
    if (block->connected & own)
        return !is_closed(fluid->particles->terrain, pixel);
    cell_region main, slivers, sliver;
    KERNEL(sl_split_square)(fluid, *square, &main, &slivers);
    block->connected |= region_is_empty(&slivers) ? own : 0;
    block->cut &= region_area(&main) == fluid->width * fluid->width ? ~own : UINT64_MAX;
    if (region_holds(&main, fluid->width, pixel))
        return true;
    while (KERNEL(sl_take_region)(&slivers, fluid->width, &sliver)) {
        if (region_holds(&sliver, fluid->width, pixel)) {
            const cell step = KERNEL(sl_step_to_home)(fluid, *square, &sliver);
            *square = (cell){square->x + step.x, square->y + step.y};
            return step.x != 0 || step.y != 0;
        }
    }
    return false;
}

// Counts a particle in its block, which it returns, and corrects its cell. Returns null if memory runs out.
LANE_FUNCTION cached_block *locate_one(locator *locator, uint32_t index)
{
    const fluid *fluid = locator->fluid;
    const cell pixel = particle_pixel(&fluid->particles->motions.at[index]);
    cell square = {pixel.x >> fluid->shift, pixel.y >> fluid->shift};
    cached_block *block = find_block(locator, square);
    if (block && block->cut >> cell_index(square) & 1) {
        const uint8_t homeless = find_home(fluid, block, pixel, &square) ? 0 : CELL_NONE;
        uint8_t *own = &fluid->particles->payloads.at[index].cell;
        *own = (*own & CELL_DEBRIS) | homeless | cell_index(square);
        block = find_block(locator, square);
    }
    if (block) {
        fluid->destinations.at[index] = (uint16_t)block->destination;
        block->count++;
    }
    return block;
}

LANE_FUNCTION i32x8 debris_flags(const fluid *fluid, i32x8 tags)
{
    const i32x8 materials = tag_material(tags);
    i32x8 flags = splat_i(fluid->materials.of[materials[0]].liquid ? 0 : CELL_DEBRIS);
    EACH_BIT (lane, lane_bits(~is_zero_i(materials ^ splat_i(materials[0]))))
        flags[lane] = fluid->materials.of[materials[lane]].liquid ? 0 : CELL_DEBRIS;
    return flags;
}

// Returns the lanes whose squares lie in a block, and are not cut.
LANE_FUNCTION uint32_t plainly_in(const cached_block *block, i32x8 x, i32x8 y, i32x8 cells)
{
    const cell at = key_block(block->key);
    const uint32_t inside = lane_bits(is_zero_i(((x >> BLOCK_SHIFT) ^ at.x) | ((y >> BLOCK_SHIFT) ^ at.y)));
    if (!block->cut)
        return inside;
    const i32x8 halves = choose_i(less_i(cells, splat_i(32)), splat_i((int32_t)block->cut),
                                  splat_i((int32_t)(block->cut >> 32)));
    return inside & ~lane_bits((i32x8)((u32x8)halves << (u32x8)(~cells & 31)));
}

// Locates up to eight particles. Those in the block `usual` are done together. Returns the block to try for
// the next eight, or null if memory runs out.
LANE_FUNCTION cached_block *locate_group(locator *locator, uint32_t first, uint32_t count,
                                         cached_block *usual)
{
    const fluid *fluid = locator->fluid;
    prefetch_particles(fluid->particles, first);
    const particle_lanes own = load_particles(fluid->particles, first, count);
    const i32x8 x = own.motion.x >> (PARTICLE_SHIFT + fluid->shift),
                y = own.motion.y >> (PARTICLE_SHIFT + fluid->shift);
    const i32x8 cells = (y & (BLOCK - 1)) << BLOCK_SHIFT | (x & (BLOCK - 1));
    store_some_tags(&fluid->particles->payloads.at[first], count,
                    with_cell(own.tags, cells | debris_flags(fluid, own.tags)));

    const uint32_t living = lane_bits(~is_zero_i(tag_pixels(own.tags))) & ((1U << count) - 1);
    const uint32_t plain = living & plainly_in(usual, x, y, cells);
    const uint16_t destination = (uint16_t)usual->destination;
    uint16_t *destinations = &fluid->destinations.at[first];
    for (int lane = 0; lane < LANES; lane++)
        destinations[lane] = destination;
    usual->count += (uint32_t)count_bits(plain);
    cached_block *last = usual;
    EACH_BIT (lane, living & ~plain) {
        last = locate_one(locator, first + (uint32_t)lane);
        if (!last)
            return NULL;
    }
    return plain >> LANES / 2 ? usual : last;
}

void KERNEL(sl_locate_particles)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    const span own = block_span(job, SORT_BATCH, fluid->particles->motions.count);
    locator locator = {.fluid = fluid, .space = &fluid->workspaces.at[job]};
    for (size_t i = 0; i < COUNT_OF(locator.blocks); i++)
        locator.blocks[i].key = UINT64_MAX; // no block has this key
    locator.space->destinations.count = 0;
    cached_block *usual = locator.blocks;
    for (uint32_t first = own.first; first < own.end && usual; first += LANES)
        usual = locate_group(&locator, first, min_u(own.end - first, LANES), usual);
    locator.space->refused = !usual;
    for (size_t i = 0; i < COUNT_OF(locator.blocks) && usual; i++)
        flush_count(&locator, &locator.blocks[i]);
}
