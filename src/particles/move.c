// From the grid back to the particles, and their move: a kernel.
#include "particles/collide.h"
#include "terrain/read.h"

enum {
    BATCH = 64 // particles whose velocities are found before any is moved
};

// A particle lighter than its cell drifts up through it, as if it had been free for this many seconds.
// Without that, liquids that are mixed finer than the grid would never part.
static const float DRIFT_SECONDS = 0.25F;
// Pressure cannot see bunching that is finer than two cells. So particles are scattered, at up to this many
// px/s, from a cell that holds more than this much of its volume.
static const float CROWDED = 1.3F, SCATTER_SPEED = 30;
// Per second, in cells less full than this. It stands in for all that stills ripples; without it a tank would
// slosh for ever.
static const float SURFACE_DRAG = 0.45F, SURFACE_FILL = 0.85F;
static const float SUSPECT_MARGIN = 3; // px

// What each cell has for its particles. The first two are by side.
typedef struct cell_records {
    f32x4 velocities[CELLS]; // at the step's end
    f32x4 changes[CELLS];    // by gravity and pressure
    f32x4 matter[CELLS];     // how far the grid rules, from 0 in spray to 1 in bulk; density; scatter; drag
    uint64_t fast;
} cell_records;

// The density that a row's particles drift against. Where heavy liquid lies on light, each gets a little of
// the other's, so that they start to trade places even if their border runs between cells.
LANE_FUNCTION f32x8 ambient_density(const cross *density, const walls *walls, side up, int y)
{
    const f32x8 own = density->middle->row[y], above = toward(density, up, y),
                below = toward(density, up ^ 1, y);
    return own + (max8(above - own, splat(0)) * walls->open[up].row[y] -
                  only(is_positive(below), max8(own - below, splat(0))) * walls->open[up ^ 1].row[y]) *
                     0.25F;
}

static void record_cells(const fluid *fluid, uint32_t index, cell_records *records)
{
    const block *blocks = fluid->blocks.at, *block = &blocks[index];
    const cross velocities[2] = {CROSS(blocks, index, velocity[0]), CROSS(blocks, index, velocity[1])};
    const cross pushes[2] = {CROSS(blocks, index, spread[0]), CROSS(blocks, index, spread[1])};
    const vec fall = vec_scale(fluid->rules.gravity, fluid->rules.seconds);
    const cross density = CROSS(blocks, index, density);
    records->fast = 0;
    for (int y = 0; y < BLOCK; y++) {
        const i32x8 liquid = is_liquid(block->fill.row[y]);
        f32x8 change[4], velocity[4], end_change[4], end_velocity[4];
        i32x8 open[4];
        EACH_SIDE (side) {
            open[side] = is_positive(block->walls->open[side].row[y]);
            change[side] = only(open[side], face(pushes, side, y)) + (side < UP ? fall.x : fall.y);
            velocity[side] = only(open[side], face(velocities, side, y) + change[side]);
        }
        // A wall stops liquid. But spray does not feel it until it hits, and liquid runs along a slanted one,
        // so there the wall's face copies the opposite one.
        const field *fraction = block->walls->open;
        const i32x8 slips = ~liquid | is_positive(abs8((fraction[LEFT].row[y] - fraction[RIGHT].row[y]) *
                                                       (fraction[UP].row[y] - fraction[DOWN].row[y])));
        EACH_SIDE (side) {
            end_change[side] = choose(open[side], change[side], only(slips, change[side ^ 1]));
            end_velocity[side] = choose(open[side], velocity[side], only(slips, velocity[side ^ 1]));
        }
        store_quad(&records->velocities[(size_t)y * BLOCK],
                   (quad){end_velocity[LEFT], end_velocity[RIGHT], end_velocity[UP], end_velocity[DOWN]});
        store_quad(&records->changes[(size_t)y * BLOCK],
                   (quad){end_change[LEFT], end_change[RIGHT], end_change[UP], end_change[DOWN]});
        store_quad(&records->matter[(size_t)y * BLOCK],
                   (quad){.x = clamp8(block->fill.row[y] * 4 - 1, splat(0), splat(1)),
                          .y = fall.y < 0 ? ambient_density(&density, block->walls, DOWN, y)
                                          : ambient_density(&density, block->walls, UP, y),
                          .z = clamp8(block->crowding.row[y] - CROWDED, splat(0), splat(1)) * SCATTER_SPEED,
                          .w = only(less(block->fill.row[y], splat(SURFACE_FILL)),
                                    splat(SURFACE_DRAG * fluid->rules.seconds))});

        // Before the pressure, since pixel liquid in the way has just stopped it like a wall.
        const f32x8 u = max8(abs8(face(velocities, LEFT, y)), abs8(face(velocities, RIGHT, y)));
        const f32x8 v = max8(abs8(face(velocities, UP, y)), abs8(face(velocities, DOWN, y)));
        const i32x8 full = less(splat(0.5F), block->crowding.row[y]) & ~is_positive(block->shade.row[y]);
        records->fast |= (uint64_t)lane_bits(full & less(splat(square(FAST_SPEED)), u * u + v * v))
                         << y * BLOCK;
    }
    // A squirt through a crack, one cell wide, is no current.
    const uint64_t fast = records->fast, first_column = UINT64_MAX / 0xff;
    records->fast &=
        ((fast << 1 & ~first_column) | (fast & ~first_column) >> 1) & (fast << BLOCK | fast >> BLOCK);
}

// The new velocities and the moves of some particles.
typedef struct batch {
    f32x8 move_x[BATCH / LANES], move_y[BATCH / LANES], velocity_x[BATCH / LANES], velocity_y[BATCH / LANES];
    i32x8 x[BATCH / LANES], y[BATCH / LANES], rest_steps[BATCH / LANES]; // before the moves
    uint64_t in_bulk;
} batch;

// Up to eight particles, and zeros after them.
typedef struct octet {
    quad motion;
    i32x8 tags;
} octet;

// What lies past them may be another worker's, so it is not read.
LANE_FUNCTION octet load_octet(const particles *particles, uint32_t first, uint32_t count)
{
    if (count == LANES)
        return (octet){load_quad(&particles->motions.at[first]), load_tags(&particles->payloads.at[first])};
    particle_motion motions[LANES] = {0};
    particle_payload payloads[LANES] = {0};
    memcpy(motions, &particles->motions.at[first], count * sizeof *motions);
    memcpy(payloads, &particles->payloads.at[first], count * sizeof *payloads);
    return (octet){load_quad(motions), load_tags(payloads)};
}

// The substances of eight particles.
typedef struct substances {
    f32x8 density, smoothing, drag;
} substances;

LANE_FUNCTION substances gather_substances(const fluid *fluid, i32x8 tags)
{
    uint32_t materials[LANES];
    store8_i(materials, tag_material(tags));
    const quad fields = gather_quad((const f32x4 *)fluid->substances, materials);
    return (substances){fields.x, fields.y, fields.z};
}

LANE_FUNCTION f32x8 lerp8(f32x8 a, f32x8 b, f32x8 fraction)
{
    return a + (b - a) * fraction;
}

// From -1 to 1, and different for each of eight particles in a row.
LANE_FUNCTION f32x8 noise(uint32_t start, uint32_t stride)
{
    return to_float((i32x8)((u32x8){0, 1, 2, 3, 4, 5, 6, 7} * stride + start * stride)) * 0x1p-31F;
}

LANE_FUNCTION void interpolate(const fluid *fluid, const cell_records *records, box pixels, uint32_t first,
                               uint32_t count, batch *batch, int group)
{
    const float seconds = fluid->rules.seconds, per_unit = 1 / (float)(fluid->width * PARTICLE_ONE);
    const vec gravity = fluid->rules.gravity, fall = vec_scale(gravity, seconds);
    const i32x8 live = lane_mask((1U << count) - 1);
    const octet particles = load_octet(fluid->particles, first, count);
    const quad motion = particles.motion;
    const i32x8 tags = particles.tags, cells = tag_cell(tags) & CELL_INDEX;
    f32x8 vx = motion.z + fall.x, vy = motion.w + fall.y;
    f32x8 move_x = vx, move_y = vy;

    if (records) {
        uint32_t index[LANES];
        store8_i(index, cells);
        const quad velocity = gather_quad(records->velocities, index),
                   change = gather_quad(records->changes, index);
        const quad matter = gather_quad(records->matter, index);
        const substances own = gather_substances(fluid, tags);
        const f32x8 x =
            clamp8(to_float((i32x8)motion.x - pixels.x0 * PARTICLE_ONE) * per_unit - to_float(cells & 7),
                   splat(0), splat(1));
        const f32x8 y =
            clamp8(to_float((i32x8)motion.y - pixels.y0 * PARTICLE_ONE) * per_unit - to_float(cells >> 3),
                   splat(0), splat(1));
        const i32x8 in_cell = is_zero_i(tag_cell(tags) & CELL_NONE) & live,
                    liquid = is_zero_i(tag_cell(tags) & ~CELL_INDEX) & live;
        const f32x8 bulk = only(in_cell, matter.x), grid_x = lerp8(velocity.x, velocity.y, x),
                    grid_y = lerp8(velocity.z, velocity.w, y);
        const f32x8 push_x = only(liquid, lerp8(change.x, change.y, x) - fall.x),
                    push_y = only(liquid, lerp8(change.z, change.w, y) - fall.y);

        vx = lerp8(vx + push_x, grid_x, bulk * own.smoothing);
        vy = lerp8(vy + push_y, grid_y, bulk * own.smoothing);
        const f32x8 ruled = only(liquid, bulk),
                    drift = ratio(own.density - matter.y, max8(own.density, matter.y)) * DRIFT_SECONDS;
        const uint32_t seed = first + (uint32_t)fluid->rules.key;
        move_x = lerp8(vx, grid_x + drift * gravity.x + matter.z * noise(seed, 0xc13fa9a9), ruled);
        move_y = lerp8(vy, grid_y + drift * gravity.y + matter.z * noise(seed, 0x91e10da5), ruled);
        // Only what is held up feels drag: a lump of lava falls like any other.
        const f32x8 held = min8((abs8(push_x) + abs8(push_y)) * (1 / max_f(vec_length(fall), 1)), splat(1));
        const f32x8 kept = 1 - max8(own.drag, matter.w) * held;
        vx *= kept, vy *= kept;
        batch->in_bulk |= (uint64_t)lane_bits(less(splat(0.25F), ruled)) << group * LANES;
    }
    batch->x[group] = (i32x8)motion.x, batch->y[group] = (i32x8)motion.y;
    batch->rest_steps[group] = tag_calm(tags);
    const f32x8 fastest = splat(MAX_PARTICLE_SPEED);
    batch->velocity_x[group] = clamp8(vx, -fastest, fastest);
    batch->velocity_y[group] = clamp8(vy, -fastest, fastest);
    batch->move_x[group] = clamp8(move_x, -fastest, fastest) * seconds;
    batch->move_y[group] = clamp8(move_y, -fastest, fastest) * seconds;
}

// Holds a batch's particles wherever their moves may take them.
static box batch_reach(const batch *batch, int groups, box pixels, int32_t margin)
{
    f32x8 least_x = splat(0), most_x = splat(0), least_y = splat(0), most_y = splat(0);
    for (int group = 0; group < groups; group++) {
        least_x = min8(least_x, batch->move_x[group]), most_x = max8(most_x, batch->move_x[group]);
        least_y = min8(least_y, batch->move_y[group]), most_y = max8(most_y, batch->move_y[group]);
    }
    box reach = pixels;
    for (int lane = 0; lane < LANES; lane++)
        reach = box_union(reach, (box){pixels.x0 + (int32_t)least_x[lane], pixels.y0 + (int32_t)least_y[lane],
                                       pixels.x1 + (int32_t)most_x[lane], pixels.y1 + (int32_t)most_y[lane]});
    return box_grow(reach, margin + 2);
}

// The rows of pixels within a box, counted from its top, between which there is no terrain.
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

// Which bodies eight particles may meet at the ends of their moves, as in a journey: none, unless one is
// within `reach` px.
LANE_FUNCTION i32x8 find_suspects(const colliders *bodies, i32x8 x, i32x8 y, f32x8 reach)
{
    i32x8 touching = {0}, suspects = {0};
    for (uint32_t i = 0; i < bodies->count; i++) {
        const particle_motion center = particle_at(bodies->at[i].at, (vec){0, 0});
        const f32x8 dx = to_float(x - center.x), dy = to_float(y - center.y), squared = dx * dx + dy * dy;
        const f32x8 inner = (bodies->at[i].radius + reach) * PARTICLE_ONE,
                    outer = inner + SUSPECT_MARGIN * PARTICLE_ONE;
        touching |= less(squared, inner * inner);
        suspects |= less(squared, outer * outer) & (int32_t)(1U << i % SUSPECT_BITS);
    }
    return touching & suspects;
}

static void move_batch(const surroundings *near, const cell_records *records, box pixels, span own)
{
    const fluid *fluid = near->fluid;
    const int groups = (int)divide_up(own.end - own.first, LANES);
    batch batch;
    batch.in_bulk = 0;
    for (int group = 0; group < groups; group++) {
        const uint32_t first = own.first + (uint32_t)group * LANES;
        interpolate(fluid, records, pixels, first, min_u(own.end - first, LANES), &batch, group);
    }

    // A sliver's particles lie up to a cell outside their block.
    const box reach = batch_reach(&batch, groups, pixels, fluid->width);
    const span clear = clear_rows(fluid->particles->terrain, reach);
    const int32_t top = (reach.y0 + (int32_t)clear.first + 1) * PARTICLE_ONE;
    const int32_t bottom = (reach.y0 + (int32_t)clear.end - fluid->width) * PARTICLE_ONE;
    near->space->colliders.count = 0;
    if (fluid->source.find)
        fluid->source.find(fluid->source.context, reach, &near->space->colliders);

    for (int group = 0; group < groups; group++) {
        const uint32_t first = own.first + (uint32_t)group * LANES, count = min_u(own.end - first, LANES);
        particle_motion *motions = &fluid->particles->motions.at[first];
        particle_payload *payloads = &fluid->particles->payloads.at[first];
        const i32x8 live = lane_mask((1U << count) - 1);

        const f32x8 move_x = batch.move_x[group], move_y = batch.move_y[group];
        const i32x8 old_x = batch.x[group], old_y = batch.y[group];
        const i32x8 x = old_x + round_to_units(move_x), y = old_y + round_to_units(move_y);
        const i32x8 rest_steps =
            less(move_x * move_x + move_y * move_y, splat(square(REST_SPEED * fluid->rules.seconds)));
        i32x8 free = less_i(splat_i(top), y) & less_i(splat_i(top), old_y) & less_i(y, splat_i(bottom)) &
                     less_i(old_y, splat_i(bottom));
        // A calm particle may come to rest on a body that it does not touch.
        const i32x8 suspects =
            find_suspects(&near->space->colliders, x, y,
                          choose(rest_steps, splat((float)fluid->width), splat(1)) * (float)fluid->settle);
        free &= is_zero_i(suspects);
        if (fluid->settle && fluid->rules.gravity.y <= 0)
            free &= ~rest_steps; // with nothing to fall onto, it comes to rest anywhere

        f32x4 moved[LANES];
        store_quad(moved, (quad){(f32x8)choose_i(free, x, old_x), (f32x8)choose_i(free, y, old_y),
                                 batch.velocity_x[group], batch.velocity_y[group]});
        memcpy(motions, moved, count == LANES ? sizeof moved : count * sizeof *moved);
        const i32x8 was = batch.rest_steps[group],
                    counting = choose_i(rest_steps, ~is_zero_i(~was & MAX_REST_STEPS), ~is_zero_i(was));
        EACH_BIT (lane, lane_bits(counting & free & live))
            payloads[lane].rest_steps = rest_steps[lane] ? count_rest_step(payloads[lane].rest_steps) : 0;
        EACH_BIT (lane, lane_bits(~free & live))
            sl_move_carefully(near, first + (uint32_t)lane,
                              (journey){{move_x[lane], move_y[lane]},
                                        (uint32_t)suspects[lane],
                                        batch.in_bulk >> (group * LANES + lane) & 1});
    }
}

static bool is_mixed(const fluid *fluid, span particles)
{
    const particle_payload *payloads = fluid->particles->payloads.at;
    const uint32_t material = payloads[particles.first].material;
    uint32_t others = fluid->reaction_of[material][material];
    for (uint32_t i = particles.first; i < particles.end; i++)
        others |= payloads[i].material ^ material;
    return others != 0;
}

void KERNEL(sl_move_particles)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    const surroundings near = {fluid, &fluid->workspaces.at[job]};
    near.space->commands.count = near.space->lost = 0;
    const span runs = block_span(job, RUNS_PER_JOB, fluid->runs.count);
    for (const run *run = &fluid->runs.at[runs.first]; run < &fluid->runs.at[runs.end]; run++) {
        cell_records records;
        if (run->block) {
            record_cells(fluid, run->block, &records);
            fluid->particles->pressure_cache.at[run->block - 1].fast = records.fast;
        }
        if (is_mixed(fluid, run->particles))
            sl_find_reacting_pairs(&near, run->particles);
        for (uint32_t first = run->particles.first; first < run->particles.end; first += BATCH)
            move_batch(&near, run->block ? &records : NULL, block_pixels(fluid, run->key),
                       (span){first, min_u(first + BATCH, run->particles.end)});
    }
}
