// The kernel that advects particles. Those with a clear path move eight at a time, and the rest go through
// the collision code one by one.
#include "particles/advect.h"

#include "particles/air.h"
#include "particles/collide.h"
#include "particles/grid_to_particle.h"
#include "particles/pebbles.h"
#include "particles/react.h"
#include "particles/rest.h"
#include "particles/terrain_window.h"
#include "terrain/read.h"

// In px. Bodies are looked for this far beyond a batch's reach, so that the next batches can use the same
// list.
enum {
    SEARCH_SLACK = 4
};

// Returns a box that holds the paths of a batch's particles, with `margin` px to spare.
static box batch_reach(const batch *batch, uint32_t count, box pixels, int32_t margin)
{
    f32x8 min_x = splat(INFINITY), max_x = -min_x, min_y = min_x, max_y = max_x;
    for (uint32_t group = 0; group * LANES < count; group++) {
        const i32x8 live = lane_mask((1U << min_u(count - group * LANES, LANES)) - 1);
        const f32x8 x = to_float(batch->x[group] - pixels.x0 * PARTICLE_ONE) * (1.0F / PARTICLE_ONE),
                    y = to_float(batch->y[group] - pixels.y0 * PARTICLE_ONE) * (1.0F / PARTICLE_ONE);
        min_x = choose(live, min8(min_x, x + min8(batch->move_x[group], splat(0))), min_x);
        max_x = choose(live, max8(max_x, x + max8(batch->move_x[group], splat(0))), max_x);
        min_y = choose(live, min8(min_y, y + min8(batch->move_y[group], splat(0))), min_y);
        max_y = choose(live, max8(max_y, y + max8(batch->move_y[group], splat(0))), max_y);
    }
    for (int lane = 1; lane < LANES; lane++) {
        min_x[0] = min_f(min_x[0], min_x[lane]);
        max_x[0] = max_f(max_x[0], max_x[lane]);
        min_y[0] = min_f(min_y[0], min_y[lane]);
        max_y[0] = max_f(max_y[0], max_y[lane]);
    }
    return box_grow((box){pixels.x0 + floor_i(min_x[0]), pixels.y0 + floor_i(min_y[0]),
                          pixels.x0 + floor_i(max_x[0]) + 1, pixels.y0 + floor_i(max_y[0]) + 1},
                    margin);
}

// Returns a range of rows of a box, counted from its top, that holds no terrain.
static span clear_rows(const terrain *terrain, box reach)
{
    const uint32_t masks = 1 << MASK_SOLID | 1 << MASK_LOOSE;
    if (reach.x0 < 0 || reach.x1 > terrain->bounds.x1)
        return (span){0, 0};
    const box inside = box_intersect(reach, terrain->bounds);
    box clear = inside;
    // Terrain is mostly underneath, so the box is cut back from below, by sub-cells.
    while (!box_is_empty(clear) && sl_terrain_may_have(terrain, masks, clear))
        clear.y1 = clear.y1 - clear.y0 > 2 * TILE ? clear.y0 : (clear.y1 - 1) & -SUBCELL;
    return box_is_empty(clear) ? (span){0, 0}
                               : (span){(uint32_t)(clear.y0 - reach.y0), (uint32_t)(clear.y1 - reach.y0)};
}

LANE_FUNCTION i32x8 round_to_units(f32x8 px)
{
    const f32x8 units = px * PARTICLE_ONE;
    return to_int(units + choose(less(units, splat(0)), splat(-0.5F), splat(0.5F)));
}

typedef struct candidate_lanes {
    i32x8 all, close;
} candidate_lanes;

// Returns the candidate colliders for eight particles, given the middles of their paths and half their
// lengths. A particle has none unless some body comes within `margin` px of its path.
LANE_FUNCTION candidate_lanes find_candidates(const colliders *bodies, i32x8 x, i32x8 y, f32x8 half_length,
                                              f32x8 margin)
{
    i32x8 touching = {0}, all = {0}, close = {0};
    const f32x8 outer_margin = max8(margin, splat(CANDIDATE_MARGIN));
    for (uint32_t i = 0; i < bodies->count; i++) {
        const collider *body = &bodies->at[i];
        const particle_motion center = particle_at(body->at, (vec){0, 0});
        const f32x8 dx = to_float(x - center.x) * (1.0F / PARTICLE_ONE),
                    dy = to_float(y - center.y) * (1.0F / PARTICLE_ONE), squared = dx * dx + dy * dy;
        const f32x8 reach = half_length + (body->extent + fabsf(body->moved.x) + fabsf(body->moved.y));
        const i32x8 own_bit = splat_i((int32_t)(1U << i % CANDIDATE_BITS));
        touching |= less(squared, (reach + margin) * (reach + margin));
        all |= less(squared, (reach + outer_margin) * (reach + outer_margin)) & own_bit;
        close |= less(squared, (reach + CLOSE_MARGIN) * (reach + CLOSE_MARGIN)) & own_bit;
    }
    return (candidate_lanes){touching & all, close};
}

// Makes sure that the workspace lists the bodies in `reach`. `searched` is the box that its list holds for.
static void find_bodies(move_worker *worker, box reach, box *searched)
{
    const collider_source *source = &worker->fluid->colliders;
    if (!source->find || box_contains(*searched, reach))
        return;
    *searched = box_grow(box_is_empty(*searched) ? reach : box_union(*searched, reach), SEARCH_SLACK);
    workspace *space = worker->space;
    space->colliders.count = space->pebbles.list.count = 0;
    space->refused |= !source->find(source, *searched, &space->colliders, &space->pebbles);
}

static void move_batch(move_worker *worker, const cell_records *records, box pixels, span own, box *searched)
{
    const fluid *fluid = worker->fluid;
    const int groups = (int)divide_up(own.end - own.first, LANES);
    batch batch;
    KERNEL(sl_grid_to_particles)(fluid, records, pixels, own, &batch);

    // Terrain within a cell of a particle matters to its reactions and to its coming to rest.
    box reach = batch_reach(&batch, own.end - own.first, pixels, fluid->width + 2);
    find_bodies(worker, reach, searched);
    const bool has_pebbles = worker->space->pebbles.list.count > 0;
    f32x8 pebble_gaps[BATCH_GROUPS];
    if (has_pebbles) {
        KERNEL(sl_avoid_pebbles)(&worker->space->pebbles, &batch, own.end - own.first, pebble_gaps);
        reach = batch_reach(&batch, own.end - own.first, pixels, fluid->width + 2);
    }
    const span clear = clear_rows(fluid->particles->terrain, reach);
    const int32_t top = (reach.y0 + (int32_t)clear.first + 1) * PARTICLE_ONE;
    const int32_t bottom = (reach.y0 + (int32_t)clear.end - fluid->width) * PARTICLE_ONE;
    const bool all_clear = (int32_t)(clear.end - clear.first) == reach.y1 - reach.y0;
    const terrain_window window =
        all_clear ? (terrain_window){.occupied = UINT64_MAX} : open_window(fluid->particles->terrain, reach);
    find_bodies(worker, reach, searched);

    for (int group = 0; group < groups; group++) {
        const uint32_t first = own.first + (uint32_t)group * LANES, count = min_u(own.end - first, LANES);
        particle_motion *motions = &fluid->particles->motions.at[first];
        particle_payload *payloads = &fluid->particles->payloads.at[first];
        const i32x8 live = lane_mask((1U << count) - 1);

        const f32x8 move_x = batch.move_x[group], move_y = batch.move_y[group];
        const i32x8 old_x = batch.x[group], old_y = batch.y[group];
        const i32x8 x = old_x + round_to_units(move_x), y = old_y + round_to_units(move_y);
        const f32x8 squared_move = move_x * move_x + move_y * move_y;
        const i32x8 is_slow = less(squared_move, splat(square(worker->rest_move)));
        i32x8 is_clear = less_i(splat_i(top), y) & less_i(splat_i(top), old_y) & less_i(y, splat_i(bottom)) &
                         less_i(old_y, splat_i(bottom));
        if (window.occupied != UINT64_MAX)
            is_clear |= lane_mask(clear_paths(&window, lane_bits(live & ~is_clear), (i32x8[]){old_x, old_y},
                                              (i32x8[]){x, y}, fluid->width));
        // A particle at rest may settle on a body that it does not quite touch.
        const f32x8 margin = choose(is_slow, splat((float)fluid->width), splat(1)) * (float)fluid->settle;
        candidate_lanes candidates = {{0}, {0}};
        if (worker->space->colliders.count > 0)
            candidates = find_candidates(&worker->space->colliders, old_x + ((x - old_x) >> 1),
                                         old_y + ((y - old_y) >> 1), sqrt8(squared_move) / 2, margin);
        is_clear &= is_zero_i(candidates.all);
        const i32x8 by_pebble = has_pebbles ? less(pebble_gaps[group], margin) : splat_i(0);
        is_clear &= ~(by_pebble & is_slow);
        if (fluid->settle && fluid->rules.gravity.y <= 0)
            is_clear &= ~is_slow; // with nothing to fall onto, it comes to rest anywhere

        f32x4 moved[LANES];
        store_quad(moved, (quad){(f32x8)choose_i(is_clear, x, old_x), (f32x8)choose_i(is_clear, y, old_y),
                                 batch.velocity_x[group], batch.velocity_y[group]});
        memcpy(motions, moved, count == LANES ? sizeof moved : count * sizeof *moved);
        const i32x8 was = batch.rest_steps[group],
                    counting = choose_i(is_slow, ~is_zero_i(~was & MAX_REST_STEPS), ~is_zero_i(was));
        EACH_BIT (lane, lane_bits(counting & is_clear & live))
            payloads[lane].rest_steps = is_slow[lane] ? count_rest_step(payloads[lane].rest_steps) : 0;
        EACH_BIT (lane, lane_bits(~is_clear & live))
            sl_move_with_collisions(
                worker, first + (uint32_t)lane,
                (planned_move){{move_x[lane], move_y[lane]},
                               {(uint32_t)candidates.all[lane], (uint32_t)candidates.close[lane]},
                               batch.in_bulk >> (group * LANES + lane) & 1,
                               by_pebble[lane]});
    }
}

// Returns the sum of some particles' coordinates.
static position sum_places(const particle_motion *motions, span own)
{
    position sum = {0, 0};
    for (uint32_t i = own.first; i < own.end; i++) {
        sum.x += motions[i].x;
        sum.y += motions[i].y;
    }
    return sum;
}

static void move_run(move_worker *worker, const run *run)
{
    const fluid *fluid = worker->fluid;
    cell_records records;
    cached_pressure *cached = run->block ? &fluid->particles->pressure_cache.at[run->block - 1] : NULL;
    if (cached) {
        KERNEL(sl_record_cells)(fluid, run->block, &records);
        cached->fast = records.fast;
        cached->current = is_stagnant(cached) ? (vec){0, 0} : records.current;
    }
    worker->rest_move = sl_rest_move(fluid, cached);
    const bool may_stagnate = cached && fluid->settle;
    const span timed = may_stagnate ? run->particles : (span){0, 0};
    const position before = sum_places(fluid->particles->motions.at, timed);

    const bool mixed = sl_find_reacting_pairs(worker, run->particles);
    const bool has_gas = feels_air(fluid, run, mixed) && sl_drag_by_air(fluid, run);
    const uint32_t first_command = worker->space->commands.count;
    box searched = {0};
    if (run->particles.end - run->particles.first > BATCH)
        find_bodies(worker, box_grow(block_pixels(fluid, run->key), fluid->width + SEARCH_SLACK), &searched);
    for (uint32_t first = run->particles.first; first < run->particles.end; first += BATCH)
        move_batch(worker, cached ? &records : NULL, block_pixels(fluid, run->key),
                   (span){first, min_u(first + BATCH, run->particles.end)}, &searched);
    if (has_gas)
        sl_age_gas(worker, run->particles, first_command);

    if (may_stagnate) {
        const position after = sum_places(fluid->particles->motions.at, timed);
        const vec moved = {(float)(after.x - before.x), (float)(after.y - before.y)};
        sl_time_calm(fluid, cached, vec_scale(moved, 1 / (PARTICLE_ONE * (float)(timed.end - timed.first))));
    }
}

void KERNEL(sl_move_particles)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    move_worker worker = {.fluid = fluid, .space = &fluid->workspaces.at[job]};
    worker.space->commands.count = worker.space->lost = worker.space->colliders.count =
        worker.space->pebbles.list.count = 0;
    worker.space->refused = false;
    const span runs = block_span(job, RUNS_PER_JOB, fluid->runs.count);
    for (uint32_t i = runs.first; i < runs.end; i++)
        move_run(&worker, &fluid->runs.at[i]);
}
