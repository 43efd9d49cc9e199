// The kernel that lays out a block's cells for the grid-to-particle transfer.
#include "particles/cell_records.h"

#include "particles/prefetch.h"
#include "particles/stencil.h"

// The fraction of the difference in density that a cell takes on across an unstable interface.
static const float DENSITY_MIXING = 0.25F;
// Pressure cannot resolve clumps smaller than two cells. So particles are jittered, at up to this speed in
// px/s, in a cell that holds this much more than its open volume, in cells.
static const float CLUMPED_VOLUME = 0.3F, JITTER_SPEED = 30;
// A cell whose liquid fraction is below this is at the surface, or in a thin stream.
static const float SURFACE_CELL_FRACTION = 0.85F;
// The grid's weight rises from 0 at a liquid fraction of one quarter to 1 at the free surface.
static const float GRID_WEIGHT_SLOPE = 4;
// In px/s. Bulk liquid that is faster than this turns the pixel liquid around it into particles.
static const float FAST_SPEED = 70;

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

// A row without liquid may still hold debris, which falls freely through records of zeros.
LANE_FUNCTION void clear_row(cell_records *records, size_t y)
{
    const quad zeros = {0};
    store_quad(&records->velocities[y * BLOCK], zeros);
    store_quad(&records->changes[y * BLOCK], zeros);
    store_quad(&records->properties[y * BLOCK], zeros);
}

// Each lane holds a column's count of liquid cells, and the sums of their two faces' velocities on each axis.
LANE_FUNCTION vec mean_current(f32x8 flow_x, f32x8 flow_y, f32x8 cells)
{
    vec flow = {0, 0};
    float faces = 0;
    for (int lane = 0; lane < LANES; lane++) {
        flow = vec_add(flow, (vec){flow_x[lane], flow_y[lane]});
        faces += 2 * cells[lane];
    }
    return vec_clamp(vec_scale(flow, 1 / max_f(faces, 1)), MAX_PARTICLE_SPEED);
}

// A jet only one cell wide does not count, so a fast cell needs a fast neighbour along each axis.
static uint64_t without_thin_jets(uint64_t fast)
{
    const uint64_t first_column = UINT64_MAX / 0xff;
    return fast & ((fast << 1 & ~first_column) | (fast & ~first_column) >> 1) &
           (fast << BLOCK | fast >> BLOCK);
}

void KERNEL(sl_record_cells)(const fluid *fluid, const particle_run *run, cell_records *restrict records)
{
    const uint32_t index = run->block;
    const block *blocks = fluid->blocks.at, *block = &blocks[index];
    const neighborhood velocities[2] = {NEIGHBORHOOD(blocks, index, velocity[0]),
                                        NEIGHBORHOOD(blocks, index, velocity[1])};
    const neighborhood deltas[2] = {NEIGHBORHOOD(blocks, index, extrapolated_change[0]),
                                    NEIGHBORHOOD(blocks, index, extrapolated_change[1])};
    const vec gravity_change = vec_scale(fluid->rules.gravity, fluid->rules.seconds);
    const neighborhood density = NEIGHBORHOOD(blocks, index, density);
    records->fast = 0;
    f32x8 flow_x = splat(0), flow_y = splat(0), cells = splat(0);
    prefetch_links(block);
    prefetch_border(&velocities[1], DOWN);
    prefetch_border(&deltas[1], DOWN);
    prefetch_border(&density, DOWN);
    prefetch_border(&density, UP);
    const walls *later = later_walls(fluid, block);
    for (int y = 0; y < BLOCK; y++) {
        prefetch_walls(later->open, y);
        prefetch_walls(later->open_volume, y);
        PREFETCH_FIELDS(block, extrapolated_change[0], extrapolated_change[1], y);
        PREFETCH_FIELDS(block, velocity[0], density, y);
        const f32x8 grid_weight =
            clamp8(block->liquid_fraction.row[y] * GRID_WEIGHT_SLOPE - 1, splat(0), splat(1));
        if (!lane_bits(is_positive(grid_weight + block->particle_volume.row[y]))) {
            clear_row(records, (size_t)y);
            continue;
        }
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
                   (quad){end_velocity[LEFT], end_velocity[RIGHT] - end_velocity[LEFT], end_velocity[UP],
                          end_velocity[DOWN] - end_velocity[UP]});
        store_quad(&records->changes[(size_t)y * BLOCK],
                   (quad){end_change[LEFT] - gravity_change.x, end_change[RIGHT] - end_change[LEFT],
                          end_change[UP] - gravity_change.y, end_change[DOWN] - end_change[UP]});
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
                           ~is_positive(block->cover->solid_fraction.row[y]);
        records->fast |= (uint64_t)lane_bits(full & less(splat(square(FAST_SPEED)), u * u + v * v))
                         << y * BLOCK;
    }
    records->current = mean_current(flow_x, flow_y, cells);
    records->fast = without_thin_jets(records->fast);
}
