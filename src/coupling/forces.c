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
#include "terrain/empty_box.h"

#include <float.h>

enum {
    SCANNED_PER_BLOCK = 128, // awake bodies
    BODIES_PER_BLOCK = 16,   // of those that are near loose pixels
    // Looking at a tile's summaries costs about as much as looking at this many bodies.
    BODIES_PER_TILE = 4
};

// In px/s. A body that crosses a surface faster than this makes a splash of particles.
static const float SPLASH_SPEED = 90;
// The greatest factor by which a narrow lake is taken to stiffen its floats.
static const float MAX_CONFINEMENT = 64;

// Choosing the bodies

// What one block of the scan has found.
typedef struct scan_output {
    alignas(CACHE_LINE) index_array slots;
    cell_map wet_tiles; // the labelled tiles around them
    bool failed;
} scan_output;

// What the pixels do to one body.
typedef struct body_forces {
    uint32_t slot;
    hydrostatics liquid;
    float confinement; // see float_spring
    powder_load load;
    float swim_depth; // px, of a walker
    bool resisted;
    resistance resistance;
} body_forces;

// What one block of the chosen bodies has found besides.
typedef struct force_output {
    alignas(CACHE_LINE) grain_rows loosened;
    bool failed;
} force_output;

typedef struct force_phase {
    coupling *coupling;
    const step_rules *rules;
    ARRAY(scan_output) scans;
    ARRAY(body_forces) bodies;
    ARRAY(force_output) outputs;
} force_phase;

static void note_wet_tiles(const coupling *coupling, box pixels, scan_output *out)
{
    const box tiles = tiles_of(pixels);
    for (int32_t y = tiles.y0; y < tiles.y1; y++)
        for (int32_t x = tiles.x0; x < tiles.x1; x++)
            if (terrain_page(coupling->terrain, x, y)->summary[MASK_LIQUID])
                out->failed |= sl_cell_map_add(&out->wet_tiles, coupling->heap, (cell){x, y}) == NOT_IN_MAP;
}

static void scan_block(void *context, uint32_t block)
{
    const force_phase *phase = context;
    const coupling *coupling = phase->coupling;
    const body_set *awake = &coupling->bodies->sets[SET_AWAKE];
    const bool has_particles = coupling->particles->pressure_cache.count > 0;
    scan_output *out = &phase->scans.at[block];
    const span own = block_span(block, SCANNED_PER_BLOCK, awake->bodies.count);
    empty_box_cache empty = {0};
    for (const body *body = &awake->bodies.at[own.first]; body < awake->bodies.at + own.end; body++) {
        if (body->flags & (BODY_REMOVED | BODY_INTANGIBLE) || body->inverse_mass == 0)
            continue;
        const float travel = max_f(fabsf(body->velocity.x), fabsf(body->velocity.y)) * phase->rules->seconds;
        const box reach = box_around(body->at, body_extent(body) + travel + 3);
        const bool near_loose = !terrain_box_is_empty(&empty, coupling->terrain, reach) &&
                                sl_terrain_may_have(coupling->terrain, 1 << MASK_LOOSE, reach);
        if (near_loose)
            note_wet_tiles(coupling, box_around(body->at, body_extent(body) + 3), out);
        if (near_loose || (has_particles && body->flags & BODY_WALKER))
            out->failed |= !ARRAY_PUSH(coupling->heap, out->slots, body->slot);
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

static bool find_lakes(const coupling *coupling, const cell_map *tiles)
{
    lakes *lakes = &coupling->sand->lakes;
    if (tiles->cells.count > 0 && !sl_lakes_update(lakes))
        return false;
    for (uint32_t i = 0; i < tiles->cells.count; i++) {
        const tile *tile = terrain_tile(coupling->terrain, tiles->cells.at[i].x, tiles->cells.at[i].y);
        for (uint32_t index = 0; tile->labels && index < tile->labels->count; index++)
            if (!sl_lake_of(lakes, (part_handle){tile, index}))
                return false;
    }
    return true;
}

static bool choose_bodies(force_phase *phase)
{
    const coupling *coupling = phase->coupling;
    // The order of the bodies is then a function of the state, and so is every sum over them.
    if (!set_is_sorted(&coupling->bodies->sets[SET_AWAKE]))
        sl_bodies_sort(coupling->bodies, SET_AWAKE);
    const uint32_t blocks = divide_up(coupling->bodies->sets[SET_AWAKE].bodies.count, SCANNED_PER_BLOCK);
    if (!ARRAY_RESERVE_ZEROED(coupling->heap, phase->scans, blocks))
        return false;
    phase->scans.count = blocks;
    sl_jobs_run(coupling->jobs, "coupling.scan", scan_block, phase, blocks);
    for (const scan_output *scan = phase->scans.at; scan < phase->scans.at + blocks; scan++) {
        if (scan->failed || !find_lakes(coupling, &scan->wet_tiles) ||
            !ARRAY_RESERVE(coupling->heap, phase->bodies, phase->bodies.count + scan->slots.count))
            return false;
        for (uint32_t i = 0; i < scan->slots.count; i++)
            phase->bodies.at[phase->bodies.count++].slot = scan->slots.at[i];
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
            EACH_BIT (i, liquid ? liquid & footprint_row_at(body, x, y).layers[LAYER_DEEP] : 0) {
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

static void measure_body(const force_phase *phase, body_forces *found, force_output *out)
{
    const coupling *coupling = phase->coupling;
    const body *body = bodies_at(coupling->bodies, found->slot);
    const footprint footprint = footprint_of(coupling->bodies, body);
    const box bounds = box_grow(footprint_bounds(&footprint), 1);
    *found = (body_forces){.slot = found->slot, .confinement = 1};
    if (sl_terrain_may_have(coupling->terrain, 1 << MASK_LIQUID, bounds)) {
        found->liquid = sl_measure_hydrostatics(coupling, &footprint);
        found->resisted = !body_is_pebble(coupling->bodies, body) &&
                          is_blocked_by_liquid(coupling, &footprint, &found->resistance);
    }
    if (body->flags & BODY_WALKER && sl_walker_seeks_bank(coupling->bodies, body))
        found->swim_depth = sl_measure_depth(coupling, body).depth;
    if (!found->resisted) {
        const powder_verdict verdict =
            sl_press_on_powder(coupling, phase->rules, &footprint, &found->resistance, &out->loosened);
        found->resisted = verdict == POWDER_YIELDS;
        out->failed |= verdict == POWDER_NO_MEMORY;
    }
    if (sl_terrain_may_have(coupling->terrain, 1 << MASK_SOLID, bounds))
        found->load = sl_powder_load(coupling->terrain, &footprint);
    // Loosening wakes its neighbours, so a shape stops well before it falls asleep.
    if (found->load.mass > 0 && body_has_corners(body) &&
        body->still_steps < sl_steps_to_sleep(phase->rules->seconds) / 2 &&
        !sl_is_dozing(coupling->bodies, body, phase->rules->step))
        out->failed |= !sl_list_riding_grains(coupling->terrain, &footprint, &out->loosened);
}

static void measure_block(void *context, uint32_t block)
{
    const force_phase *phase = context;
    const span own = block_span(block, BODIES_PER_BLOCK, phase->bodies.count);
    for (uint32_t i = own.first; i < own.end; i++)
        measure_body(phase, &phase->bodies.at[i], &phase->outputs.at[block]);
}

// When the floats of a lake sink together, its level rises by as much as their waterlines are wider than its
// free surface.
static bool measure_confinement(const force_phase *phase)
{
    lakes *lakes = &phase->coupling->sand->lakes;
    ARRAY(float) waterlines = {0};
    bool whole = true;
    lakes->pass++;
    for (const body_forces *body = phase->bodies.at; whole && body < ARRAY_END(phase->bodies); body++) {
        lake *lake = body->liquid.lake;
        whole = !lake || !lakes_claim(lakes, lake, waterlines.count) ||
                ARRAY_PUSH(phase->coupling->heap, waterlines, 0);
        if (lake && whole && waterlines.at)
            waterlines.at[lake->number] += body->liquid.waterline_px;
    }
    for (body_forces *body = phase->bodies.at; whole && body < ARRAY_END(phase->bodies); body++) {
        const lake *lake = body->liquid.lake;
        if (lake && waterlines.at)
            body->confinement =
                min_f(1 + waterlines.at[lake->number] / (float)max_u(lake->level.width, 1), MAX_CONFINEMENT);
    }
    ARRAY_FREE(phase->coupling->heap, waterlines);
    return whole;
}

// Applying

static void apply_buoyancy(const coupling *coupling, body *body, const body_forces *found)
{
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
                       (float_spring){fabsf(gravity.y) * liquid->waterline, found->confinement,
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
    const span own = block_span(block, BODIES_PER_BLOCK, phase->bodies.count);
    for (const body_forces *found = &phase->bodies.at[own.first]; found < phase->bodies.at + own.end;
         found++) {
        body *body = bodies_at(coupling->bodies, found->slot);
        // A body that stays put although the powder yields is held by something else, and dozes off first.
        if (found->resisted)
            body->still_steps = 0;
        if (found->swim_depth > 0)
            sl_walker_climb_bank(coupling->bodies, body, phase->rules, found->swim_depth);
        if (found->liquid.in_pixels)
            apply_buoyancy(coupling, body, found);
        if (found->load.mass > 0)
            apply_load(phase, body, found);
    }
}

static bool change_pixels(const force_phase *phase)
{
    coupling *coupling = phase->coupling;
    bool whole = true;
    for (uint32_t i = 0; i < phase->outputs.count; i++)
        whole &= sl_loosen_grains(coupling_batch(coupling), &phase->outputs.at[i].loosened) &&
                 !phase->outputs.at[i].failed;
    sl_batch_publish(coupling_batch(coupling));
    index_array splashing = {0};
    for (const body_forces *found = phase->bodies.at; found < ARRAY_END(phase->bodies); found++) {
        body *body = bodies_at(coupling->bodies, found->slot);
        whole &= !found->resisted || sl_add_resistance(coupling->bodies, body, found->resistance);
        if (found->liquid.at_surface && vec_length(body->velocity) > SPLASH_SPEED &&
            body_extent(body) >= (float)coupling->particles->size)
            whole &= ARRAY_PUSH(coupling->heap, splashing, found->slot);
    }
    whole &= sl_lift_before_bodies(coupling, &splashing);
    ARRAY_FREE(coupling->heap, splashing);
    return whole;
}

static bool run_phase(force_phase *phase)
{
    const coupling *coupling = phase->coupling;
    if (!choose_bodies(phase))
        return false;
    const uint32_t blocks = divide_up(phase->bodies.count, BODIES_PER_BLOCK);
    if (!ARRAY_RESERVE_ZEROED(coupling->heap, phase->outputs, blocks))
        return false;
    phase->outputs.count = blocks;
    sl_jobs_run(coupling->jobs, "coupling.forces", measure_block, phase, blocks);
    if (!measure_confinement(phase))
        return false;
    sl_jobs_run(coupling->jobs, "coupling.forces", apply_block, phase, blocks);
    return change_pixels(phase);
}

bool sl_apply_pixel_forces(coupling *coupling, const step_rules *rules)
{
    if (coupling->bodies->sets[SET_AWAKE].living == 0 || !may_meet_anything(coupling))
        return true;
    force_phase phase = {.coupling = coupling, .rules = rules};
    const bool whole = run_phase(&phase);
    for (uint32_t i = 0; i < phase.scans.count; i++) {
        ARRAY_FREE(coupling->heap, phase.scans.at[i].slots);
        sl_cell_map_free(&phase.scans.at[i].wet_tiles, coupling->heap);
    }
    for (uint32_t i = 0; i < phase.outputs.count; i++)
        ARRAY_FREE(coupling->heap, phase.outputs.at[i].loosened);
    ARRAY_FREE(coupling->heap, phase.scans);
    ARRAY_FREE(coupling->heap, phase.bodies);
    ARRAY_FREE(coupling->heap, phase.outputs);
    return whole;
}
