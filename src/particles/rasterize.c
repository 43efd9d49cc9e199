// The kernel that merges the bodies' masks into the grid, and finds the flow that their motion causes.
#include "particles/rasterize.h"

#include "particles/body_pressure.h"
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

// Adds one row of a body's mask to the row that holds all the bodies so far, and returns its boundary.
LANE_FUNCTION boundary_row add_row(block *block, bool porous, float mobility, uint32_t y, const mask_row *own,
                                   mask_row *all)
{
    f32x8 open[4];
    EACH_SIDE (side) {
        // Where bodies overlap, the later one gets only what is left, or that part would push liquid twice.
        const f32x8 before = all->faces[side], unwalled = block->walls->open[side].row[y];
        all->faces[side] = porous ? cover_loosely(before, own->faces[side])
                                  : cover_tightly(before, own->faces[side], unwalled);
        open[side] = (all->faces[side] - before) * unwalled;
        block->own_cover.mobile_fraction[side].row[y] += open[side] * mobility;
    }
    all->cells = min8(all->cells + own->cells, splat(1));
    return (boundary_row){open[RIGHT] - open[LEFT], open[DOWN] - open[UP]};
}

// The workspace must have room for a patch and its rows.
static void add_body(const fluid *fluid, workspace *space, uint32_t index, const collider *body,
                     mask_row all[BLOCK])
{
    block *block = &fluid->blocks.at[index];
    const box pixels = block_pixels(fluid, block->key);
    const vec corner = position_sub(pixel_corner((cell){pixels.x0, pixels.y0}), body->at);
    const float width = (float)fluid->width;
    mask_row own[BLOCK];
    const span rows = body->geometry->rasterize(body, corner, width, own);
    const vec offset = vec_add(corner, (vec){width / 2, width / 2});
    const f32x8 velocity_y = body->velocity.y + column_offsets(offset, width) * body->spin;
    boundary_row *boundary = &space->boundary_rows.at[space->boundary_rows.count];
    // A pebble gives way to pressure much as water does, or less if it is denser.
    const float mobility = body->porous ? min_f(PI * square(body->extent) * body->inverse_mass, 1) : 0;
    block->has_pebbles |= mobility > 0;
    f32x8 length = splat(0);
    for (uint32_t y = rows.first; y < rows.end; y++) {
        const boundary_row row = add_row(block, body->porous, mobility, y, &own[y], &all[y]);
        const float velocity_x = body->velocity.x - (offset.y + (float)y * width) * body->spin;
        block->own_cover.divergence.row[y] += row.outflow_x * velocity_x + row.outflow_y * velocity_y;
        length += boundary_length(row);
        *boundary++ = row;
    }
    block->has_bodies |= rows.first < rows.end;
    if (body->fixed || !lane_bits(is_positive(length)))
        return;
    space->boundary_rows.count += rows.end - rows.first;
    space->patches.at[space->patches.count++] = (boundary_patch){.rows = rows,
                                                                 .offset = offset,
                                                                 .block = index,
                                                                 .slot = body->slot,
                                                                 .inverse_mass = body->inverse_mass,
                                                                 .inverse_inertia = body->inverse_inertia};
}

static bool reserve_patch(heap *heap, workspace *space)
{
    return ARRAY_RESERVE(heap, space->patches, space->patches.count + 1) &&
           ARRAY_RESERVE(heap, space->boundary_rows, space->boundary_rows.count + BLOCK);
}

void KERNEL(sl_rasterize_bodies)(const fluid *fluid, workspace *space, uint32_t index)
{
    block *block = &fluid->blocks.at[index];
    block->cover = &fluid->no_cover;
    block->has_bodies = block->has_pebbles = false;
    block->patches = (span){space->patches.count, space->patches.count};
    space->colliders.count = 0;
    if (fluid->colliders.find)
        space->refused |= !fluid->colliders.find(&fluid->colliders, block_pixels(fluid, block->key),
                                                 &space->colliders, NULL);
    if (space->colliders.count == 0)
        return;

    body_cover *cover = &block->own_cover;
    block->cover = cover;
    memset(&cover->divergence, 0, sizeof cover->divergence);
    memset(cover->mobile_fraction, 0, sizeof cover->mobile_fraction);
    mask_row all[BLOCK] = {0};
    for (uint32_t i = 0; i < space->colliders.count; i++) {
        if (reserve_patch(fluid->heap, space))
            add_body(fluid, space, index, &space->colliders.at[i], all);
        else
            space->refused = true;
    }
    for (int y = 0; y < BLOCK; y++) {
        cover->face_solid_fraction[0].row[y] = all[y].faces[LEFT];
        cover->face_solid_fraction[1].row[y] = all[y].faces[UP];
        cover->solid_fraction.row[y] = all[y].cells;
    }
    block->patches.end = space->patches.count;
    space->has_bodies |= block->has_bodies;
}
