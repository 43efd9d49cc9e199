// The kernel that finds how much of each cell and face the bodies cover.
#include "particles/rasterize.h"

#include "particles/stencil.h"

// In cells squared: what the fading edge adds to a disc's squared radius.
static const float EDGE_AREA = 1.0F / 12;
// In cells squared. A smaller disc could fall between the points at which it is sampled.
static const float MIN_SQUARED_RADIUS = 0.5F;

// A body's disc, measured in cells, with an edge that fades over one cell. A disc smaller than a cell is made
// wider and fainter, so that it keeps its area.
typedef struct soft_disc {
    vec center;
    float radius, opacity;
} soft_disc;

static soft_disc disc_of(const fluid *fluid, const collider *body, box pixels)
{
    const float per_px = 1 / (float)fluid->width;
    const float squared_radius = square(body->radius * per_px),
                core = max_f(squared_radius - EDGE_AREA, MIN_SQUARED_RADIUS);
    return (soft_disc){vec_scale(position_sub(body->at, pixel_corner((cell){pixels.x0, pixels.y0})), per_px),
                       sqrtf(core), min_f(squared_radius / (core + EDGE_AREA), 1)};
}

// Samples the disc at eight points that are one cell apart, from (x, y) rightward.
LANE_FUNCTION f32x8 sample_disc(const soft_disc *disc, float x, float y)
{
    const f32x8 dx = (f32x8){0, 1, 2, 3, 4, 5, 6, 7} + (x - disc->center.x);
    return clamp8(disc->radius + 0.5F - sqrt8(dx * dx + square(y - disc->center.y)), splat(0), splat(1)) *
           disc->opacity;
}

// Adds a body to the solid fractions of a block's faces and cells, and lists the cells on its boundary.
static void rasterize_body(const fluid *fluid, workspace *space, uint32_t index, const collider *body)
{
    block *block = &fluid->blocks.at[index];
    const soft_disc disc = disc_of(fluid, body, block_pixels(fluid, block->key));
    const int32_t top = max_i(floor_i(disc.center.y - disc.radius - 1), 0);
    const int32_t bottom = min_i(floor_i(disc.center.y + disc.radius + 1), BLOCK - 1);
    for (int32_t y = top; y <= bottom; y++) {
        const float middle = (float)y + 0.5F;
        const f32x8 face_fractions[4] = {sample_disc(&disc, 0, middle), sample_disc(&disc, 1, middle),
                                         sample_disc(&disc, 0.5F, (float)y),
                                         sample_disc(&disc, 0.5F, (float)y + 1)};
        block->face_solid_fraction[0].row[y] =
            min8(block->face_solid_fraction[0].row[y] + face_fractions[LEFT], splat(1));
        block->face_solid_fraction[1].row[y] =
            min8(block->face_solid_fraction[1].row[y] + face_fractions[UP], splat(1));
        block->solid_fraction.row[y] =
            min8(block->solid_fraction.row[y] + sample_disc(&disc, 0.5F, middle), splat(1));

        const f32x8 out_x = face_fractions[RIGHT] * block->walls->open[RIGHT].row[y] -
                            face_fractions[LEFT] * block->walls->open[LEFT].row[y];
        const f32x8 out_y = face_fractions[DOWN] * block->walls->open[DOWN].row[y] -
                            face_fractions[UP] * block->walls->open[UP].row[y];
        block->body_divergence.row[y] += out_x * body->velocity.x + out_y * body->velocity.y;
        EACH_BIT (x, lane_bits(is_positive(abs8(out_x) + abs8(out_y)))) {
            const boundary_cell boundary = {
                {out_x[x], out_y[x]}, body->inverse_mass, body->slot, index, (uint32_t)(y * BLOCK + x)};
            (void)ARRAY_PUSH(fluid->heap, space->boundary_cells, boundary);
        }
    }
}

void KERNEL(sl_rasterize_bodies)(const fluid *fluid, workspace *space, uint32_t index)
{
    block *block = &fluid->blocks.at[index];
    block->face_solid_fraction[0] = block->face_solid_fraction[1] = block->solid_fraction =
        block->body_divergence = (field){0};
    space->colliders.count = 0;
    if (fluid->colliders.find)
        fluid->colliders.find(fluid->colliders.context,
                              box_grow(block_pixels(fluid, block->key), 2 * fluid->width), &space->colliders);
    block->has_bodies = space->colliders.count > 0;
    for (uint32_t i = 0; i < space->colliders.count; i++)
        rasterize_body(fluid, space, index, &space->colliders.at[i]);
}
