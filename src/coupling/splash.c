// Pixel liquid that lifts by itself.
//
// It does so where a square of it borders a square of air, where it lies on particle liquid, and where fast
// particle liquid or a fast body reaches it. All that rests on lifted liquid goes too, so particles always
// have the true depth over them. Liquid settles again only at a fifth of the speed that lifts it, so the
// forms do not flicker.
#include "base/sort.h"
#include "coupling/exchange.h"
#include "terrain/write.h"

enum {
    SPLASH_MARGIN = 6, // px lifted beyond a body's way
    SHORELINE_BITS = 32,
    SMALLEST_SQUARE = 4, // px; drops and gaps under this, or under a cell, stay pixels
    LONGEST_REACH = 24   // px; so that an area fits in one word, however it is aligned
};

static packer splash_packer(const coupling *coupling)
{
    return (packer){.limit = min_u(coupling->config->splash_budget, coupling->config->particle_limit)};
}

static bool may_splash(const coupling *coupling)
{
    return coupling->config->splash && coupling->particles->living < splash_packer(coupling).limit;
}

// Lifts some columns of a window from row `y` up, for as long as they are liquid.
static void lift_columns(coupling *coupling, int32_t left, int32_t y, uint64_t columns)
{
    const packer packer = splash_packer(coupling);
    const int32_t size = coupling->particles->size;
    while (columns) {
        strip_choice choice = {.origin = {left, y & -size}, .size = size};
        for (; y >= choice.origin.y; y--)
            choice.rows[y - choice.origin.y] = columns &=
                terrain_bits(coupling->terrain, MASK_LIQUID, left, y);
        if (!sl_lift_strip(coupling, &packer, &choice))
            return;
    }
}

static void lift_around(coupling *coupling, cell center, int32_t reach, int32_t depth)
{
    const terrain *terrain = coupling->terrain;
    if (!may_splash(coupling) ||
        !sl_terrain_may_have(terrain, 1 << MASK_LIQUID, box_grow(cell_box(center), reach)))
        return;
    // The area is whole squares, so that the particles are full.
    const int32_t size = coupling->particles->size, left = (center.x - reach) & -size;
    const int32_t top = (center.y - depth) & -size, bottom = (center.y + depth) | (size - 1);
    const uint64_t window = bit_span(0, ((center.x + reach) | (size - 1)) + 1 - left);
    uint64_t reached[2 * (LONGEST_REACH + MAX_PARTICLE_SIZE)] = {0};
    for (int32_t step = -1; step <= 1; step += 2) {
        uint64_t seeds = bit(center.x - left);
        for (int32_t y = center.y; y >= top && y <= bottom && seeds; y += step)
            reached[y - top] = seeds =
                runs_touching(seeds, window & ~terrain_bits(terrain, MASK_SOLID, left, y));
    }
    for (int32_t y = bottom; y >= top; y--)
        lift_columns(coupling, left, y, reached[y - top] & terrain_bits(terrain, MASK_LIQUID, left, y));
}

void sl_splash_around(coupling *coupling, cell center, int32_t reach)
{
    reach = min_i(reach, LONGEST_REACH);
    lift_around(coupling, center, reach, reach);
}

static uint64_t air_bits(const terrain *terrain, int32_t x, int32_t y)
{
    return ~(terrain_bits(terrain, MASK_SOLID, x, y) | terrain_bits(terrain, MASK_LOOSE, x, y) |
             terrain_bits(terrain, MASK_OPAQUE, x, y));
}

static bool misses_square(void *context, const body *body)
{
    const box *pixels = context;
    const vec from = position_sub(body->at, pixel_corner((cell){pixels->x0, pixels->y0}));
    const float side = (float)(pixels->x1 - pixels->x0);
    return square(from.x - clamp_f(from.x, 0, side)) + square(from.y - clamp_f(from.y, 0, side)) >
           square(body->radius);
}

// True if the square at `liquid` is all liquid, and the one at `air` is empty of everything.
static bool borders_air(const coupling *coupling, cell liquid, cell air, int32_t side)
{
    const terrain *terrain = coupling->terrain;
    const uint64_t row = bit_span(0, side);
    for (int32_t y = 0; y < side; y++)
        if (row & ~terrain_bits(terrain, MASK_LIQUID, liquid.x, liquid.y + y) ||
            row & ~air_bits(terrain, air.x, air.y + y))
            return false;
    box pixels = {air.x, air.y, air.x + side, air.y + side};
    return !(row & (sl_particles_wet_bits(coupling->particles, air.x, air.y) |
                    sl_particles_wet_bits(coupling->particles, air.x, pixels.y1 - 1))) &&
           sl_bodies_visit(coupling->bodies, pixels, misses_square, &pixels);
}

typedef ARRAY(sort_entry) breaches;

static void note_breach(coupling *coupling, breaches *found, cell at)
{
    (void)ARRAY_PUSH(coupling->heap, *found,
                     (sort_entry){.key = (uint64_t)(SILT_MAX_WORLD_SIZE - at.y) << 32 | (uint64_t)at.x});
}

// Only every few pixels of the liquid's outline are tried.
static void find_breaches(coupling *coupling, const tile *tile, breaches *found)
{
    const terrain *terrain = coupling->terrain;
    const int32_t side = max_i(2 * coupling->particles->size, SMALLEST_SQUARE), stride = side / 2,
                  left = tile->at.x * TILE;
    const uint64_t sampled = UINT64_MAX / (bit(stride) - 1);
    const uint64_t *liquid = tile->page->masks[MASK_LIQUID], *solid = tile->page->masks[MASK_SOLID];
    for (int32_t row = 0; row < TILE; row++) {
        if (!liquid[row])
            continue;
        const int32_t y = tile->at.y * TILE + row, top = y + 1 - side;
        const uint64_t under =
            row + 1 < TILE ? liquid[row + 1] | solid[row + 1] : ~air_bits(terrain, left, y + 1);
        EACH_BIT (i, liquid[row] & ~under & sampled)
            if (borders_air(coupling, (cell){left + i, top}, (cell){left + i, y + 1}, side))
                note_breach(coupling, found, (cell){left + i, y});
        if (row % stride != 0)
            continue;
        const uint64_t filled = liquid[row] | solid[row];
        EACH_BIT (i, liquid[row] & ~(filled << 1))
            if (borders_air(coupling, (cell){left + i, top}, (cell){left + i - side, top}, side))
                note_breach(coupling, found, (cell){left + i, y});
        EACH_BIT (i, liquid[row] & ~(filled >> 1))
            if (borders_air(coupling, (cell){left + i + 1 - side, top}, (cell){left + i + 1, top}, side))
                note_breach(coupling, found, (cell){left + i, y});
    }
}

// A deep breach draws on the lake for about twice its depth to each side, and the surface would cave in over
// it if that stayed pixels. Half of the budget is kept for the jet.
static void lift_breach(coupling *coupling, cell at)
{
    const terrain *terrain = coupling->terrain;
    int32_t depth = 0;
    while (terrain_has(terrain, MASK_LIQUID, (cell){at.x, at.y - depth}))
        depth++;
    sl_splash_around(coupling, at, LONGEST_REACH);
    for (int32_t side = -1; side <= 1; side += 2) {
        for (int32_t distance = 1; distance < 2 * depth; distance++) {
            const cell next = {at.x + side * distance, at.y - distance / 3};
            if (terrain_has(terrain, MASK_SOLID, next) ||
                coupling->particles->living >= splash_packer(coupling).limit / 2)
                break;
            if (terrain_has(terrain, MASK_LIQUID, next))
                lift_around(coupling, next, LONGEST_REACH, 0);
        }
    }
}

static void lift_unsupported(coupling *coupling)
{
    breaches found = {0};
    for (const tile *tile = coupling->terrain->lists[LIST_AWAKE]; tile; tile = tile->next[LIST_AWAKE])
        if (tile->page->summary[MASK_LIQUID])
            find_breaches(coupling, tile, &found);
    // The list of awake tiles has no fixed order.
    if (found.count > 0 && ARRAY_RESERVE(coupling->heap, found, 2 * found.count)) {
        sl_sort(found.at, found.count, found.at + found.count);
        for (uint32_t i = 0; i < found.count; i++) {
            const cell at = {(int32_t)(uint32_t)found.at[i].key,
                             SILT_MAX_WORLD_SIZE - (int32_t)(found.at[i].key >> 32)};
            if (terrain_has(coupling->terrain, MASK_LIQUID, at) && may_splash(coupling))
                lift_breach(coupling, at);
        }
    }
    ARRAY_FREE(coupling->heap, found);
}

static void lift_from_particles(coupling *coupling, box pixels)
{
    const terrain *terrain = coupling->terrain;
    for (int32_t left = pixels.x0; left < pixels.x1; left += TILE) {
        uint64_t below = terrain_bits(terrain, MASK_LIQUID, left, pixels.y1 - 1);
        for (int32_t y = pixels.y1 - 2; y >= pixels.y0 - 1; y--) {
            const uint64_t liquid = terrain_bits(terrain, MASK_LIQUID, left, y);
            uint64_t hanging = liquid & ~below & bit_span(0, pixels.x1 - left);
            below = liquid;
            if (hanging)
                hanging &=
                    air_bits(terrain, left, y + 1) & sl_particles_wet_bits(coupling->particles, left, y + 1);
            EACH_BIT (x, hanging)
                if (!sl_is_uncovered(coupling, &(cover_search){.skin = BODY_SKIN}, (cell){left + x, y + 1}))
                    hanging &= ~bit(x); // it lies on a body
            lift_columns(coupling, left, y, hanging);
        }
    }
}

static box memory_pixels(const particles *particles, uint32_t index)
{
    const cell block = key_block(particles->pressure_cache.at[index].key);
    const int32_t side = BLOCK * 2 * particles->size;
    return (box){block.x * side, block.y * side, block.x * side + side, block.y * side + side};
}

// The blocks of the particles' grid that are near pixel liquid: a bit for each.
typedef struct shoreline {
    const coupling *coupling;
    index_array words;
} shoreline;

static void find_shoreline(void *context, uint32_t word)
{
    const shoreline *shoreline = context;
    const particles *particles = shoreline->coupling->particles;
    const span own = block_span(word, SHORELINE_BITS, particles->pressure_cache.count);
    uint32_t bits = 0;
    for (uint32_t i = own.first; i < own.end; i++)
        bits |= (uint32_t)sl_terrain_may_have(shoreline->coupling->terrain, 1 << MASK_LIQUID,
                                              box_grow(memory_pixels(particles, i), LONGEST_REACH))
                << (i - own.first);
    shoreline->words.at[word] = bits;
}

static void meet_particles(coupling *coupling, uint32_t index)
{
    const cached_pressure *memory = &coupling->particles->pressure_cache.at[index];
    const box pixels = memory_pixels(coupling->particles, index);
    // Particle liquid holds pixel liquid back, and it comes and goes without a pixel changing.
    sl_terrain_wake(coupling->terrain, box_grow(pixels, 1));
    if (!may_splash(coupling) || !memory->wet)
        return;
    // A current reaches far sideways, so that a lake that drains does not stand as a cliff behind it.
    const int32_t width = 2 * coupling->particles->size,
                  depth = min_i(2 * width + SMALLEST_SQUARE, LONGEST_REACH);
    EACH_BIT (i, memory->fast)
        lift_around(
            coupling,
            (cell){pixels.x0 + i % BLOCK * width + width / 2, pixels.y0 + i / BLOCK * width + width / 2},
            LONGEST_REACH, depth);
    if (coupling->config->gravity.y > 0)
        lift_from_particles(coupling, pixels);
}

void sl_splash(coupling *coupling)
{
    shoreline shoreline = {.coupling = coupling};
    if (ARRAY_RESIZE(coupling->heap, shoreline.words,
                     divide_up(coupling->particles->pressure_cache.count, SHORELINE_BITS)))
        sl_jobs_run(coupling->jobs, "world.shoreline", find_shoreline, &shoreline, shoreline.words.count);
    for (uint32_t word = 0; word < shoreline.words.count; word++)
        EACH_BIT (i, shoreline.words.at[word])
            meet_particles(coupling, word * SHORELINE_BITS + (uint32_t)i);
    ARRAY_FREE(coupling->heap, shoreline.words);
    if (may_splash(coupling) && coupling->config->gravity.y > 0)
        lift_unsupported(coupling);
}

void sl_splash_body(coupling *coupling, const body *body)
{
    const float reach = body->radius + 2 * vec_length(body->velocity) * coupling->config->step_seconds;
    const int32_t spots = 1 + (int32_t)(body->radius / 8);
    const vec ahead = vec_unit_or(body->velocity, (vec){0, 1});
    for (int32_t i = -spots; i <= spots; i++) {
        const vec turn = vec_from_angle(PI / 2 * (float)i / (float)spots);
        const vec offset = vec_add(vec_scale(ahead, turn.x), vec_scale(vec_perp(ahead), turn.y));
        sl_splash_around(coupling, position_pixel(position_add(body->at, vec_scale(offset, body->radius))),
                         (int32_t)reach + SPLASH_MARGIN);
    }
}
