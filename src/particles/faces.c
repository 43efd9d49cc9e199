// From the cells to the faces, and from the pressure back to them: kernels.
#include "particles/fluid.h"

// The surface is never taken to be nearer to a liquid cell's centre than this, in cells, to keep the equation
// tame.
static const float NEAREST_SURFACE = 0.1F;
// The weight of the faces beside one. It only tells where no particle is, in a bubble.
static const float BESIDE_WEIGHT = 1.0F / 512;

// A cell is deep under this many others, and over this pressure in any case. It then counts as at least this
// full.
static const float DEEP_CELLS = 3, LEAST_DEEP_PRESSURE = 10, DEEP_FILL = 0.85F;

// The sums at the top and bottom corners of a row of cells, over them and the cells that they open onto
// sideways.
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

// A cell's fill is smoothed over the cells that share its corners, since a count of its own particles would
// jump by a quarter as each one came and went. The room is smoothed in just the same way, so a full cell by a
// wall is at 1.
static void find_fill(const block *blocks, block *own)
{
    edges volume[BLOCK + 2], room[BLOCK + 2];
    const f32x8 whole[3] = {splat(1), splat(1), splat(1)};
    for (int i = 0; i < BLOCK + 2; i++) {
        const block *middle = i == 0 ? &blocks[own->near[UP]] : i > BLOCK ? &blocks[own->near[DOWN]] : own;
        const block *left = &blocks[middle->near[LEFT]], *right = &blocks[middle->near[RIGHT]];
        const int y = (i - 1) & (BLOCK - 1);
        const f32x8 unshaded[3] = {1 - left->shade.row[y], 1 - middle->shade.row[y], 1 - right->shade.row[y]};
        volume[i] = sum_edges(left->volume, middle->volume, right->volume, middle->walls, y, whole);
        room[i] =
            sum_edges(left->walls->room, middle->walls->room, right->walls->room, middle->walls, y, unshaded);
    }
    for (int y = 0; y < BLOCK; y++) {
        const i32x8 up = is_positive(own->walls->open[UP].row[y]),
                    down = is_positive(own->walls->open[DOWN].row[y]);
        own->fill.row[y] = ratio((volume[y + 1].top + only(up, volume[y].bottom)) +
                                     (volume[y + 1].bottom + only(down, volume[y + 2].top)),
                                 (room[y + 1].top + only(up, room[y].bottom)) +
                                     (room[y + 1].bottom + only(down, room[y + 2].top)));
    }
}

// A cell that was deep in the last step stays liquid, even if its particles have just become pixels or been
// pushed away. Taken for air, it would implode.
static void find_liquid(const fluid *fluid, block *block)
{
    const cached_pressure *last = sl_find_cached_pressure(fluid->particles, block->key);
    const float deep =
        max_f(DEEP_CELLS * vec_length(fluid->rules.gravity) * fluid->rules.seconds, LEAST_DEEP_PRESSURE);
    i32x8 liquid = {0};
    for (size_t y = 0; y < BLOCK; y++) {
        const f32x8 pressure = last ? load8(&last->pressure[y * BLOCK]) : splat(0);
        block->fill.row[y] =
            max8(block->fill.row[y],
                 only(less(max8(block->density.row[y], splat(1)) * deep, pressure), splat(DEEP_FILL)));
        liquid |= is_liquid(block->fill.row[y]);
    }
    block->liquid = lane_bits(liquid) != 0;
}

static void find_velocities(block *blocks, uint32_t index)
{
    const cross volume[CORNERS] = {CROSS(blocks, index, volume[0]), CROSS(blocks, index, volume[1]),
                                   CROSS(blocks, index, volume[2]), CROSS(blocks, index, volume[3])};
    const cross momentum[4] = {CROSS(blocks, index, momentum[LEFT]), CROSS(blocks, index, momentum[RIGHT]),
                               CROSS(blocks, index, momentum[UP]), CROSS(blocks, index, momentum[DOWN])};
    for (int y = 0; y < BLOCK; y++) {
        const f32x8 weight_x = (volume[0].middle->row[y] + volume[2].middle->row[y]) +
                               (toward(&volume[1], LEFT, y) + toward(&volume[3], LEFT, y));
        const f32x8 weight_y = (volume[0].middle->row[y] + volume[1].middle->row[y]) +
                               (toward(&volume[2], UP, y) + toward(&volume[3], UP, y));
        const f32x8 beside_x = (toward(&volume[0], UP, y) + toward(&volume[2], UP, y)) +
                               (toward(&volume[0], DOWN, y) + toward(&volume[2], DOWN, y));
        const f32x8 beside_y = (toward(&volume[0], LEFT, y) + toward(&volume[1], LEFT, y)) +
                               (toward(&volume[0], RIGHT, y) + toward(&volume[1], RIGHT, y));
        blocks[index].velocity[0].row[y] =
            ratio(momentum[LEFT].middle->row[y] + toward(&momentum[RIGHT], LEFT, y) +
                      (toward(&momentum[LEFT], UP, y) + toward(&momentum[LEFT], DOWN, y)) * BESIDE_WEIGHT,
                  weight_x + beside_x * BESIDE_WEIGHT);
        blocks[index].velocity[1].row[y] =
            ratio(momentum[UP].middle->row[y] + toward(&momentum[DOWN], UP, y) +
                      (toward(&momentum[UP], LEFT, y) + toward(&momentum[UP], RIGHT, y)) * BESIDE_WEIGHT,
                  weight_y + beside_y * BESIDE_WEIGHT);
    }
}

void KERNEL(sl_find_faces)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    const span own = job_blocks(fluid, job);
    for (uint32_t i = own.first; i < own.end; i++) {
        find_fill(fluid->blocks.at, &fluid->blocks.at[i]);
        find_liquid(fluid, &fluid->blocks.at[i]);
        find_velocities(fluid->blocks.at, i);
    }
}

// A cell that a body mostly covers has too few particles to judge by, and taken for air it would let the
// pressure out. It takes its fill from its less covered neighbours. The result waits in `pressure`, which is
// not yet in use.
void KERNEL(sl_blend_fill)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    block *blocks = fluid->blocks.at;
    const span own = job_blocks(fluid, job);
    for (uint32_t i = own.first; i < own.end; i++) {
        const cross fill = CROSS(blocks, i, fill), shade = CROSS(blocks, i, shade);
        for (int y = 0; y < BLOCK && blocks[i].shaded; y++) {
            const f32x8 own_fill = fill.middle->row[y], own_shade = shade.middle->row[y];
            f32x8 weights = (1 - own_shade) * (1 - own_shade), sum = own_fill * weights;
            EACH_SIDE (side) {
                const f32x8 bare = 1 - toward(&shade, side, y),
                            weight = bare * bare * blocks[i].walls->open[side].row[y];
                weights += weight;
                sum += weight * toward(&fill, side, y);
            }
            blocks[i].pressure.row[y] = own_fill + (ratio(sum, weights) - own_fill) * own_shade;
        }
    }
}

void KERNEL(sl_adopt_fill)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    const span own = job_blocks(fluid, job);
    for (block *block = &fluid->blocks.at[own.first]; block < &fluid->blocks.at[own.end]; block++) {
        for (int y = 0; y < BLOCK && block->shaded; y++) {
            block->fill.row[y] = block->pressure.row[y];
            block->liquid |= lane_bits(is_liquid(block->fill.row[y])) != 0;
        }
    }
}

// Across the surface the pressure falls to zero where the fill passes one half, not at the next cell's
// centre.
LANE_FUNCTION f32x8 face_yield(f32x8 passage, f32x8 fill_a, f32x8 fill_b, f32x8 density_a, f32x8 density_b)
{
    const f32x8 more = max8(fill_a, fill_b), fewer = min8(fill_a, fill_b);
    const f32x8 depth =
        choose(is_liquid(fewer), splat(1), max8(ratio(more - 0.5F, more - fewer), splat(NEAREST_SURFACE)));
    const f32x8 sum = density_a + density_b;
    const f32x8 density =
        choose(is_positive(min8(density_a, density_b)), sum * 0.5F, choose(is_positive(sum), sum, splat(1)));
    return only(is_liquid(more) & is_positive(passage), 1 / (density * depth));
}

void KERNEL(sl_find_yields)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    block *blocks = fluid->blocks.at;
    const span own = job_blocks(fluid, job);
    for (uint32_t i = own.first; i < own.end; i++) {
        block *block = &blocks[i];
        const cross fill = CROSS(blocks, i, fill), density = CROSS(blocks, i, density);
        const cached_pressure *last =
            block->liquid ? sl_find_cached_pressure(fluid->particles, block->key) : NULL;
        for (int y = 0; y < BLOCK; y++) {
            for (int axis = 0; axis < 2; axis++) {
                const side before = axis ? UP : LEFT;
                block->yield[axis].row[y] = face_yield(
                    passage(block->walls->open[before].row[y], block->cover[axis].row[y]), block->fill.row[y],
                    toward(&fill, before, y), block->density.row[y], toward(&density, before, y));
            }
            block->pressure.row[y] =
                last ? only(is_liquid(block->fill.row[y]), load8(&last->pressure[(size_t)y * BLOCK]))
                     : splat(0);
        }
    }
}

void KERNEL(sl_find_pushes)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    block *blocks = fluid->blocks.at;
    const span own = job_blocks(fluid, job);
    for (uint32_t i = own.first; i < own.end; i++) {
        block *block = &blocks[i];
        const cross pressure = CROSS(blocks, i, pressure);
        cached_pressure *cached = &fluid->next_pressure_cache.at[i - 1];
        *cached = (cached_pressure){.key = block->key};
        for (int y = 0; y < BLOCK; y++) {
            block->push[0].row[y] =
                block->yield[0].row[y] * (toward(&pressure, LEFT, y) - block->pressure.row[y]);
            block->push[1].row[y] =
                block->yield[1].row[y] * (toward(&pressure, UP, y) - block->pressure.row[y]);
            store8(&cached->pressure[(size_t)y * BLOCK], block->pressure.row[y]);
            cached->wet |= (uint64_t)lane_bits(is_liquid(block->fill.row[y])) << y * BLOCK;
        }
    }
}

// Particles just over the surface are in cells of air. Without the push of the liquid under them they would
// sink into it, and the surface would never be still.
void KERNEL(sl_spread_pushes)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    block *blocks = fluid->blocks.at;
    const span own = job_blocks(fluid, job);
    for (uint32_t i = own.first; i < own.end; i++) {
        for (int axis = 0; axis < 2; axis++) {
            const cross push = CROSS(blocks, i, push[axis]), yield = CROSS(blocks, i, yield[axis]);
            for (int y = 0; y < BLOCK; y++) {
                f32x8 sum = splat(0), count = splat(0);
                EACH_SIDE (side) {
                    const i32x8 known = is_positive(toward(&yield, side, y)) &
                                        is_positive(blocks[i].walls->open[side].row[y]);
                    sum += only(known, toward(&push, side, y));
                    count += only(known, splat(1));
                }
                blocks[i].spread[axis].row[y] =
                    choose(is_positive(yield.middle->row[y]), push.middle->row[y], ratio(sum, count));
            }
        }
    }
}
