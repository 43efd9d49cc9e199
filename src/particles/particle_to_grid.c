// The kernel that sums the particles into their cells.
#include "particles/particle_to_grid.h"

#include "particles/cell_materials.h"
#include "particles/particle_lanes.h"
#include "particles/prefetch.h"
#include "particles/rasterize.h"
#include "particles/stencil.h"
#include "particles/walls.h"

// A particle gives each face of its cell at least this weight, so that every one of them has a velocity.
static const float MIN_WEIGHT = 1.0F / 256;

// The sums of one cell: its volume at the four corners, and its momentum on the four sides.
typedef union cell_sums {
    f32x8 all;
    struct {
        f32x4 volume, momentum;
    };
} cell_sums;

// Transposes four of the sums of each of eight cells into row `y` of four fields.
LANE_FUNCTION void store_row(field fields[4], size_t y, const cell_sums *sums, size_t offset)
{
    const void *const cells[LANES] = {&sums[0], &sums[1], &sums[2], &sums[3],
                                      &sums[4], &sums[5], &sums[6], &sums[7]};
    const quad rows = gather_quad_at(cells, offset);
    fields[0].row[y] = rows.x;
    fields[1].row[y] = rows.y;
    fields[2].row[y] = rows.z;
    fields[3].row[y] = rows.w;
}

// Adds eight particles to their cells. Each lane of the two quads is one particle's part.
LANE_FUNCTION void add_to_cells(cell_sums *sums, const particle_payload *payloads, quad volumes, quad momenta)
{
    const quad v = transpose_halves(volumes), m = transpose_halves(momenta);
    const f32x8 volume[4] = {v.x, v.y, v.z, v.w}, momentum[4] = {m.x, m.y, m.z, m.w};
#pragma GCC unroll 4
    for (int i = 0; i < LANES / 2; i++) {
        sums[payloads[i].cell & CELL_INDEX].all += join(low_half(volume[i]), low_half(momentum[i]));
        sums[payloads[i + LANES / 2].cell & CELL_INDEX].all +=
            join(high_half(volume[i]), high_half(momentum[i]));
    }
}

// The lanes past the block's last particle add zeros, to whichever cells they name.
static void sum_particles(const fluid *fluid, const block *block, cell_sums *restrict sums)
{
    const particle_motion *motions = fluid->particles->motions.at;
    const particle_payload *payloads = fluid->particles->payloads.at;
    const box pixels = block_pixels(fluid, block->key);
    const float per_unit = 1 / (float)(fluid->width * PARTICLE_ONE),
                per_pixel = 1 / (float)(fluid->width * fluid->width);
    const f32x8 min = splat(MIN_WEIGHT), max = splat(1 - MIN_WEIGHT);
    for (uint32_t first = block->particles.first, end = block->particles.end; first < end; first += LANES) {
        prefetch_particles(fluid->particles, first);
        const motion_lanes motion = load_motions(&motions[first]);
        const i32x8 tags = load_tags(&payloads[first]), cells = tag_cell(tags);
        const i32x8 is_counted = less_i((i32x8){0, 1, 2, 3, 4, 5, 6, 7}, splat_i((int32_t)(end - first))) &
                                 less_i(cells, splat_i(CELLS));
        const f32x8 volume = only(is_counted, to_float(tag_pixels(tags)) * per_pixel);
        const f32x8 x =
            clamp8(offset_in_cell(motion.x & is_counted, pixels.x0, cell_column(cells), per_unit), min, max);
        const f32x8 y =
            clamp8(offset_in_cell(motion.y & is_counted, pixels.y0, cell_row(cells), per_unit), min, max);
        const f32x8 right = volume * x, left = volume - right, down = volume * y, up = volume - down;
        const f32x8 vx = only(is_counted, motion.velocity_x), vy = only(is_counted, motion.velocity_y);
        add_to_cells(sums, &payloads[first], (quad){left - left * y, right - right * y, left * y, right * y},
                     (quad){left * vx, right * vx, up * vy, down * vy});
    }
}

static void find_mixed_densities(const fluid *fluid, block *block)
{
    const particle_payload *payloads = fluid->particles->payloads.at;
    field mass = {0}, pixels = {0};
    for (uint32_t i = block->particles.first; i < block->particles.end; i++) {
        const particle_payload own = payloads[i];
        if (own.cell <= CELL_INDEX) {
            mass.at[own.cell] += (float)own.pixels * fluid->materials.of[own.material].density;
            pixels.at[own.cell] += (float)own.pixels;
        }
    }
    for (int y = 0; y < BLOCK; y++)
        block->density.row[y] = ratio(mass.row[y], pixels.row[y]);
}

static void transfer_particles(const fluid *fluid, block *block)
{
    cell_sums sums[CELLS];
    for (int i = 0; i < CELLS; i++)
        sums[i].all = splat(0);
    prefetch_links(block);
    sum_particles(fluid, block, sums);
    const f32x8 density = splat(fluid->materials.of[block->material].density);
    i32x8 has_liquid = {0};
    for (size_t y = 0; y < BLOCK; y++) {
        PREFETCH_FIELDS(block, volume[0], momentum[DOWN], (int)y);
        PREFETCH_FIELDS(block, particle_volume, density, (int)y);
        store_row(block->volume, y, &sums[y * BLOCK], offsetof(cell_sums, volume));
        store_row(block->momentum, y, &sums[y * BLOCK], offsetof(cell_sums, momentum));
        const field *volume = block->volume;
        block->particle_volume.row[y] = (volume[TOP_LEFT].row[y] + volume[TOP_RIGHT].row[y]) +
                                        (volume[BOTTOM_LEFT].row[y] + volume[BOTTOM_RIGHT].row[y]);
        has_liquid |= is_positive(block->particle_volume.row[y]);
        block->density.row[y] = only(is_positive(block->particle_volume.row[y]), density);
    }
    if (block->material == SILT_AIR && lane_bits(has_liquid)) {
        find_mixed_densities(fluid, block);
        sl_name_cell_materials(fluid, block);
    } else {
        memset(block->materials, lane_bits(has_liquid) ? block->material : SILT_AIR, sizeof block->materials);
    }
}

void KERNEL(sl_particles_to_grid)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    workspace *space = &fluid->workspaces.at[job];
    space->boundary_rows.count = space->patches.count = 0;
    space->has_bodies = space->refused = false;
    const span own = job_blocks(fluid, job);
    for (uint32_t i = own.first; i < own.end; i++) {
        block *block = &fluid->blocks.at[i];
        if (block->walls != &fluid->open_walls)
            KERNEL(sl_update_walls)(fluid, block->key, block->walls);
        transfer_particles(fluid, block);
        KERNEL(sl_rasterize_bodies)(fluid, space, i);
    }
}
