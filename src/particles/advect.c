// The kernel that advects particles. Those with a clear path move eight at a time, and the rest go through
// the collision code one by one.
#include "particles/advect.h"

#include "particles/collide.h"
#include "particles/grid_to_particle.h"
#include "particles/react.h"
#include "terrain/read.h"

// In px. A body this much further away is also a candidate, because a collision may deflect the particle into
// it.
static const float CANDIDATE_MARGIN = 3;

// Returns a box that holds a batch's particles wherever their moves may take them.
static box batch_reach(const batch *batch, int groups, box pixels, int32_t margin)
{
    f32x8 min_x = splat(0), max_x = splat(0), min_y = splat(0), max_y = splat(0);
    for (int group = 0; group < groups; group++) {
        min_x = min8(min_x, batch->move_x[group]);
        max_x = max8(max_x, batch->move_x[group]);
        min_y = min8(min_y, batch->move_y[group]);
        max_y = max8(max_y, batch->move_y[group]);
    }
    box reach = pixels;
    for (int lane = 0; lane < LANES; lane++)
        reach = box_union(reach, (box){pixels.x0 + (int32_t)min_x[lane], pixels.y0 + (int32_t)min_y[lane],
                                       pixels.x1 + (int32_t)max_x[lane], pixels.y1 + (int32_t)max_y[lane]});
    return box_grow(reach, margin + 2);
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

// Returns the masks of candidate colliders for eight particles at the ends of their moves. A mask is empty
// unless some body is within `reach` px.
LANE_FUNCTION i32x8 find_candidates(const colliders *bodies, i32x8 x, i32x8 y, f32x8 reach)
{
    i32x8 touching = {0}, candidates = {0};
    for (uint32_t i = 0; i < bodies->count; i++) {
        const particle_motion center = particle_at(bodies->at[i].at, (vec){0, 0});
        const f32x8 dx = to_float(x - center.x), dy = to_float(y - center.y), squared = dx * dx + dy * dy;
        const f32x8 inner = (bodies->at[i].radius + reach) * PARTICLE_ONE,
                    outer = inner + CANDIDATE_MARGIN * PARTICLE_ONE;
        touching |= less(squared, inner * inner);
        candidates |= less(squared, outer * outer) & (int32_t)(1U << i % CANDIDATE_BITS);
    }
    return touching & candidates;
}

static void move_batch(const move_worker *worker, const cell_records *records, box pixels, span own)
{
    const fluid *fluid = worker->fluid;
    const int groups = (int)divide_up(own.end - own.first, LANES);
    batch batch;
    KERNEL(sl_grid_to_particles)(fluid, records, pixels, own, &batch);

    // A sliver's particles lie up to a cell outside their block.
    const box reach = batch_reach(&batch, groups, pixels, fluid->width);
    const span clear = clear_rows(fluid->particles->terrain, reach);
    const int32_t top = (reach.y0 + (int32_t)clear.first + 1) * PARTICLE_ONE;
    const int32_t bottom = (reach.y0 + (int32_t)clear.end - fluid->width) * PARTICLE_ONE;
    worker->space->colliders.count = 0;
    if (fluid->colliders.find)
        fluid->colliders.find(fluid->colliders.context, reach, &worker->space->colliders);

    for (int group = 0; group < groups; group++) {
        const uint32_t first = own.first + (uint32_t)group * LANES, count = min_u(own.end - first, LANES);
        particle_motion *motions = &fluid->particles->motions.at[first];
        particle_payload *payloads = &fluid->particles->payloads.at[first];
        const i32x8 live = lane_mask((1U << count) - 1);

        const f32x8 move_x = batch.move_x[group], move_y = batch.move_y[group];
        const i32x8 old_x = batch.x[group], old_y = batch.y[group];
        const i32x8 x = old_x + round_to_units(move_x), y = old_y + round_to_units(move_y);
        const i32x8 is_slow =
            less(move_x * move_x + move_y * move_y, splat(square(REST_SPEED * fluid->rules.seconds)));
        i32x8 is_clear = less_i(splat_i(top), y) & less_i(splat_i(top), old_y) & less_i(y, splat_i(bottom)) &
                         less_i(old_y, splat_i(bottom));
        // A particle at rest may settle on a body that it does not quite touch.
        const i32x8 candidates =
            find_candidates(&worker->space->colliders, x, y,
                            choose(is_slow, splat((float)fluid->width), splat(1)) * (float)fluid->settle);
        is_clear &= is_zero_i(candidates);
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
            sl_move_with_collisions(worker, first + (uint32_t)lane,
                                    (planned_move){{move_x[lane], move_y[lane]},
                                                   (uint32_t)candidates[lane],
                                                   batch.in_bulk >> (group * LANES + lane) & 1});
    }
}

void KERNEL(sl_move_particles)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    const move_worker worker = {fluid, &fluid->workspaces.at[job]};
    worker.space->commands.count = worker.space->lost = 0;
    const span runs = block_span(job, RUNS_PER_JOB, fluid->runs.count);
    for (const run *run = &fluid->runs.at[runs.first]; run < &fluid->runs.at[runs.end]; run++) {
        cell_records records;
        if (run->block) {
            KERNEL(sl_record_cells)(fluid, run->block, &records);
            fluid->particles->pressure_cache.at[run->block - 1].fast = records.fast;
        }

        sl_find_reacting_pairs(&worker, run->particles);
        for (uint32_t first = run->particles.first; first < run->particles.end; first += BATCH)
            move_batch(&worker, run->block ? &records : NULL, block_pixels(fluid, run->key),
                       (span){first, min_u(first + BATCH, run->particles.end)});
    }
}
