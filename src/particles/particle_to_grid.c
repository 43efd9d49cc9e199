// The kernel that sums the particles into their cells.
#include "particles/particle_to_grid.h"

#include "particles/cell_materials.h"
#include "particles/particle_lanes.h"
#include "particles/rasterize.h"
#include "particles/stencil.h"
#include "particles/walls.h"

// A particle gives each face of its cell at least this weight, so that every one of them has a velocity.
static const float MIN_WEIGHT = 1.0F / 256;

// Transposes the four sums of each of eight cells into row `y` of four fields.
LANE_FUNCTION void store_row(field fields[4], size_t y, const f32x4 *sums)
{
    const quad rows = load_quad(sums);
    fields[0].row[y] = rows.x;
    fields[1].row[y] = rows.y;
    fields[2].row[y] = rows.z;
    fields[3].row[y] = rows.w;
}

static void transfer_particles(const fluid *fluid, block *block)
{
    f32x4 volumes[CELLS] = {0}, momenta[CELLS] = {0};
    block->mass = (field){0};
    const particle_motion *motions = fluid->particles->motions.at;
    const particle_payload *payloads = fluid->particles->payloads.at;
    const box pixels = block_pixels(fluid, block->key);
    const float per_unit = 1 / (float)(fluid->width * PARTICLE_ONE),
                per_pixel = 1 / (float)(fluid->width * fluid->width);
    const bool any = block->particles.first < block->particles.end;
    const int32_t first_material = any ? payloads[block->particles.first].material : SILT_AIR;
    i32x8 has_first = {0}, has_other = {0};

    for (uint32_t first = block->particles.first; first < block->particles.end; first += LANES) {
        const uint32_t count = min_u(block->particles.end - first, LANES);
        const motion_lanes motion = load_motions(&motions[first]);
        const i32x8 payload = load_tags(&payloads[first]), cells = tag_cell(payload) & CELL_INDEX;
        const i32x8 is_counted = lane_mask((1U << count) - 1) & is_zero_i(tag_cell(payload) & ~CELL_INDEX);
        const i32x8 is_first = is_zero_i(tag_material(payload) ^ first_material);
        has_first |= is_counted & is_first;
        has_other |= is_counted & ~is_first;
        const f32x8 volume = only(is_counted, to_float(tag_pixels(payload)) * per_pixel);
        const f32x8 min = splat(MIN_WEIGHT), max = splat(1 - MIN_WEIGHT);
        const f32x8 x =
            clamp8(offset_in_cell(motion.x & is_counted, pixels.x0, cell_column(cells), per_unit), min, max);
        const f32x8 y =
            clamp8(offset_in_cell(motion.y & is_counted, pixels.y0, cell_row(cells), per_unit), min, max);
        const f32x8 right = volume * x, left = volume - right, down = volume * y, up = volume - down;
        const f32x8 vx = only(is_counted, motion.velocity_x), vy = only(is_counted, motion.velocity_y);

        f32x4 corner_volumes[LANES], face_momenta[LANES];
        store_quad(corner_volumes, (quad){left - left * y, right - right * y, left * y, right * y});
        store_quad(face_momenta, (quad){left * vx, right * vx, up * vy, down * vy});
        for (uint32_t lane = 0; lane < count; lane++) {
            const particle_payload own = payloads[first + lane];
            volumes[own.cell & CELL_INDEX] += corner_volumes[lane];
            momenta[own.cell & CELL_INDEX] += face_momenta[lane];
            block->mass.at[own.cell & CELL_INDEX] += volume[lane] * fluid->materials.of[own.material].density;
        }
    }

    if (lane_bits(has_other))
        sl_name_cell_materials(fluid, block);
    else
        memset(block->materials, lane_bits(has_first) ? first_material : SILT_AIR, sizeof block->materials);

    for (size_t y = 0; y < BLOCK; y++) {
        store_row(block->volume, y, &volumes[y * BLOCK]);
        store_row(block->momentum, y, &momenta[y * BLOCK]);
        const field *volume = block->volume;
        block->particle_volume.row[y] = (volume[TOP_LEFT].row[y] + volume[TOP_RIGHT].row[y]) +
                                        (volume[BOTTOM_LEFT].row[y] + volume[BOTTOM_RIGHT].row[y]);
        block->density.row[y] = ratio(block->mass.row[y], block->particle_volume.row[y]);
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
            sl_update_walls(fluid, block->key, block->walls);
        transfer_particles(fluid, block);
        KERNEL(sl_rasterize_bodies)(fluid, space, i);
    }
}
