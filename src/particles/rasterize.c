// The kernel that merges the bodies' masks into the grid, and finds the flow that their motion causes.
#include "particles/rasterize.h"

#include "particles/stencil.h"

// Beyond this covered fraction a face closes twice as fast, if a tight body is on it.
static const float SEALING_FRACTION = 0.75F;

// Porous bodies that share a face close no more of it than this, so that liquid seeps through a heap.
static const float MAX_HEAP_FRACTION = 0.65F;

// Returns how much of a face is covered once a porous body is added.
LANE_FUNCTION f32x8 cover_loosely(f32x8 before, f32x8 own)
{
    return max8(min8(before + own, splat(MAX_HEAP_FRACTION)), max8(before, own));
}

// Returns how much of a face's open part is covered once a tight body is added. No particle can pass where
// such a body touches a wall or another body. If the grid leaked there, particles would be packed into the
// corner for ever. So the body is taken to lie in the part that the terrain leaves open, and a face that is
// nearly closed is sealed.
LANE_FUNCTION f32x8 cover_tightly(f32x8 before, f32x8 own, f32x8 open)
{
    const f32x8 sum = before + ratio(own, open);
    return min8(sum + only(is_positive(own), max8(sum - SEALING_FRACTION, splat(0))), splat(1));
}

// Adds one row of a body's mask to the row that holds all the bodies so far, and lists its boundary cells.
// `offset` runs from the body's centre to the centre of the row's first cell. Returns false if memory runs
// out.
static bool add_row(const fluid *fluid, workspace *space, block *block, const collider *body, uint32_t y,
                    vec offset, const mask_row *own, mask_row *all)
{
    f32x8 open[4];
    EACH_SIDE (side) {
        // Where bodies overlap, the later one gets only what is left, or that part would push liquid twice.
        const f32x8 before = all->faces[side], unwalled = block->walls->open[side].row[y];
        all->faces[side] = body->porous ? cover_loosely(before, own->faces[side])
                                        : cover_tightly(before, own->faces[side], unwalled);
        open[side] = (all->faces[side] - before) * unwalled;
    }
    all->cells = min8(all->cells + own->cells, splat(1));

    const f32x8 out_x = open[RIGHT] - open[LEFT], out_y = open[DOWN] - open[UP];
    const f32x8 arm_x = (f32x8){0, 1, 2, 3, 4, 5, 6, 7} * (float)fluid->width + offset.x;
    const f32x8 out_turning = out_y * arm_x - out_x * offset.y;
    block->body_divergence.row[y] +=
        out_x * body->velocity.x + out_y * body->velocity.y + out_turning * body->spin;
    if (body->fixed)
        return true;
    if (!ARRAY_RESERVE(fluid->heap, space->boundary_cells, space->boundary_cells.count + BLOCK))
        return false;
    EACH_BIT (x, lane_bits(is_positive(abs8(out_x) + abs8(out_y))))
        space->boundary_cells.at[space->boundary_cells.count++] =
            (boundary_cell){{{out_x[x], out_y[x]}, out_turning[x]}, y * BLOCK + (uint32_t)x};
    return true;
}

// Returns false if memory runs out.
static bool add_body(const fluid *fluid, workspace *space, uint32_t index, const collider *body,
                     mask_row all[BLOCK])
{
    block *block = &fluid->blocks.at[index];
    const box pixels = block_pixels(fluid, block->key);
    const vec corner = position_sub(pixel_corner((cell){pixels.x0, pixels.y0}), body->at);
    const float width = (float)fluid->width;
    mask_row own[BLOCK];
    const span rows = body->geometry->rasterize(body, corner, width, own);
    const uint32_t first = space->boundary_cells.count;
    for (uint32_t y = rows.first; y < rows.end; y++)
        if (!add_row(fluid, space, block, body, y,
                     vec_add_scaled(corner, (vec){0.5F, (float)y + 0.5F}, width), &own[y], &all[y]))
            return false;
    block->has_bodies |= rows.first < rows.end;
    const boundary_patch patch = {.cells = {first, space->boundary_cells.count},
                                  .block = index,
                                  .slot = body->slot,
                                  .inverse_mass = body->inverse_mass,
                                  .inverse_inertia = body->inverse_inertia};
    return patch.cells.first == patch.cells.end || ARRAY_PUSH(fluid->heap, space->patches, patch);
}

void KERNEL(sl_rasterize_bodies)(const fluid *fluid, workspace *space, uint32_t index)
{
    block *block = &fluid->blocks.at[index];
    block->face_solid_fraction[0] = block->face_solid_fraction[1] = block->solid_fraction =
        block->body_divergence = (field){0};
    block->has_bodies = false;
    block->patches = (span){space->patches.count, space->patches.count};
    space->colliders.count = 0;
    if (fluid->colliders.find)
        space->refused |= !fluid->colliders.find(
            &fluid->colliders, box_grow(block_pixels(fluid, block->key), MASK_REACH * fluid->width),
            &space->colliders);
    if (space->colliders.count == 0)
        return;

    mask_row all[BLOCK] = {0};
    for (uint32_t i = 0; i < space->colliders.count; i++)
        space->refused |= !add_body(fluid, space, index, &space->colliders.at[i], all);
    for (int y = 0; y < BLOCK; y++) {
        block->face_solid_fraction[0].row[y] = all[y].faces[LEFT];
        block->face_solid_fraction[1].row[y] = all[y].faces[UP];
        block->solid_fraction.row[y] = all[y].cells;
    }
    block->patches.end = space->patches.count;
    space->has_bodies |= block->has_bodies;
}
