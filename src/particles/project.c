// The kernels that turn the pressure into changes of velocity.
#include "particles/project.h"

#include "particles/cell_materials.h"
#include "particles/prefetch.h"
#include "particles/stencil.h"

void KERNEL(sl_apply_pressure)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    block *blocks = fluid->blocks.at;
    const span own = job_blocks(fluid, job);
    for (uint32_t i = own.first; i < own.end; i++) {
        block *block = &blocks[i];
        const neighborhood pressure = NEIGHBORHOOD(blocks, i, pressure);
        cached_pressure *cached = &fluid->next_pressure_cache.at[i - 1];
        const cached_pressure *last = block->last;
        *cached = (cached_pressure){.key = block->key};
        if (last) {
            cached->drift = last->drift;
            cached->calm_seconds = last->calm_seconds;
        }
        prefetch_links(block);
        for (int y = 0; y < BLOCK; y++) {
            PREFETCH_FIELDS(block, coefficient[0], velocity_change[1], y);
            prefetch_row(&block->liquid_fraction, y);
            prefetch_row(&block->pressure, y);
            block->velocity_change[0].row[y] =
                block->coefficient[0].row[y] * (neighbor_row(&pressure, LEFT, y) - block->pressure.row[y]);
            block->velocity_change[1].row[y] =
                block->coefficient[1].row[y] * (neighbor_row(&pressure, UP, y) - block->pressure.row[y]);
            store8(&cached->pressure[(size_t)y * BLOCK], block->pressure.row[y]);
            cached->wet |= (uint64_t)lane_bits(is_liquid(block->liquid_fraction.row[y])) << y * BLOCK;
        }
        memcpy(cached->materials, block->materials, sizeof cached->materials);
        EACH_BIT (cell, block->materials[0] == SILT_AIR ? cached->wet : 0)
            cached->materials[cell] = (uint8_t)sl_wet_cell_material(fluid, i, (uint32_t)cell);
    }
}

static bool has_particles(const block *block)
{
    return block->particles.first < block->particles.end;
}

// Particles just above the surface are in air cells. Without the pressure of the liquid under them they would
// sink into it, and the surface would never be still.
void KERNEL(sl_extrapolate_changes)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    block *blocks = fluid->blocks.at;
    const span own = job_blocks(fluid, job);
    for (uint32_t i = own.first; i < own.end; i++) {
        // Only the particles of the block itself and of those before it read its faces.
        if (!has_particles(&blocks[i]) && !has_particles(&blocks[blocks[i].neighbors[LEFT]]) &&
            !has_particles(&blocks[blocks[i].neighbors[UP]]))
            continue;
        const walls *later = later_walls(fluid, &blocks[i]);
        for (int axis = 0; axis < 2; axis++) {
            const neighborhood velocity_change = NEIGHBORHOOD(blocks, i, velocity_change[axis]),
                               coefficient = NEIGHBORHOOD(blocks, i, coefficient[axis]);
            for (int y = 0; y < BLOCK; y++) {
                prefetch_walls(later->open, y);
                prefetch_row(coefficient.middle, y);
                prefetch_row(velocity_change.middle, y);
                prefetch_row(&blocks[i].extrapolated_change[axis], y);
                const i32x8 solved = is_positive(coefficient.middle->row[y]);
                f32x8 *extrapolated = &blocks[i].extrapolated_change[axis].row[y];
                *extrapolated = velocity_change.middle->row[y];
                if (!lane_bits(~solved))
                    continue;
                f32x8 sum = splat(0), count = splat(0);
                EACH_SIDE (side) {
                    const i32x8 known = is_positive(neighbor_row(&coefficient, side, y)) &
                                        is_positive(blocks[i].walls->open[side].row[y]);
                    sum += only(known, neighbor_row(&velocity_change, side, y));
                    count += only(known, splat(1));
                }
                *extrapolated = choose(solved, *extrapolated, ratio(sum, count));
            }
        }
    }
}
