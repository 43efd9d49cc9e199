// The public functions of collapse.h.
#include "coupling/destruction/collapse.h"
#include "api/arguments.h"
#include "coupling/destruction/embed.h"
#include "world/body_edit.h"

silt_status silt_terrain_detach(silt_world *world, silt_rect rect, bool rejoin, silt_body *body)
{
    ENTER(world);
    TRY(sl_check_rect(rect));
    const box inside = box_intersect(box_from_rect(rect), world->terrain.bounds);
    if (box_is_empty(inside))
        return FAIL(SILT_ERROR_ARGUMENT, "the shape is empty: the rectangle covers no pixel of the world");
    if (max_i(inside.x1 - inside.x0, inside.y1 - inside.y0) > SILT_MAX_SHAPE_SIZE)
        return FAIL(SILT_ERROR_LIMIT,
                    "the rectangle covers %d x %d px, and a shape may be at most %d px a side",
                    inside.x1 - inside.x0, inside.y1 - inside.y0, SILT_MAX_SHAPE_SIZE);
    uint32_t slot = NO_SLOT;
    TRY(sl_detach(&world->coupling, inside, rejoin, &slot));
    if (body)
        *body = bodies_id(&world->bodies, slot);
    sl_world_after_body_edits(world);
    return SILT_OK;
}

silt_status silt_terrain_embed(silt_world *world, silt_body body)
{
    ENTER(world);
    uint32_t slot;
    TRY(sl_find_body(world, body, &slot));
    if (!bodies_shape(&world->bodies, slot))
        return FAIL(SILT_ERROR_ARGUMENT, "the body is a circle, not a shape");
    const embedding result = sl_embed_shape(&world->coupling, slot, false);
    if (result == EMBED_NO_MEMORY)
        return FAIL_MEMORY();
    if (result != EMBEDDED)
        return FAIL(SILT_ERROR_LIMIT,
                    "the terrain has no room for the shape, or for the pixels that it displaces");
    sl_world_after_body_edits(world);
    return SILT_OK;
}

silt_status silt_world_set_next_piece_number(silt_world *world, uint64_t next)
{
    REQUIRE(world);
    world->coupling.destruction.next_number = next;
    return SILT_OK;
}

uint64_t silt_world_next_piece_number(const silt_world *world)
{
    return world ? world->coupling.destruction.next_number : SILT_NO_NUMBERING;
}
