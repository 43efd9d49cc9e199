// Keeps the terrain's loose pixels consistent with bodies that appear, change or disappear.
#include "world/body_edit.h"

#include "coupling/exchange.h"
#include "terrain/write.h"

// px. Powder rests a little outside a body, so pixels are woken this far beyond the rim of one that goes.
static const float WAKE_MARGIN = 2;

static void displace_pixels(silt_world *world, uint32_t slot)
{
    const body body = *bodies_at(&world->bodies, slot);
    if (!(body.flags & BODY_INTANGIBLE) &&
        sl_terrain_may_have(&world->terrain, 1 << MASK_LOOSE, box_around(body.at, body.radius))) {
        sl_wake_pixels(&world->coupling, &body);
        sl_evict_pixels(&world->coupling, &body);
    }
}

static void wake_pixels_around(silt_world *world, uint32_t slot)
{
    const body *body = bodies_at(&world->bodies, slot);
    const box around = box_around(body->at, body->radius + WAKE_MARGIN);
    if (!(body->flags & BODY_INTANGIBLE) && sl_terrain_may_have(&world->terrain, 1 << MASK_LOOSE, around))
        sl_terrain_wake(&world->terrain, around);
}

void sl_world_place_bodies(silt_world *world, const uint32_t *slots, uint32_t count)
{
    // Displacing pixels searches for neighbouring bodies, which is fast only once the new ones are sorted.
    sl_bodies_sort_if_stale(&world->bodies);
    for (uint32_t i = 0; i < count; i++)
        displace_pixels(world, slots[i]);
}

void sl_world_redefine_body(silt_world *world, uint32_t slot, const silt_body_def *def)
{
    wake_pixels_around(world, slot);
    sl_bodies_redefine(&world->bodies, slot, def);
    displace_pixels(world, slot);
}

void sl_world_destroy_body(silt_world *world, uint32_t slot)
{
    wake_pixels_around(world, slot);
    sl_bodies_destroy(&world->bodies, slot);
}

void sl_world_after_body_edits(silt_world *world)
{
    sl_world_after_edit(world);
    sl_bodies_sort_if_stale(&world->bodies);
}
