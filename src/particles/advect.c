// The kernel that advects particles. Those with a clear path move eight at a time, and the rest go through
// the collision code one by one.
#include "particles/advect.h"

#include "particles/air.h"
#include "particles/candidates.h"
#include "particles/collide.h"
#include "particles/lone_drops.h"
#include "particles/pebbles.h"
#include "particles/react.h"
#include "particles/rest.h"
#include "particles/sweep.h"
#include "particles/terrain_window.h"
#include "terrain/read.h"

enum {
    MIN_WINDOW_PARTICLES = 6, // for fewer, a window costs more than the collision code does
    MAX_WINDOW_MARGIN = 32    // px: a window reaches no further than this beyond its block
};

// What a batch's particles have to be careful of.
typedef struct surroundings {
    bool has_terrain, has_window;
    // In the units of coordinates: how near a particle's path terrain must be to matter, and the same for
    // one that may settle.
    int32_t margin, settling_margin;
    terrain_window window;
} surroundings;

static void survey_terrain(move_worker *worker, const particle_run *run, const batch *batch,
                           surroundings *around)
{
    const fluid *fluid = worker->fluid;
    const terrain *terrain = fluid->particles->terrain;
    // Terrain within a cell of a particle matters to its reactions and to its coming to rest.
    const box reach = box_grow(batch->reach, fluid->width + 1);
    around->has_terrain = !box_contains(terrain->bounds, reach) ||
                          sl_terrain_may_have(terrain, 1 << MASK_SOLID | 1 << MASK_LOOSE, reach);
    around->has_window = false;
    worker->may_react = around->has_terrain;
    if (!around->has_terrain || batch->particles.end - batch->particles.first < MIN_WINDOW_PARTICLES)
        return;
    const box area = box_intersect(reach, box_grow(block_pixels(fluid, run->key), MAX_WINDOW_MARGIN));
    worker->may_react = !box_contains(area, reach) || sl_may_react_in(fluid, run, area);
    around->has_window =
        KERNEL(sl_open_window)(&around->window, terrain, area, worker->may_react ? MASK_LOOSE : MASK_LIQUID);
    around->settling_margin = fluid->width * PARTICLE_ONE;
    // Beside a body, a particle next to pixel liquid is caught in a crack.
    const bool has_bodies = worker->space->colliders.count > 0 || worker->space->pebbles.list.count > 0;
    around->margin = has_bodies && fluid->settle ? PARTICLE_ONE : WALL_GAP;
    if (worker->may_react)
        around->margin = around->settling_margin;
}

LANE_FUNCTION i32x8 round_to_units(f32x8 px)
{
    const f32x8 units = px * PARTICLE_ONE;
    return to_int(units + choose(less(units, splat(0)), splat(-0.5F), splat(0.5F)));
}

LANE_FUNCTION i32x8 may_meet_terrain(const surroundings *around, const move_lanes *moves, i32x8 x, i32x8 y,
                                     i32x8 settling)
{
    if (!around->has_window)
        return splat_i(around->has_terrain ? -1 : 0);
    const i32x8 margin = choose_i(settling, splat_i(around->settling_margin), splat_i(around->margin));
    return window_may_have(&around->window, range_of_moves(moves->x, x, margin, around->window.area.x0),
                           range_of_moves(moves->y, y, margin, around->window.area.y0));
}

LANE_FUNCTION void store_motions(particle_motion *motions, uint32_t count, quad fields)
{
    if (count == LANES) {
        store_quad((f32x4 *)motions, fields);
        return;
    }
    f32x4 records[LANES];
    store_quad(records, fields);
    memcpy(motions, records, count * sizeof *records);
}

// Gives all of a batch's particles their new velocities, and moves those with a clear path. `careful` has the
// lanes that may meet bodies, and gains the others that are left where they are. Returns the sum of the
// moves.
static vec move_freely(const move_worker *worker, const batch *batch, const surroundings *around,
                       uint8_t careful[BATCH_GROUPS])
{
    const fluid *fluid = worker->fluid;
    particle_motion *motions = fluid->particles->motions.at;
    particle_payload *payloads = fluid->particles->payloads.at;
    const move_worker own = *worker;
    // With nothing to fall onto, a particle comes to rest anywhere.
    const bool settles_anywhere = fluid->rules.gravity.y <= 0;
    f32x8 sum_x = splat(0), sum_y = splat(0);
    for (uint32_t group = 0, first = batch->particles.first; group < batch->group_count;
         group++, first += LANES) {
        const move_lanes *moves = &batch->groups[group];
        const uint32_t count = min_u(batch->particles.end - first, LANES), live = (1U << count) - 1;
        const i32x8 x = moves->x + round_to_units(moves->move_x),
                    y = moves->y + round_to_units(moves->move_y);
        const i32x8 settling = is_ready_to_settle(&own, moves);
        const uint32_t held =
            live & (careful[group] | lane_bits(may_meet_terrain(around, moves, x, y, settling)) |
                    (lane_bits(settling) & (settles_anywhere ? live : batch->by_pebble[group])));
        const i32x8 is_free = lane_mask(live & ~held);
        careful[group] = (uint8_t)held;
        store_motions(&motions[first], count,
                      (quad){(f32x8)choose_i(is_free, x, moves->x), (f32x8)choose_i(is_free, y, moves->y),
                             moves->velocity_x, moves->velocity_y});
        const i32x8 was = tag_rest_steps(moves->tags);
        const i32x8 rest_steps = is_at_rest(&own, moves) & (was + (~is_zero_i(~was & MAX_REST_STEPS) & 1));
        store_some_tags(&payloads[first], count,
                        with_rest_steps(moves->tags, choose_i(is_free, rest_steps, was)));
        sum_x += only(is_free, moves->move_x);
        sum_y += only(is_free, moves->move_y);
    }
    return (vec){sum8(sum_x), sum8(sum_y)};
}

// Moves the particles in the lanes `careful` one by one. Returns the sum of their moves.
static vec move_carefully(const move_worker *worker, const batch *batch, const uint8_t careful[BATCH_GROUPS])
{
    uint16_t places[BATCH + LANES]; // in the batch
    uint32_t count = 0;
    for (uint32_t group = 0; group < batch->group_count; group++)
        EACH_BIT (lane, careful[group])
            places[count++] = (uint16_t)(group * LANES + (uint32_t)lane);
    vec sum = {0, 0};
    candidate_masks candidates[LANES] = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (i % LANES == 0 && worker->space->colliders.count > 0)
            KERNEL(sl_find_candidates)(worker, batch, &places[i], min_u(count - i, LANES), candidates);
        const uint32_t group = places[i] / LANES, lane = places[i] % LANES,
                       index = batch->particles.first + places[i];
        const move_lanes *moves = &batch->groups[group];
        sl_move_with_collisions(worker, index,
                                (planned_move){{moves->move_x[lane], moves->move_y[lane]},
                                               candidates[i % LANES],
                                               batch->in_bulk[group] >> lane & 1,
                                               batch->by_pebble[group] >> lane & 1});
        const particle_motion *after = &worker->fluid->particles->motions.at[index];
        sum =
            vec_add_scaled(sum, (vec){(float)(after->x - moves->x[lane]), (float)(after->y - moves->y[lane])},
                           1.0F / PARTICLE_ONE);
    }
    return sum;
}

// Returns the sum of the particles' moves, in px.
static vec move_batch(move_worker *worker, const cell_records *records, const particle_run *run, span own)
{
    batch batch;
    KERNEL(sl_grid_to_particles)(worker->fluid, records, run, own, &batch);
    uint8_t careful[BATCH_GROUPS] = {0};
    (void)list_nearby_bodies(worker, batch.reach);
    if (worker->space->pebbles.list.count > 0)
        KERNEL(sl_avoid_pebbles)(worker, &batch);
    if (worker->space->colliders.count > 0)
        KERNEL(sl_screen_bodies)(worker, &batch, careful);
    surroundings around;
    survey_terrain(worker, run, &batch, &around);
    const vec moved = move_freely(worker, &batch, &around, careful);
    return vec_add(moved, move_carefully(worker, &batch, careful));
}

static void move_run(move_worker *worker, const particle_run *run)
{
    const fluid *fluid = worker->fluid;
    cell_records records;
    cached_pressure *cached = run->block ? &fluid->particles->pressure_cache.at[run->block - 1] : NULL;
    if (cached) {
        __builtin_prefetch(cached);
        KERNEL(sl_record_cells)(fluid, run, &records);
        cached->fast = records.fast;
        cached->current = is_stagnant(cached) ? (vec){0, 0} : records.current;
    }
    worker->block = &fluid->blocks.at[run->block];
    worker->rest_move = sl_rest_move(fluid, cached);
    sl_find_reacting_pairs(worker, run);
    const bool has_gas = feels_air(fluid, run) && sl_drag_by_air(fluid, run);
    const uint32_t first_command = worker->space->commands.count;
    const span all = run->particles;
    const bool flown = !cached && all.end - all.first <= MAX_LONE_DROPS && sl_fly_lone_drops(worker, all);
    vec moved = {0, 0};
    for (uint32_t first = all.first; first < all.end && !flown; first += BATCH)
        moved = vec_add(moved, move_batch(worker, cached ? &records : NULL, run,
                                          (span){first, min_u(first + BATCH, all.end)}));
    if (has_gas)
        sl_age_gas(worker, all, first_command);
    if (cached && fluid->settle)
        sl_time_calm(fluid, cached, vec_scale(moved, 1 / (float)(all.end - all.first)));
}

void KERNEL(sl_move_particles)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    move_worker worker = {.fluid = fluid,
                          .space = &fluid->workspaces.at[job],
                          .steps_to_settle = fluid->settle ? sl_steps_to_settle(fluid) : INT32_MAX};
    worker.space->commands.count = worker.space->lost = worker.space->colliders.count =
        worker.space->pebbles.list.count = 0;
    worker.space->refused = false;
    const span runs = fluid->run_jobs.at[job];
    for (uint32_t i = runs.first; i < runs.end; i++)
        move_run(&worker, &fluid->runs.at[i]);
}
