// The kernel that finds the particles' new velocities from the grid.
#include "particles/grid_to_particle.h"

#include "particles/particle_lanes.h"
#include "particles/stencil.h"

// A particle that is lighter than its cell drifts up at the speed that buoyancy would give it in this time.
// Without that, liquids that are mixed more finely than the grid would never separate.
static const float DRIFT_SECONDS = 0.25F;
// The fraction of the difference in density that a cell takes on across an unstable interface.
static const float DENSITY_MIXING = 0.25F;
// Pressure cannot resolve clumps smaller than two cells. So particles are jittered, at up to this speed in
// px/s, in a cell that holds this much more than its open volume, in cells.
static const float CLUMPED_VOLUME = 0.3F, JITTER_SPEED = 30;
// A cell whose liquid fraction is below this is at the surface, or in a thin stream.
static const float SURFACE_CELL_FRACTION = 0.85F;
// The drag in those cells damps waves, or a tank would slosh for ever. It is this much per second, and grows
// with speed as a turbulent drag does, by 1 per second for each so many px/s.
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
// The grid's weight rises from 0 at a liquid fraction of one quarter to 1 at the free surface.
static const float GRID_WEIGHT_SLOPE = 4;
// A particle whose grid weight is no more than this is spray, and merges with any pixel liquid that it hits.
static const float MIN_BULK_WEIGHT = 0.25F;
// In px/s. Bulk liquid that is faster than this turns the pixel liquid around it into particles.
static const float FAST_SPEED = 70;

// The two strides of the R2 low-discrepancy sequence, as fractions of 2^32.
static const uint32_t NOISE_STRIDE_X = 0xc13fa9a9, NOISE_STRIDE_Y = 0x91e10da5;

// Returns the density that the buoyancy of a row's particles is measured against. Where heavy liquid lies on
// light liquid, each takes on a little of the other's density, so that they start to change places even if
// their interface runs between cells.
LANE_FUNCTION f32x8 ambient_density(const neighborhood *density, const walls *walls, side up, int y)
{
    const f32x8 own = density->middle->row[y], above = neighbor_row(density, up, y),
                below = neighbor_row(density, up ^ 1, y);
    return own + (max8(above - own, splat(0)) * walls->open[up].row[y] -
                  only(is_positive(below), max8(own - below, splat(0))) * walls->open[up ^ 1].row[y]) *
                     DENSITY_MIXING;
}

// A block's last faces to the right and below are stored in its neighbours. At the edge of the grid there are
// none, and spray must not be slowed as if they stood still.
LANE_FUNCTION i32x8 faces_in_grid(const block *block, side side, int y)
{
    if (side == RIGHT && !block->neighbors[RIGHT])
        return lane_mask((1U << (BLOCK - 1)) - 1);
    return splat_i(side == DOWN && y == BLOCK - 1 && !block->neighbors[DOWN] ? 0 : -1);
}

void KERNEL(sl_record_cells)(const fluid *fluid, uint32_t index, cell_records *records)
{
    const block *blocks = fluid->blocks.at, *block = &blocks[index];
    const neighborhood velocities[2] = {NEIGHBORHOOD(blocks, index, velocity[0]),
                                        NEIGHBORHOOD(blocks, index, velocity[1])};
    const neighborhood deltas[2] = {NEIGHBORHOOD(blocks, index, extrapolated_change[0]),
                                    NEIGHBORHOOD(blocks, index, extrapolated_change[1])};
    const vec gravity_change = vec_scale(fluid->rules.gravity, fluid->rules.seconds);
    const neighborhood density = NEIGHBORHOOD(blocks, index, density);
    records->fast = 0;
    f32x8 flow_x = splat(0), flow_y = splat(0), cells = splat(0);
    for (int y = 0; y < BLOCK; y++) {
        const i32x8 liquid = is_liquid(block->liquid_fraction.row[y]);
        f32x8 change[4], velocity[4], end_change[4], end_velocity[4];
        i32x8 open[4];
        EACH_SIDE (side) {
            open[side] = is_positive(block->walls->open[side].row[y]) & faces_in_grid(block, side, y);
            change[side] = only(open[side], face_row(deltas, side, y)) +
                           (side < UP ? gravity_change.x : gravity_change.y);
            velocity[side] = only(open[side], face_row(velocities, side, y) + change[side]);
        }
        // A wall stops liquid. But spray is not slowed until it hits the wall, and liquid runs along a
        // slanted wall, so in those cases the closed face copies the opposite one.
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
        const f32x8 grid_weight =
            clamp8(block->liquid_fraction.row[y] * GRID_WEIGHT_SLOPE - 1, splat(0), splat(1));
        const f32x8 ambient = gravity_change.y < 0 ? ambient_density(&density, block->walls, DOWN, y)
                                                   : ambient_density(&density, block->walls, UP, y);
        const f32x8 jitter =
            clamp8(block->particle_volume.row[y] - open_volume_row(block->walls, y) - CLUMPED_VOLUME,
                   splat(0), splat(1)) *
            JITTER_SPEED;
        const f32x8 at_surface =
            only(less(block->liquid_fraction.row[y], splat(SURFACE_CELL_FRACTION)), splat(1));
        store_quad(&records->properties[(size_t)y * BLOCK], (quad){grid_weight, ambient, jitter, at_surface});

        flow_x += only(liquid, velocity[LEFT] + velocity[RIGHT]);
        flow_y += only(liquid, velocity[UP] + velocity[DOWN]);
        cells += only(liquid, splat(1));

        // Speed is measured before the projection, in which pixel liquid stops a current as a wall would.
        const f32x8 u = max8(abs8(face_row(velocities, LEFT, y)), abs8(face_row(velocities, RIGHT, y)));
        const f32x8 v = max8(abs8(face_row(velocities, UP, y)), abs8(face_row(velocities, DOWN, y)));
        const i32x8 full = less(splat(SURFACE_FRACTION), block->particle_volume.row[y]) &
                           ~is_positive(block->solid_fraction.row[y]);
        records->fast |= (uint64_t)lane_bits(full & less(splat(square(FAST_SPEED)), u * u + v * v))
                         << y * BLOCK;
    }
    vec flow = {0, 0};
    float faces = 0;
    for (int lane = 0; lane < LANES; lane++) {
        flow = vec_add(flow, (vec){flow_x[lane], flow_y[lane]});
        faces += 2 * cells[lane];
    }
    records->current = vec_clamp(vec_scale(flow, 1 / max_f(faces, 1)), MAX_PARTICLE_SPEED);
    // A jet only one cell wide does not count, so a fast cell needs a fast neighbour along each axis.
    const uint64_t fast = records->fast, first_column = UINT64_MAX / 0xff;
    records->fast &=
        ((fast << 1 & ~first_column) | (fast & ~first_column) >> 1) & (fast << BLOCK | fast >> BLOCK);
}

typedef struct face_values {
    f32x8 left, right, top, bottom;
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

// Up to eight particles, and zeros after them.
typedef struct particle_lanes {
    motion_lanes motion;
    i32x8 tags;
} particle_lanes;

// Reads no more than `count` particles, because another worker may be writing those that follow.
LANE_FUNCTION particle_lanes load_particles(const particles *particles, uint32_t first, uint32_t count)
{
    if (count == LANES)
        return (particle_lanes){load_motions(&particles->motions.at[first]),
                                load_tags(&particles->payloads.at[first])};
    particle_motion motions[LANES] = {0};
    particle_payload payloads[LANES] = {0};
    memcpy(motions, &particles->motions.at[first], count * sizeof *motions);
    memcpy(payloads, &particles->payloads.at[first], count * sizeof *payloads);
    return (particle_lanes){load_motions(motions), load_tags(payloads)};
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

LANE_FUNCTION void interpolate(const fluid *fluid, const cell_records *records, box pixels, uint32_t first,
                               uint32_t count, batch *batch, int group)
{
    const float seconds = fluid->rules.seconds, per_unit = 1 / (float)(fluid->width * PARTICLE_ONE);
    const vec gravity = fluid->rules.gravity, gravity_change = vec_scale(gravity, seconds);
    const i32x8 live = lane_mask((1U << count) - 1);
    const particle_lanes particles = load_particles(fluid->particles, first, count);
    const motion_lanes motion = particles.motion;
    const i32x8 tags = particles.tags, cells = tag_cell(tags) & CELL_INDEX;
    f32x8 vx = motion.velocity_x + gravity_change.x, vy = motion.velocity_y + gravity_change.y;
    f32x8 move_x = vx, move_y = vy;

    if (records) {
        uint32_t index[LANES];
        store8_i(index, cells);
        const face_values velocity = gather_faces(records->velocities, index);
        const face_values change = gather_faces(records->changes, index);
        const cell_properties ambient = gather_cell_properties(records, index);
        const material_lanes own = gather_materials(fluid, tags);
        const f32x8 x =
            clamp8(offset_in_cell(motion.x, pixels.x0, cell_column(cells), per_unit), splat(0), splat(1));
        const f32x8 y =
            clamp8(offset_in_cell(motion.y, pixels.y0, cell_row(cells), per_unit), splat(0), splat(1));
        const i32x8 in_cell = is_zero_i(tag_cell(tags) & CELL_NONE) & live,
                    liquid = is_zero_i(tag_cell(tags) & ~CELL_INDEX) & live;
        const f32x8 grid_weight = only(in_cell, ambient.grid_weight),
                    grid_x = lerp8(velocity.left, velocity.right, x),
                    grid_y = lerp8(velocity.top, velocity.bottom, y);
        const f32x8 delta_x = only(liquid, lerp8(change.left, change.right, x) - gravity_change.x),
                    delta_y = only(liquid, lerp8(change.top, change.bottom, y) - gravity_change.y);

        // Blend the FLIP update with the PIC velocity. Bulk liquid is then advected by the grid, and spray by
        // its own velocity.
        const f32x8 thin_smoothing = max8(ambient.at_surface * fraction_lost(SURFACE_SMOOTHING, seconds),
                                          (1 - grid_weight) * fraction_lost(SPRAY_SMOOTHING, seconds));
        const f32x8 smoothing = max8(grid_weight * own.smoothing, only(liquid, thin_smoothing));
        vx = lerp8(vx + delta_x, grid_x, smoothing);
        vy = lerp8(vy + delta_y, grid_y, smoothing);
        const f32x8 advection_weight = only(liquid, grid_weight),
                    drift = ratio(own.density - ambient.density, max8(own.density, ambient.density)) *
                            DRIFT_SECONDS;
        const uint32_t seed = first + (uint32_t)fluid->rules.key;
        move_x = lerp8(vx, grid_x + drift * gravity.x + ambient.jitter * noise(seed, NOISE_STRIDE_X),
                       advection_weight);
        move_y = lerp8(vy, grid_y + drift * gravity.y + ambient.jitter * noise(seed, NOISE_STRIDE_Y),
                       advection_weight);
        // Drag acts only as far as pressure supports a particle, so a lump of lava falls as fast as water.
        const float full_support = max_f(vec_length(gravity_change), 1);
        const f32x8 support = min8((abs8(delta_x) + abs8(delta_y)) * (1 / full_support), splat(1));
        f32x8 lost = own.drag;
        if (lane_bits(liquid & is_positive(ambient.at_surface))) {
            const f32x8 speed = max8(sqrt8(vx * vx + vy * vy), splat(MIN_SPEED));
            const f32x8 drag = (SURFACE_DRAG + speed * (1 / SURFACE_DRAG_SPEED)) * seconds;
            lost = max8(lost, ambient.at_surface * drag) +
                   (1 - grid_weight) * (FRINGE_FRICTION * full_support) / speed;
            const f32x8 sink = (1 - grid_weight) * support * FRINGE_SINK_SECONDS;
            move_x += sink * gravity.x;
            move_y += sink * gravity.y;
        }
        const f32x8 kept = max8(1 - lost * support, splat(0));
        vx *= kept;
        vy *= kept;
        batch->in_bulk |= (uint64_t)lane_bits(less(splat(MIN_BULK_WEIGHT), advection_weight))
                          << group * LANES;
    }
    batch->x[group] = motion.x;
    batch->y[group] = motion.y;
    batch->rest_steps[group] = tag_rest_steps(tags);
    const f32x8 fastest = splat(MAX_PARTICLE_SPEED);
    batch->velocity_x[group] = clamp8(vx, -fastest, fastest);
    batch->velocity_y[group] = clamp8(vy, -fastest, fastest);
    batch->move_x[group] = clamp8(move_x, -fastest, fastest) * seconds;
    batch->move_y[group] = clamp8(move_y, -fastest, fastest) * seconds;
}

void KERNEL(sl_grid_to_particles)(const fluid *fluid, const cell_records *records, box pixels, span own,
                                  batch *restrict batch)
{
    batch->in_bulk = 0;
    int group = 0;
    for (uint32_t first = own.first; first < own.end; first += LANES)
        interpolate(fluid, records, pixels, first, min_u(own.end - first, LANES), batch, group++);
}
