#include "coupling/currents.h"

#include "base/random.h"
#include "coupling/breaches.h"
#include "terrain/window.h"

enum {
    DRAW_DEPTHS = 2,      // a current draws on the liquid this many times its own depth upstream
    MAX_DRAW_DEPTH = 256, // px of depth that count, which bounds the search
    STRIKE_SPACING = 16,  // px: of the fast cells in a row, one in each stretch this long is looked at
    STRIKE_MARGIN = 4     // px that a fast cell reaches up and down, beyond two cells
};

// In px/s, as a mean over a whole block. It is above the speed at which liquid settles.
static const float DRAWING_SPEED = 20;
// In px/s, as a mean over a block's liquid. Faster liquid picks powder up, and slower liquid drops it.
static const float SCOURING_SPEED = 50;
// Per second: the rate at which an exposed grain is picked up, for each multiple of that speed beyond it.
static const float EROSION_RATE = 8;
// The fraction of the current's speed at which a grain leaves the bed upward.
static const float EROSION_LIFT = 0.4F;

// Liquids whose densities differ by less than this part so slowly as particles that they would be lifted
// again and again. They are left to part as pixels.
static const float OVERLOAD_RATIO = 1.15F;

static int32_t block_side(const particles *particles)
{
    return BLOCK * 2 * particles->size;
}

box sl_block_pixels(const particles *particles, const cached_pressure *block)
{
    const cell at = key_block(block->key);
    const int32_t side = block_side(particles);
    return (box){at.x * side, at.y * side, at.x * side + side, at.y * side + side};
}

static cell block_of(const particles *particles, cell pixel)
{
    return (cell){pixel.x / block_side(particles), pixel.y / block_side(particles)};
}

static const cached_pressure *find_block(const particles *particles, cell block)
{
    return sl_find_cached_pressure(particles, block_key(block));
}

// Returns -1 or 1 for the side that a block's current draws on, or 0 if it is too slow or too thin.
static int32_t upstream_side(const cached_pressure *block)
{
    if (fabsf(block->current.x) * (float)count_bits(block->wet) < DRAWING_SPEED * BLOCK * BLOCK)
        return 0;
    return block->current.x > 0 ? -1 : 1;
}

// In px: how far beyond its block a current draws.
static int32_t drawing_reach(const particles *particles, const cached_pressure *block)
{
    int32_t depth = 0;
    for (cell at = key_block(block->key); block && block->wet && at.y >= 0 && depth < MAX_DRAW_DEPTH;) {
        depth += count_bits(block->wet) * block_side(particles) / (BLOCK * BLOCK);
        at.y--;
        block = find_block(particles, at);
    }
    return DRAW_DEPTHS * min_i(depth, MAX_DRAW_DEPTH);
}

bool sl_is_drawn_on(const particles *particles, cell at)
{
    const cached_pressure *own = find_block(particles, block_of(particles, at));
    const cached_pressure *first = particles->pressure_cache.at, *last = first;
    if (!own)
        return false;
    if (upstream_side(own) != 0)
        return true;
    last += particles->pressure_cache.count - 1;
    // The blocks of a row are next to each other in the cache, and their keys are consecutive.
    const int32_t reach = drawing_reach(particles, own) / block_side(particles) + 1;
    for (int32_t side = -1; side <= 1; side += 2) {
        const cached_pressure *block = own;
        for (int32_t i = 0; i < reach && block != (side < 0 ? first : last); i++) {
            block += side;
            if (block->key != block[-side].key + (uint64_t)(int64_t)side || !block->wet)
                break;
            if (upstream_side(block) == -side)
                return true;
        }
    }
    return false;
}

// Selects the liquid of a row from a pixel on, up to the first wall or for `length` px to one side.
static void select_along_row(selection *liquid, cell from, int32_t side, int32_t length)
{
    const terrain *terrain = liquid->terrain;
    const uint64_t entry = bit(side < 0 ? TILE - 1 : 0), exit = bit(side < 0 ? 0 : TILE - 1);
    for (int32_t x = side < 0 ? from.x + 1 - TILE : from.x; length > 0; x += side * TILE, length -= TILE) {
        const uint64_t within = side < 0 ? bit_span(TILE - length, TILE) : bit_span(0, length);
        const uint64_t reached = runs_touching(entry, within & ~terrain_bits(terrain, MASK_SOLID, x, from.y));
        sl_select_row(liquid, x, from.y, reached & terrain_bits(terrain, MASK_LIQUID, x, from.y));
        if (!(reached & exit))
            return;
    }
}

static void select_drawn(const particles *particles, const cached_pressure *block, selection *liquid)
{
    const int32_t side = upstream_side(block), width = 2 * particles->size;
    if (side == 0)
        return;
    const box pixels = sl_block_pixels(particles, block);
    const int32_t reach = (drawing_reach(particles, block) + width) & -width;
    const box area = {pixels.x0 - (side < 0 ? reach : 0), pixels.y0, pixels.x1 + (side > 0 ? reach : 0),
                      pixels.y1};
    if (!sl_terrain_may_have(liquid->terrain, 1 << MASK_LIQUID, area))
        return;
    for (int32_t y = pixels.y0; y < pixels.y1; y++) {
        const uint64_t wet = block->wet >> (y - pixels.y0) / width * BLOCK & bit_span(0, BLOCK);
        if (!wet)
            continue;
        const int32_t x = pixels.x0 + (side < 0 ? lowest_bit(wet) : highest_bit(wet)) * width + width / 2;
        select_along_row(liquid, (cell){x, y}, side, side < 0 ? x + 1 - area.x0 : area.x1 - x);
    }
}

static void select_struck(const particles *particles, const cached_pressure *block, selection *liquid)
{
    const box pixels = sl_block_pixels(particles, block);
    if (!block->fast ||
        !sl_terrain_may_have(liquid->terrain, 1 << MASK_LIQUID, box_grow(pixels, MAX_DISTURBANCE_REACH)))
        return;
    const int32_t width = 2 * particles->size;
    const cell reach = {MAX_DISTURBANCE_REACH, min_i(2 * width + STRIKE_MARGIN, MAX_DISTURBANCE_REACH)};
    cell last = {-1, -1};
    EACH_BIT (i, block->fast) {
        const cell center = {pixels.x0 + i % BLOCK * width + width / 2,
                             pixels.y0 + i / BLOCK * width + width / 2};
        if (center.y != last.y || center.x / STRIKE_SPACING != last.x / STRIKE_SPACING)
            sl_select_liquid_around(liquid, center, reach, particles->size);
        last = center;
    }
}

// Selects the pixel liquid that lies on the particles in a part of one tile.
static void select_overhang_in(const coupling *coupling, cell tile, box pixels, selection *liquid)
{
    const page *page = terrain_page(coupling->terrain, tile.x, tile.y);
    const int32_t left = tile.x * TILE;
    const uint64_t columns = bit_span(pixels.x0 - left, pixels.x1 - left);
    uint64_t above = terrain_word(coupling->terrain, MASK_LIQUID, tile.x, pixels.y0 - 1);
    for (int32_t y = pixels.y0; y < pixels.y1 && (above || page->summary[MASK_LIQUID]); y++) {
        const uint64_t row = page->masks[MASK_LIQUID][y & (TILE - 1)];
        uint64_t hanging = above & ~row & ~page->masks[MASK_SOLID][y & (TILE - 1)] & columns;
        above = row;
        if (hanging)
            hanging &= sl_particles_wet_bits(coupling->particles, left, y);
        if (!hanging)
            continue;
        // Liquid that lies on a body stays.
        uint64_t skin;
        const int32_t first = lowest_bit(hanging);
        sl_find_skin(coupling->bodies, (box){left + first, y, left + highest_bit(hanging) + 1, y + 1}, &skin);
        sl_select_row(liquid, left, y - 1, hanging & ~(skin << first));
    }
}

// Selects the pixel liquid that lies on particles, so that they always have the true depth over them.
static void select_overhang(const coupling *coupling, box pixels, selection *liquid)
{
    pixels = box_intersect(pixels, coupling->terrain->bounds);
    const box tiles = tiles_of(pixels);
    for (cell tile = {tiles.x0, tiles.y0}; tile.y < tiles.y1; tile.y++)
        for (tile.x = tiles.x0; tile.x < tiles.x1; tile.x++)
            select_overhang_in(coupling, tile, box_intersect(pixels, tile_pixels(tile)), liquid);
}

// Selects the pixel liquid that a denser one lies on. It would bear that as a floor does.
static void select_overloaded(const particles *particles, const cached_pressure *block, selection *liquid)
{
    const terrain *terrain = liquid->terrain;
    const box pixels = sl_block_pixels(particles, block);
    const int32_t width = 2 * particles->size;
    if (!sl_terrain_may_have(terrain, 1 << MASK_LIQUID, box_grow(pixels, width)))
        return;
    // Only the lowest wet cell of a run can lie on pixels. A thin layer joins the lake and sinks as pixels.
    EACH_BIT (i, block->wet & ~(block->wet >> BLOCK) & (block->wet << BLOCK | bit_span(0, BLOCK))) {
        const cell center = {pixels.x0 + i % BLOCK * width + width / 2,
                             pixels.y0 + i / BLOCK * width + width / 2};
        const pixel under = terrain_pixel(terrain, (cell){center.x, center.y + width});
        if (terrain->materials.kinds[under.material] == SILT_KIND_LIQUID &&
            terrain->materials.defs[under.material].density * OVERLOAD_RATIO <
                terrain->materials.defs[block->materials[i]].density)
            sl_select_liquid_around(liquid, center, (cell){MAX_DISTURBANCE_REACH, width + STRIKE_MARGIN},
                                    particles->size);
    }
}

void sl_select_disturbed_liquid(const coupling *coupling, const cached_pressure *block, selection *liquid)
{
    select_struck(coupling->particles, block, liquid);
    if (coupling->config->gravity.y <= 0)
        return;
    select_drawn(coupling->particles, block, liquid);
    if (is_stagnant(block))
        return;
    select_overloaded(coupling->particles, block, liquid);
    select_overhang(coupling, sl_block_pixels(coupling->particles, block), liquid);
}

// Erosion

bool sl_carries_powder(const particles *particles, cell at)
{
    const cached_pressure *block = find_block(particles, block_of(particles, at));
    return block && vec_length(block->current) > SCOURING_SPEED &&
           sl_particles_liquid_at(particles, at) != SILT_AIR;
}

enum {
    EROSION_SIDE = WINDOW_HEIGHT // px: a block is eroded in squares of this size
};

// Selects some of the grains that touch the liquid in a square.
static void erode_around(const coupling *coupling, box pixels, chance picked, selection *grains)
{
    const terrain *terrain = coupling->terrain;
    const box around = {pixels.x0 - 1, pixels.y0, pixels.x1 + 1, pixels.y1 + 1};
    const int32_t height = pixels.y1 - pixels.y0;
    uint64_t solid[EROSION_SIDE + 1], powder[EROSION_SIDE + 1], liquid[EROSION_SIDE], wet[EROSION_SIDE],
        any = 0;
    sl_terrain_read_window(terrain, MASK_SOLID, around, solid);
    sl_terrain_read_window(terrain, MASK_LOOSE, around, powder);
    for (int32_t row = 0; row <= height; row++)
        any |= powder[row] &= solid[row];
    if (!any)
        return;
    sl_terrain_read_window(terrain, MASK_LIQUID, (box){around.x0, around.y0, around.x1, pixels.y1}, liquid);
    sl_particles_read_wet(coupling->particles, (cell){around.x0, around.y0}, height, wet);
    const uint64_t key = step_key(coupling, RANDOM_EROSION), own = bit_span(1, pixels.x1 - around.x0);
    uint64_t above = 0;
    for (int32_t row = 0; row <= height; row++) {
        const int32_t y = around.y0 + row;
        const uint64_t washed = row < height ? own & wet[row] & ~solid[row] & ~liquid[row] : 0;
        uint64_t taken = 0;
        EACH_BIT (x, powder[row] & (above | washed << 1 | washed >> 1))
            if (happens(picked, random_at(key, around.x0 + x, y)) &&
                terrain_pixel(terrain, (cell){around.x0 + x, y}).packed_color & PACKED_DESTRUCTIBLE)
                taken |= bit(x);
        if (taken)
            sl_select_row(grains, around.x0, y, taken);
        above = washed;
    }
}

void sl_select_eroded_grains(const coupling *coupling, const cached_pressure *block, selection *grains)
{
    const float excess = vec_length(block->current) / SCOURING_SPEED - 1;
    const box pixels = sl_block_pixels(coupling->particles, block);
    if (excess <= 0 || !sl_terrain_may_have(coupling->terrain, 1 << MASK_LOOSE, box_grow(pixels, 1)))
        return;
    const chance picked = chance_of(EROSION_RATE * excess * coupling->config->step_seconds);
    for (int32_t y = pixels.y0; y < pixels.y1; y += EROSION_SIDE)
        for (int32_t x = pixels.x0; x < pixels.x1; x += EROSION_SIDE)
            erode_around(coupling, box_intersect(pixels, (box){x, y, x + EROSION_SIDE, y + EROSION_SIDE}),
                         picked, grains);
}

vec sl_eroded_grain_velocity(const void *context, position at)
{
    const particles *particles = ((const coupling *)context)->particles;
    const cell grain = position_pixel(at);
    const cached_pressure *block = find_block(particles, block_of(particles, (cell){grain.x, grain.y - 1}));
    if (!block)
        return (vec){0, 0};
    return (vec){block->current.x, -EROSION_LIFT * vec_length(block->current)};
}
