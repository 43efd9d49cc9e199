// The kernels that find the liquid fraction of each cell.
#include "particles/surface.h"

#include "particles/prefetch.h"
#include "particles/stencil.h"

// A cell is deep if its pressure is that of this many cells of liquid above it.
static const float DEEP_CELLS = 3;
// In px/s: the least pressure that counts as deep, for worlds with little or no gravity.
static const float MIN_DEEP_PRESSURE = 10;
// A deep cell has at least this liquid fraction, which keeps it well clear of being a surface.
static const float DEEP_FRACTION = 0.85F;

// The sums at the top corners and at the bottom corners of a row of cells. They include the cells to the left
// and right, where the face between is open.
typedef struct edges {
    f32x8 top, bottom;
} edges;

LANE_FUNCTION edges sum_edges(const field *left, const field *own, const field *right, const walls *walls,
                              int y, const f32x8 scale[3])
{
    const i32x8 opens_left = is_positive(walls->open[LEFT].row[y]),
                opens_right = is_positive(walls->open[RIGHT].row[y]);
    f32x8 sums[2];
    for (size_t edge = 0; edge < 2; edge++) {
        const f32x8 west = own[2 * edge].row[y] * scale[1], east = own[2 * edge + 1].row[y] * scale[1];
        sums[edge] = (west + only(opens_left, from_left(left[2 * edge + 1].row[y] * scale[0], east))) +
                     (east + only(opens_right, from_right(west, right[2 * edge].row[y] * scale[2])));
    }
    return (edges){sums[0], sums[1]};
}

// A cell's liquid fraction is smoothed over the cells that share its corners, because a count of its own
// particles would jump by a quarter as each one came and went. The open volume is smoothed in the same way,
// so a full cell beside a wall has the fraction 1.
static void find_liquid_fractions(const block *blocks, block *own, const walls *later)
{
    prefetch_links(own);
    prefetch_links(&blocks[own->neighbors[UP]]);
    prefetch_links(&blocks[own->neighbors[DOWN]]);
    edges volume[BLOCK + 2], open_volume[BLOCK + 2];
    const f32x8 whole[3] = {splat(1), splat(1), splat(1)};
    for (int i = 0; i < BLOCK + 2; i++) {
        const block *middle = own;
        if (i == 0)
            middle = &blocks[own->neighbors[UP]];
        else if (i > BLOCK)
            middle = &blocks[own->neighbors[DOWN]];
        const block *left = &blocks[middle->neighbors[LEFT]], *right = &blocks[middle->neighbors[RIGHT]];
        const int y = (i - 1) & (BLOCK - 1);
        for (int corner = 0; corner < CORNERS; corner++)
            prefetch_row(&middle->volume[corner], y);
        const f32x8 uncovered[3] = {1 - left->cover->solid_fraction.row[y],
                                    1 - middle->cover->solid_fraction.row[y],
                                    1 - right->cover->solid_fraction.row[y]};
        volume[i] = sum_edges(left->volume, middle->volume, right->volume, middle->walls, y, whole);
        open_volume[i] = sum_edges(left->walls->open_volume, middle->walls->open_volume,
                                   right->walls->open_volume, middle->walls, y, uncovered);
    }
    for (int y = 0; y < BLOCK; y++) {
        prefetch_walls(later->open, y);
        prefetch_walls(later->open_volume, y);
        PREFETCH_FIELDS(own, momentum[0], momentum[DOWN], y);
        const i32x8 up = is_positive(own->walls->open[UP].row[y]),
                    down = is_positive(own->walls->open[DOWN].row[y]);
        own->liquid_fraction.row[y] =
            ratio((volume[y + 1].top + only(up, volume[y].bottom)) +
                      (volume[y + 1].bottom + only(down, volume[y + 2].top)),
                  (open_volume[y + 1].top + only(up, open_volume[y].bottom)) +
                      (open_volume[y + 1].bottom + only(down, open_volume[y + 2].top)));
    }
}

// A cell that was deep in the last step stays liquid, even if its particles have just become pixels or been
// pushed away. If it were treated as air, the liquid around it would implode.
static void find_liquid(const fluid *fluid, block *block)
{
    const cached_pressure *last = block->last;
    const float deep =
        max_f(DEEP_CELLS * vec_length(fluid->rules.gravity) * fluid->rules.seconds, MIN_DEEP_PRESSURE);
    i32x8 liquid = {0};
    for (size_t y = 0; y < BLOCK; y++) {
        prefetch_row(&block->density, (int)y);
        prefetch_cached_row(last, (int)y);
        const f32x8 pressure = last ? load8(&last->pressure[y * BLOCK]) : splat(0);
        block->liquid_fraction.row[y] =
            max8(block->liquid_fraction.row[y],
                 only(less(max8(block->density.row[y], splat(1)) * deep, pressure),
                      DEEP_FRACTION - PORE_SLACK * block->cover->solid_fraction.row[y]));
        liquid |= is_liquid(block->liquid_fraction.row[y]);
    }
    block->liquid = lane_bits(liquid) != 0;
}

void KERNEL(sl_find_liquid_cells)(const fluid *fluid, block *block)
{
    find_liquid_fractions(fluid->blocks.at, block, later_walls(fluid, block));
    find_liquid(fluid, block);
}

// A cell that a body mostly covers has too few particles to measure, and as air it would let the pressure
// out. So it takes its liquid fraction from its less covered neighbours. The result is kept in `pressure`,
// which is not yet in use.
void KERNEL(sl_estimate_covered_cells)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    block *blocks = fluid->blocks.at;
    const span own = job_blocks(fluid, job);
    for (uint32_t i = own.first; i < own.end; i++) {
        const neighborhood liquid_fraction = NEIGHBORHOOD(blocks, i, liquid_fraction),
                           solid_fraction = NEIGHBORHOOD(blocks, i, cover->solid_fraction);
        for (int y = 0; y < BLOCK && blocks[i].has_bodies; y++) {
            const f32x8 own_fraction = liquid_fraction.middle->row[y],
                        own_solid = solid_fraction.middle->row[y];
            f32x8 weights = (1 - own_solid) * (1 - own_solid), sum = own_fraction * weights;
            EACH_SIDE (side) {
                const f32x8 uncovered = 1 - neighbor_row(&solid_fraction, side, y),
                            weight = uncovered * uncovered * blocks[i].walls->open[side].row[y];
                weights += weight;
                sum += weight * neighbor_row(&liquid_fraction, side, y);
            }
            blocks[i].pressure.row[y] = own_fraction + (ratio(sum, weights) - own_fraction) * own_solid;
        }
    }
}

void KERNEL(sl_store_covered_cells)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    const span own = job_blocks(fluid, job);
    for (block *block = &fluid->blocks.at[own.first]; block < &fluid->blocks.at[own.end]; block++) {
        for (int y = 0; y < BLOCK && block->has_bodies; y++) {
            block->liquid_fraction.row[y] = block->pressure.row[y];
            block->liquid |= lane_bits(is_liquid(block->liquid_fraction.row[y])) != 0;
        }
    }
}
