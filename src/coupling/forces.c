#include "coupling/forces.h"

#include "bodies/actors/wading.h"
#include "bodies/contacts/resistance.h"
#include "bodies/solver/lingering.h"
#include "bodies/solver/sleep.h"
#include "coupling/depth.h"
#include "coupling/drag.h"
#include "coupling/hydrostatics.h"
#include "coupling/lift.h"
#include "coupling/powder.h"
#include "coupling/tile_notes.h"

#include <float.h>

enum {
    MIN_BLOCK_BODIES = 16, // awake ones, of which only those near loose pixels take any time
    MAX_BLOCK_BODIES = 256,
    // Looking at a tile's summaries costs about as much as looking at this many bodies.
    BODIES_PER_TILE = 4
};

// In px/s. A body that crosses a surface faster than this makes a splash of particles.
static const float SPLASH_SPEED = 90;
// In px: how far beyond its way a body can feel loose pixels.
static const float SCAN_MARGIN = 3;
// A walker looks further, since it needs room for stepping up.
static const float WALKER_SCAN_MARGIN = 7;
// The greatest factor by which a narrow lake is taken to stiffen its floats.
static const float MAX_CONFINEMENT = 64;

// Choosing the bodies

// Which loose pixels lie near a body.
typedef struct surroundings {
    bool liquid, powder; // the powder is at rest
} surroundings;

// What the pixels do to one body.
typedef struct body_forces {
    body *body;
    surroundings near;
    bool resisted;
    hydrostatics liquid;
    powder_load load;
    float swim_depth; // px, of a walker
} body_forces;

// The px of a lake's surface that a body takes up.
typedef struct waterline {
    lake *lake;
    float width;
} waterline;

// What one block of the awake bodies has found.
typedef struct force_block {
    alignas(CACHE_LINE) ARRAY(body_forces) bodies; // those that are near loose pixels
    tile_notes wet_tiles;                          // the labelled tiles around them
    ARRAY(waterline) waterlines;
    ARRAY(resistance) resistances;
    grain_rows loosened;
    index_array splashing; // slots
    bool failed;
} force_block;

typedef struct force_phase {
    coupling *coupling;
    const step_rules *rules;
    uint32_t block_size;
    ARRAY(float) waterlines; // px in all, by the numbers of the lakes
} force_phase;

void sl_free_force_blocks(coupling *coupling)
{
    for (uint32_t i = 0; i < coupling->force_blocks.capacity; i++) {
        force_block *block = &coupling->force_blocks.at[i];
        ARRAY_FREE(coupling->heap, block->bodies);
        ARRAY_FREE(coupling->heap, block->wet_tiles);
        ARRAY_FREE(coupling->heap, block->waterlines);
        ARRAY_FREE(coupling->heap, block->resistances);
        ARRAY_FREE(coupling->heap, block->loosened);
        ARRAY_FREE(coupling->heap, block->splashing);
    }
    ARRAY_FREE(coupling->heap, coupling->force_blocks);
}

// Looks at the pixels of a box in one tile, and notes the tile if it has liquid there. Returns false if the
// whole tile has nothing loose.
static bool look_in_tile(const coupling *coupling, cell tile, box pixels, surroundings *near,
                         force_block *out)
{
    const page *page = terrain_page(coupling->terrain, tile.x, tile.y);
    if (!page->summary[MASK_LOOSE])
        return false;
    const box own = box_in_tile(pixels, tile);
    if (!(page->summary[MASK_LOOSE] & subcells_touching(own)))
        return true;
    uint64_t liquid = 0, powder = 0;
    for (int32_t y = own.y0; y < own.y1; y++) {
        liquid |= page->masks[MASK_LIQUID][y];
        powder |= page->masks[MASK_LOOSE][y] & page->masks[MASK_SOLID][y];
    }
    const uint64_t columns = bit_span(own.x0, own.x1);
    near->liquid |= (liquid & columns) != 0;
    near->powder |= (powder & columns) != 0;
    if (liquid & columns && !is_noted_lately(&out->wet_tiles, tile))
        out->failed |= !ARRAY_PUSH(coupling->heap, out->wet_tiles, tile);
    return true;
}

// `bare` remembers some tiles that have nothing loose, since the next body usually lies in them too.
static surroundings look_around(const coupling *coupling, box pixels, box *bare, force_block *out)
{
    surroundings near = {0};
    if (box_contains(*bare, pixels))
        return near;
    const box tiles = tiles_of(pixels);
    bool any = false;
    for (cell tile = {tiles.x0, tiles.y0}; tile.y < tiles.y1; tile.y++)
        for (tile.x = tiles.x0; tile.x < tiles.x1; tile.x++)
            any |= look_in_tile(coupling, tile, pixels, &near, out);
    if (!any)
        *bare = (box){tiles.x0 * TILE, tiles.y0 * TILE, tiles.x1 * TILE, tiles.y1 * TILE};
    return near;
}

static void scan_block(void *context, uint32_t block)
{
    const force_phase *phase = context;
    const coupling *coupling = phase->coupling;
    const body_set *awake = &coupling->bodies->sets[SET_AWAKE];
    const bool has_particles = coupling->particles->pressure_cache.count > 0;
    force_block *out = &coupling->force_blocks.at[block];
    out->bodies.count = out->wet_tiles.count = out->waterlines.count = out->resistances.count =
        out->loosened.count = out->splashing.count = 0;
    out->failed = false;
    box bare = {0};
    const span own = block_span(block, phase->block_size, awake->bodies.count);
    for (body *body = &awake->bodies.at[own.first]; body < awake->bodies.at + own.end; body++) {
        if (body->flags & (BODY_REMOVED | BODY_INTANGIBLE) || body->inverse_mass == 0)
            continue;
        const bool walker = body->flags & BODY_WALKER;
        const float travel = max_f(fabsf(body->velocity.x), fabsf(body->velocity.y)) * phase->rules->seconds;
        const float reach = body_extent(body) + travel + (walker ? WALKER_SCAN_MARGIN : SCAN_MARGIN);
        const surroundings near = look_around(coupling, box_around(body->at, reach), &bare, out);
        if (near.liquid || near.powder || (walker && has_particles))
            out->failed |=
                !ARRAY_PUSH(coupling->heap, out->bodies, (body_forces){.body = body, .near = near});
    }
}

// A crowd in a small world with nothing loose in it is ruled out sooner by its tiles than by its bodies.
static bool may_meet_anything(const coupling *coupling)
{
    const bodies *bodies = coupling->bodies;
    const box tiles = tiles_of(coupling->terrain->bounds);
    return (int64_t)tiles.x1 * tiles.y1 * BODIES_PER_TILE > bodies->sets[SET_AWAKE].living ||
           (bodies->components.walkers.count > 0 && coupling->particles->pressure_cache.count > 0) ||
           sl_terrain_may_have(coupling->terrain, 1 << MASK_LOOSE, coupling->terrain->bounds);
}

static bool find_lakes_in(lakes *lakes, cell at)
{
    const tile *tile = terrain_tile(lakes->terrain, at.x, at.y);
    for (uint32_t index = 0; tile->labels && index < tile->labels->count; index++)
        if (!sl_lake_of(lakes, (part_handle){tile, index}))
            return false;
    return true;
}

// Gives every part of a lake near the chosen bodies its lake.
static bool find_lakes(const coupling *coupling)
{
    cell_map tiles = {0};
    bool whole = true;
    for (const force_block *block = coupling->force_blocks.at; block < ARRAY_END(coupling->force_blocks);
         block++)
        for (uint32_t i = 0; i < block->wet_tiles.count && whole; i++)
            whole = sl_cell_map_add(&tiles, coupling->heap, block->wet_tiles.at[i]) != NOT_IN_MAP;
    whole = whole && (tiles.cells.count == 0 || sl_lakes_update(&coupling->sand->lakes));
    for (uint32_t i = 0; i < tiles.cells.count && whole; i++)
        whole = find_lakes_in(&coupling->sand->lakes, tiles.cells.at[i]);
    sl_cell_map_free(&tiles, coupling->heap);
    return whole;
}

// Gives the number of the bodies that it has chosen. False means no memory.
static bool choose_bodies(force_phase *phase, uint32_t *chosen)
{
    coupling *coupling = phase->coupling;
    // The order of the bodies is then a function of the state, and so is every sum over them.
    if (!set_is_sorted(&coupling->bodies->sets[SET_AWAKE]))
        sl_bodies_sort(coupling->bodies, SET_AWAKE);
    const uint32_t count = coupling->bodies->sets[SET_AWAKE].bodies.count;
    phase->block_size = bodies_per_block(coupling, count, MIN_BLOCK_BODIES, MAX_BLOCK_BODIES);
    const uint32_t blocks = divide_up(count, phase->block_size);
    if (coupling->force_blocks.capacity / OVERSIZE_FACTOR > blocks + MIN_BLOCK_BODIES)
        sl_free_force_blocks(coupling);
    if (!ARRAY_RESERVE_ZEROED(coupling->heap, coupling->force_blocks, blocks))
        return false;
    coupling->force_blocks.count = blocks;
    sl_jobs_run(coupling->jobs, "coupling.scan", scan_block, phase, blocks);
    for (const force_block *block = coupling->force_blocks.at; block < ARRAY_END(coupling->force_blocks);
         block++) {
        if (block->failed)
            return false;
        *chosen += block->bodies.count;
    }
    return true;
}

// Measuring

// Liquid that could not be moved out of a body's way is sealed in, and nothing compresses it.
static bool is_blocked_by_liquid(const coupling *coupling, const footprint *body, resistance *resistance)
{
    const box bounds = box_intersect(footprint_bounds(body), coupling->terrain->bounds);
    vec sum = {0, 0};
    int32_t count = 0;
    for (int32_t y = bounds.y0; y < bounds.y1; y++) {
        for (int32_t x = bounds.x0; x < bounds.x1; x += TILE) {
            const uint64_t liquid = terrain_bits(coupling->terrain, MASK_LIQUID, x, y);
            EACH_BIT (i, liquid ? liquid & footprint_bits(body, LAYER_DEEP, x, y) : 0) {
                sum = vec_add(sum, footprint_normal(body, (cell){x + i, y}));
                count++;
            }
        }
    }
    *resistance = (struct resistance){
        .slot = body->body->slot, .direction = vec_unit_or(sum, (vec){0, 1}), .max_force = FLT_MAX};
    // Liquid that lies all around it was painted there, and is about to be displaced.
    return count > 0 && vec_length(sum) > (float)count / 2;
}

static void measure_powder(const force_phase *phase, const footprint *footprint, body_forces *found,
                           force_block *out)
{
    const coupling *coupling = phase->coupling;
    const body *body = found->body;
    if (!found->resisted) {
        resistance resistance;
        const powder_verdict verdict =
            sl_press_on_powder(coupling, phase->rules, footprint, &resistance, &out->loosened);
        found->resisted = verdict == POWDER_YIELDS;
        out->failed |= verdict == POWDER_NO_MEMORY ||
                       (found->resisted && !ARRAY_PUSH(coupling->heap, out->resistances, resistance));
    }
    found->load = sl_powder_load(coupling->terrain, footprint);
    // Loosening wakes its neighbours, so a shape stops well before it falls asleep.
    if (found->load.mass > 0 && body_has_corners(body) &&
        body->still_steps < sl_steps_to_sleep(phase->rules->seconds) / 2 &&
        !sl_is_dozing(coupling->bodies, body, phase->rules->step))
        out->failed |= !sl_list_riding_grains(coupling->terrain, footprint, &out->loosened);
}

static void measure_liquid(const coupling *coupling, wet_reader *wet, const footprint *footprint,
                           body_forces *found, force_block *out)
{
    const body *body = found->body;
    found->liquid = sl_measure_hydrostatics(coupling, wet, footprint);
    const waterline line = {found->liquid.lake, found->liquid.waterline_px};
    if (line.lake && !ARRAY_PUSH(coupling->heap, out->waterlines, line)) {
        found->liquid.lake = NULL;
        out->failed = true;
    }
    if (found->liquid.at_surface && vec_length(body->velocity) > SPLASH_SPEED &&
        body_extent(body) >= (float)coupling->particles->size)
        out->failed |= !ARRAY_PUSH(coupling->heap, out->splashing, body->slot);
    resistance resistance;
    found->resisted =
        !body_is_pebble(coupling->bodies, body) && is_blocked_by_liquid(coupling, footprint, &resistance);
    if (found->resisted)
        out->failed |= !ARRAY_PUSH(coupling->heap, out->resistances, resistance);
}

static void measure_block(void *context, uint32_t block)
{
    const force_phase *phase = context;
    const coupling *coupling = phase->coupling;
    force_block *out = &coupling->force_blocks.at[block];
    wet_reader wet = make_wet_reader(coupling->particles);
    for (body_forces *found = out->bodies.at; found < ARRAY_END(out->bodies); found++) {
        __builtin_prefetch(&coupling->bodies->cold.at[found->body->slot]);
        footprint footprint = footprint_of(coupling->bodies, found->body);
        row_cache cache;
        footprint_use_cache(&footprint, &cache);
        if (found->near.liquid)
            measure_liquid(coupling, &wet, &footprint, found, out);
        if (found->body->flags & BODY_WALKER && sl_walker_seeks_bank(coupling->bodies, found->body))
            found->swim_depth = sl_measure_depth(coupling, found->body).depth;
        if (found->near.powder)
            measure_powder(phase, &footprint, found, out);
    }
}

static bool sum_waterlines(force_phase *phase)
{
    const coupling *coupling = phase->coupling;
    lakes *lakes = &coupling->sand->lakes;
    lakes->pass++;
    for (const force_block *block = coupling->force_blocks.at; block < ARRAY_END(coupling->force_blocks);
         block++) {
        for (const waterline *line = block->waterlines.at; line < ARRAY_END(block->waterlines); line++) {
            if (!lakes_claim(lakes, line->lake, phase->waterlines.count))
                // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a lake that is claimed has an entry
                phase->waterlines.at[line->lake->number] += line->width;
            else if (!ARRAY_PUSH(coupling->heap, phase->waterlines, line->width))
                return false;
        }
    }
    return true;
}

// Applying

// When the floats of a lake sink together, its level rises by as much as their waterlines are wider than its
// free surface.
static float confinement_in(const force_phase *phase, const lake *lake)
{
    if (!lake)
        return 1;
    return min_f(1 + phase->waterlines.at[lake->number] / (float)max_u(lake->level.width, 1),
                 MAX_CONFINEMENT);
}

static void apply_buoyancy(const force_phase *phase, body *body, const body_forces *found)
{
    const coupling *coupling = phase->coupling;
    const hydrostatics *liquid = &found->liquid;
    const vec gravity = coupling->config->gravity;
    const vec force = {liquid->pressure.x * gravity.y + liquid->pressure.y * gravity.x,
                       liquid->pressure.y * gravity.y};
    const immersion immersion = {.impulse = vec_scale(force, coupling->config->step_seconds),
                                 .angular_impulse =
                                     liquid->torque * gravity.y * coupling->config->step_seconds,
                                 .density = liquid->density,
                                 .viscosity = liquid->viscosity};
    body->flags |= BODY_AFLOAT;
    sl_apply_immersion(coupling, body, &immersion,
                       (float_spring){fabsf(gravity.y) * liquid->waterline,
                                      confinement_in(phase, liquid->lake),
                                      fabsf(gravity.y) * liquid->waterline_inertia});
}

// The liquid's pressure is taken to reach a sunken body through its load, so the load's own buoyancy is taken
// off.
static void apply_load(const force_phase *phase, body *body, const body_forces *found)
{
    const powder_load *load = &found->load;
    const float displaced =
        found->liquid.in_pixels && !found->liquid.at_surface ? found->liquid.density * load->pixels : 0;
    const float gravity = max_f(phase->rules->gravity.y, 0) * max_f(1 - displaced / load->mass, 0);
    bodies_add_force(phase->coupling->bodies, body, (vec){0, load->mass * gravity}, load->moment * gravity);
}

static void apply_block(void *context, uint32_t block)
{
    const force_phase *phase = context;
    const coupling *coupling = phase->coupling;
    const force_block *own = &coupling->force_blocks.at[block];
    for (const body_forces *found = own->bodies.at; found < ARRAY_END(own->bodies); found++) {
        body *body = found->body;
        // A body that stays put although the powder yields is held by something else, and dozes off first.
        if (found->resisted)
            body->still_steps = 0;
        if (found->swim_depth > 0)
            sl_walker_climb_bank(coupling->bodies, body, phase->rules, found->swim_depth);
        if (found->liquid.in_pixels)
            apply_buoyancy(phase, body, found);
        if (found->load.mass > 0)
            apply_load(phase, body, found);
    }
}

static bool change_pixels(coupling *coupling)
{
    bool whole = true;
    index_array splashing = {0};
    for (const force_block *block = coupling->force_blocks.at; block < ARRAY_END(coupling->force_blocks);
         block++) {
        whole &= sl_loosen_grains(coupling_batch(coupling), &block->loosened) && !block->failed;
        for (const resistance *felt = block->resistances.at; felt < ARRAY_END(block->resistances); felt++)
            whole &= sl_add_resistance(coupling->bodies, bodies_at(coupling->bodies, felt->slot), *felt);
        for (uint32_t i = 0; i < block->splashing.count; i++)
            whole &= ARRAY_PUSH(coupling->heap, splashing, block->splashing.at[i]);
    }
    sl_batch_publish(coupling_batch(coupling));
    whole &= sl_lift_before_bodies(coupling, &splashing);
    ARRAY_FREE(coupling->heap, splashing);
    return whole;
}

static bool run_phase(force_phase *phase)
{
    coupling *coupling = phase->coupling;
    uint32_t chosen = 0;
    if (!choose_bodies(phase, &chosen) || !find_lakes(coupling))
        return false;
    if (chosen == 0)
        return true;
    sl_jobs_run(coupling->jobs, "coupling.forces", measure_block, phase, coupling->force_blocks.count);
    if (!sum_waterlines(phase))
        return false;
    sl_jobs_run(coupling->jobs, "coupling.forces", apply_block, phase, coupling->force_blocks.count);
    return change_pixels(coupling);
}

bool sl_apply_pixel_forces(coupling *coupling, const step_rules *rules)
{
    if (coupling->bodies->sets[SET_AWAKE].living == 0 || !may_meet_anything(coupling)) {
        sl_free_force_blocks(coupling);
        return true;
    }
    force_phase phase = {.coupling = coupling, .rules = rules};
    const bool whole = run_phase(&phase);
    ARRAY_FREE(coupling->heap, phase.waterlines);
    return whole;
}
