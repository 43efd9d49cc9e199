// From the particles and the bodies to the cells: a kernel.
#include "particles/walls.h"

// A particle never gives a face no weight at all, so each face of its cell has a velocity.
static const float LEAST_WEIGHT = 1.0F / 256;

static void gather_particles(const fluid *fluid, block *block)
{
    f32x4 volumes[CELLS] = {0}, momenta[CELLS] = {0};
    block->mass = (field){0};
    const particle_motion *motions = fluid->particles->motions.at;
    const particle_payload *payloads = fluid->particles->payloads.at;
    const box pixels = block_pixels(fluid, block->key);
    const float per_unit = 1 / (float)(fluid->width * PARTICLE_ONE),
                per_pixel = 1 / (float)(fluid->width * fluid->width);

    for (uint32_t first = block->particles.first; first < block->particles.end; first += LANES) {
        const uint32_t count = min_u(block->particles.end - first, LANES);
        const quad motion = load_quad(&motions[first]);
        const i32x8 payload = load_tags(&payloads[first]), cells = tag_cell(payload) & CELL_INDEX;
        const i32x8 counts = lane_mask((1U << count) - 1) & is_zero_i(tag_cell(payload) & ~CELL_INDEX);
        const f32x8 volume = only(counts, to_float(tag_pixels(payload)) * per_pixel);
        const f32x8 min = splat(LEAST_WEIGHT), max = splat(1 - LEAST_WEIGHT);
        const f32x8 x = clamp8(to_float(((i32x8)motion.x & counts) - pixels.x0 * PARTICLE_ONE) * per_unit -
                                   to_float(cells & 7),
                               min, max);
        const f32x8 y = clamp8(to_float(((i32x8)motion.y & counts) - pixels.y0 * PARTICLE_ONE) * per_unit -
                                   to_float(cells >> 3),
                               min, max);
        const f32x8 right = volume * x, left = volume - right, down = volume * y, up = volume - down;
        const f32x8 vx = only(counts, motion.z), vy = only(counts, motion.w);

        f32x4 shares[LANES], carried[LANES];
        store_quad(shares, (quad){left - left * y, right - right * y, left * y, right * y});
        store_quad(carried, (quad){left * vx, right * vx, up * vy, down * vy});
        for (uint32_t lane = 0; lane < count; lane++) {
            const particle_payload own = payloads[first + lane];
            volumes[own.cell & CELL_INDEX] += shares[lane];
            momenta[own.cell & CELL_INDEX] += carried[lane];
            block->mass.at[own.cell & CELL_INDEX] += volume[lane] * fluid->substances[own.material].density;
        }
    }

    for (size_t y = 0; y < BLOCK; y++) {
        const quad volume = load_quad(&volumes[y * BLOCK]), momentum = load_quad(&momenta[y * BLOCK]);
        block->volume[0].row[y] = volume.x, block->volume[1].row[y] = volume.y;
        block->volume[2].row[y] = volume.z, block->volume[3].row[y] = volume.w;
        block->momentum[LEFT].row[y] = momentum.x, block->momentum[RIGHT].row[y] = momentum.y;
        block->momentum[UP].row[y] = momentum.z, block->momentum[DOWN].row[y] = momentum.w;
        block->crowding.row[y] = (volume.x + volume.y) + (volume.z + volume.w);
        block->density.row[y] = ratio(block->mass.row[y], block->crowding.row[y]);
    }
}

// A body's disc in cells, with an edge one cell wide. One smaller than a cell is spread thin, keeping its
// area.
typedef struct blur {
    vec center;
    float radius, strength;
} blur;

static blur blur_of(const fluid *fluid, const collider *body, box pixels)
{
    const float per_px = 1 / (float)fluid->width, edge_area = 1.0F / 12;
    const float wanted = square(body->radius * per_px), core = max_f(wanted - edge_area, 0.5F);
    return (blur){vec_scale(position_sub(body->at, pixel_corner((cell){pixels.x0, pixels.y0})), per_px),
                  sqrtf(core), min_f(wanted / (core + edge_area), 1)};
}

// At a row of eight points, from (x, y) on.
LANE_FUNCTION f32x8 blur_at(const blur *blur, float x, float y)
{
    const f32x8 dx = (f32x8){0, 1, 2, 3, 4, 5, 6, 7} + (x - blur->center.x);
    return clamp8(blur->radius + 0.5F - sqrt8(dx * dx + square(y - blur->center.y)), splat(0), splat(1)) *
           blur->strength;
}

// Covers the block's faces and cells with a body, and notes the cells on its rim.
static void cover_with(const fluid *fluid, workspace *space, uint32_t index, const collider *body)
{
    block *block = &fluid->blocks.at[index];
    const blur blur = blur_of(fluid, body, block_pixels(fluid, block->key));
    const int32_t top = max_i(floor_i(blur.center.y - blur.radius - 1), 0);
    const int32_t bottom = min_i(floor_i(blur.center.y + blur.radius + 1), BLOCK - 1);
    for (int32_t y = top; y <= bottom; y++) {
        const float middle = (float)y + 0.5F;
        const f32x8 covers[4] = {blur_at(&blur, 0, middle), blur_at(&blur, 1, middle),
                                 blur_at(&blur, 0.5F, (float)y), blur_at(&blur, 0.5F, (float)y + 1)};
        block->cover[0].row[y] = min8(block->cover[0].row[y] + covers[LEFT], splat(1));
        block->cover[1].row[y] = min8(block->cover[1].row[y] + covers[UP], splat(1));
        block->shade.row[y] = min8(block->shade.row[y] + blur_at(&blur, 0.5F, middle), splat(1));

        const f32x8 out_x =
            covers[RIGHT] * block->walls->open[RIGHT].row[y] - covers[LEFT] * block->walls->open[LEFT].row[y];
        const f32x8 out_y =
            covers[DOWN] * block->walls->open[DOWN].row[y] - covers[UP] * block->walls->open[UP].row[y];
        block->source.row[y] += out_x * body->velocity.x + out_y * body->velocity.y;
        EACH_BIT (x, lane_bits(is_positive(abs8(out_x) + abs8(out_y)))) {
            const body_coupling rim = {
                {out_x[x], out_y[x]}, body->inverse_mass, body->slot, index, (uint32_t)(y * BLOCK + x)};
            (void)ARRAY_PUSH(fluid->heap, space->couplings, rim);
        }
    }
}

static void gather_bodies(const fluid *fluid, workspace *space, uint32_t index)
{
    block *block = &fluid->blocks.at[index];
    block->cover[0] = block->cover[1] = block->shade = block->source = (field){0};
    space->colliders.count = 0;
    if (fluid->source.find)
        fluid->source.find(fluid->source.context, box_grow(block_pixels(fluid, block->key), 2 * fluid->width),
                           &space->colliders);
    block->shaded = space->colliders.count > 0;
    for (uint32_t i = 0; i < space->colliders.count; i++)
        cover_with(fluid, space, index, &space->colliders.at[i]);
}

void KERNEL(sl_particles_to_grid)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    workspace *space = &fluid->workspaces.at[job];
    space->couplings.count = 0;
    const span own = job_blocks(fluid, job);
    for (uint32_t i = own.first; i < own.end; i++) {
        block *block = &fluid->blocks.at[i];
        if (block->walls != &fluid->open_walls)
            sl_update_walls(fluid, block->key, block->walls);
        gather_particles(fluid, block);
        gather_bodies(fluid, space, i);
    }
}
