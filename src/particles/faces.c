// The kernels that prepare the faces for the pressure solve.
#include "particles/faces.h"

#include "particles/prefetch.h"
#include "particles/stencil.h"
#include "particles/surface.h"

// In cells: the least distance from a liquid cell's centre to the surface. It bounds the face coefficients.
static const float MIN_SURFACE_DISTANCE = 0.1F;
// The weight of the two parallel faces beside a face. It is so small that it matters only where a face has no
// particles of its own, as in a bubble.
static const float BESIDE_WEIGHT = 1.0F / 512;

static void find_velocities(block *blocks, uint32_t index)
{
    const neighborhood volume[CORNERS] = {
        NEIGHBORHOOD(blocks, index, volume[TOP_LEFT]), NEIGHBORHOOD(blocks, index, volume[TOP_RIGHT]),
        NEIGHBORHOOD(blocks, index, volume[BOTTOM_LEFT]), NEIGHBORHOOD(blocks, index, volume[BOTTOM_RIGHT])};
    const neighborhood momentum[4] = {
        NEIGHBORHOOD(blocks, index, momentum[LEFT]), NEIGHBORHOOD(blocks, index, momentum[RIGHT]),
        NEIGHBORHOOD(blocks, index, momentum[UP]), NEIGHBORHOOD(blocks, index, momentum[DOWN])};
    prefetch_border(&momentum[LEFT], DOWN);
    for (int y = 0; y < BLOCK; y++) {
        PREFETCH_FIELDS(&blocks[index], velocity[0], liquid_fraction, y);
        const f32x8 weight_x =
            (volume[TOP_LEFT].middle->row[y] + volume[BOTTOM_LEFT].middle->row[y]) +
            (neighbor_row(&volume[TOP_RIGHT], LEFT, y) + neighbor_row(&volume[BOTTOM_RIGHT], LEFT, y));
        const f32x8 weight_y =
            (volume[TOP_LEFT].middle->row[y] + volume[TOP_RIGHT].middle->row[y]) +
            (neighbor_row(&volume[BOTTOM_LEFT], UP, y) + neighbor_row(&volume[BOTTOM_RIGHT], UP, y));
        const f32x8 beside_x =
            (neighbor_row(&volume[TOP_LEFT], UP, y) + neighbor_row(&volume[BOTTOM_LEFT], UP, y)) +
            (neighbor_row(&volume[TOP_LEFT], DOWN, y) + neighbor_row(&volume[BOTTOM_LEFT], DOWN, y));
        const f32x8 beside_y =
            (neighbor_row(&volume[TOP_LEFT], LEFT, y) + neighbor_row(&volume[TOP_RIGHT], LEFT, y)) +
            (neighbor_row(&volume[TOP_LEFT], RIGHT, y) + neighbor_row(&volume[TOP_RIGHT], RIGHT, y));
        blocks[index].velocity[0].row[y] =
            ratio(momentum[LEFT].middle->row[y] + neighbor_row(&momentum[RIGHT], LEFT, y) +
                      (neighbor_row(&momentum[LEFT], UP, y) + neighbor_row(&momentum[LEFT], DOWN, y)) *
                          BESIDE_WEIGHT,
                  weight_x + beside_x * BESIDE_WEIGHT);
        blocks[index].velocity[1].row[y] =
            ratio(momentum[UP].middle->row[y] + neighbor_row(&momentum[DOWN], UP, y) +
                      (neighbor_row(&momentum[UP], LEFT, y) + neighbor_row(&momentum[UP], RIGHT, y)) *
                          BESIDE_WEIGHT,
                  weight_y + beside_y * BESIDE_WEIGHT);
    }
}

void KERNEL(sl_find_face_velocities)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    const span own = job_blocks(fluid, job);
    for (uint32_t i = own.first; i < own.end; i++) {
        KERNEL(sl_find_liquid_cells)(fluid, &fluid->blocks.at[i]);
        find_velocities(fluid->blocks.at, i);
    }
}

// This is the ghost fluid method: the pressure falls to zero at the free surface, and not at the centre of
// the air cell beyond it.
LANE_FUNCTION f32x8 face_coefficient(f32x8 open_fraction, f32x8 fraction_a, f32x8 fraction_b, f32x8 density_a,
                                     f32x8 density_b)
{
    const f32x8 fuller = max8(fraction_a, fraction_b), emptier = min8(fraction_a, fraction_b);
    const f32x8 depth =
        choose(is_liquid(emptier), splat(1),
               max8(ratio(fuller - SURFACE_FRACTION, fuller - emptier), splat(MIN_SURFACE_DISTANCE)));
    const f32x8 sum = density_a + density_b;
    const f32x8 density =
        choose(is_positive(min8(density_a, density_b)), sum * 0.5F, choose(is_positive(sum), sum, splat(1)));
    return only(is_liquid(fuller) & is_positive(open_fraction), 1 / (density * depth));
}

void KERNEL(sl_find_coefficients)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    block *blocks = fluid->blocks.at;
    const span own = job_blocks(fluid, job);
    for (uint32_t i = own.first; i < own.end; i++) {
        block *block = &blocks[i];
        const neighborhood liquid_fraction = NEIGHBORHOOD(blocks, i, liquid_fraction),
                           density = NEIGHBORHOOD(blocks, i, density);
        fluid->order.at[i - 1].value = block->liquid;
        const cached_pressure *last = block->liquid ? block->last : NULL;
        prefetch_links(block);
        const walls *later = later_walls(fluid, block);
        for (int y = 0; y < BLOCK; y++) {
            prefetch_walls(later->open, y);
            PREFETCH_FIELDS(block, coefficient[0], coefficient[1], y);
            prefetch_row(&block->liquid_fraction, y);
            PREFETCH_FIELDS(block, density, pressure, y);
            for (int axis = 0; axis < 2; axis++) {
                const side before = axis ? UP : LEFT;
                block->coefficient[axis].row[y] =
                    face_coefficient(open_fraction(block->walls->open[before].row[y],
                                                   block->cover->face_solid_fraction[axis].row[y]),
                                     block->liquid_fraction.row[y], neighbor_row(&liquid_fraction, before, y),
                                     block->density.row[y], neighbor_row(&density, before, y));
            }
            block->pressure.row[y] = last ? only(is_liquid(block->liquid_fraction.row[y]),
                                                 load8(&last->pressure[(size_t)y * BLOCK]))
                                          : splat(0);
        }
    }
}
