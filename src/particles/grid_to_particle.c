// The kernel that finds the particles' new velocities from the grid.
#include "particles/grid_to_particle.h"

#include "particles/particle_lanes.h"
#include "particles/prefetch.h"
#include "particles/stencil.h"

// A particle that is lighter than its cell drifts up at the speed that buoyancy would give it in this time.
// Without that, liquids that are mixed more finely than the grid would never separate.
static const float DRIFT_SECONDS = 0.25F;
// The drag in cells at the surface damps waves, or a tank would slosh for ever. It is this much per second,
// and grows with speed as a turbulent drag does, by 1 per second for each so many px/s.
static const float SURFACE_DRAG = 0.05F, SURFACE_DRAG_SPEED = 700;
// The coefficient of dry friction on the particles that ride above the surface. They drop and are lifted
// again as the cell under them empties and fills, which would keep up ripples. Unlike drag, it stops small
// ones dead.
static const float FRINGE_FRICTION = 0.45F;
// They also sink back at the speed that gravity would give them in this time, or the surface would stay
// ragged.
static const float FRINGE_SINK_SECONDS = 0.01F;
// Per second: the rates of PIC blending at the surface and in spray. A face there has few particles to
// average over, and the noise in their velocities would tear a thin stream apart.
static const float SURFACE_SMOOTHING = 40, SPRAY_SMOOTHING = 240;
// In px/s. It keeps a particle at rest from dividing by zero.
static const float MIN_SPEED = 1e-3F;
// A particle whose grid weight is no more than this is spray, and merges with any pixel liquid that it hits.
static const float MIN_BULK_WEIGHT = 0.25F;

// The two strides of the R2 low-discrepancy sequence, as fractions of 2^32.
static const uint32_t NOISE_STRIDE_X = 0xc13fa9a9, NOISE_STRIDE_Y = 0x91e10da5;

// The values on a cell's four faces, or rather the one on the first face of each axis and the rise to the
// second.
typedef struct face_values {
    f32x8 left, rise_x, top, rise_y;
} face_values;

LANE_FUNCTION face_values gather_faces(const f32x4 *records, const uint32_t *cells)
{
    const quad fields = gather_quad(records, cells);
    return (face_values){fields.x, fields.y, fields.z, fields.w};
}

typedef struct cell_properties {
    f32x8 grid_weight; // from 0 in spray to 1 in bulk liquid
    f32x8 density;
    f32x8 jitter;     // px/s
    f32x8 at_surface; // 0 or 1
} cell_properties;

LANE_FUNCTION cell_properties gather_cell_properties(const cell_records *records, const uint32_t *cells)
{
    const quad fields = gather_quad(records->properties, cells);
    return (cell_properties){fields.x, fields.y, fields.z, fields.w};
}

// The properties of eight particles' materials.
typedef struct material_lanes {
    f32x8 density, smoothing, drag;
} material_lanes;

LANE_FUNCTION material_lanes gather_materials(const fluid *fluid, i32x8 tags)
{
    uint32_t materials[LANES];
    store8_i(materials, tag_material(tags));
    const quad fields = gather_quad((const f32x4 *)fluid->materials.of, materials);
    return (material_lanes){fields.x, fields.y, fields.z};
}

LANE_FUNCTION f32x8 lerp8(f32x8 a, f32x8 b, f32x8 fraction)
{
    return a + (b - a) * fraction;
}

// Returns a low-discrepancy sequence from -1 to 1, with a value for each of eight consecutive particles.
LANE_FUNCTION f32x8 noise(uint32_t start, uint32_t stride)
{
    return to_float((i32x8)((u32x8){0, 1, 2, 3, 4, 5, 6, 7} * stride + start * stride)) * 0x1p-31F;
}

static void fall_freely(const fluid *fluid, batch *restrict batch)
{
    const vec gravity_change = vec_scale(fluid->rules.gravity, fluid->rules.seconds);
    const span own = batch->particles;
    move_lanes *moves = batch->groups;
    for (uint32_t first = own.first; first < own.end; first += LANES) {
        prefetch_particles(fluid->particles, first);
        const particle_lanes particles =
            load_particles(fluid->particles, first, min_u(own.end - first, LANES));
        const f32x8 vx = particles.motion.velocity_x + gravity_change.x,
                    vy = particles.motion.velocity_y + gravity_change.y;
        *moves++ = (move_lanes){particles.motion.x, particles.motion.y, particles.tags, vx, vy, vx, vy};
    }
}

// The grid at the places of eight particles.
typedef struct grid_sample {
    f32x8 velocity_x, velocity_y, change_x, change_y;
    cell_properties ambient;
} grid_sample;

static void sample_grid(const fluid *fluid, const cell_records *records, cell corner, const batch *batch,
                        grid_sample *restrict samples)
{
    const float per_unit = 1 / (float)(fluid->width * PARTICLE_ONE);
    for (uint32_t group = 0; group < batch->group_count; group++) {
        const move_lanes *moves = &batch->groups[group];
        // Reading the cells from memory is quicker than taking them out of a vector.
        uint32_t index[LANES];
#pragma GCC unroll 8
        for (size_t lane = 0; lane < LANES; lane++)
            index[lane] =
                ((const uint8_t *)&moves->tags)[lane * sizeof(int32_t) + TAG_CELL_BYTE] & CELL_INDEX;
        const i32x8 cells = tag_cell(moves->tags) & CELL_INDEX;
        const f32x8 x =
            clamp8(offset_in_cell(moves->x, corner.x, cell_column(cells), per_unit), splat(0), splat(1));
        const f32x8 y =
            clamp8(offset_in_cell(moves->y, corner.y, cell_row(cells), per_unit), splat(0), splat(1));
        const face_values velocity = gather_faces(records->velocities, index),
                          change = gather_faces(records->changes, index);
        samples[group] =
            (grid_sample){velocity.left + velocity.rise_x * x, velocity.top + velocity.rise_y * y,
                          change.left + change.rise_x * x, change.top + change.rise_y * y,
                          gather_cell_properties(records, index)};
    }
}

// What is the same for all the particles of a step.
typedef struct blend_rules {
    vec gravity;
    float seconds;
    float full_support; // px/s: the change by pressure that holds a particle up
    float surface_smoothing, spray_smoothing;
} blend_rules;

// The surface damps the particles in it, and draws back those above it. Returns the fraction of their
// velocity that they lose if pressure supports them fully.
LANE_FUNCTION f32x8 feel_surface(const blend_rules *rules, f32x8 at_surface, f32x8 grid_weight, f32x8 support,
                                 f32x8 lost, move_lanes *moves)
{
    const f32x8 vx = moves->velocity_x, vy = moves->velocity_y;
    const f32x8 speed = max8(sqrt8(vx * vx + vy * vy), splat(MIN_SPEED));
    const f32x8 drag = (SURFACE_DRAG + speed * (1 / SURFACE_DRAG_SPEED)) * rules->seconds;
    const f32x8 sink = (1 - grid_weight) * support * FRINGE_SINK_SECONDS;
    moves->move_x += sink * rules->gravity.x;
    moves->move_y += sink * rules->gravity.y;
    return max8(lost, at_surface * drag) +
           (1 - grid_weight) * (FRINGE_FRICTION * rules->full_support) / speed;
}

// Changes the velocities and the moves, which are still in px/s, of eight particles in free fall. Returns
// those that are in bulk liquid.
LANE_FUNCTION uint32_t blend_with_grid(const blend_rules *rules, const grid_sample *grid, material_lanes own,
                                       uint32_t seed, move_lanes *moves)
{
    const cell_properties *ambient = &grid->ambient;
    const i32x8 in_cell = less_i(tag_cell(moves->tags), splat_i(CELL_NONE)),
                liquid = less_i(tag_cell(moves->tags), splat_i(CELLS));
    const f32x8 delta_x = only(liquid, grid->change_x), delta_y = only(liquid, grid->change_y);
    const f32x8 grid_weight = only(in_cell, ambient->grid_weight),
                advection_weight = only(liquid, grid_weight);
    const bool any_at_surface = lane_bits(liquid & is_positive(ambient->at_surface));

    // Blend the FLIP update with the PIC velocity. Bulk liquid is then advected by the grid, and spray by its
    // own velocity.
    f32x8 smoothing = grid_weight * own.smoothing;
    if (any_at_surface)
        smoothing = max8(smoothing, only(liquid, max8(ambient->at_surface * rules->surface_smoothing,
                                                      (1 - grid_weight) * rules->spray_smoothing)));
    moves->velocity_x = lerp8(moves->velocity_x + delta_x, grid->velocity_x, smoothing);
    moves->velocity_y = lerp8(moves->velocity_y + delta_y, grid->velocity_y, smoothing);
    const f32x8 drift =
        ratio(own.density - ambient->density, max8(own.density, ambient->density)) * DRIFT_SECONDS;
    moves->move_x =
        lerp8(moves->velocity_x,
              grid->velocity_x + drift * rules->gravity.x + ambient->jitter * noise(seed, NOISE_STRIDE_X),
              advection_weight);
    moves->move_y =
        lerp8(moves->velocity_y,
              grid->velocity_y + drift * rules->gravity.y + ambient->jitter * noise(seed, NOISE_STRIDE_Y),
              advection_weight);

    // Drag acts only as far as pressure supports a particle, so a lump of lava falls as fast as water.
    if (any_at_surface || lane_bits(is_positive(own.drag))) {
        const f32x8 support = min8((abs8(delta_x) + abs8(delta_y)) * (1 / rules->full_support), splat(1));
        const f32x8 lost =
            any_at_surface ? feel_surface(rules, ambient->at_surface, grid_weight, support, own.drag, moves)
                           : own.drag;
        const f32x8 kept = max8(1 - lost * support, splat(0));
        moves->velocity_x *= kept;
        moves->velocity_y *= kept;
    }
    return lane_bits(less(splat(MIN_BULK_WEIGHT), advection_weight));
}

static void follow_grid(const fluid *fluid, const particle_run *run, const grid_sample *samples,
                        batch *restrict batch)
{
    const float seconds = fluid->rules.seconds;
    const blend_rules rules = {.gravity = fluid->rules.gravity,
                               .seconds = seconds,
                               .full_support = max_f(vec_length(vec_scale(fluid->rules.gravity, seconds)), 1),
                               .surface_smoothing = fraction_lost(SURFACE_SMOOTHING, seconds),
                               .spray_smoothing = fraction_lost(SPRAY_SMOOTHING, seconds)};
    const particle_material *common = &fluid->materials.of[run->material];
    material_lanes own = {splat(common->density), splat(common->smoothing), splat(common->drag)};
    const uint32_t seed = (uint32_t)fluid->rules.key + batch->particles.first;
    for (uint32_t group = 0; group < batch->group_count; group++) {
        move_lanes *moves = &batch->groups[group];
        if (run->material == SILT_AIR)
            own = gather_materials(fluid, moves->tags);
        batch->in_bulk[group] =
            (uint8_t)blend_with_grid(&rules, &samples[group], own, seed + group * LANES, moves);
    }
}

// The smallest and the largest of the coordinates seen so far, in px from the run's corner.
typedef struct extent_lanes {
    f32x8 min, max;
} extent_lanes;

LANE_FUNCTION void add_path(extent_lanes *extent, i32x8 from, int32_t corner, f32x8 move)
{
    const f32x8 start = to_float(from - corner * PARTICLE_ONE) * (1.0F / PARTICLE_ONE), end = start + move;
    extent->min = min8(extent->min, min8(start, end));
    extent->max = max8(extent->max, max8(start, end));
}

// Limits the speeds, turns the moves into px, and finds their reach.
static void finish_moves(float seconds, cell corner, batch *batch)
{
    const f32x8 fastest = splat(MAX_PARTICLE_SPEED);
    extent_lanes across = {splat(INFINITY), splat(-INFINITY)}, down = across;
    for (move_lanes *moves = batch->groups, *end = moves + batch->group_count; moves < end; moves++) {
        moves->velocity_x = clamp8(moves->velocity_x, -fastest, fastest);
        moves->velocity_y = clamp8(moves->velocity_y, -fastest, fastest);
        moves->move_x = clamp8(moves->move_x, -fastest, fastest) * seconds;
        moves->move_y = clamp8(moves->move_y, -fastest, fastest) * seconds;
        add_path(&across, moves->x, corner.x, moves->move_x);
        add_path(&down, moves->y, corner.y, moves->move_y);
    }
    batch->reach = (box){
        corner.x + floor_i(smallest_lane(across.min)), corner.y + floor_i(smallest_lane(down.min)),
        corner.x + floor_i(largest_lane(across.max)) + 1, corner.y + floor_i(largest_lane(down.max)) + 1};
}

// Each stage is a loop of its own. In one loop, a particle's chain of dependent operations would be too long
// for the processor to overlap with the next.
void KERNEL(sl_grid_to_particles)(const fluid *fluid, const cell_records *records, const particle_run *run,
                                  span own, batch *batch)
{
    const box pixels = block_pixels(fluid, run->key);
    const cell corner = {pixels.x0, pixels.y0};
    batch->particles = own;
    batch->group_count = divide_up(own.end - own.first, LANES);
    memset(batch->in_bulk, 0, sizeof batch->in_bulk);
    memset(batch->by_pebble, 0, sizeof batch->by_pebble);
    fall_freely(fluid, batch);
    if (records) {
        grid_sample samples[BATCH_GROUPS];
        sample_grid(fluid, records, corner, batch, samples);
        follow_grid(fluid, run, samples, batch);
    }
    finish_moves(fluid->rules.seconds, corner, batch);
}
